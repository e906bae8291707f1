//! What a table holds for one line.
//!
//! The distances of crossing lines differ by at most one. An entry says how each of them differs
//! from the line's own, so a search that knows a node's distance learns those of all its children
//! from one read of memory.

use deepen_search::blocks::prefetch;

use super::space::Shape;

/// A bit for each crossing line that is nearer the goal, and then one for each that is no farther.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry(u32);

impl Entry {
    /// The bytes that the entries of this many lines take. The lines must be a multiple of four.
    pub(super) fn bytes(shape: Shape, lines: usize) -> usize {
        lines / 4 * usize::from(shape.length)
    }

    /// The byte in which an entry starts, and the bit.
    #[inline(always)]
    fn place(shape: Shape, index: u32) -> (usize, u32) {
        let bit = u64::from(index) * 2 * u64::from(shape.length);
        ((bit / 8) as usize, (bit % 8) as u32)
    }

    #[inline(always)]
    pub(super) fn prefetch(entries: &[u8], shape: Shape, index: u32) {
        prefetch(entries.as_ptr().wrapping_add(Self::place(shape, index).0));
    }

    /// `entries` must go on for three bytes after the last. Bits of later entries may come along.
    #[inline(always)]
    pub(super) fn read(entries: &[u8], shape: Shape, index: u32) -> Self {
        let (byte, bit) = Self::place(shape, index);
        Self(match shape.length {
            // A wider read would now and then reach into a cache line that was not prefetched.
            4 => entries[byte].into(),
            _ => u32::from_le_bytes(entries[byte..][..4].as_chunks().0[0]) >> bit,
        })
    }

    /// Puts the entry in a place that holds zeros.
    #[inline(always)]
    pub(super) fn write(self, entries: &mut [u8], shape: Shape, index: u32) {
        let (byte, bit) = Self::place(shape, index);
        let count = (bit + 2 * u32::from(shape.length)).div_ceil(8) as usize;
        let bytes = entries[byte..][..count].iter_mut();
        (bytes.zip((self.0 << bit).to_le_bytes())).for_each(|(byte, bits)| *byte |= bits);
    }

    /// Notes how the crossing line with this number compares.
    #[inline(always)]
    pub(super) fn set(&mut self, shape: Shape, number: u8, is_nearer: bool, is_level: bool) {
        let no_farther = u32::from(is_nearer | is_level) << shape.length;
        self.0 |= (u32::from(is_nearer) | no_farther) << number;
    }

    /// The distance of the crossing line with this number, given the line's `own`.
    #[inline(always)]
    pub(super) fn distance(self, shape: Shape, own: u8, number: u8) -> u8 {
        let bits = self.0 >> number;
        (u32::from(own) + 1 - (bits & 1) - (bits >> shape.length & 1)) as u8
    }

    /// A bit for each crossing line whose distance is at most `most`. Higher bits mean nothing.
    #[inline(always)]
    pub(super) fn within(self, shape: Shape, own: u8, most: i32) -> u32 {
        let length = u32::from(shape.length);
        // Four sets in a row: no lines, the nearer ones, those no farther, and all.
        let sets = (u64::from(self.0) | u64::MAX << (2 * length)) << length;
        (sets >> (length * (most - i32::from(own) + 2).clamp(0, 3) as u32)) as u32
    }
}
