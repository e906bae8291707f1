//! The one driver: bounds, limits, statistics, progress, and first, all or count.

mod forecast;
mod run;
mod step;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use self::forecast::Forecast;
pub use self::run::Run;
use crate::cost::checked_estimate;
use crate::engine::Engine;
use crate::schedule::Planner;
use crate::{Budget, Cost, Error, Limits, Outcome, Progress, Schedule, Solution, Stats, Status};

type OnSolution<'a, M> = Box<dyn FnMut(&[M]) -> ControlFlow<()> + 'a>;
type OnImprovement<'a, M, C> = Box<dyn FnMut(&Solution<M, C>) + 'a>;
type OnProgress<'a, C> = Box<dyn FnMut(&Progress<C>) + 'a>;

/// Which solutions the driver collects, and where they go.
enum Collect<'a, M> {
    First,
    Count,
    All(OnSolution<'a, M>),
}

/// Runs an [`Engine`] pass after pass, until it has an answer or reaches a limit.
///
/// [`Search`](crate::Search) does this for a [`Problem`](crate::Problem); use a driver directly
/// for an engine of your own. [`run`](Self::run) does the whole search. To pause it, or to change
/// the engine between passes, [`start`](Self::start) a [`Run`] and take it further yourself:
///
/// ```
/// use deepen_search::engine::DepthFirst;
/// use deepen_search::{Blind, Budget, Driver, FnHeuristic, Limits, Problem, Status, Tree};
///
/// /// From a number to 20, in steps of one and two.
/// struct Stairs;
///
/// impl Problem for Stairs {
///     type State = u32;
///     type Move = u32;
///     type Cost = u32;
///     type Undo = ();
///
///     fn moves(&self, _: &u32, _: Option<&u32>) -> impl Iterator<Item = u32> { 1..=2 }
///     fn make(&self, stair: &mut u32, step: &u32) { *stair += step }
///     fn unmake(&self, stair: &mut u32, step: &u32, (): ()) { *stair -= step }
///     fn is_goal(&self, stair: &u32) -> bool { *stair == 20 }
/// }
///
/// let (mut driver, budget) = (Driver::new(), Budget::start(&Limits::new()));
/// let mut blind = DepthFirst::new(&Stairs, &Blind, 0, Tree, ());
/// let mut run = driver.start(&mut blind)?;
/// while run.forecast() < 100.0 {
///     driver.step(&mut run, &mut blind, &budget)?;
/// }
///
/// // The passes are growing, so go on with a heuristic.
/// let half = FnHeuristic(|stair: &u32| 20_u32.saturating_sub(*stair) / 2);
/// let mut informed = DepthFirst::new(&Stairs, &half, 0, Tree, ());
/// run.change_engine(&mut informed, 0.1)?;
/// assert_eq!(driver.run_on(&mut run, &mut informed, &budget)?, Status::Solved);
/// assert_eq!(run.lower_bound(), 10);
/// # Ok::<(), deepen_search::Error>(())
/// ```
#[must_use]
pub struct Driver<'a, M, C> {
    pub(crate) limits: Limits,
    pub(crate) ceiling: C,
    pub(crate) schedule: Schedule,
    pub(crate) guess: C,
    proved: C,
    known: Option<Solution<M, C>>,
    collect: Collect<'a, M>,
    on_improvement: Option<OnImprovement<'a, M, C>>,
    on_progress: Option<OnProgress<'a, C>>,
}

impl<M: Clone, C: Cost> Default for Driver<'_, M, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, M: Clone, C: Cost> Driver<'a, M, C> {
    /// A driver that looks for one optimal solution, without limits.
    pub fn new() -> Self {
        Self {
            limits: Limits::new(),
            ceiling: C::INFINITY,
            schedule: Schedule::default(),
            guess: C::ZERO,
            proved: C::ZERO,
            known: None,
            collect: Collect::First,
            on_improvement: None,
            on_progress: None,
        }
    }

    /// Sets what each run may spend.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Looks for no solution dearer than `ceiling`.
    pub fn max_cost(mut self, ceiling: impl Into<Option<C>>) -> Self {
        self.ceiling = ceiling.into().unwrap_or(C::INFINITY);
        self
    }

    /// Sets how the bound rises.
    pub fn schedule(mut self, schedule: Schedule) -> Self {
        self.schedule = schedule;
        self
    }

    /// Runs the first pass under this bound. A guess that is too high costs time, not optimality.
    pub fn guess(mut self, bound: C) -> Self {
        self.guess = bound;
        self
    }

    /// Starts from a lower bound that is already proved, such as that of a stopped search. It is
    /// trusted: if it is wrong, so is the claim of optimality.
    pub fn proved(mut self, lower_bound: C) -> Self {
        self.proved = lower_bound;
        self
    }

    /// Starts with a solution in hand, and looks only for a cheaper one.
    pub fn known(mut self, moves: Vec<M>, cost: C) -> Self {
        self.known = Some(Solution::new(moves, cost));
        self
    }

    /// Counts the optimal solutions, in [`Outcome::count`].
    pub fn count(mut self) -> Self {
        self.collect = Collect::Count;
        self
    }

    /// Hands each optimal solution to `visit` as it is found; `Break` cancels the search.
    pub fn all(mut self, visit: impl FnMut(&[M]) -> ControlFlow<()> + 'a) -> Self {
        self.collect = Collect::All(Box::new(visit));
        self
    }

