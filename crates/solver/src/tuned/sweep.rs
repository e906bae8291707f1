//! One walk through the tree of a pass: alone, on threads or on a cluster, and resumable.

use std::ops::ControlFlow;

use deepen_board::Move;
use deepen_search::engine::{End, Engine, Listener, Parallel, Pass, Report};
use deepen_search::{Counts, Error};

use super::sheet::{Page, Sheet, Ticking};
use crate::checkpoint::{Journal, Mark, Recipe, Sweep};
use crate::cluster::Brief;
use crate::front::Job;
use crate::kernel::Kernel;

/// A unit has about this many nodes or more, a millisecond's worth. Smaller ones would spend much
/// of their time on blocks that are not full.
const UNIT_NODES: f64 = 150e3;
/// However long the pass, units have no more than about this many on average. The largest have
/// tens of times that, and a checkpoint loses those that are under way.
const LONG_UNIT_NODES: f64 = 4e6;
const FEWEST_UNITS: f64 = 16.0;
/// A pass that outlasted one run may be far larger than its forecast, and the next run as short.
const FEWEST_RESUMED_UNITS: usize = 4096;
/// Between those sizes, a pass has this many units, or this many for each thread if that is more.
const PLENTY: (usize, usize) = (8192, 64);
/// A pass with more units than this is searched in sections, so as not to hold them all.
const SECTION_UNITS: usize = if cfg!(test) { 256 } else { 1 << 18 };

/// Runs the sweeps of one pass: its probes, and then the pass proper.
pub(super) struct Sweeper<'a> {
    pub(super) job: &'a Job<'a>,
    /// The route, if the pass may be shared with other processes or with later runs.
    pub(super) recipe: Option<Recipe>,
    /// An earlier run began the pass.
    pub(super) is_resumed: bool,
    pub(super) peak_memory: usize,
}

impl Sweeper<'_> {
    /// Whether a sweep of this many nodes is cut into units.
    pub(super) fn splits(job: &Job<'_>, nodes: f64) -> bool {
        job.options.parallel && nodes >= 2.0 * UNIT_NODES
    }

    /// Runs a sweep of about `nodes` nodes on `kernel`. Its counts include those of earlier runs.
    pub(super) fn run(
        &mut self,
        mut kernel: Kernel,
        pass: &Pass<'_, u32>,
        nodes: f64,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        if !Self::splits(self.job, nodes) {
            let report = kernel.pass(pass, &[Vec::new()], listener);
            self.peak_memory = self.peak_memory.max(kernel.peak_memory());
            return report;
        }
        let page = self.journal().map(|journal| Page {
            journal: journal.clone(),
            margins: kernel.margins(),
        });
        let earlier = page.as_ref().and_then(|page| page.with(|it| it.clone()));
        let earlier = earlier.unwrap_or_default();
        let report = if earlier.barren.cover(&[]) {
            let mut report = kernel.pass(pass, &[], listener)?;
            report.counts = earlier.nodes.into();
            report
        } else {
            let units = self.units(nodes);
            self.in_sections(&kernel, pass, units, (&page, &earlier), listener)?
        };
        if let (Some(page), End::Completed) = (page, report.end) {
            // Units leave out the nodes above them, and the next probe is chosen by all of them.
            page.with(|sweep| sweep.nodes = report.counts.into());
        }
        Ok(report)
    }

    fn journal(&self) -> Option<&Journal> {
        self.recipe.as_ref().and(self.job.aids.journal)
    }

    fn units(&self, nodes: f64) -> usize {
        let threads = match self.job.aids.desk {
            Some(desk) => desk.helpers(),
            None => rayon::current_num_threads(),
        };
        let plenty = PLENTY.0.max(PLENTY.1 * threads) as f64;
        let units = (nodes / UNIT_NODES).clamp(FEWEST_UNITS, plenty);
        let units = units.max(nodes / LONG_UNIT_NODES) as usize;
        match self.is_resumed {
            true => units.max(FEWEST_RESUMED_UNITS),
            false => units,
        }
    }

    fn in_sections(
        &mut self,
        kernel: &Kernel,
        pass: &Pass<'_, u32>,
        units: usize,
        (page, earlier): (&Option<Page>, &Sweep),
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let (sections, units) = (units.div_ceil(SECTION_UNITS), units.min(SECTION_UNITS));
        let top = kernel.divide(pass, &[Vec::new()], if sections > 1 { units } else { 1 })?;
        let sections: Vec<_> = (top.prefixes)
            .chunks(top.prefixes.len().div_ceil(sections).max(1))
            .collect();
        let start = |section: usize| match sections.get(section) {
            _ if section == 0 => Mark::START,
            Some(roots) => Mark::before(&roots[0]),
            None => Mark::End,
        };
        let is_left = |prefix: &Vec<Move>| !earlier.barren.cover(prefix);
        let mut total = top.report;
        total.counts += earlier.nodes.into();
        for (section, roots) in sections.iter().enumerate() {
            if total.end != End::Completed || !roots.iter().any(is_left) {
                continue;
            }
            let mut frontier = kernel.divide(pass, roots, units)?;
            total.merge(frontier.report);
            if total.end != End::Completed {
                break;
            }
            frontier.prefixes.retain(is_left);
            let sheet = Sheet {
                prefixes: frontier.prefixes,
                from: start(section),
                to: start(section + 1),
                page: page.clone(),
            };
            let place = (section, sections.len());
            let listener = &mut Sectioned(listener, place, total.counts);
            total.merge(self.share(kernel.clone(), pass, sheet, listener)?);
        }
        Ok(total)
    }

    fn share(
        &mut self,
        kernel: Kernel,
        pass: &Pass<'_, u32>,
        sheet: Sheet,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        if let (Some(desk), Some(recipe)) = (self.job.aids.desk, &self.recipe) {
            let brief = Brief::new(self.job, recipe.clone(), kernel.margins(), pass);
            return desk.share(kernel, brief, sheet, (pass, self.job.limits), listener);
        }
        let units = kernel.by_promise(pass, &sheet.prefixes);
        let mut threads = Parallel::new(Ticking(kernel, &sheet));
        let report = threads.pass(pass, &units, listener);
        self.peak_memory = self.peak_memory.max(threads.peak_memory());
        report
    }
}

/// Turns progress in one of some sections, which follows these counts, into that of the sweep.
struct Sectioned<'a>(&'a mut dyn Listener<Move, u32>, (usize, usize), Counts);

impl Listener<Move, u32> for Sectioned<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        self.0.solution(moves, cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.0.tally(solutions);
    }

    fn advanced(&mut self, done: usize, total: usize, mut counts: Counts) {
        let Self(listener, (section, sections), before) = self;
        counts += *before;
        listener.advanced(*section * total + done, *sections * total, counts);
    }
}
