//! `deepen sudoku`.

use std::fmt::{self, Display};
use std::io::{BufReader, Cursor, Read};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::Result;
use deepen_sudoku::{Entry, Grid, ReadError, Reader, Solver};
use deepen_suite::{Batch, catch_panic};
use serde::Serialize;

use super::invalid::reported;
use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::limits::{LimitArgs, interrupted};
use crate::output::Output;
use crate::resources::ResourceArgs;

/// A puzzle takes about as long as handing it to a thread, so they go in parcels of this many.
const PARCEL: u64 = 64;
/// The memory for one more puzzle in each parcel, as a batch holds a few thousand parcels.
const BYTES_PER_PLACE: u64 = 1 << 19;
/// With this much text at hand, the next puzzle can be read without waiting for more.
const AT_HAND: usize = 2 << 10;
/// How many finished parcels may wait behind a slow one.
const WINDOW: usize = 2048;

/// Solve, count and rate Sudoku puzzles
///
/// A puzzle is a line of 81 cells, or a grid of nine lines with or without rules. An empty cell is
/// . or 0, and labels and # comments are skipped. Each puzzle gets one line of output.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A file of puzzles, - for standard input, or one puzzle
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    /// Count every solution
    #[arg(long)]
    count: bool,
    /// Rate each puzzle by the fewest guesses that it needs
    #[arg(long)]
    rate: bool,
    /// Print solutions as grids
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let output = Output::new();
    let (name, input) = reported(open(&args.file), args.json, &output)?;
    let solver = solver()?.limits(args.limits.limits());
    let (size, mut worst) = (parcel_size(&args), None);
    let mut reader = Reader::new(BufReader::with_capacity(256 << 10, input));
    // Ctrl-C cuts the input short, which is no fault of the last puzzle.
    let parcels = iter::from_fn(|| next_parcel(&mut reader, size).filter(|_| !interrupted()));
    let answer = |entry: Result<Entry, ReadError>| match entry {
        Ok(entry) => catch_panic(|| Record::solving(&entry.grid, &solver, &args))
            .unwrap_or_else(|panic| Record::error(Status::Failed, panic.to_string())),
        Err(error) => Record::error(Status::Invalid, format!("{name}: {error}")),
    };
    Batch::new().window(WINDOW).until(&interrupted).run(
        parcels,
        |entries, _| Vec::from_iter(entries.into_iter().map(answer)),
        |done| {
            done.value.iter().try_for_each(|record| {
                worst = worst.max(Some(record.status.exit()));
                record.print(&args, &output)
            })
        },
    )?;
    output.finish()?;
    if interrupted() {
        return Ok(Exit::Stopped);
    }
    let exit = worst.ok_or_else(|| bad_input(format_args!("{name} holds no puzzle")));
    reported(exit, args.json, &output)
}

/// Counts go one by one, as any of them may be slow.
fn parcel_size(args: &Args) -> usize {
    if args.count {
        return 1;
    }
    (args.resources.memory() / BYTES_PER_PLACE).clamp(1, PARCEL) as usize
}

/// Up to `size` puzzles, but none that might be slow to arrive and so hold back the others.
fn next_parcel(
    reader: &mut Reader<BufReader<impl Read>>,
    size: usize,
) -> Option<Vec<Result<Entry, ReadError>>> {
    let mut parcel = vec![reader.next()?];
    while parcel.len() < size
        && reader.get_ref().buffer().len() >= AT_HAND
        && let Some(entry) = reader.next()
    {
        parcel.push(entry);
    }
    Some(parcel)
}

fn solver() -> Result<Solver> {
    match std::env::var("DEEPEN_SIMD") {
        Ok(name) if !name.is_empty() => (Solver::new().instruction_set(&name)).ok_or_else(|| {
            bad_input(format_args!(
                "DEEPEN_SIMD: this processor has no instruction set `{name}`"
            ))
        }),
        _ => Ok(Solver::new()),
    }
}

/// The input, and its name for messages.
fn open(argument: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    let text = argument.to_string_lossy();
    let cells = text
        .chars()
        .filter(|&c| c.is_ascii_digit() || c == '.')
        .count();
    if cells > 60 && !argument.exists() {
        return Ok((
            "the argument".into(),
            Box::new(Cursor::new(text.into_owned())),
        ));
    }
    let input = Input::open(argument)?;
    Ok((input.name().into(), Box::new(input)))
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    #[default]
    Solved,
    Unsolvable,
    Invalid,
    Stopped,
    Failed,
}

impl Status {
    fn exit(self) -> Exit {
        match self {
            Self::Solved => Exit::Solved,
            Self::Unsolvable => Exit::NoSolution,
            Self::Invalid => Exit::BadInput,
            Self::Stopped => Exit::Stopped,
            Self::Failed => Exit::Failure,
        }
    }
}

struct Digits(Grid);

impl Serialize for Digits {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Default, Serialize)]
struct Record {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Digits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<u64>,
    /// What a stopped count has found so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guesses: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Record {
    fn error(status: Status, error: String) -> Self {
        Self {
            status,
            error: Some(error),
            ..Self::default()
        }
    }

    fn solving(puzzle: &Grid, solver: &Solver, args: &Args) -> Self {
        let answer = if args.count {
            solver.count(puzzle)
        } else {
            solver.solve(puzzle)
        };
        let rating = if args.rate && answer.unique == Some(true) {
            solver.rate(puzzle)
        } else {
            Ok(None)
        };
        let status = match answer.solution {
            _ if answer.stop.is_some() || rating.is_err() => Status::Stopped,
            Some(_) => Status::Solved,
            None => Status::Unsolvable,
        };
        let found = args.count.then_some(answer.solutions);
        Self {
            status,
            solution: answer.solution.map(Digits),
            unique: answer.unique,
            solutions: found.filter(|_| answer.stop.is_none()),
            at_least: found.filter(|_| answer.stop.is_some()),
            guesses: rating.unwrap_or_default(),
            error: None,
        }
    }

    fn print(&self, args: &Args, output: &Output) -> Result<()> {
        if args.json {
            return output.json(self);
        }
        if let Some(error) = &self.error {
            note(format_args!("error: {error}"));
        }
        match &self.solution {
            Some(Digits(grid)) if args.show => output.line(format_args!("{grid:#}\n{self}\n")),
            Some(Digits(grid)) => output.line(format_args!("{grid} {self}")),
            None => output.line(self),
        }
    }
}

/// The verdict in words.
impl Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status, self.solutions, self.at_least) {
            (Status::Invalid, ..) => f.write_str("invalid"),
            (Status::Failed, ..) => f.write_str("failed"),
            (Status::Unsolvable, ..) => f.write_str("no solution"),
            (Status::Stopped, _, Some(found)) => write!(f, "stopped; solutions so far: {found}"),
            (Status::Stopped, ..) => f.write_str("stopped"),
            (Status::Solved, Some(count @ 2..), _) => write!(f, "{count} solutions"),
            (Status::Solved, ..) if self.unique == Some(true) => f.write_str("unique"),
            (Status::Solved, ..) => f.write_str("many solutions"),
        }?;
        match self.guesses {
            Some(1) => f.write_str(", 1 guess"),
            Some(guesses) => write!(f, ", {guesses} guesses"),
            None => Ok(()),
        }
    }
}
