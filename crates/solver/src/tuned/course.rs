//! One board's passes on one rung: the engine that the driver sees.

use std::ops::ControlFlow;

use deepen_board::{Move, Moves};
use deepen_search::engine::{End, Engine, Listener, Pass, Report, Seek};
use deepen_search::{Counts, Error, Stop};

use super::Workshop;
use super::probes::Probes;
use super::sample::Sample;
use super::survey::{Direction, Route};
use super::sweep::Sweeper;
use crate::checkpoint::{Journal, OpenPass, Recipe, Terms};
use crate::front::Job;

/// The width of the sample that forecasts the first pass of a resumed search.
const RESUMED_SAMPLE: usize = 32;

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

    /// The pace after a pass under `bound` that was forecast to have `expected` nodes.
    fn after(self, bound: u32, expected: f64, nodes: f64) -> Self {
        let growth = if expected > 1e3 {
            (self.growth * (nodes / expected).sqrt()).clamp(2.0, 10.0)
        } else {
            self.growth
        };
        Self {
            bound,
            nodes,
            growth,
        }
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
    pub(super) workshop: &'a Workshop<'a>,
    pub(super) job: &'a Job<'a>,
    pub(super) route: Route,
    /// The depth of the route's automaton, if it has one.
    pub(super) depth: Option<u32>,
    pub(super) pace: Pace,
    pub(super) steering: &'a mut dyn Steering,
    pub(super) spent: u64,
    pub(super) peak_memory: usize,
}

/// How one pass is run.
struct Leg {
    route: Route,
    /// About how many nodes it has.
    nodes: f64,
    /// The route again, if the pass is shared with other processes or with later runs.
    recipe: Option<Recipe>,
    is_resumed: bool,
    /// Otherwise it has the route of the last pass, and gets its own only if the probes fail.
    is_routed: bool,
}

impl Course<'_> {
    /// The pass that an earlier run left open, if this is the same and its tables can be had.
    fn recall(&self, pass: &Pass<'_, u32>) -> Option<Leg> {
        let open = self.job.aids.journal?.record().pass.clone()?;
        if open.terms != self.terms(pass) || !Self::is_divisible(pass) {
            return None;
        }
        let Job { board, goal, .. } = *self.job;
        let cancel = self.job.limits.cancel.clone().unwrap_or_default();
        let kernel = self.workshop.kernel(&open.route, board, goal, &cancel);
        Some(Leg {
            route: Route {
                kernel: kernel.ok()?,
                direction: open.route.direction(),
            },
            nodes: open.forecast as f64,
            recipe: Some(open.route),
            is_resumed: true,
            is_routed: true,
        })
    }

    /// Plans a new pass, unless it is time to climb.
    fn plan(&mut self, pass: &Pass<'_, u32>) -> Result<Option<Leg>, Error> {
        let mut nodes = self.forecast(pass.bound)?;
        if self.steering.climbs(self.spent, nodes) {
            return Ok(None);
        }
        let aids = self.job.aids;
        let has_company = aids.journal.is_some() || aids.desk.is_some();
        // A recipe holds for a whole pass, and the first pass on a rung has no route to inherit.
        let is_routed = has_company || self.spent == 0;
        if is_routed {
            nodes = self.reroute(pass, nodes);
        }
        let is_shared = has_company && Sweeper::splits(self.job, nodes) && Self::is_divisible(pass);
        let recipe = is_shared.then(|| Recipe::of(&self.route, self.depth));
        if let (Some(journal), Some(recipe)) = (aids.journal, &recipe) {
            let mut record = journal.record();
            record.raise(pass.bound);
            record.pass = Some(Box::new(OpenPass {
                terms: self.terms(pass),
                route: recipe.clone(),
                forecast: nodes as u64,
                sweeps: Vec::new(),
            }));
        }
        Ok(Some(Leg {
            route: self.route.clone(),
            nodes: nodes.floor(),
            recipe,
            is_resumed: false,
            is_routed,
        }))
    }

    /// Takes a better route if there is one, and returns about how many nodes the pass then has.
    fn reroute(&mut self, pass: &Pass<'_, u32>, mut nodes: f64) -> f64 {
        if let Some(better) = self.steering.reroute(&self.route, pass.bound, nodes) {
            (self.route, nodes) = better;
        }
        nodes
    }

    /// A search that resumes at a high bound has no earlier passes to judge by, and draws a sample.
    fn forecast(&mut self, bound: u32) -> Result<f64, Error> {
        let kernel = &mut self.route.kernel;
        let is_first = bound <= kernel.first_bound()?;
        if is_first {
            // Better tables have raised the bound by themselves, and the passes start small again.
            self.pace = Pace::default();
        }
        let is_resumed = self.pace.bound == u32::MAX && !is_first;
        Ok(match is_resumed {
            true => 2.0 * Sample::draw(kernel, bound, RESUMED_SAMPLE).nodes,
            false => self.pace.nodes(bound),
        })
    }

    /// Whether the bound is the proved one, so that no unit depends on what another has found.
    fn is_divisible(pass: &Pass<'_, u32>) -> bool {
        !matches!(pass.seek, Seek::Best { enough } if enough < pass.bound)
    }

    fn terms(&self, pass: &Pass<'_, u32>) -> Terms {
        let keeps = match pass.seek.keeps_ties() {
            true => "all",
            false => "first in ULRD order",
        };
        Terms {
            bound: pass.bound,
            keeps: keeps.into(),
            heuristic: self.job.options.heuristic.to_string(),
        }
    }

    /// Runs the probes of a pass and then the pass proper, whose report comes second.
    fn travel(
        &mut self,
        leg: &mut Leg,
        pass: &Pass<'_, u32>,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<(Report<u32>, Report<u32>), Error> {
        let mut sweeper = Sweeper {
            job: self.job,
            recipe: leg.recipe.take(),
            is_resumed: leg.is_resumed,
            peak_memory: self.peak_memory,
        };
        let is_proof = Self::is_divisible(pass) && !pass.seek.keeps_ties();
        let listener = &mut Oriented {
            direction: leg.route.direction,
            journal: self.job.aids.journal.filter(|_| is_proof),
            listener,
        };
        let (mut probed, mut whole) = (Report::default(), Report::default());
        if is_proof {
            probed = probe(&mut sweeper, leg, pass, listener)?;
        }
        if probed.end == End::Completed {
            if !leg.is_routed {
                leg.nodes = self.reroute(pass, leg.nodes);
                (leg.route, listener.direction) = (self.route.clone(), self.route.direction);
            }
            whole = sweeper.run(leg.route.kernel.clone(), pass, leg.nodes, listener)?;
        }
        self.peak_memory = sweeper.peak_memory;
        Ok((probed, whole))
    }
}

