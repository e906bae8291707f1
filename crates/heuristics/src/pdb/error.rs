//! Why there is no pattern database.

use deepen_board::{Size, Tile};
use deepen_tables::TableError;

use super::cells::MAX_CELLS;
use super::order::MAX_TILES;

/// Why there is no pattern database.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a partition.
    #[error("{0:?} is not a partition: write groups of tiles, as in 1,2,3/4,5,6/7,8")]
    Syntax(String),
    /// The board has more than [`MAX_CELLS`] cells.
    #[error("pattern databases are for boards of up to {MAX_CELLS} cells, and {0} has more")]
    BoardTooLarge(Size),
    /// A pattern has more than [`MAX_TILES`] tiles.
    #[error("a pattern of {0} tiles is too large: the limit is {MAX_TILES}")]
    PatternTooLarge(usize),
    /// A pattern of this many tiles has more placings on this board than a table can number.
    #[error("a pattern of {0} tiles is too large on {1}")]
    TooManyPlacings(usize, Size),
    /// A partition has more patterns than this limit.
    #[error("a partition may have at most {0} patterns of two or more tiles")]
    TooManyPatterns(usize),
    /// A pattern is empty, holds the blank or overlaps another.
    #[error("each pattern needs tiles of its own, and the blank is not one")]
    NotAPattern,
    /// A partition names a tile twice.
    #[error("tile {0} appears twice in the partition")]
    RepeatedTile(Tile),
    /// A partition names a tile that the board lacks.
    #[error("the partition names tile {0}, which a {1} board does not have")]
    NoSuchTile(Tile, Size),
    /// A table, a shape and an index were mismatched.
    #[error("the table belongs to another pattern")]
    WrongTable,
    /// The system refused the memory.
    #[error("no memory for a table: {0}")]
    Memory(#[from] std::io::Error),
    /// The build was cancelled.
    #[error("building a table was cancelled")]
    Cancelled,
}

impl From<Error> for TableError {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Cancelled,
            Error::Memory(error) => Self::System(error),
            error => Self::invalid(error),
        }
    }
}
