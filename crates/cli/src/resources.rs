//! `--threads` and `--memory`.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use bytesize::ByteSize;

/// What the process may take of the machine.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct ResourceArgs {
    /// Threads to search on [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads, help_heading = "Limits")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Cap on tables and searches together, such as 2GiB [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, help_heading = "Limits")]
    pub(crate) memory: Option<u64>,
}

impl ResourceArgs {
    /// Sizes rayon's global pool. Without `--threads`, the pool starts when it is first needed.
    pub(crate) fn start_threads(&self) -> Result<()> {
        let Some(threads) = self.threads else {
            return Ok(());
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get());
        pool.build_global()
            .with_context(|| format!("cannot start {threads} threads"))
    }

    /// The memory cap, in bytes.
    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(deepen_tables::default_memory)
    }
}

/// Reads a number of threads.
pub fn parse_threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let threads = text
        .parse()
        .ok()
        .filter(|threads: &NonZeroUsize| threads.get() <= 4096);
    threads.ok_or("expected a number from 1 to 4096")
}

/// Reads a size with its unit, and gives its bytes.
pub fn parse_memory(text: &str) -> Result<u64, &'static str> {
    let size = text
        .parse::<ByteSize>()
        .map_err(|_| "expected a size such as 512MiB or 2GiB")?;
    // Whoever writes `--memory 512` hardly means bytes.
    if size.0 < 1 << 16 && text.parse::<f64>().is_ok() {
        return Err("give the unit too, as in 512MiB or 2GiB");
    }
    Ok(size.0)
}
