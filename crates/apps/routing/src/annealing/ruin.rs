//! The first half of a step: strings of customers are taken off adjacent routes.
//!
//! This follows Christiaens and Vanden Berghe's slack induction by string removals (SISR). Strings
//! are short, so by themselves they would change the course of a long route only slowly. Some
//! steps therefore first swap the tails of two routes, and take the strings from around the swap.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::exchange::{End, Exchange};
use super::network::Node;
use super::plan::LinkedPlan;
use crate::Random;

/// About this many customers are removed in a step.
const REMOVED: f64 = 12.0;
/// The most customers in a string.
const LONGEST_STRING: usize = 10;
/// The share of the steps that try a swap of tails.
const SWAP_RATE: f64 = 0.4;
/// A swap links a customer to one of this many nearest.
const SWAP_NEIGHBOURS: usize = 10;
/// The most that a swap may add to the distance, and to the cost with penalties, in typical legs.
const SWAP_LIMITS: [f64; 2] = [4.0, 20.0];

/// The customers that a step has removed, and where from.
#[derive(Default)]
pub(crate) struct Ruin {
    pub(crate) removed: Vec<Node>,
    /// A node beside each gap that a string has left.
    pub(crate) gaps: Vec<Node>,
    /// The routes that have lost a string.
    pub(crate) routes: Vec<usize>,
    longest_string: usize,
    typical_leg: f64,
}

impl Ruin {
    /// `route_size` is the number of customers on an average route.
    pub(crate) fn new(route_size: usize, typical_leg: f64) -> Self {
        Self {
            longest_string: route_size.min(LONGEST_STRING),
            typical_leg,
            ..Self::default()
        }
    }

    /// Removes a string from each of a few routes that pass `centre`.
    pub(crate) fn remove_strings(
        &mut self,
        plan: &mut LinkedPlan,
        centre: Node,
        random: &mut Random,
    ) {
        self.removed.clear();
        self.gaps.clear();
        self.routes.clear();
        let most = 4.0 * REMOVED / (1 + self.longest_string) as f64;
        let mut strings = random.random_range(1.0..most) as usize;
        if random.random::<f64>() < SWAP_RATE && self.swap_tails(plan, centre, random).is_some() {
            strings = strings.max(2);
        }
        let nearest = plan
            .network
            .neighbours(centre)
            .iter()
            .map(|near| near.node());
        for customer in [centre].into_iter().chain(nearest) {
            let visit = plan.visit(customer);
            if visit.is_routed() && !self.routes.contains(&visit.route()) {
                self.routes.push(visit.route());
                self.remove_string(plan, customer, random);
                if self.routes.len() == strings {
                    break;
                }
            }
        }
    }

    /// Removes a string through `customer`. The depot cuts it short.
    fn remove_string(&mut self, plan: &mut LinkedPlan, customer: Node, random: &mut Random) {
        let length = random.random_range(1..=self.longest_string);
        let direction = End::random(customer, random).direction;
        let before = plan
            .walk(customer, 1 - direction)
            .take(random.random_range(1..=length));
        let mut node = before.last().unwrap_or(customer);
        for _ in 0..length {
            if !plan.is_depot(node) {
                let next = plan.visit(node).adjacent(direction);
                plan.remove(node);
                self.removed.push(std::mem::replace(&mut node, next));
            }
        }
        self.gaps.push(node);
    }

    /// Links `customer` to a random neighbour on another route, unless that costs too much.
    fn swap_tails(&self, plan: &mut LinkedPlan, customer: Node, random: &mut Random) -> Option<()> {
        let nearest = plan.network.neighbours(customer);
        let near = nearest[..nearest.len().min(SWAP_NEIGHBOURS)].choose(random)?;
        let [a, b] = [customer, near.node()].map(|node| End::random(node, random));
        let ends = [a.opposite(plan), a, b, b.opposite(plan)];
        let added = near.distance() + plan.network.distance(ends[0].node, ends[3].node);
        let [max_distance, max_cost] = SWAP_LIMITS.map(|legs| legs * self.typical_leg);
        let is_same_route = plan.visit(a.node).route() == plan.visit(b.node).route();
        if is_same_route || (added - a.leg(plan) - b.leg(plan)) as f64 > max_distance {
            return None;
        }
        let exchange = Exchange::new(plan, &ends)?;
        (exchange.delta <= max_cost).then(|| exchange.apply(plan))
    }
}
