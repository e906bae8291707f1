//! Parallel batches and statistics for comparing search engines and heuristics.
