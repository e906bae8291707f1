//! Admissible sliding-tile heuristics, from misplaced tiles to pattern databases.
