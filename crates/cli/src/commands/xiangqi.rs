//! `deepen xiangqi`.

use crate::exit::Exit;

/// Play xiangqi
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args) -> anyhow::Result<Exit> {
    anyhow::bail!("`deepen xiangqi` is not written yet")
}
