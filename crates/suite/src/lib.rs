//! Parallel batches and statistics for comparing search engines and heuristics.

mod batch;
mod run;
mod stats;

pub use batch::{Batch, Done, Place};
pub use run::{Effort, Limit, Outcome, Run};
pub use stats::{Comparison, Distribution, Ratio, Scoreboard, Summary};
