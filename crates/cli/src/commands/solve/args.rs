//! The flags of `deepen solve`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deepen_board::Extra;
use deepen_solver::{Engine, Heuristic, Options, Want};

use crate::exit::bad_input;
use crate::limits::{LimitArgs, parse_share};
use crate::output::check_distinct;
use crate::resources::ResourceArgs;
use crate::tiles::args::{CostArgs, NotationArgs, PuzzleArgs, one_of};
use crate::tiles::solvers::{Request, tile_trace};
use crate::tiles::source::Reading;
use crate::trace::TraceArgs;

const EXAMPLES: &str = "Examples:
  deepen solve 123406758
  deepen solve '1 2 3/4 0 6/7 5 8' --show
  deepen solve 'R A T/E 0 Y' --goal 'A T ?/? ? ?'
  deepen solve --goal blank-first --json boards.txt
  deepen solve '8 6 7/2 5 4/3 0 1' --count
  deepen solve '4 1 3/7 2 5/0 8 6' --engine astar --heuristic manhattan --trace tree.dot
  deepen random --size 10x10 | deepen solve --fast --svg solution.svg

Exit code, the highest that applies: 0 all solved; 1 unsolvable; 2 bad input or usage;
3 stopped by a limit or Ctrl-C; 4 any other failure.

Environment: DEEPEN_CACHE_DIR is where tables are kept; DEEPEN_SIMD=avx512|avx2|neon|scalar
forces an instruction set.";

/// Solve sliding puzzles in the fewest moves
///
/// Boards may be any size up to 100x100. One of over 25 cells gets ten seconds unless --timeout
/// says otherwise, and then the best solution known is printed as not proved.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Boards such as '1 2 3/4 0 6/7 5 8', files of boards, or - for standard input (the default)
    #[arg(value_name = "BOARD|FILE", value_hint = ValueHint::FilePath)]
    pub(super) inputs: Vec<OsString>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// What a number beside a board is; needed only where a line reads both ways
    #[arg(long, value_parser = PossibleValuesParser::new(["index", "length"]).map(extra))]
    extra: Option<Extra>,
    #[command(flatten)]
    costs: CostArgs,

    /// Give a short solution at once, without the proof that it is the shortest. With --timeout,
    /// keep shortening it for that long
    #[arg(long, conflicts_with_all = ["all", "count", "trace"], help_heading = "Search")]
    fast: bool,
    /// Stop once a solution is proved to be within this share of the optimum, such as 10%
    #[arg(long, value_name = "SHARE", value_parser = parse_share, help_heading = "Search")]
    #[arg(conflicts_with_all = ["fast", "all", "count", "trace"])]
    within: Option<f64>,
    /// List every optimal solution
    #[arg(long, help_heading = "Search")]
    all: bool,
    /// Count the optimal solutions
    #[arg(long, help_heading = "Search")]
    count: bool,
    /// The algorithm; auto is the fastest, and the others are for comparison
    #[arg(long, default_value_t, ignore_case = true, help_heading = "Search")]
    #[arg(value_parser = one_of::<Engine>(Engine::ALL.iter().map(|engine| engine.name())))]
    engine: Engine,
    /// The lower bound: auto, none, misplaced, manhattan, linear-conflict, pdb, or pdb:1,2,3/4,5,6/7,8
    #[arg(long, default_value_t, help_heading = "Search")]
    heuristic: Heuristic,

    /// Print a JSON object for each board, one a line
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
    /// Print a row of CSV for each board
    #[arg(long, conflicts_with_all = ["json", "show", "all"], help_heading = "Output")]
    pub(super) csv: bool,
    #[command(flatten, next_help_heading = "Output")]
    pub(super) notation: NotationArgs,
    /// Draw the board after each move
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    pub(super) show: bool,
    /// Write the first board's solution as an animated picture
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = crate::output::svg_path())]
    pub(super) svg: Option<PathBuf>,
    #[command(flatten)]
    pub(super) trace: TraceArgs,

    /// Look for no solution longer than this; the limit of dls
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "weights",
        help_heading = "Limits"
    )]
    max_depth: Option<u32>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Save progress in this file as the search goes on, and resume from it
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "trace",
        help_heading = "Limits"
    )]
    pub(super) checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub(super) resources: ResourceArgs,
}

fn extra(name: String) -> Extra {
    if name == "index" {
        Extra::Index
    } else {
        Extra::Length
    }
}

impl Args {
    /// Refuses a run that would write two of its outputs to the same file.
    pub(super) fn check_outputs(&self) -> Result<()> {
        check_distinct([&self.svg, &self.trace.path, &self.checkpoint])
    }

    pub(super) fn reading(&self, request: &Request) -> Reading {
        self.puzzle.reading(&request.goal, self.extra)
    }

    /// How to read and what to ask, where only the plain puzzle can be solved.
    pub(super) fn plain_request(&self) -> Result<(Reading, Request)> {
        let reading = Reading::plain(self.puzzle.board_size()?, self.extra);
        match self.request()? {
            request if request.weights.is_none() => Ok((reading, request)),
            _ => Err(bad_input(
                "only `deepen solve` and `deepen check` take --weights",
            )),
        }
    }

    /// What is asked for the first board. The others have no trace.
    pub(super) fn request(&self) -> Result<Request> {
        let options = Options {
            metric: self.costs.metric.metric,
            within: self.within,
            want: match (self.all, self.count) {
                (true, _) => Want::All,
                (false, true) => Want::Count,
                (false, false) => Want::First,
            },
            fast: self.fast,
            limits: self.limits.without_listening(),
            max_depth: self.max_depth,
            engine: self.engine,
            heuristic: self.heuristic.clone(),
            // A pass that is split, even for one thread, is not the textbook's node for node.
            parallel: self.engine == Engine::Auto
                || self.resources.threads != Some(NonZeroUsize::MIN),
            trace: self.trace.form().map(tile_trace),
            ..Options::default()
        };
        options.validate().map_err(bad_input)?;
        Ok(Request::new(
            self.puzzle.any_goal()?,
            self.costs.weights()?,
            options,
        ))
    }
}
