//! Workspace tasks, run as `cargo xtask`.

#[cfg(feature = "bench-suite")]
mod bench_suite;
mod check_data;
#[cfg(feature = "tune")]
mod tune;
mod web;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Workspace tasks
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    #[cfg(feature = "bench-suite")]
    BenchSuite(Box<bench_suite::Args>),
    CheckData(check_data::Args),
    Web(web::Args),
    #[cfg(feature = "tune")]
    Tune(tune::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        #[cfg(feature = "bench-suite")]
        Task::BenchSuite(args) => bench_suite::run(&args),
        Task::CheckData(args) => check_data::run(&args),
        Task::Web(args) => web::run(&args),
        #[cfg(feature = "tune")]
        Task::Tune(args) => tune::run(&args),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    for line in format!("error: {error:#}").lines() {
        let _ = writeln!(io::stderr(), "{}", deepen_text::escape(line));
    }
    ExitCode::FAILURE
}
