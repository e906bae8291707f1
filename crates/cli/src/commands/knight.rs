//! `deepen knight`.

use crate::exit::Exit;

/// Find or count knight's tours
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("`deepen knight` is not written yet")
}
