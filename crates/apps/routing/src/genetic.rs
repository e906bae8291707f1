//! The genetic algorithm: generations, penalties and restarts.
//!
//! The children of a generation are raised in parallel, each from a random stream of its own, so
//! the result does not depend on the number of threads.

use deepen_search::Budget;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::network::{Cost, Network, Node, Penalty};
use crate::plan::Plan;
use crate::population::{Individual, Population};
use crate::{Improvement, Random, breed, chain, descent, savings};

/// A small population converges fast, and a large one further. So the first is small, and each
/// restart doubles it: the run suits any time limit without knowing it.
const FIRST_POPULATION: usize = 25;
const LARGEST_POPULATION: usize = 100;
/// A district has little time, and good routes to start from.
const DISTRICT_POPULATION: usize = 12;
/// The fewest children in a generation.
const GENERATION: usize = 40;
/// A child is elite if no more than this many feasible members are as cheap.
const ELITE: usize = 10;
/// The share of children that should overload no route.
const FEASIBLE_SHARE: f64 = 0.3;
/// The share of the other children for which a repair is tried.
const REPAIR_RATE: f64 = 0.5;
/// How much dearer overloads are while a child is being rid of them.
const REPAIR: f64 = 10.0;

/// What one iteration yields: a child and, if it overloads a route, perhaps a repaired twin.
struct Litter {
    child: Individual,
    repaired: Option<Individual>,
}

/// The populations since the last restart.
#[derive(Default)]
struct Era {
    /// How many of each population survive a generation.
    size: usize,
    feasible: Population,
    overloaded: Population,
    /// The least distance of a feasible member.
    record: Option<Cost>,
    /// Iterations since the record was set.
    stagnant: usize,
}

impl Era {
    fn new(size: usize) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }
}

pub(crate) struct Evolution<'a> {
    network: &'a Network,
    breeder: Breeder,
    era: Era,
    best: Individual,
    /// How many eras in a row have ended at the best cost.
    repeats: u32,
}

/// What an evolution passes on to that of another part of the same instance.
pub(crate) struct Breeder {
    improvement: Improvement,
    penalty: Penalty,
    pub(crate) random: Random,
}

impl Breeder {
    pub(crate) fn new(network: &Network, improvement: Improvement, seed: u64) -> Self {
        Self {
            improvement,
            penalty: Penalty::new(network),
            random: Random::seed_from_u64(seed),
        }
    }

    /// One good feasible solution, with no evolution.
    pub(crate) fn single(&self, network: &Network) -> Individual {
        let mut plan = savings::careful_plan(network, self.penalty.prohibitive());
        let first = Individual::new(&plan);
        if self.improvement != Improvement::None {
            descent::descend(&mut plan);
        }
        Some(Individual::new(&plan))
            .filter(Individual::is_feasible)
            .unwrap_or(first)
    }
}

impl<'a> Evolution<'a> {
    /// An evolution from nothing.
    pub(crate) fn new(network: &'a Network, mut breeder: Breeder) -> Self {
        let first = savings::plan(network, breeder.penalty, &mut breeder.random);
        Self {
            network,
            breeder,
            era: Era::new(FIRST_POPULATION),
            best: Individual::new(&first),
            repeats: 0,
        }
    }

    /// An evolution whose only ancestor is these feasible routes.
    pub(crate) fn descended_from(
        network: &'a Network,
        routes: &[Vec<Node>],
        breeder: Breeder,
    ) -> Self {
        let ancestor = Plan::new(network, breeder.penalty, routes.iter().map(Vec::as_slice));
        let mut evolution = Self {
            network,
            breeder,
            era: Era::new(DISTRICT_POPULATION),
            best: Individual::new(&ancestor),
            repeats: 0,
        };
        evolution.admit(evolution.best.clone());
        evolution
    }

    pub(crate) fn best_cost(&self) -> Cost {
        self.best.distance
    }

    pub(crate) fn best_routes(&self) -> Vec<Vec<Node>> {
        self.best.routes().map(Vec::from).collect()
    }

    pub(crate) fn repeats(&self) -> u32 {
        self.repeats
    }

    pub(crate) fn into_breeder(self) -> Breeder {
        self.breeder
    }

