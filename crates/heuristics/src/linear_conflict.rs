//! Linear conflict (Hansson, Mayer and Yung 1992).
//!
//! Tiles that are in their goal row cannot pass each other there, so all but an increasing
//! subsequence of them must step out and back in; likewise for columns. Counting conflicting pairs
//! instead would overestimate, as one tile that leaves may settle several.

use deepen_board::{BLANK, Form, Move, Tile};
use deepen_search::{Estimate, Heuristic};

use crate::{Manhattan, Puzzle};

/// Manhattan distance, plus two for each tile that must leave its goal row or column.
#[derive(Clone, Debug)]
pub struct LinearConflict<F> {
    manhattan: Manhattan<F>,
}

/// The longest increasing subsequence of numbers below 128, by patience sorting with a bit for
/// the top of each pile.
#[derive(Default)]
struct Piles(u128);

impl Piles {
    /// Deals the number whose bit is `card`; 0 deals nothing.
    #[inline]
    fn deal(&mut self, card: u128) {
        let above = self.0 & card.wrapping_neg();
        self.0 ^= above & above.wrapping_neg() | card;
    }

    #[inline]
    fn longest(&self) -> u32 {
        self.0.count_ones()
    }
}

impl<F: Form> LinearConflict<F> {
    /// The heuristic for `puzzle`'s goal.
    pub fn new(puzzle: &Puzzle<F>) -> Self {
        Self {
            manhattan: Manhattan::new(puzzle),
        }
    }

    /// The row or column through `cell` that a step in the direction `across` would leave.
    /// Each cell comes with its tile's [`card`](Self::card).
    #[inline]
    fn line(&self, state: &F, cell: usize, across: Move) -> impl Iterator<Item = (usize, u128)> {
        let geometry = &self.manhattan.geometry;
        let (size, place) = (geometry.size, geometry.place(cell));
        let (stride, length) = if across.is_horizontal() {
            (size.width(), size.height())
        } else {
            (1, size.width())
        };
        let first = cell - stride * usize::from(place.along(across.transposed()).unsigned_abs());
        let line = place.along(across);
        (0..length)
            .map(move |at| first + at * stride)
            .map(move |cell| (cell, self.card(state.tile(cell), line, across)))
    }

    /// The bit for a tile's goal cell in a line, or 0 if it belongs to another.
    #[inline]
    fn card(&self, tile: Tile, line: i8, across: Move) -> u128 {
        let home = self.manhattan.geometry.home(tile);
        let belongs = (tile != BLANK) & (home.along(across) == line);
        u128::from(belongs) << home.along(across.transposed()).unsigned_abs()
    }

    /// How many tiles must leave the line through `cell`.
    fn must_leave(&self, state: &F, cell: usize, across: Move) -> u32 {
        let (mut piles, mut tiles) = (Piles::default(), 0);
        for (_, card) in self.line(state, cell, across) {
            piles.deal(card);
            tiles += u32::from(card != 0);
        }
        tiles - piles.longest()
    }

    /// Whether one more tile must leave `tile`'s goal line when `tile` is in it, at `cell`.
    #[inline]
    fn adds_conflict(&self, state: &F, tile: Tile, cell: usize, across: Move) -> bool {
        let own = self.card(
            tile,
            self.manhattan.geometry.home(tile).along(across),
            across,
        );
        let (mut with, mut without) = (Piles::default(), Piles::default());
        for (at, card) in self.line(state, cell, across) {
            with.deal(if at == cell { own } else { card });
            without.deal(if at == cell { 0 } else { card });
        }
        with.longest() == without.longest()
    }
}

impl<F: Form> Heuristic<Puzzle<F>> for LinearConflict<F> {
    type Memo = ();

    fn evaluate(&self, state: &F) -> Estimate<u32> {
        let size = self.manhattan.geometry.size;
        let rows =
            (0..size.height()).map(|row| self.must_leave(state, size.cell(row, 0), Move::Down));
        let columns = (0..size.width()).map(|column| self.must_leave(state, column, Move::Right));
        Estimate::new(self.manhattan.evaluate(state).cost + 2 * rows.chain(columns).sum::<u32>())
    }

    /// A move keeps the order along its own line, so it matters only where the tile enters or
    /// leaves its goal line across it.
    #[inline]
    fn update(&self, parent: &Estimate<u32>, state: &F, &step: &Move) -> Option<Estimate<u32>> {
        let geometry = &self.manhattan.geometry;
        let (from, to) = (geometry.target(state, step), state.blank());
        let tile = state.tile(from);
        let cost = self.manhattan.after(parent.cost, state, step);
        let ahead =
            i32::from(geometry.home(tile).along(step)) - i32::from(geometry.place(to).along(step));
        Some(Estimate::new(match ahead {
            0 => cost + 2 * u32::from(self.adds_conflict(state, tile, to, step)),
            1 => cost - 2 * u32::from(self.adds_conflict(state, tile, from, step)),
            _ => cost,
        }))
    }
}
