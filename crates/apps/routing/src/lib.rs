#![doc = include_str!("../README.md")]

mod annealing;
mod chain;
mod crossover;
#[cfg(test)]
mod fixtures;
mod genetic;
mod instance;
mod local_search;
mod neighbours;
mod network;
mod penalty;
mod plan;
mod population;
mod run;
mod savings;
mod solution;
mod solver;
mod subproblems;
mod svg;
mod vrplib;

pub use deepen_search::{Cancel, Limits, Stop};
pub use genetic::Improvement;
pub use instance::{Customer, Distances, Instance, InstanceError, Point};
pub use solution::{Solution, SolutionError, display_distance};
pub use solver::{Report, Solver};
pub use vrplib::ParseError;

/// The generator behind every random choice. Its output is the same on every platform.
type Random = rand::rngs::Xoshiro256PlusPlus;
