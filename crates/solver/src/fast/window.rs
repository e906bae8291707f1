//! A part of the board, and a score that says how far from solved it looks.
//!
//! The score is no bound; it only ranks. It has three terms, weighted by trials on random boards:
//!
//! - each tile's squared distance from home, so that no tile is left far behind;
//! - pairs of tiles that are in their goal line but in the wrong order;
//! - differences between the ways that neighbours have to go, since tiles that go the same way
//!   can travel together.

use deepen_board::{Move, Size};

use super::working_board::{Area, WorkingBoard};

/// The rows down and the columns right from a tile to its home, which is its cell in the goal.
pub(super) type Offset = [i8; 2];

/// What stands for the blank, and for the cells beyond the window.
const NO_TILE: Offset = [i8::MIN; 2];

const SQUARED_DISTANCE: i32 = 8;
/// A tile next to its home costs little, because such tiles come home in rings, a move each.
const FIRST_STEP_REBATE: i32 = 6;
const INVERSION: i32 = 64;
const NEIGHBOUR_DIFFERENCE: i32 = 4;

/// Which terms the score has.
#[derive(Clone, Copy)]
pub(super) enum Scoring {
    /// Only distances: three times as fast, and as good while the tiles are far from home.
    Distances,
    Full,
}

/// The shape of a window. Its contents are an offset for each cell, and one more for "outside".
pub(super) struct Window {
    width: usize,
    height: usize,
    /// For each cell, its row and column.
    positions: Vec<[u8; 2]>,
    /// For each cell and move, the next cell or "outside".
    neighbours: Vec<[u8; 4]>,
    counts_pairs: bool,
}

impl Window {
    /// The most cells. In more, the blank strays too far from some tiles to come back for them.
    pub(super) const CELLS: usize = 169;

    /// The window on `area`, which must hold the blank, and its contents.
    pub(super) fn new(
        working: &WorkingBoard,
        area: &Area,
        scoring: Scoring,
    ) -> (Self, Vec<Offset>) {
        let (width, height) = (area.columns.len(), area.rows.len());
        let positions: Vec<_> = (0..height as u8)
            .flat_map(|row| (0..width as u8).map(move |column| [row, column]))
            .collect();
        let around = |(cell, &[row, column]): (usize, &[u8; 2])| {
            let (row, column) = (usize::from(row), usize::from(column));
            let or_outside = |is_inside: bool, next: usize| {
                if is_inside {
                    next as u8
                } else {
                    area.len() as u8
                }
            };
            [
                or_outside(row > 0, cell.wrapping_sub(width)),
                or_outside(column > 0, cell.wrapping_sub(1)),
                or_outside(column + 1 < width, cell + 1),
                or_outside(row + 1 < height, cell + width),
            ]
        };
        let neighbours = positions.iter().enumerate().map(around).collect();
        let offsets: Vec<_> = area
            .positions()
            .map(|position| offset_at(working, position))
            .chain([NO_TILE])
            .collect();
        (
            Self {
                width,
                height,
                positions,
                neighbours,
                counts_pairs: matches!(scoring, Scoring::Full),
            },
            offsets,
        )
    }

    #[inline]
    pub(super) fn neighbour(&self, cell: usize, step: Move) -> Option<usize> {
        Some(usize::from(self.neighbours[cell][step as usize]))
            .filter(|&next| next < self.neighbours.len())
    }

