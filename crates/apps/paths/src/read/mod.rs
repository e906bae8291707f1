//! Readers for mazes, Moving AI maps and scenarios, DIMACS graphs and lists of arcs.
//!
//! All of them stream UTF-8, accept any line ending, skip blank lines and a title, and refuse what
//! is past the size limits before they allocate for it.

mod arc_list;
mod dimacs;
mod fields;
mod grids;
mod header;
mod lines;
mod queries;

use std::io::BufRead;

pub use queries::{Query, grid_queries, network_queries};

use crate::{Grid, Network, Point, ReadError};
use lines::Lines;

/// What a file holds.
#[derive(Debug, Clone)]
pub enum Input {
    /// A text maze, usually walked in four directions.
    Maze(Maze),
    /// A Moving AI map, usually walked in eight.
    Map(Grid),
    /// A DIMACS graph or a `from,to,cost` list.
    Network(Network),
}

/// A grid drawn with `S`, `E`, `#` and `.`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maze {
    /// The walls.
    pub grid: Grid,
    /// The cell marked `S`.
    pub start: Option<Point>,
    /// The cell marked `E`.
    pub end: Option<Point>,
    /// Whether the file has something between its cells.
    pub spaced: bool,
}

/// A maze with no marks.
impl From<Grid> for Maze {
    fn from(grid: Grid) -> Self {
        Self {
            grid,
            start: None,
            end: None,
            spaced: false,
        }
    }
}

/// Reads a maze, map or network, telling which from its first lines.
///
/// # Errors
/// If the file is none of these, has a fault, or is past the size limits.
pub fn any(reader: impl BufRead) -> Result<Input, ReadError> {
    let lines = Lines::new(reader)?;
    let sample = lines.sample();
    if sample.is_empty() {
        Err(ReadError::whole_file("the file is empty"))
    } else if grids::looks_like_map(&sample) {
        grids::map(lines).map(Input::Map)
    } else if dimacs::looks_like_graph(&sample) {
        dimacs::graph(lines).map(Input::Network)
    } else if grids::looks_like_maze(&sample) {
        grids::maze(lines).map(Input::Maze)
    } else if queries::looks_like_scenario(&sample) {
        Err(ReadError::whole_file(
            "this is a scenario; it goes with a map",
        ))
    } else if dimacs::looks_like_coordinates(&sample) {
        Err(ReadError::whole_file(
            "these are coordinates; they go with a graph",
        ))
    } else {
        arc_list::network(lines).map(Input::Network)
    }
}

/// Reads a text maze.
///
/// # Errors
/// If a row has an unknown cell or another length, a mark appears twice, or the maze is too large.
pub fn maze(reader: impl BufRead) -> Result<Maze, ReadError> {
    grids::maze(Lines::new(reader)?)
}

/// Reads a Moving AI `.map` file.
///
/// # Errors
/// If the rows do not match the header, a letter is unknown, or the map is too large.
pub fn map(reader: impl BufRead) -> Result<Grid, ReadError> {
    grids::map(Lines::new(reader)?)
}

/// Reads a DIMACS `.gr` file, with or without its `p` line.
///
/// # Errors
/// If a line has a fault, a cost is negative, or the file holds less than its header promises.
pub fn dimacs(reader: impl BufRead) -> Result<Network, ReadError> {
    dimacs::graph(Lines::new(reader)?)
}

/// Reads a DIMACS `.co` file, and gives its positions to the network's places.
///
/// # Errors
/// If a line has a fault, or a place that has arcs is missing.
pub fn coordinates(reader: impl BufRead, network: Network) -> Result<Network, ReadError> {
    dimacs::coordinates(Lines::new(reader)?, network)
}

/// Reads one-way arcs as `from,to,cost` rows, with or without a header.
///
/// # Errors
/// If a row has a fault or a cost is negative.
pub fn arc_list(reader: impl BufRead) -> Result<Network, ReadError> {
    arc_list::network(Lines::new(reader)?)
}
