//! The single-agent engines, checked from outside the crate.

mod best_first;
mod costs;
mod depth_first;
mod functions;
mod hierarchy;
mod limits;
mod properties;
mod pruning;
mod scale;
mod slices;
mod spaces;
#[cfg(feature = "rayon")]
mod threads;
mod trace;
mod traps;
