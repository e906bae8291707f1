//! [`Search`]: describe a search, then name the algorithm to run.

mod best_first;
mod call;
mod constructors;
mod depth_first;
#[cfg(feature = "rayon")]
mod parallel;
mod parts;
mod puzzles;
mod queries;
mod starts;

use alloc::boxed::Box;
use core::hash::Hash;
use core::ops::ControlFlow;

use self::call::Paused;
#[cfg(feature = "rayon")]
pub use self::parallel::ParallelSearch;
pub use self::parts::{Callbacks, ProblemSource};
use self::parts::{OnImprovement, OnProgress, OnSolution};
use self::starts::Starts;
use crate::{
    Blind, Cost, Driver, FnHeuristic, Graph, Heuristic, Limits, Observer, Problem, Progress,
    Schedule, Slice, Solution, Tree, Workspace,
};

/// A problem, a start and some options, ready for any of the algorithms.
///
/// Begin with [`new`](Self::new) for closures, or with [`graph`](Self::graph) or
/// [`tree`](Self::tree) for a [`Problem`]. Set options, and end with the name of an algorithm, such
/// as [`astar`](Self::astar) or [`ida`](Self::ida). One search can be run any number of times,
/// whole or in [`slice`](Self::slice)s.
///
/// The type parameters are its parts: the problem, heuristic, filter, observer and callbacks, and
/// how it holds the problem. It is `Send` if they are.
#[must_use = "a search does nothing until an algorithm, such as `ida`, is called"]
pub struct Search<'a, P: Problem, H: Heuristic<P> = Blind, F = Tree, O = (), K = (), B = &'a P> {
    setup: Setup<'a, P, B>,
    heuristic: H,
    /// Never used itself: each run gets a fresh one like it.
    filter: F,
    observer: O,
    callbacks: K,
    paused: Option<Box<Paused<P, H::Memo, F>>>,
}

/// The parts of a search whose types no option changes.
struct Setup<'a, P: Problem, B> {
    problem: B,
    starts: Starts<P::State>,
    limits: Limits,
    ceiling: P::Cost,
    schedule: Schedule,
    guess: P::Cost,
    counts: bool,
    /// How much of the search the next call runs.
    slice: Option<Slice>,
    /// The caller's workspace, which is used in place of the search's own.
    lent: Option<&'a mut Workspace<P::State, P::Move, P::Cost>>,
    own: Workspace<P::State, P::Move, P::Cost>,
}

impl<P: Problem, B> Setup<'_, P, B> {
    #[inline]
    fn new(problem: B, start: P::State) -> Self {
        Self {
            problem,
            starts: Starts::new(start),
            limits: Limits::new(),
            ceiling: P::Cost::INFINITY,
            schedule: Schedule::default(),
            guess: P::Cost::ZERO,
            counts: false,
            slice: None,
            lent: None,
            own: Workspace::new(),
        }
    }
}

impl<P: Problem<State: Eq + Hash>, H: Heuristic<P>, O, K, B>
    Search<'_, P, H, Graph<P::State, P::Cost>, O, K, B>
{
    /// Lets the transposition table grow to this many bytes as it fills. With zero there is no
    /// table, and only cycles are avoided.
    ///
    /// By default the table stays small unless a larger one pays, and never exceeds
    /// [`Graph::DEFAULT_CACHE`].
    pub fn cache(self, bytes: usize) -> Self {
        Self {
            filter: Graph::with_cache(bytes),
            paused: None,
            ..self
        }
    }
}

