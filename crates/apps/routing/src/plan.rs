//! A solution under construction.
//!
//! A plan answers in constant time where a customer stands and what its route carries up to there.
//! It also remembers which customers an edit has disturbed, so that the improvement of a child
//! costs time in proportion to how it differs from its parent, not to the size of the instance.

use std::collections::VecDeque;

use crate::network::{Cost, DEPOT, Load, Network, Node, Penalty};

/// The `route` of a customer that is on none.
const UNROUTED: usize = usize::MAX;

/// A customer's place in a plan.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub(crate) route: usize,
    pub(crate) index: usize,
    pub(crate) previous: Node,
    pub(crate) next: Node,
    /// The demands of the route up to and including this customer.
    pub(crate) load: Load,
    /// Whether the customer is in the queue of those to look at again.
    awake: bool,
}

#[derive(Default)]
pub(crate) struct Route {
    pub(crate) customers: Vec<Node>,
    pub(crate) load: Load,
}

impl Route {
    /// The route's legs in order, those at the depot included.
    #[inline]
    pub(crate) fn legs(&self) -> impl Iterator<Item = (Node, Node)> {
        let node = |index: usize| self.customers.get(index).copied().unwrap_or(DEPOT);
        (0..self.customers.len() + 1).map(move |index| (node(index.wrapping_sub(1)), node(index)))
    }
}

pub(crate) struct Plan<'a> {
    pub(crate) network: &'a Network,
    pub(crate) penalty: Penalty,
    /// The last route is always empty: it stands for every unused vehicle.
    routes: Vec<Route>,
    stops: Vec<Stop>,
    awake: VecDeque<Node>,
}

impl<'a> Plan<'a> {
    /// A plan of these routes, with no customer awake.
    pub(crate) fn new<'r>(
        network: &'a Network,
        penalty: Penalty,
        routes: impl IntoIterator<Item = &'r [Node]>,
    ) -> Self {
        // Every customer counts as awake while the routes are entered, which keeps the queue empty.
        let unrouted = Stop {
            route: UNROUTED,
            index: 0,
            previous: DEPOT,
            next: DEPOT,
            load: 0,
            awake: true,
        };
        let mut plan = Self {
            network,
            penalty,
            routes: vec![Route::default()],
            stops: vec![unrouted; network.nodes()],
            awake: VecDeque::new(),
        };
        for customers in routes {
            plan.set_route(plan.spare_route(), customers.to_vec());
        }
        plan.stops.iter_mut().for_each(|stop| stop.awake = false);
        plan
    }

    #[inline]
    pub(crate) fn routes(&self) -> &[Route] {
        &self.routes
    }

    #[inline]
    pub(crate) fn stop(&self, customer: Node) -> &Stop {
        &self.stops[customer]
    }

    #[inline]
    pub(crate) fn is_routed(&self, customer: Node) -> bool {
        self.stops[customer].route != UNROUTED
    }

    /// The number of an empty route.
    pub(crate) fn spare_route(&self) -> usize {
        self.routes.len() - 1
    }

    #[inline]
    pub(crate) fn route_penalty(&self, route: usize) -> Cost {
        self.penalty.of(self.routes[route].load)
    }

    /// The distance saved by skipping `customer`.
    #[inline]
    pub(crate) fn saving(&self, customer: Node) -> Cost {
        let stop = self.stop(customer);
        self.network.detour(stop.previous, customer, stop.next)
    }

    pub(crate) fn distance(&self) -> Cost {
        let legs = self.routes.iter().flat_map(Route::legs);
        legs.map(|(from, to)| self.network.distance(from, to)).sum()
    }

    /// The load over the capacity, summed over the routes.
    pub(crate) fn excess(&self) -> Load {
        self.routes
            .iter()
            .map(|route| (route.load - self.network.capacity).max(0))
            .sum()
    }

    /// Replaces a route, and wakes the customers that have new company.
    ///
    /// A customer that leaves the route must be given to another, or first go through
    /// [`Plan::remove`].
    pub(crate) fn set_route(&mut self, route: usize, customers: Vec<Node>) {
        let (mut load, mut previous) = (0, DEPOT);
        for (index, &customer) in customers.iter().enumerate() {
            let next = customers.get(index + 1).copied().unwrap_or(DEPOT);
            load += self.network.demand(customer);
            let old = self.stops[customer];
            self.stops[customer] = Stop {
                route,
                index,
                previous,
                next,
                load,
                awake: old.awake,
            };
            if ![(previous, next), (next, previous)].contains(&(old.previous, old.next)) {
                self.wake(customer);
            }
            previous = customer;
        }
        self.routes[route] = Route { customers, load };
        if route == self.spare_route() {
            self.routes.push(Route::default());
        }
    }

    /// Takes those of `customers` that are on a route off it.
    pub(crate) fn remove(&mut self, customers: &[Node]) {
        let mut routes: Vec<usize> = (customers.iter())
            .map(|&customer| std::mem::replace(&mut self.stops[customer].route, UNROUTED))
            .filter(|&route| route != UNROUTED)
            .collect();
        routes.sort_unstable();
        routes.dedup();
        for route in routes {
            let mut rest = std::mem::take(&mut self.routes[route].customers);
            rest.retain(|&customer| self.is_routed(customer));
            self.set_route(route, rest);
        }
    }

    /// Puts an unrouted customer on `route`, next after the depot or a customer of that route.
    pub(crate) fn insert(&mut self, customer: Node, route: usize, after: Node) {
        let index = if after == DEPOT {
            0
        } else {
            self.stop(after).index + 1
        };
        let mut customers = std::mem::take(&mut self.routes[route].customers);
        customers.insert(index, customer);
        self.set_route(route, customers);
    }

    #[inline]
    pub(crate) fn wake(&mut self, customer: Node) {
        if !std::mem::replace(&mut self.stops[customer].awake, true) {
            self.awake.push_back(customer);
        }
    }

    /// Wakes every customer of an overloaded route.
    pub(crate) fn wake_overloaded(&mut self) {
        for customer in self.network.customers() {
            if self.routes[self.stop(customer).route].load > self.network.capacity {
                self.wake(customer);
            }
        }
    }

    /// The customer that has been awake longest, which now falls asleep.
    pub(crate) fn next_awake(&mut self) -> Option<Node> {
        let customer = self.awake.pop_front()?;
        self.stops[customer].awake = false;
        Some(customer)
    }
}
