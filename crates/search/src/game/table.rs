//! The transposition table: what searches have found out about positions.

use alloc::vec::Vec;
use core::fmt;

use super::{GOLDEN_RATIO, Score};

/// Results of past searches, to [keep](super::AlphaBeta::table) from one move of a game to the next.
///
/// It starts empty and doubles as a search fills it, so a short search pays for no large table. It
/// stays within the search's memory limit, or 64 MiB if there is none.
pub struct Table<M> {
    /// A power of two of them, or none.
    buckets: Vec<Bucket<M>>,
    max_buckets: usize,
    age: u8,
}

type Bucket<M> = [Option<Entry<M>>; 2];

#[derive(Clone, Copy)]
pub(super) struct Entry<M> {
    pub(super) key: u64,
    pub(super) best: Option<M>,
    /// Distances count from the entry's own position.
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: u8,
    /// No estimate went into the score, so it holds at any depth.
    pub(super) is_certain: bool,
    pub(super) age: u8,
}

/// How an entry's score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Exact,
    Upper,
    /// Only the move is of use.
    Unknown,
}

impl<M> Default for Table<M> {
    fn default() -> Self {
        Self {
            buckets: Vec::new(),
            max_buckets: 0,
            age: 0,
        }
    }
}

impl<M> fmt::Debug for Table<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("bytes", &self.bytes())
            .finish_non_exhaustive()
    }
}

impl<M> Table<M> {
    const DEFAULT_BYTES: usize = 64 << 20;
    const MIN_BUCKETS: usize = 256;

    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// The memory that it takes now.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }
}

impl<M: Copy> Table<M> {
    /// Readies the table for a new search.
    pub(super) fn begin(&mut self, max_bytes: Option<usize>) {
        let fit = max_bytes.unwrap_or(Self::DEFAULT_BYTES) / size_of::<Bucket<M>>();
        self.max_buckets = fit.checked_ilog2().map_or(0, |bits| 1 << bits);
        self.age = self.age.wrapping_add(1);
        self.buckets.resize(
            self.buckets
                .len()
                .max(Self::MIN_BUCKETS)
                .min(self.max_buckets),
            [None; 2],
        );
        self.buckets.shrink_to_fit();
    }

    /// Doubles the table if `nodes` could crowd it, at a cost that is small beside searching them.
    #[inline]
    pub(super) fn make_room(&mut self, nodes: u64) {
        let length = self.buckets.len();
        if nodes > length as u64 && length < self.max_buckets {
            match self.buckets.try_reserve_exact(length) {
                // An index gains one high bit, so a copy puts each entry wherever it now belongs.
                Ok(()) => self.buckets.extend_from_within(..),
                Err(_) => self.max_buckets = length,
            }
        }
    }

    fn index(&self, key: u64) -> usize {
        key.wrapping_mul(GOLDEN_RATIO).rotate_left(32) as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry<M>> {
        self.buckets
            .get(self.index(key))?
            .iter()
            .flatten()
            .find(|entry| entry.key == key)
            .copied()
    }

    /// Stores an entry over that of the same position, or else the older or shallower of two.
    #[inline]
    pub(super) fn insert(&mut self, entry: Entry<M>) {
        let (index, age) = (self.index(entry.key), self.age);
        let worth = |slot: &Option<Entry<M>>| {
            slot.map(|old| (old.key != entry.key, old.age == age, old.depth))
                .unwrap_or((true, false, 0))
        };
        if let Some([first, second]) = self.buckets.get_mut(index) {
            let slot = if worth(first) <= worth(second) {
                first
            } else {
                second
            };
            let known = slot
                .filter(|old| old.key == entry.key)
                .and_then(|old| old.best);
            *slot = Some(Entry {
                best: entry.best.or(known),
                age,
                ..entry
            });
        }
    }
}
