//! The deepening algorithms on threads.

use super::Search;
use super::algorithms::{Answer, MOVES, run_by_depth};
use crate::engine::Parallel;
use crate::{Blind, Filter, Heuristic, Problem, Solution};

impl<'a, P: Problem, H, F> Search<'a, P, H, F> {
    /// Shares the large passes among the threads of the current rayon pool. Set the other options
    /// first; callbacks still run on the calling thread.
    ///
    /// The cost of the solution does not depend on the threads, though which of several optimal
    /// solutions is returned may. Each thread gets an equal part of the cache.
    ///
    /// ```
    /// use deepen_search::Search;
    ///
    /// let successors = |&n: &u64| [(n * 2, 1), (n * 3 + 1, 1)];
    /// let outcome = Search::new(1, successors, |_| 0, |&n| n == 1 << 20).parallel().iddfs()?;
    /// assert!(outcome.solution.unwrap().optimal);
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn parallel(self) -> ParallelSearch<'a, P, H, F> {
        ParallelSearch(self)
    }
}

/// A [`Search`] that runs on rayon's threads; see [`Search::parallel`].
#[must_use = "a search does nothing until an algorithm, such as `ida`, is called"]
pub struct ParallelSearch<'a, P: Problem, H, F>(Search<'a, P, H, F>);

impl<P, H, F> ParallelSearch<'_, P, H, F>
where
    P: Problem<State: Send, Move: Send + Sync, Undo: Send> + Sync,
    H: Heuristic<P, Memo: Send> + Sync,
    F: Filter<P> + Send,
{
    /// [`Search::ida`] on threads.
    ///
    /// # Errors
    /// If a cost is negative or NaN, or overflows.
    pub fn ida(&mut self) -> Answer<P> {
        let Search {
            setup,
            heuristic,
            filter,
            ..
        } = &mut self.0;
        let filter = setup.filter_like(filter, rayon::current_num_threads());
        let (driver, engine) = setup.depth_first(heuristic, filter, ());
        driver.run(&mut Parallel::new(engine))
    }

    /// [`Search::iddfs`] on threads.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn iddfs(&mut self) -> Answer<P> {
        self.counting_moves(None)
    }

    /// [`Search::dls`] on threads.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn dls(&mut self, max_depth: usize) -> Answer<P> {
        self.counting_moves(Some(max_depth))
    }

    /// The states along a solution, from the start to the goal.
    pub fn states(&self, solution: &Solution<P::Move, P::Cost>) -> impl Iterator<Item = P::State> {
        self.0.states(solution)
    }

    fn counting_moves(&mut self, max_depth: Option<usize>) -> Answer<P> {
        let Search { setup, filter, .. } = &mut self.0;
        let filter = setup.filter_to_depth(filter, rayon::current_num_threads(), max_depth);
        let (driver, engine) = setup.depth_first(&Blind, filter, ());
        let outcome = run_by_depth(
            driver,
            &mut Parallel::new(engine.unit_costs::<MOVES>()),
            max_depth,
        )?;
        setup.priced(outcome)
    }
}
