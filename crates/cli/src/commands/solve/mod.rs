//! `deepen solve`.

mod args;
mod checkpoint;
pub(crate) mod cluster;
mod printer;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::Result;
use deepen_solver::{Context, Options, Progress, Solver};
use deepen_suite::{Batch, Place};

pub(crate) use self::args::Args;
use self::checkpoint::Saving;
use self::printer::{Answer, Format, Printer};
use crate::exit::{Exit, note};
use crate::interrupt;
use crate::tiles::progress::Monitor;
use crate::tiles::solver;
use crate::tiles::source::{self, Entry};

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let first = args.options()?;
    let rest = Options {
        trace: None,
        ..first.clone()
    };
    args.resources.start_threads()?;
    if args.inputs.is_empty() && io::stdin().is_terminal() {
        note("Type boards such as 1 2 3/4 0 6/7 5 8, one a line, and end with Ctrl-D.");
    }
    let mut entries = source::entries(&args.inputs, args.layout()?);
    let mut saving = Saving::default();
    if args.checkpoint.is_some() {
        // A checkpoint belongs to the whole input.
        let whole: Vec<_> = entries.collect();
        saving = Saving::start(args, &first, &whole)?;
        entries = Box::new(whole.into_iter());
    }
    let total = match entries.size_hint() {
        (least, Some(most)) if least == most => Some(most),
        _ => None,
    };
    let monitor = Monitor::new(total);
    let solver = solver(&args.resources, &monitor)?.with_checkpoint(saving.checkpoint());
    let format = Format {
        args,
        options: &first,
    };
    let mut printer = Printer::new(format, &monitor);
    let work = |entry, place: Place| {
        let options = if place.index == 0 { &first } else { &rest };
        interrupt::working(|| answer(&solver, entry, place, options, &monitor, format))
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

/// Solves a board and words the result, as that too is work that threads can share.
fn answer(
    solver: &Solver,
    entry: Entry,
    place: Place,
    options: &Options,
    monitor: &Arc<Monitor>,
    format: Format<'_>,
) -> Result<Answer> {
    let task = match entry {
        Ok(task) => task,
        Err(message) => return Ok(Answer::Invalid(message)),
    };
    let on_progress = |progress: &Progress| monitor.update(place.index, progress);
    let context = Context {
        waiting: place.waiting,
        on_progress: Some(&on_progress),
    };
    match solver.solve_with(&task.board, options, context) {
        Ok(report) => format.answer(task, report),
        Err(error) if error.is_bad_request() => {
            Ok(Answer::Invalid(format!("{}: {error}", task.origin)))
        }
        Err(error) => Err(anyhow::Error::new(error).context(task.origin)),
    }
}
