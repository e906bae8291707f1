//! The second half of a step: the removed customers go back one by one, each where it costs least.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::network::{AnnealingNetwork, Cost, DEPOT, Node};
use super::plan::{BACKWARD, FORWARD, LinkedPlan};
use super::ruin::Ruin;
use super::usage::Usage;
use crate::Random;

/// A customer is tried next to this many of its nearest, as well as in the gaps and by the depot.
const NEIGHBOURS: usize = 10;

/// Completes the plan and says whether it is acceptable. It gives up once the cost is over `threshold`.
pub(crate) fn recreate(
    plan: &mut LinkedPlan,
    ruin: &mut Ruin,
    threshold: f64,
    random: &mut Random,
) -> bool {
    order(&mut ruin.removed, plan.network, random);
    // One more route is tried, so that a customer can reach an unused vehicle or distant room.
    let (routes, demand) = (plan.routes(), plan.network.usage(ruin.removed[0]).load);
    let start = random.random_range(0..routes.len());
    let has_room = |&route: &usize| routes[route].used.load + demand <= plan.network.limit.load;
    ruin.routes
        .extend((start..routes.len()).chain(0..start).find(has_room));
    let is_cheap = ruin.removed.iter().all(|&customer| {
        plan.insert(customer, cheapest_place(plan, ruin, customer));
        plan.cost() <= threshold
    });
    is_cheap && plan.surplus_routes() >= 0
}

/// Puts the customers in random order, or the heaviest, the farthest or the nearest first.
fn order(customers: &mut [Node], network: &AnnealingNetwork, random: &mut Random) {
    let from_depot = network.distances(DEPOT);
    match random.random_range(0..11_u32) {
        0..4 => customers.shuffle(random),
        4..8 => {
            customers.shuffle(random);
            customers.sort_by(|&a, &b| network.usage(b).load.total_cmp(&network.usage(a).load));
        }
        8..10 => customers.sort_by_key(|&customer| Reverse(from_depot(customer))),
        _ => customers.sort_by_key(|&customer| from_depot(customer)),
    }
}

/// The node after which `customer` costs least.
#[inline]
fn cheapest_place(plan: &LinkedPlan, ruin: &Ruin, customer: Node) -> Node {
    let network = plan.network;
    let mut best = BestPlace {
        plan,
        distance: network.distances(customer),
        usage: network.usage(customer),
        cost: f64::INFINITY,
        previous: plan.depot(0),
    };
    for near in network.neighbours(customer).iter().take(NEIGHBOURS) {
        best.try_beside(near.node(), near.distance());
    }
    for &node in &ruin.gaps {
        best.try_beside(node, (best.distance)(node));
    }
    let from_depot = network.distance(DEPOT, customer);
    for &route in &ruin.routes {
        best.try_beside(plan.depot(route), from_depot);
    }
    best.previous
}

/// The cheapest place so far for one customer.
struct BestPlace<'p, D> {
    plan: &'p LinkedPlan<'p>,
    /// The distance from the customer to any node.
    distance: D,
    usage: Usage,
    cost: f64,
    previous: Node,
}

impl<D: Fn(Node) -> Cost> BestPlace<'_, D> {
    /// Tries both sides of a node that is `leg` away. Half of a run is spent here, and which place
    /// wins is too random for branches.
    #[inline(always)]
    fn try_beside(&mut self, node: Node, leg: Cost) {
        let visit = self.plan.visit(node);
        // An unrouted node has a route that does not exist.
        let Some(route) = self.plan.routes().get(visit.route()) else {
            return;
        };
        let before = (self.distance)(visit.adjacent(BACKWARD)) - visit.leg(BACKWARD);
        let after = (self.distance)(visit.adjacent(FORWARD)) - visit.leg(FORWARD);
        let previous = select_unpredictable(before < after, visit.adjacent(BACKWARD), node);
        let detour = leg + before.min(after);
        let cost =
            detour as f64 + route.added_penalty(route.used + self.usage + Usage::travel(detour));
        self.previous = select_unpredictable(cost < self.cost, previous, self.previous);
        self.cost = if cost < self.cost { cost } else { self.cost };
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::annealing::fixtures::{assert_consistent, network, plan};

    #[test]
    fn a_step_is_kept_whole_or_undone_whole() {
        for seed in 0..10 {
            let (network, mut random) = (network(seed), Random::seed_from_u64(seed));
            let (mut plan, mut ruin) = (plan(&network), Ruin::new(8, 1e9));
            let first = plan.cost();
            for centre in network.customers() {
                let (routes, cost) = (plan.to_routes(), plan.cost());
                ruin.remove_strings(&mut plan, centre, &mut random);
                if recreate(&mut plan, &mut ruin, cost, &mut random) {
                    plan.commit();
                } else {
                    plan.roll_back();
                    assert_eq!((plan.to_routes(), plan.cost()), (routes, cost));
                }
                assert_consistent(&plan);
            }
            assert!(plan.cost() < first);
        }
    }
}
