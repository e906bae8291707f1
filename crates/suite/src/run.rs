//! What is measured when one contender meets one instance.

use std::fmt;
use std::time::Duration;

/// The limit that stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// It generated as many nodes as it was allowed.
    Nodes,
    /// It ran out of time.
    Time,
    /// It reached the memory cap.
    Memory,
    /// It found nothing within the depth limit, which cut some path short.
    Depth,
    /// It was cancelled.
    Cancelled,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It ran to its end, with a solution of this length.
    Solved(u64),
    /// It proved that there is no solution.
    Unsolvable,
    /// It hit a limit. A solution known by then does not count.
    Stopped(Limit),
}

/// The effort of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Nodes generated.
    pub generated: u64,
    /// Nodes expanded.
    pub expanded: u64,
    /// Passes started.
    pub passes: u64,
    /// Time taken, without building or loading tables.
    pub time: Duration,
    /// The most bytes held by stacks, queues and caches; heuristic tables are left out.
    pub peak_bytes: u64,
    /// Nodes that a transposition cache answered.
    pub cache_hits: u64,
}

/// One contender's result on one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// What it cost.
    pub effort: Effort,
}

impl Run {
    /// The solution's length, if the run was solved.
    pub fn length(&self) -> Option<u64> {
        match self.outcome {
            Outcome::Solved(length) => Some(length),
            _ => None,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nodes => "node limit",
            Self::Time => "time limit",
            Self::Memory => "memory limit",
            Self::Depth => "depth limit",
            Self::Cancelled => "cancellation",
        })
    }
}
