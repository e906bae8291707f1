//! Puts a query to the engines of `deepen-search`.

use std::collections::BTreeSet;
use std::iter::once;
use std::time::{Duration, Instant};

use deepen_search::{
    Hierarchy, HierarchyWorkspace, Limits, Observer, Outcome, Schedule, Search, Stats, Trace,
};
use parking_lot::Mutex;

use crate::graph::{Arc, Units};
use crate::preparation::Preparation;
use crate::space::{FnSpace, Space, SpaceProblem, Workspace};
use crate::{Engine, Error, QueryResult, Route, Settings, Status};

/// Runs searches with fixed settings, and keeps their memory for the next.
#[derive(Debug)]
pub(crate) struct Searcher {
    pub(crate) settings: Settings,
    /// The settings' limits, less what the last preparation took of them.
    limits: Limits,
    #[expect(clippy::vec_box, reason = "each query moves one out and back")]
    idle: Mutex<Vec<Box<Workspaces>>>,
}

#[derive(Debug, Default)]
struct Workspaces {
    search: Workspace,
    hierarchy: HierarchyWorkspace<Units>,
}

impl Searcher {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            limits: settings.limits.clone(),
            settings,
            idle: Mutex::default(),
        }
    }

    pub(crate) fn set_timeout(&mut self, timeout: Option<Duration>) {
        (self.settings.limits.timeout, self.limits.timeout) = (timeout, timeout);
    }

    /// Charges the queries to come with the time that was spent on their behalf.
    pub(crate) fn charge(&mut self, preparation: Preparation) {
        self.limits = preparation.finish();
    }

    /// Runs a whole query under its limits, and puts all of its time in the answer.
    pub(crate) fn timed<P>(
        &self,
        query: impl FnOnce(Limits) -> Result<QueryResult<P>, Error>,
    ) -> Result<QueryResult<P>, Error> {
        let start = Instant::now();
        let mut answer = query(self.limits.clone())?;
        answer.stats.elapsed = start.elapsed();
        Ok(answer)
    }

    /// `scale` is the units in a cost of 1, and `label` names a node in a trace.
    pub(crate) fn run(
        &self,
        space: &impl Space,
        ends: [u32; 2],
        limits: Limits,
        scale: f64,
        label: &dyn Fn(u32) -> String,
    ) -> Result<RawOutcome, Error> {
        let Some((format, max_nodes)) = self.settings.trace else {
            return self.observed(space, ends, limits, ());
        };
        let mut trace = Trace::new(|&node: &u32| label(node))
            .max_nodes(max_nodes)
            .cost_unit(scale);
        // With every space behind one type, the engines are compiled only once more for traces.
        let arcs: &dyn Fn(u32) -> Vec<Arc> = &|node| space.arcs(node, u8::MAX).collect();
        let estimate: &dyn Fn(u32) -> Units = &|node| space.estimate(node);
        let space = FnSpace(arcs, estimate);
        let outcome = self.observed(&space, ends, limits, &mut trace)?;
        Ok(RawOutcome {
            trace: Some(trace.render(format)),
            ..outcome
        })
    }

    fn observed<'s, S: Space>(
        &self,
        space: &'s S,
        [start, goal]: [u32; 2],
        limits: Limits,
        observer: impl Observer<SpaceProblem<'s, S>>,
    ) -> Result<RawOutcome, Error> {
        let mut problem = SpaceProblem::new(space, goal);
        problem.visited = self.settings.record_explored.then(Default::default);
        // A transposition table needs a node to have the same arcs however it is reached.
        problem.prunes_turns = !matches!(self.settings.engine, Engine::IdaCached | Engine::Iddfs);
        let outcome = self.with_workspaces(|workspaces| {
            // Paths here are long, and the moves waiting along one can need as much as the table.
            let half = limits.max_memory.unwrap_or(usize::MAX) / 2;
            let cache = half.min(self.settings.table_memory);
            let mut search = Search::graph(&problem, start)
                .estimate(|&node| space.estimate(node))
                .observer(observer)
                .limits(limits)
                .workspace(&mut workspaces.search);
            if self.settings.trace.is_some() {
                // The textbook's bounds, which students can work out by hand.
                search = search.schedule(Schedule::LeastExceeded);
            }
            // The blind engines are given a space that estimates nothing.
            match (self.settings.engine, space.step_cost()) {
                (Engine::Bfs, Some(step)) => search.bfs().map(|outcome| Outcome {
                    lower_bound: outcome.lower_bound.saturating_mul(step),
                    ..outcome
                }),
                (Engine::Auto | Engine::AStar | Engine::Hierarchy | Engine::Bfs, _) => {
                    search.astar()
                }
                (Engine::Fringe, _) => search.fringe(),
                (Engine::Ida, _) => search.cache(0).ida(),
                (Engine::IdaCached | Engine::Iddfs, _) => search.cache(cache).ida(),
            }
        });
        Ok(RawOutcome {
            visited: problem.visited.unwrap_or_default().into_inner(),
            ..RawOutcome::new(outcome?, |_, arcs| {
                Vec::from_iter(once(start).chain(arcs.iter().map(|arc| arc.head)))
            })
        })
    }

    /// Each of the `starts` and `goals` is a node, and the cost of beginning or ending there.
    pub(crate) fn run_upward(
        &self,
        hierarchy: &Hierarchy<Units>,
        [starts, goals]: [&[(u32, Units)]; 2],
        limits: &Limits,
    ) -> Result<RawOutcome, Error> {
        let outcome = self.with_workspaces(|workspaces| {
            hierarchy.find(starts, goals, &mut workspaces.hierarchy, limits)
        })?;
        Ok(RawOutcome::new(outcome, |start, nodes| {
            Vec::from_iter(once(starts[start].0).chain(nodes))
        }))
    }

    /// Whether the goal can be reached at all, whatever the engine and the limits.
    pub(crate) fn has_path(&self, space: &impl Space, ends: [u32; 2]) -> Result<bool, Error> {
        let outcome = self.with_workspaces(|workspaces| {
            Search::graph(&SpaceProblem::new(space, ends[1]), ends[0])
                .workspace(&mut workspaces.search)
                .bfs()
        });
        Ok(outcome?.solution.is_some())
    }

    fn with_workspaces<T>(&self, work: impl FnOnce(&mut Workspaces) -> T) -> T {
        let mut workspaces = self.idle.lock().pop().unwrap_or_default();
        let result = work(&mut workspaces);
        self.idle.lock().push(workspaces);
        result
    }
}

