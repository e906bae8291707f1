//! Where each placing of a pattern's tiles is kept in a table.
//!
//! A placing is split in two. Its *cohort* is the set of cells that the tiles occupy, with the
//! region of the other cells that the blank is in. Its *order* says which tile is on which of those
//! cells. A table has a *line* for each order, and a line has a bit for each cohort.
//!
//! A horizontal move keeps the order and the number of tiles in each row. Cohorts that are alike in
//! those numbers lie together, so a node's entry often shares a cache line with its parent's.

use std::collections::BTreeMap;

use deepen_board::Size;
use deepen_search::Cancel;

use super::cells::{Cells, Grid, MAX_CELLS};
use super::error::Error;
use super::order::{self, MAX_TILES};

/// `BINOMIAL[n][k]` is the number of ways to choose `k` of `n` things, or `u32::MAX` if that is less.
pub const BINOMIAL: [[u32; MAX_TILES + 1]; MAX_CELLS + 1] = {
    let mut table = [[0_u32; MAX_TILES + 1]; MAX_CELLS + 1];
    let mut n = 0;
    while n <= MAX_CELLS {
        table[n][0] = 1;
        let mut k = 1;
        while n > 0 && k <= MAX_TILES {
            table[n][k] = table[n - 1][k - 1].saturating_add(table[n - 1][k]);
            k += 1;
        }
        n += 1;
    }
    table
};

/// The cohorts of one set of occupied cells: one for each region of the others.
///
/// The low 25 bits are the first cohort. The rest hold the number of a region for each *domino*, a
/// pair of neighbouring cells: where both are free they are in one region, so a field serves both.
///
/// A field has three bits on up to 26 cells, two on up to 38, and one on more. The regions that it
/// cannot number share the last cohort, as if the blank could jump between them. That can only lower
/// a distance, and on a wide board a few tiles seldom make so many regions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cohorts(u64);

impl Cohorts {
    const FIRST_BITS: u8 = 25;

    fn field_bits(size: Size) -> u8 {
        ((64 - Self::FIRST_BITS) / size.cells().div_ceil(2) as u8).min(3)
    }

    /// The cohort for a blank whose cell has this [`Index::field`], given [`Index::last_region`].
    #[inline(always)]
    pub fn cohort(self, field: u8, last_region: u8) -> usize {
        let first = self.0 & ((1 << Self::FIRST_BITS) - 1);
        (first + (self.0.wrapping_shr(field.into()) & u64::from(last_region))) as usize
    }
}

/// The layout that all tables share whose boards and numbers of tiles are the same.
#[derive(Debug)]
pub struct Index {
    pub(super) grid: Grid,
    tiles: usize,
    fields: [u8; MAX_CELLS],
    last_region: u8,
    by_rank: Vec<Cohorts>,
    cohorts: usize,
}

impl Index {
    /// Whether there is a layout for this many `tiles`, which are at most [`MAX_TILES`].
    pub(super) fn can_number(size: Size, tiles: usize) -> bool {
        u64::from(BINOMIAL[size.cells()][tiles]) << Cohorts::field_bits(size)
            <= 1 << Cohorts::FIRST_BITS
    }

    pub(super) fn new(size: Size, tiles: usize, cancel: &Cancel) -> Result<Self, Error> {
        let mut index = Self {
            grid: Grid::new(size),
            tiles,
            fields: std::array::from_fn(|cell| domino_field(size, cell)),
            last_region: (1 << Cohorts::field_bits(size)) - 1,
            by_rank: Vec::new(),
            cohorts: 0,
        };
        // Sets with the same row counts form a class. The first pass finds the size of each class,
        // and each set's place in it; the second adds the place of the class.
        let sets = BINOMIAL[size.cells()][tiles] as usize;
        let (mut by_rank, mut class_of) = (Vec::with_capacity(sets), Vec::with_capacity(sets));
        let (mut numbers, mut classes) = (BTreeMap::new(), Vec::new());
        let mut last = (u64::MAX, 0);
        for occupied in index.occupancies() {
            if cancel.is_cancelled() {
                return Err(Error::Cancelled);
            }
            let key = row_counts(size, occupied);
            if key != last.0 {
                let new = numbers.len();
                last = (key, *numbers.entry(key).or_insert(new));
                classes.resize(numbers.len(), 0);
            }
            let (cohorts, regions) = index.cohorts_from(classes[last.1], occupied);
            classes[last.1] += regions;
            by_rank.push(cohorts);
            class_of.push(last.1 as u32);
        }
        for class in numbers.into_values() {
            let first = index.cohorts;
            index.cohorts += std::mem::replace(&mut classes[class], first);
        }
        for (cohorts, class) in by_rank.iter_mut().zip(class_of) {
            cohorts.0 += classes[class as usize] as u64;
        }
        Ok(Self { by_rank, ..index })
    }

