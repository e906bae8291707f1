#![doc = include_str!("../README.md")]

mod cost;
mod geometry;
mod linear_conflict;
mod manhattan;
mod misplaced;
pub mod pdb;
mod puzzle;

pub use cost::{TileCost, UnitCost, Weighted};
pub use deepen_board as board;
pub use deepen_search as search;
pub use linear_conflict::LinearConflict;
pub use manhattan::Manhattan;
pub use misplaced::Misplaced;
pub use puzzle::{Puzzle, PuzzleError};
