//! Simulated annealing over steps of ruin and recreate.
//!
//! A step takes some customers off their routes and puts them back. It is kept if the cost rises by
//! less than a random threshold, whose mean is the temperature.

use deepen_search::Budget;
use rand::RngExt;

use super::deepening::Deepening;
use super::exchange::{End, MAX_CUTS};
use super::network::{AnnealingNetwork, Cost, DEPOT, Node};
use super::penalty::PenaltySchedule;
use super::plan::{LinkedPlan, Snapshot};
use super::recreate::recreate;
use super::ruin::Ruin;
use super::usage::Usage;
use crate::{Improvement, Random};

/// The steps in one iteration.
const STEPS: usize = 16;
/// The first and last temperatures, in typical legs.
const TEMPERATURES: [f64; 2] = [0.7, 0.05];
/// Before this much progress the plan is too hot to be worth recording.
const RESULTS_BEGIN: f64 = 0.3;
/// An iteration searches for an exchange once for every so many customers on an average route.
const CUSTOMERS_PER_SEARCH: f64 = 60.0;
/// The most such searches in an iteration.
const MAX_SEARCHES: f64 = 16.0;

/// The end of an annealing.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The shortest feasible routes or, if there were none, the last routes.
    pub(crate) routes: Vec<Vec<Node>>,
    pub(crate) iterations: u64,
}

/// One annealing, from hot to cold.
pub(crate) struct Annealing<'a> {
    plan: LinkedPlan<'a>,
    /// The iterations that it takes to cool down.
    length: u64,
    /// The length of a typical leg, which is the unit of temperatures and penalties.
    leg: f64,
    penalties: PenaltySchedule,
    ruin: Ruin,
    deepening: Deepening,
    /// The mean number of searches for an exchange in an iteration.
    searches: f64,
    is_descent: bool,
    random: Random,
    best: Option<(Cost, Snapshot)>,
}

impl<'a> Annealing<'a> {
    /// Starts from `routes`, of which there must be at least one and at most `vehicles`.
    pub(crate) fn new(
        network: &'a AnnealingNetwork,
        routes: &[Vec<Node>],
        vehicles: usize,
        improvement: Improvement,
        length: u64,
        random: Random,
    ) -> Self {
        let mut plan = LinkedPlan::new(network, routes, vehicles);
        let (customers, leg) = (network.customers().len(), typical_leg(&plan));
        let route_size = customers / routes.len();
        let total = (plan.routes().iter()).fold(Usage::ZERO, |sum, route| sum + route.used);
        let average = total * (customers as f64).recip();
        let penalties = PenaltySchedule::new(
            network.limit,
            average,
            leg,
            routes.len(),
            route_size,
            length,
        );
        plan.adjust_penalties(|route, penalty, _| {
            let customers = routes.get(route).into_iter().flatten().copied();
            let reach = customers.map(network.distances(DEPOT)).max();
            *penalty = penalties.first(reach.unwrap_or(0) as f64);
        });
        Self {
            plan,
            length,
            leg,
            penalties,
            ruin: Ruin::new(route_size, leg),
            deepening: Deepening::new(match improvement {
                Improvement::None => 0,
                Improvement::LocalSearch => 2,
                Improvement::Deepening => MAX_CUTS,
            }),
            searches: (route_size as f64 / CUSTOMERS_PER_SEARCH).min(MAX_SEARCHES),
            is_descent: false,
            random,
            best: None,
        }
    }

    /// Makes it a descent from feasible routes: it is cold from the start and keeps to the limits,
    /// so it has a result after any number of iterations.
    pub(crate) fn descend(&mut self) {
        self.is_descent = true;
        let prohibitive = self.penalties.prohibitive();
        (self.plan).adjust_penalties(|_, penalty, _| *penalty = prohibitive);
    }

    /// Runs until it is cold, has made `most` iterations, or has spent the budget.
    pub(crate) fn run(mut self, most: u64, budget: &Budget) -> Outcome {
        let mut iterations = 0;
        while iterations < self.length.min(most) && budget.check().is_ok() {
            self.iterate(iterations as f64 / self.length as f64);
            iterations += 1;
        }
        let routes = match self.best {
            Some((_, snapshot)) => self.plan.into_routes_at(snapshot),
            None => self.plan.to_routes(),
        };
        Outcome { routes, iterations }
    }

    /// Moves the penalties on by one iteration, and returns its temperature.
    fn cool(&mut self, progress: f64) -> f64 {
        let is_feasible = self.plan.is_feasible();
        (self.plan).adjust_penalties(|_, penalty, used| {
            self.penalties.advance(penalty, used, progress, is_feasible)
        });
        let [hot, cold] = TEMPERATURES;
        self.leg * hot * (cold / hot).powf(progress)
    }

    fn iterate(&mut self, progress: f64) {
        let (temperature, progress) = match self.is_descent {
            true => (0.0, 1.0),
            false => (self.cool(progress), progress),
        };
        for _ in 0..STEPS {
            self.step(temperature);
            self.record(progress);
        }
        for _ in 0..(self.searches + self.random.random::<f64>()) as usize {
            let root = End::random(self.random_customer(), &mut self.random);
            self.deepening.improve(&mut self.plan, root);
            self.record(progress);
        }
    }

    fn step(&mut self, temperature: f64) {
        let rise = -temperature * f64::from((1.0 - self.random.random::<f32>()).ln());
        let (threshold, centre) = (self.plan.cost() + rise, self.random_customer());
        self.ruin
            .remove_strings(&mut self.plan, centre, &mut self.random);
        if recreate(&mut self.plan, &mut self.ruin, threshold, &mut self.random) {
            self.plan.commit();
        } else {
            self.plan.roll_back();
        }
    }

    fn random_customer(&mut self) -> Node {
        self.random.random_range(self.plan.network.customers())
    }

    /// Remembers the plan if it is the best result so far.
    fn record(&mut self, progress: f64) {
        let distance = self.plan.distance();
        let is_shortest = self.best.as_ref().is_none_or(|best| distance < best.0);
        if is_shortest && progress >= RESULTS_BEGIN && self.plan.is_feasible() {
            self.best = Some((distance, self.plan.snapshot()));
        }
    }
}

/// The mean distance from a customer to its five nearest.
///
/// That is zero if customers share addresses, so the plan's mean leg sets a floor.
fn typical_leg(plan: &LinkedPlan) -> f64 {
    let (network, customers) = (plan.network, plan.network.customers().len() as f64);
    let nearest =
        (network.customers()).flat_map(|customer| network.neighbours(customer).iter().take(5));
    let mean = nearest.map(|near| near.distance()).sum::<Cost>() as f64 / (5.0 * customers);
    let all = plan.distance().max(1) as f64 / customers;
    mean.max(0.05 * all)
}
