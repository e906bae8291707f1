//! The genetic algorithm: generations, penalties and restarts.
//!
//! The children of a generation are raised in parallel, each from a random stream of its own, so
//! the result does not depend on the number of threads.

use std::time::Duration;

use deepen_search::{Budget, Limits, Stop};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::network::{Cost, Network, Penalty};
use crate::plan::Plan;
use crate::population::{Individual, Population};
use crate::{Instance, Random, Solution, SolutionError, breed, chain, descent, savings};

/// A small population converges fast, and a large one further. So the first is small, and each
/// restart doubles it: the run suits any time limit without knowing it.
const FIRST_POPULATION: usize = 25;
const LARGEST_POPULATION: usize = 100;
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

/// What is done to a child after crossover and mutation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Improvement {
    /// Nothing: the genetic algorithm alone.
    None,
    /// Local search.
    LocalSearch,
    /// Local search and then, for the elite, iterative deepening over chains of moves.
    #[default]
    Deepening,
}

/// The end of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The best solution found. Nothing proves it optimal.
    pub solution: Solution,
    /// The solutions that were built or bred. A run with the same seed and this node limit ends
    /// with the same solution.
    pub iterations: u64,
    /// The limit that ended the run, or `None` if there were no customers to route.
    pub stop: Option<Stop>,
    /// Wall-clock time.
    pub elapsed: Duration,
}

/// The genetic algorithm's settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solver {
    seed: u64,
    improvement: Improvement,
}

impl Solver {
    /// The length of a run that is given no limit at all.
    pub const DEFAULT_ITERATIONS: u64 = 100_000;

    /// Seed 0 and [`Improvement::Deepening`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the random stream.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses what is done to each child.
    #[must_use]
    pub fn improvement(self, improvement: Improvement) -> Self {
        Self {
            improvement,
            ..self
        }
    }

    /// Roughly the bytes that solving `instance` takes: four for each pair of nodes.
    pub fn memory(instance: &Instance) -> usize {
        size_of::<i32>() * instance.nodes().len().pow(2)
    }

    /// Searches on rayon's current pool until a limit is reached. A node is one iteration; the
    /// memory limit is not used. However tight the limits, one solution is built.
    ///
    /// # Errors
    ///
    /// If the routes fail their final check, which would be a bug in this crate.
    pub fn solve(&self, instance: &Instance, limits: &Limits) -> Result<Report, SolutionError> {
        self.solve_with_progress(instance, limits, |_, _| {})
    }

    /// Like [`solve`](Self::solve), and tells `on_progress` the iterations so far and the best cost
    /// after each generation.
    pub fn solve_with_progress(
        &self,
        instance: &Instance,
        limits: &Limits,
        mut on_progress: impl FnMut(u64, u64),
    ) -> Result<Report, SolutionError> {
        let budget = Budget::start(limits);
        let endless = limits.timeout.is_none() && limits.cancel.is_none();
        let default = if endless {
            Self::DEFAULT_ITERATIONS
        } else {
            u64::MAX
        };
        let max_iterations = limits.max_nodes.unwrap_or(default);
        let network = Network::new(instance);
        let mut evolution = Evolution::new(&network, *self);
        let stop = loop {
            if network.customers().is_empty() {
                break None;
            } else if evolution.iterations >= max_iterations {
                break Some(Stop::Nodes);
            } else if let Err(stop) = budget.check() {
                break Some(stop);
            }
            evolution.generation(max_iterations - evolution.iterations, &budget);
            on_progress(evolution.iterations, evolution.best.distance as u64);
        };
        let solution = Solution::new(instance, evolution.best.routes().map(Vec::from).collect())?;
        Ok(Report {
            solution,
            iterations: evolution.iterations,
            stop,
            elapsed: budget.elapsed(),
        })
    }
}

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

struct Evolution<'a> {
    network: &'a Network,
    improvement: Improvement,
    random: Random,
    penalty: Penalty,
    era: Era,
    best: Individual,
    iterations: u64,
}

impl<'a> Evolution<'a> {
    fn new(network: &'a Network, solver: Solver) -> Self {
        let mut random = Random::seed_from_u64(solver.seed);
        let penalty = Penalty::new(network);
        Self {
            network,
            improvement: solver.improvement,
            best: Individual::new(&savings::plan(network, penalty, &mut random)),
            random,
            penalty,
            era: Era::new(FIRST_POPULATION),
            iterations: 0,
        }
    }

    /// Raises up to `most` children and selects the survivors.
    fn generation(&mut self, most: u64, budget: &Budget) {
        let streams: Vec<Random> = (0..most.min(self.era.size.max(GENERATION) as u64))
            .map(|_| Random::from_rng(&mut self.random))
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
        let litters: Vec<Litter> = litters.into_iter().map_while(|litter| litter).collect();
        self.iterations += litters.len() as u64;
        self.era.stagnant += litters.len();
        self.adapt_penalty(&litters);
        for Litter { child, repaired } in litters {
            [child]
                .into_iter()
                .chain(repaired)
                .for_each(|individual| self.admit(individual));
        }
        self.era.feasible.select(self.era.size, self.penalty);
        self.era.overloaded.select(self.era.size, self.penalty);
        if self.era.stagnant > 2 * self.era.size * self.network.nodes() {
            self.era = Era::new((2 * self.era.size).min(LARGEST_POPULATION));
        }
    }

    fn iteration(&self, parents: &[(&Individual, f64)], random: &mut Random) -> Litter {
        let couple = tournament(parents, random).zip(tournament(parents, random));
        let mut plan = match couple {
            Some(couple) => breed::child(self.network, self.penalty, couple.into(), random),
            None => savings::plan(self.network, self.penalty, random),
        };
        let mother = couple.map(|(mother, _)| mother);
        if self.improvement == Improvement::None {
            return Litter {
                child: Individual::new(&plan),
                repaired: None,
            };
        }
        descent::descend(&mut plan);
        let child = self.finish(&mut plan, mother);
        let repaired = (!child.is_feasible() && random.random_bool(REPAIR_RATE)).then(|| {
            plan.penalty = self.penalty.scaled(REPAIR);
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
        let is_elite = self.improvement == Improvement::Deepening
            && individual.is_feasible()
            && threshold.is_some_and(|(member, _)| individual.distance < member.distance)
            && !self.era.feasible.contains(&individual);
        let Some(mother) = mother.filter(|_| is_elite) else {
            return individual;
        };
        plan.penalty = self.penalty.prohibitive();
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
        self.penalty = self.penalty.scaled(if too_few { 1.05 } else { 0.95 });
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
            self.best = individual.clone();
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
