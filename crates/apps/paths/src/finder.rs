//! What grids and networks share: the settings, the question and the answer.

use std::time::Duration;

use deepen_search::{Limits, Stats, Stop, TraceFormat};

use crate::Error;

/// The search algorithm. Each of them finds a shortest path; they differ in time and memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest: A*, or a contraction hierarchy if [`Finder::prepare`] finds that one pays.
    #[default]
    Auto,
    /// A*.
    AStar,
    /// Bidirectional search in a contraction hierarchy, which [`Finder::prepare`] builds whether or
    /// not it pays. It is A* if the hierarchy exceeds a limit, or the search is recorded.
    Hierarchy,
    /// Fringe search.
    Fringe,
    /// IDA* that remembers only the current path. It takes exponential time where many paths
    /// lead to the same place.
    Ida,
    /// IDA* with a transposition table.
    IdaCached,
    /// Iterative deepening with the table but no heuristic. Its bound is on cost, not on steps.
    Iddfs,
    /// Breadth-first search: by steps where they all cost the same, else by cost (Dijkstra's algorithm).
    Bfs,
}

impl Engine {
    /// Whether the engine uses no heuristic.
    pub(crate) fn is_blind(self) -> bool {
        matches!(self, Self::Iddfs | Self::Bfs)
    }
}

/// The lower bound on the cost that remains.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// The best distance that the map offers, and landmarks if [`Finder::prepare`] finds that they pay.
    #[default]
    Auto,
    /// Zero everywhere.
    None,
    /// The distance on an empty grid in four directions. It would overestimate in eight.
    Manhattan,
    /// The distance on an empty grid in eight directions.
    Octile,
    /// The straight line. On a network it is scaled by the least ratio of an arc's cost to its
    /// length, so it never overestimates.
    Euclidean,
    /// Like `Auto`, but [`Finder::prepare`] builds landmarks whether or not they pay.
    Landmarks,
    /// The values of [`Network::with_estimates`](crate::Network::with_estimates). Each query checks
    /// them against the true costs, and ends as [`Status::Unproved`] if any overestimates.
    Given,
}

/// How a [`Finder`] searches.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The algorithm.
    pub engine: Engine,
    /// Its heuristic, which [`Engine::Bfs`] and [`Engine::Iddfs`] do without.
    pub heuristic: Heuristic,
    /// What each query may spend.
    pub limits: Limits,
    /// The most bytes for landmarks or a hierarchy, and for a query's transposition table: 1 GiB each by default.
    pub table_memory: usize,
    /// Whether answers list the places that the search expanded.
    pub record_explored: bool,
    /// Records the search tree in [`QueryResult::trace`]: in this form, and up to this many nodes.
    pub trace: Option<(TraceFormat, usize)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            heuristic: Heuristic::Auto,
            limits: Limits::new(),
            table_memory: 1 << 30,
            record_explored: false,
            trace: None,
        }
    }
}

impl Settings {
    /// Whether the search is to be shown, and so should be the one that textbooks describe.
    pub(crate) fn is_recorded(&self) -> bool {
        self.record_explored || self.trace.is_some()
    }

    /// The heuristic that the engine will really use.
    pub(crate) fn heuristic_in_use(&self) -> Heuristic {
        if self.engine.is_blind() {
            Heuristic::None
        } else {
            self.heuristic
        }
    }
}

/// Answers queries on one map. It is `Sync`, and reuses its search memory from query to query.
pub trait Finder: Sync {
    /// A cell or a node.
    type Place: Copy + Send + Sync;

    /// Builds a contraction hierarchy or landmarks if these queries will repay it, as judged by trying a few.
    ///
    /// It changes no cost, and the queries asked afterwards need not be these. Under a timeout it
    /// takes at most about half of the time that they have together, and each is then allowed that
    /// much less.
    fn prepare(&mut self, queries: &[(Self::Place, Self::Place)]);

    /// Changes how long each query may take. Call it before [`prepare`](Self::prepare).
    fn set_timeout(&mut self, timeout: Option<Duration>);

    /// Finds a shortest path.
    ///
    /// # Errors
    /// If either end is blocked or not on the map.
    fn find(&self, from: Self::Place, to: Self::Place) -> Result<QueryResult<Self::Place>, Error>;

    /// The bytes that [`prepare`](Self::prepare) has built: zero if it built nothing.
    fn prepared_bytes(&self) -> usize;
}

/// How a query ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The route is a shortest one.
    Solved,
    /// There is a route, but it is not proved shortest: [`QueryResult::doubt`] says why.
    Unproved,
    /// There is no route.
    Unreachable,
    /// A limit was reached first.
    Stopped(Stop),
}

/// Why a route is not proved shortest.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Doubt<P> {
    /// A given h value is more than the true cost from its place to the goal.
    Overestimate {
        /// The place whose value is furthest over.
        place: P,
        /// Its h value.
        estimate: f64,
        /// Its true cost to the goal.
        cost: f64,
    },
    /// The costs span so many digits that rounding them could show in the route's first nine.
    RoundedCosts,
}

/// A way from one place to another.
#[derive(Debug, Clone, PartialEq)]
pub struct Route<P> {
    /// The sum of its steps' costs.
    pub cost: f64,
    /// Every place on the way, both ends included.
    pub places: Vec<P>,
}

/// The result of a query.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct QueryResult<P> {
    /// How it ended.
    pub status: Status,
    /// The best route found. A stopped search may have one that is not the shortest.
    pub route: Option<Route<P>>,
    /// No route costs less than this.
    pub lower_bound: f64,
    /// Why the route is not proved shortest, if the status is [`Status::Unproved`].
    pub doubt: Option<Doubt<P>>,
    /// The work done.
    pub stats: Stats,
    /// The places expanded, if [`Settings::record_explored`] asked for them.
    pub explored: Vec<P>,
    /// The search tree, if [`Settings::trace`] asked for it and there was a search.
    pub trace: Option<String>,
}

impl<P> QueryResult<P> {
    /// The least cost, if the query was solved.
    pub fn cost(&self) -> Option<f64> {
        self.route
            .as_ref()
            .filter(|_| self.status == Status::Solved)
            .map(|route| route.cost)
    }

    /// Withdraws the proof, if there is one. No route costs less than `lower_bound` for all that.
    pub(crate) fn mark_unproved(&mut self, doubt: Doubt<P>, lower_bound: f64) {
        self.lower_bound = self.lower_bound.min(lower_bound);
        if self.status == Status::Solved {
            (self.status, self.doubt) = (Status::Unproved, Some(doubt));
        }
    }

    /// A result that needed no search.
    pub(crate) fn at_once(route: Option<Route<P>>) -> Self {
        Self {
            status: (route.as_ref()).map_or(Status::Unreachable, |_| Status::Solved),
            lower_bound: route.as_ref().map_or(f64::INFINITY, |route| route.cost),
            route,
            doubt: None,
            stats: Stats::default(),
            explored: Vec::new(),
            trace: None,
        }
    }
}
