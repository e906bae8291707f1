//! `deepen puzzle`.

mod args;
pub(crate) mod json;
mod printer;
mod report;
mod show;
pub(crate) mod source;

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::Result;
use deepen_permutation::{ClusterJob, Options, SolveError, Solver};
use deepen_runs::cluster::{self, Event, Link};
use deepen_runs::{Batch, Checkpoint, Input, Place, catch_panic};
use deepen_search::{Progress, Stop};
use deepen_tables::TableError;

use self::args::solver;
pub(crate) use self::args::{Args, VariantArgs};
use self::printer::{Outcome, Printer};
use self::report::Format;
use self::source::{Entries, Entry};
use super::invalid::reported;
use crate::exit::{Exit, bad_input, note};
use crate::limits::advice;
use crate::output::Output;
use crate::progress::Monitor;
use crate::resources::ResourceArgs;
use crate::{checkpoint, interrupt};

/// The other ranks of a cluster, and the threads of this one.
type Ranks<'a> = (&'a mut dyn Link, NonZeroUsize);

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.resources.start_threads()?;
    lead(args, None)
}

/// Runs as one rank of a cluster. Rank 0 reads the input and prints.
pub(crate) fn run_on_cluster(
    args: &Args,
    link: &mut dyn Link,
    threads: NonZeroUsize,
) -> Result<Exit> {
    if link.rank() == 0 {
        return lead(args, Some((link, threads)));
    }
    // Rank 0 reports what is wrong with the arguments.
    let puzzle = args.variant.puzzle(&args.definition, &args.goal, false);
    if let Ok(solver) =
        puzzle.and_then(|it| solver(it, args.metric, &args.resources, &Monitor::new(None)))
    {
        cluster::serve(
            &job(args, &solver, None),
            link,
            threads,
            &interrupt::handle(),
        )?;
    }
    Ok(Exit::Solved)
}

/// `deepen tables build --puzzle`. Returns false if it was interrupted.
pub(super) fn build_tables(
    definition: &OsStr,
    metric: &str,
    variant: &VariantArgs,
    resources: &ResourceArgs,
    monitor: &Arc<Monitor>,
) -> Result<bool> {
    let metric = metric.parse().map_err(bad_input)?;
    let solver = solver(
        variant.puzzle(definition, &[], true)?,
        metric,
        resources,
        monitor,
    )?;
    match solver.build_tables(&interrupt::handle()) {
        Err(SolveError::Table(TableError::Cancelled)) => Ok(false),
        built => Ok(built.map(|()| true)?),
    }
}

/// Reads the input, has it solved here or on `ranks`, and prints.
fn lead(args: &Args, ranks: Option<Ranks<'_>>) -> Result<Exit> {
    let output = &Output::new();
    let puzzle = &reported(
        args.variant.puzzle(&args.definition, &args.goal, true),
        args.json,
        output,
    )?;
    interrupt::listen();
    if args.inputs.is_empty() && !args.census && io::stdin().is_terminal() {
        note("Type scrambles or positions, one a line, and end with Ctrl-D.");
    }
    let mut whole = Vec::new();
    let mut entries: Entries<'_> = match args.census {
        true => Box::new(std::iter::empty()),
        false => source::entries(puzzle, &args.inputs),
    };
    // A checkpoint belongs to the whole input, and a cluster shares it out.
    if args.checkpoint.is_some() || ranks.is_some() {
        whole.extend(entries);
        if interrupt::is_raised() {
            return Err(bad_input("interrupted before the end of the input"));
        }
        entries = Box::new(whole.iter().cloned());
    }
    let total = entries
        .size_hint()
        .1
        .filter(|&most| most == entries.size_hint().0);
    let monitor = &Monitor::new(total);
    let solver = &reported(
        solver(puzzle.clone(), args.metric, &args.resources, monitor),
        args.json,
        output,
    )?;
    let format = &Format::new(args, solver);
    if args.census {
        return census(format, output);
    }
    let (kept, mut printer) = (
        open_checkpoint(format, &whole)?,
        Printer::new(args.json, output, monitor),
    );
    let work = |entry, place| catch_panic(|| solve(entry, place, format, kept.as_ref(), monitor))?;
    let delivered = match ranks {
        None => (Batch::new().until(&interrupt::is_raised))
            .run(entries, work, |done| printer.print(done.index, done.value)),
        Some(ranks) => coordinate(
            ranks,
            &job(args, solver, kept.as_ref()),
            &whole,
            format,
            monitor,
            &mut printer,
        ),
    };
    monitor.close();
    if let Some((path, kept)) = args.checkpoint.as_ref().zip(kept) {
        checkpoint::saved(path, kept.save())?;
    }
    delivered?;
    printer.finish(total)
}

