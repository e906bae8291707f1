//! What is still possible in each cell: the state of a search.

use fearless_simd::{Level, dispatch};

use crate::Grid;
use crate::cells::{Cell, Cells};
use crate::propagate::propagate;

/// A digit, from 0 to 8, tried in a cell.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub(crate) cell: Cell,
    pub(crate) digit: u8,
}

/// Candidates from which nothing more can be deduced.
#[derive(Clone, Copy)]
pub(crate) struct Candidates {
    /// Where each digit may go.
    digits: [Cells; 9],
    /// The cells that have a choice, or `None` after a contradiction.
    open: Option<Cells>,
}

impl Candidates {
    pub(crate) fn new(level: Level, grid: &Grid) -> Self {
        let (mut clues, mut filled) = ([Cells::default(); 10], Cells::default());
        for (number, digit) in grid.clues() {
            clues[usize::from(digit)].insert(Cell::numbered(number));
        }
        for own in clues {
            filled = filled.zip(own, |filled, own| filled | own);
        }
        let empty = Cells::ALL.zip(filled, |all, filled| all ^ filled);
        let mut digits =
            std::array::from_fn(|digit| empty.zip(clues[digit + 1], |empty, own| empty | own));
        let open = deduce(level, &mut digits);
        Self { digits, open }
    }

    #[inline]
    pub(crate) fn play(&mut self, level: Level, Guess { cell, digit }: Guess) {
        let mut only = Cells::default();
        only.insert(cell);
        let kept = self.digits[usize::from(digit)];
        self.digits = self
            .digits
            .map(|cells| cells.zip(only, |cells, only| cells & !only));
        self.digits[usize::from(digit)] = kept;
        self.open = deduce(level, &mut self.digits);
    }

    #[inline]
    pub(crate) fn is_solved(&self) -> bool {
        self.open.is_some_and(Cells::is_empty)
    }

    /// The cells that have a choice; none after a contradiction.
    #[inline]
    pub(crate) fn open(&self) -> Cells {
        self.open.unwrap_or_default()
    }

    /// Every candidate of the most constrained cell.
    #[inline]
    pub(crate) fn guesses(&self) -> impl Iterator<Item = Guess> + use<> {
        let cell = self.most_constrained();
        let mut choices = cell.map_or(0, |cell| self.choices(cell));
        std::iter::from_fn(move || {
            let guess = Guess {
                cell: cell.filter(|_| choices != 0)?,
                digit: choices.trailing_zeros() as u8,
            };
            choices &= choices - 1;
            Some(guess)
        })
    }

    /// The digits that `cell` may take, one bit each.
    #[inline]
    fn choices(&self, cell: Cell) -> u16 {
        (0..9)
            .map(|digit| u16::from(self.digits[digit].contains(cell)) << digit)
            .sum()
    }

    /// A cell with the fewest candidates. Of those with two it is the one with the most open
    /// peers, where a guess tells most.
    fn most_constrained(&self) -> Option<Cell> {
        let open = self.open?;
        let mut at_least = [Cells::default(); 3];
        for cells in self.digits {
            let [one, two, three] = at_least;
            let carry =
                |more: Cells, fewer: Cells| more.zip(fewer.zip(cells, |a, b| a & b), |a, b| a | b);
            at_least = [carry(one, Cells::ALL), carry(two, one), carry(three, two)];
        }
        let pairs = open.zip(at_least[2], |open, three| open & !three);
        let open_peers = |cell: &Cell| (cell.peers().bits() & open.bits()).count_ones();
        let best_pair = pairs.iter().max_by_key(open_peers);
        best_pair.or_else(|| {
            open.iter()
                .min_by_key(|&cell| self.choices(cell).count_ones())
        })
    }

    /// The digits of a solved state.
    pub(crate) fn solution(&self) -> Grid {
        let mut grid = [0; 81];
        for (cells, digit) in self.digits.iter().zip(1..) {
            cells
                .iter()
                .take(9)
                .for_each(|cell| grid[cell.number()] = digit);
        }
        Grid(grid)
    }
}

/// [`propagate`], with the best instructions that the processor has.
fn deduce(level: Level, digits: &mut [Cells; 9]) -> Option<Cells> {
    dispatch!(level, simd => propagate(simd, digits))
}
