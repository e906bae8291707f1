//! Every state that a search has reached, with the best known way there.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use super::slots::{self, Slots, Vacancy};
use crate::problem::Target;
use crate::{Budget, Cost, Problem, Stop};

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
    /// The state of each record; or of the start alone, if moves hold their targets.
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
}

/// The position of a record.
pub(super) type Id = u32;

/// No record: the parent of the start.
pub(super) const NONE: Id = Id::MAX;

/// As many as half of the slots that a 32-bit hash can address.
const MAX_RECORDS: usize = 1 << 31;

/// The next length of a full array of `T`. While memory is no object, long strides mean fewer
/// moves, and room that is not used is never mapped.
pub(super) fn grown<T>(len: usize, spare: usize) -> usize {
    let bytes = len * size_of::<T>();
    let is_small = cfg!(feature = "std") && bytes < (1 << 20).min(spare / 64);
    (len * if is_small { 8 } else { 2 }).max(32)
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
        }
    }
}

impl<S: Clone + Eq + Hash, M: Clone, C: Cost> Workspace<S, M, C> {
    /// Each state that the last search reached, with the least cost found to it. If A* ran out of
    /// states without meeting a goal, these are the true distances from the start.
    pub fn reached(&self) -> impl Iterator<Item = (&S, C)> {
        (0..)
            .zip(&self.records)
            .map(|(id, record)| (self.state(id, self.target), record.g))
    }

    pub(super) fn clear(&mut self, target: Option<Target<M, S>>) {
        self.records.clear();
        self.states.clear();
        self.target = target;
        self.by_hash = Slots::EMPTY;
        self.heap_bytes = 0;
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

    #[inline(always)]
    pub(super) fn find<P>(&self, problem: &P, state: &S) -> Result<Id, Place>
    where
        P: Problem<State = S, Move = M>,
    {
        let holds =
            |id: Id| (id as usize) < self.records.len() && self.state(id, P::TARGET) == state;
        match problem.index(state) {
            Some(index) => (self.by_index.get(index).copied())
                .filter(|&id| holds(id))
                .ok_or(Place::Index(index)),
            None => (self.by_hash.find(slots::hash(state), holds)).map_err(Place::Hash),
        }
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
                    vacancy = self.by_hash.grow(vacancy, self.spare(budget), budget)?;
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

    /// The moves from the start to a record.
    pub(super) fn path(&self, mut id: Id) -> Vec<M> {
        let mut moves = Vec::new();
        while let Some(record) = self.records.get(id as usize) {
            moves.extend(record.mv.clone());
            id = record.parent;
        }
        moves.reverse();
        moves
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
