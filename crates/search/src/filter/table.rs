//! The transposition table: the least cost at which each state has been reached.
//!
//! A node is skipped if its state was reached more cheaply in any pass, or as cheaply in this one.
//! A cheapest path to a state is never skipped on the first ground, and on the second only for
//! another cheapest path, so forgetting an entry costs time and never an answer.

use alloc::vec::Vec;
use core::hash::Hash;
use core::num::NonZeroU32;

use crate::{Cost, Counts};

/// Open addressing with linear probing. It forgets nothing until it is half full at its greatest
/// size; from then on a state gets a short probe, and evicts the entry there that is worth least.
#[derive(Debug)]
pub(super) struct Table<S, C> {
    slots: Vec<Option<Entry<S, C>>>,
    len: usize,
    max_bytes: usize,
    /// What one slot costs, a state's own heap included.
    slot_bytes: usize,
    /// Set once the table can grow no further.
    crowded: bool,
    pass: NonZeroU32,
    keep_ties: bool,
}

#[derive(Debug)]
struct Entry<S, C> {
    state: S,
    g: C,
    /// The last pass to search below the state at this cost.
    pass: NonZeroU32,
}

impl<S: Clone + Eq + Hash, C: Cost> Table<S, C> {
    const MIN_SLOTS: usize = 64;
    const GROWTH: usize = 4;
    const SHORT_PROBE: usize = 2;

    pub(super) fn new(max_bytes: usize) -> Self {
        Self {
            slots: Vec::new(),
            len: 0,
            max_bytes,
            slot_bytes: size_of::<Option<Entry<S, C>>>(),
            crowded: false,
            pass: NonZeroU32::MIN,
            keep_ties: false,
        }
    }

    pub(super) fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    pub(super) fn memory(&self) -> usize {
        self.slots.len() * self.slot_bytes
    }

    pub(super) fn begin(&mut self, pass: u64, keep_ties: bool) {
        self.pass = NonZeroU32::new(pass as u32).unwrap_or(NonZeroU32::MAX);
        self.keep_ties = keep_ties;
    }

    /// Whether a node of `state` at cost `g` may be skipped.
    pub(super) fn covers(&self, hash: u64, state: &S, g: C) -> bool {
        let entry = self
            .slot_for(hash, state)
            .and_then(|at| self.slots[at].as_ref());
        entry.is_some_and(|entry| entry.state == *state && self.outranks(entry, g))
    }

    /// Records a node of `state` at cost `g` and returns true, unless it may be skipped.
    #[inline]
    pub(super) fn visit(
        &mut self,
        hash: u64,
        state: &S,
        g: C,
        heap_bytes: usize,
        counts: &mut Counts,
    ) -> bool {
        if !self.crowded && self.len * 2 >= self.slots.len() {
            self.grow(heap_bytes);
        }
        let Some(at) = self.slot_for(hash, state) else {
            return true;
        };
        let pass = self.pass;
        match &self.slots[at] {
            Some(entry) if entry.state != *state => {}
            Some(entry) if self.outranks(entry, g) => return false,
            Some(entry) => counts.reexpanded += u64::from(entry.pass == pass && g < entry.g),
            None => self.len += 1,
        }
        match &mut self.slots[at] {
            Some(entry) => {
                entry.state.clone_from(state);
                (entry.g, entry.pass) = (g, pass);
            }
            empty => {
                *empty = Some(Entry {
                    state: state.clone(),
                    g,
                    pass,
                })
            }
        }
        true
    }

    #[inline]
    fn outranks(&self, entry: &Entry<S, C>, g: C) -> bool {
        if self.keep_ties {
            g > entry.g.last_tie()
        } else {
            g > entry.g || (g == entry.g && entry.pass == self.pass)
        }
    }

    /// The slot that holds `state`, or else the one to put it in; `None` if there are no slots.
    #[inline]
    fn slot_for(&self, hash: u64, state: &S) -> Option<usize> {
        let slots = self.slots.len();
        let probe = if self.crowded {
            Self::SHORT_PROBE.min(slots)
        } else {
            slots
        };
        let mut at = ((u128::from(hash) * slots as u128) >> 64) as usize;
        let mut victim: Option<(usize, C)> = None;
        for _ in 0..probe {
            match &self.slots[at] {
                Some(entry) if entry.state != *state => {
                    // The deeper a state lies, the less there is below it to save.
                    if victim.is_none_or(|(_, g)| entry.g > g) {
                        victim = Some((at, entry.g));
                    }
                }
                _ => return Some(at),
            }
            at = if at + 1 == slots { 0 } else { at + 1 };
        }
        victim.map(|(at, _)| at)
    }

    /// Moves to the next of the sizes that lead, by factors of `GROWTH`, to the greatest.
    #[cold]
    fn grow(&mut self, heap_bytes: usize) {
        self.slot_bytes = self
            .slot_bytes
            .max(size_of::<Option<Entry<S, C>>>() + heap_bytes);
        // The old slots and the new ones exist together for a moment.
        let most = self.max_bytes / self.slot_bytes;
        let mut slots = most - most / (Self::GROWTH + 1);
        while slots / Self::GROWTH > self.slots.len().max(Self::MIN_SLOTS) {
            slots /= Self::GROWTH;
        }
        let mut larger = Vec::new();
        if slots <= self.slots.len() || larger.try_reserve_exact(slots).is_err() {
            self.crowded = true;
            return;
        }
        larger.resize_with(slots, || None);
        for entry in core::mem::replace(&mut self.slots, larger)
            .into_iter()
            .flatten()
        {
            if let Some(at) = self.slot_for(super::hash(&entry.state), &entry.state) {
                self.slots[at] = Some(entry);
            }
        }
    }
}
