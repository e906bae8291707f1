//! What a depth-first search does about states that it has seen before.

mod census;
mod path;
mod table;

use core::hash::Hash;

use self::census::Census;
use self::path::PathSet;
use self::table::{Growth, Table};
use crate::engine::{Pass, Seek};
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
        fn force(&mut self, problem: &P, state: &P::State, g: P::Cost);

        /// Notes that the last state on the path is a goal.
        fn solved(&mut self) {}

        /// Notes that the last state on the path is not searched here, but in a unit of its own.
        fn defer(&mut self) {}

        /// The solutions that this unit has counted by skipping states with a known number.
        fn recalled(&self) -> u64 {
            0
        }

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
    fn force(&mut self, _: &P, _: &P::State, _: P::Cost) {}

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
    /// Kept only in a pass that lists or counts.
    census: Option<Census<C>>,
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
            census: None,
        }
    }

    /// Tells the table that `state` can be reached at cost `g`.
    pub(crate) fn learn(&mut self, state: &S, g: C, heap_bytes: usize, budget: &Budget) {
        self.table.make_room(heap_bytes, budget);
        self.table
            .visit(hash(state), state, g, &mut Counts::default());
    }

    /// Enters `state` in the census, unless what lies below it is known or of no use.
    #[inline(never)]
    fn enter_census(&mut self, hash: u64, state: &S, g: C, counts: &mut Counts) -> bool {
        let Some(census) = &mut self.census else {
            return true;
        };
        let known = self.table.solutions(hash, state, g);
        if known.is_some_and(|solutions| census.recalls(g, solutions)) {
            self.table.hit(counts);
            return false;
        }
        let enters = self.table.visit(hash, state, g, counts);
        if enters {
            census.enter(g);
        }
        enters
    }

    #[inline(never)]
    fn leave_census(&mut self) {
        let finished = self.census.as_mut().and_then(Census::leave);
        if let Some(((hash, state), (g, solutions))) = self.path.last().zip(finished) {
            self.table.finish(hash, state, g, solutions);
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
        self.census = (pass.seek.keeps_ties()).then(|| Census::new(pass.seek == Seek::Count));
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
        let enters = if self.census.is_some() {
            self.enter_census(hash, state, g, counts)
        } else {
            self.table.visit(hash, state, g, counts)
        };
        if enters {
            self.path.push(hash, state.clone(), heap_bytes);
        }
        enters
    }

    fn force(&mut self, problem: &P, state: &P::State, g: P::Cost) {
        self.path
            .push(hash(state), state.clone(), problem.heap_bytes(state));
        if let Some(census) = &mut self.census {
            census.enter(g);
        }
    }

    fn solved(&mut self) {
        if let Some(census) = &mut self.census {
            census.add(1);
        }
    }

    fn defer(&mut self) {
        if let Some(census) = &mut self.census {
            census.defer();
        }
    }

    fn recalled(&self) -> u64 {
        self.census.as_ref().map_or(0, |census| census.recalled)
    }

    #[inline]
    fn leave(&mut self) {
        if self.census.is_some() {
            self.leave_census();
        }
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
fn hash(state: &impl Hash) -> u64 {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(0, 0, 0, 0);
    HASHER.hash_one(state)
}
