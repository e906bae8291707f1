//! Follows a proof, and finds a short solution for whoever watches it or stops it.

use std::time::Duration;

use deepen_board::{Moves, Size};
use deepen_search::{Budget, Limits, Solution, Stage, Status, Stop};
use web_time::Instant;

use super::request::{Found, Request};
use crate::fast::{self, Anytime, Effort};
use crate::types::{Engine, Metric, Progress};

/// No proof that is shorter than this pays for a solution that is only there to be shown.
const FIRST_SOLUTION_AFTER: Duration = Duration::from_secs(3);
/// Whoever cancels a search waits no longer for its solution than for that of one this long.
const LONGEST_CANCELLED: Duration = Duration::from_secs(2);
/// What even the briefest search gets for its solution, unless a timeout forbids.
const LEAST_TIME: Duration = Duration::from_millis(4);
/// A proof is judged only after this part of its timeout, so that an easy one pays nothing for it.
const JUDGED_AFTER: u32 = 100;
/// Up to this many cells a proof is never given up: tables change its forecast too much.
pub(super) const SMALL_BOARD: usize = 25;
/// The optimum is taken to be this part of the length of a quick solution.
const LIKELY_OPTIMUM: f64 = 0.9;
/// A proof is given up if it is forecast to take this many times the time left. The margin is for
/// the better tables that it may yet get.
const OUT_OF_REACH: f64 = 1000.0;

/// The part of a timeout that is kept for the search for a short solution. A large board that is
/// not proved early seldom is at all.
fn reserve(size: Size, timeout: Duration) -> Duration {
    let share = if size.cells() > SMALL_BOARD { 3 } else { 30 };
    let first_solution = 3 * Effort::full(size).time();
    (timeout / share).max(first_solution.min(timeout / share.min(10)))
}

/// The part of a timeout that the proof gets, so that a short solution is ready within the whole.
pub(super) fn time_for_proof(size: Size, timeout: Duration) -> Duration {
    let rest = timeout - reserve(size, timeout);
    rest.saturating_sub(fast::construction_time(size))
        .max(timeout / 10)
}

/// The best solution found beside a proof.
pub(super) struct Fallback<'a> {
    request: &'a Request<'a>,
    memory: Option<usize>,
    start: Instant,
    best: Option<(u32, Moves)>,
    /// The effort that `best` has had.
    effort: Effort,
    /// Whether the proof was given up, and its time spent on `best`.
    is_out_of_reach: bool,
}

impl<'a> Fallback<'a> {
    pub(super) fn new(request: &'a Request<'a>, memory: Option<usize>) -> Self {
        Self {
            request,
            memory,
            start: Instant::now(),
            best: None,
            effort: Effort(0),
            is_out_of_reach: false,
        }
    }

    /// A driver's progress, with the time that tables have taken and the best solution known.
    ///
    /// If it shows that the proof is out of reach, this returns only when the timeout has been spent
    /// on the solution, which also ends the proof.
    pub(super) fn progress(&mut self, progress: &Progress) -> Progress {
        if let Some(left) = self.time_if_out_of_reach(progress) {
            self.is_out_of_reach = true;
            self.spend(left, progress.lower_bound);
        }
        let elapsed = self.start.elapsed();
        if elapsed >= FIRST_SOLUTION_AFTER && self.request.on_progress.is_some() {
            self.improve(
                elapsed / 100,
                Limits::new().cancel(self.request.limits.cancel.clone()),
            );
        }
        let (mut progress, own) = (*progress, self.best.as_ref().map(|best| best.0));
        progress.stats.elapsed = elapsed;
        progress.best = progress.best.into_iter().chain(own).min();
        progress
    }

    /// Whether the proof may be given up early. That is not for a search whose engine, depth or
    /// node limit the caller chose, or whose work a checkpoint keeps.
    pub(super) fn may_give_up(request: &Request<'_>) -> bool {
        #[cfg(feature = "checkpoint")]
        if request.sharing.session.is_some() {
            return false;
        }
        let options = request.options;
        options.best_effort
            && request.limits.timeout.is_some()
            && request.limits.max_nodes.is_none()
            && request.board.size().cells() > SMALL_BOARD
            && options.engine == Engine::Auto
            && options.max_depth.is_none()
            && options.trace.is_none()
    }

