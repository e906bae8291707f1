//! How a probe narrows a pass: the moves that a node must have to spare.
//!
//! Of two boards with one estimate, the one whose distance lies with a few far tiles is usually
//! further from the goal, since each long way crosses many others. The *penalty* for far tiles measures that, in quarters
//! of a move: each tile adds `d² - 2d` for the `d` rows that it is from home, and likewise for the
//! columns. A node needs a move to spare for every four that its penalty exceeds the allowance.
//!
//! Penalties and allowances are bytes that wrap, as only their difference counts.

use fearless_simd::prelude::*;

use super::lanes::{Lanes, Lut};

/// The penalty that is allowed, for each number of moves left.
#[derive(Debug)]
pub(super) struct Margins {
    pub(super) allowances: Vec<u8>,
    /// The same, 32 at a time.
    tables: Vec<Lut>,
}

impl Margins {
    /// From the allowances for 0 moves left and upwards. Without any, nothing is narrowed.
    pub(super) fn new(allowances: &[u8]) -> Option<Self> {
        let table = |some: &[u8]| Lut::from_fn(|n| some.get(n).copied().unwrap_or(0));
        (!allowances.is_empty()).then(|| Self {
            allowances: allowances.into(),
            tables: allowances.chunks(32).take(8).map(table).collect(),
        })
    }

    /// The moves to spare that a child with this `penalty` needs, if its parent has `left` to go.
    pub(super) fn of(&self, penalty: i32, left: u32) -> u32 {
        let allowance = self.allowances.get(left as usize).copied().unwrap_or(0);
        ((penalty as u8).wrapping_sub(allowance) as i8).max(0) as u32 / 4
    }

    /// [`of`](Self::of), for a vector of nodes.
    #[inline(always)]
    pub(super) fn of_each<S: Simd, V: Lanes<S>>(&self, penalty: V, left: V) -> V {
        let zero = V::simd_from(penalty.token(), 0);
        let mut allowance = zero;
        for (table, number) in self.tables.iter().zip(0..) {
            let is_this = (left >> 5).simd_eq(V::simd_from(penalty.token(), number));
            allowance = is_this.select((left & 31).look_up::<32>(table), allowance);
        }
        let excess = penalty - allowance;
        excess.simd_lt(128).select(excess >> 2, zero)
    }
}

/// What a tile adds to the penalty for being `distance` rows, or columns, from its home.
pub(super) fn penalty(distance: u8) -> i32 {
    i32::from(distance) * (i32::from(distance) - 2)
}
