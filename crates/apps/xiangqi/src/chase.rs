//! Perpetual chase, by the Asian rules of the World Xiangqi Federation.
//!
//! A move chases a piece if it creates a threat to win that piece, and the reply meets the threat.
//! The move may do so directly, by uncovering an attack, or by undoing the piece's protection.
//! A side that chases the same piece with every move of a repetition loses.
//!
//! The search asks only when a position repeats, so other nodes pay nothing for the rule.

use crate::attacks::Reach;
use crate::square::{Squares, members};
use crate::{Kind, Move, Position, Square};

impl Position {
    /// Whether the side to move chases one piece with each of its moves in `cycle`. The cycle is a
    /// list of its moves, each with the reply, that leads from this position back to it.
    pub(crate) fn chases_throughout(&self, cycle: impl Iterator<Item = (Move, Move)>) -> bool {
        let (mut before, mut victims) = (self.without_history(), self.occupied_by(!self.turn()));
        for (mv, reply) in cycle {
            let after = before.after(mv);
            let answered = after.after(reply);
            let mut chased = 0;
            for from in members(after.occupied_by(self.turn())) {
                let origin = if from == mv.to { mv.from } else { from };
                for to in members(after.reach(from) & victims) {
                    let refuge = if to == reply.from { reply.to } else { to };
                    if after.threatens(from, to)
                        && !before.threatens(origin, to)
                        && !answered.threatens(from, refuge)
                    {
                        chased |= refuge.bit();
                    }
                }
            }
            if chased == 0 {
                return false;
            }
            (before, victims) = (answered, chased);
        }
        true
    }

    /// Whether the piece on `from` makes a threat against the one on `to` that counts as a chase,
    /// whoever is to move.
    fn threatens(&self, from: Square, to: Square) -> bool {
        let (Some(attacker), Some(victim)) = (self.piece_at(from), self.piece_at(to)) else {
            return false;
        };
        // Generals and soldiers may chase, and a soldier may be chased until it crosses the river.
        let is_exempt = matches!(attacker.kind, Kind::General | Kind::Soldier)
            || victim.kind == Kind::General
            || victim.kind == Kind::Soldier && !to.is_across_river(victim.side);
        let own_checkers = self.checkers_of(attacker.side);
        if is_exempt || !self.can_capture(Move { from, to }, own_checkers) {
            return false;
        }
        // A chariot is worth more than a horse or a cannon, so its protection does not matter.
        if victim.kind == Kind::Chariot && matches!(attacker.kind, Kind::Horse | Kind::Cannon) {
            return true;
        }
        let checkers = self.checkers_of(victim.side) & !from.bit();
        // To attack a like piece that can capture first is to offer an exchange.
        let is_offer =
            attacker.kind == victim.kind && self.can_capture(Move { from: to, to: from }, checkers);
        let captured = self.after(Move { from, to });
        let recaptures = |guard| captured.can_capture(Move { from: guard, to }, checkers);
        !is_offer && !members(captured.occupied_by(victim.side)).any(recaptures)
    }

    /// Whether a capture would be legal, if the checks by `earlier_checkers` were first dealt with.
    fn can_capture(&self, mv: Move, earlier_checkers: Squares) -> bool {
        self.piece_at(mv.from).is_some_and(|piece| {
            self.reach(mv.from) & mv.to.bit() != 0
                && self.after(mv).checkers_of(piece.side) & !earlier_checkers == 0
        })
    }

    /// The points that the piece on `from` could move to, pins aside.
    fn reach(&self, from: Square) -> Squares {
        self.piece_at(from)
            .map_or(0, |piece| Reach::of(from).targets(piece, self.occupied()))
    }
}
