#![doc = include_str!("../README.md")]

mod candidates;
mod cells;
mod error;
mod grid;
mod line;
mod propagate;
mod reader;
mod solver;

pub use deepen_search::{Cancel, Limits, Stop};
pub use error::{Cause, ReadError};
pub use grid::{Conflict, Grid, GridError};
pub use reader::{Entry, Reader};
pub use solver::{SolveReport, Solver};
