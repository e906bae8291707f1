//! Fits the search to one board: which partitions to consult, and from which end to start.
//!
//! A pass never strays far from its start, so the tiles that are in each other's way there stay so.
//! Partitions that keep those tiles together prune many times more than any fixed choice. Moves can
//! be undone, so the goal may as well be solved towards the board, and one way is often much easier.

use deepen_board::Board;
use deepen_heuristics::pdb::Positions;

use super::catalogue::Catalogue;
use super::choose::{best_at, choose, knob};
use super::kit::Kit;
use super::sample::Sample;
use crate::kernel::{Guide, Kernel};

/// The children that a node has on average, to turn expanded nodes into generated ones.
const BRANCHING: f64 = 2.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// From the board to the goal.
    Forward,
    /// From the goal to the board.
    Backward,
}

/// A way to search one board.
#[derive(Clone)]
pub(super) struct Route {
    pub(super) kernel: Kernel,
    pub(super) direction: Direction,
}

/// The search for a route through one pass.
pub(super) struct Survey<'a> {
    pub(super) kit: &'a Kit,
    pub(super) board: &'a Board,
    pub(super) goal: &'a Board,
    pub(super) bound: u32,
    /// About how many nodes the pass has on the present route.
    pub(super) nodes: f64,
}

impl Survey<'_> {
    /// Passes smaller than this take less time than a survey would save.
    pub(super) const WORTH_NODES: f64 = 4e6;

    /// The fastest of `present` and the routes through these catalogues, with its nodes.
    pub(super) fn best<'c>(
        &self,
        present: &Route,
        catalogues: impl Iterator<Item = (Direction, &'c Catalogue)>,
    ) -> Option<(Route, f64)> {
        let routes =
            catalogues.filter_map(|(direction, catalogue)| self.fit(present, direction, catalogue));
        let measured = routes.chain([present.clone()]).map(|route| {
            let nodes = Sample::draw(&route.kernel, self.bound, self.width()).nodes * BRANCHING;
            (route, nodes)
        });
        measured.min_by(|a, b| {
            (a.1 * a.0.kernel.guide().node_seconds())
                .total_cmp(&(b.1 * b.0.kernel.guide().node_seconds()))
        })
    }

    /// The larger the pass, the more a close look at it saves.
    fn width(&self) -> usize {
        (self.nodes.sqrt() / 200.0).clamp(16.0, 2048.0) as usize
    }

    fn fit(&self, present: &Route, direction: Direction, catalogue: &Catalogue) -> Option<Route> {
        let (from, to) = match direction {
            Direction::Forward => (self.board, self.goal),
            Direction::Backward => (self.goal, self.board),
        };
        let start = Positions::new(from, to)?;
        let kernel = |covers: Vec<usize>| {
            let views = covers.into_iter().filter_map(|cover| catalogue.view(cover));
            self.kit
                .kernel(Guide::new(to.size(), to.blank(), views).into(), start)
        };
        let fitted = |scout: &Kernel, width| {
            let sample = Sample::draw(scout, self.bound, width).thinned(16 * width);
            kernel(choose(&sample, catalogue, knob("V", 4.0) as usize))
        };
        let scout = if direction == present.direction {
            present.kernel.clone()
        } else {
            fitted(&kernel(best_at(&start, catalogue)), self.width() / 2)
        };
        Some(Route {
            kernel: fitted(&scout, self.width()),
            direction,
        })
    }
}
