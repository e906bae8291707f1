//! Every state that a search has reached, with the best known way there.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use crate::filter::hash;
use crate::{Budget, Cost, Stop};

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
    /// The records of states without numbers: linear probing, a power of two long, or empty.
    by_hash: Vec<Slot>,
    /// What the recorded states own on the heap.
    heap_bytes: usize,
}

/// The position of a record.
pub(super) type Id = u32;

/// No record: the parent of the start.
pub(super) const NONE: Id = Id::MAX;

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

/// Part of a state's hash, enough to move the slot and to rule out most other states; and one more
/// than the id. An empty slot is all zeros, so a new table needs no filling.
type Slot = (u32, Id);

/// Where to file a state that has no record.
#[derive(Clone, Copy)]
pub(super) enum Vacancy {
    Index(usize),
    Hash(u32),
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
            by_hash: Vec::new(),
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
        self.by_hash.clear();
        self.heap_bytes = 0;
    }

    #[inline]
    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.records[..])
            + size_of_val(&self.by_index[..])
            + size_of_val(&self.by_hash[..])
            + self.heap_bytes
    }

    /// The record of `state`, whose number is `index` if it has one.
    #[inline]
    pub(super) fn find(&self, state: &S, index: Option<usize>) -> Result<Id, Vacancy> {
        let holds = |id: Id| {
            self.records
                .get(id as usize)
                .is_some_and(|record| record.state == *state)
        };
        if let Some(index) = index {
            return self
                .by_index
                .get(index)
                .copied()
                .filter(|&id| holds(id))
                .ok_or(Vacancy::Index(index));
        }
        let tag = hash(state) as u32;
        let mask = self.by_hash.len().wrapping_sub(1);
        let mut at = tag as usize & mask;
        while let Some(&(other, next_id @ 1..)) = self.by_hash.get(at) {
            if other == tag && holds(next_id - 1) {
                return Ok(next_id - 1);
            }
            at = (at + 1) & mask;
        }
        Err(Vacancy::Hash(tag))
    }

    /// Files a new record, unless growing to hold it would exceed a limit.
    #[inline(always)]
    pub(super) fn insert(
        &mut self,
        vacancy: Vacancy,
        record: Record<S, M, C>,
        heap_bytes: usize,
        budget: &Budget,
    ) -> Result<Id, Stop> {
        if self.records.len() == self.records.capacity() {
            self.grow_records()?;
        }
        let id = self.records.len() as Id;
        match vacancy {
            Vacancy::Index(index) => {
                if index >= self.by_index.len() {
                    self.grow_by_index(index, budget)?;
                }
                self.by_index[index] = id;
            }
            Vacancy::Hash(tag) => {
                if self.records.len() * 3 >= self.by_hash.len() * 2 {
                    self.grow_by_hash(budget)?;
                }
                Self::place(&mut self.by_hash, (tag, id + 1));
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

    #[inline]
    fn place(slots: &mut [Slot], slot @ (tag, _): Slot) {
        let mask = slots.len() - 1;
        let mut at = tag as usize & mask;
        while slots[at].1 != 0 {
            at = (at + 1) & mask;
        }
        slots[at] = slot;
    }

    #[cold]
    fn grow_records(&mut self) -> Result<(), Stop> {
        let len = self.records.len();
        let more = len.max(64).min(NONE as usize - len);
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
        let len = (self.by_hash.len() * 2).max(64);
        self.afford(len * size_of::<Slot>(), budget)?;
        let mut larger = vec![(0, 0); len];
        for chunk in self.by_hash.chunks(Budget::SLOTS_PER_CHECK) {
            budget.check()?;
            for &slot in chunk.iter().filter(|(_, next_id)| *next_id != 0) {
                Self::place(&mut larger, slot);
            }
        }
        self.by_hash = larger;
        Ok(())
    }

    fn afford(&self, bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let fits =
            self.memory().saturating_add(bytes) <= budget.max_memory().min(isize::MAX as usize);
        if fits { Ok(()) } else { Err(Stop::Memory) }
    }
}
