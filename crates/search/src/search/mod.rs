//! The front door: describe a search, then name the algorithm to run.

mod algorithms;
#[cfg(feature = "rayon")]
mod parallel;

use core::hash::Hash;
use core::ops::{ControlFlow, Deref};

#[cfg(feature = "rayon")]
pub use self::parallel::ParallelSearch;
use crate::closures::FnProblem;
use crate::{
    Blind, Cost, Driver, FnHeuristic, Graph, Heuristic, Limits, Observer, Problem, Progress,
    Schedule, Solution, Tree, Workspace,
};

/// A problem, a start and some options, ready for any of the algorithms.
///
/// Begin with [`new`](Self::new) for closures, or with [`graph`](Self::graph) or
/// [`tree`](Self::tree) for a [`Problem`]. Set options, and end with [`ida`](Self::ida),
/// [`iddfs`](Self::iddfs), [`dls`](Self::dls), [`astar`](Self::astar), [`fringe`](Self::fringe),
/// [`bfs`](Self::bfs) or [`dfs`](Self::dfs). One search can be run any number of times.
#[must_use = "a search does nothing until an algorithm, such as `ida`, is called"]
pub struct Search<'a, P: Problem, H = Blind, F = Tree, O = ()> {
    setup: Setup<'a, P>,
    heuristic: H,
    /// Never used itself: each run gets a fresh one like it.
    filter: F,
    observer: O,
}

/// The parts of a search whose types no option changes.
struct Setup<'a, P: Problem> {
    problem: Held<'a, P>,
    start: P::State,
    driver: Driver<'a, P::Move, P::Cost>,
    workspace: Option<&'a mut Workspace<P::State, P::Move, P::Cost>>,
}

/// The caller's problem, or the one made of the caller's closures.
enum Held<'a, P> {
    Borrowed(&'a P),
    Owned(P),
}

impl<P> Deref for Held<'_, P> {
    type Target = P;

    fn deref(&self) -> &P {
        match self {
            Self::Borrowed(problem) => problem,
            Self::Owned(problem) => problem,
        }
    }
}

impl<S, C, N, I, G, H> Search<'_, FnProblem<S, C, (), N, G>, FnHeuristic<H>, Graph<S, C>>
where
    S: Clone + Eq + Hash,
    C: Cost,
    N: Fn(&S) -> I,
    I: IntoIterator<Item = (S, C)>,
    H: Fn(&S) -> C,
    G: Fn(&S) -> bool,
{
    /// A [`graph`](Search::graph) search from a start state and three closures: a state's
    /// successors, each with the cost of getting there; an estimate of the cost that remains,
    /// which must never be too high (zero will do); and the test for a goal.
    ///
    /// The closures are `Fn`, so that threads can share them. One that keeps a count or a memo
    /// needs a `Cell` or a `RefCell`.
    ///
    /// ```
    /// use deepen_search::Search;
    ///
    /// // From 1 to 100, by adding one or doubling.
    /// let mut search = Search::new(1, |&n| [(n + 1, 1), (n * 2, 1)], |_| 0, |&n| n == 100);
    /// let solution = search.ida()?.solution.unwrap();
    /// assert!(search.states(&solution).eq([1, 2, 3, 6, 12, 24, 25, 50, 100]));
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn new(start: S, successors: N, heuristic: H, is_goal: G) -> Self {
        let problem = Held::Owned(FnProblem::new(successors, is_goal));
        Self::assemble(problem, start, FnHeuristic(heuristic), Graph::default())
    }
}

impl<S, C, L, N, I, G, H> Search<'_, FnProblem<S, C, L, N, G>, FnHeuristic<H>, Graph<S, C>>
where
    S: Clone + Eq + Hash,
    C: Cost,
    L: Clone,
    N: Fn(&S) -> I,
    I: IntoIterator<Item = (L, S, C)>,
    H: Fn(&S) -> C,
    G: Fn(&S) -> bool,
{
    /// Like [`new`](Search::new), but each successor begins with a name for its move.
    ///
    /// ```
    /// use deepen_search::Search;
    ///
    /// let successors = |&n: &u32| [('+', n + 1, 1), ('*', n * 2, 1)];
    /// let solution = Search::labelled(2, successors, |_| 0, |&n| n == 10).ida()?.solution.unwrap();
    /// let moves: String = solution.moves.iter().map(|step| step.label).collect();
    /// assert_eq!(moves, "*+*");
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn labelled(start: S, successors: N, heuristic: H, is_goal: G) -> Self {
        let problem = Held::Owned(FnProblem::new(successors, is_goal));
        Self::assemble(problem, start, FnHeuristic(heuristic), Graph::default())
    }
}

impl<'a, P: Problem<State: Eq + Hash>> Search<'a, P, Blind, Graph<P::State, P::Cost>> {
    /// A search that is safe on any space: the depth-first algorithms avoid cycles, and keep a
    /// [`cache`](Self::cache) of the states that they have seen.
    pub fn graph(problem: &'a P, start: P::State) -> Self {
        Self::assemble(Held::Borrowed(problem), start, Blind, Graph::default())
    }
}

impl<'a, P: Problem> Search<'a, P> {
    /// A search whose depth-first algorithms never compare states, and so are the fastest for
    /// each node. It suits puzzles and backtracking, where few paths lead to the same state.
    ///
    /// If the space has cycles and no solution, only a limit ends the search; and a cycle that
    /// costs nothing is followed until a limit or the memory runs out.
    pub fn tree(problem: &'a P, start: P::State) -> Self {
        Self::assemble(Held::Borrowed(problem), start, Blind, Tree)
    }
}

