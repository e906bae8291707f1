//! The weights, as tables for one size of board.
//!
//! A move changes only the pairs of the tile that moves. So each move of each tile has a table of
//! what every other tile, in every cell, adds to the change.

use deepen_board::Size;

use super::features::{FEATURES, key, keys};

/// What follows the last table, so that no byte can index past the end.
pub(super) const PADDING: usize = 256;

/// The estimate for boards of one size.
pub(in crate::fast) struct Estimator {
    pub(super) size: Size,
    weights: Vec<i32>,
    /// For each home and each border between two cells, the table for the move of that tile across
    /// the border, to the right or down. It has an entry for each cell and home of another tile.
    tables: Vec<i16>,
    /// For each cell, the numbers of its right and its lower border.
    borders: Vec<[usize; 2]>,
}

/// The cells that a table has room for. The beam search is compiled for each such number.
pub(super) fn stride(size: Size) -> usize {
    ((size.cells() - 1).isqrt().max(4) + 1).pow(2)
}

/// The entries of all tables of one tile.
fn entries_per_tile(size: Size) -> u64 {
    (2 * size.cells() - size.width() - size.height()) as u64 * stride(size).pow(2) as u64
}

/// For the relations of two tiles along both axes, the weight of the pair, less that of the second
/// tile with the blank in the place of the first. A tile that moves changes places with the blank,
/// so the difference of two of these updates the pairs of both.
fn pair_weights(weights: &[i32]) -> Vec<Vec<i16>> {
    let weight = |relations| {
        let pair: i32 = FEATURES.of_pair(relations).map(|it| weights[it]).sum();
        (pair - weights[FEATURES.of_blank(relations)]) as i16
    };
    let relations = || 0..FEATURES.relation_count();
    let row = |x| relations().map(|y| weight([x, y])).collect();
    relations().map(row).collect()
}

/// The `weights` of one tile with another of each cell and home, laid out as in a table.
fn with_each_tile(weights: &[Vec<i16>], size: Size, cell: usize, home: usize) -> Vec<i16> {
    let [rows, columns] = keys(size, cell, home).map(|key| &FEATURES.relations[usize::from(key)]);
    let mut table = vec![0; stride(size).pow(2)];
    for (cell, entries) in (0..size.cells()).zip(table.chunks_mut(stride(size))) {
        let rows = &rows[key(size.row(cell), 0).into()..][..size.height()];
        let columns = &columns[key(size.column(cell), 0).into()..];
        for (entries, &row) in entries.chunks_mut(size.width()).zip(rows) {
            let weights = &weights[usize::from(row)];
            for (entry, &column) in entries.iter_mut().zip(columns) {
                *entry = weights[usize::from(column)];
            }
        }
    }
    table
}

impl Estimator {
    /// The memory that one takes: 20 MB at 7x7.
    pub(super) fn bytes(size: Size) -> u64 {
        (size.cells() * size_of::<i16>()) as u64 * entries_per_tile(size)
    }

    pub(super) fn new(weights: &[i32], size: Size) -> Self {
        let (cells, stride) = (size.cells(), stride(size));
        let (mut crossings, mut borders) = (Vec::new(), vec![[0; 2]; cells]);
        for (cell, borders) in borders.iter_mut().enumerate() {
            for (_, next) in size.neighbours(cell).filter(|it| it.1 > cell) {
                borders[usize::from(next > cell + 1)] = crossings.len();
                crossings.push([cell, next]);
            }
        }
        assert_eq!(weights.len(), FEATURES.count());
        let pairs = pair_weights(weights);
        let mut tables = Vec::with_capacity(cells * entries_per_tile(size) as usize + PADDING);
        for home in 0..cells {
            let sums = |cell| with_each_tile(&pairs, size, cell, home);
            let sums = Vec::from_iter((0..cells).map(sums));
            for &[from, to] in &crossings {
                let start = tables.len();
                tables.extend(sums[to].iter().zip(&sums[from]).map(|(to, from)| to - from));
                // These two cells hold the tile itself and the blank.
                for cell in [from, to] {
                    tables[start + cell * stride..][..stride].fill(0);
                }
            }
        }
        tables.resize(tables.len() + PADDING, 0);
        Self {
            size,
            weights: weights.into(),
            tables,
            borders,
        }
    }

    /// The table for a tile's move between two cells, and whatever follows it. It is for the move
    /// from the lower number to the higher.
    #[inline]
    pub(super) fn table(&self, home: usize, cells: [usize; 2]) -> &[i16] {
        let (from, to) = (cells[0].min(cells[1]), cells[0].max(cells[1]));
        let border = self.borders[from][usize::from(to > from + 1)];
        &self.tables
            [home * entries_per_tile(self.size) as usize + border * stride(self.size).pow(2)..]
    }
}

/// An [`Estimator`] for the goals that have the blank in one cell.
pub(super) struct Scorer<'a> {
    pub(super) estimator: &'a Estimator,
    pub(super) blank_home: usize,
    /// For each cell and home, that tile's keys and its weight on its own.
    tiles: Vec<([u8; 2], i32)>,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(estimator: &'a Estimator, blank_home: usize) -> Self {
        let (size, cells) = (estimator.size, estimator.size.cells());
        let tile = |index| {
            let (cell, home, mut sum) = (index / cells, index % cells, 0);
            FEATURES.of_tile(size, [cell, home, blank_home], |it| {
                sum += estimator.weights[it]
            });
            (keys(size, cell, home), sum)
        };
        Self {
            estimator,
            blank_home,
            tiles: (0..cells * cells).map(tile).collect(),
        }
    }

    /// The estimate, which is zero at the goal but may be zero or less elsewhere too.
    pub(super) fn score(&self, homes: &[u8]) -> i32 {
        let (Estimator { size, weights, .. }, mut sum) = (self.estimator, 0);
        FEATURES.of_board(*size, homes, self.blank_home, |it, sign| {
            sum += sign * weights[it]
        });
        sum
    }

    /// The part of a move's change that its table lacks, as it involves no other tile.
    #[inline]
    pub(super) fn own_change(&self, home: usize, cell: usize, blank: usize) -> i32 {
        let tile =
            |cell: usize, home: usize| self.tiles[cell * self.estimator.borders.len() + home];
        let weight = |cell, blank| {
            let (tile, blank) = (tile(cell, home), tile(blank, self.blank_home));
            let together = FEATURES.of_blank(FEATURES.relate(blank.0, tile.0));
            tile.1 + blank.1 + self.estimator.weights[together]
        };
        weight(blank, cell) - weight(cell, blank)
    }
}
