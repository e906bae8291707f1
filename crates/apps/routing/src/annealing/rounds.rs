//! Rounds of annealing.
//!
//! Annealing has to know its length beforehand, but a run may be stopped at any time. So the run is
//! a series of rounds, each longer than the one before, and each starting from the best routes so
//! far. Nothing depends on the clock, so a seed and a count of iterations repeat any run.
//!
//! A round divides a large instance into parts of adjacent routes, differently each time. The parts
//! are annealed in parallel, and each keeps its new routes only if they are no longer than the old.

use deepen_search::{Budget, Stop};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::cooling::{Annealing, Outcome};
use super::network::{Cost, Network, Node};
use super::sweep;
use crate::run::Run;
use crate::subproblems::LARGEST_WHOLE;
use crate::{Improvement, Instance, Random, neighbours, savings};

/// Annealing is for instances of at least this many customers.
const FEWEST_CUSTOMERS: usize = 500;
/// Their routes must also have this many on average: the first if the genetic algorithm would take
/// the instance whole, and the second if it would take subproblems.
const LONG_ROUTE: [usize; 2] = [12, 20];
/// How many of its nearest each customer knows.
const NEIGHBOURS: usize = 32;
/// The iterations for each customer in the first round.
const FIRST_EFFORT: f64 = 0.5;
/// The factor on that from round to round.
const GROWTH: f64 = 2.0;
/// The most iterations for each customer, as a share of the number of customers in a part.
/// Beyond that, many annealings do better than one long one.
const FULL_EFFORT: f64 = 0.5;
/// Both starts are annealed up to this effort, and then the longer is dropped.
const RIVAL_EFFORT: f64 = 1.0;
/// From this effort on, a round has at least two annealings, if need be of the same part.
const PAIRED_EFFORT: f64 = 64.0;
/// At full effort it has at least this many.
const FULL_TASKS: usize = 8;
/// About the most customers in a part.
const PART_CUSTOMERS: usize = 1000;
/// The fewest routes in a part, however long they are.
const PART_ROUTES: usize = 8;

/// Some routes, of which no other part has any.
#[derive(Clone)]
struct Part {
    routes: Vec<Vec<Node>>,
    /// Their length, unless they break a limit.
    distance: Option<Cost>,
}

/// One annealing of one part.
struct Task {
    part: usize,
    routes: Vec<Vec<Node>>,
    vehicles: usize,
    /// The iterations that it takes to cool down.
    length: u64,
    /// The iterations of the run that come before its own.
    start: u64,
    random: Random,
}

/// The state of a run between two rounds.
pub(crate) struct Rounds {
    network: Network,
    improvement: Improvement,
    random: Random,
    parts: Vec<Part>,
    /// The other start, while there are two.
    rival: Option<Vec<Part>>,
    /// The iterations for each customer in the next round.
    effort: f64,
    iterations: u64,
    max_iterations: u64,
}

impl Rounds {
    /// Builds the first routes, unless the instance is too small or they are too short for annealing.
    pub(crate) fn new(
        instance: &Instance,
        improvement: Improvement,
        seed: u64,
        max_iterations: u64,
    ) -> Option<Self> {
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
        let network = Network::new(crate::network::Network::with_neighbours(
            instance.clone(),
            0,
            nearest,
        ));
        let mut routes = savings::radial_routes(&network.base);
        fit_fleet(&network, &mut routes);
        (routes.len() <= most_routes).then(|| Self {
            parts: vec![Part::new(&network, routes)],
            rival: sweep::routes(&network).map(|routes| vec![Part::new(&network, routes)]),
            network,
            improvement,
            random: Random::seed_from_u64(seed),
            effort: FIRST_EFFORT,
            iterations: 0,
            max_iterations,
        })
    }

    /// Runs rounds until a limit is reached.
    pub(crate) fn run(mut self, run: &mut Run) -> (Option<Vec<Vec<Node>>>, Stop) {
        loop {
            if let Err(stop) = self.run_one(&run.budget, &mut run.on_progress) {
                run.iterations = self.iterations;
                return (self.into_routes(), stop);
            }
        }
    }

