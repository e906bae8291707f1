//! `deepen solve`.

mod args;
mod checkpoint;
pub(crate) mod cluster;
mod printer;
mod result;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::Result;
use deepen_solver::{Context, Engine, Heuristic, Progress};
use deepen_suite::{Batch, Place, catch_panic};

pub(crate) use self::args::Args;
use self::checkpoint::Saving;
use self::printer::Printer;
use self::result::{EntryResult, Format};
use crate::exit::{Exit, bad_input, note};
use crate::interrupt;
use crate::progress::Monitor;
use crate::tiles::solvers::{ONLY_PLAIN, Request, Solvers, Unanswered};
use crate::tiles::source::{self, Entries, Entry};

/// The default search takes well under a millisecond for a board of up to this many cells.
const INSTANT_CELLS: usize = 9;

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let request = &args.request()?;
    args.check_outputs()?;
    args.resources.start_threads()?;
    let (entries, saving) = open(args, request)?;
    let total = length(&entries);
    let monitor = Monitor::new(total);
    let solvers = Solvers::new(&args.resources, &monitor, saving.checkpoint())?;
    let format = Format::new(args, request);
    let mut printer = Printer::new(format, &monitor)?;
    let mut untraced = request.clone();
    untraced.options.trace = None;
    let work = |entry, place: Place| {
        let request = if place.index == 0 { request } else { &untraced };
        catch_panic(|| solve(&solvers, entry, place, request, &monitor, format))
            .unwrap_or_else(|panic| Err(Unanswered::Failed(panic.into())))
    };
    let batch = Batch::new().until(&interrupt::is_raised);
    let delivered = batch.run(entries, work, |done| {
        printer
            .print(done.index, done.value)
            .inspect_err(|_| interrupt::raise())
    });
    monitor.close();
    saving.finish()?;
    delivered?;
    printer.finish(total)
}

/// The input and its checkpoint, with Ctrl-C made a limit.
fn open<'a>(args: &'a Args, request: &Request) -> Result<(Entries, Saving<'a>)> {
    let options = &request.options;
    if args.inputs.is_empty() && io::stdin().is_terminal() {
        note("Type boards such as 1 2 3/4 0 6/7 5 8, one a line, and end with Ctrl-D.");
    }
    let mut entries = source::entries(&args.inputs, args.reading(request)).peekable();
    let is_small = |entry: &Entry| {
        entry
            .iter()
            .all(|task| task.board.size().cells() <= INSTANT_CELLS)
    };
    // Listening takes a thread, which costs more than the search for an 8-puzzle.
    let is_instant = options.engine == Engine::Auto
        && options.heuristic == Heuristic::Auto
        && length(&entries) == Some(1)
        && entries.peek().is_some_and(is_small);
    if !is_instant {
        interrupt::listen();
    }
    if args.checkpoint.is_none() {
        return Ok((Box::new(entries), Saving::default()));
    }
    if !request.is_plain() {
        return Err(bad_input(format_args!("--checkpoint {ONLY_PLAIN}")));
    }
    // A checkpoint belongs to the whole input.
    let whole = read_all(entries)?;
    let saving = Saving::start(args, options, &whole)?;
    Ok((Box::new(whole.into_iter()), saving))
}

fn length(entries: &impl Iterator) -> Option<usize> {
    let (least, most) = entries.size_hint();
    most.filter(|&most| most == least)
}

fn read_all(entries: impl Iterator<Item = Entry>) -> Result<Vec<Entry>> {
    let whole = entries.collect();
    match interrupt::is_raised() {
        true => Err(bad_input("interrupted before the end of the input")),
        false => Ok(whole),
    }
}

/// Solves a board and words the result, as that too is work that threads can share.
fn solve(
    solvers: &Solvers,
    entry: Entry,
    place: Place,
    request: &Request,
    monitor: &Arc<Monitor>,
    format: Format<'_>,
) -> EntryResult {
    let task = entry.map_err(Unanswered::Invalid)?;
    let on_progress = |progress: &Progress| monitor.update(place.index, progress);
    let context = Context {
        // Boards before the last may still be waiting for the same tables as it is.
        waiting: place.waiting.max(place.index.min(1)),
        on_progress: Some(&on_progress),
    };
    let report = solvers.solve(&task, request, context)?;
    format.searched(task, report)
}
