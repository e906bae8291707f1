//! Sets of cells, laid out for vector arithmetic.
//!
//! A set is four 32-bit lanes: one for each band of three rows, and one that stays empty. A row
//! takes ten bits of its lane, nine for the cells and a guard bit above them. The guard catches
//! carries and borrows, so one addition or subtraction works on the three rows separately.

/// The bits from one row of a band to the next.
pub(crate) const ROW: u32 = 10;
/// The first cell of each row of a band. Multiplying a row's pattern by this repeats it.
pub(crate) const FIRSTS: u32 = 1 | 1 << ROW | 1 << (2 * ROW);
/// Every cell of a band.
pub(crate) const BAND: u32 = 0o777 * FIRSTS;

/// A cell, as its bit in a set seen as one 128-bit number.
#[derive(Clone, Copy)]
pub(crate) struct Cell(u8);

impl Cell {
    /// The cell with this number in reading order.
    #[inline]
    pub(crate) const fn numbered(number: usize) -> Self {
        Self((number / 27 * 32 + number % 27 + number % 27 / 9) as u8)
    }

    /// The cell's number in reading order.
    #[inline]
    pub(crate) const fn number(self) -> usize {
        let bit = self.0 as usize % 32;
        self.band() * 27 + bit - bit / ROW as usize
    }

    #[inline]
    pub(crate) const fn band(self) -> usize {
        self.0 as usize / 32 % 4
    }

    /// The cell's bit in the lane of its band.
    #[inline]
    pub(crate) const fn mask(self) -> u32 {
        1 << (self.0 % 32)
    }

    /// The set of this cell alone.
    #[inline]
    pub(crate) fn alone(self) -> Cells {
        ALONE_AND_PEERS[self.0 as usize % 128][0]
    }

    /// The cells that share a row, column or box with this one.
    #[inline]
    pub(crate) fn peers(self) -> Cells {
        ALONE_AND_PEERS[self.0 as usize % 128][1]
    }
}

static ALONE_AND_PEERS: [[Cells; 2]; 128] = {
    let mut table = [[Cells([0; 4]); 2]; 128];
    let mut number = 0;
    while number < 81 {
        let (cell, row, column) = (Cell::numbered(number), number / 9 % 3, number % 9);
        let [alone, peers] = &mut table[cell.0 as usize];
        alone.0[cell.band()] = cell.mask();
        peers.0 = [FIRSTS << column, FIRSTS << column, FIRSTS << column, 0];
        peers.0[cell.band()] = 0o777 << (row * ROW as usize) | (0o7 * FIRSTS) << (column / 3 * 3);
        number += 1;
    }
    table
};

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Cells(pub(crate) [u32; 4]);

impl Cells {
    pub(crate) const ALL: Self = Self([BAND, BAND, BAND, 0]);

    #[inline]
    pub(crate) fn bits(self) -> u128 {
        self.0
            .iter()
            .rev()
            .fold(0, |bits, &lane| bits << 32 | u128::from(lane))
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.bits() == 0
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0[cell.band()] & cell.mask() != 0
    }

    #[inline]
    pub(crate) fn insert(&mut self, cell: Cell) {
        self.0[cell.band()] |= cell.mask();
    }

    /// Combines two sets lane by lane.
    #[inline]
    pub(crate) fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|lane| {
            combine(self.0[lane], other.0[lane])
        }))
    }

    /// The cells in reading order.
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let cell = (bits != 0).then(|| Cell(bits.trailing_zeros() as u8))?;
            bits &= bits - 1;
            Some(cell)
        })
    }
}
