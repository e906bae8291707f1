//! `cargo xtask web`: builds the page of `crates/web`, and serves it to this machine.

mod build;
mod serve;

use std::path::Path;

use anyhow::{Context, Result};

/// Build the web page into target/web, and serve it on this machine
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The port on 127.0.0.1; with 0, any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Only build the files, which any web host can serve
    #[arg(long, conflicts_with = "port")]
    no_serve: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let workspace = (Path::new(env!("CARGO_MANIFEST_DIR")).parent()).context("no workspace")?;
    let site = build::build(workspace)?;
    println!("The page is in {}", site.display());
    if args.no_serve {
        return Ok(());
    }
    serve::serve(&site, args.port)
}
