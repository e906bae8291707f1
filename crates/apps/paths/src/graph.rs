//! A directed graph with whole-number costs, stored as one array of arcs sorted by tail.

use std::num::NonZeroU8;

/// A cost in the unit that its grid or network has chosen, so that sums are exact.
pub(crate) type Units = u64;

/// An arc, seen from its tail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Arc {
    pub(crate) head: u32,
    pub(crate) cost: Units,
    /// The compass directions, one bit each, of the steps that make up a jump on a grid.
    pub(crate) steps: u8,
    /// The directions in which a shortest path may go on from there.
    pub(crate) onward: NonZeroU8,
}

impl Arc {
    /// An arc that may come before or after any other.
    #[inline]
    pub(crate) fn new(head: u32, cost: Units) -> Self {
        Self {
            head,
            cost,
            steps: 0,
            onward: NonZeroU8::MAX,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Graph {
    /// Where each node's arcs begin, and after the last node their number.
    first: Vec<u32>,
    arcs: Vec<Arc>,
}

impl Graph {
    /// A graph to be filled, node by node, with [`Graph::push_node`].
    pub(crate) fn empty() -> Self {
        Self {
            first: vec![0],
            arcs: Vec::new(),
        }
    }

    pub(crate) fn push_node(&mut self, arcs: &[Arc]) {
        self.arcs.extend_from_slice(arcs);
        self.first.push(self.arcs.len() as u32);
    }

    /// Leaves out what no shortest path needs: self-loops, and all but the cheapest of parallel arcs.
    pub(crate) fn new(nodes: usize, arcs: impl Iterator<Item = (u32, Arc)> + Clone) -> Self {
        // A counting sort: each node's range is filled from its end, which leaves `first` right.
        let arcs = arcs.filter(|(tail, arc)| *tail != arc.head);
        let mut first = vec![0; nodes + 1];
        arcs.clone().for_each(|(tail, _)| first[tail as usize] += 1);
        for node in 0..nodes {
            first[node + 1] += first[node];
        }
        let mut sorted = vec![Arc::new(0, 0); first[nodes] as usize];
        arcs.for_each(|(tail, arc)| {
            first[tail as usize] -= 1;
            sorted[first[tail as usize] as usize] = arc;
        });
        let mut graph = Self {
            first,
            arcs: sorted,
        };
        graph.drop_parallel_arcs();
        graph
    }

    fn drop_parallel_arcs(&mut self) {
        let mut kept = 0;
        for node in 0..self.node_count() {
            let own = self.first[node] as usize..self.first[node + 1] as usize;
            self.arcs[own.clone()].sort_unstable_by_key(|arc| (arc.head, arc.cost));
            self.first[node] = kept as u32;
            let mut last_head = None;
            for index in own {
                let arc = self.arcs[index];
                if last_head.replace(arc.head) != Some(arc.head) {
                    self.arcs[kept] = arc;
                    kept += 1;
                }
            }
        }
        let nodes = self.node_count();
        self.first[nodes] = kept as u32;
        self.arcs.truncate(kept);
        self.arcs.shrink_to_fit();
    }

    pub(crate) fn node_count(&self) -> usize {
        self.first.len() - 1
    }

    pub(crate) fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.first.as_slice()) + size_of_val(self.arcs.as_slice())
    }

    #[inline]
    pub(crate) fn arcs_from(&self, node: u32) -> &[Arc] {
        let node = node as usize;
        &self.arcs[self.first[node] as usize..self.first[node + 1] as usize]
    }

    /// The arcs of a node, less some whose steps are not all `onward`. They must be sorted by steps.
    #[inline]
    pub(crate) fn arcs_toward(&self, node: u32, onward: u8) -> &[Arc] {
        let arcs = self.arcs_from(node);
        if arcs.len() <= 8 || onward == u8::MAX {
            return arcs;
        }
        let least = onward & onward.wrapping_neg();
        &arcs[arcs.partition_point(|arc| arc.steps < least)
            ..arcs.partition_point(|arc| arc.steps <= onward)]
    }

    /// Every arc, with its tail.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (u32, Arc)> + Clone {
        (0..self.node_count() as u32)
            .flat_map(|tail| self.arcs_from(tail).iter().map(move |&arc| (tail, arc)))
    }

    pub(crate) fn reversed_arcs(&self) -> impl Iterator<Item = (u32, Arc)> + Clone {
        (self.arcs()).map(|(tail, arc)| (arc.head, Arc::new(tail, arc.cost)))
    }

    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.node_count(), self.reversed_arcs())
    }
}
