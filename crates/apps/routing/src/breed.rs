//! Crossover and mutation.
//!
//! A child is its mother with a cluster of its father's routes grafted in, after Nagata and
//! Kobayashi's selective route exchange. Mutation cuts strings of customers out of adjacent routes,
//! as Christiaens and Vanden Berghe do. Customers left over go back where they cost least.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::Random;
use crate::network::{Cost, DEPOT, Network, Node, Penalty};
use crate::plan::Plan;
use crate::population::Individual;

const MAX_GRAFTS: usize = 10;
const MUTATION_RATE: f64 = 0.5;
const MAX_STRINGS: usize = 3;
const MAX_STRING_LENGTH: usize = 10;

/// A complete plan, in which the customers whose company differs from the mother's are awake.
pub(crate) fn child<'a>(
    network: &'a Network,
    penalty: Penalty,
    [mother, father]: [&Individual; 2],
    random: &mut Random,
) -> Plan<'a> {
    let mut plan = Plan::new(network, penalty, mother.routes());
    let differing: Vec<Node> = mother.differences(father).collect();
    if let Some(&seed) = differing.choose(random) {
        let grafts = choose_grafts(&plan, father, seed, random);
        let orphans = graft(&mut plan, &grafts);
        reinsert(&mut plan, orphans, random);
    }
    if differing.is_empty() || random.random_bool(MUTATION_RATE) {
        let orphans = cut_strings(&mut plan, random);
        reinsert(&mut plan, orphans, random);
    }
    plan
}

/// The father's route through `seed`, and others of his that serve what it leaves of the mother's
/// routes. The better the grafts cover whole routes of hers, the fewer customers are orphaned.
fn choose_grafts<'f>(
    plan: &Plan,
    father: &'f Individual,
    seed: Node,
    random: &mut Random,
) -> Vec<&'f [Node]> {
    let most = (plan.routes().len() / 2).clamp(1, MAX_GRAFTS);
    let wanted = random.random_range(1..=most);
    let mut grafts = vec![father.route_of(seed)];
    let mut covered = vec![false; plan.network.nodes()];
    // Each covered customer nominates a few from its route, so a draw favours the routes that are
    // nearly gone.
    let mut candidates: Vec<Node> = Vec::new();
    while grafts.len() < wanted {
        for &customer in grafts[grafts.len() - 1] {
            covered[customer] = true;
            let mates = &plan.routes()[plan.stop(customer).route].customers;
            candidates.extend((0..3).filter_map(|_| mates.choose(random)));
        }
        candidates.retain(|&customer| !covered[customer]);
        match candidates.choose(random) {
            Some(&customer) => grafts.push(father.route_of(customer)),
            None => break,
        }
    }
    grafts
}

/// Replaces as many of the plan's routes as there are grafts, and returns the orphans.
fn graft(plan: &mut Plan, grafts: &[&[Node]]) -> Vec<Node> {
    let grafted = grafts.concat();
    let mut overlap = vec![0; plan.routes().len()];
    for &customer in &grafted {
        overlap[plan.stop(customer).route] += 1;
    }
    let mut dropped: Vec<usize> = (0..overlap.len())
        .filter(|&route| overlap[route] > 0)
        .collect();
    dropped.sort_by_key(|&route| {
        Reverse(1024 * overlap[route] / plan.routes()[route].customers.len())
    });
    dropped.truncate(grafts.len());
    let mut orphans: Vec<Node> = dropped
        .iter()
        .flat_map(|&route| &plan.routes()[route].customers)
        .copied()
        .collect();
    plan.remove(&[&orphans[..], &grafted].concat());
    for customers in grafts {
        let route = dropped.pop().unwrap_or(plan.spare_route());
        plan.set_route(route, customers.to_vec());
    }
    orphans.retain(|&customer| !plan.is_routed(customer));
    orphans
}

/// Removes a string from each of a few routes that pass a random customer.
fn cut_strings(plan: &mut Plan, random: &mut Random) -> Vec<Node> {
    let seed = random.random_range(plan.network.customers());
    let wanted = random.random_range(1..=MAX_STRINGS);
    let (mut orphans, mut routes) = (Vec::new(), Vec::new());
    for &customer in [seed].iter().chain(plan.network.neighbours(seed)) {
        let stop = plan.stop(customer);
        if routes.len() < wanted && !routes.contains(&stop.route) {
            routes.push(stop.route);
            let customers = &plan.routes()[stop.route].customers;
            let length = random.random_range(1..=customers.len().min(MAX_STRING_LENGTH));
            let start = stop.index.saturating_sub(random.random_range(0..length));
            orphans.extend(&customers[start.min(customers.len() - length)..][..length]);
        }
    }
    plan.remove(&orphans);
    orphans
}

/// Inserts the orphans one by one: at random, heaviest first or farthest first.
fn reinsert(plan: &mut Plan, mut orphans: Vec<Node>, random: &mut Random) {
    let network = plan.network;
    orphans.shuffle(random);
    match random.random_range(0..5u32) {
        0 | 1 => {}
        2 | 3 => orphans.sort_by_key(|&customer| Reverse(network.demand(customer))),
        _ => orphans.sort_by_key(|&customer| Reverse(network.distance(DEPOT, customer))),
    }
    for customer in orphans {
        let (route, after) = cheapest_place(plan, customer);
        plan.insert(customer, route, after);
    }
}

/// The best route and predecessor, of those next to a neighbour or to the depot.
fn cheapest_place(plan: &Plan, customer: Node) -> (usize, Node) {
    let network = plan.network;
    let mut best = (Cost::MAX, plan.spare_route(), DEPOT);
    let mut consider = |route: usize, legs: [(Node, Node); 2]| {
        let load = plan.routes()[route].load + network.demand(customer);
        let penalty = plan.penalty.of(load) - plan.route_penalty(route);
        if penalty < best.0 {
            for (from, to) in legs {
                best = best.min((penalty + network.detour(from, customer, to), route, from));
            }
        }
    };
    for &neighbour in network
        .neighbours(customer)
        .iter()
        .filter(|&&n| plan.is_routed(n))
    {
        let stop = plan.stop(neighbour);
        consider(
            stop.route,
            [(stop.previous, neighbour), (neighbour, stop.next)],
        );
    }
    for (number, route) in plan.routes().iter().enumerate() {
        let end = |customer: Option<&Node>| customer.copied().unwrap_or(DEPOT);
        consider(
            number,
            [
                (DEPOT, end(route.customers.first())),
                (end(route.customers.last()), DEPOT),
            ],
        );
    }
    (best.1, best.2)
}
