#![doc = include_str!("../README.md")]
// A build with only some of the commands leaves some of the shared plumbing idle.
#![cfg_attr(not(feature = "default"), allow(dead_code))]

mod commands;
mod exit;
mod input;
mod interrupt;
mod limits;
mod output;
mod resources;
#[cfg(feature = "tiles")]
mod tiles;
mod words;

use std::process::ExitCode;

use clap::Parser;

#[cfg(feature = "tiles")]
pub use self::commands::solve::cluster::cluster_main;

/// Solve sliding puzzles, mazes and more, in the fewest moves
#[derive(Debug, Parser)]
#[command(
    name = "deepen",
    max_term_width = 110,
    version,
    after_help = "Examples:
  deepen solve '1 2 3/4 0 6/7 5 8' --show
  deepen random --size 4x4 --count 10 | deepen solve
  deepen help solve"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs `deepen` with the arguments of this process.
pub fn main() -> ExitCode {
    exit::conclude(Cli::parse().command.run())
}
