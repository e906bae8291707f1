//! `deepen knight`.

use std::path::PathBuf;

use anyhow::Result;
use deepen_knight::{Answer, Board, Count, Impossible, Solver, Square};
use deepen_search::Stop;
use serde::Serialize;

use crate::exit::{Exit, bad_input};
use crate::limits::LimitArgs;
use crate::output::{Output, write_file};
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
    #[arg(long, value_name = "X,Y")]
    from: Option<Square>,
    /// End one move from the first square
    #[arg(long)]
    closed: bool,
    /// Count the tours; each direction counts
    #[arg(long)]
    count: bool,
    /// Draw the tour in this file
    #[arg(long, value_name = "FILE", conflicts_with = "count")]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

#[derive(Default, Serialize)]
struct Record {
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
    tour: Option<Vec<[u32; 2]>>,
    #[serde(skip)]
    exit: Exit,
}

impl Record {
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
    let mut solver = Solver::new(args.board)
        .closed(args.closed)
        .limits(args.limits.limits());
    if let Some(start) = args.from {
        solver = solver.start(start).map_err(bad_input)?;
    }
    let output = Output::new();
    let exit = if args.count {
        count(&args, &solver, &output)
    } else {
        find(&args, &solver, &output)
    }?;
    output.finish()?;
    Ok(exit)
}

fn find(args: &Args, solver: &Solver, output: &Output) -> Result<Exit> {
    let tour = match solver.solve() {
        Answer::Found(tour) => tour,
        Answer::Impossible(why) => {
            return print(
                args,
                output,
                &Record::impossible(why),
                format_args!("Impossible: {why}."),
            );
        }
        Answer::Stopped(why) => {
            return print(
                args,
                output,
                &Record::stopped(why),
                format_args!("Stopped: {why}."),
            );
        }
    };
    if let Some(path) = &args.svg {
        write_file(path, tour.svg().to_string())?;
    }
    let squares = args.json.then(|| {
        tour.squares()
            .iter()
            .map(|square| [square.x, square.y])
            .collect()
    });
    print(
        args,
        output,
        &Record {
            closed: Some(tour.is_closed()),
            tour: squares,
            ..Record::solved()
        },
        &tour,
    )
}

fn count(args: &Args, solver: &Solver, output: &Output) -> Result<Exit> {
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
    print(args, output, &record, text)
}

fn print(
    args: &Args,
    output: &Output,
    record: &Record,
    text: impl std::fmt::Display,
) -> Result<Exit> {
    if args.json {
        output.json(record)
    } else {
        output.line(text)
    }?;
    Ok(record.exit)
}
