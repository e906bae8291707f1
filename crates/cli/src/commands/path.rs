//! `deepen path`.

use crate::exit::Exit;

/// Find shortest paths in mazes, grid maps and road graphs
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("`deepen path` is not written yet")
}
