//! One call of an algorithm: its budget, and what it leaves behind if a slice ends first.

use alloc::boxed::Box;

use super::starts::StartCursor;
use super::{Callbacks, ProblemSource, Search, Starts};
use crate::best_first::{
    Beam, BestFirst, Bidirectional, Cheapest, Fringe, KShortest, Queue, Stack, Weighted,
};
use crate::blocks::{BatchedNode, BlockStack};
use crate::depth_first::Suspended;
use crate::{
    Budget, Driver, Error, Graph, Heuristic, Outcome, Problem, Run, Slice, Stats, Status, Workspace,
};

pub(super) type OutcomeOf<P> = Outcome<<P as Problem>::Move, <P as Problem>::Cost>;
pub(super) type BestFirstOf<P, E, L> = BestFirst<<P as Problem>::Move, <P as Problem>::Cost, E, L>;
pub(super) type GraphOf<P> = Graph<<P as Problem>::State, <P as Problem>::Cost>;

/// A paused depth-first search with heuristic memos `E` and filter `F`.
pub(super) struct PausedDepthFirst<P: Problem, E, F> {
    pub(super) run: Run<P::Move, P::Cost>,
    pub(super) engine: Suspended<P, E, F>,
    pub(super) cursor: StartCursor,
}

/// A paused [`ida_batched`](Search::ida_batched).
pub(super) struct PausedBatches<P: Problem> {
    pub(super) run: Run<P::Move, P::Cost>,
    #[expect(clippy::type_complexity, reason = "it is named once")]
    pub(super) stack: BlockStack<BatchedNode<P::State, P::Move, P::Cost>, P::Move, P::Cost>,
    pub(super) cursor: StartCursor,
}

/// A best-first search, and the depth-first one that lists its solutions afterwards.
pub(super) type Listed<P, E, L> = (
    Option<BestFirstOf<P, E, L>>,
    Option<PausedDepthFirst<P, E, GraphOf<P>>>,
);

/// What an algorithm is given to work with.
pub(super) struct Call<'s, P: Problem, H, F, O> {
    pub(super) problem: &'s P,
    pub(super) starts: &'s Starts<P::State>,
    pub(super) heuristic: &'s H,
    pub(super) filter: &'s F,
    pub(super) observer: &'s mut O,
    pub(super) workspace: &'s mut Workspace<P::State, P::Move, P::Cost>,
    pub(super) driver: Driver<'s, P::Move, P::Cost>,
    pub(super) budget: &'s Budget,
}

/// A paused search with heuristic memos `E` and filter `F`. Each algorithm has a field of its own
/// type, and only the one that was paused is filled.
#[expect(
    clippy::type_complexity,
    reason = "each field names one algorithm's state"
)]
pub(super) struct Paused<P: Problem, E, F> {
    spent: Stats,
    pub(super) ida: Option<PausedDepthFirst<P, E, F>>,
    pub(super) ida_batched: Option<PausedBatches<P>>,
    pub(super) iddfs: Option<PausedDepthFirst<P, (), F>>,
    pub(super) dls: Option<PausedDepthFirst<P, (), F>>,
    pub(super) astar: Option<Listed<P, E, Cheapest<P::Cost>>>,
    pub(super) fringe: Option<Listed<P, E, Fringe<P::Cost>>>,
    pub(super) bfs: Option<Listed<P, (), Queue<P::Cost>>>,
    pub(super) dfs: Option<Listed<P, (), Stack>>,
    pub(super) weighted: Option<BestFirstOf<P, E, Weighted<P::Cost>>>,
    pub(super) anytime: Option<BestFirstOf<P, E, Weighted<P::Cost>>>,
    pub(super) beam: Option<BestFirstOf<P, E, Beam<P::Cost>>>,
    pub(super) optimal_states: Option<BestFirstOf<P, E, Cheapest<P::Cost, true>>>,
    pub(super) bidirectional: Option<Bidirectional<P::State, P::Move, P::Cost>>,
    pub(super) k_shortest: Option<KShortest<P::State, P::Move, P::Cost, E>>,
}

