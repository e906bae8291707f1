//! First solutions, by Clarke and Wright's savings with noise.

use rand::RngExt;

use crate::instance::legs;
use crate::network::{Cost, DEPOT, Load, Network, Node};
use crate::penalty::Penalty;
use crate::plan::Plan;
use crate::{Random, neighbours};

/// How many neighbours [`wide_plan`] looks at. Among thousands of customers, the nearest few
/// are all in one street, and routes of neighbouring streets would never be joined.
const WIDE: usize = 40;
/// Its weight on the new leg. Above 1, routes go round the depot less and fill their own area more.
const SHAPE: f64 = 1.3;
/// The weight on how far a new leg leads to or from the depot (Paessens' parameter).
const RADIAL: f64 = 0.4;
/// Savings are rounded to one part in this many of a unit.
const PRECISION: f64 = 16.0;

/// The most routes whose ends are all compared, when they outnumber the fleet.
const MOST_JOINED: usize = 500;

/// The saving of a link, negated so that the greatest sorts first, and its two ends.
type Link = (Cost, u32, u32);

/// A plan of feasible routes, perhaps more than the fleet has, with every customer queued.
/// A random weight on the new leg (Yellow's shape
/// parameter) and a little noise make every one different.
pub(crate) fn plan<'a>(network: &'a Network, penalty: Penalty, random: &mut Random) -> Plan<'a> {
    let shape = random.random_range(0.4..2.0);
    let links = links(
        network,
        |a| network.neighbours(a),
        || shape * random.random_range(1.0..1.1),
    );
    joined(network, penalty, links)
}

/// The same without noise, and from more links: slower, but better where one plan has to do.
pub(crate) fn wide_plan(network: &Network, penalty: Penalty) -> Plan<'_> {
    let neighbours = neighbours::nearest(&network.instance, WIDE);
    joined(
        network,
        penalty,
        links(network, |a| &neighbours[a], || SHAPE),
    )
}

/// Routes from the network's own neighbours, which favour legs to or from the depot.
pub(crate) fn radial_routes(network: &Network) -> Vec<Vec<Node>> {
    let mut links = links(network, |a| network.neighbours(a), || SHAPE);
    let from_depot = Vec::from_iter((0..network.nodes()).map(network.distances(DEPOT)));
    for (saving, a, b) in &mut links {
        let radial = (from_depot[*a as Node] - from_depot[*b as Node]).abs();
        *saving -= (RADIAL * PRECISION * radial as f64) as Cost;
    }
    all_joined(network, links)
}

fn joined(network: &Network, penalty: Penalty, links: Vec<Link>) -> Plan<'_> {
    let mut plan = Plan::new(network, penalty, []);
    for customers in all_joined(network, links) {
        plan.set_route(plan.spare_route(), customers);
    }
    plan
}

fn all_joined(network: &Network, links: Vec<Link>) -> Vec<Vec<Node>> {
    let singles = network.customers().map(|node| vec![node]).collect();
    let mut found = routes(network, singles, links);
    // No neighbours join two distant clusters, so any end may then be linked to any other.
    let fleet = network.instance.vehicles.unwrap_or(usize::MAX);
    if found.len() > fleet && found.len() <= MOST_JOINED {
        let ends = found
            .iter()
            .flat_map(|route| [route[0], route[route.len() - 1]]);
        let mut ends = Vec::from_iter(ends);
        ends.sort_unstable();
        let earlier = |a| &ends[..ends.binary_search(&a).unwrap_or(0)];
        found = routes(network, found, self::links(network, earlier, || 1.0));
    }
    found
}

/// Joins routes end to end where that saves most.
fn routes(network: &Network, mut routes: Vec<Vec<Node>>, mut links: Vec<Link>) -> Vec<Vec<Node>> {
    // One wide integer compares faster than a tuple.
    links.sort_unstable_by_key(|&(saving, a, b)| {
        i128::from(saving) << 64 | i128::from(a) << 32 | i128::from(b)
    });
    let (mut loads, mut durations) = (Vec::<Load>::new(), Vec::<Cost>::new());
    // Kept up to date for the ends of routes, and `None` for customers in between.
    let mut route_of = vec![None; network.nodes()];
    for (number, route) in routes.iter().enumerate() {
        let time = |(from, to)| network.distance(from, to) + network.service_time(to);
        loads.push(route.iter().map(|&node| network.demand(node)).sum());
        durations.push(legs(route).map(time).sum());
        (route_of[route[0]], route_of[route[route.len() - 1]]) = (Some(number), Some(number));
    }
    for (a, b) in links.into_iter().map(|(_, a, b)| (a as Node, b as Node)) {
        let (Some(first), Some(second)) = (route_of[a], route_of[b]) else {
            continue;
        };
        if first == second || loads[first] + loads[second] > network.capacity {
            continue;
        }
        let duration = durations[first] + durations[second] - network.detour(a, DEPOT, b);
        if network.overtime(duration) > 0 {
            continue;
        }
        durations[first] = duration;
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

/// The links between neighbours.
fn links<'n>(
    network: &Network,
    neighbours: impl Fn(Node) -> &'n [Node],
    mut weight: impl FnMut() -> f64,
) -> Vec<Link> {
    let mut links = Vec::new();
    for a in network.customers() {
        for &b in neighbours(a) {
            let spared = network.distance(DEPOT, a) + network.distance(DEPOT, b);
            let saving = spared as f64 - weight() * network.distance(a, b) as f64;
            links.push((-(saving * PRECISION) as Cost, a as u32, b as u32));
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Customer, Instance, Point};

    #[test]
    fn distant_clusters_are_joined_to_fit_the_fleet() {
        let customers = Vec::from_iter((0..300).map(|i| {
            let (x, y) = (f64::from(i / 60 * 1000 + i % 10), f64::from(i % 60 / 10));
            Customer {
                at: Point { x, y },
                demand: 0,
            }
        }));
        let instance = Instance::new(Point { x: 0.0, y: 9.0 }, &customers, 1).unwrap();
        let network = Network::new(instance.with_vehicles(1).unwrap(), 0);
        assert_eq!(
            wide_plan(&network, Penalty::new(&network)).free_vehicles(),
            0
        );
    }
}
