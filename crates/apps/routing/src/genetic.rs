//! The genetic algorithm: generations, penalties and restarts.
//!
//! The children of a generation are bred in parallel, each from a random stream of its own, so
//! the result does not depend on the number of threads.

use deepen_search::Budget;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::network::{Cost, Network, Node};
use crate::penalty::{Excess, Penalty};
use crate::plan::Plan;
use crate::population::{Individual, Population};
use crate::{Random, chain, crossover, local_search, savings};

/// A small population converges fast, and a large one further. So the first is small, and each
/// restart doubles it: the run suits any time limit without knowing it.
const FIRST_POPULATION: usize = 25;
const LARGEST_POPULATION: usize = 100;
/// A subproblem has little time, and good routes to start from.
const SUBPROBLEM_POPULATION: usize = 12;
/// The fewest children in a generation.
const GENERATION: usize = 40;
/// A child is elite if no more than this many feasible members are as cheap.
const ELITE: usize = 10;
/// The share of children that should be feasible.
const FEASIBLE_SHARE: f64 = 0.3;
/// The share of the other children for which a repair is tried.
const REPAIR_RATE: f64 = 0.5;
/// How much higher the penalties are during a repair.
const REPAIR: f64 = 10.0;

/// What is done to a child after crossover and mutation.
///
/// Large instances with long routes are annealed instead. There the choices are no exchanges of legs
/// between steps, exchanges of two legs, and iterative deepening over exchanges of up to five.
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

/// What one iteration yields: a child and, if it is infeasible, perhaps a repaired copy.
struct Offspring {
    child: Individual,
    repaired: Option<Individual>,
}

/// The populations since the last restart.
#[derive(Default)]
struct Populations {
    /// How many of each population survive a generation.
    size: usize,
    feasible: Population,
    infeasible: Population,
    /// The least distance of a feasible member.
    record: Option<Cost>,
    /// Iterations since the record was set.
    stagnant: usize,
}

impl Populations {
    fn new(size: usize) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }
}

pub(crate) struct Evolution<'a> {
    network: &'a Network,
    context: Context,
    populations: Populations,
    /// The cheapest feasible solution. Only a limit on the fleet can make one hard to find.
    best: Option<Individual>,
    /// How many restarts in a row have ended at the best cost.
    repeats: u32,
}

/// The settings and state that carry over from one subproblem to the next.
pub(crate) struct Context {
    improvement: Improvement,
    penalty: Penalty,
    pub(crate) random: Random,
}

impl Context {
    pub(crate) fn new(network: &Network, improvement: Improvement, seed: u64) -> Self {
        Self {
            improvement,
            penalty: Penalty::new(network),
            random: Random::seed_from_u64(seed),
        }
    }

    /// One good solution with no evolution, unless it does not fit the fleet.
    pub(crate) fn single(&mut self, network: &Network, budget: &Budget) -> Option<Individual> {
        let mut plan = savings::wide_plan(network, self.penalty.prohibitive());
        crossover::fit_fleet(&mut plan, &mut self.random);
        let first = Individual::new(&plan);
        if self.improvement != Improvement::None {
            local_search::improve(&mut plan, budget);
        }
        [Individual::new(&plan), first]
            .into_iter()
            .find(Individual::is_feasible)
    }
}

impl<'a> Evolution<'a> {
    /// An evolution from nothing.
    pub(crate) fn new(network: &'a Network, mut context: Context) -> Self {
        let mut first = savings::plan(network, context.penalty.prohibitive(), &mut context.random);
        crossover::fit_fleet(&mut first, &mut context.random);
        Self {
            network,
            context,
            populations: Populations::new(FIRST_POPULATION),
            best: Some(Individual::new(&first)).filter(Individual::is_feasible),
            repeats: 0,
        }
    }

    /// An evolution whose only ancestor is these feasible routes.
    pub(crate) fn starting_from(
        network: &'a Network,
        routes: &[Vec<Node>],
        context: Context,
    ) -> Self {
        let ancestor = Plan::new(network, context.penalty, routes.iter().map(Vec::as_slice));
        let mut evolution = Self {
            network,
            context,
            populations: Populations::new(SUBPROBLEM_POPULATION),
            best: None,
            repeats: 0,
        };
        evolution.admit(Individual::new(&ancestor));
        evolution
    }

    pub(crate) fn best(&self) -> Option<&Individual> {
        self.best.as_ref()
    }

    pub(crate) fn repeats(&self) -> u32 {
        self.repeats
    }

    pub(crate) fn into_context(self) -> Context {
        self.context
    }

