#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod alarm;
mod best_first;
pub mod blocks;
mod budget;
mod closures;
mod cost;
mod depth_first;
mod driver;
pub mod engine;
mod error;
mod filter;
mod footprint;
mod functions;
pub mod game;
mod hashing;
mod heuristic;
mod hierarchy;
mod limits;
mod observer;
mod outcome;
#[cfg(feature = "rayon")]
mod parallel;
mod platform;
mod problem;
pub mod pruning;
mod schedule;
mod search;
mod stats;
mod trace;

pub use best_first::Workspace;
pub use budget::{Budget, Meter};
pub use closures::{FnProblem, Step};
pub use cost::Cost;
pub use depth_first::Backtracker;
pub use driver::{Driver, Run};
pub use error::{Error, FallibleError};
pub use filter::{Filter, Graph, MovePruning, Tree};
pub use functions::{
    PathResult, Reached, astar, bellman_ford, bellman_ford_all, bfs, bfs_reach, bidirectional,
    count_paths, dfs, dfs_reach, dijkstra, dijkstra_reach, idastar, iddfs, k_shortest,
    optimal_states,
};
pub use heuristic::{Blind, Estimate, FnHeuristic, Heuristic};
pub use hierarchy::{ContractionError, Hierarchy, HierarchyWorkspace};
pub use limits::{Cancel, Limits, Slice, Stop};
pub use observer::{Fate, Node, Observer};
pub use outcome::{Outcome, Path, Solution, Status};
pub use problem::Problem;
pub use schedule::Schedule;
#[cfg(feature = "rayon")]
pub use search::ParallelSearch;
pub use search::{Callbacks, ProblemSource, Search};
pub use stats::{Counts, Progress, Stage, Stats};
pub use trace::{MoveLabel, Trace, TraceFormat};