    /// The time left, if a pass has just ended and those up to the optimum would take far longer.
    fn time_if_out_of_reach(&mut self, progress: &Progress) -> Option<Duration> {
        let (timeout, next_pass) = (self.request.limits.timeout?, progress.pass_estimate?);
        // The tables of a batch count towards no board's timeout.
        let spent = match self.request.waiting {
            0 => self.start.elapsed(),
            _ => progress.stats.elapsed,
        };
        if progress.stage != Stage::Completed
            || self.is_out_of_reach
            || spent < timeout / JUDGED_AFTER
            || !Self::may_give_up(self.request)
        {
            return None;
        }
        let (start, left) = (Instant::now(), timeout.checked_sub(spent)?);
        let limits = Limits::new().cancel(self.request.limits.cancel.clone());
        self.improve(spent / 4, limits.timeout(left / 4));
        // A low estimate of the factor by which the work grows with each move of the bound.
        let growth: f64 = match self.request.options.metric {
            Metric::SingleTile => 2.5,
            Metric::MultiTile => 4.0,
        };
        let optimum = LIKELY_OPTIMUM * f64::from(self.best.as_ref()?.0);
        let seconds =
            next_pass.as_secs_f64() * growth.powf(optimum - f64::from(progress.lower_bound));
        let overrun = fast::construction_time(self.request.board.size());
        (seconds > OUT_OF_REACH * left.as_secs_f64())
            .then(|| left.saturating_sub(start.elapsed() + overrun))
    }

    /// Finds the solution that a fast solve would, if there is time, and shortens it in the rest.
    fn spend(&mut self, time: Duration, lower_bound: u32) {
        let Request {
            board,
            goal,
            options,
            limits,
            ..
        } = *self.request;
        let start = Instant::now();
        let limits = (Limits::new().cancel(limits.cancel.clone())).max_memory(self.memory);
        // A search that is cut short does far worse than one that was planned to be shorter.
        self.improve(
            (time / 2).max(LEAST_TIME.min(time)),
            limits.clone().timeout(time),
        );
        self.best = self.best.take().map(|(_, moves)| {
            let limits = limits.timeout(time.saturating_sub(start.elapsed()));
            let anytime = Anytime::new(board, goal, options.metric, moves);
            let (moves, _) = anytime.improve(lower_bound, &limits, options.parallel);
            (options.metric.length(&moves), moves)
        });
    }

    /// Whether the proof was given up.
    pub(super) fn is_out_of_reach(&self) -> bool {
        self.is_out_of_reach
    }

    /// Gives a stopped search the best solution known. One that was cut off at a depth was told to
    /// look no deeper, and gets none.
    pub(super) fn conclude(mut self, found: &mut Found) {
        let (by_fast_search, found) = (&mut found.by_fast_search, &mut found.outcome);
        let known = found.solution.as_ref();
        let reserve = (self.request.limits.timeout)
            .map(|timeout| reserve(self.request.board.size(), timeout));
        let time = match found.status {
            Status::Stopped(Stop::Ceiling) | Status::Solved | Status::Exhausted => return,
            _ if known.is_some_and(|known| known.optimal) => return,
            Status::Stopped(Stop::Cancelled) => found.stats.elapsed.min(LONGEST_CANCELLED) / 10,
            Status::Stopped(_) => found.stats.elapsed / 10,
        };
        // A search that is cut short does far worse than one that was planned to be shorter.
        let planned = reserve.map_or(Duration::MAX, |reserve| reserve * 2 / 3);
        let start = Instant::now();
        match (found.status, reserve) {
            _ if self.is_out_of_reach => {}
            (Status::Stopped(Stop::Timeout), Some(reserve)) => {
                self.spend(reserve, found.lower_bound);
            }
            _ => self.improve(
                time.max(LEAST_TIME).min(planned),
                Limits::new().timeout(reserve),
            ),
        }
        found.stats.elapsed += start.elapsed();
        if let Some((cost, moves)) = self.best
            && known.is_none_or(|known| cost < known.cost)
        {
            found.solution = Some(Solution::new(moves.into(), cost));
            *by_fast_search = true;
        }
    }

    /// Looks for a shorter solution for about this long, if that is enough longer than the last
    /// time to be likely to find one.
    fn improve(&mut self, time: Duration, limits: Limits) {
        let Request {
            board,
            goal,
            options,
            ..
        } = *self.request;
        let effort = Effort::lasting(time).min(Effort::full(board.size()));
        let worthwhile = Effort(4 * self.effort.0).min(Effort::full(board.size()));
        if !options.best_effort || effort < worthwhile || self.effort == Effort::full(board.size())
        {
            return;
        }
        self.effort = effort;
        let budget = Budget::start(&limits.max_memory(self.memory));
        let (moves, _) = fast::solve(board, goal, options.metric, effort, &budget);
        let found = (options.metric.length(&moves), moves);
        self.best = Some(self.best.take().into_iter().fold(found, Ord::min));
    }
}
