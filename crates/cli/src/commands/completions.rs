//! `deepen completions`.

use std::io::Write;

use clap::CommandFactory;

use crate::exit::Exit;
use crate::output::Output;

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  deepen completions bash > ~/.local/share/bash-completion/completions/deepen
  deepen completions fish > ~/.config/fish/completions/deepen.fish")]
pub(crate) struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Exit> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::Cli::command(),
        "deepen",
        &mut script,
    );
    let output = Output::new();
    output.write(|bytes| bytes.write_all(&script))?;
    output.finish()?;
    Ok(Exit::Solved)
}
