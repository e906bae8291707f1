//! What a search has proved so far.

use core::time::Duration;

use super::forecast::Forecast;
use crate::cost::{max, min};
use crate::engine::{Engine, Report, Seek};
use crate::schedule::Planner;
use crate::{Budget, Cost, Error, Outcome, Solution, Stats, Status};

/// A search that is under way or paused: its bounds, its best solution and its statistics.
///
/// [`Driver::start`](crate::Driver::start) makes one, and [`step`](crate::Driver::step) and
/// [`run_on`](crate::Driver::run_on) take it further. It borrows nothing, so it can be kept for as
/// long as the engine is, and the engine can be [changed](Self::change_engine) between passes.
#[derive(Debug)]
pub struct Run<M, C> {
    /// The optimum lies between this and the cost of `best`.
    pub(super) lower: C,
    pub(super) best: Option<Solution<M, C>>,
    pub(super) count: u64,
    /// The start that the engine is searching from.
    pub(super) start: usize,
    /// Its `elapsed` is the time before the present budget.
    pub(super) stats: Stats,
    pub(super) planner: Planner,
    pub(super) forecast: Forecast,
    /// The pass that a limit stopped.
    pub(super) paused: Option<PlannedPass<C>>,
    /// The limit of the one pass that takes the place of deepening, in a depth-limited search.
    pub(super) single_pass: Option<C>,
    /// Set by the pass that ends the search.
    pub(super) status: Option<Status>,
}

/// A pass that has been planned, and the work done on it so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlannedPass<C> {
    pub(super) bound: C,
    pub(super) seek: Seek<C>,
    /// The nodes after which the schedule abandons it.
    pub(super) nodes_left: Option<u64>,
    pub(super) has_overrun: bool,
    pub(super) report: Report<C>,
    /// The time on the search's clock when it began.
    pub(super) began: Duration,
}

impl<M: Clone, C: Cost> Run<M, C> {
    /// Proved so far: no solution costs less.
    pub fn lower_bound(&self) -> C {
        self.lower
    }

    /// The work so far, with the time up to the last [`pause`](Self::pause).
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// About how many nodes the next pass has.
    pub fn forecast(&self) -> f64 {
        self.forecast.nodes.unwrap_or(0.0)
    }

    /// Adds the time of `budget` to the statistics. The run must go on under a new budget, so the
    /// time in between is not counted.
    pub fn pause(&mut self, budget: &Budget) {
        self.stats.elapsed += budget.elapsed();
    }

    /// Prepares `engine` to take over, from the bound that is proved. It is expected to need this
    /// `share` of the nodes that the last one would. A pass that a limit had stopped is begun again.
    ///
    /// # Errors
    /// If the engine's estimate of the start is not a number.
    pub fn change_engine(
        &mut self,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        share: f64,
    ) -> Result<(), Error> {
        let first_bound = engine.first_bound()?;
        self.paused = None;
        if first_bound >= self.lower {
            // The heuristic alone proves as much, so the passes start small.
            self.forecast = Forecast::UNKNOWN;
        } else if let Some(nodes) = &mut self.forecast.nodes {
            *nodes *= share;
        } else if self.lower < C::INFINITY {
            self.forecast.nodes = engine.forecast(self.lower);
        }
        self.lower = max(self.lower, first_bound);
        Ok(())
    }

    /// What is known, for a search that has ended or paused with this `status`.
    pub fn outcome(&self, status: Status) -> Outcome<M, C> {
        self.outcome_with(self.best.clone(), status)
    }

    /// The same as [`outcome`](Self::outcome), without copying the solution.
    pub fn into_outcome(mut self, status: Status) -> Outcome<M, C> {
        let best = self.best.take();
        self.outcome_with(best, status)
    }

    fn outcome_with(&self, mut solution: Option<Solution<M, C>>, status: Status) -> Outcome<M, C> {
        let mut lower_bound = self.lower;
        // A solution below the bound shows that the heuristic overestimates, or that a bound given
        // as proved was not. The bound is then left as it is, so that the caller can see the fault.
        if let Some(best) = &mut solution {
            let is_below = best.cost < self.lower && best.cost <= self.lower.just_below();
            best.optimal = !is_below && best.cost <= self.lower.last_tie();
            if best.optimal {
                lower_bound = min(lower_bound, best.cost);
            }
        }
        Outcome {
            status,
            solution,
            lower_bound,
            count: self.count,
            stats: self.stats,
        }
    }

    /// Whether there is a solution that no further pass could improve on.
    pub(super) fn is_solved(&self) -> bool {
        (self.best.as_ref()).is_some_and(|best| best.cost <= self.lower.last_tie())
    }

    /// Above this bound a pass could find nothing of use.
    pub(super) fn highest_bound(&self, ceiling: C) -> C {
        let to_beat = self.best.as_ref().map_or(C::INFINITY, |best| best.cost);
        max(self.lower, min(ceiling.last_tie(), to_beat.just_below()))
    }

    /// Takes in what a completed pass proves.
    pub(super) fn raise_lower_bound(
        &mut self,
        pass: &PlannedPass<C>,
        ceiling: C,
    ) -> Result<(), Error> {
        let next_bound = pass.report.next_bound;
        let next = next_bound.unwrap_or(C::INFINITY);
        let proved = match &self.best {
            // A count does not look at each solution, so it may have missed the cheapest.
            Some(_) if pass.seek == Seek::Count => self.lower,
            Some(best) if best.cost.just_below() <= pass.bound => best.cost,
            Some(best) => min(next, best.cost),
            None if next_bound != Some(C::INFINITY) => next,
            None if ceiling < C::INFINITY.just_below() => C::INFINITY.just_below(),
            None => return Err(Error::Overflow),
        };
        self.lower = max(self.lower, proved);
        Ok(())
    }
}