    /// The best routes, unless none have been within the limits.
    fn into_routes(self) -> Option<Vec<Vec<Node>>> {
        distance(self.best())?;
        let mut routes = Vec::from_iter(self.best().iter().flat_map(|part| part.routes.clone()));
        // Their order must not show whether another round had begun.
        routes.sort_unstable();
        Some(routes)
    }

    /// The shorter of the two starts, or the only one. A tie goes the same way whichever is in hand.
    fn best(&self) -> &[Part] {
        let rank = |parts: &&Vec<Part>| {
            let first = parts.iter().flat_map(|part| &part.routes).min().cloned();
            (distance(parts).unwrap_or(Cost::MAX), first)
        };
        self.rival
            .iter()
            .chain([&self.parts])
            .min_by_key(rank)
            .unwrap_or(&self.parts)
    }

    /// Runs a round, or as much of it as the limits allow.
    fn run_one(
        &mut self,
        budget: &Budget,
        on_progress: &mut impl FnMut(u64, f64),
    ) -> Result<(), Stop> {
        self.anneal_parts(budget, on_progress)?;
        if let Some(rival) = &mut self.rival {
            std::mem::swap(&mut self.parts, rival);
            self.anneal_parts(budget, on_progress)?;
            if self.effort >= RIVAL_EFFORT {
                (self.parts, self.rival) = (self.best().to_vec(), None);
            }
        }
        self.effort *= GROWTH;
        Ok(())
    }

    fn anneal_parts(
        &mut self,
        budget: &Budget,
        on_progress: &mut impl FnMut(u64, f64),
    ) -> Result<(), Stop> {
        self.check(budget)?;
        self.divide();
        let threads = rayon::current_num_threads();
        let memory = budget
            .max_memory()
            .saturating_sub(self.network.base.instance.matrix_bytes())
            / threads;
        for tasks in self.tasks().chunks(threads) {
            let outcomes: Vec<Outcome> = tasks
                .par_iter()
                .map(|task| self.anneal(task, budget, memory))
                .collect();
            for (task, outcome) in tasks.iter().zip(outcomes) {
                let is_cut_short = outcome.iterations < task.length;
                if outcome.iterations > 0 {
                    self.accept(task, outcome);
                }
                if let Some(distance) = distance(self.best()) {
                    on_progress(
                        self.iterations,
                        distance as f64 / self.network.base.instance.scale,
                    );
                }
                // Later tasks are dropped, so that a count of iterations can repeat this run.
                if is_cut_short {
                    return self.check(budget);
                }
            }
        }
        Ok(())
    }

    fn check(&self, budget: &Budget) -> Result<(), Stop> {
        match self.iterations < self.max_iterations {
            true => budget.check(),
            false => Err(Stop::Nodes),
        }
    }

    /// Divides the routes into new parts. While they break a limit, they stay together.
    fn divide(&mut self) {
        let is_feasible = distance(&self.parts).is_some();
        let routes = Vec::from_iter(self.parts.drain(..).flat_map(|part| part.routes));
        let count = self
            .network
            .customers()
            .len()
            .div_ceil(PART_CUSTOMERS)
            .min(routes.len() / PART_ROUTES);
        self.bisect(routes, if is_feasible { count } else { 1 });
    }

    /// Makes `count` parts, by whether routes are nearer to one random customer or to another.
    fn bisect(&mut self, mut routes: Vec<Vec<Node>>, count: usize) {
        if count <= 1 {
            return self.parts.push(Part::new(&self.network, routes));
        }
        let poles = Vec::from_iter(
            routes
                .sample(&mut self.random, 2)
                .map(|route| route[route.len() / 2]),
        );
        let side = |&customer: &Node| {
            self.network.distance(poles[0], customer) - self.network.distance(poles[1], customer)
        };
        routes
            .sort_by_cached_key(|route| route.iter().map(side).sum::<Cost>() / route.len() as Cost);
        let rest = routes.split_off(routes.len() * (count / 2) / count);
        self.bisect(routes, count / 2);
        self.bisect(rest, count - count / 2);
    }

