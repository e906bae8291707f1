//! A puzzle or a solution, as digits.

use std::fmt;

use thiserror::Error;

/// Nine rows of nine cells in which no row, column or box repeats a digit.
///
/// It parses from any text that [`Reader`](crate::Reader) takes for one puzzle. It displays as 81
/// characters with `.` for an empty cell or, with `{:#}`, as nine lines with rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Grid(pub(crate) [u8; 81]);

/// Why 81 numbers are not a [`Grid`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum GridError {
    /// A number is over 9.
    #[error("{0} is not a digit")]
    Digit(u8),
    /// Two clues break the rules.
    #[error(transparent)]
    Conflict(#[from] Conflict),
}

/// Two equal clues in one row, column or box.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error(
    "conflicting clues: {digit} is at row {}, column {} and at row {}, column {}, in the same {}",
    cells[0] / 9 + 1, cells[0] % 9 + 1, cells[1] / 9 + 1, cells[1] % 9 + 1,
    shared_unit(cells[0], cells[1]).unwrap_or("unit"),
)]
pub struct Conflict {
    /// The repeated digit.
    pub digit: u8,
    /// The two cells, numbered from 0 in reading order.
    pub cells: [usize; 2],
}

/// The row, column and box of a cell, as one bit each.
const fn units(cell: usize) -> u32 {
    let (row, column) = (cell / 9, cell % 9);
    1 << row | 1 << (9 + column) | 1 << (18 + row / 3 * 3 + column / 3)
}

/// [`units`] for every cell.
const UNITS: [u32; 81] = {
    let mut table = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        table[cell] = units(cell);
        cell += 1;
    }
    table
};

fn shared_unit(a: usize, b: usize) -> Option<&'static str> {
    let first = (units(a) & units(b)).trailing_zeros();
    (first < 27).then(|| ["row", "column", "box"][first as usize / 9])
}

impl Grid {
    /// Checks 81 cells, given in reading order with 0 for an empty one.
    pub fn new(cells: [u8; 81]) -> Result<Self, GridError> {
        if let Some(number @ 10..) = cells.into_iter().max() {
            return Err(GridError::Digit(number));
        }
        let grid = Self(cells);
        let mut used = [0; 10];
        for (cell, digit) in grid.clues() {
            if used[usize::from(digit)] & UNITS[cell] != 0 {
                let clashes =
                    |&other: &usize| cells[other] == digit && UNITS[other] & UNITS[cell] != 0;
                let first = (0..cell).find(clashes).unwrap_or(cell);
                return Err(Conflict {
                    digit,
                    cells: [first, cell],
                }
                .into());
            }
            used[usize::from(digit)] |= UNITS[cell];
        }
        Ok(grid)
    }

    /// The cells in reading order, with 0 for an empty one.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// The filled cells and their digits, found without a branch on each cell.
    #[inline]
    pub(crate) fn clues(&self) -> impl Iterator<Item = (usize, u8)> {
        let (mut filled, mut count) = ([0; 81], 0);
        for (cell, &digit) in (0..81u8).zip(&self.0) {
            filled[count] = cell;
            count += usize::from(digit != 0);
        }
        filled
            .into_iter()
            .take(count)
            .map(|cell| (usize::from(cell), self.0[usize::from(cell)]))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self
            .0
            .map(|digit| if digit == 0 { b'.' } else { b'0' + digit });
        let line = std::str::from_utf8(&bytes).map_err(|_| fmt::Error)?;
        if !f.alternate() {
            return f.write_str(line);
        }
        for (cell, symbol) in line.chars().enumerate() {
            let before = match cell {
                0 => "",
                27 | 54 => "\n------+-------+------\n",
                _ if cell % 9 == 0 => "\n",
                _ if cell % 3 == 0 => " | ",
                _ => " ",
            };
            write!(f, "{before}{symbol}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grid").field(&self.to_string()).finish()
    }
}
