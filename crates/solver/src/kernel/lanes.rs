//! Vectors of bytes, and the arrays that they are loaded from.

use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;

/// The most nodes that are worked on together. A byte can number them.
pub(super) const BLOCK: usize = 256;
/// The most lanes in a vector.
pub(super) const WIDEST: usize = 64;

/// One byte for each of 32 or more nodes.
pub(super) trait Lanes<S: Simd>: SimdInt<S, Element = u8, ByteVector = Self> {
    #[inline(always)]
    fn load(simd: S, bytes: &[u8], at: usize) -> Self {
        Self::from_slice(simd, &bytes[at..][..Self::LEN])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], at: usize) {
        self.store_slice(&mut bytes[at..][..Self::LEN]);
    }

    /// The entry of `table` for each lane, which must be below `ENTRIES`. The fewer there are, the
    /// fewer instructions this takes on narrow vectors.
    #[inline(always)]
    fn look_up<const ENTRIES: usize>(self, table: &Lut) -> Self {
        let simd = self.token();
        if ENTRIES <= 16 {
            let block = Self::Block::from_slice(simd, &table[..16]);
            Self::block_splat(block).swizzle_dyn_within_blocks(self)
        } else if ENTRIES <= Self::LEN {
            Self::load(simd, table, 0).swizzle_dyn(self)
        } else {
            Self::load(simd, table, 0).concat_swizzle_dyn(Self::load(simd, table, Self::LEN), self)
        }
    }
}

impl<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>> Lanes<S> for V {}

/// Work that is written once and compiled for each instruction set.
pub(super) trait Vectorised {
    type Output;

    /// Must be inlined always, with all that it calls, to get the instruction set of its caller.
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) -> Self::Output;
}

/// An array that starts on a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Aligned<T, const N: usize>(pub(super) [T; N]);

/// A byte for each node of a block.
pub(super) type Plane = Aligned<u8, BLOCK>;
/// A function of the numbers below 64.
pub(super) type Lut = Aligned<u8, WIDEST>;

impl Lut {
    pub(super) fn from_fn(entry: impl Fn(usize) -> u8) -> Self {
        Self(std::array::from_fn(entry))
    }
}

impl<T: Copy + Default, const N: usize> Default for Aligned<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<T, const N: usize> Deref for Aligned<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Aligned<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// The number of each node of a block.
pub(super) static NUMBERS: Plane = {
    let mut numbers = [0; BLOCK];
    let mut n = 0;
    while n < BLOCK {
        numbers[n] = n as u8;
        n += 1;
    }
    Aligned(numbers)
};

/// From the number of a bit to its value.
pub(super) static BITS: Lut = {
    let mut bits = [0; WIDEST];
    let mut n = 0;
    while n < 8 {
        bits[n] = 1 << n;
        n += 1;
    }
    Aligned(bits)
};

/// Where each vector of a block of `nodes` begins.
#[inline(always)]
pub(super) fn vectors<S: Simd, V: Lanes<S>>(nodes: usize) -> impl Iterator<Item = usize> {
    (0..nodes.div_ceil(V::LEN)).map(|n| n * V::LEN % BLOCK)
}
