//! Xiangqi as a [`Game`].

use deepen_search::game::{Game, Moves, Score, logarithmic_reduction};
use fearless_simd::{Level, dispatch};

use crate::attacks::Reach;
use crate::control::{OFFICERS, origins};
use crate::evaluate::evaluate;
use crate::ordering::{MoveOrder, material};
use crate::square::{PALACES, Squares, territory};
use crate::{Move, Position, Side};

/// What it is worth if the other side checks or chases for ever. This is not a win, as that side
/// can still play something else.
const FORBIDDEN_REPETITION: i32 = 20_000;

impl Game for Position {
    type Move = Move;

    fn moves(&self, moves: &mut Moves<Move>) {
        // Checks are common, and have too few answers to repay a close look.
        if self.in_check() {
            let priority = |mv| self.capture_priority(mv).unwrap_or(0);
            return self.for_each_move(Squares::MAX, |mv| moves.push_with(mv, priority(mv)));
        }
        dispatch!(Level::new(), _ => MoveOrder::of(self).list(moves));
    }

    /// Captures that lose nothing, and in a siege promising checks too. Those run out, because
    /// none may follow another check.
    fn noisy_moves(&self, moves: &mut Moves<Move>) {
        let side = self.turn();
        let may_check =
            self.has_attack(side) && self.past.last().is_some_and(|state| !state.in_check);
        let checks = may_check.then(|| origins(self.general(!side), self.occupied()));
        let [horse, cannon, chariot] = checks.unwrap_or_default();
        // Near the general, the piece that seems to answer a check is often pinned.
        let near = PALACES[!side as usize] | self.occupied_by(!side);
        let is_promising = |mv: Move| mv.to.bit() & near != 0 || !self.is_answered(mv);
        self.for_each_move(self.occupied_by(!side) | horse | cannon | chariot, |mv| {
            if let Some(priority) = self.capture_priority(mv) {
                moves.push_with(mv, priority);
            } else if may_check && self.gives_check(mv) && is_promising(mv) {
                moves.push(mv);
            }
        });
    }

    fn make(&mut self, mv: Move) {
        self.advance(Some(mv));
    }

    fn unmake(&mut self, _: Move) {
        self.undo();
    }

    fn key(&self) -> u64 {
        self.now.key
    }

    fn evaluate(&self) -> i32 {
        evaluate(self)
    }

    /// What can be repeated once can be repeated again, so the search does not wait for a third time.
    fn by_history(&self) -> Option<Score> {
        let winner = self.ending_by_history(1)?.winner();
        let value = winner.map_or(0, |side| {
            if side == self.turn() {
                FORBIDDEN_REPETITION
            } else {
                -FORBIDDEN_REPETITION
            }
        });
        Some(Score::estimate(value))
    }

    fn is_forced(&self) -> bool {
        self.in_check()
    }

    fn reduction(&self, depth: u32, tried: u32) -> u32 {
        if tried >= 4 + depth * (depth + 1) {
            depth
        } else {
            logarithmic_reduction(depth, tried, 50)
        }
    }

    fn extra_reduction(&self, _: u32, priority: i32) -> i32 {
        (-priority / 200).clamp(-2, 2)
    }

    fn margin(&self, depth: u32) -> Option<i32> {
        let step = if self.has_attack(!self.turn()) {
            130
        } else {
            65
        };
        (depth <= 7).then_some(20 + step * depth as i32)
    }

    fn gain(&self, mv: Move, depth: u32) -> Option<i32> {
        let prize = self
            .piece_at(mv.to)
            .map_or(0, |victim| material(victim.kind) + 80);
        let step = if self.has_attack(self.turn()) {
            120
        } else {
            60
        };
        (depth <= 6 && !self.gives_check(mv)).then_some(prize + 40 + step * depth as i32)
    }

    fn pass(&mut self) -> bool {
        // With no officer, having to move is often what loses.
        let has_officer = OFFICERS
            .iter()
            .any(|&kind| self.count(self.turn(), kind) > 0);
        let is_safe = has_officer && self.last_move().is_some();
        if is_safe {
            self.advance(None);
        }
        is_safe
    }

    fn unpass(&mut self) {
        self.undo();
    }
}

impl Position {
    /// Whether `side` has enough near the other general that material may count for little: three
    /// attackers, or two with a chariot among them.
    fn has_attack(&self, side: Side) -> bool {
        let [horses, cannons, chariots] = OFFICERS.map(|kind| self.pieces(side, kind));
        let [_, up, _, down] = Reach::of(self.general(!side)).rays;
        let near = (horses | cannons | chariots) & territory(!side) | cannons & (up | down);
        near.count_ones() + u32::from(near & chariots != 0) >= 3
    }
}
