//! One named engine on one problem.
//!
//! The depth-first loop is compiled for each heuristic, as its speed depends on that. Everything
//! else reaches the heuristic or the loop through `dyn`, and is compiled once for each problem.

use deepen_board::Form;
use deepen_search::engine::{DepthFirst, Listener, Parallel, Pass, Report, Split};
use deepen_search::{
    Driver, Error, FnHeuristic, Graph, Heuristic, Observer, Outcome, Problem, Search, Tree, engine,
};

use super::Named;
use crate::front::{Found, Turn};
use crate::{Engine, Trace};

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
        let outcome = match self.job.options.trace {
            Some(trace) => self.traced(problem, start, &estimate, trace),
            None if self.is_best_first() => self.observed(problem, start, &estimate, &mut ()),
            None if self.is_cached() => self.shared(Boxed::new(DepthFirst::new(
                problem,
                heuristic,
                start,
                self.cache(),
                (),
            ))),
            None => self.shared(Boxed::new(DepthFirst::new(
                problem,
                heuristic,
                start,
                Tree,
                (),
            ))),
        };
        outcome.map(Turn::found)
    }

    fn is_best_first(&self) -> bool {
        matches!(self.engine, Engine::Astar | Engine::Bfs | Engine::Dfs)
    }

    fn is_cached(&self) -> bool {
        matches!(self.engine, Engine::IdaCached | Engine::IddfsCached)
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
    fn shared<M: Turn>(&self, mut engine: Boxed<'_, M>) -> Answer<M> {
        if self.threads() > 1 {
            self.deepen(&mut Parallel::new(engine))
        } else {
            self.deepen(&mut engine)
        }
    }

    fn deepen<M: Turn>(&self, engine: &mut dyn engine::Engine<Move = M, Cost = u32>) -> Answer<M> {
        if self.engine == Engine::Dls {
            self.driver().run_once(engine)
        } else {
            self.driver().run(engine)
        }
    }

    fn traced<P: Tiles>(
        &self,
        problem: &P,
        start: P::State,
        estimate: &dyn Fn(&P::State) -> u32,
        form: Trace,
    ) -> Answer<P::Move> {
        let (Trace::Log(max_nodes) | Trace::Graphviz(max_nodes)) = form;
        let label = |state: &P::State| match (state.unpack(self.job.board.size()), form) {
            (Ok(board), Trace::Log(_)) => board.to_string(),
            (Ok(board), Trace::Graphviz(_)) => format!("{board:#}"),
            (Err(error), _) => error.to_string(),
        };
        let mut trace = deepen_search::Trace::new(label).max_nodes(max_nodes);
        let outcome = self.observed(problem, start, estimate, &mut trace);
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
        if self.is_best_first() {
            let mut search = Search::graph(problem, start)
                .driver(self.driver())
                .heuristic(heuristic)
                .observer(observer);
            match self.engine {
                Engine::Bfs => search.bfs(),
                Engine::Dfs => search.dfs(),
                _ => search.astar(),
            }
        } else if self.is_cached() {
            self.deepen(&mut DepthFirst::new(
                problem,
                &heuristic,
                start,
                self.cache(),
                observer,
            ))
        } else {
            self.deepen(&mut DepthFirst::new(
                problem, &heuristic, start, Tree, observer,
            ))
        }
    }
}

/// Any engine that threads can share, so that the code that shares it is compiled only once.
struct Boxed<'a, M>(Box<dyn DynSplit<'a, M> + 'a>);

/// [`Split`], made fit for `dyn`.
trait DynSplit<'a, M>: engine::Engine<Move = M, Cost = u32> + Send {
    fn fork_boxed(&self) -> Boxed<'a, M>;

    fn branch_dyn(
        &mut self,
        pass: &Pass<'_, u32>,
        prefix: &[M],
        children: &mut Vec<M>,
        listener: &mut dyn Listener<M, u32>,
    ) -> Result<Report<u32>, Error>;
}

impl<'a, M: Clone, E: Split<Move = M, Cost = u32> + Send + 'a> DynSplit<'a, M> for E {
    fn fork_boxed(&self) -> Boxed<'a, M> {
        Boxed::new(self.fork())
    }

    fn branch_dyn(
        &mut self,
        pass: &Pass<'_, u32>,
        prefix: &[M],
        children: &mut Vec<M>,
        listener: &mut dyn Listener<M, u32>,
    ) -> Result<Report<u32>, Error> {
        self.branch(pass, prefix, children, listener)
    }
}

impl<'a, M> Boxed<'a, M> {
    fn new(engine: impl DynSplit<'a, M> + 'a) -> Self {
        Self(Box::new(engine))
    }
}

impl<M: Clone> engine::Engine for Boxed<'_, M> {
    type Move = M;
    type Cost = u32;

    fn first_bound(&mut self) -> Result<u32, Error> {
        self.0.first_bound()
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, u32>,
        prefixes: &[Vec<M>],
        listener: &mut dyn Listener<M, u32>,
    ) -> Result<Report<u32>, Error> {
        self.0.pass(pass, prefixes, listener)
    }

    fn peak_memory(&self) -> usize {
        self.0.peak_memory()
    }
}

impl<M: Clone> Split for Boxed<'_, M> {
    fn fork(&self) -> Self {
        self.0.fork_boxed()
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, u32>,
        prefix: &[M],
        children: &mut Vec<M>,
        listener: &mut dyn Listener<M, u32>,
    ) -> Result<Report<u32>, Error> {
        self.0.branch_dyn(pass, prefix, children, listener)
    }
}
