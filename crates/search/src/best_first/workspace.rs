//! Every state that a search has reached, with the best known way there.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use super::slots::Slots;
use crate::filter::hash;
use crate::{Budget, Cost, Problem, Stop};

/// The storage of A*, fringe search, BFS and DFS, for states `S`, moves `M` and costs `C`.
///
/// Give the same one to [`Search::workspace`](crate::Search::workspace) for query after query, and
/// each takes time only for the states that it reaches. After a search it still holds them.
#[derive(Debug)]
pub struct Workspace<S, M, C> {
    pub(super) records: Vec<Record<S, M, C>>,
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

#[derive(Debug)]
pub(super) struct Record<S, M, C> {
    pub(super) state: S,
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

/// Where a state is filed.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Index(usize),
    Hash(u32),
}

impl Key {
    #[inline]
    pub(super) fn of<P: Problem<State: Hash>>(problem: &P, state: &P::State) -> Self {
        problem
            .index(state)
            .map_or_else(|| Self::Hash(hash(state) as u32), Self::Index)
    }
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
            by_index: Vec::new(),
            by_hash: Slots::EMPTY,
            heap_bytes: 0,
        }
    }
}

impl<S: Eq + Hash, M: Clone, C: Cost> Workspace<S, M, C> {
    /// Each state that the last search reached, with the least cost found to it. If A* ran out of
    /// states without meeting a goal, these are the true distances from the start.
    pub fn reached(&self) -> impl Iterator<Item = (&S, C)> {
        self.records.iter().map(|record| (&record.state, record.g))
    }

    /// The states that the last search expanded, in the order in which it reached them.
    pub fn expanded(&self) -> impl Iterator<Item = &S> {
        self.records
            .iter()
            .filter(|record| record.phase != Phase::Open)
            .map(|record| &record.state)
    }

    pub(super) fn clear(&mut self) {
        self.records.clear();
        self.by_hash = Slots::EMPTY;
        self.heap_bytes = 0;
    }

    #[inline]
    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.records[..])
            + size_of_val(&self.by_index[..])
            + self.by_hash.len() * size_of::<Id>()
            + self.heap_bytes
    }

    #[inline]
    pub(super) fn find(&self, state: &S, key: Key) -> Option<Id> {
        let holds = |id: Id| {
            self.records
                .get(id as usize)
                .is_some_and(|record| record.state == *state)
        };
        match key {
            Key::Index(index) => self.by_index.get(index).copied().filter(|&id| holds(id)),
            Key::Hash(hash) => self.by_hash.find(hash, holds),
        }
    }

    /// Files a new record, unless growing to hold it would exceed a limit.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        key: Key,
        record: Record<S, M, C>,
        heap_bytes: usize,
        budget: &Budget,
    ) -> Result<Id, Stop> {
        if self.records.len() == self.records.capacity() {
            self.grow_records()?;
        }
        let id = self.records.len() as Id;
        match key {
            Key::Index(index) => {
                if index >= self.by_index.len() {
                    self.grow_by_index(index, budget)?;
                }
                self.by_index[index] = id;
            }
            Key::Hash(hash) => {
                if self.records.len() * 2 >= self.by_hash.len() {
                    self.grow_by_hash(budget)?;
                }
                self.by_hash.insert(hash, id);
            }
        }
        self.records.push(record);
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
    fn grow_records(&mut self) -> Result<(), Stop> {
        let len = self.records.len();
        let more = len.max(64).min(MAX_RECORDS - len);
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
        self.afford(len.saturating_mul(size_of::<Id>()), budget)?;
        // Zeroed memory is mapped only when it is touched, which `resize` would do.
        let mut larger = vec![0; len];
        larger[..self.by_index.len()].copy_from_slice(&self.by_index);
        self.by_index = larger;
        Ok(())
    }

    #[cold]
    fn grow_by_hash(&mut self, budget: &Budget) -> Result<(), Stop> {
        // While memory is no object, longer strides mean fewer moves and shorter probes.
        let factor = if self.by_hash.len() < 1 << 18 { 4 } else { 2 };
        let len = (self.by_hash.len() * factor).max(128);
        self.by_hash = Slots::EMPTY;
        self.afford(len * size_of::<Id>(), budget)?;
        self.by_hash = Slots::new(len);
        for (id, record) in (0..).zip(&self.records) {
            if id as usize % Budget::SLOTS_PER_CHECK == Budget::SLOTS_PER_CHECK - 1 {
                budget.check()?;
            }
            self.by_hash.insert(hash(&record.state) as u32, id);
        }
        Ok(())
    }

    fn afford(&self, bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let fits =
            self.memory().saturating_add(bytes) <= budget.max_memory().min(isize::MAX as usize);
        if fits { Ok(()) } else { Err(Stop::Memory) }
    }
}