    /// Raises up to `most` children, selects the survivors, and says how many it raised.
    pub(crate) fn generation(&mut self, most: u64, budget: &Budget) -> u64 {
        let litters = self.raise(most, budget);
        let raised = litters.len();
        self.era.stagnant += raised;
        self.adapt_penalty(&litters);
        for Litter { child, repaired } in litters {
            self.admit(child);
            repaired.into_iter().for_each(|twin| self.admit(twin));
        }
        self.era
            .feasible
            .select(self.era.size, self.breeder.penalty);
        self.era
            .overloaded
            .select(self.era.size, self.breeder.penalty);
        if self.era.stagnant > 2 * self.era.size * self.network.nodes() {
            let is_repeat = self.era.record == Some(self.best.distance);
            self.repeats = if is_repeat { self.repeats + 1 } else { 0 };
            self.era = Era::new((2 * self.era.size).min(LARGEST_POPULATION));
        }
        raised as u64
    }

    fn raise(&mut self, most: u64, budget: &Budget) -> Vec<Litter> {
        let streams: Vec<Random> = (0..most.min(self.era.size.max(GENERATION) as u64))
            .map(|_| Random::from_rng(&mut self.breeder.random))
            .collect();
        let parents: Vec<_> = self
            .era
            .feasible
            .ranked()
            .chain(self.era.overloaded.ranked())
            .collect();
        let litters: Vec<Option<Litter>> = (streams.into_par_iter())
            .map(|mut random| {
                budget
                    .check()
                    .is_ok()
                    .then(|| self.iteration(&parents, &mut random))
            })
            .collect();
        // Children after a gap are dropped, so that a node limit can repeat this run.
        litters.into_iter().map_while(|litter| litter).collect()
    }

    fn iteration(&self, parents: &[(&Individual, f64)], random: &mut Random) -> Litter {
        let couple = tournament(parents, random).zip(tournament(parents, random));
        let mut plan = match couple {
            Some(couple) => breed::child(self.network, self.breeder.penalty, couple.into(), random),
            None => savings::plan(self.network, self.breeder.penalty, random),
        };
        let mother = couple.map(|(mother, _)| mother);
        if self.breeder.improvement == Improvement::None {
            return Litter {
                child: Individual::new(&plan),
                repaired: None,
            };
        }
        descent::descend(&mut plan);
        let child = self.finish(&mut plan, mother);
        let repaired = (!child.is_feasible() && random.random_bool(REPAIR_RATE)).then(|| {
            plan.penalty = self.breeder.penalty.scaled(REPAIR);
            plan.wake_overloaded();
            descent::descend(&mut plan);
            self.finish(&mut plan, mother)
        });
        Litter {
            child,
            repaired: repaired.filter(Individual::is_feasible),
        }
    }

    /// Deepens a local optimum if it is elite: new, feasible, and among the cheapest.
    fn finish(&self, plan: &mut Plan, mother: Option<&Individual>) -> Individual {
        let individual = Individual::new(plan);
        let threshold = self.era.feasible.ranked().nth(ELITE);
        let is_elite = self.breeder.improvement == Improvement::Deepening
            && individual.is_feasible()
            && threshold.is_some_and(|(member, _)| individual.distance < member.distance)
            && !self.era.feasible.contains(&individual);
        let Some(mother) = mother.filter(|_| is_elite) else {
            return individual;
        };
        plan.penalty = self.breeder.penalty.prohibitive();
        chain::deepen(plan, individual.differences(mother));
        Individual::new(plan)
    }

    /// Steers the price of overloads so that a steady share of the children have none.
    fn adapt_penalty(&mut self, litters: &[Litter]) {
        let feasible = litters
            .iter()
            .filter(|litter| litter.child.is_feasible())
            .count();
        let too_few = (feasible as f64) < FEASIBLE_SHARE * litters.len() as f64;
        self.breeder.penalty = self
            .breeder
            .penalty
            .scaled(if too_few { 1.05 } else { 0.95 });
    }

    fn admit(&mut self, individual: Individual) {
        if !individual.is_feasible() {
            return self.era.overloaded.add(individual);
        }
        if self
            .era
            .record
            .is_none_or(|record| individual.distance < record)
        {
            (self.era.record, self.era.stagnant) = (Some(individual.distance), 0);
        }
        if individual.distance < self.best.distance {
            (self.best, self.repeats) = (individual.clone(), 0);
        }
        self.era.feasible.add(individual);
    }
}

/// The fitter of two random members, if there are any.
fn tournament<'p>(
    members: &[(&'p Individual, f64)],
    random: &mut Random,
) -> Option<&'p Individual> {
    let (a, b) = (members.choose(random)?, members.choose(random)?);
    Some(if a.1 <= b.1 { a.0 } else { b.0 })
}
