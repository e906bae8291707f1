//! From a state's hash to its record, in four bytes a slot.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use super::workspace::{Id, grown};
use crate::{Budget, Stop};

/// A hash that is linear in the fields of a state.
///
/// The states of most graphs lie on a lattice: coordinates, counters, node numbers. A linear hash
/// spreads a lattice more evenly than chance would, so that few lookups need a second probe.
#[inline]
pub(super) fn hash(state: &impl Hash) -> u32 {
    let mut hasher = Linear(0);
    state.hash(&mut hasher);
    (hasher.finish() >> 32) as u32
}

struct Linear(u64);

impl Linear {
    /// Of 1,500 random odd numbers, one with the fewest collisions on boxes of 1 to 3 dimensions.
    const MULTIPLIER: u64 = 0xae45_f706_6f0f_fad3;
}

impl Hasher for Linear {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
        }
        if !rest.is_empty() {
            self.write_u64(
                rest.iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            );
        }
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        // A product carries bits only upwards, so those at the top are brought down first.
        self.0 = (self.0.wrapping_add(word ^ word >> 32)).wrapping_mul(Self::MULTIPLIER);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// Quadratic probing over a power of two of slots, at most half of them full. Ids are given out in
/// order, from zero.
///
/// The bits of a slot that an id needs hold one more than the id, so that an empty slot is zero.
/// The others hold more of the hash, which rules out most states without a look at them.
#[derive(Debug)]
pub(super) struct Slots {
    slots: Vec<u32>,
    /// The hash of each id, so that growing looks at no state.
    hashes: Vec<u32>,
}

/// Where to file a hash that was not found.
#[derive(Clone, Copy)]
pub(super) struct Vacancy {
    hash: u32,
    at: usize,
}

impl Slots {
    pub(super) const EMPTY: Self = Self {
        slots: Vec::new(),
        hashes: Vec::new(),
    };

    #[inline]
    pub(super) fn memory(&self) -> usize {
        (self.slots.len() + self.hashes.len()) * size_of::<u32>()
    }

    /// The first id filed under `hash` that `holds` accepts.
    #[inline(always)]
    pub(super) fn find(&self, hash: u32, holds: impl Fn(Id) -> bool) -> Result<Id, Vacancy> {
        let mask = self.slots.len().wrapping_sub(1);
        let ((mut at, tag), mut stride) = (self.split(hash), 0);
        while let Some(&slot @ 1..) = self.slots.get(at) {
            let id = (slot ^ tag).wrapping_sub(1);
            if (id as usize) < mask && holds(id) {
                return Ok(id);
            }
            stride += 1;
            at = (at + stride) & mask;
        }
        Err(Vacancy { hash, at })
    }

    /// Whether the slots must [`grow`](Self::grow) before the next [`fill`](Self::fill).
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.hashes.len() * 2 >= self.slots.len()
    }

    /// Files the next id.
    #[inline]
    pub(super) fn fill(&mut self, vacancy: Vacancy) {
        self.hashes.push(vacancy.hash);
        self.slots[vacancy.at] = self.split(vacancy.hash).1 | self.hashes.len() as u32;
    }

    /// Grows by at most `spare` bytes, and returns where `vacancy` has moved to.
    #[cold]
    pub(super) fn grow(
        &mut self,
        vacancy: Vacancy,
        spare: usize,
        budget: &Budget,
    ) -> Result<Vacancy, Stop> {
        let len = grown::<u64>(self.slots.len(), spare).max(64);
        if len - self.slots.len() > spare / size_of::<u32>() {
            return Err(Stop::Memory);
        }
        self.slots = Vec::new();
        self.slots = vec![0; len];
        self.hashes.reserve_exact(len / 2 - self.hashes.len());
        for (filled, &hash) in (1..).zip(&self.hashes) {
            if (filled as usize).is_multiple_of(Budget::SLOTS_PER_CHECK) {
                budget.check()?;
            }
            let at = self.vacancy(hash).at;
            self.slots[at] = self.split(hash).1 | filled;
        }
        Ok(self.vacancy(vacancy.hash))
    }

    #[inline]
    fn vacancy(&self, hash: u32) -> Vacancy {
        self.find(hash, |_| false).expect_err("nothing is accepted")
    }

    /// The first slot to probe, from the top of `hash`, and the rest of it moved above the ids.
    #[inline]
    fn split(&self, hash: u32) -> (usize, u32) {
        let scaled = u64::from(hash) * self.slots.len() as u64;
        ((scaled >> 32) as usize, scaled as u32)
    }
}
