//! An instance laid out for search: its distances, and each customer's nearest neighbours.

use crate::{Instance, neighbours};

/// The depot or a customer, by number.
pub(crate) type Node = usize;
/// A distance, a penalty, or a sum of them.
pub(crate) type Cost = i64;
/// A sum of demands.
pub(crate) type Load = i64;

pub(crate) const DEPOT: Node = 0;

/// Moves only ever link a customer to one of this many nearest (Toth and Vigo's granular search).
pub(crate) const NEIGHBOURS: usize = 16;

/// The most bytes for a table of distances. A larger one is slower than working them out.
const MAX_TABLE: usize = 8 << 20;

pub(crate) struct Network {
    pub(crate) instance: Instance,
    /// Every distance, or none.
    table: Vec<i32>,
    neighbours: Vec<Vec<Node>>,
    demands: Vec<Load>,
    pub(crate) capacity: Load,
    /// The limit on the duration of a route: its length and its service times.
    pub(crate) max_duration: Option<Cost>,
}

impl Network {
    /// It keeps a table of the distances if that takes no more than `memory` bytes.
    pub(crate) fn new(instance: Instance, memory: usize) -> Self {
        let neighbours = neighbours::nearest(&instance, NEIGHBOURS);
        Self::with_neighbours(instance, memory, neighbours)
    }

    /// The same, with each node's neighbours given.
    pub(crate) fn with_neighbours(
        instance: Instance,
        memory: usize,
        neighbours: Vec<Vec<Node>>,
    ) -> Self {
        let nodes = instance.nodes.len();
        let mut table = Vec::new();
        if size_of::<i32>() * nodes.pow(2) <= memory.min(MAX_TABLE) {
            table.reserve_exact(nodes.pow(2));
            for from in 0..nodes {
                table.extend((0..nodes).map(|to| instance.distance(from, to) as i32));
            }
        }
        Self {
            neighbours,
            table,
            demands: instance
                .nodes
                .iter()
                .map(|node| node.demand.into())
                .collect(),
            capacity: instance.capacity().into(),
            max_duration: instance.max_duration.map(|most| instance.units(most)),
            instance,
        }
    }

    /// The number of nodes, the depot included.
    #[inline]
    pub(crate) fn nodes(&self) -> usize {
        self.demands.len()
    }

    pub(crate) fn customers(&self) -> std::ops::Range<Node> {
        1..self.nodes()
    }

    #[inline]
    pub(crate) fn distance(&self, from: Node, to: Node) -> Cost {
        match self.table.get(from * self.nodes() + to) {
            Some(&distance) => distance.into(),
            None => self.measure(from, to),
        }
    }

    /// The distance from `from` to any node.
    #[inline]
    pub(crate) fn distances(&self, from: Node) -> impl Fn(Node) -> Cost {
        let row = self
            .table
            .get(from * self.nodes()..(from + 1) * self.nodes())
            .unwrap_or_default();
        move |to| match row.get(to) {
            Some(&distance) => distance.into(),
            None => self.measure(from, to),
        }
    }

    /// Kept out of line, so that looking a distance up costs no more than a bounds check.
    #[cold]
    #[inline(never)]
    fn measure(&self, from: Node, to: Node) -> Cost {
        self.instance.distance(from, to)
    }

    /// How much longer the way from `from` to `to` gets by passing `via`.
    #[inline]
    pub(crate) fn detour(&self, from: Node, via: Node, to: Node) -> Cost {
        self.distance(via, from) + self.distance(via, to) - self.distance(from, to)
    }

    #[inline]
    pub(crate) fn demand(&self, node: Node) -> Load {
        self.demands[node]
    }

    #[inline]
    pub(crate) fn service_time(&self, node: Node) -> Cost {
        self.instance.units(self.instance.nodes[node].service_time)
    }

    /// How far a route of this duration is over the limit.
    #[inline]
    pub(crate) fn overtime(&self, duration: Cost) -> Cost {
        self.max_duration.map_or(0, |most| (duration - most).max(0))
    }

    /// The customers closest to `node`, nearest first.
    #[inline]
    pub(crate) fn neighbours(&self, node: Node) -> &[Node] {
        &self.neighbours[node]
    }
}

/// The customers of some routes, and the same routes with those numbered from 1.
pub(crate) fn renumbered(routes: &[Vec<Node>]) -> (Vec<Node>, Vec<Vec<Node>>) {
    let mut numbers = 1..;
    let local = routes
        .iter()
        .map(|route| numbers.by_ref().take(route.len()).collect());
    (routes.concat(), local.collect())
}
