//! Large instances, one subproblem at a time (POPMUSIC, after Taillard and Voß).
//!
//! A child differs from its recipient in one neighbourhood, but costs time in proportion to the whole
//! instance. So a few adjacent routes are made an instance of their own, evolved for a while, and
//! put back. Subproblems overlap, and get more time the more often their customers have been seen.

use deepen_search::Stop;
use rand::RngExt;

use crate::genetic::{Context, Evolution};
use crate::network::{Cost, Node, renumbered};
use crate::population::Individual;
use crate::run::Run;
use crate::{Instance, Random};

/// An instance with more customers is improved a few routes at a time.
pub(crate) const LARGEST_WHOLE: usize = 1000;
/// The fewest customers in a subproblem.
const CUSTOMERS: usize = 150;
/// The fewest routes in a subproblem, if there are so many.
const ROUTES: usize = 4;
/// The iterations for a subproblem that has never been seen.
const FIRST_EFFORT: u64 = 300;

pub(crate) struct Subproblems<'a> {
    instance: &'a Instance,
    routes: Vec<Vec<Node>>,
    cost: Cost,
    /// How many subproblems each customer has been in.
    visits: Vec<u32>,
}

impl<'a> Subproblems<'a> {
    pub(crate) fn new(instance: &'a Instance, first: &Individual) -> Self {
        Self {
            instance,
            routes: first.routes().map(Vec::from).collect(),
            cost: first.distance,
            visits: vec![0; instance.nodes.len()],
        }
    }

    /// Improves the routes until a limit is reached.
    pub(crate) fn improve(mut self, mut context: Context, run: &mut Run) -> (Vec<Vec<Node>>, Stop) {
        loop {
            match self.improve_one(context, run) {
                Ok(next) => context = next,
                Err(stop) => return (self.routes, stop),
            }
        }
    }

    fn improve_one(&mut self, mut context: Context, run: &mut Run) -> Result<Context, Stop> {
        let (visits, centre) = self.least_visited(&mut context.random);
        let (customers, routes) = renumbered(&self.take_routes_near(centre));
        customers
            .iter()
            .for_each(|&customer| self.visits[customer] += 1);
        let vehicles = self
            .instance
            .vehicles
            .map(|fleet| fleet - self.routes.len());
        let network = run.network(self.instance.part(&customers, vehicles));
        let mut evolution = Evolution::starting_from(&network, &routes, context);
        let cost = |evolution: &Evolution| evolution.best().map_or(0, |best| best.distance);
        let elsewhere = self.cost - cost(&evolution);
        let end = run.iterations + FIRST_EFFORT * (u64::from(visits) + 1);
        let mut result = Ok(());
        while result.is_ok() && run.iterations < end {
            result = run.generation(&mut evolution, elsewhere);
        }
        self.cost = elsewhere + cost(&evolution);
        for route in evolution.best().into_iter().flat_map(Individual::routes) {
            self.routes
                .push(route.iter().map(|&local| customers[local - 1]).collect());
        }
        result.map(|()| evolution.into_context())
    }

    /// The least number of visits, and a random customer that has had so few.
    fn least_visited(&self, random: &mut Random) -> (u32, Node) {
        let customers = 1..self.visits.len();
        let ranks =
            customers.map(|customer| (self.visits[customer], random.random::<u32>(), customer));
        let (visits, _, customer) = ranks.min().unwrap_or_default();
        (visits, customer)
    }

    /// Removes enough routes for a subproblem: those that pass closest to `centre`.
    fn take_routes_near(&mut self, centre: Node) -> Vec<Vec<Node>> {
        let distance = |&customer: &Node| self.instance.distance(centre, customer);
        self.routes
            .sort_by_cached_key(|route| route.iter().map(distance).min());
        let (mut count, mut customers) = (0, 0);
        while count < self.routes.len() && (count < ROUTES || customers < CUSTOMERS) {
            customers += self.routes[count].len();
            count += 1;
        }
        self.routes.drain(..count).collect()
    }
}
