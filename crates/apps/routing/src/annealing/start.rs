//! Which instances are annealed, and from what routes.

use super::network::{AnnealingNetwork, Node};
use super::sweep;
use crate::subproblems::LARGEST_WHOLE;
use crate::{Instance, neighbours, savings};

/// Annealing is for instances of at least this many customers.
const FEWEST_CUSTOMERS: usize = 500;
/// Their routes must also have this many on average: the first if the genetic algorithm would take
/// the instance whole, and the second if it would take subproblems.
const LONG_ROUTE: [usize; 2] = [12, 20];
/// How many of its nearest each customer knows.
const NEIGHBOURS: usize = 32;

/// An instance that is ready for annealing.
pub(crate) struct Start {
    pub(super) network: AnnealingNetwork,
    pub(super) savings: Vec<Vec<Node>>,
    pub(super) sweep: Option<Vec<Vec<Node>>>,
}

impl Start {
    /// Builds the first routes, unless the instance is too small or they are too short for annealing.
    pub(crate) fn new(instance: &Instance) -> Option<Self> {
        let customers = instance.customers().len();
        let most_routes = customers / LONG_ROUTE[usize::from(customers > LARGEST_WHOLE)];
        let demand: u64 = instance
            .customers()
            .map(|customer| u64::from(customer.demand))
            .sum();
        if customers < FEWEST_CUSTOMERS
            || demand > most_routes as u64 * u64::from(instance.capacity())
        {
            return None;
        }
        let nearest = neighbours::nearest(instance, NEIGHBOURS);
        let network = AnnealingNetwork::with_neighbours(instance.clone(), 0, nearest);
        let mut savings = savings::radial_routes(&network.base);
        fit_fleet(&network, &mut savings);
        (savings.len() <= most_routes).then(|| Self {
            sweep: sweep::routes(&network),
            savings,
            network,
        })
    }
}

/// Appends the lightest routes to the next lightest, until there is a vehicle for each.
fn fit_fleet(network: &AnnealingNetwork, routes: &mut Vec<Vec<Node>>) {
    if let Some(fleet) = network.base.instance.vehicles {
        routes
            .sort_by_cached_key(|route| std::cmp::Reverse(network.route_usage(route).load as u64));
        let extra = routes.split_off(fleet.min(routes.len()));
        for (route, host) in extra.into_iter().zip((0..routes.len()).rev().cycle()) {
            routes[host].extend(route);
        }
    }
}
