//! What it costs to slide a tile.

use std::{
    ops::{Add, Mul, Sub},
    sync::Arc,
};

use deepen_board::Tile;
use deepen_search::Cost;

/// The cost of moving each tile by one cell: [`UnitCost`] or [`Weighted`].
pub trait TileCost: Clone {
    /// The type of costs.
    type Cost: Cost
        + From<u8>
        + Add<Output = Self::Cost>
        + Sub<Output = Self::Cost>
        + Mul<Output = Self::Cost>;

    /// The cost of one step of `tile`.
    fn of(&self, tile: Tile) -> Self::Cost;
}

/// Every move costs one: the single-tile metric.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnitCost;

impl TileCost for UnitCost {
    type Cost = u32;

    #[inline]
    fn of(&self, _: Tile) -> u32 {
        1
    }
}

/// A real cost for each tile, as given to [`Puzzle::weighted`](crate::Puzzle::weighted).
#[derive(Clone, Debug)]
pub struct Weighted(pub(crate) Arc<[f64]>);

impl TileCost for Weighted {
    type Cost = f64;

    #[inline]
    fn of(&self, tile: Tile) -> f64 {
        self.0[usize::from(tile)]
    }
}
