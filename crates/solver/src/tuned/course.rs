//! One board's passes on one rung: the engine that the driver sees.

use std::ops::ControlFlow;

use deepen_board::Move;
use deepen_search::engine::{End, Engine, Listener, Parallel, Pass, Report, Seek, Split};
use deepen_search::{Counts, Error, Stop};

use super::probes::Probes;
use super::survey::{Direction, Route};
use crate::kernel::Kernel;

/// A unit of a split pass has about this many nodes, a millisecond's worth. Smaller ones would
/// spend much of their time on blocks that are not full.
const UNIT_NODES: f64 = 150e3;
const FEWEST_UNITS: f64 = 16.0;
const MOST_UNITS: f64 = 8192.0;

/// Forecasts the nodes of a pass from those before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    bound: u32,
    nodes: f64,
    /// From one pass to the next.
    growth: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            bound: u32::MAX,
            nodes: 0.0,
            growth: 6.0,
        }
    }
}

impl Pace {
    pub(super) fn nodes(&self, bound: u32) -> f64 {
        self.nodes
            * self
                .growth
                .powf(f64::from(bound.saturating_sub(self.bound).min(64)) / 2.0)
    }

    /// The same, for a search that takes this `share` of the nodes.
    pub(super) fn scaled(self, share: f64) -> Self {
        Self {
            nodes: self.nodes * share,
            ..self
        }
    }
}

/// Decides, before each pass, whether the search should go on in another way.
pub(super) trait Steering {
    /// Whether to stop and move to a better rung, after `spent` nodes on this one.
    fn climbs(&mut self, spent: u64, next_pass: f64) -> bool;

    /// A better route for the pass under `bound`, and its nodes, if the pass is worth a survey.
    fn reroute(&mut self, route: &Route, bound: u32, nodes: f64) -> Option<(Route, f64)>;
}

pub(super) struct Course<'a> {
    pub(super) route: Route,
    pub(super) pace: Pace,
    pub(super) steering: &'a mut dyn Steering,
    /// Large passes are shared among the pool's threads, and report their progress.
    pub(super) splits: bool,
    pub(super) spent: u64,
    pub(super) peak_memory: usize,
}

impl Course<'_> {
    /// Runs the [`Probes`] before a pass of about `nodes` nodes.
    fn probe(
        &mut self,
        pass: &Pass<'_, u32>,
        nodes: f64,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let mut probes = Probes::new(pass.bound, self.route.kernel.first_bound()?, nodes);
        let mut total = Report::default();
        while total.end == End::Completed
            && let Some((kernel, nodes)) = probes.next(&self.route.kernel)
        {
            let report = self.run(kernel, pass, nodes, &mut Unwatched(listener))?;
            probes.spent(report.counts.generated);
            total.merge(Report {
                next_bound: None,
                ..report
            });
        }
        Ok(total)
    }

    /// Runs a pass of about `nodes` nodes on `kernel`.
    fn run(
        &mut self,
        mut kernel: Kernel,
        pass: &Pass<'_, u32>,
        nodes: f64,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        if !self.splits || nodes < 2.0 * UNIT_NODES {
            let report = kernel.pass(pass, &[Vec::new()], listener);
            self.peak_memory = self.peak_memory.max(kernel.peak_memory());
            return report;
        }
        let units = (nodes / UNIT_NODES).clamp(FEWEST_UNITS, MOST_UNITS) as usize;
        let mut frontier = kernel.split(pass, units, listener)?;
        if frontier.report.end == End::Completed {
            let mut threads = Parallel::new(kernel);
            frontier
                .report
                .merge(threads.pass(pass, &frontier.prefixes, listener)?);
            self.peak_memory = self.peak_memory.max(threads.peak_memory());
        }
        Ok(frontier.report)
    }
}

impl Engine for Course<'_> {
    type Move = Move;
    type Cost = u32;

    fn first_bound(&mut self) -> Result<u32, Error> {
        self.route.kernel.first_bound()
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, u32>,
        _: &[Vec<Move>],
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let forecast = self.pace.nodes(pass.bound);
        if self.steering.climbs(self.spent, forecast) {
            return Ok(Report {
                end: Stop::Memory.into(),
                ..Report::default()
            });
        }
        let mut nodes = forecast;
        if let Some(better) = self.steering.reroute(&self.route, pass.bound, forecast) {
            (self.route, nodes) = better;
        }
        let listener = &mut Oriented(self.route.direction, listener);
        let mut report = Report::default();
        if matches!(pass.seek, Seek::Best { enough } if enough >= pass.bound) {
            report = self.probe(pass, nodes, listener)?;
        }
        if report.end == End::Completed {
            let whole = self.run(self.route.kernel.clone(), pass, nodes, listener)?;
            if whole.end == End::Completed {
                let (found, growth) = (whole.counts.generated as f64, self.pace.growth);
                let growth = if nodes > 1e3 {
                    (growth * (found / nodes).sqrt()).clamp(2.0, 10.0)
                } else {
                    growth
                };
                self.pace = Pace {
                    bound: pass.bound,
                    nodes: found,
                    growth,
                };
            }
            report.merge(whole);
        }
        self.spent += report.counts.generated;
        Ok(report)
    }

    fn peak_memory(&self) -> usize {
        self.peak_memory
    }
}

/// Turns the solutions of a search from the goal into those of the board.
struct Oriented<'a>(Direction, &'a mut dyn Listener<Move, u32>);

impl Listener<Move, u32> for Oriented<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        match self.0 {
            Direction::Forward => self.1.solution(moves, cost),
            Direction::Backward => self.1.solution(
                &moves
                    .iter()
                    .rev()
                    .map(|step| step.reverse())
                    .collect::<Vec<_>>(),
                cost,
            ),
        }
    }

    fn tally(&mut self, solutions: u64) {
        self.1.tally(solutions);
    }

    fn advanced(&mut self, done: usize, total: usize, counts: Counts) {
        self.1.advanced(done, total, counts);
    }
}

/// Passes on the solutions of a probe, but not its progress, which says nothing of the pass.
struct Unwatched<'a>(&'a mut dyn Listener<Move, u32>);

impl Listener<Move, u32> for Unwatched<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        self.0.solution(moves, cost)
    }
}
