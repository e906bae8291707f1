//! The driver: passes of growing depth until the game is solved or a limit is reached.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::{fmt, iter};

use super::threads::{Replica, Runner, run_in_turn};
use super::tree::{MAX_DEPTH, Pass, Scope, Stack, Tree};
use super::{Analysis, Game, Score, Table};
use crate::{Budget, Limits, Stats, Stop};

/// How the depth grows from one pass to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Deepening {
    /// By one ply. Each pass then orders the next as well as it can.
    #[default]
    Linear,
    /// By this factor, rounded up, and by at least one ply. It suits narrow, deep trees.
    Geometric(f64),
}

impl Deepening {
    fn after(self, depth: u32) -> u32 {
        let Self::Geometric(factor) = self else {
            return depth + 1;
        };
        let scaled = f64::from(depth) * factor;
        let rounded_down = scaled as u32;
        rounded_down
            .saturating_add((f64::from(rounded_down) < scaled).into())
            .max(depth + 1)
    }
}

type Listener<'a, M> = Box<dyn FnMut(&Analysis<M>) -> ControlFlow<()> + 'a>;

/// A search for the best move of a [`Game`]. See the [module's](super) example.
#[must_use = "a search does nothing until it is run"]
pub struct AlphaBeta<'a, G: Game> {
    game: &'a mut G,
    table: Option<&'a mut Table<G::Move>>,
    scope: Scope<'a, G::Move>,
    limits: Limits,
    max_depth: u32,
    deepening: Deepening,
    listener: Option<Listener<'a, G::Move>>,
    replicas: Vec<Replica<G>>,
    runner: Runner<G>,
}

impl<G: Game> fmt::Debug for AlphaBeta<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AlphaBeta")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

/// The most threads that a search takes.
pub const MAX_THREADS: usize = 256;
/// Until a search has generated this many nodes, a pass is over before a thread could start.
const NODES_BEFORE_THREADS: u64 = 1000;
/// The scores of shallower passes say too little about the next.
const FIRST_ASPIRATION_DEPTH: u32 = 4;

/// The depth by which even a much reduced line has had its chance to be a shorter win.
fn useful_depth(score: Score) -> u32 {
    score
        .plies_to_win()
        .or(score.plies_to_loss())
        .map_or(MAX_DEPTH, |plies| 4 * plies + 12)
}

impl<'a, G: Game> AlphaBeta<'a, G> {
    /// A search of the game's present position, in which it will leave the game.
    pub fn new(game: &'a mut G) -> Self {
        Self {
            game,
            table: None,
            scope: Scope {
                among: None,
                is_selective: true,
            },
            limits: Limits::new(),
            max_depth: MAX_DEPTH,
            deepening: Deepening::default(),
            listener: None,
            replicas: Vec::new(),
            runner: run_in_turn,
        }
    }

    /// Limits the time, the nodes or the memory, or lets the search be cancelled.
    ///
    /// Each thread but the first counts as 1 MiB, and only as many start as fit in half of the
    /// memory. The table has the rest.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Ends the search after a pass of this many plies, from 1 to 125.
    pub fn max_depth(mut self, plies: impl Into<Option<u32>>) -> Self {
        self.max_depth = plies.into().unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        self
    }

    /// Chooses the depths of the passes.
    pub fn deepening(mut self, deepening: Deepening) -> Self {
        self.deepening = deepening;
        self
    }

    /// Uses and adds to what earlier searches found. Their deeper results may then stand in for
    /// shallower ones, as may those of a position that is reached by lines of different lengths.
    pub fn table(mut self, table: &'a mut Table<G::Move>) -> Self {
        self.table = Some(table);
        self
    }

    /// Chooses only among these moves. If none is legal, the game counts as over.
    pub fn among(mut self, moves: &'a [G::Move]) -> Self {
        self.scope.among = Some(moves);
        self
    }

    /// Whether to use the game's reductions, gains, margins and passes, as is the default. Without them
    /// and a [`table`](Self::table), a pass misses nothing within its depth.
    pub fn selective(mut self, is_selective: bool) -> Self {
        self.scope.is_selective = is_selective;
        self
    }

