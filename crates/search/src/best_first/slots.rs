//! From a state's hash to its record, in four bytes a slot.

use alloc::vec;
use alloc::vec::Vec;

use super::workspace::Id;

/// Linear probing over a power of two of slots, at most half of them full.
///
/// The bits of a slot that an id needs hold one more than the id, so that an empty slot is zero.
/// The others hold those bits of the hash, which rule out most states without a look at them.
#[derive(Debug)]
pub(super) struct Slots(Vec<u32>);

impl Slots {
    pub(super) const EMPTY: Self = Self(Vec::new());

    pub(super) fn new(len: usize) -> Self {
        Self(vec![0; len])
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The first id filed under `hash` that `holds` accepts.
    #[inline]
    pub(super) fn find(&self, hash: u32, holds: impl Fn(Id) -> bool) -> Option<Id> {
        let mask = self.mask();
        let mut at = hash & mask;
        while let Some(&slot @ 1..) = self.0.get(at as usize) {
            let id = (slot & mask) - 1;
            if slot ^ hash <= mask && holds(id) {
                return Some(id);
            }
            at = at.wrapping_add(1) & mask;
        }
        None
    }

    /// Files an id, which must be less than half the number of slots.
    #[inline]
    pub(super) fn insert(&mut self, hash: u32, id: Id) {
        let mask = self.mask();
        let mut at = hash & mask;
        while self.0[at as usize] != 0 {
            at = at.wrapping_add(1) & mask;
        }
        self.0[at as usize] = hash & !mask | (id + 1);
    }

    #[inline]
    fn mask(&self) -> u32 {
        self.0.len().wrapping_sub(1) as u32
    }
}
