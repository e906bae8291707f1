//! `deepen random`.

pub(crate) mod depth;

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use deepen_board::{Board, RandomBoards};
use serde_json::json;

use self::depth::AtDepth;
use crate::exit::Exit;
use crate::limits::{LimitArgs, parse_count};
use crate::output::Output;
use crate::progress::Monitor;
use crate::resources::ResourceArgs;
use crate::tiles::args::{MetricArgs, PuzzleArgs};
use crate::tiles::solver;

/// Print random sliding puzzles that can be solved
#[derive(Debug, clap::Args)]
#[command(mut_arg("size", |size| size.help("Width x height [default: 4x4, or the goal's]")))]
#[command(after_help = "Examples:
  deepen random --size 4x4 --count 100 --seed 1 > boards.txt
  deepen random --size 3x3 --count 30 --depth 12
  deepen random --size 5x5 --scramble 60 | deepen solve")]
pub(crate) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// How many boards to print, one a line
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, value_parser = parse_count)]
    count: u64,
    /// The same seed gives the same boards on every machine [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make N random moves from the goal, instead of drawing from all boards alike
    #[arg(long, value_name = "N")]
    scramble: Option<usize>,
    /// Print distinct boards whose optimal solution has exactly N moves
    #[arg(long, value_name = "N", conflicts_with = "scramble")]
    depth: Option<u32>,
    #[command(flatten)]
    metric: MetricArgs,
    /// Print a JSON object for each board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let goal = args.puzzle.goal_board()?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let output = Output::new();
    let print = |board: Board| {
        if args.json {
            output.json(&json!({ "board": board.to_string(), "goal": goal.to_string() }))
        } else if board.size().is_square() {
            // A flat list is what other solvers read, and it is ambiguous only for other shapes.
            output.line(board.to_string().replace('/', " "))
        } else {
            output.line(board)
        }
    };
    let exit = if let Some(depth) = args.depth {
        args.resources.start_threads()?;
        let monitor = Monitor::new(None);
        let boards = AtDepth {
            solver: &solver(&args.resources, &monitor)?,
            goal: &goal,
            depth,
            metric: args.metric.metric,
            limits: args.limits.limits(),
            seed,
        };
        let found = boards.find(args.count, print);
        monitor.close();
        output.finish()?;
        boards.conclude(found?, args.count)
    } else {
        let boards = match args.scramble {
            Some(moves) => RandomBoards::scrambled(&goal, moves, seed),
            None => RandomBoards::uniform(&goal, seed),
        };
        (0..args.count)
            .zip(boards)
            .try_for_each(|(_, board)| print(board))?;
        Exit::Solved
    };
    output.finish().map(|()| exit)
}
