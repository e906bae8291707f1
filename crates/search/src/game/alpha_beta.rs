//! The driver: passes of growing depth until the game is solved or a limit is reached.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow;

use super::tree::Tree;
use super::{Game, Score, Table};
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

/// What a search has found, after a pass or at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The principal variation: the best play by both sides. However early the search was
    /// stopped, it is empty only if the game is over.
    pub line: Vec<M>,
    /// What the position is worth to the player to move.
    pub score: Score,
    /// The depth of the last finished pass.
    pub depth: u32,
    /// The work done.
    pub stats: Stats,
    /// The limit that ended the search. A search that ends with none has solved the position.
    pub stop: Option<Stop>,
}

impl<M: Copy> Analysis<M> {
    /// The move to play, unless the game is over.
    pub fn best_move(&self) -> Option<M> {
        self.line.first().copied()
    }
}

type Listener<'a, M> = Box<dyn FnMut(&Analysis<M>) -> ControlFlow<()> + 'a>;

/// A search for the best move of a [`Game`]. See the [module's](super) example.
#[must_use = "a search does nothing until it is run"]
pub struct AlphaBeta<'a, G: Game> {
    game: &'a mut G,
    table: Option<&'a mut Table<G::Move>>,
    among: Option<&'a [G::Move]>,
    limits: Limits,
    max_depth: u32,
    deepening: Deepening,
    listener: Option<Listener<'a, G::Move>>,
}

impl<G: Game> fmt::Debug for AlphaBeta<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AlphaBeta")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

/// The depth of the deepest pass. With extensions, a line may be twice as long.
pub(super) const MAX_DEPTH: u32 = 125;

impl<'a, G: Game> AlphaBeta<'a, G> {
    /// A search of the game's present position, in which it will leave the game.
    pub fn new(game: &'a mut G) -> Self {
        Self {
            game,
            table: None,
            among: None,
            limits: Limits::new(),
            max_depth: MAX_DEPTH,
            deepening: Deepening::default(),
            listener: None,
        }
    }

    /// Limits the time, the nodes or the table's memory, or lets the search be cancelled.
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
        self.among = Some(moves);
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

    /// Searches.
    pub fn run(mut self) -> Analysis<G::Move> {
        let (budget, mut own_table) = (Budget::start(&self.limits), Table::new());
        let table = self.table.unwrap_or(&mut own_table);
        table.begin(self.limits.max_memory);
        let mut tree = Tree::new(self.game, table, &budget, self.among);
        let (score, first) = tree.glance();
        let line = first.into_iter().collect();
        let mut analysis = Analysis {
            line,
            score,
            depth: 0,
            stats: Stats::default(),
            stop: None,
        };
        let mut is_solved = first.is_none();
        while !is_solved && analysis.stop.is_none() {
            let depth = self.deepening.after(analysis.depth).min(self.max_depth);
            let pass = tree.pass(depth, &mut analysis);
            analysis.stats.elapsed = budget.elapsed();
            analysis.stop = pass.err();
            let Ok(is_certain) = pass else { break };
            is_solved = is_certain;
            let is_cancelled = self
                .listener
                .as_mut()
                .is_some_and(|listener| listener(&analysis).is_break());
            if !is_solved && is_cancelled {
                analysis.stop = Some(Stop::Cancelled);
            } else if !is_solved && depth == self.max_depth {
                analysis.stop = Some(Stop::Ceiling);
            }
        }
        analysis
    }
}