    /// The score, which is zero if every tile is home.
    pub(super) fn score(&self, offsets: &[Offset]) -> i32 {
        let tiles = || {
            offsets
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, offset)| offset != NO_TILE)
        };
        let pairs = |(cell, offset)| {
            let inversions = self.inversions(offsets, cell, offset, 0)
                + self.inversions(offsets, cell, offset, 1);
            INVERSION * inversions
                + NEIGHBOUR_DIFFERENCE * self.neighbour_difference(offsets, cell, offset)
        };
        let pairs = if self.counts_pairs {
            tiles().map(pairs).sum::<i32>() / 2
        } else {
            0
        };
        tiles()
            .map(|(_, offset)| distance_cost(offset))
            .sum::<i32>()
            + pairs
    }

    /// What the score gains if the blank takes `step` from `blank` to `cell`.
    #[inline]
    pub(super) fn change(&self, offsets: &[Offset], blank: usize, cell: usize, step: Move) -> i32 {
        let (before, after) = (offsets[cell], slid(offsets[cell], step));
        let mut change = distance_cost(after) - distance_cost(before);
        if self.counts_pairs {
            let axis = usize::from(step.is_horizontal());
            change += INVERSION
                * (self.inversions(offsets, blank, after, axis)
                    - self.inversions(offsets, cell, before, axis));
            // At its new cell the tile still sees itself in the old one, a step apart.
            change += NEIGHBOUR_DIFFERENCE
                * (self.neighbour_difference(offsets, blank, after)
                    - 1
                    - self.neighbour_difference(offsets, cell, before));
        }
        change
    }

    /// The tiles that a tile at `cell` must pass in its goal row (axis 0) or column (axis 1).
    #[inline]
    fn inversions(&self, offsets: &[Offset], cell: usize, offset: Offset, axis: usize) -> i32 {
        if offset[axis] != 0 {
            return 0;
        }
        let (stride, length) = if axis == 0 {
            (1, self.width)
        } else {
            (self.width, self.height)
        };
        let place = usize::from(self.positions[cell][1 - axis]);
        let crosses = |at: usize| {
            let other = offsets[cell - place * stride + at * stride];
            let apart = at as i32 - place as i32;
            let homes_apart = apart + i32::from(other[1 - axis]) - i32::from(offset[1 - axis]);
            i32::from((other[axis] == 0) & (apart * homes_apart < 0))
        };
        (0..length).map(crosses).sum()
    }

    #[inline]
    fn neighbour_difference(&self, offsets: &[Offset], cell: usize, offset: Offset) -> i32 {
        let difference = |next: u8| {
            let other = offsets[usize::from(next)];
            let apart = |axis: usize| i32::from(offset[axis].abs_diff(other[axis]));
            (apart(0) + apart(1)) * i32::from(other[0] != NO_TILE[0])
        };
        self.neighbours[cell].into_iter().map(difference).sum()
    }
}

/// The blank's cell.
pub(super) fn blank(offsets: &[Offset]) -> usize {
    offsets.iter().take_while(|&&it| it != NO_TILE).count()
}

/// Whether every tile is home.
pub(super) fn is_solved(offsets: &[Offset]) -> bool {
    offsets.iter().all(|&it| it == [0, 0] || it == NO_TILE)
}

fn offset_at(working: &WorkingBoard, (row, column): (usize, usize)) -> Offset {
    const _: () = assert!(Size::MAX_SIDE <= i8::MAX as usize);
    match working.home(working.size.cell(row, column)) {
        home if home == working.blank_home => NO_TILE,
        home => [
            working.size.row(home) as i8 - row as i8,
            working.size.column(home) as i8 - column as i8,
        ],
    }
}

#[inline]
fn distance_cost([down, right]: Offset) -> i32 {
    let squared = i32::from(down).pow(2) + i32::from(right).pow(2);
    (SQUARED_DISTANCE * squared - FIRST_STEP_REBATE).max(0)
}

/// A tile's offset after the blank's `step` has pushed it the other way.
#[inline]
fn slid([down, right]: Offset, step: Move) -> Offset {
    let [rows, columns] = [[-1, 0], [0, -1], [0, 1], [1, 0]][step as usize];
    [down + rows, right + columns]
}

/// Moves the blank to `cell` by `step`, and returns what that adds to a hash of the contents.
#[inline]
pub(super) fn slide(offsets: &mut [Offset], blank: usize, cell: usize, step: Move) -> u64 {
    let hash = |cell: usize, [down, right]: Offset| {
        let bits = u64::from(u32::from_le_bytes([1, cell as u8, down as u8, right as u8]));
        let mixed = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
    };
    let before = std::mem::replace(&mut offsets[cell], NO_TILE);
    offsets[blank] = slid(before, step);
    hash(blank, offsets[blank]).wrapping_sub(hash(cell, before))
}
