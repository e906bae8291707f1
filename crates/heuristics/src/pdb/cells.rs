//! Sets of cells on a small board, and the board's symmetries.

use std::ops::{BitAnd, BitOr, Sub};

use deepen_board::Size;

/// The most cells that a board with pattern databases may have.
pub const MAX_CELLS: usize = 64;

/// A set of cells, one bit for each. Cells from 64 on are never members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cells(pub u64);

impl Cells {
    /// Every cell of a board.
    pub fn all(size: Size) -> Self {
        (0..size.cells()).collect()
    }

    /// The set of one cell.
    #[inline]
    pub const fn only(cell: usize) -> Self {
        Self(if cell < MAX_CELLS { 1 << cell } else { 0 })
    }

    /// Whether `cell` is a member.
    #[inline]
    pub const fn contains(self, cell: usize) -> bool {
        self.0 & Self::only(cell).0 != 0
    }

    /// The number of members.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are no members.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The lowest member.
    #[inline]
    pub fn first(self) -> Option<usize> {
        (!self.is_empty()).then_some(self.0.trailing_zeros() as usize)
    }

    /// The members, lowest first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let cell = self.first()?;
            self.0 &= self.0 - 1;
            Some(cell)
        })
    }
}

impl FromIterator<usize> for Cells {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().map(Self::only).fold(Self(0), Self::bitor)
    }
}

impl BitOr for Cells {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Cells {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Cells {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The geometry of a small board, worked out beforehand so that no lookup has to divide.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) size: Size,
    pub(super) all: Cells,
    has_left: Cells,
    has_right: Cells,
    places: [(u8, u8); MAX_CELLS],
}

impl Grid {
    /// That of a board of at most [`MAX_CELLS`] cells.
    pub fn new(size: Size) -> Self {
        let all = Cells::all(size);
        let except = |column| all.iter().filter(|&c| size.column(c) != column).collect();
        Self {
            size,
            all,
            has_left: except(0),
            has_right: except(size.width() - 1),
            places: std::array::from_fn(|cell| (size.row(cell) as u8, size.column(cell) as u8)),
        }
    }

    /// The cells that are next to any of `cells`.
    #[inline]
    pub fn around(&self, cells: Cells) -> Cells {
        let width = self.size.width() as u32;
        let upright = cells.0.unbounded_shr(width) | cells.0.unbounded_shl(width);
        let sideways = (cells & self.has_left).0 >> 1 | (cells & self.has_right).0 << 1;
        Cells(sideways | upright) & self.all
    }

    /// Where the blank can go from `blank` without moving a tile on `occupied`.
    #[inline]
    pub fn region(&self, occupied: Cells, blank: usize) -> Cells {
        let mut region = Cells::only(blank);
        loop {
            let grown = region | (self.around(region) - occupied);
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// The cells next to `from` that are nearer to `home`. The board has more than one row.
    #[inline]
    pub(super) fn nearer(&self, from: usize, home: usize) -> Cells {
        let (here, there) = (self.places[from % MAX_CELLS], self.places[home % MAX_CELLS]);
        let (cell, width) = (Cells::only(from).0, self.size.width());
        let when = |is_nearer: bool, cell: u64| if is_nearer { cell } else { 0 };
        Cells(
            when(there.0 < here.0, cell >> width)
                | when(there.0 > here.0, cell << width)
                | when(there.1 < here.1, cell >> 1)
                | when(there.1 > here.1, cell << 1),
        )
    }

    /// The moves, as (from, to), of a tile on `occupied` into the blank's `region`.
    #[inline]
    pub(super) fn slides(
        &self,
        occupied: Cells,
        region: Cells,
    ) -> impl Iterator<Item = (usize, usize)> {
        occupied.iter().flat_map(move |from| {
            let free = self.around(Cells::only(from)) & region;
            free.iter().map(move |to| (from, to))
        })
    }

    #[inline]
    pub(super) fn distance(&self, a: usize, b: usize) -> u32 {
        let (a, b) = (self.places[a % MAX_CELLS], self.places[b % MAX_CELLS]);
        u32::from(a.0.abs_diff(b.0) + a.1.abs_diff(b.1))
    }
}

/// A mirroring or quarter turn of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Symmetry {
    /// The size of the image.
    pub(super) size: Size,
    images: [u8; MAX_CELLS],
}

impl Symmetry {
    /// All eight, the identity first. The last four exchange width and height.
    pub(super) fn all(size: Size) -> impl Iterator<Item = Self> {
        (0..8).map(move |kind| {
            let image = if kind < 4 { size } else { size.transposed() };
            let flip = |bit, at, side| if kind & bit == 0 { at } else { side - 1 - at };
            let mut images = [0; MAX_CELLS];
            for (row, slots) in (0..size.height()).zip(images.chunks_mut(size.width())) {
                let row = flip(1, row, size.height());
                for (column, slot) in slots.iter_mut().enumerate() {
                    let column = flip(2, column, size.width());
                    *slot = match kind {
                        ..4 => image.cell(row, column),
                        _ => image.cell(column, row),
                    } as u8;
                }
            }
            Self {
                size: image,
                images,
            }
        })
    }

    #[inline]
    pub(super) fn cell(&self, cell: usize) -> usize {
        self.images[cell % MAX_CELLS].into()
    }

    pub(super) fn cells(&self, cells: Cells) -> Cells {
        cells.iter().map(|cell| self.cell(cell)).collect()
    }
}