/// Runs the [`Probes`] before a pass.
fn probe(
    sweeper: &mut Sweeper<'_>,
    leg: &Leg,
    pass: &Pass<'_, u32>,
    listener: &mut dyn Listener<Move, u32>,
) -> Result<Report<u32>, Error> {
    let mut total = Report::default();
    let Some(mut probes) = Probes::new(&leg.route.kernel, pass.bound, leg.nodes) else {
        return Ok(total);
    };
    while total.end == End::Completed
        && let Some((kernel, nodes)) = probes.next(&leg.route.kernel)
    {
        let report = sweeper.run(kernel, pass, nodes, &mut Unwatched(listener))?;
        probes.spent(report.counts.generated);
        total.merge(Report {
            next_bound: None,
            ..report
        });
    }
    Ok(total)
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
        let ended = |stop: Stop| Report {
            end: stop.into(),
            ..Report::default()
        };
        if let Some(mut leg) = self.recall(pass) {
            // Its route need not be this rung's, so it says nothing of the pace here.
            let (mut report, whole) = self.travel(&mut leg, pass, listener)?;
            report.merge(whole);
            return Ok(report);
        }
        // A cancel while the tables of the open pass were loading must not cost that pass.
        if let (Some(_), Err(stop)) = (self.job.aids.journal, pass.budget.check()) {
            return Ok(ended(stop));
        }
        let Some(mut leg) = self.plan(pass)? else {
            return Ok(ended(Stop::Memory));
        };
        let (mut report, whole) = self.travel(&mut leg, pass, listener)?;
        report.merge(whole);
        if report.end == End::Completed {
            let nodes = whole.counts.generated as f64;
            self.pace = self.pace.after(pass.bound, leg.nodes, nodes);
        }
        self.spent += report.counts.generated;
        Ok(report)
    }

    fn peak_memory(&self) -> usize {
        self.peak_memory
    }
}

/// Turns the solutions of a search from the goal into those of the board.
struct Oriented<'a> {
    direction: Direction,
    /// Keeps the solution, if any that turns up is optimal.
    journal: Option<&'a Journal>,
    listener: &'a mut dyn Listener<Move, u32>,
}

impl Listener<Move, u32> for Oriented<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        let reversed: Moves;
        let moves = match self.direction {
            Direction::Forward => moves,
            Direction::Backward => {
                reversed = Moves::from(moves).reversed();
                &reversed
            }
        };
        self.journal.inspect(|journal| journal.solved(moves, cost));
        self.listener.solution(moves, cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.listener.tally(solutions);
    }

    fn advanced(&mut self, done: usize, total: usize, counts: Counts) {
        self.listener.advanced(done, total, counts);
    }
}

/// Passes on the solutions of a probe, but not its progress, which says nothing of the pass.
struct Unwatched<'a>(&'a mut dyn Listener<Move, u32>);

impl Listener<Move, u32> for Unwatched<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        self.0.solution(moves, cost)
    }
}
