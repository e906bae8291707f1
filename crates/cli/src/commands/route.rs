//! `deepen route`.

use crate::exit::Exit;

/// Plan vehicle routes
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("`deepen route` is not written yet")
}
