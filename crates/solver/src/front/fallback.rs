//! Follows a proof, and finds a short solution for whoever watches it or stops it.

use std::cell::Cell;
use std::time::Duration;

use deepen_board::{Moves, Size};
use deepen_heuristics::pdb::MAX_CELLS;
use deepen_search::engine::Want;
use deepen_search::{Limits, Solution, Stage, Status, Stop};
use web_time::Instant;

use super::reach;
use super::request::{Found, Request};
use crate::fast::{self, Anytime, Effort};
use crate::types::Progress;

/// No proof that is shorter than this pays for a solution that is only there to be shown.
const FIRST_SOLUTION_AFTER: Duration = Duration::from_secs(3);
/// Whoever cancels a search waits no longer for its solution than for that of one this long.
const LONGEST_CANCELLED: Duration = Duration::from_secs(2);
/// What even the briefest search gets for its solution, unless a timeout forbids.
const LEAST_TIME: Duration = Duration::from_millis(4);
/// While a solution is being shortened, its length is reported at least this often.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The least effort for a solution by which a proof is judged.
const LEAST_EFFORT: Effort = Effort(50_000);
/// Each solution gets at least this many times the effort of the last.
const EFFORT_GROWTH: u64 = 4;

/// The part of a timeout that is kept for a short solution: enough for the one that a fast solve
/// finds first. A board without tables that is not proved early seldom is at all, and keeps more.
fn reserve(size: Size, timeout: Duration) -> Duration {
    let first = Effort::first(size, &Limits::new().timeout(timeout)).time() * 3 / 2;
    match size.cells() {
        ..=MAX_CELLS => first,
        _ => first.max(timeout / 3),
    }
}

/// The part of a timeout that the proof gets, so that a short solution is ready within the whole.
pub(super) fn time_for_proof(size: Size, timeout: Duration) -> Duration {
    let kept = reserve(size, timeout) + fast::closing_time(size, timeout);
    timeout.saturating_sub(kept).max(timeout / 10)
}

/// Shortens `moves` until a limit is reached or they meet `lower_bound`, and counts the states
/// scored. Whoever listens hears `progress` again and again, with the time and the length updated.
pub(super) fn shorten(
    request: &Request<'_>,
    moves: Moves,
    (lower_bound, progress): (u32, Option<Progress>),
    limits: &Limits,
) -> (Moves, u64) {
    let (start, last) = (Instant::now(), Cell::new((u32::MAX, Duration::ZERO)));
    let on_best = |length: u32| {
        let ((last_length, last_time), now) = (last.get(), start.elapsed());
        if let (Some(hear), Some(mut progress)) = (request.on_progress, progress)
            && (length < last_length || now >= last_time + REPORT_INTERVAL)
        {
            last.set((length, now));
            (progress.stage, progress.pass_estimate) = (Stage::Interrupted, None);
            (progress.lower_bound, progress.best) = (lower_bound, Some(length));
            progress.stats.elapsed += now;
            hear(&progress);
        }
    };
    let anytime = Anytime::new(request.board, request.goal, request.options.metric, moves);
    anytime.improve(lower_bound, (limits, request.options.parallel), &on_best)
}

