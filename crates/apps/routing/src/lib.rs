#![doc = include_str!("../README.md")]

mod breed;
mod chain;
mod descent;
#[cfg(test)]
mod fixtures;
mod genetic;
mod instance;
mod network;
mod plan;
mod population;
mod savings;
mod solution;
mod svg;
mod vrplib;

pub use genetic::{Improvement, Report, Solver};
pub use instance::{Customer, Instance, InstanceError, Point};
pub use solution::{Solution, SolutionError};
pub use vrplib::ParseError;

/// The generator behind every random choice. Its output is the same on every platform.
type Random = rand::rngs::Xoshiro256PlusPlus;
