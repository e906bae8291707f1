//! `deepen solve` on the ranks of a cluster. Rank 0 reads the input and prints.

use std::iter::{Enumerate, Peekable};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::vec;

use anyhow::{Result, anyhow};
use clap::Parser;
use deepen_solver::Report;
use deepen_solver::cluster::{Event, Failure, Link};
use deepen_tables::default_memory_among;

use super::checkpoint::Saving;
use super::printer::Printer;
use super::result::Format;
use super::{Args, read_all};
#[cfg(feature = "puzzle")]
use crate::commands::puzzle;
use crate::exit::{self, Exit};
use crate::interrupt;
use crate::progress::Monitor;
use crate::resources::ResourceArgs;
use crate::tiles::solver;
use crate::tiles::solvers::Unanswered;
use crate::tiles::source::{self, Entry};

/// Solve puzzles in the fewest moves, on a cluster
#[derive(Debug, Parser)]
#[command(name = "deepen-mpi", version)]
#[command(
    after_help = "Example:\n  mpirun -n 64 deepen-mpi solve boards.txt --checkpoint run.checkpoint"
)]
enum Cli {
    Solve(Box<Args>),
    #[cfg(feature = "puzzle")]
    Puzzle(Box<puzzle::Args>),
}

/// Runs `solve` or `puzzle` with the arguments of this process, as one rank of `link`.
///
/// Without `--threads`, it searches on as many threads as it has `cores`. Without `--memory`, it
/// shares the default cap with the other `ranks_on_host`. The caller must then close the link, or
/// end the whole job if this is not rank 0 and the code is a failure.
pub fn cluster_main(link: &mut dyn Link, cores: NonZeroUsize, ranks_on_host: usize) -> ExitCode {
    let is_first = link.rank() == 0;
    let command = match Cli::try_parse() {
        Ok(command) => command,
        Err(error) if is_first => return exit::usage(&error).into(),
        // Every rank has the same arguments, and one complaint is enough.
        Err(_) => return ExitCode::SUCCESS,
    };
    interrupt::listen();
    let threads = |resources: &mut ResourceArgs| {
        (resources.memory).get_or_insert_with(|| default_memory_among(ranks_on_host));
        resources.threads.unwrap_or(cores)
    };
    let result = match command {
        Cli::Solve(mut args) => match (threads(&mut args.resources), is_first) {
            (threads, true) => coordinate(&args, link, threads),
            (threads, false) => serve(&args, link, threads),
        },
        #[cfg(feature = "puzzle")]
        Cli::Puzzle(mut args) => {
            let threads = threads(&mut args.resources);
            puzzle::run_on_cluster(&args, link, threads)
        }
    };
    exit::conclude(match is_first {
        true => result,
        false => result.map_err(|error| error.context(format!("rank {}", link.rank()))),
    })
    .into()
}

fn serve(args: &Args, link: &mut dyn Link, threads: NonZeroUsize) -> Result<Exit> {
    // Rank 0 reports what is wrong with the flags.
    if let Ok((_, request)) = args.plain_request() {
        solver(&args.resources, &Monitor::new(None))?.serve(link, threads, &request.options)?;
    }
    Ok(Exit::Solved)
}

fn coordinate(args: &Args, link: &mut dyn Link, threads: NonZeroUsize) -> Result<Exit> {
    let (reading, request) = args.plain_request()?;
    let options = &request.options;
    args.check_outputs()?;
    let entries = read_all(source::entries(&args.inputs, reading))?;
    let saving = Saving::start(args, options, &entries)?;
    let tasks = entries.iter().enumerate();
    let (places, boards): (Vec<_>, Vec<_>) = tasks
        .filter_map(|(place, entry)| Some((place, entry.as_ref().ok()?.board.clone())))
        .unzip();
    let total = Some(entries.len());
    let monitor = Monitor::new(total);
    let solver = solver(&args.resources, &monitor)?.with_checkpoint(saving.checkpoint());
    let format = Format::new(args, &request);
    let mut results = Results {
        format,
        printer: Printer::new(format, &monitor)?,
        entries: entries.into_iter().enumerate().peekable(),
    };
    let mut printed = results.print_invalid();
    let linked = solver.coordinate(link, threads, &boards, options, &mut |event| match event {
        Event::Progress(board, progress) => monitor.update(places[board], &progress),
        Event::Done(_, result) if printed.is_ok() => {
            printed = results.print(result).inspect_err(|_| interrupt::raise());
        }
        Event::Done(..) => {}
        Event::Trouble(rank, reason) => monitor.note(format_args!(
            "note: rank {rank} cannot help with the boards of others: {reason}"
        )),
    });
    monitor.close();
    saving.finish()?;
    linked?;
    printed?;
    results.printer.finish(total)
}

/// Puts the results back among the entries that were no boards.
struct Results<'a> {
    format: Format<'a>,
    printer: Printer<'a>,
    entries: Peekable<Enumerate<vec::IntoIter<Entry>>>,
}

impl Results<'_> {
    /// Prints the result of the next board.
    fn print(&mut self, result: Result<Box<Report>, Failure>) -> Result<()> {
        let Some((place, Ok(task))) = self.entries.next() else {
            return Err(anyhow!("there is a result without a board"));
        };
        let result = match result {
            Ok(report) => self.format.searched(task, (*report).into()),
            Err(error) => Err(Unanswered::new(&task, error.clone(), error.is_bad_request)),
        };
        self.printer.print(place, result)?;
        self.print_invalid()
    }

    /// Prints the entries up to the next board.
    fn print_invalid(&mut self) -> Result<()> {
        while let Some((place, Err(message))) = self.entries.next_if(|next| next.1.is_err()) {
            self.printer
                .print(place, Err(Unanswered::Invalid(message)))?;
        }
        Ok(())
    }
}