    /// The annealings of this round. The unused vehicles are shared out among the parts.
    fn tasks(&mut self) -> Vec<Task> {
        let used: usize = self.parts.iter().map(|part| part.routes.len()).sum();
        let mut unused = self
            .network
            .base
            .instance
            .vehicles
            .map_or(usize::MAX, |fleet| fleet - used);
        let (mut tasks, mut start) = (Vec::new(), self.iterations);
        for (index, part) in self.parts.iter().enumerate() {
            let spare = unused.min(1 + part.routes.len() / 20);
            unused -= spare;
            let customers = part.routes.iter().map(Vec::len).sum::<usize>() as f64;
            let full_effort = FULL_EFFORT * customers;
            let length = (customers * self.effort.min(full_effort)).ceil() as u64;
            let is_full = self.effort >= full_effort;
            let copies = if is_full {
                FULL_TASKS
            } else {
                1 + usize::from(self.effort >= PAIRED_EFFORT)
            };
            for _ in 0..copies.div_ceil(self.parts.len()) {
                let (routes, random) = (part.routes.clone(), Random::from_rng(&mut self.random));
                tasks.push(Task {
                    part: index,
                    vehicles: routes.len() + spare,
                    routes,
                    length,
                    start,
                    random,
                });
                start += length;
            }
        }
        tasks
    }

    /// Anneals a part as an instance of its own.
    fn anneal(&self, task: &Task, budget: &Budget, memory: usize) -> Outcome {
        let most = self.max_iterations.saturating_sub(task.start);
        if most == 0 || budget.check().is_err() {
            return Outcome::default();
        }
        let customers = task.routes.concat();
        let network = self.network.part(&customers, memory);
        let mut numbers = 1..;
        let routes = Vec::from_iter(
            task.routes
                .iter()
                .map(|route| Vec::from_iter(numbers.by_ref().take(route.len()))),
        );
        let annealing = Annealing::new(
            &network,
            &routes,
            task.vehicles,
            self.improvement,
            task.length,
            task.random.clone(),
        );
        let mut outcome = annealing.run(most, budget);
        for node in outcome.routes.iter_mut().flatten() {
            *node = customers[*node - 1];
        }
        outcome
    }

    fn accept(&mut self, task: &Task, outcome: Outcome) {
        self.iterations += outcome.iterations;
        let (old, new) = (
            &mut self.parts[task.part],
            Part::new(&self.network, outcome.routes),
        );
        if new.distance.unwrap_or(Cost::MAX) <= old.distance.unwrap_or(Cost::MAX) {
            *old = new;
        }
    }
}

/// The length of all the routes, unless one breaks a limit.
fn distance(parts: &[Part]) -> Option<Cost> {
    parts.iter().map(|part| part.distance).sum()
}

impl Part {
    fn new(network: &Network, routes: Vec<Vec<Node>>) -> Self {
        let lengths = routes.iter().map(|route| {
            network
                .allows(network.route_usage(route))
                .then(|| network.length(route))
        });
        Self {
            distance: lengths.sum(),
            routes,
        }
    }
}

/// Appends the lightest routes to the next lightest, until there is a vehicle for each.
fn fit_fleet(network: &Network, routes: &mut Vec<Vec<Node>>) {
    if let Some(fleet) = network.base.instance.vehicles {
        routes
            .sort_by_cached_key(|route| std::cmp::Reverse(network.route_usage(route).load as u64));
        let extra = routes.split_off(fleet.min(routes.len()));
        for (route, host) in extra.into_iter().zip((0..routes.len()).rev().cycle()) {
            routes[host].extend(route);
        }
    }
}
