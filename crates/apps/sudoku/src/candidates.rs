//! What is still possible in each cell: the state of a search.

use fearless_simd::{Level, dispatch, prelude::*, u32x4, u32x8};

use crate::Grid;
use crate::cells::{Cell, Cells};
use crate::propagate::{Digits, propagate, twice, with_three};

/// A digit, from 0 to 8, tried in a cell.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub(crate) cell: Cell,
    pub(crate) digit: u8,
}

/// The guesses that are open in one cell.
#[derive(Clone, Copy)]
pub(crate) struct Choices {
    cell: Cell,
    /// One bit for each digit.
    digits: u16,
}

impl Iterator for Choices {
    type Item = Guess;

    #[inline]
    fn next(&mut self) -> Option<Guess> {
        let digit = (self.digits != 0).then(|| self.digits.trailing_zeros() as u8)?;
        self.digits &= self.digits - 1;
        Some(Guess {
            cell: self.cell,
            digit,
        })
    }
}

/// How to deduce.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub(crate) level: Level,
    /// Whether to go on until no rule applies, as a rating needs.
    pub(crate) is_thorough: bool,
}

/// The candidates that are left after deduction.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Candidates {
    /// Where each digit may go, laid out as [`Digits`].
    digits: [[Cells; 2]; 5],
    /// The cells that have a choice; none after a contradiction.
    open: Cells,
    /// What to guess next.
    branch: Choices,
    is_solved: bool,
}

impl Candidates {
    pub(crate) fn new(rules: Rules, grid: &Grid) -> Self {
        let (mut clues, mut filled) = ([Cells::default(); 10], Cells::default());
        for (number, digit) in grid.clues() {
            clues[usize::from(digit)].insert(Cell::numbered(number));
        }
        for own in clues {
            filled = filled.zip(own, |filled, own| filled | own);
        }
        let empty = Cells::ALL.zip(filled, |all, filled| all ^ filled);
        let mut state = Self {
            digits: Default::default(),
            open: empty,
            branch: Choices {
                cell: Cell::numbered(0),
                digits: 0,
            },
            is_solved: false,
        };
        for (cells, &own) in state.digits.as_flattened_mut().iter_mut().zip(&clues[1..]) {
            *cells = empty.zip(own, |empty, own| empty | own);
        }
        state.remove(rules, Cells::default(), 0);
        state
    }

    #[inline]
    pub(crate) fn play(&mut self, rules: Rules, Guess { cell, digit }: Guess) {
        self.remove(rules, cell.alone(), digit);
    }

    /// Removes every digit but one from `cells`, and deduces what follows.
    #[inline(never)]
    fn remove(&mut self, rules: Rules, cells: Cells, kept: u8) {
        dispatch!(rules.level, simd => self.remove_with(simd, cells, kept, rules.is_thorough));
    }

    #[inline(always)]
    fn remove_with<S: Simd>(&mut self, simd: S, cells: Cells, kept: u8, is_thorough: bool) {
        let (cells, kept) = (twice(simd, cells), u32::from(kept));
        let mut digits: Digits<S> = [cells; 5];
        let mut numbers: u32x8<S> = [0, 0, 0, 0, 1, 1, 1, 1].simd_into(simd);
        for (vector, [first, second]) in digits.iter_mut().zip(&self.digits) {
            let before = u32x4::from_slice(simd, &first.0).combine(second.0);
            *vector = numbers.simd_eq(kept).select(before, before & !cells);
            numbers += 2;
        }
        let open = propagate(simd, &mut digits, is_thorough);
        (self.open, self.branch.digits) = (open.unwrap_or_default(), 0);
        self.is_solved = open.is_some_and(Cells::is_empty);
        for (vector, stored) in digits.iter().zip(&mut self.digits) {
            let (first, second) = vector.split();
            *stored = [Cells(first.to_array()), Cells(second.to_array())];
        }
        if !self.open.is_empty() {
            let cell = self.most_constrained(with_three(&digits));
            self.branch = Choices {
                cell,
                digits: self.choices(cell),
            };
        }
    }

    #[inline]
    pub(crate) fn is_solved(&self) -> bool {
        self.is_solved
    }

    /// The cells that have a choice; none after a contradiction.
    #[inline]
    pub(crate) fn open(&self) -> Cells {
        self.open
    }

    /// Every candidate of the most constrained cell.
    #[inline]
    pub(crate) fn guesses(&self) -> Choices {
        self.branch
    }

    /// The digits that `cell` may take, one bit each.
    #[inline(always)]
    fn choices(&self, cell: Cell) -> u16 {
        let mut choices = 0;
        for (digit, cells) in self.digits.as_flattened()[..9].iter().enumerate() {
            choices |= u16::from(cells.contains(cell)) << digit;
        }
        choices
    }

    /// A cell with the fewest candidates. Of those with two it is the one with the most open
    /// peers, where a guess tells most.
    #[inline(always)]
    fn most_constrained(&self, with_three: Cells) -> Cell {
        let pairs = self.open.zip(with_three, |open, three| open & !three);
        let mut best = (0, Cell::numbered(0));
        if pairs.is_empty() {
            for cell in self.open.iter() {
                let score = 10 - self.choices(cell).count_ones();
                best = if score > best.0 { (score, cell) } else { best };
            }
        }
        for cell in pairs.iter() {
            let score = (cell.peers().bits() & self.open.bits()).count_ones();
            best = if score > best.0 { (score, cell) } else { best };
        }
        best.1
    }

    /// The digits of a solved state.
    pub(crate) fn solution(&self) -> Grid {
        let mut grid = [0; 81];
        for (cells, digit) in self.digits.as_flattened().iter().zip(1..) {
            cells
                .iter()
                .take(9)
                .for_each(|cell| grid[cell.number()] = digit);
        }
        Grid(grid)
    }
}
