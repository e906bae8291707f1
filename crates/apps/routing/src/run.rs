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
    max_iterations: u64,
    pub(crate) iterations: u64,
    /// The units in a distance of 1.
    scale: f64,
    on_progress: &'a mut dyn FnMut(u64, f64),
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

    /// The bytes that `instance` leaves for tables of its distances.
    pub(crate) fn table_memory(&self, instance: &Instance) -> usize {
        (self.budget.max_memory()).saturating_sub(instance.matrix_bytes())
    }

    pub(crate) fn network(&self, instance: Instance) -> Network {
        let memory = self.table_memory(&instance);
        Network::new(instance, memory)
    }

    /// How many more iterations there may be, unless a limit has been reached.
    pub(crate) fn iterations_left(&self) -> Result<u64, Stop> {
        match self.max_iterations - self.iterations {
            0 => Err(Stop::Nodes),
            left => self.budget.check().map(|()| left),
        }
    }

    /// Tells the caller the least distance so far.
    pub(crate) fn report(&mut self, distance: Cost) {
        (self.on_progress)(self.iterations, distance as f64 / self.scale);
    }

    /// Breeds a generation, unless a limit has been reached.
    /// `elsewhere` is the cost of the routes that `evolution` does not know of.
    pub(crate) fn generation(
        &mut self,
        evolution: &mut Evolution,
        elsewhere: Cost,
    ) -> Result<(), Stop> {
        let left = self.iterations_left()?;
        self.iterations += evolution.generation(left, &self.budget);
        if let Some(best) = evolution.best() {
            self.report(best.distance + elsewhere);
        }
        Ok(())
    }
}
