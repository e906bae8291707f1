#![doc = include_str!("../README.md")]

// Each group of modules uses only the groups before it.
mod once_list;
mod sharing;
mod types;

mod automaton;
mod kernel;

mod fast;
mod mtm;
mod stm;

mod named;

#[cfg(feature = "checkpoint")]
mod checkpoint;
mod front;

#[cfg(feature = "cluster")]
pub mod cluster;

#[cfg(feature = "checkpoint")]
pub use checkpoint::Checkpoint;
pub use deepen_board::{Board, Goal, Move, Moves, Size};
pub use deepen_heuristics::pdb::Partition;
#[cfg(feature = "checkpoint")]
pub use deepen_runs::{CheckpointError, Refusal};
pub use deepen_search::engine::Want;
pub use deepen_search::{Cancel, Limits, Schedule, Stats, Stop};
pub use deepen_simd::{Simd, SimdError};
#[cfg(not(target_family = "wasm"))]
pub use deepen_tables::{Cache, CachedTable};
pub use deepen_tables::{CacheDir, Damage, Note, OnNote, TableError, default_memory};
pub use front::{Context, Solver, solve};
pub use named::solve_with_heuristic;
pub use types::{
    Config, Engine, Error, Heuristic, Metric, Options, OptionsError, Progress, Report, Solution,
    Status, Trace,
};
