//! The transposition table: the least cost at which each state has been reached.
//!
//! A node is skipped if its state was reached more cheaply in any pass, or as cheaply in this one.
//! A cheapest path to a state is never skipped on the first ground, and on the second only for
//! another cheapest path, so forgetting an entry costs time and never an answer.

use alloc::vec::Vec;
use core::hash::Hash;
use core::hint::select_unpredictable;

use super::entry::{Entry, Mark, Solutions, extra_hash};
use crate::{Budget, Cost, Counts, Stop};

/// Open addressing with linear probing. It forgets nothing while it is less than half full; after
/// that, unless it grows, a state gets a short probe and evicts the entry there that is worth least.
#[derive(Debug)]
pub(super) struct Table<S, C> {
    pub(super) max_bytes: usize,
    pub(super) growth: Growth,
    /// At least what any state has owned on the heap.
    pub(super) heap_bytes: usize,
    slots: Vec<Option<Entry<S, C>>>,
    len: usize,
    /// While the table grows, the number of slots that it is to have.
    target: usize,
    /// While it grows, first the new slots that are being emptied, and then the old ones.
    spare: Vec<Option<Entry<S, C>>>,
    /// The numbers of solutions that do not fit in a [`Mark`].
    large: Vec<u64>,
    /// Visits and hits since the table last grew.
    visits: usize,
    hits: usize,
    /// The number of visits at which to think again about growing.
    next_growth_check: usize,
    pass: Mark,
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

    #[inline]
    pub(super) fn new(max_bytes: usize, growth: Growth) -> Self {
        Self {
            max_bytes,
            growth,
            heap_bytes: 0,
            slots: Vec::new(),
            len: 0,
            target: 0,
            spare: Vec::new(),
            large: Vec::new(),
            visits: 0,
            hits: 0,
            next_growth_check: 0,
            pass: Mark::pass(0),
            keep_ties: false,
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.slots.len() * self.slot_bytes() + size_of_val(&self.large[..])
    }

    fn slot_bytes(&self) -> usize {
        size_of::<Option<Entry<S, C>>>() + self.heap_bytes
    }

    #[cold]
    fn forget(&mut self) {
        *self = Self {
            heap_bytes: self.heap_bytes,
            pass: self.pass,
            keep_ties: self.keep_ties,
            ..Self::new(self.max_bytes, self.growth)
        };
    }

    #[inline]
    pub(super) fn begin(&mut self, pass: u64, keep_ties: bool) {
        let pass = Mark::pass(pass);
        // The numbers of solutions hold only under the bound that they were found with, and a table
        // that was left half grown may hold a state twice.
        if self.keep_ties && pass != self.pass || self.target > 0 {
            self.forget();
        }
        (self.pass, self.keep_ties) = (pass, keep_ties);
    }

    /// Allows for a state that owns `heap_bytes`. If the table could not hold states so large
    /// within its limit, it begins again with fewer slots.
    #[inline]
    pub(super) fn allow_for(&mut self, heap_bytes: usize) {
        if heap_bytes > self.heap_bytes {
            // The margin keeps this rare when states grow steadily.
            self.heap_bytes = heap_bytes.max(self.heap_bytes + self.heap_bytes / 8);
            if self.memory() > self.max_bytes {
                self.forget();
            }
        }
    }

    /// The number of solutions below `state` at cost `g`, if this pass has found it.
    pub(super) fn solutions(&self, hash: u64, state: &S, g: C) -> Option<u64> {
        let mut entry = self.get(self.find(hash, state))?;
        if entry.g < g && g <= entry.g.last_tie() {
            entry = self.get(self.find_extra(hash, state, g))?;
        }
        match entry.mark.solutions().filter(|_| entry.g == g)? {
            Solutions::Small(number) => Some(number.into()),
            Solutions::Large(index) => Some(self.large[index as usize]),
        }
    }

    /// Keeps the number of solutions below `state` at cost `g`, if the state is still held.
    pub(super) fn finish(&mut self, hash: u64, state: &S, g: C, solutions: u64) {
        let solutions = match u32::try_from(solutions) {
            Ok(number) if number < Mark::LIMIT => Solutions::Small(number),
            _ => self.push_large(solutions),
        };
        let Ok(at) = self.find(hash, state) else {
            return;
        };
        if let Some(entry) = self.slots[at].as_mut().filter(|entry| entry.g == g) {
            entry.mark = Mark::finished(solutions, false);
        } else {
            let (Ok(at) | Err(at)) = self.find_extra(hash, state, g);
            let (state, mark) = (state.clone(), Mark::finished(solutions, true));
            self.put(at, Entry { state, g, mark });
        }
    }

    fn push_large(&mut self, solutions: u64) -> Solutions {
        // Numbers stay when their entries are evicted, so now and then they must all go.
        if self.large.len() > (self.slots.len() / 2).min(Mark::LIMIT as usize - 1) {
            self.large.clear();
            for entry in self.slots.iter_mut().flatten() {
                if let Some(Solutions::Large(_)) = entry.mark.solutions() {
                    entry.mark = entry.mark.unfinished();
                }
            }
        }
        self.large.push(solutions);
        Solutions::Large(self.large.len() as u32 - 1)
    }

    /// Counts a node that was skipped because of the table.
    #[inline]
    pub(super) fn hit(&mut self, counts: &mut Counts) {
        self.hits = self.hits.saturating_add(1);
        counts.cache_hits += 1;
    }

    /// Whether a node of `state` at cost `g` may be skipped.
    #[inline]
    pub(super) fn covers(&self, hash: u64, state: &S, g: C) -> bool {
        let entry = self.get(self.find(hash, state));
        entry.is_some_and(|entry| entry.outranks(g, self.pass, self.keep_ties))
    }

    /// Records a node of `state` at cost `g` and returns true, unless it may be skipped.
    #[inline]
    pub(super) fn visit(&mut self, hash: u64, state: &S, g: C, counts: &mut Counts) -> bool {
        self.visits = self.visits.saturating_add(1);
        let (mark, found) = (self.pass, self.find(hash, state));
        match self.slots.get_mut(found.unwrap_or_else(|vacancy| vacancy)) {
            Some(Some(entry)) => {
                if found.is_err() {
                    entry.state.clone_from(state);
                } else if entry.outranks(g, mark, self.keep_ties) {
                    self.hit(counts);
                    return false;
                } else if g > entry.g {
                    // The cost only ties. Were it stored, the next tie would be measured from it.
                    return true;
                } else if entry.mark == mark && g < entry.g {
                    counts.reexpanded += 1;
                }
                (entry.g, entry.mark) = (g, mark);
            }
            Some(empty) => {
                let state = state.clone();
                *empty = Some(Entry { state, g, mark });
                self.len += 1;
            }
            None => {}
        }
        true
    }

    fn put(&mut self, at: usize, entry: Entry<S, C>) {
        self.len += usize::from(self.slots[at].replace(entry).is_none());
    }

    #[inline]
    fn get(&self, found: Result<usize, usize>) -> Option<&Entry<S, C>> {
        self.slots[found.ok()?].as_ref()
    }

    #[inline]
    fn is_crowded(&self) -> bool {
        self.len * 2 >= self.slots.len()
    }

    #[inline]
    fn find(&self, hash: u64, state: &S) -> Result<usize, usize> {
        self.probe(hash, |it| it.state == *state && !it.mark.is_extra())
    }

    fn find_extra(&self, hash: u64, state: &S, g: C) -> Result<usize, usize> {
        let is_it = |it: &Entry<S, C>| it.mark.is_extra() && it.g == g && it.state == *state;
        self.probe(extra_hash(hash, g), is_it)
    }

    /// The slot of the entry that is wanted, or else the one to put it in, if the table has any.
    #[inline]
    fn probe(&self, hash: u64, is_wanted: impl Fn(&Entry<S, C>) -> bool) -> Result<usize, usize> {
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
            if is_wanted(entry) {
                return Ok(at);
            }
            // The deeper a state lies, the less there is below it to save.
            (victim, deepest) =
                select_unpredictable(entry.g > deepest, (at, entry.g), (victim, deepest));
            at = if at + 1 == slots { 0 } else { at + 1 };
        }
        Err(victim)
    }

