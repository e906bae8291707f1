//! Grid and road queries against the `pathfinding` crate.

fn main() {}
