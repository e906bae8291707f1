//! An instance, or a part of one, laid out for annealing.

use super::usage::Usage;
use crate::Instance;
use crate::instance::legs;
use crate::network::Network;
pub(crate) use crate::network::{Cost, DEPOT, Node};

/// A customer near another, and the distance between them.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    node: u16,
    distance: i32,
}

impl Neighbour {
    fn new(node: Node, distance: Cost) -> Self {
        Self {
            node: node as u16,
            distance: distance as i32,
        }
    }

    #[inline]
    pub(crate) fn node(self) -> Node {
        self.node.into()
    }

    #[inline]
    pub(crate) fn distance(self) -> Cost {
        self.distance.into()
    }
}

/// The distances, demands and limits of an instance, and each customer's nearest neighbours.
///
/// Every node beyond the last customer is a copy of the depot, so that each route can have its own.
pub(crate) struct AnnealingNetwork {
    pub(crate) base: Network,
    neighbours: Vec<Vec<Neighbour>>,
    /// What the visit to each node adds to a route, apart from the travel.
    visits: Vec<Usage>,
    /// The most that a route may use.
    pub(crate) limit: Usage,
}

impl AnnealingNetwork {
    pub(crate) fn new(base: Network) -> Self {
        let neighbours = (0..base.nodes()).map(|from| {
            let nearest = base.neighbours(from).iter();
            nearest
                .map(|&to| Neighbour::new(to, base.distance(from, to)))
                .collect()
        });
        let visits = (0..base.nodes()).map(|node| Usage {
            load: base.demand(node) as f64,
            duration: base.service_time(node) as f64,
        });
        Self {
            neighbours: neighbours.collect(),
            visits: visits.collect(),
            limit: Usage {
                load: base.capacity as f64,
                duration: base.max_duration.map_or(f64::MAX, |most| most as f64),
            },
            base,
        }
    }

    /// It keeps a table of the distances if that takes no more than `memory` bytes.
    pub(crate) fn with_neighbours(
        instance: Instance,
        memory: usize,
        neighbours: Vec<Vec<Node>>,
    ) -> Self {
        Self::new(Network::with_neighbours(instance, memory, neighbours))
    }

    /// The network of only these customers, which it numbers from 1, with `memory` bytes for a table.
    pub(crate) fn part(&self, customers: &[Node], memory: usize) -> Self {
        let mut renumbered = vec![None; self.nodes()];
        for (&customer, node) in customers.iter().zip(1..) {
            renumbered[customer] = Some(node);
        }
        let neighbours = [DEPOT].iter().chain(customers).map(|&customer| {
            self.neighbours(customer)
                .iter()
                .filter_map(|near| renumbered[near.node()])
                .collect()
        });
        let instance = self.base.instance.part(customers, None);
        Self::with_neighbours(instance, memory, neighbours.collect())
    }

    /// The number of nodes, the depot included.
    #[inline]
    pub(crate) fn nodes(&self) -> usize {
        self.visits.len()
    }

    pub(crate) fn customers(&self) -> std::ops::Range<Node> {
        1..self.nodes()
    }

    /// The depot for a copy of it, and any other node as it is.
    #[inline]
    fn original(&self, node: Node) -> Node {
        std::hint::select_unpredictable(node < self.nodes(), node, DEPOT)
    }

    /// The distance from `from` to any node.
    #[inline]
    pub(crate) fn distances(&self, from: Node) -> impl Fn(Node) -> Cost {
        let distances = self.base.distances(self.original(from));
        move |to| distances(self.original(to))
    }

    #[inline]
    pub(crate) fn distance(&self, from: Node, to: Node) -> Cost {
        self.base.distance(self.original(from), self.original(to))
    }

    /// The length of a route.
    pub(crate) fn length(&self, route: &[Node]) -> Cost {
        legs(route).map(|(from, to)| self.distance(from, to)).sum()
    }

    /// The load and duration of a route.
    pub(crate) fn route_usage(&self, route: &[Node]) -> Usage {
        (route.iter()).fold(Usage::travel(self.length(route)), |sum, &node| {
            sum + self.usage(node)
        })
    }

    /// Whether a route may use this much.
    #[inline]
    pub(crate) fn allows(&self, usage: Usage) -> bool {
        (usage.load <= self.limit.load) & (usage.duration <= self.limit.duration)
    }

    /// The demand and service time of a customer.
    #[inline]
    pub(crate) fn usage(&self, customer: Node) -> Usage {
        self.visits[customer]
    }

    /// The customers closest to `node`, nearest first. The depot's copies have none.
    #[inline]
    pub(crate) fn neighbours(&self, node: Node) -> &[Neighbour] {
        self.neighbours.get(node).map_or(&[], Vec::as_slice)
    }
}
