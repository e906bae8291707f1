//! How long to think about a move.

use std::time::Duration;

use deepen_search::game::{Analysis, Score};

use super::go::{Clock, Go};
use crate::{Move, Side};

/// The time after which no pass is usually begun, and the time at which the search is cut off.
pub(super) type TimeAllowance = (Option<Duration>, Option<Duration>);

/// The time for a move of `side`. `time_unit` is the milliseconds in a unit of UCCI's clock.
pub(super) fn allot(go: &Go, side: Side, time_unit: u64) -> TimeAllowance {
    let (Clock { time, increment }, unit) = match go.own.time {
        Some(_) => (go.own, time_unit),
        None => (go.clocks[side as usize], 1),
    };
    let from_clock = time.or(go.clocks[!side as usize].time).map(|time| {
        let (time, increment) = (time * unit, increment * unit);
        let share = time / go.moves_to_go.unwrap_or(30).clamp(1, 40) + increment;
        (
            share / 2,
            (3 * share).min((time - time / 5).saturating_sub(30)),
        )
    });
    let fixed = go.move_time.map(|time| time - (time / 20).min(10));
    let timeout = from_clock
        .map(|(_, most)| most)
        .into_iter()
        .chain(fixed)
        .min();
    (
        from_clock.map(|(enough, _)| Duration::from_millis(enough)),
        timeout.map(Duration::from_millis),
    )
}

/// How settled a search's choice is.
#[derive(Default)]
pub(super) struct Stability {
    last: Option<(Option<Move>, Score)>,
    /// The passes in a row that have kept the best move.
    passes: u8,
}

impl Stability {
    /// Takes in a pass, and says what part of the usual time the move deserves: more if the best
    /// move is new or the score has fallen.
    pub(super) fn time_factor(&mut self, analysis: &Analysis<Move>) -> f32 {
        let now = (analysis.best_move(), analysis.score);
        let (mv, score) = self.last.replace(now).unwrap_or(now);
        self.passes = if mv == now.0 {
            (self.passes + 1).min(4)
        } else {
            0
        };
        let scores = score.as_estimate().zip(now.1.as_estimate());
        let fall = scores.map_or(0, |(old, new)| (old - new).clamp(0, 60));
        [1.8, 1.3, 1.0, 0.85, 0.7][usize::from(self.passes)] * (1.0 + fall as f32 / 60.0)
    }
}
