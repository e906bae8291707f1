//! Fits the search to one board: which partitions to consult, and from which end to start.
//!
//! A pass never strays far from its start, so the tiles that are in each other's way there stay so.
//! Partitions that keep those tiles together prune many times more than any fixed choice. Moves can
//! be undone, so the goal may as well be solved towards the board, and one way is often much easier.

mod choose;
mod sample;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use deepen_heuristics::pdb::Part;

use self::choose::{choose, first_guess};
pub(super) use self::sample::Sample;
use super::setup::{Direction, Ends, Setup};
use super::tables::{Catalogue, Cover, LoadedTier, TableRegistry, Tier};
use crate::kernel::{Kernel, KernelHeuristic};

/// Passes with fewer nodes than this take less time than sampling them would save.
const WORTH_SAMPLING: f64 = 4e6;
/// The same for the first sample that chooses partitions, which saves the most.
const WORTH_FIRST_SAMPLE: f64 = 5e5;
/// The same for a choice by the start alone.
const WORTH_GUESSING: f64 = 1e4;
/// The start alone is a good guide only if partitions have this many patterns, as some of their
/// many combinations then find several more detours than the rest.
const MANY_PARTS: usize = 7;
/// The children that a node has on average, to turn expanded nodes into generated ones.
const BRANCHING: f64 = 2.2;
/// A direction is given up when it takes this many times as long as the other,
const HOPELESS: f64 = 1.7;
/// or this many before either has been fitted to the pass.
const HOPELESS_UNFITTED: f64 = 4.0;
/// The nodes of a sample at which partitions are compared, for each of its width.
const POINTS_PER_WIDTH: usize = 16;

/// How the sizes of two passes are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Comparison {
    None,
    /// By the estimates at their starts, which takes microseconds.
    ByStart,
    BySample,
}

/// One direction, with the best partitions that have been found for it.
struct Candidate<'a> {
    catalogue: &'a Catalogue,
    /// The detours that each of its parts finds at the start.
    at_root: Vec<u8>,
    setup: Setup,
    /// The nodes of the last pass that was sampled.
    nodes: f64,
}

impl Candidate<'_> {
    fn seconds(&self) -> f64 {
        self.nodes * self.setup.kernel.heuristic().node_seconds()
    }
}

/// The bound of a pass, and about how many nodes it has with the present setup.
#[derive(Clone, Copy)]
struct PassSize {
    bound: u32,
    nodes: f64,
}

impl PassSize {
    /// Each view costs time at every node, and prunes the more the deeper the pass.
    fn views(self) -> usize {
        match self.nodes {
            ..1e8 => 4,
            ..1e9 => 5,
            _ => 6,
        }
    }

    /// The larger the pass, the more a close look at it saves.
    fn width(self) -> usize {
        (self.nodes.sqrt() / 70.0).clamp(16.0, 2048.0) as usize
    }

    fn sample(self, kernel: &Kernel) -> Sample<'_> {
        Sample::draw(kernel, self.bound, self.width())
    }
}

/// Chooses the setups of one board on one tier.
pub(super) struct Fitter<'a> {
    pub(super) ends: Ends<'a>,
    pub(super) tier: &'a Tier,
    pub(super) registry: &'a TableRegistry,
    loaded: &'a LoadedTier,
    /// How closely the setups have been compared so far.
    compared: Comparison,
    /// With a pool, the directions that are still in question.
    candidates: Vec<Candidate<'a>>,
}

impl<'a> Fitter<'a> {
    /// `None` unless the tier is loaded.
    pub(super) fn new(ends: Ends<'a>, tier: &'a Tier, registry: &'a TableRegistry) -> Option<Self> {
        Some(Self {
            ends,
            tier,
            registry,
            loaded: tier.loaded()?,
            compared: Comparison::None,
            candidates: Vec::new(),
        })
    }

    /// From the board to the goal, with the tier's own partitions.
    pub(super) fn plain_setup(&self) -> Option<Setup> {
        self.setup(Direction::Forward, self.loaded.heuristic.clone())
    }

