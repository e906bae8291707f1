//! `deepen gomoku`.

use crate::exit::Exit;

/// Play gomoku
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("`deepen gomoku` is not written yet")
}
