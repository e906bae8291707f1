//! The limits of a run, and its count of iterations.

use deepen_search::{Budget, Limits, Stop};

use crate::Instance;
use crate::genetic::Evolution;
use crate::network::{Cost, Network};

/// The length of a run that is given no limit at all.
const DEFAULT_ITERATIONS: u64 = 100_000;

/// The limits in force, and the iterations made under them.
pub(crate) struct Run<'a> {
    pub(crate) budget: Budget,
    pub(crate) max_iterations: u64,
    pub(crate) iterations: u64,
    /// The units in a distance of 1.
    scale: f64,
    pub(crate) on_progress: &'a mut dyn FnMut(u64, f64),
}

impl<'a> Run<'a> {
    pub(crate) fn start(
        limits: &Limits,
        scale: f64,
        on_progress: &'a mut dyn FnMut(u64, f64),
    ) -> Self {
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
            scale,
            on_progress,
        }
    }

    pub(crate) fn network(&self, instance: Instance) -> Network {
        let left = self
            .budget
            .max_memory()
            .saturating_sub(instance.matrix_bytes());
        Network::new(instance, left)
    }

    /// Breeds a generation, unless a limit has been reached.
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
        if let Some(best) = evolution.best() {
            (self.on_progress)(
                self.iterations,
                (best.distance + elsewhere) as f64 / self.scale,
            );
        }
        Ok(())
    }
}
