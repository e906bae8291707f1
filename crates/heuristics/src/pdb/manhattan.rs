//! The Manhattan distance of every order of a cohort at once, modulo four.

use super::cells::{Cells, Grid};
use super::order::{self, WORD};

/// The two low bits of a number for each of a word's orders.
type Bits = (u32, u32);

/// For each place in an order and each cell, the distance home of the tile in that place.
pub(super) struct ManhattanBits {
    words: usize,
    cells: usize,
    terms: Vec<Bits>,
}

impl ManhattanBits {
    pub(super) fn new(grid: &Grid, homes: Cells) -> Self {
        let (tiles, cells) = (homes.len(), grid.size.cells());
        let words = order::words(tiles);
        let mut holders = vec![0_u32; tiles * tiles * words];
        for rank in 0..order::count(tiles) {
            for (place, &tile) in order::unrank(rank, tiles)[..tiles].iter().enumerate() {
                holders[(place * tiles + usize::from(tile)) * words + rank / WORD] |=
                    1 << (rank % WORD);
            }
        }
        let mut terms = vec![(0, 0); tiles * cells * words];
        for (at, term) in terms.chunks_mut(words).enumerate() {
            let (place, cell) = (at / cells, at % cells);
            for (orders, home) in holders[place * tiles * words..]
                .chunks(words)
                .zip(homes.iter())
            {
                let distance = grid.distance(cell, home);
                for (bits, orders) in term.iter_mut().zip(orders) {
                    bits.0 |= orders * (distance & 1);
                    bits.1 |= orders * (distance >> 1 & 1);
                }
            }
        }
        Self {
            words,
            cells,
            terms,
        }
    }

    /// For each word of orders on `occupied`, those whose distance has its second bit set.
    pub(super) fn second_bits<'a>(
        &self,
        occupied: Cells,
        sums: &'a mut Vec<Bits>,
    ) -> impl Iterator<Item = u32> + use<'a> {
        sums.clear();
        sums.resize(self.words, (0, 0));
        for (place, cell) in occupied.iter().enumerate() {
            let terms = &self.terms[(place * self.cells + cell) * self.words..];
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = (sum.0 ^ term.0, sum.1 ^ term.1 ^ (sum.0 & term.0));
            }
        }
        sums.iter().map(|sum| sum.1)
    }
}