    /// The free cells of each cohort of the tiles on `occupied`.
    #[inline]
    fn regions(&self, occupied: Cells) -> impl Iterator<Item = Cells> {
        let mut free = self.grid.all - occupied;
        (0..=self.last_region).map_while(move |number| {
            let cell = free.first()?;
            let region = match number == self.last_region {
                true => free,
                false => self.grid.region(occupied, cell),
            };
            free = free - region;
            Some(region)
        })
    }

    /// The free cells of the cohort for tiles on `occupied` and the blank on `blank`.
    #[inline]
    pub(super) fn region(&self, occupied: Cells, blank: usize) -> Cells {
        let region = self.regions(occupied).find(|it| it.contains(blank));
        region.unwrap_or_default()
    }

    fn cohorts_from(&self, first: usize, occupied: Cells) -> (Cohorts, usize) {
        let (mut cohorts, mut regions) = (first as u64, 1);
        for region in self.regions(occupied).skip(1) {
            let fields = region.iter().map(|cell| regions << self.field(cell));
            cohorts = fields.fold(cohorts, |all, field| all | field);
            regions += 1;
        }
        (Cohorts(cohorts), regions as usize)
    }

    /// Every set of cells that the tiles can occupy, in the order of their ranks.
    fn occupancies(&self) -> impl Iterator<Item = Cells> + use<> {
        let all = self.grid.all.0;
        let next = move |&set: &u64| {
            let carried = set.checked_add(set & set.wrapping_neg())?;
            let next = carried | (set ^ carried) >> 2 >> set.trailing_zeros();
            (next <= all).then_some(next)
        };
        std::iter::successors(Some((1 << self.tiles) - 1), next).map(Cells)
    }

    /// The occupied cells and the blank's region of each cohort, or of some if it is cancelled.
    pub(super) fn cohorts(&self, cancel: &Cancel) -> Vec<(Cells, Cells)> {
        let mut all = vec![(Cells(0), Cells(0)); self.cohorts];
        for (occupied, cohorts) in
            (self.occupancies().zip(&self.by_rank)).take_while(|_| !cancel.is_cancelled())
        {
            let slots = all[cohorts.cohort(0, 0)..].iter_mut();
            (self.regions(occupied).zip(slots)).for_each(|(free, slot)| *slot = (occupied, free));
        }
        all
    }

    /// The cohort for tiles on `occupied` and the blank on `blank`.
    #[inline]
    pub(super) fn cohort(&self, occupied: Cells, blank: usize) -> usize {
        let terms = occupied
            .iter()
            .zip(1..)
            .map(|(cell, nth)| BINOMIAL[cell][nth]);
        self.cohort_of_rank(terms.sum(), blank)
    }

    /// The same, from the rank of the occupied cells.
    #[inline]
    pub(super) fn cohort_of_rank(&self, rank: u32, blank: usize) -> usize {
        self.by_rank[rank as usize].cohort(self.field(blank), self.last_region)
    }

    /// The highest number that a region can have, which has all the bits of a field.
    #[inline]
    pub fn last_region(&self) -> u8 {
        self.last_region
    }

    /// The number of tiles in a pattern.
    pub fn tiles(&self) -> usize {
        self.tiles
    }

    /// The cohorts of each set of occupied cells, by the set's rank: the sum of `BINOMIAL[cell][n]`
    /// over its `n`th lowest cell, from `n = 1`.
    #[inline]
    pub fn by_rank(&self) -> &[Cohorts] {
        &self.by_rank
    }

    /// What [`Cohorts::cohort`] needs to know of the blank's cell.
    #[inline]
    pub fn field(&self, blank: usize) -> u8 {
        self.fields[blank % MAX_CELLS]
    }

    /// The length of a line. The line of a placing is the sum over tiles `t`, from 0, of `t!` times
    /// the number of earlier tiles that lie on a later cell.
    #[inline]
    pub fn line_bytes(&self) -> usize {
        self.cohorts.next_multiple_of(64) / 8
    }

    /// The length of a table.
    pub fn table_bytes(&self) -> usize {
        order::count(self.tiles).saturating_mul(self.line_bytes())
    }
}

/// The number of `occupied` cells in each row, as one number.
fn row_counts(size: Size, occupied: Cells) -> u64 {
    let (width, rows) = (size.width(), (0..size.height()).rev());
    let count = |row: usize| (occupied.0 >> (row * width) & ((1 << width) - 1)).count_ones();
    rows.fold(0, |key, row| {
        key * (width as u64 + 1) + u64::from(count(row))
    })
}

/// Pairs the cells along a path that snakes through the rows.
fn domino_field(size: Size, cell: usize) -> u8 {
    let (row, column) = (size.row(cell), size.column(cell));
    let along = if row % 2 == 0 {
        column
    } else {
        size.width() - 1 - column
    };
    let domino = (row * size.width() + along) / 2;
    Cohorts::FIRST_BITS + Cohorts::field_bits(size) * domino as u8
}
