#![doc = include_str!("../README.md")]

mod blocks;
mod board;
mod searcher;
mod solver;
mod theory;
mod tour;
mod walk;

pub use board::{Board, BoardError, Square};
pub use deepen_search::{Cancel, Limits, Stats, Stop};
pub use solver::{Answer, Count, Method, Solver, Trial};
pub use theory::Impossible;
pub use tour::Tour;
