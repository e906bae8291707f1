//! Routes that can be edited in constant time, and put back as they were.
//!
//! Each route is a ring of doubly linked nodes through its own copy of the depot. A journal notes
//! what has been edited, so that a rejected step costs less to undo than it did to make.

use std::cell::Cell;

use super::network::{AnnealingNetwork, Cost, Node};
use super::penalty::RoutePenalty;
use super::usage::Usage;

/// The direction of travel, as an index.
pub(crate) const FORWARD: usize = 1;
/// The opposite direction.
pub(crate) const BACKWARD: usize = 0;

/// The route of a customer that is on none.
const UNROUTED: u16 = u16::MAX;

/// A node's place in a plan.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    adjacent: [u16; 2],
    legs: [i32; 2],
    route: u16,
}

impl Visit {
    /// The next node in this direction.
    #[inline]
    pub(crate) fn adjacent(&self, direction: usize) -> Node {
        self.adjacent[direction].into()
    }

    /// The distance to that node.
    #[inline]
    pub(crate) fn leg(&self, direction: usize) -> Cost {
        self.legs[direction].into()
    }

    #[inline]
    pub(crate) fn route(&self) -> usize {
        self.route.into()
    }

    #[inline]
    pub(crate) fn is_routed(&self) -> bool {
        self.route != UNROUTED
    }
}

/// What a route uses, and what it pays for that.
#[derive(Clone, Copy, Default)]
pub(crate) struct Route {
    pub(crate) used: Usage,
    penalty: RoutePenalty,
    paid: f64,
}

impl Route {
    /// How much more the route would pay if it used this much.
    #[inline]
    pub(crate) fn added_penalty(&self, used: Usage) -> f64 {
        self.penalty.of(used) - self.paid
    }
}

/// The sums over all routes.
#[derive(Clone, Copy, Default)]
struct Totals {
    distance: Cost,
    penalty: f64,
    /// How many routes are over a limit.
    violations: usize,
    in_use: usize,
}

/// The links of a plan at some moment.
pub(crate) struct Snapshot(Vec<Visit>);

/// How far along its route a node is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    /// The depot is at 0.
    pub(crate) index: u32,
    /// What the route has used when it leaves the node.
    pub(crate) used: Usage,
}

/// A solution under search. Its routes may be over their limits, and some may be empty.
pub(crate) struct LinkedPlan<'a> {
    pub(crate) network: &'a AnnealingNetwork,
    visits: Vec<Visit>,
    routes: Vec<Route>,
    fewest_routes: isize,
    totals: Totals,
    journal: Journal,
    /// Positions take a walk along the route, so they are worked out only on demand.
    positions: Vec<Cell<Position>>,
    has_positions: Vec<Cell<bool>>,
}

/// The plan as it was at the last commit, and what has been edited since.
#[derive(Default)]
struct Journal {
    visits: Vec<Visit>,
    routes: Vec<Route>,
    totals: Totals,
    edited_nodes: Vec<u16>,
    edited_routes: Vec<u16>,
}

impl<'a> LinkedPlan<'a> {
    /// A plan of these routes, and as many empty ones as make up `vehicles`.
    pub(crate) fn new(
        network: &'a AnnealingNetwork,
        routes: &[Vec<Node>],
        vehicles: usize,
    ) -> Self {
        let nodes = network.nodes() + vehicles;
        let demand: f64 = network
            .customers()
            .map(|customer| network.usage(customer).load)
            .sum();
        let unrouted = Visit {
            route: UNROUTED,
            ..Visit::default()
        };
        let mut plan = Self {
            network,
            visits: vec![unrouted; nodes],
            routes: vec![Route::default(); vehicles],
            totals: Totals::default(),
            fewest_routes: (demand / network.limit.load).ceil() as isize,
            journal: Journal::default(),
            positions: vec![Cell::default(); nodes],
            has_positions: vec![Cell::new(false); vehicles],
        };
        (plan.journal.visits, plan.journal.routes) = (plan.visits.clone(), plan.routes.clone());
        for route in 0..vehicles {
            plan.set_route(route, routes.get(route).map_or(&[], Vec::as_slice));
        }
        plan.commit();
        plan
    }

