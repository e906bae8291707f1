//! What can be wrong with the input.

use std::{io, sync::Arc};

use crate::{Board, BoardError, Size, SizeError};

/// Something in the input that is not a board, and where it is.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: ReadCause,
}

/// Why some input is not a board. Messages name the `deepen` flag that settles an ambiguity.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum ReadCause {
    /// The tiles are not each there once.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The rows make a board that is too large or too small.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// There are more tiles than the largest board has.
    #[error("the board is too large: the limit is 100x100")]
    TooLarge,
    /// A word stands where a tile should.
    #[error("\"{0}\" is not a tile: use whole numbers, and 0, x, _ or . for the blank")]
    Stray(String),
    /// A line is a JSON object. It is refused because its other fields, such as a goal, would be ignored.
    #[error("this is JSON: give the board alone, as `jq -r .board` prints it")]
    Json,
    /// A line of text stands where a board should.
    #[error("\"{0}\" is not a board")]
    Text(String),
    /// A line beside a grid could be one more row of it, but has something other than tiles.
    #[error(
        "\"{0}\" could be a row of the board beside it: mend it, or put # before it if it is a title"
    )]
    StrayRow(String),
    /// A board among others is named as their goal, which the reader cannot pass on.
    #[error("this board is named as a goal: take it out of the file, and give it with --goal")]
    Goal,
    /// The input names a goal, on the line given, and this board would be solved for another.
    #[error("this board is left out, because line {0} names a goal: give that with --goal")]
    OtherGoal(u64),
    /// A short board stands right below a taller one, with rows of the same length.
    #[error("this could be part of the board above it: put a blank line before it if it is not")]
    Remainder,
    /// The title says that the numbers are the cell of each tile, rather than the tile in each cell.
    #[error("this lists the position of each tile: list the tile in each cell instead")]
    Positions,
    /// The rows differ in length.
    #[error("row {row} has {found} cells, but row 1 has {expected}")]
    Ragged {
        row: usize,
        found: usize,
        expected: usize,
    },
    /// A flat list of this many numbers is not square, and no size was given.
    #[error("{0} numbers do not make a square board; if none is missing, give {sizes}", sizes = size_flags(*.0))]
    NotSquare(usize),
    /// The rows contradict the size that was given.
    #[error("the board is {found}, but --size or --goal asks for {given}")]
    OtherSize { found: Size, given: Size },
    /// The line is a board as a whole, and a smaller one with an index or a length.
    #[error("this is either a board of {cells} cells ({}) or a {smaller} board with an index or a length (--size {smaller})", size_flags(*cells))]
    AmbiguousSize { cells: usize, smaller: Size },
    /// The line is a board without its first number, and another without its last.
    #[error("this is either an index and {} (--extra index) or {} and a length (--extra length)", .0[0], .0[1])]
    AmbiguousExtra(Box<[Board; 2]>),
    /// A number alone on a line is neither the size nor the count of what follows it.
    #[error("{declared} should be the size of the next board or the number of boards, but {found}")]
    Declared { declared: String, found: String },
    /// A header gives another size than the board after it has.
    #[error("the header says {declared}, but a {found} board follows")]
    DeclaredSize { declared: Size, found: Size },
    /// A title such as `size: 4` or `15-puzzle` does not fit the board after it.
    #[error("the title says \"{title}\", but a {found} board follows")]
    TitleSize { title: String, found: Size },
    /// Numbers stand one to a line, and no size was given.
    #[error("one number a line could be a column or a flat list: give --size")]
    Column,
    /// A line is far longer than any board.
    #[error("the line is longer than any board up to 100x100")]
    LongLine,
    /// A line or a grid shows no sign of ending. Nothing more is read.
    #[error("this is far longer than any board up to 100x100, so reading stops here")]
    Endless,
    /// There is a NUL byte, as in a program or a workbook. Nothing more is read.
    #[error("this is not a text file (save a spreadsheet as CSV)")]
    Binary,
    /// One board was wanted, and there is none.
    #[error("there is no board")]
    Empty,
    /// One board was wanted, and there are more.
    #[error("there is more than one board")]
    Several,
    /// The source failed. Nothing more is read.
    #[error(transparent)]
    Io(Arc<io::Error>),
}

impl ReadCause {
    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError { line, cause: self }
    }
}

/// The flags for the squarest sizes with this many cells.
fn size_flags(cells: usize) -> String {
    let height = (1..=cells.isqrt())
        .rfind(|&height| cells.is_multiple_of(height))
        .unwrap_or(1);
    match Size::new(cells / height, height) {
        Ok(size) => format!("--size {size} or --size {}", size.transposed()),
        Err(_) => "--size WxH".into(),
    }
}
