//! Shortest paths in mazes, grid maps and road networks.
