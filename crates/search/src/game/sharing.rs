//! How threads share a pass.
//!
//! Each searches the whole tree, and they share the table. A thread that comes to a move which
//! another is searching leaves it until last, by when the table usually has its score. This is
//! Weill's ABDADA (1996), with the moves under way in a small table of their own. The first thread
//! to finish ends the pass.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::GOLDEN_RATIO;
use super::history::MoveHash;

/// A shallower search is over too soon to be worth announcing.
const MIN_SHARED_DEPTH: u32 = 3;
const CLAIMS_A_THREAD: usize = 512;

/// What the threads of one pass tell each other.
pub(super) struct Sharing {
    /// Hashes of the moves under way. A thread on its own needs none.
    claims: Vec<AtomicU32>,
    is_finished: AtomicBool,
}

/// A move that this thread is searching, until this is dropped.
pub(super) struct Claim<'a>(&'a AtomicU32);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

impl Sharing {
    pub(super) fn new(threads: usize) -> Self {
        let slots = (0..CLAIMS_A_THREAD * (threads - 1)).map(|_| AtomicU32::new(0));
        Self {
            claims: slots.collect(),
            is_finished: AtomicBool::new(false),
        }
    }

    /// Whether moves are claimed at this depth.
    #[inline]
    pub(super) fn shares(&self, depth: u32) -> bool {
        !self.claims.is_empty() && depth >= MIN_SHARED_DEPTH
    }

    /// Claims a move of the position with this key, unless another thread has. A race or a
    /// collision here changes only the order of the work.
    pub(super) fn claim(&self, key: u64, mv: MoveHash) -> Option<Claim<'_>> {
        let hash = (key.rotate_left(16) ^ u64::from(mv.0)).wrapping_mul(GOLDEN_RATIO);
        let slot = &self.claims[(hash >> 32) as usize % self.claims.len()];
        let mark = hash as u32;
        (slot.load(Relaxed) != mark).then(|| {
            slot.store(mark, Relaxed);
            Claim(slot)
        })
    }

    pub(super) fn finish(&self) {
        self.is_finished.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn is_finished(&self) -> bool {
        self.is_finished.load(Relaxed)
    }
}
