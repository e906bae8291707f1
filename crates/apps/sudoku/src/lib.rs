//! A Sudoku solver, counter and rater.
