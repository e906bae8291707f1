//! The multi-tile metric.
