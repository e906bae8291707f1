//! What is measured when one contender meets one instance.

use deepen_search::{Outcome, Stats, Status};

/// One contender's result on one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// How the search ended.
    pub status: Status,
    /// The moves in its solution. `None` unless it was solved: what a stopped
    /// search had found by then does not count.
    pub length: Option<u64>,
    /// Nodes, passes, cache hits, time and peak memory.
    pub stats: Stats,
}

impl<M, C> From<&Outcome<M, C>> for Run {
    fn from(outcome: &Outcome<M, C>) -> Self {
        let solution = outcome
            .solution
            .as_ref()
            .filter(|_| outcome.status == Status::Solved);
        Self {
            status: outcome.status,
            length: solution.map(|solution| solution.moves.len() as u64),
            stats: outcome.stats,
        }
    }
}
