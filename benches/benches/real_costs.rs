//! Bound schedules on real-valued costs.

fn main() {}
