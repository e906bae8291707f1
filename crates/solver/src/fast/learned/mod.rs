//! A learned estimate of the moves that a board still needs, and a beam search that ranks by it.
//!
//! The estimate is a weighted sum of [`features`] of all tiles and all pairs of tiles. It is no
//! bound and only ranks states. `training.rs` makes the weights.
//!
//! In this module a board is the home of the tile in each cell.

mod beam;
mod estimator;
mod features;
mod levels;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod training;

use std::sync::Arc;

use deepen_board::Size;
use parking_lot::Mutex;

pub(super) use self::beam::search;
pub(super) use self::estimator::Estimator;
use super::Effort;
use super::working_board::WorkingBoard;
use crate::types::Metric;

/// One move, in the unit of the weights.
const MOVE: i32 = 1000;

/// The estimator with the trained weights, if it suits such boards and leaves most of `memory` to
/// the search. It is kept until another size is asked for.
pub(super) fn trained(size: Size, metric: Metric, memory: usize) -> Option<Arc<Estimator>> {
    static LATEST: Mutex<Option<Arc<Estimator>>> = Mutex::new(None);
    let suits = |side| (4..=8).contains(&side);
    let is_suited = metric == Metric::SingleTile && suits(size.width()) && suits(size.height());
    (is_suited && Estimator::bytes(size) <= memory as u64 / 2).then(|| {
        let mut latest = LATEST.lock();
        latest.take_if(|latest| latest.size != size);
        let make = || Arc::new(Estimator::new(&trained_weights(), size));
        latest.get_or_insert_with(make).clone()
    })
}

/// About the effort that takes as long as making an estimator: 30 ms at 7x7.
pub(super) fn price(size: Size) -> Effort {
    Effort(150_000 + Estimator::bytes(size) / 32)
}

fn homes(working: &WorkingBoard) -> Vec<u8> {
    let cells = 0..working.size.cells();
    cells.map(|cell| working.home(cell) as u8).collect()
}

fn trained_weights() -> Vec<i32> {
    let weights = include_str!("weights.txt")
        .split_whitespace()
        .map(str::parse);
    weights.collect::<Result<_, _>>().expect("whole numbers")
}
