//! Adding up the [terms](crate::terms) of an evaluation.

use deepen_search::game::WeightTable;

use crate::terms::{FILE, MATERIAL, POINT, RANK};
use crate::weights::WEIGHTS;
use crate::{Piece, Side, Square};

/// Takes the terms of an evaluation.
pub(crate) trait Terms {
    /// Counts the pair of weights at `index` so many times for Red.
    fn add_pair(&mut self, index: usize, times: i32);

    #[inline(always)]
    fn add(&mut self, side: Side, table: WeightTable, row: usize, column: usize, times: usize) {
        let sign = if side == Side::Red { 1 } else { -1 };
        self.add_pair(table.at(row, 2 * column), sign * times as i32);
    }

    /// The terms of a piece that depend on no other.
    #[inline(always)]
    fn add_piece(&mut self, owner: Side, Piece { side, kind }: Piece, square: Square) {
        let (kind, (file, rank)) = (kind as usize, square.folded(side));
        self.add(owner, MATERIAL, 0, kind, 1);
        self.add(owner, RANK, kind, rank, 1);
        self.add(owner, FILE, kind, file, 1);
        self.add(owner, POINT, 5 * kind + file, rank, 1);
    }
}

/// The sums of the first and of the second weights of some terms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sum(pub(crate) i32, pub(crate) i32);

impl Terms for Sum {
    #[inline(always)]
    fn add_pair(&mut self, index: usize, times: i32) {
        self.0 += i32::from(WEIGHTS[index]) * times;
        self.1 += i32::from(WEIGHTS[index + 1]) * times;
    }
}

impl Terms for Vec<(usize, i32)> {
    fn add_pair(&mut self, index: usize, times: i32) {
        self.push((index, times));
    }
}
