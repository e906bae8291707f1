//! One board's passes on one tier: the engine that the driver sees.

use std::ops::ControlFlow;

use deepen_board::{Move, Moves};
#[cfg(feature = "checkpoint")]
use deepen_runs::{PassTerms, Session, SharedPass};
use deepen_search::engine::{End, Engine, Listener, Parallel, Pass, Report, Split};
use deepen_search::{Counts, Error};

use super::beams::Beams;
use super::fit::{Fitter, Sample};
use super::probes::Probes;
use super::setup::{Direction, Setup};
#[cfg(feature = "checkpoint")]
use super::spec::KernelSpec;
use crate::kernel::Kernel;
use crate::sharing::Sharing;
use crate::types::{Heuristic, Options};

/// The width of the sample that forecasts the first pass of a resumed search.
const RESUMED_SAMPLE: usize = 32;

/// Before each pass, it looks for a solution with probes and beams, and fits its setup to the board.
pub(super) struct AdaptiveEngine<'a> {
    fitter: Fitter<'a>,
    setup: Setup,
    options: &'a Options,
    sharing: Sharing<'a>,
    beams: Beams,
    is_first_pass: bool,
    /// The share of the last pass's nodes that were not its probes'. The driver forecasts both.
    share_after_probes: f64,
    peak_memory: usize,
}

/// How one pass is run.
struct PassPlan {
    setup: Setup,
    /// About how many nodes it has.
    nodes: f64,
    /// Otherwise it has the setup of the last pass, and gets its own only if the probes fail.
    is_fitted: bool,
    /// Its place in the checkpoint and the cluster.
    #[cfg(feature = "checkpoint")]
    shared: Option<SharedPass>,
}

impl<'a> AdaptiveEngine<'a> {
    pub(super) fn new(
        fitter: Fitter<'a>,
        options: &'a Options,
        sharing: Sharing<'a>,
    ) -> Option<Self> {
        Some(Self {
            setup: fitter.plain_setup()?,
            fitter,
            options,
            sharing,
            beams: Beams::default(),
            is_first_pass: true,
            share_after_probes: 1.0,
            peak_memory: 0,
        })
    }

    /// A plan with the setup of the last pass.
    fn plan(&self, pass: &Pass<'_, u32>) -> PassPlan {
        PassPlan {
            setup: self.setup.clone(),
            nodes: (pass.forecast * self.share_after_probes).floor(),
            is_fitted: false,
            #[cfg(feature = "checkpoint")]
            shared: None,
        }
    }

    /// Gives the pass under `bound` a better setup, if it has none of its own yet and there is one.
    fn fit(&mut self, plan: &mut PassPlan, bound: u32) {
        if !std::mem::replace(&mut plan.is_fitted, true)
            && let Some((setup, nodes)) = self.fitter.better(&self.setup, bound, plan.nodes)
        {
            (self.setup, plan.setup, plan.nodes) = (setup.clone(), setup, nodes.floor());
        }
    }

    /// Goes on with the pass that an earlier run left open, or else begins one. A shared or saved
    /// pass cannot change its setup midway, so that is chosen now.
    #[cfg(feature = "checkpoint")]
    fn share(
        &mut self,
        plan: &mut PassPlan,
        pass: &Pass<'_, u32>,
        session: &Session,
    ) -> Result<(), deepen_search::Stop> {
        let terms = PassTerms {
            keeps: match pass.seek.keeps_ties() {
                true => "all",
                false => "first in ULRD order",
            },
            heuristic: &self.options.heuristic.to_string(),
        };
        if let Some(shared) = session.recall_pass(pass, terms)
            && let Some(spec) = shared.setup::<KernelSpec>()
        {
            let Fitter { ends, registry, .. } = self.fitter;
            let load = |cancel: &_| {
                spec.load_within_memory(ends, self.setup.kernel.simd(), registry, cancel)
            };
            if let Ok(setup) = deepen_tables::within_budget(pass.budget, load) {
                (plan.setup, plan.nodes, plan.is_fitted) = (setup, shared.forecast(), true);
                plan.shared = Some(shared);
                return Ok(());
            }
            // A limit that was reached while its tables were loading must not cost the open pass.
            pass.budget.check()?;
        }
        self.fit(plan, pass.bound);
        let spec = KernelSpec::of(&plan.setup, self.fitter.tier.depth);
        let (forecast, unit_nodes) = (plan.nodes, plan.setup.kernel.unit_nodes());
        let pass = &Pass { forecast, ..*pass };
        plan.shared = Some(session.begin_pass(pass, terms, &spec, unit_nodes));
        Ok(())
    }