    /// Whether [`make_room`](Self::make_room) has anything to do, when the table is not growing.
    #[inline]
    pub(super) fn needs_room(&self) -> bool {
        self.visits >= self.next_growth_check && self.is_crowded()
    }

    /// Grows the table, if it may and should. That takes long for a large one, so a limit can stop
    /// it. The table is then of no use until another call has finished the job.
    #[inline]
    pub(super) fn make_room(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.target == 0 && self.needs_room() {
            self.consider_growth();
        }
        while self.target > 0 {
            if self.grow_a_little() {
                budget.check()?;
            }
        }
        Ok(())
    }

    #[cold]
    fn consider_growth(&mut self) {
        let earned = self.memory() < Self::SMALL
            || self.hits >= self.visits / Self::VISITS_PER_HIT
            || self.slots.len() <= self.visits / Self::VISITS_PER_SLOT;
        self.next_growth_check =
            (self.visits).saturating_add(self.slots.len().max(Self::MIN_SLOTS));
        let slots = self.next_size();
        if slots <= self.slots.len() {
            self.next_growth_check = usize::MAX;
        } else if (earned || self.growth == Growth::WhenFull)
            && self.spare.try_reserve_exact(slots).is_ok()
        {
            self.target = slots;
        }
    }

    /// The next of the sizes that lead, by equal factors, to the greatest.
    fn next_size(&self) -> usize {
        // The old slots and the new ones exist together for a moment.
        let most = self.max_bytes / self.slot_bytes();
        let mut slots = most - most / (Self::FACTOR + 1);
        while slots / Self::FACTOR > self.slots.len().max(Self::MIN_SLOTS) {
            slots /= Self::FACTOR;
        }
        slots
    }

    /// Empties some of the new slots, or moves some of the old entries. Returns whether there is
    /// more to do.
    #[cold]
    fn grow_a_little(&mut self) -> bool {
        if self.slots.len() < self.target {
            let slots = (self.spare.len() + Budget::SLOTS_PER_CHECK).min(self.target);
            self.spare.resize_with(slots, || None);
            if slots < self.target {
                return true;
            }
            core::mem::swap(&mut self.slots, &mut self.spare);
            (self.len, self.visits, self.hits, self.next_growth_check) = (0, 0, 0, 0);
        }
        for _ in 0..Budget::SLOTS_PER_CHECK.min(self.spare.len()) {
            if let Some(entry) = self.spare.pop().flatten() {
                let (Ok(at) | Err(at)) = self.probe(entry.hash(), |_| false);
                self.put(at, entry);
            }
        }
        if self.spare.is_empty() {
            (self.spare, self.target) = (Vec::new(), 0);
        }
        self.target > 0
    }
}
