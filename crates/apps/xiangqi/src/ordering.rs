//! Which moves to try first.
//!
//! Captures that lose nothing are urgent. Any other move has a sum of [weights](crate::terms), fitted
//! to the moves that the search chose in self-play.

use deepen_search::game::Moves;

use crate::control::{Control, OFFICERS, origins};
use crate::square::{Squares, members};
use crate::terms::{ATTACKING, ENTERING, LEAVING, PLACEMENT, SACRIFICE};
use crate::weights::WEIGHTS;
use crate::{Kind, Move, Piece, Position, Square};

/// Roughly what it gains to capture a piece.
pub(crate) fn material(kind: Kind) -> i32 {
    match kind {
        Kind::General => 0,
        Kind::Soldier => 100,
        Kind::Advisor | Kind::Elephant => 150,
        Kind::Horse => 420,
        Kind::Cannon => 450,
        Kind::Chariot => 950,
    }
}

impl Position {
    /// The urgent priority of a capture that loses nothing. The richest come first.
    #[inline(always)]
    pub(crate) fn capture_priority(&self, mv: Move) -> Option<i32> {
        let prize = material(self.piece_at(mv.to)?.kind);
        let stake = material(self.piece_at(mv.from)?.kind);
        let loses = prize + 50 < stake && self.is_answered(mv);
        (!loses).then_some(Moves::<Move>::URGENT + 32 * prize - stake)
    }
}

/// What the side to move has to gain and to fear, worked out once for all its moves.
pub(crate) struct MoveOrder<'a> {
    position: &'a Position,
    ours: Control,
    theirs: Control,
    /// Where each of the [`OFFICERS`] would give check.
    checks: [Squares; 3],
    /// Where each would attack an officer that is unprotected or worth more.
    threats: [Squares; 3],
}

impl<'a> MoveOrder<'a> {
    #[inline(always)]
    pub(crate) fn of(position: &'a Position) -> Self {
        let (side, occupied) = (position.turn(), position.occupied());
        let control = Control::of(position, |_, _, _| {});
        let (ours, theirs) = (control[side as usize], control[!side as usize]);
        let [horses, cannons, chariots] = OFFICERS.map(|kind| position.pieces(!side, kind));
        let mut threats = [0; 3];
        for target in members((horses | cannons) & !theirs.all | chariots) {
            let [horse, cannon, chariot] = origins(target, occupied);
            threats[0] |= horse;
            threats[1] |= cannon;
            threats[2] |= if chariots & target.bit() == 0 {
                chariot
            } else {
                0
            };
        }
        let checks = origins(position.general(!side), occupied);
        Self {
            position,
            ours,
            theirs,
            checks,
            threats,
        }
    }

    /// Lists the legal moves with their priorities.
    #[inline(always)]
    pub(crate) fn list(&self, moves: &mut Moves<Move>) {
        let position = self.position;
        position.for_each_piece(
            Squares::MAX,
            #[inline(always)]
            |from, piece, targets| {
                let mut leaving = 0;
                self.leaving_terms(piece, from, |index, sign| {
                    leaving += sign * i32::from(WEIGHTS[index])
                });
                for to in members(targets) {
                    let (mv, mut sum) = (Move { from, to }, leaving);
                    self.entering_terms(piece, to, |index, sign| {
                        sum += sign * i32::from(WEIGHTS[index])
                    });
                    moves.push_with(mv, position.capture_priority(mv).unwrap_or(sum));
                }
            },
        );
    }

    pub(crate) fn terms(&self, Move { from, to }: Move, mut add: impl FnMut(usize, i32)) {
        if let Some(piece) = self.position.piece_at(from) {
            self.leaving_terms(piece, from, &mut add);
            self.entering_terms(piece, to, add);
        }
    }

    #[inline(always)]
    fn leaving_terms(&self, piece: Piece, from: Square, mut add: impl FnMut(usize, i32)) {
        add(placement_term(piece, from), -1);
        add(
            LEAVING.at(
                piece.kind as usize,
                self.danger(piece.kind, from, self.ours.all),
            ),
            1,
        );
    }

    #[inline(always)]
    fn entering_terms(&self, piece: Piece, to: Square, mut add: impl FnMut(usize, i32)) {
        add(placement_term(piece, to), 1);
        // Every piece but a cannon is itself among those that attack the point it moves to.
        let protected = if piece.kind == Kind::Cannon {
            self.ours.all
        } else {
            self.ours.twice
        };
        let danger = self.danger(piece.kind, to, protected);
        add(ENTERING.at(piece.kind as usize, danger), 1);
        if let Some(officer) = OFFICERS.iter().position(|&kind| kind == piece.kind) {
            let has = |sets: &[Squares; 3]| i32::from(sets[officer] & to.bit() != 0);
            add(ATTACKING.at(officer, danger), has(&self.checks));
            add(ATTACKING.at(3 + officer, danger), has(&self.threats));
        }
        if let Some(victim) = self.position.piece_at(to) {
            add(SACRIFICE.at(0, victim.kind as usize), 1);
        }
    }

    /// For a piece on a point: 0 if it is not attacked, 1 if it could only be exchanged, 2 if it is
    /// protected but attacked by a cheaper piece, and 3 if it is attacked and not protected.
    #[inline(always)]
    fn danger(&self, kind: Kind, square: Square, protected: Squares) -> usize {
        let Control {
            light,
            officers,
            all,
            ..
        } = &self.theirs;
        let cheaper = match kind {
            Kind::Chariot => light | officers[0] | officers[1],
            Kind::Horse | Kind::Cannon => *light,
            _ => 0,
        };
        let has = |set: Squares| usize::from(set & square.bit() != 0);
        has(*all) + has(cheaper | all & !protected) + has(all & !protected)
    }
}

#[inline(always)]
fn placement_term(piece: Piece, square: Square) -> usize {
    let (file, rank) = square.folded(piece.side);
    PLACEMENT.at(5 * piece.kind as usize + file, rank)
}