    /// Tries to find a solution at the bound of a pass without making the pass.
    fn look_ahead(
        &mut self,
        plan: &mut PassPlan,
        pass: &Pass<'_, u32>,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let mut report = Report::default();
        if self.beams.solution(pass.bound).is_none() {
            report = self.probe(plan, pass, listener)?;
            if report.end == End::Completed && self.may_use_beams() {
                self.fit(plan, pass.bound);
                let (Fitter { ends, registry, .. }, forecast) = (&self.fitter, plan.nodes);
                let pass = &Pass { forecast, ..*pass };
                report.counts.generated +=
                    (self.beams).search(*ends, pass, &registry.store, self.sharing.parallel);
            }
        }
        if let Some(moves) = self.beams.solution(pass.bound)
            && listener.solution(moves, moves.len() as u32).is_break()
        {
            report.end = End::Answered;
        }
        Ok(report)
    }

    /// A named heuristic and a node limit ask for the work of IDA* alone.
    fn may_use_beams(&self) -> bool {
        self.options.heuristic == Heuristic::Auto && self.options.limits.max_nodes.is_none()
    }

    /// Runs the [`Probes`] before a pass.
    fn probe(
        &mut self,
        plan: &PassPlan,
        pass: &Pass<'_, u32>,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let mut total = Report::default();
        let Some(mut probes) = Probes::new(&plan.setup.kernel, pass.bound, plan.nodes) else {
            return Ok(total);
        };
        while total.end == End::Completed
            && let Some((kernel, forecast)) = probes.next(&plan.setup.kernel)
        {
            let report = self.sweep(plan, kernel, &Pass { forecast, ..*pass }, listener)?;
            probes.spent(report.counts.generated);
            total.merge(Report {
                next_bound: None,
                ..report
            });
        }
        Ok(total)
    }

    /// Walks through the pass once with `kernel`, which is the plan's or a probe made from that.
    fn sweep(
        &mut self,
        plan: &PassPlan,
        mut kernel: Kernel,
        pass: &Pass<'_, u32>,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let probe = kernel.margins();
        let listener = &mut Oriented {
            direction: plan.setup.direction,
            is_probe: !probe.is_empty(),
            listener,
        };
        #[cfg(feature = "checkpoint")]
        if let Some(shared) = &plan.shared {
            let report = shared.sweep(&mut kernel, pass, &probe, listener);
            self.peak_memory = self.peak_memory.max(kernel.peak_memory());
            return report;
        }
        let mut threads;
        let engine: &mut dyn Engine<Move = Move, Cost = u32> =
            match self.sharing.parallel && pass.units(kernel.unit_nodes(), 1) > 1 {
                true => {
                    threads = Parallel::new(kernel);
                    &mut threads
                }
                false => &mut kernel,
            };
        let report = engine.pass(pass, &[Vec::new()], listener);
        self.peak_memory = self.peak_memory.max(engine.peak_memory());
        report
    }
}

impl Engine for AdaptiveEngine<'_> {
    type Move = Move;
    type Cost = u32;

    fn first_bound(&mut self) -> Result<u32, Error> {
        self.setup.kernel.first_bound()
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, u32>,
        _: &[Vec<Move>],
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let mut plan = self.plan(pass);
        #[cfg(feature = "checkpoint")]
        if let Some(session) = self.sharing.session
            && let Err(stop) = self.share(&mut plan, pass, session)
        {
            return Ok(stop.into());
        }
        if std::mem::take(&mut self.is_first_pass) {
            // There is no fitted setup to inherit.
            self.fit(&mut plan, pass.bound);
        }
        let mut report = Report::default();
        if pass.has_fixed_bound() && !pass.seek.keeps_ties() {
            report = self.look_ahead(&mut plan, pass, listener)?;
        }
        if report.end == End::Completed {
            self.fit(&mut plan, pass.bound);
            let (kernel, forecast) = (plan.setup.kernel.clone(), plan.nodes);
            let probed = report.counts.generated as f64;
            listener.forecast(probed + forecast);
            report.merge(self.sweep(&plan, kernel, &Pass { forecast, ..*pass }, listener)?);
            self.share_after_probes = 1.0 - probed / report.counts.generated.max(1) as f64;
        }
        Ok(report)
    }

    fn forecast(&mut self, bound: u32) -> Option<f64> {
        Some(2.0 * Sample::draw(&self.setup.kernel, bound, RESUMED_SAMPLE).nodes)
    }

    fn peak_memory(&self) -> usize {
        self.peak_memory
    }
}

/// Turns the solutions of a search from the goal into those of the board. It drops the progress of
/// a probe, which says nothing of the pass.
struct Oriented<'a> {
    direction: Direction,
    is_probe: bool,
    listener: &'a mut dyn Listener<Move, u32>,
}

impl Listener<Move, u32> for Oriented<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        match self.direction {
            Direction::Forward => self.listener.solution(moves, cost),
            Direction::Backward => self.listener.solution(&Moves::from(moves).reversed(), cost),
        }
    }

    fn tally(&mut self, solutions: u64) {
        self.listener.tally(solutions);
    }

    fn advanced(&mut self, done: usize, total: usize, counts: Counts) {
        if !self.is_probe {
            self.listener.advanced(done, total, counts);
        }
    }
}
