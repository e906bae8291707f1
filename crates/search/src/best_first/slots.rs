//! From a state's hash to its record, in four bytes a slot.

use alloc::vec;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use crate::{Budget, Error, Stop};

/// The position of a record.
pub(crate) type Id = u32;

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
        if let Some(&last) = bytes.last_chunk().filter(|_| !rest.is_empty()) {
            self.write_u64(u64::from_le_bytes(last) >> (64 - 8 * rest.len()));
        } else if !rest.is_empty() {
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

/// Quadratic probing over a power of two of slots, about half of them full at most. Ids are given out in
/// order, from zero.
///
/// The bits of a slot that an id needs hold one more than the id, so that an empty slot is zero.
/// The others hold more of the hash, which rules out most states without a look at them.
#[derive(Debug)]
pub(super) struct Slots {
    slots: Vec<u32>,
    /// The hash of each id, so that growing looks at no state.
    hashes: Vec<u32>,
    /// The slots that are taking over, and how many ids they hold so far.
    larger: Vec<u32>,
    moved: usize,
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
        larger: Vec::new(),
        moved: 0,
    };

    #[inline]
    pub(super) fn memory(&self) -> usize {
        (self.slots.len() + self.hashes.len()) * size_of::<u32>()
    }

    /// The first id filed under `hash` that `holds` accepts.
    #[inline(always)]
    pub(super) fn find(&self, hash: u32, holds: impl Fn(Id) -> bool) -> Result<Id, Vacancy> {
        find(&self.slots, hash, holds)
    }

    /// Whether it is time to [`grow`](Self::grow).
    #[inline]
    pub(super) fn is_crowded(&self) -> bool {
        self.hashes.len() * 2 > self.slots.len()
    }

    /// Whether the slots must grow before the next [`fill`](Self::fill).
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.hashes.len() >= self.slots.len() - self.slots.len() / 8
    }

    /// Files the next id.
    #[inline]
    pub(super) fn fill(&mut self, vacancy: Vacancy) {
        self.hashes.push(vacancy.hash);
        self.slots[vacancy.at] = split(&self.slots, vacancy.hash).1 | self.hashes.len() as u32;
    }

    /// Grows by at most `spare` bytes. If `check` stops it, the old slots still serve, and the next
    /// call goes on from there.
    #[cold]
    pub(super) fn grow(
        &mut self,
        spare: usize,
        check: impl Fn() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.larger.is_empty() {
            // While the table is small and far from the limit, large steps save filing ids again.
            let is_small = cfg!(feature = "std") && self.slots.len() < (1 << 17).min(spare / 512);
            let len = (self.slots.len() * if is_small { 8 } else { 2 }).max(64);
            if len > spare / size_of::<u32>() || self.hashes.len() >= 1 << 31 {
                return Err(Stop::Memory);
            }
            (self.larger, self.moved) = (vec![0; len], 0);
            self.hashes.reserve_exact(len / 8 * 5 - self.hashes.len());
        }
        let larger = &mut self.larger[..];
        for chunk in self.hashes[self.moved..].chunks(Budget::SLOTS_PER_CHECK) {
            for (filled, &hash) in (self.moved as u32 + 1..).zip(chunk) {
                larger[vacancy(larger, hash).at] = split(larger, hash).1 | filled;
            }
            self.moved += chunk.len();
            if self.moved < self.hashes.len() {
                check()?;
            }
        }
        self.slots = core::mem::take(&mut self.larger);
        Ok(())
    }

    /// Where `old` is, now that the slots have grown.
    pub(super) fn relocate(&self, old: Vacancy) -> Vacancy {
        vacancy(&self.slots, old.hash)
    }
}

#[inline(always)]
fn find(slots: &[u32], hash: u32, holds: impl Fn(Id) -> bool) -> Result<Id, Vacancy> {
    let mask = slots.len().wrapping_sub(1);
    let ((mut at, tag), mut stride) = (split(slots, hash), 0);
    while let Some(&slot @ 1..) = slots.get(at) {
        let id = (slot ^ tag).wrapping_sub(1);
        if (id as usize) < mask && holds(id) {
            return Ok(id);
        }
        stride += 1;
        at = (at + stride) & mask;
    }
    Err(Vacancy { hash, at })
}

#[inline]
fn vacancy(slots: &[u32], hash: u32) -> Vacancy {
    find(slots, hash, |_| false).expect_err("nothing is accepted")
}

/// The first slot to probe, from the top of `hash`, and the rest of it moved above the ids.
#[inline]
fn split(slots: &[u32], hash: u32) -> (usize, u32) {
    let scaled = u64::from(hash) * slots.len() as u64;
    ((scaled >> 32) as usize, scaled as u32)
}

/// Gives states the numbers from zero up, in the order in which it first sees them.
pub(crate) struct Numbering<S> {
    pub(crate) states: Vec<S>,
    slots: Slots,
}

impl<S: Eq + Hash> Numbering<S> {
    pub(crate) fn new() -> Self {
        Self {
            states: Vec::new(),
            slots: Slots::EMPTY,
        }
    }

    pub(crate) fn number(&mut self, state: S) -> Result<usize, Error> {
        if self.slots.is_full() || self.slots.is_crowded() {
            self.slots
                .grow(isize::MAX as usize, || Ok(()))
                .map_err(|_| Error::OutOfMemory)?;
        }
        match self
            .slots
            .find(hash(&state), |id| self.states[id as usize] == state)
        {
            Ok(id) => Ok(id as usize),
            Err(vacancy) => {
                self.slots.fill(vacancy);
                self.states.push(state);
                Ok(self.states.len() - 1)
            }
        }
    }
}
