//! How a game ends.

use std::fmt;

use crate::{Position, Side};

/// Sixty moves by each side without a capture draw the game.
const QUIET_PLIES: u32 = 120;

/// The end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This side is in check and cannot move, so it loses.
    Checkmated(Side),
    /// This side is not in check but cannot move, so it loses.
    Stalemated(Side),
    /// This side repeated the position by checking on every move, so it loses.
    PerpetualCheck(Side),
    /// This side repeated the position by chasing one piece on every move, so it loses.
    PerpetualChase(Side),
    /// A draw: the position came up again, and neither side alone kept checking or chasing.
    Repetition,
    /// A draw: sixty moves without a capture.
    SixtyMoves,
}

impl Ending {
    /// The side that won, unless the game is drawn.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Checkmated(loser)
            | Self::Stalemated(loser)
            | Self::PerpetualCheck(loser)
            | Self::PerpetualChase(loser) => Some(!loser),
            Self::Repetition | Self::SixtyMoves => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Checkmated(loser) => write!(f, "{:?} wins by checkmate", !loser),
            Self::Stalemated(loser) => write!(f, "{:?} wins by stalemate", !loser),
            Self::PerpetualCheck(loser) => {
                write!(f, "{:?} wins: {loser:?} gave perpetual check", !loser)
            }
            Self::PerpetualChase(loser) => {
                write!(f, "{:?} wins: {loser:?} chased perpetually", !loser)
            }
            Self::Repetition => f.write_str("Drawn by repetition"),
            Self::SixtyMoves => f.write_str("Drawn: sixty moves without a capture"),
        }
    }
}

impl Position {
    /// How the game has ended, if it has. A repetition counts at the position's third occurrence.
    pub fn ending(&self) -> Option<Ending> {
        match (self.legal_moves().is_empty(), self.in_check()) {
            (true, true) => Some(Ending::Checkmated(self.turn())),
            (true, false) => Some(Ending::Stalemated(self.turn())),
            (false, _) => self.ending_by_history(2),
        }
    }

    /// The ending that the moves so far bring about, if `repeats` returns to a position are enough.
    pub(crate) fn ending_by_history(&self, repeats: usize) -> Option<Ending> {
        let mut checked_throughout = [true; 2];
        let (mut later, mut seen) = (&self.now, 0);
        let reversible = self.past.iter().rev().take(self.now.quiet_plies as usize);
        // The search asks at every node, and few of them repeat.
        let mut same_turn = reversible.clone().skip(3).step_by(2);
        let has_repeated = same_turn.any(|earlier| earlier.key == self.now.key);
        for (plies_back, earlier) in reversible.enumerate() {
            if !has_repeated || later.last.is_none() {
                break;
            }
            checked_throughout[plies_back % 2] &= later.in_check;
            seen += usize::from(earlier.key == self.now.key);
            if seen == repeats {
                return Some(match checked_throughout {
                    [true, false] => Ending::PerpetualCheck(!self.turn()),
                    [false, true] => Ending::PerpetualCheck(self.turn()),
                    [true, true] => Ending::Repetition,
                    [false, false] => self.ending_by_chase(plies_back + 1),
                });
            }
            later = earlier;
        }
        let is_dead = self.now.quiet_plies >= QUIET_PLIES && !self.legal_moves().is_empty();
        is_dead.then_some(Ending::SixtyMoves)
    }

    /// Judges a repetition over the last `plies` moves, none of them a pass.
    fn ending_by_chase(&self, plies: usize) -> Ending {
        let states = self.past[self.past.len() + 1 - plies..]
            .iter()
            .chain([&self.now]);
        let moves = states.filter_map(|state| state.last).cycle();
        // The moves lead back to this position, so they can be played again from it.
        let cycle = |first| {
            let own = moves.clone().skip(first);
            own.clone().zip(own.skip(1)).take(plies).step_by(2)
        };
        let mover_chases = self.chases_throughout(cycle(0));
        let other_chases = (moves.clone().next())
            .is_some_and(|first| self.after(first).chases_throughout(cycle(1)));
        match (mover_chases, other_chases) {
            (true, false) => Ending::PerpetualChase(self.turn()),
            (false, true) => Ending::PerpetualChase(!self.turn()),
            _ => Ending::Repetition,
        }
    }
}
