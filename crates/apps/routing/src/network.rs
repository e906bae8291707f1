//! An instance laid out for search: every distance, and each customer's nearest neighbours.

use rayon::prelude::*;

use crate::Instance;

/// The depot or a customer, by number.
pub(crate) type Node = usize;
/// A distance, a penalty, or a sum of them.
pub(crate) type Cost = i64;
/// A sum of demands.
pub(crate) type Load = i64;

pub(crate) const DEPOT: Node = 0;

/// Moves only ever link a customer to one of this many nearest (Toth and Vigo's granular search).
pub(crate) const NEIGHBOURS: usize = 16;

pub(crate) struct Network {
    distances: Vec<i32>,
    neighbours: Vec<Vec<Node>>,
    demands: Vec<Load>,
    pub(crate) capacity: Load,
}

impl Network {
    pub(crate) fn new(instance: &Instance) -> Self {
        let nodes = instance.nodes();
        let mut distances = vec![0; nodes.len() * nodes.len()];
        let neighbours = (distances.par_chunks_mut(nodes.len()).enumerate())
            .map(|(from, row)| {
                for (distance, to) in row.iter_mut().zip(nodes) {
                    *distance = nodes[from].at.distance(to.at);
                }
                nearest(from, row)
            })
            .collect();
        Self {
            distances,
            neighbours,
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
        self.distances[from * self.nodes() + to].into()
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

/// Ties go to the numbers that follow `from`, so that many customers at one address do not all
/// choose the same few.
fn nearest(from: Node, distances: &[i32]) -> Vec<Node> {
    let others = (from + 1..distances.len()).chain(1..from);
    let mut ranked: Vec<_> = others
        .zip(0u32..)
        .map(|(to, tie)| (distances[to], tie, to))
        .collect();
    if ranked.len() > NEIGHBOURS {
        ranked.select_nth_unstable(NEIGHBOURS);
        ranked.truncate(NEIGHBOURS);
    }
    ranked.sort_unstable();
    ranked.iter().map(|&(.., to)| to).collect()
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
