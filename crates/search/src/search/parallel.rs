//! The deepening algorithms on threads.

use super::call::{Call, OutcomeOf};
use super::depth_first::{Begin, COSTS, MOVES};
use super::starts::{EachStart, StartCursor};
use super::{Callbacks, ProblemSource, Search};
use crate::engine::{DepthFirst, Parallel};
use crate::{Blind, Error, Filter, Heuristic, Problem, Solution};

impl<'a, P: Problem, H: Heuristic<P>, F, K, B> Search<'a, P, H, F, (), K, B> {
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
    pub fn parallel(self) -> ParallelSearch<'a, P, H, F, K, B> {
        ParallelSearch(self)
    }
}

/// A [`Search`] that runs on rayon's threads; see [`Search::parallel`].
#[must_use = "a search does nothing until an algorithm, such as `ida`, is called"]
pub struct ParallelSearch<'a, P: Problem, H: Heuristic<P>, F, K = (), B = &'a P>(
    Search<'a, P, H, F, (), K, B>,
);

impl<P, H, F, K, B> ParallelSearch<'_, P, H, F, K, B>
where
    P: Problem<State: Send, Move: Send + Sync, Undo: Send> + Sync,
    H: Heuristic<P, Memo: Send> + Sync,
    F: Filter<P> + Send,
    K: Callbacks<P::Move, P::Cost>,
    B: ProblemSource<P>,
{
    /// [`Search::ida`] on threads.
    ///
    /// # Errors
    /// If a cost is negative or NaN, or overflows.
    pub fn ida(&mut self) -> Result<OutcomeOf<P>, B::Error> {
        self.run(|call| call.in_parallel::<COSTS>(call.heuristic, None))
    }

    /// [`Search::iddfs`] on threads.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn iddfs(&mut self) -> Result<OutcomeOf<P>, B::Error> {
        self.run(|call| call.in_parallel::<MOVES>(&Blind, None))
    }

    /// [`Search::dls`] on threads.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn dls(&mut self, max_depth: usize) -> Result<OutcomeOf<P>, B::Error> {
        self.run(|call| call.in_parallel::<MOVES>(&Blind, Some(max_depth)))
    }

    /// The states along a solution, from the start to the goal.
    pub fn states(&self, solution: &Solution<P::Move, P::Cost>) -> impl Iterator<Item = P::State> {
        self.0.states(solution)
    }

    /// Threads do not keep their places, so a slice that was left over is not used.
    fn run(
        &mut self,
        algorithm: impl FnOnce(&mut Call<'_, P, H, F, ()>) -> Result<OutcomeOf<P>, Error>,
    ) -> Result<OutcomeOf<P>, B::Error> {
        (self.0.setup.slice, self.0.paused) = (None, None);
        self.0
            .call(|paused| &mut paused.ida, |call, _| algorithm(call))
    }
}

impl<P, H, F> Call<'_, P, H, F, ()>
where
    P: Problem<State: Send, Move: Send + Sync, Undo: Send> + Sync,
    F: Filter<P> + Send,
{
    fn in_parallel<const UNIT: bool>(
        &mut self,
        heuristic: &(impl Heuristic<P, Memo: Send> + Sync),
        max_depth: Option<usize>,
    ) -> Result<OutcomeOf<P>, Error> {
        let filter = self.new_filter(max_depth, rayon::current_num_threads());
        let engine = DepthFirst::new(
            self.problem,
            heuristic,
            self.starts.first.clone(),
            filter,
            (),
        );
        let each = &mut EachStart {
            engine: Parallel::new(engine.unit_costs::<UNIT>()),
            starts: self.starts,
            cursor: StartCursor::default(),
        };
        let mut run = Begin::<P>::to_depth(max_depth).run(&self.driver, each)?;
        let status = self.driver.run_on(&mut run, each, self.budget)?;
        self.priced::<UNIT>(run.into_outcome(status))
    }
}
