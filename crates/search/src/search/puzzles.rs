//! What speeds up IDA* on puzzles: move pruning, and batched table lookups.

use core::hash::Hash;

use super::call::{OutcomeOf, PausedBatches};
use super::starts::{EachStart, StartCursor};
use super::{Callbacks, ProblemSource, Search};
use crate::blocks::{Batched, BlockSearch};
use crate::{Heuristic, MovePruning, Problem, Status, Tree};

type Pruning<P, F> =
    MovePruning<F, <P as Problem>::State, <P as Problem>::Move, <P as Problem>::Cost>;

impl<'a, P: Problem<State: Eq + Hash>, H: Heuristic<P>, F, O, K, B> Search<'a, P, H, F, O, K, B> {
    /// Has IDA*, IDDFS and DLS find out which short move strings do the same, and search only one.
    ///
    /// Each rule is checked before each use, so results stay optimal whatever the moves are, and
    /// [`all`](Self::all) and [`count`](Self::count) miss no optimal solution. This takes the place
    /// of pruning by hand: [`Problem::moves`] is no longer told the last move.
    pub fn prune_moves(self) -> Search<'a, P, H, Pruning<P, F>, O, K, B>
    where
        P::Move: PartialEq,
    {
        self.prune_moves_by(PartialEq::eq)
    }

    /// Like [`prune_moves`](Self::prune_moves), with a test for whether moves from two states are
    /// the same move. The moves of closures need one, because they hold the state that they lead to.
    ///
    /// ```
    /// use deepen_search::Search;
    ///
    /// // Twelve switches, which can be flipped in any order.
    /// let flips = |&on: &u32| (0..12).map(move |n| (n, on ^ 1 << n, 1));
    /// let search = Search::labelled(0, flips, |_| 0, |&on| on == 0xfff).cache(0);
    /// let outcome = search.prune_moves_by(|a, b| a.label == b.label).iddfs()?;
    /// assert_eq!(outcome.solution.unwrap().cost, 12);
    /// assert!(outcome.stats.counts.generated < 1_000_000); // of 8,916,100,448,256 strings
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn prune_moves_by(
        self,
        same: fn(&P::Move, &P::Move) -> bool,
    ) -> Search<'a, P, H, Pruning<P, F>, O, K, B> {
        Search {
            setup: self.setup,
            heuristic: self.heuristic,
            filter: MovePruning::new(self.filter, same),
            observer: self.observer,
            callbacks: self.callbacks,
            paused: None,
        }
    }
}

impl<P, H, K, B> Search<'_, P, H, Tree, (), K, B>
where
    P: Problem,
    H: Heuristic<P>,
    K: Callbacks<P::Move, P::Cost>,
    B: ProblemSource<P>,
{
    /// IDA* that estimates a few hundred states together, so that a large table's cache misses
    /// overlap. See [`Batched`].
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn ida_batched(&mut self) -> Result<OutcomeOf<P>, B::Error> {
        self.call(
            |paused| &mut paused.ida_batched,
            |call, paused| {
                let (starts, cursor) = (call.starts, StartCursor::default());
                let problem = Batched::new(call.problem, call.heuristic, starts.first.clone());
                let engine = BlockSearch::new(problem);
                let mut each = EachStart {
                    engine,
                    starts,
                    cursor,
                };
                let mut run = match paused.take() {
                    Some(PausedBatches { run, stack, cursor }) => {
                        (each.engine.stack, each.cursor) = (stack, cursor);
                        run
                    }
                    None => call.driver.start(&mut each)?,
                };
                let status = call.driver.run_on(&mut run, &mut each, call.budget)?;
                let outcome = run.outcome(status);
                if let Status::Stopped(_) = status {
                    let (stack, cursor) = (each.engine.stack, each.cursor);
                    *paused = Some(PausedBatches { run, stack, cursor });
                }
                Ok(outcome)
            },
        )
    }
}
