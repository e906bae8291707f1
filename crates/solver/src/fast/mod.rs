//! Short solutions without a proof, for any solvable board.
//!
//! A beam search solves boards up to about 13x13 outright, and up to 8x8 it has a learned estimate.
//! Larger ones are swept, window by window, until every tile is near its home. What is left then, or was no more than a light scramble to
//! begin with, is a trail, and is retraced. Should all that stall or run out of time, lines are
//! solved by construction, so there is always a solution. Given more time, [`Anytime`] goes on to
//! shorten it.

mod anytime;
mod beam;
mod construction;
mod double_swap;
mod learned;
mod partial;
mod planner;
mod retrace;
#[cfg(test)]
mod tests;
mod window;
mod working_board;

use std::time::Duration;

use deepen_board::{Board, Moves, Size};
use deepen_search::{Budget, Limits};

pub(crate) use self::anytime::Anytime;
use self::learned::Estimator;
use self::working_board::WorkingBoard;
use crate::types::Metric;

/// About how many states to score. Counting states, not time, makes the answer repeatable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effort(pub(crate) u64);

impl Effort {
    const STATES_A_SECOND: f64 = 25e6;

    /// The effort for a first solution: under a second, or a few seconds on the largest boards.
    pub(crate) fn full(size: Size) -> Self {
        Self(match size.cells() {
            ..=16 => 2_000_000,
            cells => 16_000_000 * (1 + cells.isqrt() as u64 / 25),
        })
    }

    /// The same within `limits`. Work that is planned to fit them does far better than work that
    /// they cut short.
    pub(crate) fn first(size: Size, limits: &Limits) -> Self {
        let by_time = limits.timeout.map(|timeout| Self::lasting(timeout / 3));
        let by_nodes = limits.max_nodes.map(|nodes| Self(nodes / 2));
        (by_time.into_iter().chain(by_nodes)).fold(Self::full(size), Self::min)
    }

    /// The effort that takes about this long.
    pub(crate) fn lasting(time: Duration) -> Self {
        Self((time.as_secs_f64() * Self::STATES_A_SECOND) as u64)
    }

    /// About how long it takes.
    pub(crate) fn time(self) -> Duration {
        Duration::from_secs_f64(self.0 as f64 / Self::STATES_A_SECOND)
    }
}

/// Some solution of `board`, which must be able to reach `goal`, and the states scored.
///
/// When a limit is reached, the rest is done by construction.
pub(crate) fn solve(
    ends: [&Board; 2],
    metric: Metric,
    effort: Effort,
    limits: &Limits,
) -> (Moves, u64) {
    let (size, budget) = (ends[0].size(), Budget::start(limits));
    // Its tables are charged even if they are there already, so that the answer is repeatable.
    let rest = Effort(effort.0.saturating_sub(learned::price(size).0));
    let estimator =
        (4 * rest.0 > effort.0).then(|| learned::trained(size, metric, budget.max_memory()));
    let estimator = estimator.flatten();
    let search = ShortSearch {
        metric,
        estimator: estimator.as_deref(),
        budget: &budget,
        timeout: limits.timeout,
    };
    search.solve(
        ends,
        if estimator.is_some() { rest } else { effort },
        &|| (),
    )
}

/// What all searches for one board have in common.
struct ShortSearch<'a> {
    metric: Metric,
    estimator: Option<&'a Estimator>,
    budget: &'a Budget,
    /// That of the budget.
    timeout: Option<Duration>,
}

impl ShortSearch<'_> {
    /// A search is judged to be too slow for the time left only when it has run this long.
    const SHORTEST_SAMPLE: Duration = Duration::from_millis(50);
    /// The part of the time left that it then plans to use.
    const TIME_SHARE: f64 = 0.9;

    /// As [`solve`]. A search with the estimator calls `on_level` at each depth.
    fn solve(
        &self,
        [board, goal]: [&Board; 2],
        effort: Effort,
        on_level: &dyn Fn(),
    ) -> (Moves, u64) {
        let (mut meter, start) = (self.budget.meter(), self.budget.elapsed());
        let work_left = |spent: u64| {
            on_level();
            let now = self.budget.elapsed();
            let left = self.timeout.filter(|_| now - start > Self::SHORTEST_SAMPLE);
            let times_spent = left.map(|end| end.saturating_sub(now).div_duration_f64(now - start));
            let in_time = times_spent.map(|times| (Self::TIME_SHARE * times * spent as f64) as u64);
            (in_time.into_iter()).fold(effort.0.saturating_sub(spent), u64::min)
        };
        let found = self.estimator.and_then(|estimator| {
            let (working, memory) = (WorkingBoard::new(board, goal), self.budget.max_memory());
            learned::search(estimator, &working, memory, &work_left, &mut meter)
        });
        if let Some(moves) = found {
            return (moves.into(), meter.nodes());
        }
        let rest = Effort(effort.0.saturating_sub(meter.nodes()).max(effort.0 / 4));
        let (moves, states) = planner::solve(board, goal, self.metric, rest, self.budget);
        (moves, meter.nodes() + states)
    }
}

/// What to take off a `timeout`, so that the answer is ready within it. Memory takes a moment to
/// free, and a program to start and to print.
pub(crate) fn closing_time(size: Size, timeout: Duration) -> Duration {
    construction_time(size) + (timeout / 6).min(Duration::from_millis(10)) + timeout / 200
}

/// About how long [`solve`] may go on after its budget has run out: a tenth of a second at 100x100.
fn construction_time(size: Size) -> Duration {
    Duration::from_nanos(60 * (size.cells() * (size.width() + size.height())) as u64)
}
