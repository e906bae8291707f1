//! The closure interface against the `pathfinding` crate.

fn main() {}
