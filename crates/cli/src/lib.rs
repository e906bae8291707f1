#![doc = include_str!("../README.md")]
// A build with only some of the commands leaves some of the shared code unused.
#![cfg_attr(not(feature = "default"), allow(dead_code))]

#[cfg(any(feature = "tiles", feature = "puzzle"))]
mod checkpoint;
mod commands;
#[cfg(any(feature = "tiles", feature = "blocks"))]
mod draw;
pub mod embed;
mod exit;
mod input;
mod interrupt;
mod limits;
mod output;
mod progress;
mod resources;
mod status_line;
mod tally;
#[cfg(feature = "tiles")]
mod tiles;
mod trace;
mod words;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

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
    run(std::env::args_os().collect()).into()
}

/// Runs `deepen` with `args`, the program's name first, and gives the exit code.
///
/// The command takes over the process's signals and standard streams, so call it once, and then
/// exit.
pub fn run(mut args: Vec<OsString>) -> u8 {
    // A command's flags and summary are made only when it is called. The overview needs them all.
    let mut parser = Cli::command();
    let first = args.get(1).cloned().unwrap_or_default();
    if parser.find_subcommand(&first).is_none() && first != "--version" {
        match args.first().and_then(|name| game_named_by(name.as_ref())) {
            Some(game) => args.insert(1, game.into()),
            None => parser.build(),
        }
    }
    let matches = parser.try_get_matches_from(args);
    let code = match matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)) {
        Ok(cli) => exit::conclude(cli.command.run()),
        Err(error) => exit::usage(&error),
    };
    // Only Rust's own `main` does this as the process ends.
    let _ = io::stdout().flush();
    code
}

/// The game that a copy of the program plays, if it is named as an engine. Managers and
/// interfaces start an engine with no arguments.
fn game_named_by(program: &Path) -> Option<&'static str> {
    match program.file_name()?.to_str()?.to_ascii_lowercase() {
        name if name.starts_with("pbrain-") => Some("gomoku"),
        name if name.starts_with("deepen-xiangqi") => Some("xiangqi"),
        _ => None,
    }
}
