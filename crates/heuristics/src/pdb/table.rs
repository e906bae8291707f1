//! A finished table, and how a distance is read from one bit an entry.

use std::sync::Arc;

use memmap2::Mmap;

use super::cells::Cells;
use super::index::{BINOMIAL, Index};
use super::shape::Shape;
use super::{Error, MAX_TILES, order};

/// Where a pattern's tiles and the blank are, on the table's board.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    occupied: Cells,
    tiles: [u8; 32],
    blank: usize,
}

impl Placing {
    /// From the cells of the table's tiles, in its order.
    #[inline]
    pub(super) fn new(cells: impl Iterator<Item = usize>, blank: usize) -> Self {
        let mut placing = Self {
            occupied: Cells(0),
            tiles: [0; 32],
            blank,
        };
        for (tile, cell) in cells.enumerate() {
            placing.occupied = placing.occupied | Cells::only(cell);
            placing.tiles[cell % 32] = tile as u8;
        }
        placing
    }

    #[inline]
    fn slid(mut self, from: usize, to: usize) -> Self {
        self.occupied = (self.occupied - Cells::only(from)) | Cells::only(to);
        self.tiles[to % 32] = self.tiles[from % 32];
        self.blank = from;
        self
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
    bytes: Mmap,
}

impl AsRef<[u8]> for Table {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

impl Table {
    /// No table is this deep, so a longer walk is lost in a damaged one.
    const MAX_DISTANCE: u32 = 255;

    /// Takes back the [`bytes`](Self::bytes) of a table. Checking that they are intact is up to
    /// the caller: a damaged table may overestimate.
    ///
    /// # Errors
    /// If the index or the number of bytes does not suit the shape.
    pub fn from_bytes(shape: Shape, index: Arc<Index>, bytes: Mmap) -> Result<Self, Error> {
        if !index.suits(shape) || bytes.len() != index.table_bytes() {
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

    /// What it is the table of.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Its layout.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Its lines, [`Index::table_bytes`] long in all. Bits count from the lowest of each byte.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether the number of detours is odd.
    #[inline]
    pub(super) fn is_odd(&self, placing: &Placing) -> bool {
        let (mut rank, mut order) = (0, order::Ranker::default());
        for (cell, nth) in placing
            .occupied
            .iter()
            .zip(1..=self.index.tiles().min(MAX_TILES))
        {
            rank += BINOMIAL[cell][nth];
            order.push(placing.tiles[cell]);
        }
        let cohort = self.index.by_rank()[rank as usize].cohort(self.index.field(placing.blank));
        let order = order.rank();
        self.bytes[order * self.index.line_bytes() + cohort / 8] >> (cohort % 8) & 1 == 1
    }

    /// Counts the detours on a shortest way home, by walking it. Placings that cannot get home
    /// count only those met before the walk gets stuck.
    pub(super) fn detours(&self, mut placing: Placing) -> u32 {
        let mut odd = self.is_odd(&placing);
        let mut detours = 0;
        for _ in 0..Self::MAX_DISTANCE {
            let region = self.index.grid.region(placing.occupied, placing.blank);
            if self.is_home(&placing, region) {
                break;
            } else if let Some(next) = self.downhill(&placing, region, true, odd) {
                placing = next;
            } else if let Some(next) = self.downhill(&placing, region, false, !odd) {
                (placing, odd, detours) = (next, !odd, detours + 1);
            } else {
                break;
            }
        }
        detours
    }

    fn home_of(&self, placing: &Placing, cell: usize) -> usize {
        self.homes[usize::from(placing.tiles[cell % 32])].into()
    }

    fn is_home(&self, placing: &Placing, region: Cells) -> bool {
        placing.occupied == self.shape.homes
            && region.contains(self.shape.blank)
            && placing
                .occupied
                .iter()
                .all(|cell| self.home_of(placing, cell) == cell)
    }

    /// A neighbour whose bit is `odd`, by a move towards its tile's home or else away from it.
    #[inline]
    fn downhill(
        &self,
        placing: &Placing,
        region: Cells,
        towards: bool,
        odd: bool,
    ) -> Option<Placing> {
        let grid = &self.index.grid;
        grid.slides(placing.occupied, region)
            .filter(|&(from, to)| {
                let home = self.home_of(placing, from);
                (grid.distance(to, home) < grid.distance(from, home)) == towards
            })
            .map(|(from, to)| placing.slid(from, to))
            .find(|next| self.is_odd(next) == odd)
    }
}
