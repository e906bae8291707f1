//! Manhattan distance.

use std::hint::select_unpredictable;

use deepen_board::{Form, Move};
use deepen_search::{Cost, Estimate, Heuristic};

use crate::{Puzzle, TileCost, UnitCost, geometry::Geometry};

/// The rows and columns between each tile and its goal cell, times the tile's cost, summed.
#[derive(Clone, Debug)]
pub struct Manhattan<F, C = UnitCost> {
    pub(crate) geometry: Geometry<F>,
    costs: C,
}

impl<F: Form, C: TileCost> Manhattan<F, C> {
    /// The heuristic for `puzzle`'s goal and costs.
    pub fn new(puzzle: &Puzzle<F, C>) -> Self {
        Self {
            geometry: puzzle.geometry.clone(),
            costs: puzzle.costs.clone(),
        }
    }

    #[inline]
    pub(crate) fn after(&self, parent: C::Cost, state: &F, step: Move) -> C::Cost {
        let tile = state.tile(self.geometry.target(state, step));
        let cost = self.costs.of(tile);
        let regained = select_unpredictable(
            self.geometry.approaches(state, tile, step),
            cost + cost,
            C::Cost::ZERO,
        );
        parent + cost - regained
    }
}

impl<F: Form, C: TileCost> Heuristic<Puzzle<F, C>> for Manhattan<F, C> {
    type Memo = ();

    fn evaluate(&self, state: &F) -> Estimate<C::Cost> {
        let costs = self
            .geometry
            .distances(state)
            .map(|(tile, steps)| self.costs.of(tile) * steps.into());
        Estimate::new(costs.fold(C::Cost::ZERO, Cost::plus))
    }

    #[inline]
    fn update(
        &self,
        parent: &Estimate<C::Cost>,
        state: &F,
        &step: &Move,
    ) -> Option<Estimate<C::Cost>> {
        Some(Estimate::new(self.after(parent.cost, state, step)))
    }
}
