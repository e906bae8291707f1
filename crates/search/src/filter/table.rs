//! The transposition table: the least cost at which each state has been reached.
//!
//! A node is skipped if its state was reached more cheaply in any pass, or as cheaply in this one.
//! A cheapest path to a state is never skipped on the first ground, and on the second only for
//! another cheapest path, so forgetting an entry costs time and never an answer.

use alloc::vec::Vec;
use core::hash::Hash;
use core::hint::select_unpredictable;
use core::num::NonZeroU32;

use crate::{Budget, Cost, Counts};

/// Open addressing with linear probing. It forgets nothing while it is less than half full; after
/// that, unless it grows, a state gets a short probe and evicts the entry there that is worth least.
#[derive(Debug)]
pub(super) struct Table<S, C> {
    pub(super) max_bytes: usize,
    pub(super) growth: Growth,
    slots: Vec<Option<Entry<S, C>>>,
    len: usize,
    /// What one slot costs, a state's own heap included.
    slot_bytes: usize,
    /// Visits and hits since the table last grew.
    visits: usize,
    hits: usize,
    /// The number of visits at which to think again about growing.
    next_review: usize,
    pass: Stamp,
    keep_ties: bool,
}

/// When a table that is half full grows, if it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Growth {
    WhenFull,
    /// A probe that misses the processor's cache costs as much as several nodes of a cheap
    /// problem. So a large table has to be earned: by many hits, or by a very long search.
    WhenItPays,
}

#[derive(Debug)]
struct Entry<S, C> {
    state: S,
    g: C,
    stamp: Stamp,
}

/// The last pass to search below a state at its cost or, with the top bit set, the number of
/// solutions that a listing pass found there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp(NonZeroU32);

impl Stamp {
    const FINISHED: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

    fn pass(number: u64) -> Self {
        let wrapped = number % u64::from(Self::FINISHED.get() - 1);
        Self(NonZeroU32::MIN.saturating_add(wrapped as u32))
    }

    /// `None` if the number does not fit. It is then added up again from those of the children.
    fn finished(solutions: u64) -> Option<Self> {
        let fits = solutions < Self::FINISHED.get().into();
        fits.then(|| Self(Self::FINISHED | solutions as u32))
    }