/// The best solution found beside a proof.
pub(super) struct Fallback<'a> {
    request: &'a Request<'a>,
    memory: Option<usize>,
    start: Instant,
    /// The latest progress of the proof.
    latest: Option<Progress>,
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
            latest: None,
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
        self.latest = Some(*progress);
        if let Some(left) = self.time_if_out_of_reach(progress) {
            self.is_out_of_reach = true;
            self.spend(left, progress.lower_bound);
        }
        let elapsed = self.start.elapsed();
        if elapsed >= FIRST_SOLUTION_AFTER && self.request.on_progress.is_some() {
            self.improve_if_worthwhile(Effort::lasting(elapsed / 100), self.limits(None));
        }
        let (mut progress, own) = (*progress, self.best.as_ref().map(|best| best.0));
        progress.stats.elapsed = elapsed;
        progress.best = progress.best.into_iter().chain(own).min();
        progress
    }

    /// The limits of a search for a solution that may take this long.
    fn limits(&self, time: Option<Duration>) -> Limits {
        let limits = Limits::new().cancel(self.request.limits.cancel.clone());
        limits.max_memory(self.memory).timeout(time)
    }

    /// The time left, if a pass has just ended and those up to the optimum would take far longer.
    ///
    /// A poor solution makes the optimum look far away. So it is improved for as long as the proof
    /// looks out of reach, and a proof that is within reach loses little time to it.
    fn time_if_out_of_reach(&mut self, progress: &Progress) -> Option<Duration> {
        let (request, start) = (self.request, Instant::now());
        // The tables of a batch count towards no board's timeout.
        let spent = match request.waiting {
            0 => self.start.elapsed(),
            _ => progress.stats.elapsed,
        };
        let forecast = reach::Forecast::new(request, progress, spent)?;
        let (size, timeout) = (request.board.size(), request.limits.timeout?);
        let left = timeout.checked_sub(spent + fast::closing_time(size, timeout))?;
        let enough = Effort::lasting(left / 16).min(Effort::full(size));
        while !self.is_out_of_reach
            && self
                .best
                .as_ref()
                .is_none_or(|it| forecast.is_out_of_reach(it.0))
        {
            if self.effort >= enough {
                return Some(left.saturating_sub(start.elapsed()));
            }
            let effort = Effort(EFFORT_GROWTH * self.effort.0).max(LEAST_EFFORT);
            let effort = if 2 * effort.0 > enough.0 {
                enough
            } else {
                effort
            };
            self.improve(
                effort,
                self.limits(Some(left.saturating_sub(start.elapsed()))),
            );
        }
        None
    }

    /// Finds the solution that a fast solve would, and shortens it in the rest of `time`.
    fn spend(&mut self, time: Duration, lower_bound: u32) {
        let (start, request) = (Instant::now(), self.request);
        let (effort, limits) = (
            Effort::first(request.board.size(), request.limits),
            self.limits(Some(time)),
        );
        if effort != self.effort {
            self.improve(effort, limits.clone());
        }
        let progress = self.latest.map(|mut progress| {
            progress.stats.elapsed = self.start.elapsed();
            progress
        });
        self.best = self.best.take().map(|(_, moves)| {
            let limits = limits.less_time(start.elapsed());
            let (moves, _) = shorten(request, moves, (lower_bound, progress), &limits);
            (request.options.metric.length(&moves), moves)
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
        let start = Instant::now();
        match (found.status, reserve) {
            _ if self.is_out_of_reach => {}
            (Status::Stopped(Stop::Timeout), Some(reserve)) => {
                self.spend(reserve, found.lower_bound);
            }
            _ => {
                let limits = self.limits(reserve).cancel(None);
                let planned = Effort::first(
                    self.request.board.size(),
                    &Limits::new().timeout(self.request.limits.timeout),
                );
                self.improve_if_worthwhile(
                    Effort::lasting(time.max(LEAST_TIME)).min(planned),
                    limits,
                );
            }
        }
        found.stats.elapsed += start.elapsed();
        if let Some((cost, moves)) = self.best
            && known.is_none_or(|known| cost < known.cost)
        {
            found.solution = Some(Solution::new(moves.into(), cost));
            *by_fast_search = true;
            // The proof may have come far enough to show that this solution is optimal.
            let wants_one = self.request.options.want == Want::First;
            if cost == found.lower_bound && wants_one && reach::may_give_up(self.request) {
                found.status = Status::Solved;
            }
        }
    }

    /// Looks for a shorter solution with up to this effort, if that is enough more than the last to
    /// be likely to find one.
    fn improve_if_worthwhile(&mut self, effort: Effort, limits: Limits) {
        let full = Effort::full(self.request.board.size());
        if self.effort < full && effort >= Effort(EFFORT_GROWTH * self.effort.0).min(full) {
            self.improve(effort.min(full), limits);
        }
    }

    fn improve(&mut self, effort: Effort, limits: Limits) {
        let Request {
            board,
            goal,
            options,
            ..
        } = *self.request;
        self.effort = effort;
        if options.best_effort {
            let (moves, _) = fast::solve([board, goal], options.metric, effort, &limits);
            let found = (options.metric.length(&moves), moves);
            self.best = Some(self.best.take().into_iter().fold(found, Ord::min));
        }
    }
}