    /// Calls `callback` with each solution that is cheaper than all before it, proved optimal or not.
    pub fn on_improvement(mut self, callback: impl FnMut(&Solution<M, C>) + 'a) -> Self {
        self.on_improvement = Some(Box::new(callback));
        self
    }

    /// Calls `report` after each pass, and after each unit of a parallel pass. Callbacks that were
    /// given earlier are still called.
    pub fn on_progress(mut self, mut report: impl FnMut(&Progress<C>) + 'a) -> Self {
        let mut earlier = self.on_progress.take();
        self.on_progress = Some(Box::new(move |progress| {
            earlier.iter_mut().for_each(|report| report(progress));
            report(progress);
        }));
        self
    }

    /// Deepens until a solution is proved optimal.
    ///
    /// # Errors
    /// If a cost is negative or NaN, or if every path left overflows the cost type.
    pub fn run(
        &mut self,
        engine: &mut dyn Engine<Move = M, Cost = C>,
    ) -> Result<Outcome<M, C>, Error> {
        let budget = Budget::start(&self.limits);
        let run = self.start(engine)?;
        self.finish(run, engine, &budget)
    }

    /// Runs one pass, at the ceiling, and takes the first solution, optimal or not. With
    /// [`all`](Self::all) or [`count`](Self::count), takes every solution within the ceiling
    /// that the engine does not prune: a transposition table keeps only the cheapest paths.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_once(
        &mut self,
        engine: &mut dyn Engine<Move = M, Cost = C>,
    ) -> Result<Outcome<M, C>, Error> {
        let budget = Budget::start(&self.limits);
        let run = self.start_once(engine, C::INFINITY)?;
        self.finish(run, engine, &budget)
    }

    /// Begins the search that [`run`](Self::run) does, and runs no pass yet.
    ///
    /// # Errors
    /// If a bound or the estimate of the start is NaN.
    pub fn start(&self, engine: &mut dyn Engine<Move = M, Cost = C>) -> Result<Run<M, C>, Error> {
        let mut run = self.new_run()?;
        run.change_engine(engine, 1.0)?;
        Ok(run)
    }

    /// Begins the search that [`run_once`](Self::run_once) does, with a pass that goes no further
    /// than `limit` or the ceiling.
    ///
    /// # Errors
    /// As for [`start`](Self::start).
    pub fn start_once(
        &self,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        limit: C,
    ) -> Result<Run<M, C>, Error> {
        Ok(Run {
            single_pass: Some(limit),
            ..self.start(engine)?
        })
    }

    /// Takes [`step`](Self::step)s until the search ends or reaches a limit of `budget`, and then
    /// [pauses](Run::pause) it.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_on(
        &mut self,
        run: &mut Run<M, C>,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        budget: &Budget,
    ) -> Result<Status, Error> {
        loop {
            if let Some(status) = self.step(run, engine, budget)? {
                run.pause(budget);
                return Ok(status);
            }
        }
    }

    fn finish(
        &mut self,
        mut run: Run<M, C>,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        budget: &Budget,
    ) -> Result<Outcome<M, C>, Error> {
        let status = self.run_on(&mut run, engine, budget)?;
        Ok(run.into_outcome(status))
    }

    fn new_run(&self) -> Result<Run<M, C>, Error> {
        for bound in [self.ceiling, self.guess] {
            checked_estimate(bound)?;
        }
        let mut stats = Stats::default();
        (stats.counts.generated, stats.completed.generated) = (1, 1);
        Ok(Run {
            lower: checked_estimate(self.proved)?,
            best: self.known.clone(),
            count: 0,
            start: 0,
            stats,
            planner: Planner::new(self.schedule),
            forecast: Forecast::UNKNOWN,
            paused: None,
            single_pass: None,
            status: None,
        })
    }

    /// Begins to list or count the solutions as cheap as the one in `outcome`, which some other
    /// kind of search has found, the last of it under `budget`.
    pub(crate) fn start_listing(
        &self,
        outcome: Outcome<M, C>,
        budget: &Budget,
    ) -> Result<Run<M, C>, Error> {
        Ok(Run {
            lower: outcome.lower_bound,
            best: outcome.solution,
            stats: Stats {
                elapsed: outcome.stats.elapsed.saturating_sub(budget.elapsed()),
                ..outcome.stats
            },
            ..self.new_run()?
        })
    }

    /// A driver like this one, which calls this one's callbacks.
    pub(crate) fn reborrow(&mut self) -> Driver<'_, M, C> {
        Driver {
            limits: self.limits.clone(),
            known: self.known.clone(),
            collect: match &mut self.collect {
                Collect::First => Collect::First,
                Collect::Count => Collect::Count,
                Collect::All(visit) => Collect::All(Box::new(visit)),
            },
            on_improvement: (self.on_improvement.as_mut()).map(|callback| Box::new(callback) as _),
            on_progress: (self.on_progress.as_mut()).map(|report| Box::new(report) as _),
            ..*self
        }
    }

    /// Calls the improvement callback, if there is one.
    pub(crate) fn announce_improvement(&mut self, solution: &Solution<M, C>) {
        if let Some(callback) = &mut self.on_improvement {
            callback(solution);
        }
    }

    pub(crate) fn wants_more_than_one(&self) -> bool {
        !matches!(self.collect, Collect::First)
    }

    /// Calls the progress callbacks, if there are any, with what `progress` returns.
    pub(crate) fn announce(&mut self, progress: impl FnOnce() -> Progress<C>) {
        if let Some(report) = &mut self.on_progress {
            report(&progress());
        }
    }
}