impl<'a, P: Problem, H: Heuristic<P>, F, O, K, B> Search<'a, P, H, F, O, K, B> {
    /// Guides the algorithms that minimise cost with this heuristic, or a reference to one.
    pub fn heuristic<T: Heuristic<P>>(self, heuristic: T) -> Search<'a, P, T, F, O, K, B> {
        self.replace(|_, observer, callbacks| (heuristic, observer, callbacks))
    }

    /// Guides the algorithms that minimise cost with a function, which must never overestimate.
    pub fn estimate<T: Fn(&P::State) -> P::Cost>(
        self,
        estimate: T,
    ) -> Search<'a, P, FnHeuristic<T>, F, O, K, B> {
        self.heuristic(FnHeuristic(estimate))
    }

    /// Shows every node to an observer, such as `&mut` [`Trace`](crate::Trace).
    pub fn observer<T: Observer<P>>(self, observer: T) -> Search<'a, P, H, F, T, K, B> {
        self.replace(|heuristic, _, callbacks| (heuristic, observer, callbacks))
    }

    /// Adds more starts, each different from the others. The search finds the best solution from
    /// any of them, and [`Solution::start`] says which.
    ///
    /// ```
    /// use deepen_search::Search;
    ///
    /// let mut search = Search::new(1, |&n| [(n + 1, 1)], |_| 0, |&n| n == 9).also_from([7, 4]);
    /// let solution = search.bfs()?.solution.unwrap();
    /// assert!(search.states(&solution).eq([7, 8, 9]));
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn also_from(self, starts: impl IntoIterator<Item = P::State>) -> Self {
        self.set(|setup| setup.starts.others.extend(starts))
    }

    /// Has the algorithms that remember every state keep them here, so that another search can use
    /// the memory again.
    pub fn workspace(self, workspace: &'a mut Workspace<P::State, P::Move, P::Cost>) -> Self {
        self.set(|setup| setup.lent = Some(workspace))
    }

    /// Sets the time, nodes and memory that each run may spend, and its cancel handle.
    pub fn limits(self, limits: Limits) -> Self {
        self.set(|setup| setup.limits = limits)
    }

    /// Looks for no solution dearer than `ceiling`, or longer, if the algorithm counts moves.
    pub fn max_cost(self, ceiling: impl Into<Option<P::Cost>>) -> Self {
        self.set(|setup| setup.ceiling = ceiling.into().unwrap_or(P::Cost::INFINITY))
    }

    /// Sets how the bound of IDA* and IDDFS rises.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.set(|setup| setup.schedule = schedule)
    }

    /// Has IDA* and IDDFS run their first pass under this bound. A guess that is too high costs
    /// time, not optimality.
    pub fn guess(self, bound: P::Cost) -> Self {
        self.set(|setup| setup.guess = bound)
    }

    /// Counts the optimal solutions, in [`Outcome::count`](crate::Outcome::count). A graph search
    /// does not walk each of them, so it can count trillions.
    pub fn count(self) -> Self {
        self.set(|setup| setup.counts = true)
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
    pub fn all<T>(self, visit: T) -> Search<'a, P, H, F, O, OnSolution<K, T>, B>
    where
        T: FnMut(&[P::Move]) -> ControlFlow<()>,
    {
        self.set(|setup| setup.counts = false)
            .replace(|heuristic, observer, earlier| {
                (heuristic, observer, OnSolution(earlier, visit))
            })
    }

    /// Calls `report` after each pass, and after each unit of a parallel pass.
    pub fn on_progress<T>(self, report: T) -> Search<'a, P, H, F, O, OnProgress<K, T>, B>
    where
        T: FnMut(&Progress<P::Cost>),
    {
        self.replace(|heuristic, observer, earlier| {
            (heuristic, observer, OnProgress(earlier, report))
        })
    }

    /// Calls `callback` with each solution that is better than all before it, as soon as it is found.
    pub fn on_improvement<T>(self, callback: T) -> Search<'a, P, H, F, O, OnImprovement<K, T>, B>
    where
        T: FnMut(&Solution<P::Move, P::Cost>),
    {
        self.replace(|heuristic, observer, earlier| {
            (heuristic, observer, OnImprovement(earlier, callback))
        })
    }

    /// Takes limits, ceiling, schedule and callbacks from `driver`, in place of any set so far.
    #[expect(clippy::type_complexity, reason = "a search with one part replaced")]
    pub fn driver<'d>(
        self,
        driver: Driver<'d, P::Move, P::Cost>,
    ) -> Search<'a, P, H, F, O, Driver<'d, P::Move, P::Cost>, B> {
        let search = self.set(|setup| {
            (setup.limits, setup.ceiling) = (driver.limits.clone(), driver.ceiling);
            (setup.schedule, setup.guess, setup.counts) = (driver.schedule, driver.guess, false);
        });
        search.replace(|heuristic, observer, _| (heuristic, observer, driver))
    }

    /// Changes an option. A paused search was begun under the old one, so it is dropped.
    #[inline]
    fn set(mut self, change: impl FnOnce(&mut Setup<'a, P, B>)) -> Self {
        change(&mut self.setup);
        self.paused = None;
        self
    }

    /// Replaces the heuristic, the observer or the callbacks by a part of another type.
    #[inline]
    fn replace<NewH: Heuristic<P>, NewO, NewK>(
        self,
        parts: impl FnOnce(H, O, K) -> (NewH, NewO, NewK),
    ) -> Search<'a, P, NewH, F, NewO, NewK, B> {
        let (heuristic, observer, callbacks) = parts(self.heuristic, self.observer, self.callbacks);
        Search {
            setup: self.setup,
            heuristic,
            filter: self.filter,
            observer,
            callbacks,
            paused: None,
        }
    }
}