fn open_checkpoint(format: &Format<'_>, entries: &[Entry]) -> Result<Option<Checkpoint>> {
    let mut positions = source::positions(entries).peekable();
    // A mistyped file name must not leave a checkpoint that the right command would refuse.
    let (Some(path), Some(_)) = (&format.args.checkpoint, positions.peek()) else {
        return Ok(None);
    };
    let texts = positions.map(|it| format.solver.puzzle().format_position(it));
    let input = Input::new(texts, &format.goal, format.solver.fingerprint());
    checkpoint::open(path, |on_failure| Checkpoint::open(path, input, on_failure)).map(Some)
}

fn census(format: &Format<'_>, output: &Output) -> Result<Exit> {
    let Format { args, solver, .. } = format;
    let census = solver.census(args.max_depth, &args.limits.limits());
    output.write(|bytes| format.census(&census, bytes))?;
    output.finish()?;
    match census.stop {
        None | Some(Stop::Ceiling) => Ok(Exit::Solved),
        Some(stop) => {
            note(format_args!(
                "note: the census is not complete: {}",
                advice(stop)
            ));
            Ok(Exit::Stopped)
        }
    }
}

/// Solves a position and words the result, as that too is work that threads can share.
fn solve(
    entry: Entry,
    place: Place,
    format: &Format<'_>,
    checkpoint: Option<&Checkpoint>,
    monitor: &Arc<Monitor>,
) -> Result<Outcome> {
    let (args, scramble) = match entry {
        Ok(scramble) => (format.args, scramble),
        Err(message) => return Ok(Outcome::Invalid(message)),
    };
    let on_progress = |progress: &Progress<u32>| monitor.update(place.index, progress);
    let options = Options {
        want: args.want(),
        limits: args.limits.without_listening(),
        max_depth: args.max_depth,
        single_threaded: false,
        // Positions before the last may still be waiting for the same tables as it is.
        waiting: place.waiting.max(place.index.min(1)),
        on_progress: Some(&on_progress),
        checkpoint,
    };
    format.outcome(
        &scramble,
        &format.solver.solve_with(&scramble.position, &options)?,
    )
}

fn job<'a>(args: &Args, solver: &'a Solver, checkpoint: Option<&'a Checkpoint>) -> ClusterJob<'a> {
    ClusterJob {
        solver,
        want: args.want(),
        limits: args.limits.without_listening(),
        max_depth: args.max_depth,
        checkpoint,
    }
}

/// The part of rank 0: shares the positions out, and prints their results among the other entries.
fn coordinate(
    (link, threads): Ranks<'_>,
    job: &ClusterJob<'_>,
    entries: &[Entry],
    format: &Format<'_>,
    monitor: &Arc<Monitor>,
    printer: &mut Printer<'_>,
) -> Result<()> {
    let scrambles = Vec::from_iter(
        (0..)
            .zip(entries)
            .filter_map(|(place, entry)| Some((place, entry.as_ref().ok()?))),
    );
    let mut invalid = (0..)
        .zip(entries)
        .filter_map(|(place, entry)| Some((place, entry.as_ref().err()?)))
        .peekable();
    let mut print_invalid = |printer: &mut Printer<'_>, before: usize| {
        let mut due = std::iter::from_fn(|| invalid.next_if(|it| it.0 < before));
        due.try_for_each(|(place, message)| {
            printer.print(place, Ok(Outcome::Invalid(message.clone())))
        })
    };
    let (positions, mut printed) = (Vec::from_iter(source::positions(entries).cloned()), Ok(()));
    cluster::coordinate(
        job,
        link,
        threads,
        &interrupt::handle(),
        &positions,
        &mut |event| match event {
            Event::Progress(number, progress) => monitor.update(scrambles[number].0, &progress),
            Event::Done(number, report) if printed.is_ok() => {
                let (place, scramble) = scrambles[number];
                let outcome = report
                    .map_err(Into::into)
                    .and_then(|it| format.outcome(scramble, &it));
                printed =
                    print_invalid(printer, place).and_then(|()| printer.print(place, outcome));
            }
            Event::Done(..) => {}
            Event::Trouble(rank, reason) => monitor.note(format_args!(
                "note: rank {rank} cannot help the others: {reason}"
            )),
        },
    )?;
    printed.and_then(|()| print_invalid(printer, usize::MAX))
}
