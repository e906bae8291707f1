//! Misplaced tiles.

use deepen_board::{Form, Move};
use deepen_search::{Cost, Estimate, Heuristic};

use crate::{Puzzle, TileCost, UnitCost, geometry::Geometry};

/// The cost of one step for each tile that is not in its goal cell.
#[derive(Clone, Debug)]
pub struct Misplaced<F, C = UnitCost> {
    geometry: Geometry<F>,
    costs: C,
}

impl<F: Form, C: TileCost> Misplaced<F, C> {
    /// The heuristic for `puzzle`'s goal and costs.
    pub fn new(puzzle: &Puzzle<F, C>) -> Self {
        Self {
            geometry: puzzle.geometry.clone(),
            costs: puzzle.costs.clone(),
        }
    }
}

impl<F: Form, C: TileCost> Heuristic<Puzzle<F, C>> for Misplaced<F, C> {
    type Memo = ();

    fn evaluate(&self, state: &F) -> Estimate<C::Cost> {
        let misplaced = self
            .geometry
            .distances(state)
            .filter(|&(_, steps)| steps > 0);
        Estimate::new(
            misplaced
                .map(|(tile, _)| self.costs.of(tile))
                .fold(C::Cost::ZERO, Cost::plus),
        )
    }

    #[inline]
    fn update(
        &self,
        parent: &Estimate<C::Cost>,
        state: &F,
        &step: &Move,
    ) -> Option<Estimate<C::Cost>> {
        let from = self.geometry.target(state, step);
        let tile = state.tile(from);
        let if_home = |cell| {
            let is_home = self.geometry.place(cell) == self.geometry.home(tile);
            self.costs.of(tile) * u8::from(is_home).into()
        };
        Some(Estimate::new(
            parent.cost + if_home(from) - if_home(state.blank()),
        ))
    }
}
