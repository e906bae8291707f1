//! The one driver: bounds, limits, statistics, progress, and first, all or count.

mod run;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use self::run::Run;
use crate::engine::Engine;
use crate::{Budget, Cost, Error, Limits, Outcome, Progress, Schedule, Solution};

type OnSolution<'a, M> = Box<dyn FnMut(&[M]) -> ControlFlow<()> + 'a>;
type OnProgress<'a, C> = Box<dyn FnMut(&Progress<C>) + 'a>;

/// Which solutions the caller wants.
enum Want<'a, M> {
    First,
    Count,
    All(OnSolution<'a, M>),
}

/// Runs an [`Engine`] pass after pass, until it has an answer or reaches a limit.
///
/// [`Search`](crate::Search) does this for a [`Problem`](crate::Problem); use a driver directly
/// for an engine of your own.
#[must_use]
pub struct Driver<'a, M, C> {
    pub(crate) limits: Limits,
    pub(crate) ceiling: C,
    schedule: Schedule,
    guess: C,
    proved: C,
    known: Option<Solution<M, C>>,
    want: Want<'a, M>,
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
            want: Want::First,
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
        self.known = Some(Solution {
            moves,
            cost,
            optimal: false,
        });
        self
    }

    /// Counts the optimal solutions, in [`Outcome::count`].
    pub fn count(mut self) -> Self {
        self.want = Want::Count;
        self
    }

    /// Hands each optimal solution to `visit` as it is found; `Break` cancels the search.
    pub fn all(mut self, visit: impl FnMut(&[M]) -> ControlFlow<()> + 'a) -> Self {
        self.want = Want::All(Box::new(visit));
        self
    }

    /// Calls `report` after each pass, and after each unit of a parallel pass.
    pub fn on_progress(mut self, report: impl FnMut(&Progress<C>) + 'a) -> Self {
        self.on_progress = Some(Box::new(report));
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
        let mut run = Run::start(self, &budget, engine.first_bound()?)?;
        let status = run.deepen(engine)?;
        run.list_optimal(engine, status)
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
        let mut run = Run::start(self, &budget, engine.first_bound()?)?;
        let status = run.once(engine)?;
        Ok(run.finish(status))
    }

    /// Lists or counts the solutions as cheap as the one in `outcome`, which some other kind of
    /// search has found under `budget`.
    pub(crate) fn list(
        &mut self,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        budget: &Budget,
        outcome: Outcome<M, C>,
    ) -> Result<Outcome<M, C>, Error> {
        let status = outcome.status;
        Run::start(self, budget, outcome.lower_bound)?
            .resume(outcome)
            .list_optimal(engine, status)
    }

    pub(crate) fn wants_more_than_one(&self) -> bool {
        !matches!(self.want, Want::First)
    }

    /// Sends the news that `progress` makes, if anybody is listening.
    pub(crate) fn announce(&mut self, progress: impl FnOnce() -> Progress<C>) {
        if let Some(report) = &mut self.on_progress {
            report(&progress());
        }
    }
}
