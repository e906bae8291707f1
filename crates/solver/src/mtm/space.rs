//! The puzzle with its tiles reduced to four colours, as a graph of lines.
//!
//! A slide within a row changes neither the blank's row nor the order of the tiles read row by row.
//! So the boards that differ by one such slide are a single vertex, a *line*, and likewise for
//! columns. Each board joins its row's line to its column's, and a solution is a path that has one
//! line for each slide. At 4x4 there are half as many lines as boards, and since a search knows
//! which axis comes next, a line's distance says more than a board's would.

use deepen_board::{Move, Size, Slide};

use super::{
    rank::{Counts, Ranking},
    slides::axis,
};

/// A board of colours, two bits a cell, with 0 for the blank. Index 0 of each field reads it row by
/// row, and index 1 column by column.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grid {
    colours: [u64; 2],
    blank: [u8; 2],
    /// The blank's row and column.
    line: [u8; 2],
}

/// The cells of one line, in the reading in which they are not neighbours.
#[derive(Debug)]
struct Axis {
    /// The cells in a line, and the number of lines.
    length: u8,
    lines: u8,
    /// For each number of cells, the bits of that many from the start of the first line.
    combs: [u64; 32],
    /// For each byte of a grid in this reading and each value of it, its bits in the other.
    turned: Vec<[u64; 256]>,
    /// The number of the first line along this axis.
    first: u32,
}

impl Axis {
    fn new(length: usize, lines: usize, first: u32) -> Self {
        let comb = |cells: usize| (0..cells.min(length)).map(|at| 3 << (2 * at * lines)).sum();
        let turn = |byte: usize, value: usize| {
            let cells = (4 * byte..length * lines).take(4);
            let bits = |cell: usize| {
                (value as u64 >> (2 * (cell % 4)) & 3)
                    << (2 * (cell % length * lines + cell / length))
            };
            cells.map(bits).sum()
        };
        let bytes = 0..(length * lines).div_ceil(4);
        let turned = bytes
            .map(|byte| std::array::from_fn(|value| turn(byte, value)))
            .collect();
        Self {
            length: length as u8,
            lines: lines as u8,
            combs: std::array::from_fn(comb),
            turned,
            first,
        }
    }

    #[inline]
    fn turn(&self, colours: u64) -> u64 {
        self.turned
            .iter()
            .zip(colours.to_le_bytes())
            .map(|(bits, byte)| bits[usize::from(byte)])
            .sum()
    }
}

/// The graph for one size and count of colours, with its lines numbered densely.
#[derive(Debug)]
pub(super) struct Space {
    axes: [Axis; 2],
    ranking: Ranking,
}

/// The bits below a cell.
#[inline]
fn below(cell: u8) -> u64 {
    (1 << (2 * cell)) - 1
}

impl Space {
    pub(super) fn new(size: Size, counts: Counts) -> Self {
        let (ranking, width, height) = (Ranking::new(counts), size.width(), size.height());
        Self {
            axes: [
                Axis::new(width, height, 0),
                Axis::new(height, width, height as u32 * ranking.len()),
            ],
            ranking,
        }
    }

    /// The number of lines.
    pub(super) fn len(&self) -> usize {
        usize::from(self.axes[0].lines + self.axes[1].lines) * self.ranking.len() as usize
    }

    /// The grid with these colours, row by row.
    pub(super) fn grid(&self, colours: u64, blank: usize) -> Grid {
        let (blank, Axis { length, lines, .. }) = (blank as u8, &self.axes[0]);
        let (row, column) = (blank / length, blank % length);
        Grid {
            colours: [colours, self.axes[0].turn(colours)],
            blank: [blank, column * lines + row],
            line: [row, column],
        }
    }

    /// The number of the grid's line along `axis`.
    #[inline]
    pub(super) fn line(&self, grid: &Grid, axis: usize) -> u32 {
        let (colours, low) = (grid.colours[axis], below(grid.blank[axis]));
        let sequence = colours & low | colours >> 2 & !low;
        self.axes[axis].first
            + u32::from(grid.line[axis]) * self.ranking.len()
            + self.ranking.rank(sequence)
    }

    /// The grid after a legal slide.
    #[inline]
    pub(super) fn slide(&self, grid: &Grid, Slide { direction, tiles }: Slide) -> Grid {
        let (along, tiles) = (axis(direction), tiles as i8);
        let (across, Axis { lines, combs, .. }) = (1 - along, &self.axes[along]);
        let sign = if matches!(direction, Move::Right | Move::Down) {
            1
        } else {
            -1
        };
        let mut child = *grid;
        child.line[across] = grid.line[across].wrapping_add_signed(sign * tiles);
        let run = below(tiles as u8 + 1);
        for (reading, stride, cells) in [
            (along, 1, run),
            (across, *lines as i8, combs[(tiles as usize + 1) % 32]),
        ] {
            let (colours, from) = (grid.colours[reading], grid.blank[reading]);
            let to = from.wrapping_add_signed(sign * tiles * stride);
            let cells = cells << (2 * from.min(to));
            child.colours[reading] =
                colours & !cells | (colours & cells).rotate_right((2 * sign * stride) as u32);
            child.blank[reading] = to;
        }
        child
    }

    /// Calls `visit` with each line that crosses `line`. `hint` is for [`Ranking::unrank`].
    #[inline]
    pub(super) fn crossing(&self, line: u32, hint: &mut usize, mut visit: impl FnMut(u32)) {
        let along = usize::from(line >= self.axes[1].first);
        let (axis, other, sequences) =
            (&self.axes[along], &self.axes[1 - along], self.ranking.len());
        let (number, rank) = (
            ((line - axis.first) / sequences) as u8,
            (line - axis.first) % sequences,
        );
        let (sequence, low) = (self.ranking.unrank(rank, hint), below(number * axis.length));
        let mut colours = axis.turn(sequence & low | (sequence & !low) << 2);
        let stride = 2 * axis.lines;
        for at in 0..axis.length {
            let blank = at * axis.lines + number;
            let low = below(blank);
            let rank = self.ranking.rank(colours & low | colours >> 2 & !low);
            visit(other.first + u32::from(at) * sequences + rank);
            let next = colours >> stride & 3 << (2 * blank);
            colours ^= next | next << stride;
        }
    }
}
