//! Evaluations and priorities as weighted sums, whose weights a program can fit to games.

use core::ops::Range;

use super::Game;

/// A game whose evaluation and priorities are sums of weights from one list.
///
/// A term is an index into that list and how many times that weight counts. `cargo xtask tune`, in
/// deepen's repository, fits the weights of such a game to games that it plays against itself.
pub trait Tunable: Game {
    /// The list.
    const WEIGHTS: &'static [i16];
    /// Its parts, in order.
    const TABLES: &'static [WeightTable];
    /// The evaluation at which the odds of winning are e to 1.
    const SCALE: i32;

    /// Lists the terms of [`evaluate`](Game::evaluate).
    fn value_terms(&self, add: impl FnMut(usize, f32));

    /// Lists the weights whose sum is the priority of a move that is not urgent, each with its sign.
    /// The sums may all differ from the priorities by the same amount.
    fn priority_terms(&self, mv: Self::Move, add: impl FnMut(usize, i32));
}

/// A named part of a list of weights, read as rows and columns.
///
/// ```
/// use deepen_search::game::WeightTable;
///
/// const MATERIAL: WeightTable = WeightTable::first("Material", 1, 6);
/// const PLACEMENT: WeightTable = MATERIAL.then("Placement, by piece and square", 6, 64);
/// assert_eq!(PLACEMENT.at(1, 2), 6 + 64 + 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeightTable {
    /// What its weights are for.
    pub name: &'static str,
    /// The length of a row.
    pub columns: usize,
    start: usize,
    end: usize,
}

impl WeightTable {
    /// The table at the start of the list.
    pub const fn first(name: &'static str, rows: usize, columns: usize) -> Self {
        Self {
            name,
            columns,
            start: 0,
            end: rows * columns,
        }
    }

    /// The table that follows this one.
    #[must_use]
    pub const fn then(self, name: &'static str, rows: usize, columns: usize) -> Self {
        Self {
            start: self.end,
            end: self.end + rows * columns,
            ..Self::first(name, rows, columns)
        }
    }

    /// The index of one of its weights.
    #[inline]
    pub const fn at(self, row: usize, column: usize) -> usize {
        self.start + row * self.columns + column
    }

    /// The indices of all its weights.
    pub const fn indices(self) -> Range<usize> {
        self.start..self.end
    }
}
