//! A directed graph with whole-number costs, stored as one array of arcs sorted by tail.

/// A cost in the unit that its grid or network has chosen, so that sums are exact.
pub(crate) type Units = u64;

/// An arc, seen from its tail.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct Arc {
    pub(crate) head: u32,
    pub(crate) cost: Units,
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
    pub(crate) fn new(nodes: usize, arcs: impl Iterator<Item = (u32, Arc)>) -> Self {
        let mut sorted: Vec<_> = arcs.filter(|(tail, arc)| *tail != arc.head).collect();
        sorted.sort_unstable_by_key(|&(tail, arc)| {
            (u64::from(tail) << 32 | u64::from(arc.head), arc.cost)
        });
        sorted.dedup_by_key(|&mut (tail, arc)| (tail, arc.head));
        let mut first = vec![0; nodes + 1];
        for &(tail, _) in &sorted {
            first[tail as usize + 1] += 1;
        }
        for node in 0..nodes {
            first[node + 1] += first[node];
        }
        Self {
            first,
            arcs: sorted.iter().map(|&(_, arc)| arc).collect(),
        }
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

    /// Every arc, with its tail.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (u32, Arc)> {
        (0..self.node_count() as u32)
            .flat_map(|tail| self.arcs_from(tail).iter().map(move |&arc| (tail, arc)))
    }

    pub(crate) fn reversed_arcs(&self) -> impl Iterator<Item = (u32, Arc)> {
        self.arcs().map(|(tail, arc)| {
            (
                arc.head,
                Arc {
                    head: tail,
                    cost: arc.cost,
                },
            )
        })
    }
}
