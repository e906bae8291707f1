//! What searches have learnt about moves, whatever the position (Schaeffer 1989).
//!
//! A move has three records of how often it refuted a position: one for its player, one as the
//! answer to the last move, and one as the sequel to the player's own last move.

use alloc::boxed::Box;
use alloc::vec;
use core::hash::{Hash, Hasher};

use super::GOLDEN_RATIO;

/// A short hash that stands for a move in the history and the table. Moves that share one are only
/// tried in a worse order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct MoveHash(pub(super) u16);

impl MoveHash {
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn of(mv: impl Hash) -> Self {
        let mut hasher = MoveHasher(1);
        mv.hash(&mut hasher);
        Self(((hasher.finish() >> 48) as u16).max(1))
    }
}

/// Where the records of one position's moves lie: a move's hash is XORed with each of these.
#[derive(Clone, Copy)]
pub(super) struct Context([u16; 3]);

impl Context {
    #[inline]
    pub(super) fn new(ply: usize, last: MoveHash, before_last: MoveHash) -> Self {
        Self([
            [0, 0x5bd1][ply % 2],
            last.0.wrapping_mul(0x9e37) ^ 0x27d4,
            before_last.0.wrapping_mul(0xc2b3) ^ 0x85eb,
        ])
    }

    #[inline]
    fn slots(self, mv: MoveHash) -> [usize; 3] {
        let [player, answer, sequel] = self.0.map(|mask| usize::from(mask ^ mv.0));
        [PAIR_RECORDS + player / 4, answer, sequel]
    }
}

const PAIR_RECORDS: usize = 1 << 16;
const RECORDS: usize = PAIR_RECORDS + (1 << 14);
const MAX_RECORD: i32 = 8192;

/// The records of one thread, each within [`MAX_RECORD`] of zero.
pub(super) struct History(Box<[i16]>);

impl Default for History {
    fn default() -> Self {
        Self(vec![0; RECORDS].into())
    }
}

impl History {
    /// What a move's records add to its priority.
    #[inline]
    pub(super) fn bonus(&self, context: Context, mv: MoveHash) -> i32 {
        let records = &self.0[..RECORDS];
        let [player, answer, sequel] = context.slots(mv).map(|slot| i32::from(records[slot]));
        (player + answer + sequel) * 100 / MAX_RECORD
    }

    /// Notes whether a move refuted a position that was searched to `depth`.
    #[inline]
    pub(super) fn update(&mut self, context: Context, mv: MoveHash, depth: u32, refuted: bool) {
        let weight = (160 * depth as i32 - 60).clamp(0, 1400);
        let goal = if refuted { MAX_RECORD } else { -MAX_RECORD };
        for slot in context.slots(mv) {
            let record = &mut self.0[slot];
            *record += ((goal - i32::from(*record)) * weight / MAX_RECORD) as i16;
        }
    }

    /// Halves every record, so that those of the next search count for more.
    pub(super) fn fade(&mut self) {
        self.0.iter_mut().for_each(|record| *record /= 2);
    }
}

/// A hash that is the same in every run, so that node counts are too.
struct MoveHasher(u64);

impl Hasher for MoveHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = self.0.rotate_left(9) ^ u64::from(byte);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(GOLDEN_RATIO)
    }
}
