//! `cargo xtask bench-suite`.

/// Compare engines and heuristics, and write a report
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: &Args) -> anyhow::Result<()> {
    anyhow::bail!("bench-suite is not written yet")
}
