//! The puzzle with its tiles reduced to a few colours, as a graph of lines.
//!
//! A slide within a row changes neither the blank's row nor the order of the tiles read row by row.
//! So the boards that differ by one such slide are a single vertex, a *line*, and likewise for
//! columns. Each board joins its row's line to its column's, and a solution is a path that has one
//! line for each slide. At 4x4 there are half as many lines as boards, and since a search knows
//! which axis comes next, a line's distance says more than a board's would.

use deepen_board::Size;

use super::rank::{Counts, Ranking, colour_bits};

/// A vertex, whose axis the context gives: 0 for a row, 1 for a column.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BlankLine {
    /// The colours of the tiles, read row by row for a row, else column by column.
    pub(super) sequence: u64,
    /// The blank's row or column.
    pub(super) number: u8,
}

/// The lines along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    /// The cells in a line, which is also the number of lines that cross it.
    pub(super) length: u8,
    lines: u8,
    /// The bits of one colour.
    pub(super) bits: u8,
}

impl Shape {
    fn new(size: Size, along: usize, bits: u32) -> Self {
        let sides = [size.width() as u8, size.height() as u8];
        Self {
            length: sides[along],
            lines: sides[1 - along],
            bits: bits as u8,
        }
    }

    /// Calls `work` with this shape. If `work` is inlined, the 15-puzzle gets copies of it in which
    /// the shape is a constant.
    #[inline(always)]
    pub(super) fn specialise<T>(self, mut work: impl FnMut(Self) -> T) -> T {
        let four_by_four = |bits| Self {
            length: 4,
            lines: 4,
            bits,
        };
        match self {
            _ if self == four_by_four(2) => work(four_by_four(2)),
            _ if self == four_by_four(3) => work(four_by_four(3)),
            // Otherwise the compiler may see that one copy would do.
            _ => work(std::hint::black_box(self)),
        }
    }

    #[inline(always)]
    fn cells(self) -> u32 {
        u32::from(self.length) * u32::from(self.lines)
    }

    /// The shape of the lines that cross these.
    #[inline(always)]
    pub(super) fn across(self) -> Self {
        Self {
            length: self.lines,
            lines: self.length,
            ..self
        }
    }

    /// The bits of the cells before `cell`.
    #[inline(always)]
    fn before(self, cell: u8) -> u64 {
        (1 << (self.bits * cell)) - 1
    }

    #[inline(always)]
    fn without_cell(self, colours: u64, cell: u8) -> u64 {
        colours & self.before(cell) | colours >> self.bits & !self.before(cell)
    }
}

/// For each value of each byte of a board read along one axis, its bits read along the other.
#[derive(Debug)]
pub(super) struct Transposition(Box<[[u64; 256]; 7]>);

impl Transposition {
    fn new(shape: Shape) -> Self {
        let [length, lines, bits] = [shape.length, shape.lines, shape.bits].map(usize::from);
        let turned = |bit: usize| {
            let cell = bit / bits;
            1 << ((cell % length * lines + cell / length) * bits + bit % bits)
        };
        let table = |byte: usize| {
            let mut table = [0; 256];
            for (place, bit) in (8 * byte..length * lines * bits).take(8).enumerate() {
                let (without, with) = table.split_at_mut(1 << place);
                (with.iter_mut().zip(without)).for_each(|(with, it)| *with = *it | turned(bit));
            }
            table
        };
        Self(Box::new(std::array::from_fn(table)))
    }

    /// The line with this `number` that crosses `line`, whose shape is given.
    #[inline(always)]
    pub(super) fn crossing(&self, shape: Shape, line: BlankLine, number: u8) -> BlankLine {
        let after = line.sequence & !shape.before(line.number * shape.length + number);
        let (colours, mut turned) = (line.sequence - after + (after << shape.bits), 0);
        let bytes = (shape.cells() * u32::from(shape.bits)).div_ceil(8) as usize;
        for (bits, byte) in self.0.iter().take(bytes).zip(colours.to_le_bytes()) {
            turned |= bits[usize::from(byte)];
        }
        let sequence = shape.without_cell(turned, number * shape.lines + line.number);
        BlankLine { sequence, number }
    }
}

/// The graph for one size and count of colours, with a dense index of the lines of each axis.
#[derive(Debug)]
pub(super) struct Space {
    pub(super) shapes: [Shape; 2],
    pub(super) transpositions: [Transposition; 2],
    ranking: Ranking,
}

impl Space {
    pub(super) fn new(size: Size, counts: Counts) -> Self {
        let shapes = [0, 1].map(|along| Shape::new(size, along, colour_bits(counts)));
        Self {
            shapes,
            transpositions: shapes.map(Transposition::new),
            ranking: Ranking::new(counts),
        }
    }

    /// The number of lines along an axis.
    pub(super) fn len(&self, along: usize) -> usize {
        usize::from(self.shapes[along].lines) * self.ranking.len() as usize
    }

    /// The two lines of the board whose cells, row by row, have these colours.
    pub(super) fn lines_of(&self, colours: u64, blank: usize) -> [BlankLine; 2] {
        let (blank, width) = (blank as u8, self.shapes[0].length);
        let row = BlankLine {
            sequence: self.shapes[0].without_cell(colours, blank),
            number: blank / width,
        };
        [row, self.crossing(row, 0, blank % width)]
    }

    /// The line with this `number` that crosses `line`.
    pub(super) fn crossing(&self, line: BlankLine, along: usize, number: u8) -> BlankLine {
        self.transpositions[along].crossing(self.shapes[along], line, number)
    }

    /// The index of a line among those of its axis. `shape` may be that of either axis.
    #[inline(always)]
    pub(super) fn index(&self, shape: Shape, line: BlankLine) -> u32 {
        let rank = self
            .ranking
            .rank(line.sequence, shape.cells() - 1, shape.bits.into());
        u32::from(line.number) * self.ranking.len() + rank
    }

    /// The line with this index. `hint` is for [`Ranking::unrank`].
    #[inline(always)]
    pub(super) fn line(&self, index: u32, hint: &mut usize) -> BlankLine {
        BlankLine {
            sequence: self.ranking.unrank(index % self.ranking.len(), hint),
            number: (index / self.ranking.len()) as u8,
        }
    }
}
