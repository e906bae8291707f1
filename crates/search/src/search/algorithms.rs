//! The algorithms, each a few lines over one of the two loops.

use core::hash::Hash;

use super::{Search, Setup};
use crate::best_first::{BestFirst, Cheapest, Fringe, Newest, OpenList, Queue};
use crate::cost::{self, checked_step};
use crate::engine::{DepthFirst, Engine};
use crate::{
    Blind, Budget, Cost, Driver, Error, Filter, Graph, Heuristic, Observer, Outcome, Problem,
    Status, Workspace,
};

pub(super) type Answer<P> = Result<Outcome<<P as Problem>::Move, <P as Problem>::Cost>, Error>;

/// Whether an algorithm counts each move as one.
pub(super) const MOVES: bool = true;
const COSTS: bool = false;

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>> Search<'_, P, H, F, O> {
    /// IDA*: a cheapest solution, in memory that grows only with its length (and the cache).
    ///
    /// # Errors
    /// If a cost is negative or NaN, or overflows. The same holds for every algorithm.
    pub fn ida(&mut self) -> Answer<P> {
        let filter = self.setup.filter_like(&self.filter, 1);
        let (driver, mut engine) =
            self.setup
                .depth_first(&self.heuristic, filter, &mut self.observer);
        driver.run(&mut engine)
    }

    /// Iterative-deepening depth-first search: a solution of the fewest moves.
    ///
    /// It ignores the heuristic, and its bounds count moves. Only the solution's
    /// [`cost`](crate::Solution::cost) is in the problem's own costs.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn iddfs(&mut self) -> Answer<P> {
        let filter = self.setup.filter_to_depth(&self.filter, 1, None);
        self.setup.by_depth(filter, &mut self.observer, None)
    }

    /// Depth-limited search: the first solution of at most `max_depth` moves, shortest or not.
    /// With [`all`](Self::all) or [`count`](Self::count), every such solution.
    ///
    /// Without one, the status is [`Stop::Ceiling`](crate::Stop::Ceiling) if some path was cut
    /// off at the limit, and [`Status::Exhausted`] if none was.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn dls(&mut self, max_depth: usize) -> Answer<P> {
        let filter = self.setup.filter_to_depth(&self.filter, 1, Some(max_depth));
        self.setup
            .by_depth(filter, &mut self.observer, Some(max_depth))
    }
}

impl<P: Problem<State: Eq + Hash>, H: Heuristic<P>, F, O: Observer<P>> Search<'_, P, H, F, O> {
    /// A*: a cheapest solution, expanding the fewest states but remembering them all. With no
    /// heuristic, this is Dijkstra's algorithm.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn astar(&mut self) -> Answer<P> {
        self.setup
            .best_first::<COSTS>(&self.heuristic, &mut self.observer, Cheapest::new())
    }

    /// Fringe search: a cheapest solution, remembering every state as A* does, but with no
    /// priority queue.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn fringe(&mut self) -> Answer<P> {
        self.setup
            .best_first::<COSTS>(&self.heuristic, &mut self.observer, Fringe::new())
    }

    /// Breadth-first search: a solution of the fewest moves, remembering every state. It counts
    /// moves as [`iddfs`](Self::iddfs) does.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn bfs(&mut self) -> Answer<P> {
        let outcome = self
            .setup
            .best_first::<MOVES>(&Blind, &mut self.observer, Queue::new())?;
        self.setup.priced(outcome)
    }

    /// Depth-first search that expands no state twice: some solution, often a very long one.
    ///
    /// With [`all`](Self::all) or [`count`](Self::count), it takes every solution that passes
    /// through no state twice. For plain backtracking, use [`dls`](Self::dls).
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn dfs(&mut self) -> Answer<P> {
        if self.setup.driver.wants_more_than_one() {
            return self
                .setup
                .by_depth(Graph::with_cache(0), &mut self.observer, Some(usize::MAX));
        }
        let outcome =
            self.setup
                .best_first::<MOVES>(&Blind, &mut self.observer, Newest::default())?;
        self.setup.priced(outcome)
    }
}

