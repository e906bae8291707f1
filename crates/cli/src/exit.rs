//! Exit codes, and how an error becomes one.

use std::fmt::{self, Display};
use std::io::{self, Write};

use deepen_text::escape;

use crate::{interrupt, status_line};

/// How a command ended. Of several, the greatest applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// Everything was solved.
    #[default]
    Solved = 0,
    /// Something was proved to have no solution.
    NoSolution = 1,
    /// The input or the usage was wrong.
    BadInput = 2,
    /// A limit or Ctrl-C stopped a search.
    Stopped = 3,
    /// Anything else went wrong.
    Failure = 4,
}

/// Marks an error as the user's to mend.
#[derive(Debug)]
struct BadInput(String);

impl Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// An error that ends the command with [`Exit::BadInput`]. Any other ends it with [`Exit::Failure`].
pub(crate) fn bad_input(message: impl Display) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

/// Prints a message on stderr. It may quote files and arguments, so control characters other than
/// line feeds are escaped. Unlike `eprintln!`, it survives a closed pipe.
pub(crate) fn note(message: impl Display) {
    let message = message.to_string();
    let lines = message.lines().map(|line| escape(line) + "\n");
    status_line::erase();
    let _ = io::stderr().write_all(lines.collect::<String>().as_bytes());
}

/// Prints the help or the complaint that came of parsing the arguments, and gives the exit code.
pub(crate) fn usage(error: &clap::Error) -> u8 {
    match error.use_stderr() {
        true => note(error.render()),
        false => drop(error.print()),
    }
    error.exit_code() as u8
}

/// Reports a command's error, if any, and gives the code to exit with.
pub(crate) fn conclude(result: anyhow::Result<Exit>) -> u8 {
    let exit = result.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Exit::Solved;
        }
        note(format_args!("error: {error:#}"));
        match error.is::<BadInput>() {
            // Ctrl-C cuts input short.
            true if interrupt::is_raised() => Exit::Stopped,
            true => Exit::BadInput,
            false => Exit::Failure,
        }
    });
    exit as u8
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
