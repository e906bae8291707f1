//! Rounds of annealing.
//!
//! Annealing has to know its length beforehand, but a run may be stopped at any time. So the run is
//! a series of rounds, each longer than the one before, and each starting from the best routes so
//! far. Nothing depends on the clock, so a seed and a count of iterations repeat any run.
//!
//! A round divides a large instance into parts of adjacent routes, differently each time. The parts
//! are annealed in parallel, and each keeps its new routes only if they are no longer than the old.

use deepen_search::Stop;
use rand::SeedableRng;
use rayon::prelude::*;

use super::cooling::Outcome;
use super::network::{AnnealingNetwork, Cost, Node};
use super::parts::{Part, distance, divide};
use super::start::Start;
use super::task::{LEAST_EFFORT, Task, tasks};
use crate::run::Run;
use crate::{Improvement, Random};

/// The effort of the first round, which is a descent, so that the shortest run gains something.
const DESCENT_EFFORT: f64 = 0.125;
/// The factor on the effort from one round of annealing to the next.
const GROWTH: f64 = 2.0;
/// Both starts are annealed up to this effort, and then the longer is dropped.
const TWO_STARTS_EFFORT: f64 = 1.0;
/// From this effort on, a round is about as long as the genetic algorithm waits before a restart.
const RESTART_EFFORT: f64 = 64.0;

/// The state of a run between two rounds.
pub(crate) struct Rounds {
    network: AnnealingNetwork,
    improvement: Improvement,
    random: Random,
    parts: Vec<Part>,
    /// The other start, while there are two.
    alternative: Option<Vec<Part>>,
    /// The iterations for each customer in the next round.
    effort: f64,
    /// How many rounds in a row, of at least [`RESTART_EFFORT`], have found nothing shorter.
    repeats: u32,
}

impl Rounds {
    pub(crate) fn new(start: Start, improvement: Improvement, seed: u64) -> Self {
        let whole = |routes| vec![Part::new(&start.network, routes)];
        let (mut parts, mut alternative) = (whole(start.savings), start.sweep.map(whole));
        let length = |parts: &[Part]| distance(parts).unwrap_or(Cost::MAX);
        // The descent is for the shorter start.
        if let Some(sweep) = alternative
            .as_mut()
            .filter(|sweep| length(sweep) < length(&parts))
        {
            std::mem::swap(sweep, &mut parts);
        }
        Self {
            parts,
            alternative,
            network: start.network,
            improvement,
            random: Random::seed_from_u64(seed),
            effort: DESCENT_EFFORT,
            repeats: 0,
        }
    }

    pub(crate) fn repeats(&self) -> u32 {
        self.repeats
    }

    /// The best routes, unless none have been within the limits.
    pub(crate) fn into_routes(self) -> Option<Vec<Vec<Node>>> {
        distance(self.best())?;
        let mut routes = Vec::from_iter(self.best().iter().flat_map(|part| part.routes.clone()));
        // Their order must not show whether another round had begun.
        routes.sort_unstable();
        Some(routes)
    }

    /// The shorter of the two starts, or the only one. A tie goes the same way whichever is in hand.
    fn best(&self) -> &[Part] {
        let rank = |parts: &&Vec<Part>| {
            let first = parts.iter().flat_map(|part| &part.routes).min().cloned();
            (distance(parts).unwrap_or(Cost::MAX), first)
        };
        let starts = self.alternative.iter().chain([&self.parts]);
        starts.min_by_key(rank).unwrap_or(&self.parts)
    }

    /// Runs a round, or as much of it as the limits allow.
    pub(crate) fn run_one(&mut self, run: &mut Run) -> Result<(), Stop> {
        let before = distance(&self.parts);
        if self.effort < LEAST_EFFORT {
            if before.is_some() {
                self.anneal_parts(run)?;
            }
            self.effort = LEAST_EFFORT;
            return Ok(());
        }
        self.anneal_parts(run)?;
        if let Some(alternative) = &mut self.alternative {
            std::mem::swap(&mut self.parts, alternative);
            self.anneal_parts(run)?;
            if self.effort >= TWO_STARTS_EFFORT {
                (self.parts, self.alternative) = (self.best().to_vec(), None);
            }
        }
        let is_repeat =
            self.effort >= RESTART_EFFORT && before.is_some() && before == distance(&self.parts);
        self.repeats = if is_repeat { self.repeats + 1 } else { 0 };
        self.effort *= GROWTH;
        Ok(())
    }

    fn anneal_parts(&mut self, run: &mut Run) -> Result<(), Stop> {
        let left = run.iterations_left()?;
        self.parts = divide(
            &self.network,
            std::mem::take(&mut self.parts),
            &mut self.random,
        );
        let threads = rayon::current_num_threads();
        let memory = run.table_memory(&self.network.base.instance) / threads;
        for tasks in
            tasks(&self.network, &self.parts, self.effort, &mut self.random).chunks(threads)
        {
            let outcomes = tasks.par_iter().map(|task| {
                let most = left.saturating_sub(task.start);
                task.run(&self.network, self.improvement, most, &run.budget, memory)
            });
            for (task, outcome) in tasks.iter().zip(outcomes.collect::<Vec<_>>()) {
                let is_cut_short = outcome.iterations < task.length;
                if outcome.iterations > 0 {
                    run.iterations += outcome.iterations;
                    self.accept(task, outcome);
                }
                if let Some(distance) = distance(self.best()) {
                    run.report(distance);
                }
                // Later tasks are dropped, so that a count of iterations can repeat this run.
                if is_cut_short {
                    return run.iterations_left().map(drop);
                }
            }
        }
        Ok(())
    }

    fn accept(&mut self, task: &Task, outcome: Outcome) {
        let new = Part::new(&self.network, outcome.routes);
        let old = &mut self.parts[task.part];
        if new.distance.unwrap_or(Cost::MAX) <= old.distance.unwrap_or(Cost::MAX) {
            *old = new;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::annealing::fixtures::network;

    #[test]
    fn long_rounds_that_find_nothing_shorter_are_repeats() {
        let start = Start {
            network: network(0).part(&[1, 2, 3], 0),
            savings: vec![vec![1], vec![2], vec![3]],
            sweep: None,
        };
        let (mut rounds, mut on_progress) = (Rounds::new(start, Improvement::None, 0), |_, _| {});
        let mut run = Run::start(&Limits::new(), 1.0, &mut on_progress);
        let repeats =
            [(); 10].map(|()| rounds.run_one(&mut run).map(|()| rounds.repeats()).unwrap());
        assert_eq!(repeats, [0, 0, 0, 0, 0, 0, 0, 0, 1, 2]);
    }
}
