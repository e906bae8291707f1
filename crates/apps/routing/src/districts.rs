//! Large instances, one district at a time (POPMUSIC, after Taillard and Voß).
//!
//! A child differs from its mother in one neighbourhood, but costs time in proportion to the whole
//! instance. So a few adjacent routes are made an instance of their own, evolved for a while, and
//! put back. Districts overlap, and get more time the more often their customers have been seen.

use deepen_search::Stop;
use rand::RngExt;

use crate::genetic::{Breeder, Evolution};
use crate::network::{Cost, Node};
use crate::population::Individual;
use crate::solver::Run;
use crate::{Instance, Point, Random};

/// The fewest customers in a district.
const CUSTOMERS: usize = 150;
/// The fewest routes in a district, if there are so many.
const ROUTES: usize = 4;
/// The iterations for a district that has never been seen.
const FIRST_EFFORT: u64 = 300;

pub(crate) struct Districts<'a> {
    instance: &'a Instance,
    routes: Vec<Vec<Node>>,
    cost: Cost,
    /// How many districts each customer has been in.
    visits: Vec<u32>,
}

impl<'a> Districts<'a> {
    pub(crate) fn new(instance: &'a Instance, first: &Individual) -> Self {
        Self {
            instance,
            routes: first.routes().map(Vec::from).collect(),
            cost: first.distance,
            visits: vec![0; instance.nodes().len()],
        }
    }

    /// Improves the routes until a limit is reached.
    pub(crate) fn improve(mut self, mut breeder: Breeder, run: &mut Run) -> (Vec<Vec<Node>>, Stop) {
        loop {
            match self.improve_one(breeder, run) {
                Ok(next) => breeder = next,
                Err(stop) => return (self.routes, stop),
            }
        }
    }

    fn improve_one(&mut self, mut breeder: Breeder, run: &mut Run) -> Result<Breeder, Stop> {
        let (visits, centre) = self.most_neglected(&mut breeder.random);
        let (customers, routes) = renumbered(&self.take_routes_near(centre));
        customers
            .iter()
            .for_each(|&customer| self.visits[customer] += 1);
        let network = run.network(&self.instance.part(&customers));
        let mut evolution = Evolution::descended_from(&network, &routes, breeder);
        let elsewhere = self.cost - evolution.best_cost();
        let end = run.iterations + FIRST_EFFORT * (u64::from(visits) + 1);
        let mut result = Ok(());
        while result.is_ok() && run.iterations < end {
            result = run.generation(&mut evolution, elsewhere);
        }
        self.cost = elsewhere + evolution.best_cost();
        for route in evolution.best_routes() {
            self.routes
                .push(route.iter().map(|&local| customers[local - 1]).collect());
        }
        result.map(|()| evolution.into_breeder())
    }

    /// The visits and the place of a random customer, of those that have had the fewest.
    fn most_neglected(&self, random: &mut Random) -> (u32, Point) {
        let customers = 1..self.visits.len();
        let ranks =
            customers.map(|customer| (self.visits[customer], random.random::<u32>(), customer));
        let (visits, _, customer) = ranks.min().unwrap_or_default();
        (visits, self.instance.nodes()[customer].at)
    }

    /// Removes enough routes for a district: those that pass closest to `centre`.
    fn take_routes_near(&mut self, centre: Point) -> Vec<Vec<Node>> {
        let distance = |&customer: &Node| centre.distance(self.instance.nodes()[customer].at);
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

/// The customers of some routes, and the same routes with those numbered from 1.
fn renumbered(routes: &[Vec<Node>]) -> (Vec<Node>, Vec<Vec<Node>>) {
    let mut numbers = 1..;
    let local = routes
        .iter()
        .map(|route| numbers.by_ref().take(route.len()).collect());
    (routes.concat(), local.collect())
}
