//! Fits the search to one board: which partitions to consult, and from which end to start.
//!
//! A pass never strays far from its start, so the tiles that are in each other's way there stay so.
//! Partitions that keep those tiles together prune many times more than any fixed choice. Moves can
//! be undone, so the goal may as well be solved towards the board, and one way is often much easier.

use std::sync::Arc;

use deepen_board::Board;
use deepen_heuristics::pdb::Positions;

use super::catalogue::Catalogue;
use super::choose::{best_at, choose};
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

/// How the sizes of two passes are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    None,
    /// By the estimates at their starts, in microseconds.
    Start,
    /// By a sample of each.
    Sample,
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

    /// How closely this pass repays comparing the two directions, without a catalogue.
    pub(super) fn look(&self, present: &Route) -> Look {
        match (present.kernel.guide().has_tables(), self.nodes) {
            (true, Self::WORTH_NODES..) | (false, 2e5..) => Look::Sample,
            (true, 1e3..) => Look::Start,
            _ => Look::None,
        }
    }

    /// The route in the other direction, with its nodes, if it looks easier than the `present` one.
    pub(super) fn turn(&self, present: &Route, reversal: &Arc<Guide>) -> Option<(Route, f64)> {
        let (direction, guide, start) = match present.direction {
            Direction::Forward => (
                Direction::Backward,
                reversal,
                Positions::new(self.goal, self.board)?,
            ),
            Direction::Backward => (
                Direction::Forward,
                &self.kit.guide,
                Positions::new(self.board, self.goal)?,
            ),
        };
        let kernel = self.kit.kernel(guide.clone(), start);
        let size = |kernel: &Kernel| match self.look(present) {
            Look::Sample => Sample::draw(kernel, self.bound, self.width()).nodes,
            _ => kernel.rough_size(),
        };
        let share = size(&kernel) / size(&present.kernel);
        (share < 1.0).then_some((Route { kernel, direction }, share * self.nodes))
    }

    /// Each view costs time at every node, and prunes the more the deeper the pass.
    fn views(&self) -> usize {
        if self.nodes < 3e8 { 4 } else { 6 }
    }

    /// The larger the pass, the more a close look at it saves.
    fn width(&self) -> usize {
        (self.nodes.sqrt() / 170.0).clamp(16.0, 2048.0) as usize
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
            kernel(choose(&sample, catalogue, self.views()))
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

#[cfg(test)]
mod tests {
    use deepen_board::{Goal, RandomBoards};
    use deepen_search::{Cancel, Driver, Schedule};

    use super::super::catalogue::Pool;
    use super::super::ladder::Rung;
    use super::super::stock::Stock;
    use super::*;
    use crate::Simd;
    use crate::cache::Store;

    #[test]
    fn routes_fitted_from_either_end_give_the_optimum_in_fewer_nodes() {
        let goal = Goal::Snail.board("4x3".parse().unwrap()).unwrap();
        let (stock, store, cancel) = (Stock::default(), Store::new(|| None, None), Cancel::new());
        let mut rung = Rung::new(Vec::new(), Some(10), 1.0);
        rung.pool = Some(Pool::both_ways(&goal, 4));
        stock
            .fetch(
                &store,
                &rung.items(&goal, || u64::MAX),
                || u64::MAX,
                &cancel,
            )
            .unwrap();
        let kit = &Kit::new(
            Simd::standard().unwrap(),
            &goal,
            &rung,
            &stock,
            &store,
            &cancel,
        )
        .unwrap();
        let solve = |route: &Route| {
            Driver::new()
                .schedule(Schedule::LeastExceeded)
                .run(&mut route.kernel.clone())
                .unwrap()
        };
        for board in RandomBoards::uniform(&goal, 2).take(6) {
            let kernel = kit.kernel(kit.guide.clone(), Positions::new(&board, &goal).unwrap());
            let plain = Route {
                kernel,
                direction: Direction::Forward,
            };
            let expected = solve(&plain);
            let survey = Survey {
                kit,
                board: &board,
                goal: &goal,
                bound: expected.lower_bound,
                nodes: 1e7,
            };
            for (direction, from, to) in [
                (Direction::Forward, &board, &goal),
                (Direction::Backward, &goal, &board),
            ] {
                let catalogue = kit.catalogue(&rung, &stock, to.blank()).unwrap();
                let found = solve(&survey.fit(&plain, direction, catalogue).unwrap());
                assert_eq!(found.lower_bound, expected.lower_bound);
                assert!(from.is_solved_by(&found.solution.unwrap().moves, to));
                assert!(found.stats.completed.generated < expected.stats.completed.generated);
            }
        }
    }

    #[test]
    fn a_wide_sample_tells_the_size_of_a_pass() {
        let goal = Goal::BlankLast.board("4x4".parse().unwrap()).unwrap();
        let guide = Arc::new(Guide::new(goal.size(), goal.blank(), []));
        for board in RandomBoards::uniform(&goal, 3).take(3) {
            let start = Positions::new(&board, &goal).unwrap();
            let mut kernel = Kernel::new(Simd::standard().unwrap(), guide.clone(), None, start);
            let bound = kernel.root().manhattan + 8;
            let pass = Driver::new().max_cost(bound).run_once(&mut kernel).unwrap();
            let share = Sample::draw(&kernel, bound, 300).nodes / pass.stats.counts.expanded as f64;
            assert!((0.7..1.4).contains(&share), "{board}: {share}");
        }
    }
}