impl<P: Problem, E, F> Paused<P, E, F> {
    #[cold]
    fn new(spent: Stats) -> Box<Self> {
        Box::new(Self {
            spent,
            ida: None,
            ida_batched: None,
            iddfs: None,
            dls: None,
            astar: None,
            fringe: None,
            bfs: None,
            dfs: None,
            weighted: None,
            anytime: None,
            beam: None,
            optimal_states: None,
            bidirectional: None,
            k_shortest: None,
        })
    }
}

impl<P: Problem, H: Heuristic<P>, F, O, K, B> Search<'_, P, H, F, O, K, B> {
    /// Has the next algorithm that is called pause after this many nodes or this much time, as a
    /// game's frame or an async task needs. Calling the same algorithm again goes on from there,
    /// with its first arguments, and the slices together search the same nodes as one whole run.
    ///
    /// The outcome of a slice tells the bound, the best solution and the work so far. The search's
    /// [`limits`](Self::limits) apply to all its slices together.
    ///
    /// ```
    /// use deepen_search::Search;
    ///
    /// let mut search = Search::new(1, |&n| [(n + 1, 1), (n * 2, 1)], |_| 0, |&n| n == 1000);
    /// let outcome = loop {
    ///     let outcome = search.slice(100).astar()?; // or a `Duration`
    ///     if !search.is_paused() {
    ///         break outcome;
    ///     }
    ///     // Draw a frame, or yield to other tasks.
    /// };
    /// assert_eq!(outcome.solution.unwrap().cost, 14);
    /// # Ok::<(), deepen_search::Error>(())
    /// ```
    pub fn slice(&mut self, slice: impl Into<Slice>) -> &mut Self {
        self.setup.slice = Some(slice.into());
        self
    }

    /// Whether the last call ended because its [`slice`](Self::slice) did.
    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }
}

impl<P, H, F, O, K, B> Search<'_, P, H, F, O, K, B>
where
    P: Problem,
    H: Heuristic<P>,
    K: Callbacks<P::Move, P::Cost>,
    B: ProblemSource<P>,
{
    /// Runs an `algorithm`, which is handed what it left in its `field` when it was paused, and
    /// leaves there what it needs to go on.
    #[inline]
    pub(super) fn call<T>(
        &mut self,
        field: impl Fn(&mut Paused<P, H::Memo, F>) -> &mut Option<T>,
        algorithm: impl FnOnce(&mut Call<'_, P, H, F, O>, &mut Option<T>) -> Result<OutcomeOf<P>, Error>,
    ) -> Result<OutcomeOf<P>, B::Error> {
        let setup = &mut self.setup;
        let (mut state, mut limits) = (None, setup.limits.clone());
        if let Some(mut paused) = self.paused.take() {
            state = field(&mut paused).take();
            limits = state
                .as_ref()
                .map_or(limits, |_| setup.limits.after(&paused.spent));
        }
        let pause = setup
            .slice
            .take()
            .and_then(|slice| slice.tighten(&mut limits));
        let driver = self.callbacks.driver().max_cost(setup.ceiling);
        let driver = driver.schedule(setup.schedule).guess(setup.guess);
        let call = &mut Call {
            problem: setup.problem.get(),
            starts: &setup.starts,
            heuristic: &self.heuristic,
            filter: &self.filter,
            observer: &mut self.observer,
            workspace: setup.lent.as_deref_mut().unwrap_or(&mut setup.own),
            driver: if setup.counts { driver.count() } else { driver },
            budget: &Budget::start(&limits),
        };
        // A search that failed has settled nothing.
        let outcome = (setup.problem.check(algorithm(call, &mut state)))
            .inspect_err(|_| call.workspace.clear(P::TARGET))?;
        if pause.map(Status::Stopped) == Some(outcome.status) {
            *field(self.paused.insert(Paused::new(outcome.stats))) = state;
        }
        Ok(outcome)
    }
}
