//! A finished table, and its entries.

use std::sync::Arc;

use deepen_tables::Bytes;

use super::cells::{Cells, MAX_CELLS};
use super::error::Error;
use super::index::{BINOMIAL, Index};
use super::order::{self, MAX_TILES};
use super::shape::Shape;

/// Where a pattern's tiles and the blank are, on the table's board.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    pub(super) occupied: Cells,
    tiles: [u8; MAX_CELLS],
    pub(super) blank: usize,
}

impl Placing {
    /// Takes the cell of each tile, in the order in which the table numbers the tiles.
    #[inline]
    pub(super) fn new(cells: impl Iterator<Item = usize>, blank: usize) -> Self {
        let mut placing = Self {
            occupied: Cells(0),
            tiles: [0; MAX_CELLS],
            blank,
        };
        for (tile, cell) in cells.enumerate() {
            placing.occupied = placing.occupied | Cells::only(cell);
            placing.tiles[cell % MAX_CELLS] = tile as u8;
        }
        placing
    }

    #[inline]
    pub(super) fn slid(mut self, from: usize, to: usize) -> Self {
        self.occupied = (self.occupied - Cells::only(from)) | Cells::only(to);
        self.tiles[to % MAX_CELLS] = self.tiles[from % MAX_CELLS];
        self.blank = from;
        self
    }
}

/// The place of one bit in a table. Finding it and reading it are separate, so that reads overlap.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a>(&'a u8, u8);

impl Entry<'_> {
    /// Whether the number of detours is odd.
    #[inline]
    pub(super) fn is_odd(self) -> bool {
        self.0 >> self.1 & 1 == 1
    }
}

/// For every placing of one [`Shape`]'s tiles, the fewest moves of those tiles that bring them home.
///
/// That distance is the tiles' Manhattan distance plus twice some number of *detours*, and the table
/// keeps only whether the number is odd. This is enough, because a move changes the distance by
/// exactly one: in the same direction as the Manhattan distance if the bit stays, and in the other
/// if it flips.
#[derive(Debug)]
pub struct Table {
    shape: Shape,
    homes: [u8; MAX_TILES],
    index: Arc<Index>,
    bytes: Bytes,
}

impl Table {
    /// Takes back the [`bytes`](Self::bytes) of a table. Checking that they are intact is up to
    /// the caller: a damaged table may overestimate.
    ///
    /// # Errors
    /// If the index or the number of bytes does not suit the shape.
    pub fn from_bytes(shape: Shape, index: Arc<Index>, bytes: Bytes) -> Result<Self, Error> {
        if !shape.has_index(&index) || bytes.len() != index.table_bytes() {
            return Err(Error::WrongTable);
        }
        let mut homes = [0; MAX_TILES];
        homes
            .iter_mut()
            .zip(shape.homes.iter())
            .for_each(|(home, cell)| *home = cell as u8);
        Ok(Self {
            shape,
            homes,
            index,
            bytes,
        })
    }

    /// Its bytes, to be stored.
    pub fn into_bytes(self) -> Bytes {
        self.bytes
    }

    /// What it is the table of.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Its layout.
    #[inline]
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Its lines, [`Index::table_bytes`] long in all. Bits count from the lowest of each byte.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub(super) fn entry(&self, placing: &Placing) -> Entry<'_> {
        let (mut rank, mut order) = (0, order::Ranker::default());
        for (cell, nth) in placing
            .occupied
            .iter()
            .zip(1..=self.index.tiles().min(MAX_TILES))
        {
            rank += BINOMIAL[cell][nth];
            order.push(placing.tiles[cell]);
        }
        let cohort = self.index.cohort_of_rank(rank, placing.blank);
        let order = order.rank();
        Entry(
            &self.bytes[order * self.index.line_bytes() + cohort / 8],
            cohort as u8 % 8,
        )
    }

    pub(super) fn home_of(&self, placing: &Placing, cell: usize) -> usize {
        self.homes[usize::from(placing.tiles[cell % MAX_CELLS])].into()
    }

    pub(super) fn is_home(&self, placing: &Placing, region: Cells) -> bool {
        placing.occupied == self.shape.homes
            && region.contains(self.shape.blank)
            && placing
                .occupied
                .iter()
                .all(|cell| self.home_of(placing, cell) == cell)
    }
}
