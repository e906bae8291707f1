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
mod status_line;
#[cfg(feature = "tiles")]
mod tiles;
mod words;

use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{CommandFactory, FromArgMatches, Parser};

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
    // A command's flags and summary are made only when it is called. The overview needs them all.
    let mut parser = Cli::command();
    let first = std::env::args_os().nth(1).unwrap_or_default();
    if parser.find_subcommand(&first).is_none() && first != "--version" {
        parser.build();
    }
    let cli = Cli::from_arg_matches_mut(&mut parser.get_matches());
    exit::conclude(cli.unwrap_or_else(|error| error.exit()).command.run())
}

/// Locks a mutex even if a thread has panicked with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
