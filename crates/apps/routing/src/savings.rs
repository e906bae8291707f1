//! First solutions, by Clarke and Wright's savings with noise.

use rand::RngExt;

use crate::Random;
use crate::network::{Cost, DEPOT, Network, Node, Penalty};
use crate::plan::Plan;

/// A feasible plan with every customer awake.
pub(crate) fn plan<'a>(network: &'a Network, penalty: Penalty, random: &mut Random) -> Plan<'a> {
    let mut plan = Plan::new(network, penalty, []);
    for customers in routes(network, random) {
        plan.set_route(plan.spare_route(), customers);
    }
    plan
}

/// Starts with a route for each customer, and joins routes end to end where that saves most.
fn routes(network: &Network, random: &mut Random) -> Vec<Vec<Node>> {
    let mut routes: Vec<Vec<Node>> = (0..network.nodes()).map(|node| vec![node]).collect();
    routes[DEPOT].clear();
    let mut loads: Vec<_> = (0..network.nodes())
        .map(|node| network.demand(node))
        .collect();
    // Kept up to date for the ends of routes, and `None` for customers in between.
    let mut route_of: Vec<Option<usize>> = (0..network.nodes()).map(Some).collect();
    for (a, b) in ranked_pairs(network, random) {
        let (Some(first), Some(second)) = (route_of[a], route_of[b]) else {
            continue;
        };
        if first == second || loads[first] + loads[second] > network.capacity {
            continue;
        }
        let mut tail = std::mem::take(&mut routes[second]);
        let head = &mut routes[first];
        if head[0] == a {
            head.reverse();
        }
        if tail[0] != b {
            tail.reverse();
        }
        head.append(&mut tail);
        loads[first] += loads[second];
        (route_of[a], route_of[b]) = (None, None);
        (route_of[head[0]], route_of[head[head.len() - 1]]) = (Some(first), Some(first));
    }
    routes.retain(|route| !route.is_empty());
    routes
}

/// Pairs of neighbours, by falling saving. A random weight on the new leg (Yellow's shape
/// parameter) and a little noise make every ranking different.
fn ranked_pairs(network: &Network, random: &mut Random) -> impl Iterator<Item = (Node, Node)> {
    let shape = random.random_range(0.4..2.0);
    let mut pairs = Vec::new();
    for a in network.customers() {
        for &b in network.neighbours(a) {
            let spared = network.distance(DEPOT, a) + network.distance(DEPOT, b);
            let weight = shape * random.random_range(1.0..1.1);
            let saving = spared as f64 - weight * network.distance(a, b) as f64;
            pairs.push((-(saving * 16.0) as Cost, a, b));
        }
    }
    pairs.sort_unstable();
    pairs.into_iter().map(|(_, a, b)| (a, b))
}
