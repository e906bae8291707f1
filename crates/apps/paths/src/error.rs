//! What can go wrong, other than a search that finds nothing.

use crate::{Grid, Network, Point};

/// A map, network, query or setting that cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid with no cells, or with too many.
    #[error(
        "a grid of {width}x{height} is not supported: the limits are 1 to {} cells a side and {} in all",
        Grid::MAX_SIDE,
        Grid::MAX_CELLS
    )]
    GridSize {
        /// The number of columns asked for.
        width: u64,
        /// The number of rows asked for.
        height: u64,
    },
    /// A network with too many nodes or arcs.
    #[error(
        "the network is too large: the limits are {} nodes and {} arcs",
        Network::MAX_NODES,
        Network::MAX_ARCS
    )]
    NetworkSize,
    /// A cost that is negative, infinite or not a number.
    #[error("the cost {0} is refused: costs must be finite and not negative")]
    Cost(f64),
    /// Costs that could not be added up without losing digits.
    #[error("the costs add up to more than 2^53, past which sums are not exact; use a larger unit")]
    CostsTooLarge,
    /// A cost that would be lost beside the others.
    #[error("the cost {0:e} is too small to be added accurately to the other costs")]
    CostTooSmall(f64),
    /// A point that is not on the grid.
    #[error(
        "{point} is outside the {width}x{height} grid (x is the column, y the row, both from 0)"
    )]
    Outside {
        /// The point asked for.
        point: Point,
        /// The grid's number of columns.
        width: u32,
        /// The grid's number of rows.
        height: u32,
    },
    /// A query that starts or ends in a wall.
    #[error("the cell {0} is blocked")]
    Blocked(Point),
    /// Text that is not a pair of coordinates.
    #[error("`{0}` is not a cell: write X,Y, such as 3,7")]
    NotAPoint(String),
    /// A name or number that the network does not have.
    #[error("the network has no place `{0}`")]
    UnknownPlace(String),
    /// A place that has arcs but no usable position.
    #[error("the place `{0}` has no coordinates")]
    NoCoordinates(String),
    /// Settings that do not apply to the map, or that could give a path that is not the shortest.
    #[error("{0}")]
    Settings(&'static str),
}

/// A fault in a file, and the line that it is on.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    /// The line, counted from 1, unless the fault is in the file as a whole.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl ReadError {
    pub(crate) fn whole_file(cause: impl ToString) -> Self {
        Self {
            line: None,
            cause: cause.to_string(),
        }
    }
}
