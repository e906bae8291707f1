//! The flags of `deepen puzzle`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser as _};
use deepen_permutation::{Metric, Puzzle, SolveError, Solver, Want};
use deepen_tables::Store;

use super::source;
use crate::exit::{bad_input, note};
use crate::input::Input;
use crate::limits::{LimitArgs, parse_share};
use crate::progress::Monitor;
use crate::resources::ResourceArgs;

const EXAMPLES: &str = "Examples:
  deepen puzzle 3x3x3 \"R U R' F2 D\" --show
  deepen puzzle 3x3x3 --fast DRLUUBFBRBLURRLRUBLRDDFDLFUFUFFDBRDUBRUFLLFDDBFLUBLRBD
  deepen puzzle 3x3x3 --moves R,U --all \"R U R' U R U2 R'\"
  deepen puzzle pancake:8 '3 1 8 5 2 7 4 6'
  deepen puzzle skewb --census
  deepen puzzle megaminx.tws scrambles.scr --json --timeout 10s

Exit code, the highest that applies: 0 all solved; 1 unsolvable; 2 bad input or usage;
3 stopped by a limit or Ctrl-C; 4 any other failure.";

/// Solve Rubik's cube, or any permutation puzzle that a file describes
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// 2x2x2, 3x3x3, pyraminx, skewb, pancake:N, topspin:N,K, loopover:WxH, or a file: .tws,
    /// KPuzzle JSON or plain generators
    #[arg(value_hint = ValueHint::FilePath)]
    pub(super) definition: OsString,
    /// Moves, a list of pieces, a cube's facelet letters, a file of those, a .scr file, or - for
    /// standard input (the default)
    #[arg(value_name = "SCRAMBLE|FILE", value_hint = ValueHint::FilePath)]
    pub(super) inputs: Vec<OsString>,
    /// What counts as one move: any power of a move (htm), or only a move and its inverse (qtm)
    #[arg(long, default_value = "htm", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["htm", "qtm"]).try_map(|it| it.parse::<Metric>()))]
    pub(super) metric: Metric,
    #[command(flatten)]
    pub(super) variant: VariantArgs,
    /// Solve to this position, or to any of those in this file; may be given several times
    #[arg(long, value_name = "POSITION|FILE")]
    pub(super) goal: Vec<OsString>,

    /// Give a short solution at once, without the proof that it is the shortest
    #[arg(long, conflicts_with_all = ["listing", "within"], help_heading = "Search")]
    fast: bool,
    /// Stop once a solution is proved to be within this share of the optimum, such as 10%
    #[arg(long, value_name = "SHARE", value_parser = parse_share, conflicts_with = "listing", help_heading = "Search")]
    within: Option<f64>,
    #[command(flatten, next_help_heading = "Search")]
    listing: ListingArgs,
    /// With --all or --count, also take solutions of up to N moves more
    #[arg(long, value_name = "N", requires = "listing", help_heading = "Search")]
    pub(super) slack: Option<u32>,
    /// Count the positions at each distance from the goal, up to --max-depth
    #[arg(long, conflicts_with_all = ["inputs", "fast", "within", "listing", "show", "checkpoint"], help_heading = "Search")]
    pub(super) census: bool,

    /// Print a JSON object for each position, one a line
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
    /// Draw the position after each move: as a coloured net for 2x2x2 and 3x3x3
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    pub(super) show: bool,

    /// Look for no solution longer than this
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(super) max_depth: Option<u32>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    /// Save progress in this file as the search goes on, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Limits")]
    pub(super) checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) resources: ResourceArgs,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[group(id = "listing", multiple = true)]
struct ListingArgs {
    /// List every optimal solution
    #[arg(long)]
    all: bool,
    /// Count the optimal solutions
    #[arg(long)]
    count: bool,
}

/// The flags that make another puzzle of a definition, and so call for other tables.
#[derive(Debug, Default, PartialEq, Eq, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct VariantArgs {
    /// Solve with these moves alone, such as R,U,F2
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Count the puzzle as solved however its rotations, such as x and y, have turned it
    #[arg(long)]
    any_orientation: bool,
}

impl Args {
    pub(super) fn want(&self) -> Want {
        let slack = self.slack.unwrap_or(0);
        match self.within {
            _ if self.listing.all => Want::All { slack },
            _ if self.listing.count => Want::Count { slack },
            _ if self.fast => Want::Fast,
            Some(share) => Want::Within(share),
            None => Want::Optimal,
        }
    }
}

impl VariantArgs {
    /// The puzzle that `definition` names, changed by these flags and with these `goals`, if any.
    pub(super) fn puzzle(
        &self,
        definition: &OsStr,
        goals: &[OsString],
        with_notes: bool,
    ) -> Result<Puzzle> {
        let name = definition.to_string_lossy();
        let built_in = Puzzle::named(&name);
        let is_file = built_in.is_none();
        if is_file && name != "-" && !Path::new(definition).exists() {
            let names = Puzzle::NAMES;
            return Err(bad_input(format_args!(
                "{name} is neither a file nor one of {names}"
            )));
        }
        let read = match built_in {
            Some(puzzle) => puzzle,
            None => Puzzle::read(Input::open(definition)?),
        };
        let mut puzzle = read.map_err(|error| bad_input(format_args!("{name}: {error}")))?;
        if let Some(moves) = &self.moves {
            let moves = moves
                .split([',', ' ', '<', '>'])
                .filter(|it| !it.is_empty());
            puzzle = puzzle
                .with_moves(moves)
                .map_err(|error| bad_input(format_args!("--moves: {error}")))?;
        }
        let rotations = Vec::from_iter(puzzle.rotations());
        if with_notes && is_file && self.moves.is_none() && !rotations.is_empty() {
            let rotations = rotations.join(" ");
            note(format_args!(
                "note: taken for rotations by their names, and not used in solutions: {rotations}"
            ));
        }
        if !goals.is_empty() {
            let read = source::each_argument(&puzzle, goals)
                .take(1001)
                .map(|entry| entry.map(|task| task.position));
            let goals = read
                .collect::<Result<_, _>>()
                .map_err(|error| bad_input(format_args!("--goal: {error}")))?;
            puzzle = puzzle
                .with_goals(goals)
                .map_err(|error| bad_input(format_args!("--goal: {error}")))?;
        }
        match self.any_orientation {
            true => puzzle
                .in_any_orientation()
                .map_err(|error| bad_input(format_args!("--any-orientation: {error}"))),
            false => Ok(puzzle),
        }
    }
}

/// A solver within the flags and the environment, whose notes go to `monitor`.
pub(super) fn solver(
    puzzle: Puzzle,
    metric: Metric,
    resources: &ResourceArgs,
    monitor: &Arc<Monitor>,
) -> Result<Solver> {
    let monitor = Arc::clone(monitor);
    let store = Store::default().with_memory(resources.memory);
    let store = store.with_notes(Some(Arc::new(move |note| monitor.table_news(note))));
    Solver::with_store(puzzle, metric, Arc::new(store)).map_err(|error| match error {
        SolveError::Input(_) | SolveError::Simd(_) => bad_input(error),
        _ => error.into(),
    })
}
