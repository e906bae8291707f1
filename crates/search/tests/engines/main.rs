//! The single-agent engines, checked from outside the crate.

mod costs;
mod limits;
mod properties;
mod scale;
mod spaces;
#[cfg(feature = "rayon")]
mod threads;
mod trace;
mod traps;
