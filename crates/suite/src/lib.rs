//! Parallel batches and statistics for comparing search engines and heuristics.

mod batch;

pub use batch::{Batch, Done, Place};
