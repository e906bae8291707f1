//! The transposition table: what searches have found out about positions.
//!
//! Threads share it without locks. A slot holds an entry in one word, and the entry XORed with its
//! key in another, so the halves of two different writes match no key (Hyatt and Mann 2002).

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::history::{History, MoveHash};
use super::{GOLDEN_RATIO, Score};
use crate::Budget;
use crate::platform::SharedWord;

/// Results of past searches, to [keep](super::AlphaBeta::table) from one move of a game to the next.
///
/// It starts empty and doubles as a search fills it, so a short search pays for no large table. It
/// stays within its [own limit](Self::with_max_bytes) and the search's, or 64 MiB if there is
/// neither. Beside that, it keeps 160 KiB of move history for the calling thread.
pub struct Table<M> {
    pub(super) entries: Entries,
    pub(super) histories: Vec<History>,
    max_bytes: Option<usize>,
    moves: PhantomData<M>,
}

impl<M> Default for Table<M> {
    fn default() -> Self {
        Self {
            entries: Entries::default(),
            histories: Vec::new(),
            max_bytes: None,
            moves: PhantomData,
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
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty table whose positions take at most this many bytes, however many threads share it.
    pub fn with_max_bytes(bytes: usize) -> Self {
        Self {
            max_bytes: Some(bytes),
            ..Self::default()
        }
    }

    /// The memory that its positions take now.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries.buckets)
    }

    /// Readies the table for a new search, with a history for each of the `threads` that fits.
    /// The further threads get at most half of `max_memory`, and the positions the rest.
    pub(super) fn begin(&mut self, max_memory: Option<usize>, threads: usize) {
        let threads = threads.min(1 + max_memory.unwrap_or(usize::MAX) / 2 / THREAD_BYTES);
        let left = max_memory.map(|bytes| bytes - (threads - 1) * THREAD_BYTES);
        let max_bytes = left.into_iter().chain(self.max_bytes).min();
        self.entries.begin(max_bytes.unwrap_or(DEFAULT_BYTES));
        self.histories.iter_mut().for_each(History::fade);
        self.histories.resize_with(threads, History::default);
    }
}

const DEFAULT_BYTES: usize = 64 << 20;
/// What each further thread needs for its history, its game and its stack.
const THREAD_BYTES: usize = 1 << 20;
const MIN_BUCKETS: usize = 256;
/// Searches are numbered modulo this, to tell the entries of this one from older ones.
const AGES: u8 = 32;

/// What is known of one position.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) best: MoveHash,
    /// Distances count from the entry's own position.
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: u8,
    /// No estimate went into the score, so it holds at any depth.
    pub(super) is_certain: bool,
}

/// How an entry's score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    /// Only the move is of use. An empty slot reads as this.
    Unknown,
    Lower,
    Upper,
    Exact,
}

impl Entry {
    /// Whether the true score is at least the entry's.
    pub(super) fn is_lower_bound(self) -> bool {
        matches!(self.bound, Bound::Lower | Bound::Exact)
    }

    /// Whether the true score is at most the entry's.
    pub(super) fn is_upper_bound(self) -> bool {
        matches!(self.bound, Bound::Upper | Bound::Exact)
    }

    #[inline]
    fn pack(self, age: u8) -> u64 {
        let flags = age << 3 | u8::from(self.is_certain) << 2 | self.bound as u8;
        u64::from(self.score.to_bits()) << 32
            | u64::from(self.best.0) << 16
            | u64::from(self.depth) << 8
            | u64::from(flags)
    }

    /// The entry and its age.
    #[inline]
    fn unpack(bits: u64) -> (Self, u8) {
        let bounds = [Bound::Unknown, Bound::Lower, Bound::Upper, Bound::Exact];
        let entry = Self {
            best: MoveHash((bits >> 16) as u16),
            score: Score::from_bits((bits >> 32) as u32),
            bound: bounds[bits as usize & 3],
            depth: (bits >> 8) as u8,
            is_certain: bits & 4 != 0,
        };
        (entry, bits as u8 >> 3)
    }
}

