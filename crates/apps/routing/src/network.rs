//! An instance laid out for search: its distances, and each customer's nearest neighbours.

use crate::{Instance, Point, neighbours};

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
    pub(crate) points: Vec<Point>,
    /// Every distance, or none.
    table: Vec<i32>,
    neighbours: Vec<Vec<Node>>,
    demands: Vec<Load>,
    pub(crate) capacity: Load,
}

impl Network {
    /// It keeps a table of the distances if that takes no more than `memory` bytes.
    pub(crate) fn new(instance: &Instance, memory: usize) -> Self {
        let nodes = instance.nodes();
        let points = Vec::from_iter(nodes.iter().map(|node| node.at));
        let mut table = Vec::new();
        if size_of::<i32>() * points.len().pow(2) <= memory.min(MAX_TABLE) {
            table.reserve_exact(points.len().pow(2));
            for from in &points {
                table.extend(points.iter().map(|&to| from.distance(to)));
            }
        }
        Self {
            neighbours: neighbours::nearest(&points, NEIGHBOURS),
            points,
            table,
            demands: nodes.iter().map(|node| node.demand.into()).collect(),
            capacity: instance.capacity().into(),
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

    /// Kept out of line, so that looking a distance up costs no more than a bounds check.
    #[cold]
    #[inline(never)]
    fn measure(&self, from: Node, to: Node) -> Cost {
        self.points[from].distance(self.points[to]).into()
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

    /// The customers closest to `node`, nearest first.
    #[inline]
    pub(crate) fn neighbours(&self, node: Node) -> &[Node] {
        &self.neighbours[node]
    }
}

/// What a route pays for each unit of load over the capacity.
///
/// Good solutions fill their vehicles, so the short way from one to another leads through
/// overloaded ones. The search allows those, at this price.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penalty {
    capacity: Load,
    /// In fixed point, so that costs are exact and a descent cannot cycle.
    rate: i64,
    /// Keeps the penalty of any load from overflowing.
    max_rate: i64,
}

impl Penalty {
    const FRACTION_BITS: u32 = 24;

    /// Starts where the largest demand costs as much as the longest way from the depot.
    pub(crate) fn new(network: &Network) -> Self {
        let farthest = network
            .customers()
            .map(|c| network.distance(DEPOT, c))
            .fold(1, Cost::max);
        let largest = network.demands.iter().copied().fold(1, Load::max);
        let max_rate = (1 << 60) / (network.demands.iter().sum::<Load>() + 1);
        let rate = ((farthest << Self::FRACTION_BITS) / largest).clamp(1, max_rate);
        Self {
            capacity: network.capacity,
            rate,
            max_rate,
        }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        let rate = ((self.rate as f64 * factor).ceil() as i64).clamp(1, self.max_rate);
        Self { rate, ..self }
    }

    /// The highest price there is.
    pub(crate) fn prohibitive(self) -> Self {
        Self {
            rate: self.max_rate,
            ..self
        }
    }

    /// The price of a route that carries `load`, rounded up so that no overload is free.
    #[inline]
    pub(crate) fn of(self, load: Load) -> Cost {
        self.of_excess((load - self.capacity).max(0))
    }

    #[inline]
    pub(crate) fn of_excess(self, excess: Load) -> Cost {
        (excess * self.rate + (1 << Self::FRACTION_BITS) - 1) >> Self::FRACTION_BITS
    }
}