    /// Breeds up to `most` children, selects the survivors, and says how many it bred.
    pub(crate) fn generation(&mut self, most: u64, budget: &Budget) -> u64 {
        let children = self.breed(most, budget);
        let bred = children.len();
        self.populations.stagnant += bred;
        self.adapt_penalty(&children);
        for Offspring { child, repaired } in children {
            self.admit(child);
            repaired.into_iter().for_each(|copy| self.admit(copy));
        }
        self.populations
            .feasible
            .select(self.populations.size, self.context.penalty);
        self.populations
            .infeasible
            .select(self.populations.size, self.context.penalty);
        if self.populations.stagnant > 2 * self.populations.size * self.network.nodes() {
            let is_repeat = self
                .best()
                .is_some_and(|best| self.populations.record == Some(best.distance));
            self.repeats = if is_repeat { self.repeats + 1 } else { 0 };
            self.populations =
                Populations::new((2 * self.populations.size).min(LARGEST_POPULATION));
        }
        bred as u64
    }

    fn breed(&mut self, most: u64, budget: &Budget) -> Vec<Offspring> {
        let streams: Vec<Random> = (0..most.min(self.populations.size.max(GENERATION) as u64))
            .map(|_| Random::from_rng(&mut self.context.random))
            .collect();
        let parents: Vec<_> = self
            .populations
            .feasible
            .ranked()
            .chain(self.populations.infeasible.ranked())
            .collect();
        let children: Vec<Option<Offspring>> = (streams.into_par_iter())
            .map(|mut random| {
                budget.check().ok()?;
                let offspring = self.iteration(&parents, &mut random, budget);
                // Local search may have been cut short.
                budget.check().ok().map(|()| offspring)
            })
            .collect();
        // Children after a gap are dropped, so that a node limit can repeat this run.
        children
            .into_iter()
            .map_while(|offspring| offspring)
            .collect()
    }

    fn iteration(
        &self,
        parents: &[(&Individual, f64)],
        random: &mut Random,
        budget: &Budget,
    ) -> Offspring {
        let pair = tournament(parents, random).zip(tournament(parents, random));
        let mut plan = match pair {
            Some(pair) => crossover::child(self.network, self.context.penalty, pair.into(), random),
            None => savings::plan(self.network, self.context.penalty, random),
        };
        crossover::fit_fleet(&mut plan, random);
        let recipient = pair.map(|(recipient, _)| recipient);
        if self.context.improvement == Improvement::None {
            return Offspring {
                child: Individual::new(&plan),
                repaired: None,
            };
        }
        local_search::improve(&mut plan, budget);
        let child = self.finish(&mut plan, recipient, budget);
        let repaired = (!child.is_feasible() && random.random_bool(REPAIR_RATE)).then(|| {
            plan.penalty = self.context.penalty.scaled(REPAIR);
            plan.enqueue_infeasible();
            local_search::improve(&mut plan, budget);
            self.finish(&mut plan, recipient, budget)
        });
        Offspring {
            child,
            repaired: repaired.filter(Individual::is_feasible),
        }
    }

    /// Deepens a local optimum if it is elite: new, feasible, and among the cheapest.
    fn finish(
        &self,
        plan: &mut Plan,
        recipient: Option<&Individual>,
        budget: &Budget,
    ) -> Individual {
        let individual = Individual::new(plan);
        let threshold = self.populations.feasible.ranked().nth(ELITE);
        let is_elite = self.context.improvement == Improvement::Deepening
            && individual.is_feasible()
            && threshold.is_some_and(|(member, _)| individual.distance < member.distance)
            && !self.populations.feasible.contains(&individual);
        let Some(recipient) = recipient.filter(|_| is_elite) else {
            return individual;
        };
        plan.penalty = self.context.penalty.prohibitive();
        chain::deepen(plan, individual.differences(recipient), budget);
        Some(Individual::new(plan))
            .filter(Individual::is_feasible)
            .unwrap_or(individual)
    }

    /// Steers each penalty so that a steady share of the children are feasible.
    fn adapt_penalty(&mut self, children: &[Offspring]) {
        let share = match self.network.max_duration {
            Some(_) => FEASIBLE_SHARE.sqrt(),
            None => FEASIBLE_SHARE,
        };
        let factor = |part: fn(Excess) -> i64| {
            let within = children
                .iter()
                .filter(|offspring| part(offspring.child.excess) == 0);
            if (within.count() as f64) < share * children.len() as f64 {
                1.05
            } else {
                0.95
            }
        };
        let Penalty { load, duration } = &mut self.context.penalty;
        *load = load.scaled(factor(|excess| excess.load));
        *duration = duration.scaled(factor(|excess| excess.duration));
    }

    fn admit(&mut self, individual: Individual) {
        if !individual.is_feasible() {
            return self.populations.infeasible.add(individual);
        }
        if self
            .populations
            .record
            .is_none_or(|record| individual.distance < record)
        {
            (self.populations.record, self.populations.stagnant) = (Some(individual.distance), 0);
        }
        if self
            .best()
            .is_none_or(|best| individual.distance < best.distance)
        {
            (self.best, self.repeats) = (Some(individual.clone()), 0);
        }
        self.populations.feasible.add(individual);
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
