//! Every state that a search has reached, with the best known way there.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use super::slots::{self, Id, Slots, Vacancy};
use crate::problem::Target;
use crate::{Budget, Cost, Problem, Solution, Stop};

/// The storage of A*, fringe search, BFS and DFS, for states `S`, moves `M` and costs `C`.
///
/// Give the same one to [`Search::workspace`](crate::Search::workspace) for query after query, and
/// each takes time only for the states that it reaches. After a search it still holds them.
///
/// ```
/// use deepen_search::{Search, Workspace};
///
/// let arcs = [vec![(1, 7), (2, 9)], vec![(2, 1)], vec![]];
/// let successors = |&node: &usize| arcs[node].iter().copied();
/// let mut workspace = Workspace::new();
/// Search::new(0, successors, |_| 0, |_| false).workspace(&mut workspace).astar()?;
/// assert!(workspace.reached().eq([(&0, 0), (&1, 7), (&2, 8)]));
/// # Ok::<(), deepen_search::Error>(())
/// ```
#[derive(Debug)]
pub struct Workspace<S, M, C> {
    pub(super) records: Vec<Record<M, C>>,
    /// The state of each record; or of the starts alone, if moves hold their targets.
    states: Vec<S>,
    /// The [`Problem::TARGET`] of the last search.
    target: Option<Target<M, S>>,
    /// The record of each numbered state. Never cleared: an entry counts only if the record that
    /// it names is of that state (Briggs and Torczon 1993).
    by_index: Vec<Id>,
    /// The records of states without numbers.
    by_hash: Slots,
    /// What the recorded states own on the heap.
    heap_bytes: usize,
    /// A record whose cost plus estimate is at most this has its final cost.
    pub(super) settled: Option<C>,
}

/// No record: the parent of the start.
pub(super) const NONE: Id = Id::MAX;

/// As many as half of the slots that a 32-bit hash can address.
const MAX_RECORDS: usize = (1 << 31) - 1;

/// The next length of a full array of `T`, given the bytes that may still be taken.
///
/// Far from the memory limit, an array that has outgrown a tiny search reserves megabytes at once.
/// Room that is not used is never mapped, and nothing has to be copied. And once glibc has seen a
/// block that large, it keeps its pages from one search to the next, which saves a third of the
/// time of a search on a grid.
fn grown<T>(len: usize, spare: usize) -> usize {
    const LARGE: usize = 16 << 20;
    let has_room = cfg!(all(feature = "std", target_pointer_width = "64")) && spare > 4 * LARGE;
    let bytes = match len * size_of::<T>() {
        0 => 1 << 10,
        bytes if has_room && bytes < 32 << 10 => bytes * 8,
        bytes if has_room => LARGE.max(bytes * 2),
        bytes => bytes * 2,
    };
    (bytes / size_of::<T>()).max(len + 1)
}

#[derive(Debug)]
pub(super) struct Record<M, C> {
    pub(super) g: C,
    pub(super) h: C,
    pub(super) parent: Id,
    pub(super) mv: Option<M>,
    pub(super) phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Open,
    Closed,
    /// Expanded, and since reached more cheaply.
    Reopened,
}

/// Where to file a state that has no record.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Index(usize),
    Hash(Vacancy),
}

impl<S, M, C> Default for Workspace<S, M, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, M, C> Workspace<S, M, C> {
    /// A workspace that has allocated nothing yet.
    pub const fn new() -> Self {
        Self {
            records: Vec::new(),
            states: Vec::new(),
            target: None,
            by_index: Vec::new(),
            by_hash: Slots::EMPTY,
            heap_bytes: 0,
            settled: None,
        }
    }

    /// Forgets the last search, and keeps the room that it took.
    pub(crate) fn clear(&mut self, target: Option<Target<M, S>>) {
        self.records.clear();
        self.states.clear();
        self.target = target;
        self.by_hash = Slots::EMPTY;
        self.heap_bytes = 0;
        self.settled = None;
    }

    #[inline]
    pub(crate) fn memory(&self) -> usize {
        size_of_val(&self.records[..])
            + size_of_val(&self.states[..])
            + size_of_val(&self.by_index[..])
            + self.by_hash.memory()
            + self.heap_bytes
    }

    /// The state of a record. `target` is passed in so that it can be a constant.
    #[inline(always)]
    pub(super) fn state(&self, id: Id, target: Option<Target<M, S>>) -> &S {
        let held = target.and_then(|target| self.records[id as usize].mv.as_ref().map(target));
        held.unwrap_or_else(|| &self.states[id as usize])
    }

    pub(super) fn is_open(&self, id: Id) -> bool {
        self.records[id as usize].phase != Phase::Closed
    }
}

impl<S: Clone + Eq + Hash, M: Clone, C: Cost> Workspace<S, M, C> {
    /// Each state whose cost the last search has settled, with that cost, in the order in which
    /// they were first reached. See [`Search::reached`](crate::Search::reached).
    pub fn reached(&self) -> impl Iterator<Item = (&S, C)> {
        let ids = (0..self.records.len() as Id).filter(|&id| self.is_settled(id));
        ids.map(|id| (self.state(id, self.target), self.cost(id)))
    }

    /// The record of `state`, if its cost is settled.
    pub(crate) fn settled<P>(&self, problem: &P, state: &S) -> Option<Id>
    where
        P: Problem<State = S, Move = M>,
    {
        self.find(problem, state)
            .ok()
            .filter(|&id| self.is_settled(id))
    }

    fn is_settled(&self, id: Id) -> bool {
        let Record { g, h, .. } = self.records[id as usize];
        g < C::INFINITY && Some(g.plus(h)) <= self.settled
    }