    #[inline]
    pub(crate) fn visit(&self, node: Node) -> &Visit {
        &self.visits[node]
    }

    #[inline]
    pub(crate) fn routes(&self) -> &[Route] {
        &self.routes
    }

    #[inline]
    pub(crate) fn distance(&self) -> Cost {
        self.totals.distance
    }

    /// Whether every route is within the limits.
    #[inline]
    pub(crate) fn is_feasible(&self) -> bool {
        self.totals.violations == 0
    }

    /// How many more routes are in use than the demands need.
    ///
    /// The search keeps this from going negative: it is easy to spread one route over all the
    /// others, and very hard to gather it again.
    #[inline]
    pub(crate) fn surplus_routes(&self) -> isize {
        self.totals.in_use as isize - self.fewest_routes
    }

    /// The route's copy of the depot.
    #[inline]
    pub(crate) fn depot(&self, route: usize) -> Node {
        self.network.nodes() + route
    }

    #[inline]
    pub(crate) fn is_depot(&self, node: Node) -> bool {
        node >= self.network.nodes()
    }

    /// The customers from `node` on, until the depot.
    pub(crate) fn walk(&self, node: Node, direction: usize) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), move |&node| {
            Some(self.visits[node].adjacent(direction))
        })
        .take_while(|&node| !self.is_depot(node))
    }

    fn customers(&self, route: usize) -> impl Iterator<Item = Node> {
        self.walk(self.visits[self.depot(route)].adjacent(FORWARD), FORWARD)
    }

    /// The routes that have customers.
    pub(crate) fn to_routes(&self) -> Vec<Vec<Node>> {
        let routes = (0..self.routes.len()).map(|route| Vec::from_iter(self.customers(route)));
        routes.filter(|route| !route.is_empty()).collect()
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot(self.visits.clone())
    }

    /// The routes that had customers when the snapshot was taken.
    pub(crate) fn into_routes_at(mut self, snapshot: Snapshot) -> Vec<Vec<Node>> {
        self.visits = snapshot.0;
        self.to_routes()
    }

    /// Takes a customer off its route.
    #[inline]
    pub(crate) fn remove(&mut self, customer: Node) {
        let visit = self.visits[customer];
        let (previous, next) = (visit.adjacent(BACKWARD), visit.adjacent(FORWARD));
        let leg = self.network.distance(previous, next);
        self.edit(customer).route = UNROUTED;
        self.point(previous, FORWARD, next, leg);
        self.point(next, BACKWARD, previous, leg);
        let detour = visit.leg(BACKWARD) + visit.leg(FORWARD) - leg;
        self.totals.distance -= detour;
        let used = self.network.usage(customer) + Usage::travel(detour);
        self.set_usage(visit.route(), self.routes[visit.route()].used - used);
    }

    /// Puts an unrouted customer next after `previous`.
    #[inline]
    pub(crate) fn insert(&mut self, customer: Node, previous: Node) {
        let before = self.visits[previous];
        let next = before.adjacent(FORWARD);
        let legs = [previous, next].map(self.network.distances(customer));
        *self.edit(customer) = Visit {
            adjacent: [previous as u16, next as u16],
            legs: legs.map(|leg| leg as i32),
            route: before.route,
        };
        self.point(previous, FORWARD, customer, legs[BACKWARD]);
        self.point(next, BACKWARD, customer, legs[FORWARD]);
        let detour = legs[BACKWARD] + legs[FORWARD] - before.leg(FORWARD);
        self.totals.distance += detour;
        let used = self.network.usage(customer) + Usage::travel(detour);
        self.set_usage(before.route(), self.routes[before.route()].used + used);
    }

    /// Replaces a route. A customer that leaves it must be given to another.
    pub(crate) fn set_route(&mut self, route: usize, customers: &[Node]) {
        let (depot, mut used) = (self.depot(route), Usage::ZERO);
        let mut previous = depot;
        for &node in customers.iter().chain([&depot]) {
            let leg = self.network.distance(previous, node);
            // Each leg is counted at the node that it leaves.
            self.totals.distance += leg - self.visits[previous].leg(FORWARD);
            self.point(previous, FORWARD, node, leg);
            self.point(node, BACKWARD, previous, leg);
            self.visits[node].route = route as u16;
            used = used + Usage::travel(leg);
            previous = node;
        }
        let services = customers
            .iter()
            .map(|&customer| self.network.usage(customer));
        self.set_usage(route, services.fold(used, |sum, usage| sum + usage));
    }

    #[inline]
    fn edit(&mut self, node: Node) -> &mut Visit {
        self.journal.edited_nodes.push(node as u16);
        &mut self.visits[node]
    }

    #[inline]
    fn point(&mut self, from: Node, direction: usize, to: Node, leg: Cost) {
        let visit = self.edit(from);
        (visit.adjacent[direction], visit.legs[direction]) = (to as u16, leg as i32);
    }

    #[inline]
    fn set_usage(&mut self, number: usize, used: Usage) {
        let (route, totals) = (&mut self.routes[number], &mut self.totals);
        self.journal.edited_routes.push(number as u16);
        let paid = route.penalty.of(used);
        totals.penalty += paid - route.paid;
        totals.violations = totals.violations + usize::from(self.network.allows(route.used))
            - usize::from(self.network.allows(used));
        totals.in_use = totals.in_use + usize::from(used != Usage::ZERO)
            - usize::from(route.used != Usage::ZERO);
        (route.used, route.paid) = (used, paid);
    }

    /// The distance and the penalties.
    #[inline]
    pub(crate) fn cost(&self) -> f64 {
        self.totals.distance as f64 + self.totals.penalty
    }

    /// Lets `adjust` change each route's penalty, given its number and what it uses.
    /// There must be no edit since the last commit.
    pub(crate) fn adjust_penalties(
        &mut self,
        mut adjust: impl FnMut(usize, &mut RoutePenalty, Usage),
    ) {
        self.totals.penalty = 0.0;
        for (number, route) in self.routes.iter_mut().enumerate() {
            adjust(number, &mut route.penalty, route.used);
            route.paid = route.penalty.of(route.used);
            self.totals.penalty += route.paid;
        }
        self.journal.routes.clone_from(&self.routes);
        self.journal.totals = self.totals;
    }

    /// Keeps the edits since the last commit.
    pub(crate) fn commit(&mut self) {
        let journal = &mut self.journal;
        for node in journal.edited_nodes.drain(..).map(usize::from) {
            journal.visits[node] = self.visits[node];
        }
        for route in journal.edited_routes.drain(..).map(usize::from) {
            journal.routes[route] = self.routes[route];
            self.has_positions[route].set(false);
        }
        journal.totals = self.totals;
    }

    /// Undoes the edits since the last commit.
    pub(crate) fn roll_back(&mut self) {
        let journal = &mut self.journal;
        for node in journal.edited_nodes.drain(..).map(usize::from) {
            self.visits[node] = journal.visits[node];
        }
        for route in journal.edited_routes.drain(..).map(usize::from) {
            self.routes[route] = journal.routes[route];
        }
        self.totals = journal.totals;
    }

    /// Where a node is on its route. There must be no edit since the last commit.
    #[inline]
    pub(crate) fn position(&self, node: Node) -> Position {
        let route = self.visits[node].route();
        if !self.has_positions[route].replace(true) {
            let mut position = Position::default();
            for customer in self.customers(route) {
                let arrival = Usage::travel(self.visits[customer].leg(BACKWARD));
                position.index += 1;
                position.used = position.used + arrival + self.network.usage(customer);
                self.positions[customer].set(position);
            }
        }
        self.positions[node].get()
    }
}
