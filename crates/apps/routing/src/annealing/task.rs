//! The annealings that make up one round.

use deepen_search::Budget;
use rand::SeedableRng;

use super::cooling::{Annealing, Outcome};
use super::network::{AnnealingNetwork, Node};
use super::parts::Part;
use crate::network::renumbered;
use crate::{Improvement, Random};

/// With fewer iterations for each customer, an annealing would end worse than it began, so the
/// task is a descent.
pub(super) const LEAST_EFFORT: f64 = 0.5;
/// The most iterations for each customer, as a share of the number of customers in a part.
/// Beyond that, many annealings do better than one long one.
const FULL_EFFORT: f64 = 0.5;
/// From this effort on, a round has at least two annealings, if need be of the same part.
const PAIRED_EFFORT: f64 = 64.0;
/// At full effort it has at least this many.
const FULL_TASKS: usize = 8;

/// One annealing of one part.
pub(super) struct Task {
    pub(super) part: usize,
    routes: Vec<Vec<Node>>,
    vehicles: usize,
    /// The iterations that it takes to cool down.
    pub(super) length: u64,
    /// The iterations of the round that come before its own.
    pub(super) start: u64,
    is_descent: bool,
    random: Random,
}

/// The annealings of a round of `effort` iterations for each customer. The unused vehicles are
/// shared out among the parts.
pub(super) fn tasks(
    network: &AnnealingNetwork,
    parts: &[Part],
    effort: f64,
    random: &mut Random,
) -> Vec<Task> {
    let used: usize = parts.iter().map(|part| part.routes.len()).sum();
    let mut unused = network
        .base
        .instance
        .vehicles
        .map_or(usize::MAX, |fleet| fleet - used);
    let (mut tasks, mut start) = (Vec::new(), 0);
    for (index, part) in parts.iter().enumerate() {
        let spare = unused.min(1 + part.routes.len() / 20);
        unused -= spare;
        let customers = part.routes.iter().map(Vec::len).sum::<usize>() as f64;
        let full_effort = FULL_EFFORT * customers;
        let length = (customers * effort.min(full_effort)).ceil() as u64;
        let is_full = effort >= full_effort;
        let copies = if is_full {
            FULL_TASKS
        } else {
            1 + usize::from(effort >= PAIRED_EFFORT)
        };
        for _ in 0..copies.div_ceil(parts.len()) {
            let (routes, random) = (part.routes.clone(), Random::from_rng(&mut *random));
            tasks.push(Task {
                part: index,
                vehicles: routes.len() + spare,
                routes,
                length,
                start,
                is_descent: effort < LEAST_EFFORT,
                random,
            });
            start += length;
        }
    }
    tasks
}

impl Task {
    /// Anneals the part as an instance of its own, for at most `most` iterations and with `memory`
    /// bytes for a table.
    pub(super) fn run(
        &self,
        whole: &AnnealingNetwork,
        improvement: Improvement,
        most: u64,
        budget: &Budget,
        memory: usize,
    ) -> Outcome {
        if most == 0 || budget.check().is_err() {
            return Outcome::default();
        }
        let (customers, routes) = renumbered(&self.routes);
        let (network, random) = (whole.part(&customers, memory), self.random.clone());
        let mut annealing = Annealing::new(
            &network,
            &routes,
            self.vehicles,
            improvement,
            self.length,
            random,
        );
        if self.is_descent {
            annealing.descend();
        }
        let mut outcome = annealing.run(most, budget);
        for node in outcome.routes.iter_mut().flatten() {
            *node = customers[*node - 1];
        }
        outcome
    }
}