    /// A better setup than the `present` one for a pass under `bound` that has about this many
    /// `nodes`, and its nodes then. Small passes are not worth looking for one.
    pub(super) fn better(
        &mut self,
        present: &Setup,
        bound: u32,
        nodes: f64,
    ) -> Option<(Setup, f64)> {
        let pass = PassSize { bound, nodes };
        let Some(pool) = &self.tier.pool else {
            return self.opposite(present, pass);
        };
        let wanted = match self.compared {
            Comparison::BySample if nodes < WORTH_SAMPLING => return None,
            _ if nodes >= WORTH_FIRST_SAMPLE => Comparison::BySample,
            Comparison::None if nodes >= WORTH_GUESSING && pool.parts_each() >= MANY_PARTS => {
                Comparison::ByStart
            }
            _ => return None,
        };
        if std::mem::replace(&mut self.compared, wanted) == Comparison::None {
            let directions = [Direction::Forward, Direction::Backward].into_iter();
            self.candidates = directions.filter_map(|it| self.candidate(it)).collect();
        }
        if wanted == Comparison::BySample {
            return self.best_candidate(pass);
        }
        let size = |setup: &Setup| setup.kernel.rough_size();
        let setups = self.candidates.iter().map(|it| &it.setup);
        let best = setups.min_by(|a, b| size(a).total_cmp(&size(b)))?;
        Some((best.clone(), nodes * size(best) / size(present)))
    }

    fn setup(&self, direction: Direction, heuristic: Arc<KernelHeuristic>) -> Option<Setup> {
        let kernel = self
            .loaded
            .kernel(heuristic, self.ends.start(direction).ok()?);
        Some(Setup { kernel, direction })
    }

    /// The setup from the other end, with its nodes, if it looks easier than the `present` one.
    fn opposite(&mut self, present: &Setup, pass: PassSize) -> Option<(Setup, f64)> {
        let comparison = match (present.kernel.heuristic().has_tables(), pass.nodes) {
            (true, WORTH_SAMPLING..) | (false, 2e5..) => Comparison::BySample,
            (true, 1e3..) => Comparison::ByStart,
            _ => Comparison::None,
        };
        self.compared = Some(comparison).filter(|&closer| closer > self.compared)?;
        let reversal = self.tier.reversal(self.ends.board, self.registry)?;
        let other = match present.direction {
            Direction::Forward => self.setup(Direction::Backward, reversal.clone())?,
            Direction::Backward => self.plain_setup()?,
        };
        let size = |setup: &Setup| match comparison {
            Comparison::BySample => pass.sample(&setup.kernel).nodes,
            _ => setup.kernel.rough_size(),
        };
        let share = size(&other) / size(present);
        (share < 1.0).then_some((other, share * pass.nodes))
    }

    /// A first guess at the partitions for one `direction`.
    fn candidate(&self, direction: Direction) -> Option<Candidate<'a>> {
        let blank = self.ends.target(direction).blank();
        let catalogue = self.tier.catalogue(blank, self.registry)?;
        let at_root = Part::detours(&catalogue.parts, &self.ends.start(direction).ok()?);
        Some(Candidate {
            setup: self.setup_with(direction, catalogue, first_guess(&at_root, catalogue))?,
            catalogue,
            at_root,
            nodes: 0.0,
        })
    }

    fn setup_with(
        &self,
        direction: Direction,
        catalogue: &Catalogue,
        covers: Vec<Cover>,
    ) -> Option<Setup> {
        let target = self.ends.target(direction);
        let views = covers.iter().filter_map(|cover| catalogue.view(cover));
        self.setup(
            direction,
            KernelHeuristic::new(target.size(), target.blank(), views).into(),
        )
    }

    /// Fits the candidates to this pass, and returns the fastest setup with its nodes. Those that
    /// are far behind it are given up.
    fn best_candidate(&mut self, pass: PassSize) -> Option<(Setup, f64)> {
        let mut candidates = std::mem::take(&mut self.candidates);
        let kernels = Vec::from_iter(candidates.iter().map(|it| it.setup.kernel.clone()));
        let samples = Vec::from_iter(kernels.iter().map(|kernel| pass.sample(kernel)));
        let least = samples.iter().map(|it| it.nodes).fold(f64::MAX, f64::min);
        for (candidate, sample) in candidates.iter_mut().zip(samples) {
            candidate.nodes = sample.nodes * BRANCHING;
            if sample.nodes <= HOPELESS_UNFITTED * least {
                // It gets the partitions that prune the sample best.
                let sample = sample.thinned(POINTS_PER_WIDTH * pass.width());
                let (catalogue, direction) = (candidate.catalogue, candidate.setup.direction);
                let covers = choose(&sample, &candidate.at_root, catalogue, pass.views());
                candidate.setup = self.setup_with(direction, catalogue, covers)?;
                candidate.nodes = pass.sample(&candidate.setup.kernel).nodes * BRANCHING;
            }
        }
        candidates.sort_by(|a, b| a.seconds().total_cmp(&b.seconds()));
        let best = candidates.first()?;
        let (found, seconds) = ((best.setup.clone(), best.nodes), best.seconds());
        candidates.retain(|candidate| candidate.seconds() <= HOPELESS * seconds);
        self.candidates = candidates;
        Some(found)
    }
}
