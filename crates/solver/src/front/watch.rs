//! Follows a proof, and keeps a short solution ready for whoever watches it or stops it.

use std::time::{Duration, Instant};

use deepen_board::{Board, Moves};
use deepen_search::{Budget, Limits, Solution, Status, Stop};

use super::progress::Forecast;
use super::{Context, Found, MAX_TUNED_CELLS, Options, Progress};
use crate::fast::{self, Effort};

/// No proof that is shorter than this pays for a solution that is only there to be shown.
const FIRST_SHOWING: Duration = Duration::from_secs(3);
/// Whoever cancels a search waits no longer for its solution than for that of one this long.
const IMPATIENCE: Duration = Duration::from_secs(2);

/// The effort that takes about this long.
pub(super) fn effort_for(time: Duration) -> Effort {
    const STATES_A_SECOND: f64 = 20e6;
    Effort((time.as_secs_f64() * STATES_A_SECOND) as u64).clamp(Effort::QUICK, Effort::FULL)
}

/// When a search that has this timeout gets its short solution: before the time is up, so that the
/// timeout is kept. A large board that is not proved early seldom is at all.
pub(super) fn insurance_time(board: &Board, timeout: Duration) -> Duration {
    if board.size().cells() > MAX_TUNED_CELLS {
        (timeout / 10).min(FIRST_SHOWING)
    } else {
        timeout / 2
    }
}

pub(super) struct Watch<'a> {
    board: &'a Board,
    goal: &'a Board,
    options: &'a Options,
    limits: &'a Limits,
    on_progress: Option<&'a dyn Fn(&Progress)>,
    start: Instant,
    forecast: Forecast,
    best: Option<(u32, Moves)>,
    /// The effort that `best` has had.
    effort: Effort,
}

impl<'a> Watch<'a> {
    pub(super) fn new(
        board: &'a Board,
        goal: &'a Board,
        options: &'a Options,
        limits: &'a Limits,
        context: Context<'a>,
    ) -> Self {
        let (on_progress, forecast) = (context.on_progress, Forecast::default());
        Self {
            board,
            goal,
            options,
            limits,
            on_progress,
            start: Instant::now(),
            forecast,
            best: None,
            effort: Effort(0),
        }
    }

    /// Takes an engine's news, and passes it on.
    pub(super) fn hear(&mut self, news: &deepen_search::Progress<u32>) {
        // The engine's own clock starts again whenever the search changes its means.
        let elapsed = self.start.elapsed();
        match self.limits.timeout {
            Some(timeout) if elapsed >= insurance_time(self.board, timeout) => {
                self.improve(effort_for(timeout / 10), true)
            }
            _ if self.on_progress.is_some() && elapsed >= FIRST_SHOWING => {
                self.improve(effort_for(elapsed / 100), true)
            }
            _ => {}
        }
        if let Some(on_progress) = self.on_progress {
            let mut progress = Progress {
                elapsed,
                ..self.forecast.update(news)
            };
            progress.best = progress
                .best
                .into_iter()
                .chain(self.best.as_ref().map(|best| best.0))
                .min();
            on_progress(&progress);
        }
    }

    /// Gives a stopped search the best solution known. One that was cut off at a depth was told to
    /// look no deeper, and gets none.
    pub(super) fn conclude(mut self, found: &mut Found) {
        let searched = match found.status {
            Status::Stopped(Stop::Ceiling) | Status::Solved | Status::Exhausted => return,
            _ if found
                .solution
                .as_ref()
                .is_some_and(|solution| solution.optimal) =>
            {
                return;
            }
            Status::Stopped(Stop::Cancelled) => found.stats.elapsed.min(IMPATIENCE),
            Status::Stopped(_) => found.stats.elapsed,
        };
        self.improve(effort_for(searched / 10), false);
        if let Some((cost, moves)) = self.best
            && found
                .solution
                .as_ref()
                .is_none_or(|solution| cost < solution.cost)
        {
            found.solution = Some(Solution {
                moves: moves.into(),
                cost,
                optimal: false,
            });
        }
    }

    /// Looks for a shorter solution, if `effort` is enough more than the last to be likely to find one.
    fn improve(&mut self, effort: Effort, may_cancel: bool) {
        if !self.options.best_effort || effort.0 < 4 * self.effort.0 {
            return;
        }
        self.effort = effort;
        let limits = Limits::new().cancel(self.limits.cancel.clone().filter(|_| may_cancel));
        let metric = self.options.metric;
        let (moves, _) = fast::solve(
            self.board,
            self.goal,
            metric,
            effort,
            &Budget::start(&limits),
        );
        let found = (metric.length(&moves), moves);
        self.best = self
            .best
            .take()
            .into_iter()
            .chain([found])
            .min_by_key(|best| best.0);
    }
}