/// Runs one pass down to `max_depth` or, without one, deepens.
pub(super) fn run_by_depth<M: Clone, C: Cost>(
    driver: &mut Driver<'_, M, C>,
    engine: &mut dyn Engine<Move = M, Cost = C>,
    max_depth: Option<usize>,
) -> Result<Outcome<M, C>, Error> {
    let Some(max_depth) = max_depth else {
        return driver.run(engine);
    };
    let ceiling = driver.ceiling;
    driver.ceiling = cost::min(ceiling, C::from_f64(max_depth as f64));
    let outcome = driver.run_once(engine);
    driver.ceiling = ceiling;
    outcome
}

impl<'a, P: Problem> Setup<'a, P> {
    /// The driver, and a depth-first engine for it to run.
    #[expect(clippy::type_complexity, reason = "a pair of two named types")]
    pub(super) fn depth_first<'s, H: Heuristic<P>, F: Filter<P>, O: Observer<P>>(
        &'s mut self,
        heuristic: &'s H,
        filter: F,
        observer: O,
    ) -> (
        &'s mut Driver<'a, P::Move, P::Cost>,
        DepthFirst<'s, P, H, F, O>,
    ) {
        let engine = DepthFirst::new(
            &*self.problem,
            heuristic,
            self.start.clone(),
            filter,
            observer,
        );
        (&mut self.driver, engine)
    }

    /// DLS or, without a depth, IDDFS.
    fn by_depth(
        &mut self,
        filter: impl Filter<P>,
        observer: impl Observer<P>,
        max_depth: Option<usize>,
    ) -> Answer<P> {
        let (driver, engine) = self.depth_first(&Blind, filter, observer);
        let outcome = run_by_depth(driver, &mut engine.unit_costs::<MOVES>(), max_depth)?;
        self.priced(outcome)
    }

    /// An empty filter for one of `threads` threads, within the memory limit.
    pub(super) fn filter_like<F: Filter<P>>(&self, model: &F, threads: usize) -> F {
        model.fresh(self.driver.limits.max_memory.unwrap_or(usize::MAX), threads)
    }

    /// The same for DLS or IDDFS. DLS lists longer solutions too, which a table would prune.
    pub(super) fn filter_to_depth<F: Filter<P>>(
        &self,
        model: &F,
        threads: usize,
        max_depth: Option<usize>,
    ) -> F {
        if max_depth.is_some() && self.driver.wants_more_than_one() {
            model.fresh(0, 1)
        } else {
            self.filter_like(model, threads)
        }
    }

    /// Replaces the number of moves in a solution by what they cost.
    pub(super) fn priced(&self, mut outcome: Outcome<P::Move, P::Cost>) -> Answer<P> {
        if let Some(solution) = &mut outcome.solution {
            let mut state = self.start.clone();
            solution.cost = P::Cost::ZERO;
            for mv in &solution.moves {
                solution.cost = solution
                    .cost
                    .plus(checked_step(self.problem.cost(&state, mv))?);
                self.problem.make(&mut state, mv);
            }
            if solution.cost == P::Cost::INFINITY {
                return Err(Error::Overflow);
            }
        }
        Ok(outcome)
    }
}

impl<P: Problem<State: Eq + Hash>> Setup<'_, P> {
    fn best_first<const UNIT: bool>(
        &mut self,
        heuristic: &impl Heuristic<P>,
        observer: &mut impl Observer<P>,
        open: impl OpenList<P::Cost>,
    ) -> Answer<P> {
        let budget = &Budget::start(&self.driver.limits);
        let problem = &*self.problem;
        let mut own = Workspace::new();
        let workspace = self.workspace.as_deref_mut().unwrap_or(&mut own);
        let search = BestFirst {
            problem,
            heuristic,
            observer,
            workspace: &mut *workspace,
            driver: &mut self.driver,
            budget,
        };
        let outcome = search.run(&self.start, open)?;
        if outcome.status != Status::Solved || !self.driver.wants_more_than_one() {
            return Ok(outcome);
        }
        // The workspace keeps one path to each state, so the others are listed depth-first.
        let spare = budget.max_memory().saturating_sub(workspace.memory());
        let mut filter =
            Graph::with_cache(Graph::<P::State, P::Cost>::DEFAULT_CACHE.min(spare / 4 * 3));
        for (state, g) in workspace.reached() {
            filter.learn(state, g, problem.heap_bytes(state), budget);
        }
        drop(own);
        let (driver, engine) = self.depth_first(heuristic, filter, ());
        driver.list(&mut engine.unit_costs::<UNIT>(), budget, outcome)
    }
}