impl<'a, P: Problem, H, F> Search<'a, P, H, F> {
    fn assemble(problem: Held<'a, P>, start: P::State, heuristic: H, filter: F) -> Self {
        let setup = Setup {
            problem,
            start,
            driver: Driver::new(),
            workspace: None,
        };
        Self {
            setup,
            heuristic,
            filter,
            observer: (),
        }
    }
}

impl<P: Problem<State: Eq + Hash>, H, O> Search<'_, P, H, Graph<P::State, P::Cost>, O> {
    /// Lets the transposition table grow to this many bytes as it fills. With zero there is no
    /// table, and only cycles are avoided.
    ///
    /// By default the table stays small unless a larger one pays, and never exceeds
    /// [`Graph::DEFAULT_CACHE`]. What states own on the heap is counted only if
    /// [`Problem::heap_bytes`] tells of it.
    pub fn cache(self, bytes: usize) -> Self {
        Self {
            filter: Graph::with_cache(bytes),
            ..self
        }
    }
}

impl<'a, P: Problem, H, F, O> Search<'a, P, H, F, O> {
    /// Guides IDA*, A* and fringe search with this heuristic, or a reference to one.
    pub fn heuristic<T: Heuristic<P>>(self, heuristic: T) -> Search<'a, P, T, F, O> {
        Search {
            heuristic,
            setup: self.setup,
            filter: self.filter,
            observer: self.observer,
        }
    }

    /// Guides IDA*, A* and fringe search with a function, which must never overestimate.
    pub fn estimate<T: Fn(&P::State) -> P::Cost>(
        self,
        estimate: T,
    ) -> Search<'a, P, FnHeuristic<T>, F, O> {
        self.heuristic(FnHeuristic(estimate))
    }

    /// Shows every node to an observer, such as `&mut` [`Trace`](crate::Trace).
    pub fn observer<T: Observer<P>>(self, observer: T) -> Search<'a, P, H, F, T> {
        Search {
            observer,
            setup: self.setup,
            heuristic: self.heuristic,
            filter: self.filter,
        }
    }

    /// Has A*, fringe search, BFS and DFS keep their states here.
    pub fn workspace(mut self, workspace: &'a mut Workspace<P::State, P::Move, P::Cost>) -> Self {
        self.setup.workspace = Some(workspace);
        self
    }

    /// Sets the time, nodes and memory that each run may spend, and its cancel handle.
    pub fn limits(self, limits: Limits) -> Self {
        self.drive(|driver| driver.limits(limits))
    }

    /// Looks for no solution dearer than `ceiling`, or longer, if the algorithm counts moves.
    pub fn max_cost(self, ceiling: impl Into<Option<P::Cost>>) -> Self {
        self.drive(|driver| driver.max_cost(ceiling))
    }

    /// Sets how the bound of IDA* and IDDFS rises.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.drive(|driver| driver.schedule(schedule))
    }

    /// Has IDA* and IDDFS run their first pass under this bound. A guess that is too high costs
    /// time, not optimality.
    pub fn guess(self, bound: P::Cost) -> Self {
        self.drive(|driver| driver.guess(bound))
    }

    /// Counts the optimal solutions, in [`Outcome::count`](crate::Outcome::count). A graph search
    /// does not walk each of them, so it can count trillions.
    pub fn count(self) -> Self {
        self.drive(Driver::count)
    }

    /// Hands the moves of each optimal solution to `visit` as it is found; `Break` cancels the
    /// search. In a graph search, no solution passes through a state twice.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use deepen_search::Search;
    ///
    /// let steps = |&(x, y): &(u8, u8)| [('E', (x + 1, y), 1), ('N', (x, y + 1), 1)];
    /// let mut routes = Vec::new();
    /// Search::labelled((0, 0), steps, |_| 0, |&corner| corner == (2, 1))
    ///     .all(|moves| {
    ///         routes.push(moves.iter().map(|step| step.label).collect::<String>());
    ///         ControlFlow::Continue(())
    ///     })
    ///     .ida()?;
    /// assert_eq!(routes, ["EEN", "ENE", "NEE"]);
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn all(self, visit: impl FnMut(&[P::Move]) -> ControlFlow<()> + 'a) -> Self {
        self.drive(|driver| driver.all(visit))
    }

    /// Calls `report` after each pass, and after each unit of a parallel pass.
    pub fn on_progress(self, report: impl FnMut(&Progress<P::Cost>) + 'a) -> Self {
        self.drive(|driver| driver.on_progress(report))
    }

    /// Takes limits, ceiling, schedule and callbacks from `driver`, in place of any set so far.
    pub fn driver(self, driver: Driver<'a, P::Move, P::Cost>) -> Self {
        self.drive(|_| driver)
    }

    /// The states along a solution, from the start to the goal.
    pub fn states(&self, solution: &Solution<P::Move, P::Cost>) -> impl Iterator<Item = P::State> {
        solution.states(&*self.setup.problem, self.setup.start.clone())
    }

    fn drive(
        mut self,
        set: impl FnOnce(Driver<'a, P::Move, P::Cost>) -> Driver<'a, P::Move, P::Cost>,
    ) -> Self {
        self.setup.driver = set(self.setup.driver);
        self
    }
}
