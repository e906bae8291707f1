//! The search for witnesses: paths that avoid a node, and so make a shortcut over it needless.
//!
//! This is Dijkstra's algorithm cut down to an array and a heap. Contraction runs it several times
//! for each node, and most runs end after a few arcs. Missing a witness costs a shortcut and never
//! an answer.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hint::select_unpredictable;

use super::Link;
use super::adjacency::Adjacency;
use crate::Cost;
use crate::cost::max;

/// A link out of the node that is to be removed.
#[derive(Clone, Copy)]
pub(super) struct Target<C> {
    pub(super) link: Link<C>,
    /// No witness ends with a cheaper step than this.
    pub(super) last_step: C,
}

pub(super) struct WitnessSearch<C> {
    /// The least cost found to each node, or infinity.
    costs: Vec<C>,
    reached: Vec<u32>,
    /// The [`key`]s of the nodes that wait to be expanded.
    open: BinaryHeap<Reverse<u64>>,
}

impl<C: Cost> WitnessSearch<C> {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            costs: vec![C::INFINITY; nodes],
            reached: Vec::new(),
            open: BinaryHeap::new(),
        }
    }

    /// Searches from the tail of `entry` until each of the `exits` from `via` has a witness, or
    /// cannot have one, and leaves those that have none. Returns the number of arcs looked at, and
    /// expands no node once that is over `effort`. Nor does it look at more of any one node's arcs.
    pub(super) fn run(
        &mut self,
        graph: &Adjacency<C>,
        (entry, via): (Link<C>, u32),
        exits: &mut Vec<Target<C>>,
        effort: usize,
    ) -> usize {
        // No path improves on a cost of zero, so none enters `via`.
        self.record(via, C::ZERO);
        self.record(entry.end, C::ZERO);
        let (mut next, mut work) = (Some((entry.end, C::ZERO)), 0);
        let over_via = |exit: &Target<C>| entry.cost.plus(exit.link.cost);
        let lacks_witness = |exit: &Target<C>, costs: &[C]| {
            let found = costs[exit.link.end as usize];
            (found > over_via(exit)) | (found == C::INFINITY)
        };
        while let Some((node, cost)) = next.filter(|_| work <= effort) {
            let (mut bound, mut has_hope) = (C::ZERO, false);
            for exit in exits.iter() {
                let is_open = lacks_witness(exit, &self.costs)
                    & (cost.plus(exit.last_step) <= over_via(exit));
                bound = select_unpredictable(is_open, max(bound, over_via(exit)), bound);
                has_hope |= is_open;
            }
            if !has_hope {
                break;
            }
            let links = graph.of(node);
            let links = &links[..links.len().min(effort)];
            work += links.len();
            for link in links {
                let f = cost.plus(link.cost);
                if (f <= bound) & (f < self.costs[link.end as usize]) {
                    self.record(link.end, f);
                    self.open.push(Reverse(key(f, link.end)));
                }
            }
            next = self.pop();
        }
        exits.retain(|exit| lacks_witness(exit, &self.costs));
        self.open.clear();
        for node in self.reached.drain(..) {
            self.costs[node as usize] = C::INFINITY;
        }
        work
    }

    #[inline]
    fn record(&mut self, node: u32, cost: C) {
        self.costs[node as usize] = cost;
        self.reached.push(node);
    }

    #[inline]
    fn pop(&mut self) -> Option<(u32, C)> {
        loop {
            let Reverse(popped) = self.open.pop()?;
            let (node, cost) = (popped as u32, self.costs[popped as u32 as usize]);
            if popped == key(cost, node) {
                return Some((node, cost));
            }
        }
    }
}

/// A node under the first six digits of its cost. That order is good enough to find witnesses in,
/// and one word is quick to sort.
#[inline]
fn key(cost: impl Cost, node: u32) -> u64 {
    cost.to_f64().abs().to_bits() >> 32 << 32 | u64::from(node)
}
