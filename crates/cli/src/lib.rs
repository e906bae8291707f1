//! Solve sliding puzzles, mazes and more, in the fewest moves.