    fn solutions(self) -> Option<u64> {
        (self.0.get().checked_sub(Self::FINISHED.get())).map(u64::from)
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Table<S, C> {
    const MIN_SLOTS: usize = 64;
    const FACTOR: usize = 4;
    const SHORT_PROBE: usize = 2;
    /// A table may grow freely until it has this many bytes, and so stays in a level-2 cache.
    const SMALL: usize = 256 << 10;
    /// It earns its growth with a hit in this many visits,
    const VISITS_PER_HIT: usize = 8;
    /// or with this many visits for each slot.
    const VISITS_PER_SLOT: usize = 256;

    pub(super) fn new(max_bytes: usize, growth: Growth) -> Self {
        Self {
            max_bytes,
            growth,
            slots: Vec::new(),
            len: 0,
            slot_bytes: size_of::<Option<Entry<S, C>>>(),
            visits: 0,
            hits: 0,
            next_review: 0,
            pass: Stamp::pass(0),
            keep_ties: false,
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.slots.len() * self.slot_bytes
    }

    pub(super) fn begin(&mut self, pass: u64, keep_ties: bool) {
        let pass = Stamp::pass(pass);
        if self.keep_ties && pass != self.pass {
            // The numbers of solutions hold only under the bound that they were found with.
            *self = Self::new(self.max_bytes, self.growth);
        }
        (self.pass, self.keep_ties) = (pass, keep_ties);
    }

    /// The number of solutions below `state` at cost `g`, if this pass has found it.
    pub(super) fn solutions(&mut self, hash: u64, state: &S, g: C) -> Option<u64> {
        self.entry_at(hash, state, g)?.stamp.solutions()
    }

    /// Keeps the number of solutions below `state` at cost `g`, if the state is still held.
    pub(super) fn finish(&mut self, hash: u64, state: &S, g: C, solutions: u64) {
        if let Some((entry, stamp)) = self
            .entry_at(hash, state, g)
            .zip(Stamp::finished(solutions))
        {
            entry.stamp = stamp;
        }
    }

    /// Counts a node that was skipped on the table's word.
    #[inline]
    pub(super) fn hit(&mut self, counts: &mut Counts) {
        self.hits = self.hits.saturating_add(1);
        counts.cache_hits += 1;
    }

    fn entry_at(&mut self, hash: u64, state: &S, g: C) -> Option<&mut Entry<S, C>> {
        let at = self.find(hash, state).ok()?;
        (self.slots[at].as_mut()).filter(|entry| g <= entry.g.last_tie() && entry.g <= g.last_tie())
    }

    /// Whether a node of `state` at cost `g` may be skipped.
    pub(super) fn covers(&self, hash: u64, state: &S, g: C) -> bool {
        let entry = self
            .find(hash, state)
            .ok()
            .and_then(|at| self.slots[at].as_ref());
        entry.is_some_and(|entry| entry.outranks(g, self.pass, self.keep_ties))
    }

    /// Grows the table, if it may and should, for states that own `heap_bytes` each.
    #[inline]
    pub(super) fn make_room(&mut self, heap_bytes: usize, budget: &Budget) {
        if self.is_crowded() && self.visits >= self.next_review {
            self.review(heap_bytes, budget);
        }
    }

    /// Records a node of `state` at cost `g` and returns true, unless it may be skipped.
    #[inline]
    pub(super) fn visit(&mut self, hash: u64, state: &S, g: C, counts: &mut Counts) -> bool {
        self.visits = self.visits.saturating_add(1);
        let (pass, found) = (self.pass, self.find(hash, state));
        match self.slots.get_mut(found.unwrap_or_else(|vacancy| vacancy)) {
            Some(Some(entry)) => {
                if found.is_err() {
                    entry.state.clone_from(state);
                } else if entry.outranks(g, pass, self.keep_ties) {
                    self.hit(counts);
                    return false;
                } else if entry.stamp == pass && g < entry.g {
                    counts.reexpanded += 1;
                }
                (entry.g, entry.stamp) = (g, pass);
            }
            Some(empty) => {
                *empty = Some(Entry {
                    state: state.clone(),
                    g,
                    stamp: pass,
                });
                self.len += 1;
            }
            None => {}
        }
        true
    }

    #[inline]
    fn is_crowded(&self) -> bool {
        self.len * 2 >= self.slots.len()
    }

    /// The slot that holds `state`, or else the one to put it in, if the table has any.
    #[inline]
    fn find(&self, hash: u64, state: &S) -> Result<usize, usize> {
        let slots = self.slots.len();
        let probe = if self.is_crowded() {
            Self::SHORT_PROBE
        } else {
            slots
        };
        let mut at = ((u128::from(hash) * slots as u128) >> 64) as usize;
        let (mut victim, mut deepest) = (at, C::ZERO);
        for _ in 0..probe {
            let Some(Some(entry)) = self.slots.get(at) else {
                return Err(at);
            };
            if entry.state == *state {
                return Ok(at);
            }
            // The deeper a state lies, the less there is below it to save.
            (victim, deepest) =
                select_unpredictable(entry.g > deepest, (at, entry.g), (victim, deepest));
            at = if at + 1 == slots { 0 } else { at + 1 };
        }
        Err(victim)
    }

    #[cold]
    fn review(&mut self, heap_bytes: usize, budget: &Budget) {
        self.slot_bytes = self
            .slot_bytes
            .max(size_of::<Option<Entry<S, C>>>() + heap_bytes);
        let earned = self.memory() < Self::SMALL
            || self.hits >= self.visits / Self::VISITS_PER_HIT
            || self.slots.len() <= self.visits / Self::VISITS_PER_SLOT;
        self.next_review = self
            .visits
            .saturating_add(self.slots.len().max(Self::MIN_SLOTS));
        let slots = self.next_size();
        if slots <= self.slots.len() {
            self.next_review = usize::MAX;
        } else if earned || self.growth == Growth::WhenFull {
            self.grow_to(slots, budget);
        }
    }

    /// The next of the sizes that lead, by equal factors, to the greatest.
    fn next_size(&self) -> usize {
        // The old slots and the new ones exist together for a moment.
        let most = self.max_bytes / self.slot_bytes;
        let mut slots = most - most / (Self::FACTOR + 1);
        while slots / Self::FACTOR > self.slots.len().max(Self::MIN_SLOTS) {
            slots /= Self::FACTOR;
        }
        slots
    }

    /// A large table takes long to grow, so this gives way to the limits; any entry may be lost.
    fn grow_to(&mut self, slots: usize, budget: &Budget) {
        let mut larger = Vec::new();
        while larger.len() < slots {
            if budget.check().is_err() || larger.try_reserve_exact(slots - larger.len()).is_err() {
                return;
            }
            larger.resize_with(slots.min(larger.len() + Budget::SLOTS_PER_CHECK), || None);
        }
        (self.len, self.visits, self.hits, self.next_review) = (0, 0, 0, 0);
        for chunk in core::mem::replace(&mut self.slots, larger).chunks_mut(Budget::SLOTS_PER_CHECK)
        {
            for entry in chunk.iter_mut().filter_map(Option::take) {
                let (Ok(at) | Err(at)) = self.find(super::hash(&entry.state), &entry.state);
                self.len += usize::from(self.slots[at].replace(entry).is_none());
            }
            if budget.check().is_err() {
                return;
            }
        }
    }
}

impl<S, C: Cost> Entry<S, C> {
    /// Whether a node of this state at cost `g` adds nothing to the pass.
    #[inline]
    fn outranks(&self, g: C, pass: Stamp, keep_ties: bool) -> bool {
        if keep_ties {
            g > self.g.last_tie()
        } else {
            g > self.g || (g == self.g && self.stamp == pass)
        }
    }
}
