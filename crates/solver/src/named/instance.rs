//! One puzzle with one heuristic, ready for any named engine.
//!
//! The searches whose speed depends on it are compiled for each heuristic. The others reach the
//! heuristic through `dyn`, and are compiled once for each problem.

use deepen_board::{Form, Size};
use deepen_search::engine::{DepthFirst, Split};
use deepen_search::{
    Blind, Driver, Error, FnHeuristic, Graph, Heuristic, Limits, Observer, Outcome, Problem,
    Search, Tree,
};
use deepen_tables::TierEngine;

use super::trace;
use crate::sharing::Sharing;
use crate::types::{Engine, Metric, MetricMove, Options, Trace};

pub(super) type Searched<M> = Result<Outcome<M, u32>, Error>;

/// A sliding puzzle in either metric.
pub(super) trait TileProblem:
    Problem<State: Form, Move: MetricMove, Cost = u32, Undo: Send> + Sync
{
}

impl<P: Problem<State: Form, Move: MetricMove, Cost = u32, Undo: Send> + Sync> TileProblem for P {}

/// An [`Instance`] of any type, whose moves are `M`.
pub(super) trait AnyInstance<M> {
    /// A depth-first engine for this `tier`, with a transposition table if it has `cache` bytes.
    fn depth_first<'a>(
        &'a self,
        options: &Options,
        cache: Option<usize>,
        sharing: Sharing<'a>,
        tier: usize,
    ) -> TierEngine<'a, M, u32>;

    /// Runs an engine that remembers every board.
    fn best_first(&self, options: &Options, driver: Driver<'_, M, u32>) -> Searched<M>;

    /// Runs any engine until the trace is full, and then ends as if cancelled.
    fn traced(
        &self,
        options: &Options,
        driver: Driver<'_, M, u32>,
        limits: &Limits,
        form: Trace,
    ) -> (Searched<M>, String);
}

pub(super) struct Instance<P: Problem, H> {
    pub(super) size: Size,
    pub(super) problem: P,
    pub(super) start: P::State,
    pub(super) heuristic: H,
}

impl<P: TileProblem, H: Heuristic<P, Memo: Send> + Sync> AnyInstance<P::Move> for Instance<P, H> {
    fn depth_first<'a>(
        &'a self,
        options: &Options,
        cache: Option<usize>,
        sharing: Sharing<'a>,
        tier: usize,
    ) -> TierEngine<'a, P::Move, u32> {
        let (problem, start) = (&self.problem, self.start.clone());
        match cache.map(|bytes| Graph::with_cache(bytes / sharing.threads())) {
            None if options.engine.is_informed() => sharing.engine(
                DepthFirst::new(problem, &self.heuristic, start, Tree, ()),
                tier,
            ),
            None => {
                let engine = DepthFirst::new(problem, &Blind, start, Tree, ());
                sharing.engine(engine.unit_costs::<true>(), tier)
            }
            Some(cache) if options.engine.is_informed() => on_threads(
                DepthFirst::new(problem, &self.heuristic, start, cache, ()),
                sharing,
            ),
            Some(cache) => {
                let engine = DepthFirst::new(problem, &Blind, start, cache, ());
                on_threads(engine.unit_costs::<true>(), sharing)
            }
        }
    }

    fn best_first(&self, options: &Options, driver: Driver<'_, P::Move, u32>) -> Searched<P::Move> {
        // An updated bound on slides holds only for the path that led to it, and A* keeps one bound
        // for a state however it is reached.
        if options.engine == Engine::Astar && options.metric == Metric::SingleTile {
            let search = Search::graph(&self.problem, self.start.clone()).driver(driver);
            return search.heuristic(&self.heuristic).astar();
        }
        let estimate = &|state: &P::State| self.heuristic.evaluate(state).cost;
        observed(
            &self.problem,
            self.start.clone(),
            estimate,
            options,
            driver,
            &mut (),
        )
    }

    fn traced(
        &self,
        options: &Options,
        driver: Driver<'_, P::Move, u32>,
        limits: &Limits,
        form: Trace,
    ) -> (Searched<P::Move>, String) {
        let estimate = &|state: &P::State| self.heuristic.evaluate(state).cost;
        trace::record::<P, _>(self.size, form, limits, |limits, observer| {
            let (start, driver) = (self.start.clone(), driver.limits(limits));
            observed(&self.problem, start, estimate, options, driver, observer)
        })
    }
}

/// The units of a search with a transposition table depend on each other, so they are not saved or
/// lent to other processes.
fn on_threads<'a, M: MetricMove>(
    engine: impl Split<Move = M, Cost = u32> + Send + 'a,
    sharing: Sharing<'_>,
) -> TierEngine<'a, M, u32> {
    Sharing::local(sharing.parallel).engine(engine, 0)
}

/// Runs the engine of `options` on one thread.
pub(super) fn observed<P: TileProblem>(
    problem: &P,
    start: P::State,
    estimate: &dyn Fn(&P::State) -> u32,
    options: &Options,
    driver: Driver<'_, P::Move, u32>,
    observer: &mut dyn Observer<P>,
) -> Searched<P::Move> {
    let heuristic = FnHeuristic(estimate);
    if let Engine::Auto | Engine::Ida | Engine::Iddfs | Engine::Dls = options.engine {
        let search = Search::tree(problem, start).driver(driver);
        let mut search = search.heuristic(heuristic).observer(observer);
        return match options.engine {
            Engine::Dls => search.dls(usize::MAX),
            Engine::Iddfs => search.iddfs(),
            _ => search.ida(),
        };
    }
    let search = Search::graph(problem, start).driver(driver);
    let mut search = search.heuristic(heuristic).observer(observer);
    match options.engine {
        Engine::Astar => search.astar(),
        Engine::Bfs => search.bfs(),
        Engine::Dfs => search.dfs(),
        Engine::IddfsCached => search.iddfs(),
        _ => search.ida(),
    }
}
