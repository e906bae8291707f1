//! A second start for long routes, by Gillett and Miller's sweep.
//!
//! Savings makes round routes. With long routes and a distant depot, thin ones that point at the
//! depot are better, and annealing is slow to turn one kind into the other.

use std::f64::consts::TAU;

use super::network::{AnnealingNetwork, DEPOT, Node};

/// A sweep is worth trying only if its routes have this many customers on average.
const LONG_ROUTE: usize = 50;

/// A route for each sector around the depot that holds one vehicle's load, if that is worth trying.
pub(crate) fn routes(network: &AnnealingNetwork) -> Option<Vec<Vec<Node>>> {
    let (mut routes, mut load) = (Vec::<Vec<Node>>::new(), f64::INFINITY);
    for customer in by_angle(network) {
        let demand = network.usage(customer).load;
        if load + demand > network.limit.load {
            routes.push(Vec::new());
            load = 0.0;
        }
        routes.last_mut()?.push(customer);
        load += demand;
    }
    let fleet = network.base.instance.vehicles.unwrap_or(usize::MAX);
    let most = fleet.min(network.customers().len() / LONG_ROUTE);
    let is_worthwhile = network.base.instance.is_euclidean() && (2..=most).contains(&routes.len());
    is_worthwhile.then(|| {
        routes
            .into_iter()
            .map(|sector| out_and_back(network, sector))
            .collect()
    })
}

/// The customers in order around the depot, starting after the widest angle that has none.
fn by_angle(network: &AnnealingNetwork) -> impl Iterator<Item = Node> {
    let depot = network.base.instance.depot();
    let mut order = Vec::from_iter(network.customers().map(|customer| {
        let at = network.base.instance.nodes[customer].at;
        ((at.y - depot.y).atan2(at.x - depot.x), customer)
    }));
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = order.len();
    let gap =
        |index: usize| (order[index].0 - order[(index + count - 1) % count].0).rem_euclid(TAU);
    let start = (0..count).max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
    order.rotate_left(start.unwrap_or(0));
    order.into_iter().map(|(_, customer)| customer)
}

/// Goes out through the first half of a sector, and comes back through the second.
fn out_and_back(network: &AnnealingNetwork, mut sector: Vec<Node>) -> Vec<Node> {
    let half = sector.len() / 2;
    sector[..half].sort_by_key(|&customer| network.distance(DEPOT, customer));
    sector[half..].sort_by_key(|&customer| -network.distance(DEPOT, customer));
    sector
}
