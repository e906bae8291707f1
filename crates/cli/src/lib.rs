#![doc = include_str!("../README.md")]
// A build with only some of the commands leaves some of the shared plumbing idle.
#![allow(dead_code)]

mod commands;
mod exit;
mod input;
mod interrupt;
mod limits;
mod output;
mod resources;
mod words;

use std::process::ExitCode;

use clap::Parser;

/// Solve sliding puzzles, mazes and more, in the fewest moves
#[derive(Debug, Parser)]
#[command(name = "deepen", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs `deepen` with the arguments of this process.
pub fn main() -> ExitCode {
    exit::conclude(Cli::parse().command.run())
}
