//! `deepen knight`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use deepen_knight::{Answer, Board, Count, Impossible, Solver, Square, Tour};
use deepen_search::Stop;
use serde::Serialize;

use crate::exit::{Exit, bad_input};
use crate::limits::LimitArgs;
use crate::output::Output;
use crate::resources::ResourceArgs;

/// Find or count knight's tours
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  deepen knight 8x8 --from 3,4
  deepen knight 100x100 --closed --svg tour.svg
  deepen knight 5x5 --count")]
pub(crate) struct Args {
    /// The board, width first, such as 8x8
    #[arg(value_name = "WxH")]
    board: Board,
    /// The first square: column and row, from 0,0 at the top left [default: 0,0; with --count, all]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    from: Option<Square>,
    /// End one move from the first square
    #[arg(long)]
    closed: bool,
    /// Count the tours; each direction counts
    #[arg(long)]
    count: bool,
    /// Draw the tour in this file
    #[arg(long, value_name = "FILE", conflicts_with = "count", value_parser = crate::output::svg_path())]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

struct Pairs<'a>(&'a Tour);

impl Serialize for Pairs<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.squares().map(|square| [square.x, square.y]))
    }
}

#[derive(Default, Serialize)]
struct Record<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    /// What a stopped count has found so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    closed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tour: Option<Pairs<'a>>,
    #[serde(skip)]
    exit: Exit,
}

impl Record<'_> {
    fn solved() -> Self {
        Self {
            status: "solved",
            ..Self::default()
        }
    }

    fn impossible(reason: Impossible) -> Self {
        Self {
            status: "impossible",
            reason: Some(reason.to_string()),
            exit: Exit::NoSolution,
            ..Self::default()
        }
    }

    fn stopped(stop: Stop) -> Self {
        Self {
            status: "stopped",
            reason: Some(stop.to_string()),
            exit: Exit::Stopped,
            ..Self::default()
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let memory = usize::try_from(args.resources.memory()).ok();
    let mut solver = Solver::new(args.board)
        .closed(args.closed)
        .limits(args.limits.limits().max_memory(memory));
    if let Some(start) = args.from {
        solver = solver.start(start).map_err(bad_input)?;
    }
    if args.count {
        return count(&args, &solver);
    }
    match solver.solve() {
        Answer::Found(tour) => show(&args, &tour),
        Answer::Impossible(why) => print(
            &args,
            &Record::impossible(why),
            format!("Impossible: {why}."),
        ),
        Answer::Stopped(why) => print(&args, &Record::stopped(why), format!("Stopped: {why}.")),
    }
}

fn show(args: &Args, tour: &Tour) -> Result<Exit> {
    let record = Record {
        closed: Some(tour.is_closed()),
        tour: Some(Pairs(tour)),
        ..Record::solved()
    };
    if let Some(path) = &args.svg {
        Output::new().save(path, tour.svg())?;
    }
    print(args, &record, tour)
}

fn count(args: &Args, solver: &Solver) -> Result<Exit> {
    let tours = match args.from {
        _ if args.closed => format!("directed closed tours of {}", args.board),
        Some(start) => format!("tours of {} from {start}", args.board),
        None => format!("tours of {}, from all squares together", args.board),
    };
    let (record, text) = match solver.count() {
        Count::Exactly(count) => (
            Record {
                count: Some(count),
                ..Record::solved()
            },
            format!("{count} {tours}"),
        ),
        Count::Impossible(why) => (
            Record {
                count: Some(0),
                ..Record::impossible(why)
            },
            format!("0 {tours}: {why}"),
        ),
        Count::AtLeast(count, why) => (
            Record {
                at_least: Some(count),
                ..Record::stopped(why)
            },
            format!("Stopped: {why}. There are at least {count} {tours}."),
        ),
    };
    print(args, &record, text)
}

/// Prints as it goes, for a tour's text is many times larger than the tour.
fn print(args: &Args, record: &Record, text: impl Display) -> Result<Exit> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = if args.json {
        serde_json::to_writer(&mut out, record).map_err(io::Error::from)
    } else {
        write!(out, "{text}")
    };
    let finished = written
        .and_then(|()| writeln!(out))
        .and_then(|()| out.flush());
    finished.context("cannot write to standard output")?;
    Ok(record.exit)
}
