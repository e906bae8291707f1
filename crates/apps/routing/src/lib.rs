#![doc = include_str!("../README.md")]

mod breed;
mod chain;
mod descent;
mod districts;
#[cfg(test)]
mod fixtures;
mod genetic;
mod instance;
mod neighbours;
mod network;
mod plan;
mod population;
mod savings;
mod solution;
mod solver;
mod svg;
mod vrplib;

pub use deepen_search::{Cancel, Limits, Stop};
pub use instance::{Customer, Instance, InstanceError, Point};
pub use solution::{Solution, SolutionError};
pub use solver::{Improvement, Report, Solver};
pub use vrplib::ParseError;

/// The generator behind every random choice. Its output is the same on every platform.
type Random = rand::rngs::Xoshiro256PlusPlus;