    /// The record with the least estimate and, among those, the least cost.
    pub(crate) fn nearest_to_goal(&self) -> Option<Id> {
        self.settled?;
        let rank = |id: Id| (self.records[id as usize].h, self.cost(id));
        (0..self.records.len() as Id)
            .reduce(|best, id| if rank(id) < rank(best) { id } else { best })
    }

    pub(crate) fn cost(&self, id: Id) -> C {
        self.records[id as usize].g
    }

    /// The states from a record back to its start.
    pub(crate) fn ancestors(&self, id: Id) -> impl Iterator<Item = &S> {
        self.lineage(id).map(|id| self.state(id, self.target))
    }

    /// The moves to a record, the last one first.
    pub(crate) fn moves_back(&self, id: Id) -> impl Iterator<Item = &M> {
        (self.lineage(id)).filter_map(|id| self.records[id as usize].mv.as_ref())
    }

    fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        let parent = |&id: &Id| Some(self.records[id as usize].parent).filter(|&id| id != NONE);
        core::iter::successors(Some(id), parent)
    }

    /// The start from which a record was reached, and the moves from there with its recorded cost.
    pub(crate) fn solution(&self, id: Id) -> (&S, Solution<M, C>) {
        let (len, root) = self.lineage(id).fold((0, id), |(len, _), id| (len + 1, id));
        let mut moves = Vec::with_capacity(len - 1);
        moves.extend(self.moves_back(id).cloned());
        moves.reverse();
        (
            self.state(root, self.target),
            Solution::new(moves, self.cost(id)),
        )
    }

    #[inline(always)]
    pub(super) fn find<P>(&self, problem: &P, state: &S) -> Result<Id, Place>
    where
        P: Problem<State = S, Move = M>,
    {
        let holds =
            |id: Id| (id as usize) < self.records.len() && self.state(id, P::TARGET) == state;
        match problem.index(state) {
            Some(index) => (self.candidate(index))
                .filter(|&id| self.state(id, P::TARGET) == state)
                .ok_or(Place::Index(index)),
            None => (self.by_hash.find(slots::hash(state), holds)).map_err(Place::Hash),
        }
    }

    /// The only record that can be of the state with this number. An entry that is left from an
    /// earlier search is clamped and not tested, which saves a branch that is hard to predict.
    #[inline(always)]
    fn candidate(&self, index: usize) -> Option<Id> {
        let last = self.records.len().checked_sub(1)?;
        Some((*self.by_index.get(index)?).min(last as Id))
    }

    /// The cost recorded for a numbered state, or infinity. It does not branch on which it is.
    #[inline(always)]
    pub(super) fn cost_so_far<P>(&self, problem: &P, state: &S) -> C
    where
        P: Problem<State = S, Move = M>,
    {
        let id = problem.index(state).and_then(|index| self.candidate(index));
        id.map_or(C::INFINITY, |id| {
            let is_recorded = self.state(id, P::TARGET) == state;
            core::hint::select_unpredictable(is_recorded, self.cost(id), C::INFINITY)
        })
    }

    /// Files a new record, and its state unless its move holds that; or stops, if growing to hold
    /// them would exceed a limit.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        place: Place,
        (record, state): (Record<M, C>, Option<S>),
        heap_bytes: usize,
        budget: &Budget,
    ) -> Result<Id, Stop> {
        if self.records.len() == self.records.capacity() {
            self.grow_records(budget)?;
        }
        let id = self.records.len() as Id;
        match place {
            Place::Index(index) => {
                if index >= self.by_index.len() {
                    self.grow_by_index(index, budget)?;
                }
                self.by_index[index] = id;
            }
            Place::Hash(mut vacancy) => {
                if self.by_hash.is_full() {
                    self.by_hash.grow(self.spare(budget), || Ok(()))?;
                    vacancy = self.by_hash.relocate(vacancy);
                }
                self.by_hash.fill(vacancy);
            }
        }
        self.records.push(record);
        if let Some(state) = state {
            self.states.push(state);
        }
        self.heap_bytes += heap_bytes;
        Ok(id)
    }

    /// Grows the hash table ahead of need. A large one takes long to grow, so this gives way to
    /// the limits, which it could not do in the middle of an expansion.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.by_hash.is_crowded() {
            self.by_hash.grow(self.spare(budget), || budget.check())?;
        }
        Ok(())
    }

    #[cold]
    fn grow_records(&mut self, budget: &Budget) -> Result<(), Stop> {
        let len = self.records.len();
        let larger = grown::<Record<M, C>>(len, self.spare(budget));
        let more = larger.min(MAX_RECORDS) - len;
        if more == 0 {
            return Err(Stop::Memory);
        }
        self.records
            .try_reserve_exact(more)
            .map_err(|_| Stop::Memory)
    }

    #[cold]
    fn grow_by_index(&mut self, index: usize, budget: &Budget) -> Result<(), Stop> {
        let len = index.saturating_add(index / 2 + 1);
        if len > self.spare(budget) / size_of::<Id>() {
            return Err(Stop::Memory);
        }
        // Zeroed memory is mapped only when it is touched, which `resize` would do.
        let mut larger = vec![0; len];
        larger[..self.by_index.len()].copy_from_slice(&self.by_index);
        self.by_index = larger;
        Ok(())
    }

    /// The bytes that may still be taken.
    fn spare(&self, budget: &Budget) -> usize {
        (budget.max_memory().min(isize::MAX as usize)).saturating_sub(self.memory())
    }
}
