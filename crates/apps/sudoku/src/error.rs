//! Why a text is not a puzzle.

use std::io;

use thiserror::Error;

use crate::GridError;

/// Text that is not a puzzle.
#[derive(Debug, Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with the text of a puzzle.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Cause {
    /// A line has the wrong number of cells.
    #[error("found {found} cells where {expected} were expected")]
    Cells {
        /// The cells on the line.
        found: usize,
        /// 9 for a row of a grid, 81 for a puzzle on one line.
        expected: usize,
    },
    /// A character is neither a cell nor a separator.
    #[error("{0:?} is not a cell; write 1 to 9, and . or 0 for an empty cell")]
    Character(char),
    /// A spreadsheet's row has a word, such as `NaN`, among its clues.
    #[error("\"{0}\" is not a cell; write 1 to 9, and . or 0 for an empty cell")]
    Field(String),
    /// A grid ends early.
    #[error("the grid that starts here ends after {0} of its 9 rows")]
    Rows(usize),
    /// There is one row too many, and nothing shows which.
    #[error("the grid that starts here has 10 rows; put # before a heading")]
    ExtraRow,
    /// A line has a second puzzle where only a solution could stand.
    #[error("there are two puzzles on this line; give each its own")]
    TwoOnLine,
    /// The number at the top is not the number of puzzles.
    #[error("{declared} should be the number of puzzles, but the file has {found}")]
    Count {
        /// The number at the top.
        declared: u64,
        /// The puzzles after it, the faulty ones included.
        found: u64,
    },
    /// A spreadsheet has too many rows for one grid, and some of them are empty.
    #[error("an empty row here could be a gap or a row without clues; write 0 in the empty cells")]
    EmptyRow,
    /// Words stand among the puzzles, and not as the title of one.
    #[error("expected a puzzle; start a comment with #")]
    Words,
    /// A text that should hold one puzzle holds none, or more.
    #[error("expected exactly one puzzle")]
    NotOne,
    /// The clues break the rules.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The input failed, is not text, or has a line of over 64 KiB.
    #[error(transparent)]
    Io(#[from] io::Error),
}
