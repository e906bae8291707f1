//! One named engine on one problem.
//!
//! The searches whose speed depends on it are compiled for each heuristic. The others reach the
//! heuristic through `dyn`, and are compiled once for each problem.

use std::cell::Cell;

use deepen_board::{Form, Size};
use deepen_search::engine::{DepthFirst, Parallel, Split};
use deepen_search::{
    Cancel, Driver, Error, FnHeuristic, Graph, Heuristic, Observer, Outcome, Problem, Search, Tree,
    engine,
};

use super::Named;
use crate::front::{Found, Job, Turn};
use crate::{Engine, Metric, Trace};

/// A trace names the boards of more cells than this by their blank alone.
const MAX_LABEL_CELLS: usize = 100;

type Answer<M> = Result<Outcome<M, u32>, Error>;

/// A sliding puzzle in either metric.
pub(super) trait Tiles:
    Problem<State: Form, Move: Turn, Cost = u32, Undo: Send> + Sync
{
}

impl<P: Problem<State: Form, Move: Turn, Cost = u32, Undo: Send> + Sync> Tiles for P {}

impl Named<'_> {
    /// Runs the engine from `start`, guided by `heuristic`.
    pub(super) fn run<P: Tiles, H: Heuristic<P, Memo: Send> + Sync>(
        &self,
        problem: &P,
        start: P::State,
        heuristic: &H,
    ) -> Result<Found, Error> {
        let estimate = |state: &P::State| heuristic.evaluate(state).cost;
        let options = self.job.options;
        let outcome = match (options.trace, options.engine) {
            (Some(form), _) => self.traced(problem, start, &estimate, form),
            // An updated bound on slides holds only for the path that led to it, and A* keeps one
            // bound for a state however it is reached.
            (_, Engine::Astar) if options.metric == Metric::SingleTile => {
                let search = Search::graph(problem, start).driver(self.driver());
                search.heuristic(heuristic).astar()
            }
            (_, Engine::Astar | Engine::Bfs | Engine::Dfs) => {
                self.observed(problem, start, &estimate, &mut ())
            }
            (_, Engine::IdaCached | Engine::IddfsCached) => {
                self.shared(DepthFirst::new(problem, heuristic, start, self.cache(), ()))
            }
            _ => self.shared(DepthFirst::new(problem, heuristic, start, Tree, ())),
        };
        outcome.map(Turn::found)
    }

    fn threads(&self) -> usize {
        if self.job.options.parallel {
            rayon::current_num_threads()
        } else {
            1
        }
    }

    /// A transposition table for one thread.
    fn cache<S: Form>(&self) -> Graph<S, u32> {
        Graph::with_cache(self.memory.min(Graph::<S, u32>::DEFAULT_CACHE) / self.threads())
    }

    fn driver<M: Turn>(&self) -> Driver<'_, M, u32> {
        let limits = self.job.limits.clone().max_memory(self.memory);
        self.job
            .driver()
            .limits(limits)
            .schedule(self.job.options.schedule)
    }

    /// Runs a depth-first engine on as many threads as are allowed. On one, passes are not split, so
    /// that even the last has the nodes of the textbook algorithm.
    fn shared<M: Turn>(&self, mut engine: impl Split<Move = M, Cost = u32> + Send) -> Answer<M> {
        if self.threads() > 1 {
            self.deepen(&mut Parallel::new(engine))
        } else {
            self.deepen(&mut engine)
        }
    }

    fn deepen<M: Turn>(&self, engine: &mut dyn engine::Engine<Move = M, Cost = u32>) -> Answer<M> {
        if self.job.options.engine == Engine::Dls {
            self.driver().run_once(engine)
        } else {
            self.driver().run(engine)
        }
    }

    /// Searches until the trace is full, and then ends as if cancelled.
    fn traced<P: Tiles>(
        &self,
        problem: &P,
        start: P::State,
        estimate: &dyn Fn(&P::State) -> u32,
        form: Trace,
    ) -> Answer<P::Move> {
        let (Trace::Log(max_nodes) | Trace::Graphviz(max_nodes)) = form;
        let (stop, room) = (Cancel::new(), Cell::new(max_nodes));
        let mut trace = deepen_search::Trace::new(|state: &P::State| {
            room.set(room.get().saturating_sub(1));
            if room.get() == 0
                || self
                    .job
                    .limits
                    .cancel
                    .as_ref()
                    .is_some_and(Cancel::is_cancelled)
            {
                stop.cancel();
            }
            label(state, self.job.board.size(), form)
        })
        .max_nodes(max_nodes.max(1));
        let limits = &self.job.limits.clone().cancel(stop.clone());
        let job = &Job {
            limits,
            ..*self.job
        };
        let outcome = Named { job, ..*self }.observed(problem, start, estimate, &mut trace);
        self.job.trace.set(Some(match form {
            Trace::Log(_) => trace.log().to_string(),
            Trace::Graphviz(_) => trace.graphviz().to_string(),
        }));
        outcome
    }

    fn observed<P: Tiles>(
        &self,
        problem: &P,
        start: P::State,
        estimate: &dyn Fn(&P::State) -> u32,
        observer: &mut dyn Observer<P>,
    ) -> Answer<P::Move> {
        let heuristic = FnHeuristic(estimate);
        let best_first = |start, observer| {
            let search = Search::graph(problem, start).driver(self.driver());
            search.heuristic(heuristic).observer(observer)
        };
        match self.job.options.engine {
            Engine::Astar => best_first(start, observer).astar(),
            Engine::Bfs => best_first(start, observer).bfs(),
            Engine::Dfs => best_first(start, observer).dfs(),
            Engine::IdaCached | Engine::IddfsCached => self.deepen(&mut DepthFirst::new(
                problem,
                &heuristic,
                start,
                self.cache(),
                observer,
            )),
            _ => self.deepen(&mut DepthFirst::new(
                problem, &heuristic, start, Tree, observer,
            )),
        }
    }
}

fn label(state: &impl Form, size: Size, form: Trace) -> String {
    if size.cells() > MAX_LABEL_CELLS {
        let (row, column) = (size.row(state.blank()), size.column(state.blank()));
        return format!("blank in row {}, column {}", row + 1, column + 1);
    }
    match (state.unpack(size), form) {
        (Ok(board), Trace::Log(_)) => board.to_string(),
        (Ok(board), Trace::Graphviz(_)) => format!("{board:#}"),
        (Err(error), _) => error.to_string(),
    }
}
