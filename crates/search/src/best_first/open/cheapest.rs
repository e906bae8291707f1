//! The open list of A* and Dijkstra's algorithm.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;

use super::radix::Radix;
use super::{Entry, Id, OpenList};
use crate::{Cost, Counts};

/// A*: the least cost plus estimate first.
///
/// With a consistent heuristic that value never falls, so the states are taken from a radix heap a
/// layer at a time, and each layer is searched depth-first.
pub(crate) struct Cheapest<C, const TIES: bool = false> {
    /// The value of the current layer.
    lower: C,
    layer: Vec<Entry<C>>,
    /// The states above it while they are few, sorted with the best last.
    few: Vec<Entry<C>>,
    /// Whether they have outgrown `few`, and are in `heap` until there is a radix heap.
    has_spilled: bool,
    /// Those states once the search is long enough to pay for setting this up.
    above: Option<Radix<C>>,
    /// The states that an inconsistent heuristic puts below the layer, and those whose cost the
    /// radix heap cannot tell from the layer's.
    heap: BinaryHeap<Entry<C>>,
    popped: usize,
}

impl<C: Cost, const TIES: bool> Cheapest<C, TIES> {
    const FEW: usize = 32;
    /// Setting up a radix heap and filling its buckets takes about as long as this many pops.
    const SHORT: usize = 512;

    pub(crate) fn new() -> Self {
        Self {
            lower: C::ZERO,
            layer: Vec::with_capacity(Self::FEW),
            few: Vec::with_capacity(Self::FEW + 1),
            has_spilled: false,
            above: None,
            heap: BinaryHeap::new(),
            popped: 0,
        }
    }

    #[cold]
    fn spill(&mut self) {
        self.has_spilled = true;
        self.heap.reserve(8 * Self::FEW);
        self.heap.extend(self.few.drain(..).rev());
    }

    #[cold]
    fn start_radix(&mut self) {
        self.above = Some(Radix::new(self.lower));
        for entry in core::mem::take(&mut self.heap) {
            self.push(entry);
        }
    }

    #[inline]
    fn insert_among_few(&mut self, entry: Entry<C>) {
        let mut at = self.few.len();
        self.few.push(entry);
        let few = &mut self.few[..];
        while at > 0 && !few[at - 1].le(&entry) {
            few[at] = few[at - 1];
            at -= 1;
        }
        few[at] = entry;
        if few.len() > Self::FEW {
            self.spill();
        }
    }

    #[inline(never)]
    fn next_layer(&mut self) -> Option<Entry<C>> {
        if self.above.is_none() && self.popped > Self::SHORT {
            self.start_radix();
            if !self.layer.is_empty() {
                return self.layer.pop();
            }
        }
        if let Some(above) = self.above.as_mut().filter(|_| self.heap.is_empty()) {
            above.take_least(&mut self.layer);
            // Costs that are not plain numbers can differ although their keys do not.
            let f = self.layer.first()?.f;
            if self.layer.iter().any(|entry| entry.f != f) {
                self.heap.extend(self.layer.drain(..));
            }
            self.lower = f;
        }
        if let Some(entry) = self.heap.pop() {
            self.lower = entry.f;
            return Some(entry);
        }
        // The order matters only in the last layer, and only if that is much of the work.
        if self.layer.len() > self.popped / 16 {
            self.layer.sort_unstable();
        }
        self.layer.pop()
    }
}

impl<C: Cost, const TIES: bool> OpenList<C> for Cheapest<C, TIES> {
    const IS_ORDERED: bool = true;
    const KEEPS_TIES: bool = TIES;

    #[inline(always)]
    fn push(&mut self, entry: Entry<C>) {
        let is_above = entry.f > self.lower.last_tie();
        match &mut self.above {
            Some(above) if is_above && above.accepts(entry.f) => above.push(entry),
            None if is_above && !self.has_spilled => self.insert_among_few(entry),
            _ if is_above || entry.f.last_tie() < self.lower => self.heap.push(entry),
            _ => self.layer.push(entry),
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Id> {
        self.popped += 1;
        let entry = if self.heap.peek().is_some_and(|entry| entry.f < self.lower) {
            self.heap.pop()
        } else if !self.layer.is_empty() {
            self.layer.pop()
        } else if self.has_spilled {
            self.next_layer()
        } else {
            self.few.pop().inspect(|entry| self.lower = entry.f)
        };
        entry.map(|entry| entry.id)
    }

    fn next_pass(&mut self, _: Counts, _: impl Fn(Id) -> bool) -> Option<C> {
        self.lower = C::INFINITY;
        None
    }

    #[inline]
    fn lower_bound(&self) -> C {
        self.lower
    }

    #[inline]
    fn memory(&self) -> usize {
        (self.layer.len() + self.heap.len()) * size_of::<Entry<C>>()
            + self.above.as_ref().map_or(0, Radix::memory)
    }
}
