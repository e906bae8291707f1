//! The settings of a run, and its limits.

use std::time::Duration;

use deepen_search::{Budget, Limits, Stop};

use crate::districts::Districts;
use crate::genetic::{Breeder, Evolution};
use crate::network::{Cost, Network, Node};
use crate::{Instance, Solution, SolutionError};

/// The length of a run that is given no limit at all.
const DEFAULT_ITERATIONS: u64 = 100_000;
/// An instance with more customers is improved district by district.
const LARGEST_WHOLE: usize = 1000;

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
    /// The limit that ended the run, or `None` if it ran out of [patience](Solver::patience) or
    /// had no customers to route.
    pub stop: Option<Stop>,
    /// Wall-clock time.
    pub elapsed: Duration,
}

/// The genetic algorithm's settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solver {
    seed: u64,
    improvement: Improvement,
    patience: Option<u32>,
}

impl Solver {
    /// Seed 0, [`Improvement::Deepening`], and endless patience.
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

    /// Ends the run before its limits once this many fresh starts in a row have come to the best
    /// cost, as happens on small instances.
    #[must_use]
    pub fn patience(self, restarts: impl Into<Option<u32>>) -> Self {
        Self {
            patience: restarts.into(),
            ..self
        }
    }

    /// Searches on rayon's current pool until a limit is reached, or for 100,000 iterations if
    /// there is none. A node is one iteration. The memory limit caps the table of distances, which
    /// affects only the speed. However tight the limits, one solution is built.
    ///
    /// # Errors
    ///
    /// If the routes fail their final check, which would be a bug in this crate.
    pub fn solve(&self, instance: &Instance, limits: &Limits) -> Result<Report, SolutionError> {
        self.solve_with_progress(instance, limits, |_, _| {})
    }

    /// Like [`solve`](Self::solve), and tells `on_progress` the iterations so far and the best cost
    /// after each generation.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_with_progress(
        &self,
        instance: &Instance,
        limits: &Limits,
        mut on_progress: impl FnMut(u64, u64),
    ) -> Result<Report, SolutionError> {
        let mut run = Run::start(limits, &mut on_progress);
        let (routes, stop) = self.search(instance, &mut run);
        Ok(Report {
            solution: Solution::new(instance, routes)?,
            iterations: run.iterations,
            stop,
            elapsed: run.budget.elapsed(),
        })
    }

    fn search(&self, instance: &Instance, run: &mut Run) -> (Vec<Vec<Node>>, Option<Stop>) {
        let network = run.network(instance);
        let breeder = Breeder::new(&network, self.improvement, self.seed);
        if network.customers().len() > LARGEST_WHOLE {
            let (routes, stop) =
                Districts::new(instance, &breeder.single(&network)).improve(breeder, run);
            return (routes, Some(stop));
        }
        let mut whole = Evolution::new(&network, breeder);
        let mut stop = None;
        while stop.is_none()
            && !network.customers().is_empty()
            && self.patience.is_none_or(|most| whole.repeats() < most)
        {
            stop = run.generation(&mut whole, 0).err();
        }
        (whole.best_routes(), stop)
    }
}

/// The limits in force, and the iterations made under them.
pub(crate) struct Run<'a> {
    budget: Budget,
    max_iterations: u64,
    pub(crate) iterations: u64,
    on_progress: &'a mut dyn FnMut(u64, u64),
}

impl<'a> Run<'a> {
    fn start(limits: &Limits, on_progress: &'a mut dyn FnMut(u64, u64)) -> Self {
        let can_end = limits.timeout.is_some() || limits.cancel.is_some();
        let default = if can_end {
            u64::MAX
        } else {
            DEFAULT_ITERATIONS
        };
        Self {
            budget: Budget::start(limits),
            max_iterations: limits.max_nodes.unwrap_or(default),
            iterations: 0,
            on_progress,
        }
    }

    pub(crate) fn network(&self, instance: &Instance) -> Network {
        Network::new(instance, self.budget.max_memory())
    }

    /// Raises a generation, unless a limit has been reached.
    /// `elsewhere` is the cost of the routes that `evolution` does not know of.
    pub(crate) fn generation(
        &mut self,
        evolution: &mut Evolution,
        elsewhere: Cost,
    ) -> Result<(), Stop> {
        let left = self.max_iterations - self.iterations;
        if left == 0 {
            return Err(Stop::Nodes);
        }
        self.budget.check()?;
        self.iterations += evolution.generation(left, &self.budget);
        (self.on_progress)(self.iterations, (evolution.best_cost() + elsewhere) as u64);
        Ok(())
    }
}