#[derive(Clone, Default)]
struct Slot {
    entry: SharedWord,
    check: SharedWord,
}

impl Slot {
    /// The key, the entry and its age.
    #[inline]
    fn read(&self) -> (u64, Entry, u8) {
        let bits = self.entry.get();
        let (entry, age) = Entry::unpack(bits);
        (bits ^ self.check.get(), entry, age)
    }
}

type Bucket = [Slot; 2];

/// The part of a [`Table`] that threads share.
#[derive(Default)]
pub(super) struct Entries {
    /// A power of two of them, or none.
    buckets: Vec<Bucket>,
    max_buckets: usize,
    age: u8,
}

impl Entries {
    fn begin(&mut self, max_bytes: usize) {
        let fit = max_bytes / size_of::<Bucket>();
        self.max_buckets = fit.checked_ilog2().map_or(0, |bits| 1 << bits);
        self.age = (self.age + 1) % AGES;
        let length = self.buckets.len().max(MIN_BUCKETS).min(self.max_buckets);
        self.buckets.resize_with(length, Bucket::default);
        self.buckets.shrink_to_fit();
    }

    /// Doubles the table until it has a bucket for each of `nodes`, unless a limit comes first.
    pub(super) fn make_room(&mut self, nodes: u64, budget: &Budget) {
        while nodes > self.buckets.len() as u64 && self.buckets.len() < self.max_buckets {
            let length = self.buckets.len();
            if self.buckets.try_reserve_exact(length).is_err() {
                self.max_buckets = length;
                return;
            }
            // An index gains one high bit, so a copy puts each entry wherever it now belongs.
            let step = length.min(Budget::SLOTS_PER_CHECK);
            for start in (0..length).step_by(step) {
                if budget.check().is_err() {
                    return self.buckets.truncate(length);
                }
                self.buckets.extend_from_within(start..start + step);
            }
        }
    }

    #[inline]
    fn bucket(&self, key: u64) -> Option<&Bucket> {
        let hash = key.wrapping_mul(GOLDEN_RATIO).rotate_left(32) as usize;
        self.buckets.get(hash & self.buckets.len().wrapping_sub(1))
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let mut slots = self.bucket(key)?.iter().map(Slot::read);
        slots.find_map(|(stored, entry, _)| (stored == key).then_some(entry))
    }

    /// Stores an entry over that of the same position, or else the older or shallower of two.
    #[inline]
    pub(super) fn insert(&self, key: u64, mut entry: Entry) {
        let Some([first, second]) = self.bucket(key) else {
            return;
        };
        let worth = |slot: &Slot| {
            let (stored, old, age) = slot.read();
            u32::from(stored != key) << 9 | u32::from(age == self.age) << 8 | u32::from(old.depth)
        };
        let slot = core::cmp::min_by_key(first, second, |slot| worth(slot));
        let (stored, old, _) = slot.read();
        if stored == key && entry.best == MoveHash::NONE {
            entry.best = old.best;
        }
        let bits = entry.pack(self.age);
        slot.entry.set(bits);
        slot.check.set(bits ^ key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threads_and_the_positions_share_the_memory_limit() {
        for (mebibytes, threads) in [(0, 2), (1, 8), (4, 2), (16, 256), (1024, 256)] {
            let mut table = Table::<u8>::new();
            table.begin(Some(mebibytes << 20), threads);
            let further = (table.histories.len() - 1) * THREAD_BYTES;
            let positions = table.entries.max_buckets * size_of::<Bucket>();
            assert!(further + positions <= mebibytes << 20);
            assert!(positions >= mebibytes << 18);
        }
    }

    #[test]
    fn threads_take_nothing_from_the_limit_of_the_table_itself() {
        let mut table = Table::<u8>::with_max_bytes(1 << 20);
        table.begin(None, 8);
        assert_eq!(table.histories.len(), 8);
        assert_eq!(table.entries.max_buckets * size_of::<Bucket>(), 1 << 20);
    }
}
