//! Legal moves, and counting them.
//!
//! Few moves can expose their own general: those that leave a line or a horse's leg aimed at him,
//! and those that give a cannon its screen. Only these are tried; the rest are taken as whole sets.

use crate::attacks::Reach;
use crate::control::origins;
use crate::lines::SliderAttacks;
use crate::square::{Squares, members};
use crate::{Kind, Move, Piece, Position, Side, Square};

const KINDS: [Kind; 7] = {
    use Kind::*;
    [Chariot, Horse, Cannon, Soldier, Elephant, Advisor, General]
};

/// The points where a move needs trying before it is known to be legal.
struct Risks {
    leaving: Squares,
    entering: Squares,
    /// In check, the only points where a move can help, unless it leaves one of them.
    answers: Squares,
}

impl Position {
    /// The legal moves. With none, the side to move has lost, in check or not.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.for_each_move(Squares::MAX, |mv| moves.push(mv));
        moves
    }

    /// The number of legal move sequences of this length, repetitions included.
    pub fn perft(&mut self, depth: u8) -> u64 {
        let mut count = 0;
        match depth {
            0 => count = 1,
            1 => self.for_each_piece(Squares::MAX, |_, _, targets| {
                count += u64::from(targets.count_ones())
            }),
            _ => {
                for mv in self.legal_moves() {
                    self.advance(Some(mv));
                    count += self.perft(depth - 1);
                    self.undo();
                }
            }
        }
        count
    }

    /// Visits the legal moves that end `within` a set.
    pub(crate) fn for_each_move(&self, within: Squares, mut visit: impl FnMut(Move)) {
        self.for_each_piece(within, |from, _, targets| {
            members(targets).for_each(|to| visit(Move { from, to }))
        });
    }

    /// Visits each piece of the side to move, with the points `within` a set where it may go.
    #[inline(always)]
    pub(crate) fn for_each_piece(
        &self,
        within: Squares,
        mut visit: impl FnMut(Square, Piece, Squares),
    ) {
        let (side, occupied, risks) = (self.turn(), self.occupied(), self.risks());
        let allowed = within & !self.occupied_by(side);
        for kind in KINDS {
            for from in members(self.pieces(side, kind)) {
                let mut targets = Reach::of(from).targets(Piece { side, kind }, occupied) & allowed;
                if from.bit() & risks.answers == 0 {
                    targets &= risks.answers;
                }
                let doubtful = if from.bit() & risks.leaving != 0 {
                    targets
                } else {
                    targets & risks.entering
                };
                for to in members(doubtful).filter(|&to| self.exposes_general(from, to)) {
                    targets ^= to.bit();
                }
                visit(from, Piece { side, kind }, targets);
            }
        }
    }

    fn risks(&self) -> Risks {
        let general = self.general(self.turn());
        let (reach, enemy) = (Reach::of(general), |kind| self.pieces(!self.turn(), kind));
        if self.in_check() {
            let checkers = self.checkers_of(self.turn());
            let lines = reach.rays.into_iter().filter(|ray| ray & checkers != 0);
            let legs = reach
                .horse_origins
                .iter()
                .filter(|leap| leap.to & checkers != 0);
            let answers = lines.chain(legs.map(|leap| leap.via));
            return Risks {
                leaving: Squares::MAX,
                entering: 0,
                answers: answers.fold(general.bit() | checkers, |all, points| all | points),
            };
        }
        let mut risks = Risks {
            leaving: general.bit(),
            entering: 0,
            answers: Squares::MAX,
        };
        let occupied = self.occupied();
        let near = SliderAttacks::from(general, occupied);
        // With the first piece in each direction gone, the third is the second.
        let far = SliderAttacks::from(general, occupied & !near.open);
        let pinners = near.screened & (enemy(Kind::Chariot) | enemy(Kind::General))
            | far.screened & enemy(Kind::Cannon);
        for ray in reach.rays {
            if ray & near.open & enemy(Kind::Cannon) != 0 {
                risks.entering |= ray;
            }
            if ray & pinners != 0 {
                risks.leaving |= ray & far.open;
            }
        }
        for leap in reach
            .horse_origins
            .iter()
            .filter(|leap| leap.to & enemy(Kind::Horse) != 0)
        {
            risks.leaving |= leap.via;
        }
        risks
    }

    fn exposes_general(&self, from: Square, to: Square) -> bool {
        let general = self.general(self.turn());
        let general = if from == general { to } else { general };
        let occupied = self.occupied() ^ from.bit() | to.bit();
        self.checkers(general, !self.turn(), occupied) & !to.bit() != 0
    }

    /// Whether the general of `side` is attacked, or faces the other.
    pub(crate) fn is_exposed(&self, side: Side) -> bool {
        self.checkers_of(side) != 0
    }

    /// The pieces that attack or face the general of `side`.
    pub(crate) fn checkers_of(&self, side: Side) -> Squares {
        self.checkers(self.general(side), !side, self.occupied())
    }

    /// Whether a legal move gives check.
    pub(crate) fn gives_check(&self, Move { from, to }: Move) -> bool {
        let general = self.general(!self.turn());
        let occupied = self.occupied() ^ from.bit() | to.bit();
        let attacks = |piece| Reach::of(to).targets(piece, occupied) & general.bit() != 0;
        self.piece_at(from).is_some_and(attacks)
            || self.checkers(general, self.turn(), occupied) & !from.bit() != 0
    }

    /// Whether the enemy seems able to capture the piece that makes this move. Pins are ignored.
    pub(crate) fn is_answered(&self, Move { from, to }: Move) -> bool {
        let (side, occupied) = (!self.turn(), self.occupied() ^ from.bit());
        let guards = |kind| {
            let guards = members(self.pieces(side, kind));
            guards.fold(0, |all, at| {
                all | Reach::of(at).targets(Piece { side, kind }, occupied)
            })
        };
        self.checkers(to, side, occupied) & !self.pieces(side, Kind::General) != 0
            || (guards(Kind::General) | guards(Kind::Advisor) | guards(Kind::Elephant)) & to.bit()
                != 0
    }

    /// The pieces of `side` that would check a general on `square`.
    fn checkers(&self, square: Square, side: Side, occupied: Squares) -> Squares {
        let pieces = |kind| self.pieces(side, kind);
        let [horses, cannons, chariots] = origins(square, occupied);
        chariots & (pieces(Kind::Chariot) | pieces(Kind::General))
            | cannons & occupied & pieces(Kind::Cannon)
            | horses & pieces(Kind::Horse)
            | Reach::of(square).soldier_origins[side as usize] & pieces(Kind::Soldier)
    }
}
