//! `deepen._native`, the Rust half of the Python package.
//!
//! It converts arguments and results, and looks after the GIL and Ctrl-C. The functions that users
//! call, with their defaults and documentation, are in `python/deepen`.

#![cfg(feature = "python")]

mod arguments;
mod cells;
mod permutation;
mod search;
mod threads;
mod tiles;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;
    use std::panic::catch_unwind;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::permutation::Puzzle;
    #[pymodule_export]
    use crate::search::Search;
    #[pymodule_export]
    use crate::tiles::board::{
        is_solvable, neighbours, picture, random_boards, read_board, replay, tiles_slid,
    };
    #[pymodule_export]
    use crate::tiles::solve::solve;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// What a Rust program exits with after a panic.
    const PANIC_EXIT_CODE: u8 = 101;

    /// Runs the `deepen` command, and gives its exit code.
    #[pyfunction]
    fn command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| catch_unwind(|| deepen::run(args)).unwrap_or(PANIC_EXIT_CODE))
    }

    /// Names this module's file, so that no table is taken for that of another build.
    #[pyfunction]
    fn set_file(path: PathBuf) {
        deepen_tables::pattern::set_program_file(path);
    }
}
