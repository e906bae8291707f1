//! What a depth-first search does about states that it has seen before.

mod path;
mod table;

use core::hash::Hash;

use self::path::PathSet;
use self::table::{Growth, Table};
use crate::engine::Pass;
use crate::{Budget, Cost, Counts, Problem};

/// Decides which nodes a depth-first search may skip: [`Tree`] or [`Graph`].
pub trait Filter<P: Problem>: sealed::Hooks<P> {}

impl<P: Problem, F: sealed::Hooks<P>> Filter<P> for F {}

pub(crate) mod sealed {
    use super::{Budget, Counts, Pass, Problem};

    pub trait Hooks<P: Problem> {
        /// An empty filter of the same kind, whose cache takes at most a `share`th of this one's
        /// size or of `max_memory`.
        fn fresh(&self, max_memory: usize, share: usize) -> Self;

        /// Begins a unit of a pass, with an empty path.
        fn begin(&mut self, pass: &Pass<'_, P::Cost>);

        /// Puts `state` on the path, unless it may be skipped.
        fn enter(
            &mut self,
            problem: &P,
            state: &P::State,
            g: P::Cost,
            counts: &mut Counts,
            budget: &Budget,
        ) -> bool;

        /// Puts `state` on the path, come what may.
        fn force(&mut self, problem: &P, state: &P::State);

        /// Takes the last state off the path.
        fn leave(&mut self);

        /// Whether [`enter`](Self::enter) would refuse `state`.
        fn refuses(&self, state: &P::State, g: P::Cost) -> bool;

        /// Whether `state` is the last but one on the path: the commonest refusal, and the quickest.
        fn is_parent(&self, state: &P::State) -> bool;

        /// The bytes held.
        fn memory(&self) -> usize;
    }
}

/// Skips nothing: every path is searched, and states need not be compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tree;

impl<P: Problem> sealed::Hooks<P> for Tree {
    fn fresh(&self, _: usize, _: usize) -> Self {
        Self
    }

    #[inline]
    fn begin(&mut self, _: &Pass<'_, P::Cost>) {}

    #[inline]
    fn enter(&mut self, _: &P, _: &P::State, _: P::Cost, _: &mut Counts, _: &Budget) -> bool {
        true
    }

    #[inline]
    fn force(&mut self, _: &P, _: &P::State) {}

    #[inline]
    fn leave(&mut self) {}

    #[inline]
    fn refuses(&self, _: &P::State, _: P::Cost) -> bool {
        false
    }

    #[inline]
    fn is_parent(&self, _: &P::State) -> bool {
        false
    }

    #[inline]
    fn memory(&self) -> usize {
        0
    }
}

/// Skips states that are on the path already, and those that a transposition table of bounded
/// size has seen reached as cheaply.
///
/// The table holds only the cost of reaching a state, never a value backed up from below it, so
/// results are optimal whatever is evicted and with inconsistent heuristics. (Akagi, Kishimoto and
/// Fukunaga 2010 show how backed-up values go wrong beside cycle checks.)
#[derive(Debug)]
pub struct Graph<S, C> {
    path: PathSet<S>,
    table: Table<S, C>,
}

impl<S: Clone + Eq + Hash, C: Cost> Graph<S, C> {
    /// The most that the default table may take, in bytes.
    pub const DEFAULT_CACHE: usize = 256 << 20;

    /// A filter whose table grows, as it fills, to at most `bytes`. Zero means no table.
    pub fn with_cache(bytes: usize) -> Self {
        Self::with_table(Table::new(bytes, Growth::WhenFull))
    }

    fn with_table(table: Table<S, C>) -> Self {
        Self {
            path: PathSet::new(),
            table,
        }
    }
}

/// A filter whose table outgrows the processor's cache only if that pays, and then up to
/// [`DEFAULT_CACHE`](Self::DEFAULT_CACHE).
impl<S: Clone + Eq + Hash, C: Cost> Default for Graph<S, C> {
    fn default() -> Self {
        Self::with_table(Table::new(Self::DEFAULT_CACHE, Growth::WhenItPays))
    }
}

impl<P: Problem<State: Eq + Hash>> sealed::Hooks<P> for Graph<P::State, P::Cost> {
    fn fresh(&self, max_memory: usize, share: usize) -> Self {
        // A quarter of the memory is left for the path.
        let bytes = self.table.max_bytes.min(max_memory / 4 * 3) / share;
        Self::with_table(Table::new(bytes, self.table.growth))
    }

    fn begin(&mut self, pass: &Pass<'_, P::Cost>) {
        self.path.clear();
        self.table.begin(pass.number, pass.seek.keeps_ties());
    }

    #[inline]
    fn enter(
        &mut self,
        problem: &P,
        state: &P::State,
        g: P::Cost,
        counts: &mut Counts,
        budget: &Budget,
    ) -> bool {
        let hash = hash(state);
        if self.path.contains(hash, state) {
            return false;
        }
        let heap_bytes = problem.heap_bytes(state);
        self.table.make_room(heap_bytes, budget);
        if !self.table.visit(hash, state, g, counts) {
            return false;
        }
        self.path.push(hash, state.clone(), heap_bytes);
        true
    }

    fn force(&mut self, problem: &P, state: &P::State) {
        self.path
            .push(hash(state), state.clone(), problem.heap_bytes(state));
    }

    #[inline]
    fn leave(&mut self) {
        self.path.pop();
    }

    fn refuses(&self, state: &P::State, g: P::Cost) -> bool {
        let hash = hash(state);
        self.path.contains(hash, state) || self.table.covers(hash, state, g)
    }

    #[inline]
    fn is_parent(&self, state: &P::State) -> bool {
        self.path.last_but_one() == Some(state)
    }

    fn memory(&self) -> usize {
        self.path.memory() + self.table.memory()
    }
}

/// Hashes with fixed keys, so that evictions, and with them node counts, repeat from run to run.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u64 {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(0, 0, 0, 0);
    HASHER.hash_one(state)
}
