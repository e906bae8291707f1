//! The settings of a run, and its limits.

use std::time::Duration;

use deepen_search::{Limits, Stop};

use crate::annealing::{Rounds, Start};
use crate::genetic::{Context, Evolution};
use crate::network::Node;
use crate::run::Run;
use crate::subproblems::{LARGEST_WHOLE, Subproblems};
use crate::{Improvement, Instance, Solution, SolutionError};

/// The end of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The best solution found. Nothing proves it optimal.
    pub solution: Solution,
    /// The solutions that were built or bred or, in annealing, the batches of 16 steps.
    /// A run with the same seed and this node limit ends
    /// with the same solution.
    pub iterations: u64,
    /// The limit that ended the run, or `None` if it ran out of [patience](Solver::patience) or
    /// had no customers to route.
    pub stop: Option<Stop>,
    /// Wall-clock time.
    pub elapsed: Duration,
}

/// The settings of the search.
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
    /// cost, as happens on small instances. In annealing, a fresh start is a round of at least 64
    /// iterations for each customer. An instance that is evolved a part at a time has none.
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
    /// [`SolutionError::NotFound`] if the fleet is limited and no solution found fits it. Any other
    /// error means that the routes failed their final check, which would be a bug in this crate.
    pub fn solve(&self, instance: &Instance, limits: &Limits) -> Result<Report, SolutionError> {
        self.solve_with_progress(instance, limits, |_, _| {})
    }

    /// Like [`solve`](Self::solve), and tells `on_progress` the iterations so far and the best cost
    /// after each generation or annealing.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_with_progress(
        &self,
        instance: &Instance,
        limits: &Limits,
        mut on_progress: impl FnMut(u64, f64),
    ) -> Result<Report, SolutionError> {
        let mut run = Run::start(limits, instance.scale, &mut on_progress);
        let (routes, stop) = self.search(instance, &mut run);
        let mut routes = routes.ok_or(SolutionError::NotFound)?;
        routes
            .iter_mut()
            .flatten()
            .for_each(|node| *node = instance.nodes[*node].number);
        Ok(Report {
            solution: Solution::new(instance, routes)?,
            iterations: run.iterations,
            stop,
            elapsed: run.budget.elapsed(),
        })
    }

    fn search(&self, instance: &Instance, run: &mut Run) -> (Option<Vec<Vec<Node>>>, Option<Stop>) {
        let is_patient = |repeats| self.patience.is_none_or(|most| repeats < most);
        let mut stop = None;
        if let Some(start) = Start::new(instance) {
            let mut rounds = Rounds::new(start, self.improvement, self.seed);
            while stop.is_none() && is_patient(rounds.repeats()) {
                stop = rounds.run_one(run).err();
            }
            return (rounds.into_routes(), stop);
        }
        let network = run.network(instance.clone());
        let mut context = Context::new(&network, self.improvement, self.seed);
        if network.customers().len() > LARGEST_WHOLE
            && let Some(first) = context.single(&network, &run.budget)
        {
            let (routes, stop) = Subproblems::new(instance, &first).improve(context, run);
            return (Some(routes), Some(stop));
        }
        let mut whole = Evolution::new(&network, context);
        while stop.is_none() && !network.customers().is_empty() && is_patient(whole.repeats()) {
            stop = run.generation(&mut whole, 0).err();
        }
        (
            whole
                .best()
                .map(|best| best.routes().map(Vec::from).collect()),
            stop,
        )
    }
}
