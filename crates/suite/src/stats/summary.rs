//! One contender's runs, summed up.

use std::collections::BTreeMap;
use std::time::Duration;

use deepen_search::{Stats, Status, Stop};

use super::Distribution;
use crate::Run;

/// One contender's results on a set of instances.
///
/// The distributions cover solved runs only: a run that hit a limit is counted
/// in [`stopped`](Self::stopped), and never averaged in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The number of runs.
    pub runs: u64,
    /// The number that proved there is no solution.
    pub unsolvable: u64,
    /// The number that each limit stopped.
    pub stopped: Vec<(Stop, u64)>,
    /// Solution lengths.
    pub length: Distribution,
    /// Nodes generated.
    pub generated: Distribution,
    /// Passes started.
    pub passes: Distribution,
    /// Time taken.
    pub seconds: Distribution,
    /// Peak search memory.
    pub peak_bytes: Distribution,
    /// Nodes that a transposition cache answered.
    pub cache_hits: Distribution,
    /// The most memory that any run held, solved or not.
    pub most_bytes: usize,
    all_generated: f64,
    all_time: Duration,
    /// For each solution length, the solved runs and the nodes that they generated.
    by_length: BTreeMap<u64, (f64, f64)>,
}

impl Summary {
    /// Adds one run.
    pub fn add(&mut self, run: &Run) {
        self.runs += 1;
        self.most_bytes = self.most_bytes.max(run.stats.peak_memory);
        self.all_generated += run.stats.counts.generated as f64;
        self.all_time += run.stats.elapsed;
        match (run.status, run.length) {
            (Status::Stopped(limit), _) => {
                match self.stopped.iter_mut().find(|(known, _)| *known == limit) {
                    Some((_, runs)) => *runs += 1,
                    None => self.stopped.push((limit, 1)),
                }
            }
            (_, Some(length)) => self.add_solved(length, &run.stats),
            (_, None) => self.unsolvable += 1,
        }
    }

    fn add_solved(&mut self, length: u64, stats: &Stats) {
        self.length.add(length as f64);
        self.generated.add(stats.counts.generated as f64);
        self.passes.add(stats.passes as f64);
        self.seconds.add(stats.elapsed.as_secs_f64());
        self.peak_bytes.add(stats.peak_memory as f64);
        self.cache_hits.add(stats.counts.cache_hits as f64);
        let (runs, generated) = self.by_length.entry(length).or_default();
        *runs += 1.0;
        *generated += stats.counts.generated as f64;
    }

    /// The number of runs that were solved.
    pub fn solved(&self) -> u64 {
        self.length.count()
    }

    /// The share of runs that were solved, from 0 to 1.
    pub fn solved_share(&self) -> Option<f64> {
        (self.runs > 0).then(|| self.solved() as f64 / self.runs as f64)
    }

    /// Nodes generated a second. A stopped run has a rate too, so all runs count.
    pub fn nodes_per_second(&self) -> Option<f64> {
        (!self.all_time.is_zero()).then(|| self.all_generated / self.all_time.as_secs_f64())
    }

    /// The effective branching factor: the `b` at which `b + b² + … + bᵈ` is the
    /// mean number of nodes generated for solutions of length `d`, averaged over
    /// the solved runs.
    pub fn branching_factor(&self) -> Option<f64> {
        let (mut weight, mut sum) = (0.0, 0.0);
        for (&length, &(runs, generated)) in self.by_length.range(1..) {
            weight += runs;
            sum += runs * uniform_branching(generated / runs, length as f64);
        }
        (weight > 0.0).then(|| sum / weight)
    }
}

/// The branching of the uniform tree that has `nodes` nodes down to `depth`, by bisection.
fn uniform_branching(nodes: f64, depth: f64) -> f64 {
    let (mut low, mut high) = (0.0, nodes.max(1.0).powf(1.0 / depth));
    for _ in 0..40 {
        let b: f64 = f64::midpoint(low, high);
        let tree = if b == 1.0 {
            depth
        } else {
            b * (b.powf(depth) - 1.0) / (b - 1.0)
        };
        if tree < nodes { low = b } else { high = b }
    }
    high
}