    /// Calls `listener` after each finished pass. It can end the search.
    pub fn on_progress(
        mut self,
        listener: impl FnMut(&Analysis<G::Move>) -> ControlFlow<()> + 'a,
    ) -> Self {
        self.listener = Some(Box::new(listener));
        self
    }

    /// Searches on this many threads, from 1 (the default) to [`MAX_THREADS`], each with a clone of
    /// the game. What is exact on one thread stays so. The node counts, the choice among equal
    /// moves and the results of a selective search then vary from run to run.
    #[cfg(feature = "std")]
    pub fn threads(mut self, threads: usize) -> Self
    where
        G: Clone + Send,
        G::Move: Send + Sync,
    {
        let helpers = 1..threads.min(MAX_THREADS);
        self.replicas = helpers.map(|_| Replica(self.game.clone())).collect();
        self.runner = super::threads::run_on_threads;
        self
    }

    /// Searches until the position is solved, a limit is reached, or a forced win or loss has
    /// stood through passes several times its length.
    pub fn run(mut self) -> Analysis<G::Move> {
        let (budget, mut own_table) = (Budget::start(&self.limits), Table::new());
        let table = self.table.take().unwrap_or(&mut own_table);
        table.begin(self.limits.max_memory, 1 + self.replicas.len());
        self.replicas.truncate(table.histories.len() - 1);
        let mut stacks = Vec::from_iter(table.histories.iter().map(|_| Stack::default()));
        let mut analysis = self.before_search(table, &mut stacks[0], &budget);
        let (mut is_solved, runner) = (analysis.line.is_empty(), self.runner);
        // A running mean of how far the score moves from one pass to the next.
        let mut swing = 0;
        while !is_solved && analysis.stop.is_none() {
            let depth = self.deepening.after(analysis.depth).min(self.max_depth);
            let expected = analysis.score.as_estimate();
            let aspiration = expected.zip((depth >= FIRST_ASPIRATION_DEPTH).then_some(swing + 2));
            let nodes = analysis.stats.counts.generated;
            table.entries.make_room(nodes, &budget);
            let threads = if nodes < NODES_BEFORE_THREADS {
                1
            } else {
                stacks.len()
            };
            let pass = Pass {
                depth,
                previous: analysis.best_move(),
                aspiration,
                ..Pass::new(self.scope, &table.entries, &budget, threads)
            };
            let trees = (self
                .games()
                .take(threads)
                .zip(&mut stacks)
                .zip(&mut table.histories))
            .map(|((game, stack), history)| Tree::new(game, stack, history, &pass));
            let outcome = analysis.update(depth, runner(trees.collect()));
            analysis.stats.elapsed = budget.elapsed();
            analysis.stats.peak_memory = table.bytes();
            if let Some((old, new)) = expected.zip(analysis.score.as_estimate()) {
                swing += ((new - old).abs() - swing) / 3;
            }
            is_solved = outcome == Ok(true);
            analysis.stop =
                (outcome.err()).or_else(|| self.after_pass(&analysis).filter(|_| !is_solved));
        }
        analysis
    }

    /// The game of each thread.
    fn games(&mut self) -> impl Iterator<Item = &mut G> {
        let replicas = self.replicas.iter_mut().map(|replica| &mut replica.0);
        iter::once(&mut *self.game).chain(replicas)
    }

    /// The analysis that stands if not even one pass is finished.
    fn before_search(
        &mut self,
        table: &mut Table<G::Move>,
        stack: &mut Stack<G::Move>,
        budget: &Budget,
    ) -> Analysis<G::Move> {
        let pass = Pass::new(self.scope, &table.entries, budget, 1);
        let (score, first) =
            Tree::new(self.game, stack, &mut table.histories[0], &pass).static_choice();
        let mut stats = Stats::default();
        stats.counts.generated = first.is_some().into();
        Analysis {
            line: first.into_iter().collect(),
            score,
            depth: 0,
            stats,
            stop: None,
        }
    }

    /// Tells the listener of a finished pass, and says why no other should follow, if so.
    fn after_pass(&mut self, analysis: &Analysis<G::Move>) -> Option<Stop> {
        if (self.listener.as_mut()).is_some_and(|listener| listener(analysis).is_break()) {
            return Some(Stop::Cancelled);
        }
        (analysis.depth >= self.max_depth.min(useful_depth(analysis.score)))
            .then_some(Stop::Ceiling)
    }
}