/// How a search ended, still in nodes and units.
pub(crate) struct RawOutcome {
    status: Status,
    /// The nodes of the best path, and its cost.
    path: Option<(Vec<u32>, Units)>,
    lower_bound: Units,
    stats: Stats,
    visited: BTreeSet<u32>,
    trace: Option<String>,
}

impl RawOutcome {
    /// `nodes` gets the number of a solution's start, and its moves.
    fn new<M>(outcome: Outcome<M, Units>, nodes: impl FnOnce(usize, Vec<M>) -> Vec<u32>) -> Self {
        Self {
            status: match outcome.status {
                deepen_search::Status::Solved => Status::Solved,
                deepen_search::Status::Exhausted => Status::Unreachable,
                deepen_search::Status::Stopped(why) => Status::Stopped(why),
            },
            path: (outcome.solution).map(|found| (nodes(found.start, found.moves), found.cost)),
            lower_bound: outcome.lower_bound,
            stats: outcome.stats,
            visited: BTreeSet::new(),
            trace: None,
        }
    }

    /// `scale` is the units in a cost of 1, and `route` gets the places of the path and its cost.
    pub(crate) fn into_result<P>(
        self,
        scale: f64,
        place: impl Fn(u32) -> P,
        route: impl FnOnce(Vec<P>, Units) -> Route<P>,
    ) -> QueryResult<P> {
        let route =
            |(nodes, cost): (Vec<_>, _)| route(nodes.into_iter().map(&place).collect(), cost);
        let mut result = QueryResult::at_once(self.path.map(route));
        if let Status::Stopped(_) = self.status {
            result.lower_bound = self.lower_bound as f64 / scale;
        }
        QueryResult {
            status: self.status,
            trace: self.trace,
            stats: self.stats,
            explored: self.visited.into_iter().map(place).collect(),
            ..result
        }
    }
}
