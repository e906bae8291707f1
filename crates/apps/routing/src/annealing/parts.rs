//! Dividing a solution into parts of adjacent routes, which can be annealed apart.

use rand::seq::IndexedRandom;

use super::network::{AnnealingNetwork, Cost, Node};
use crate::Random;

/// About the most customers in a part.
const PART_CUSTOMERS: usize = 1000;
/// The fewest routes in a part, however long they are.
const PART_ROUTES: usize = 8;

/// Some routes, of which no other part has any.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) routes: Vec<Vec<Node>>,
    /// Their length, unless they break a limit.
    pub(super) distance: Option<Cost>,
}

impl Part {
    pub(super) fn new(network: &AnnealingNetwork, routes: Vec<Vec<Node>>) -> Self {
        let lengths = routes.iter().map(|route| {
            network
                .allows(network.route_usage(route))
                .then(|| network.length(route))
        });
        Self {
            distance: lengths.sum(),
            routes,
        }
    }
}

/// The length of all the routes, unless one breaks a limit.
pub(super) fn distance(parts: &[Part]) -> Option<Cost> {
    parts.iter().map(|part| part.distance).sum()
}

/// Divides the routes into new parts. While they break a limit, they stay together.
pub(super) fn divide(
    network: &AnnealingNetwork,
    parts: Vec<Part>,
    random: &mut Random,
) -> Vec<Part> {
    let is_feasible = distance(&parts).is_some();
    let routes = Vec::from_iter(parts.into_iter().flat_map(|part| part.routes));
    let wanted = network.customers().len().div_ceil(PART_CUSTOMERS);
    let count = wanted.min(routes.len() / PART_ROUTES);
    bisect(network, routes, if is_feasible { count } else { 1 }, random)
}

/// Makes `count` parts, by whether routes are nearer to one random customer or to another.
fn bisect(
    network: &AnnealingNetwork,
    mut routes: Vec<Vec<Node>>,
    count: usize,
    random: &mut Random,
) -> Vec<Part> {
    if count <= 1 {
        return vec![Part::new(network, routes)];
    }
    let centres = Vec::from_iter(routes.sample(random, 2).map(|route| route[route.len() / 2]));
    let side = |&customer: &Node| {
        network.distance(centres[0], customer) - network.distance(centres[1], customer)
    };
    routes.sort_by_cached_key(|route| route.iter().map(side).sum::<Cost>() / route.len() as Cost);
    let rest = routes.split_off(routes.len() * (count / 2) / count);
    let mut parts = bisect(network, routes, count / 2, random);
    parts.extend(bisect(network, rest, count - count / 2, random));
    parts
}
