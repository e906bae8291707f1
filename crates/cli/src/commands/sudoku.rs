//! `deepen sudoku`.

use crate::exit::Exit;

/// Solve sudokus
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("`deepen sudoku` is not written yet")
}
