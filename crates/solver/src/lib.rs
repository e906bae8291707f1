#![doc = include_str!("../README.md")]

mod automaton;
mod cache;
mod fast;
mod front;
mod kernel;
mod mtm;
mod named;
mod tuned;

pub use cache::{Cache, CachedTable, Damage, Note, OnNote, TableError};
pub use deepen_board::{Board, Goal, Move, Moves, Size};
pub use deepen_heuristics::pdb::Partition;
pub use deepen_search::{Cancel, Limits, Schedule, Stats, Stop};
pub use front::{
    CacheDir, Config, Context, Engine, Error, Heuristic, Metric, Options, OptionsError, Progress,
    Report, Solution, Solver, Status, Trace, Want, default_memory, solve,
};
pub use kernel::{Simd, SimdError};
