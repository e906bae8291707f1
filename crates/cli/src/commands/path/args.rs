//! The arguments of `deepen path`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deepen_paths::read::{Columns, Options, Symbols};
use deepen_paths::{Directions, Engine, Heuristic, Limits, Moves, Point, Settings};

use crate::limits::LimitArgs;
use crate::resources::ResourceArgs;
use crate::trace::TraceArgs;

const EXAMPLES: &str = "\
Examples:
  deepen path maze.txt --svg maze.svg
  deepen path arena.map --from 3,7 --to 40,21
  deepen path arena.map --scen arena.map.scen --json
  deepen path city.gr --coords city.co --from 693 --to 3015
  deepen path roads.csv --both-ways --from Arad --to Bucharest
  deepen path roads.csv --from Arad --to Bucharest --h-values h.csv --trace tree.svg
  deepen path links.csv --cost-column minutes --from 1 --to 3
  deepen path lawn.txt --wall T --start R --end F";

/// Find shortest paths in mazes, grid maps and road networks
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A text maze, a Moving AI map, a DIMACS graph or a list of arcs; - for stdin
    pub(super) file: PathBuf,
    /// Where to start: X,Y (column and row, from 0), or a place's id or name [default: a maze's start]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub(super) from: Option<String>,
    /// Where to end [default: a maze's end]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub(super) to: Option<String>,
    /// Answer every row of a Moving AI scenario file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "queries", "svg", "show", "trace"])]
    pub(super) scen: Option<PathBuf>,
    /// Answer every line of a file: a source and a target, or X Y X Y on a grid
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "svg", "show", "trace"])]
    pub(super) queries: Option<PathBuf>,

    /// Steps on a grid; diagonals cost √2 and cut no corner [default: 4 in a maze, 8 on a map]
    #[arg(long, value_parser = directions())]
    pub(super) directions: Option<Directions>,
    /// A network's coordinates, as a DIMACS .co file
    #[arg(long, value_name = "FILE")]
    pub(super) coords: Option<PathBuf>,
    /// Let every arc of a network be used in both directions
    #[arg(long, alias = "undirected")]
    pub(super) both_ways: bool,
    /// Take names that differ only in letter case for different places
    #[arg(long)]
    pub(super) exact_names: bool,

    #[command(flatten)]
    format: FormatArgs,

    /// The algorithm; all of them find a shortest path
    #[arg(
        long,
        value_enum,
        default_value_t,
        ignore_case = true,
        help_heading = "Search"
    )]
    engine: EngineName,
    /// The lower bound that guides it
    #[arg(
        long,
        value_enum,
        default_value_t,
        ignore_case = true,
        help_heading = "Search"
    )]
    heuristic: HeuristicName,
    /// Take the heuristic from a file: a place of a network and its h value on each line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["heuristic", "scen", "queries"], help_heading = "Search")]
    pub(super) h_values: Option<PathBuf>,
    /// What one move on a grid is [default: jumps, but steps for bfs, iddfs, --svg and --trace]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Search")]
    moves: Option<MovesName>,

    /// Print one JSON object for each query
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
    /// Draw the path on a map as text, as is always done for a maze
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    pub(super) show: bool,
    /// Draw the path and what the search explored
    #[arg(long, value_name = "FILE", help_heading = "Output", value_parser = crate::output::svg_path())]
    pub(super) svg: Option<PathBuf>,

    #[command(flatten)]
    pub(super) trace: TraceArgs,

    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub(super) resources: ResourceArgs,
}

/// What a file's format leaves open.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
struct FormatArgs {
    /// A maze's symbols for walls [default: #, %, *, X, @, 1, blocks or +-|]
    #[arg(
        long,
        value_name = "SYMBOLS",
        allow_hyphen_values = true,
        help_heading = "Format"
    )]
    wall: Option<String>,
    /// A maze's symbols for open cells [default: a dot, a space, 0 or O]
    #[arg(
        long,
        value_name = "SYMBOLS",
        allow_hyphen_values = true,
        help_heading = "Format"
    )]
    open: Option<String>,
    /// The symbol that marks a maze's start [default: S, A or P]
    #[arg(long, value_name = "SYMBOL", value_parser = symbol, help_heading = "Format")]
    start: Option<char>,
    /// The symbol that marks a maze's end [default: E, G, F, B or the only dot]
    #[arg(long, value_name = "SYMBOL", value_parser = symbol, help_heading = "Format")]
    end: Option<char>,
    /// The column in which an arc starts: its name, or its number from 1
    #[arg(long, value_name = "COLUMN", help_heading = "Format")]
    from_column: Option<String>,
    /// The column in which an arc ends
    #[arg(long, value_name = "COLUMN", help_heading = "Format")]
    to_column: Option<String>,
    /// The column of an arc's cost
    #[arg(long, value_name = "COLUMN", help_heading = "Format")]
    cost_column: Option<String>,
    /// Let every arc of a list cost 1
    #[arg(long, conflicts_with = "cost_column", help_heading = "Format")]
    unweighted: bool,
    /// Pass over this many lines at the top of the file
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Format")]
    skip_lines: usize,
}

fn symbol(text: &str) -> Result<char, &'static str> {
    text.parse()
        .map_err(|_| "expected one character; --from and --to take a place")
}

fn directions() -> impl TypedValueParser<Value = Directions> {
    PossibleValuesParser::new(["4", "8"]).map(|count| {
        if count == "4" {
            Directions::Four
        } else {
            Directions::Eight
        }
    })
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum EngineName {
    #[default]
    Auto,
    Astar,
    Hierarchy,
    Fringe,
    Ida,
    IdaCached,
    Iddfs,
    Bfs,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum HeuristicName {
    #[default]
    Auto,
    None,
    Manhattan,
    Octile,
    Euclidean,
    Landmarks,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum MovesName {
    Steps,
    Jumps,
}

impl Args {
    /// The file of queries, under either of its names.
    pub(super) fn batch(&self) -> Option<&PathBuf> {
        self.scen.as_ref().or(self.queries.as_ref())
    }

    pub(super) fn moves(&self) -> Moves {
        match self.moves {
            None => Moves::Auto,
            Some(MovesName::Steps) => Moves::Steps,
            Some(MovesName::Jumps) => Moves::Jumps,
        }
    }

    /// What each query may spend, and all of the memory.
    pub(super) fn limits(&self) -> Limits {
        self.limits
            .limits()
            .max_memory(usize::try_from(self.resources.memory()).ok())
    }

    pub(super) fn read_options(&self, limits: Limits) -> Options {
        let format = &self.format;
        Options {
            skip_lines: format.skip_lines,
            expect_grid: self.from.as_ref().map(|from| from.parse::<Point>().is_ok()),
            symbols: Symbols {
                wall: format.wall.clone(),
                open: format.open.clone(),
                start: format.start,
                end: format.end,
            },
            columns: Columns {
                from: format.from_column.clone(),
                to: format.to_column.clone(),
                cost: format.cost_column.clone(),
                unweighted: format.unweighted,
            },
            limits,
        }
    }

    /// Half of the memory that the map leaves is for a hierarchy or landmarks, and the searches that run at once
    /// share the rest.
    pub(super) fn settings(&self, limits: &Limits, map_bytes: usize) -> Settings {
        let half = limits
            .max_memory
            .unwrap_or(usize::MAX)
            .saturating_sub(map_bytes)
            / 2;
        let searches = if self.batch().is_some() {
            rayon::current_num_threads()
        } else {
            1
        };
        Settings {
            engine: match self.engine {
                EngineName::Auto => Engine::Auto,
                EngineName::Astar => Engine::AStar,
                EngineName::Hierarchy => Engine::Hierarchy,
                EngineName::Fringe => Engine::Fringe,
                EngineName::Ida => Engine::Ida,
                EngineName::IdaCached => Engine::IdaCached,
                EngineName::Iddfs => Engine::Iddfs,
                EngineName::Bfs => Engine::Bfs,
            },
            heuristic: match self.heuristic {
                _ if self.h_values.is_some() => Heuristic::Given,
                HeuristicName::Auto => Heuristic::Auto,
                HeuristicName::None => Heuristic::None,
                HeuristicName::Manhattan => Heuristic::Manhattan,
                HeuristicName::Octile => Heuristic::Octile,
                HeuristicName::Euclidean => Heuristic::Euclidean,
                HeuristicName::Landmarks => Heuristic::Landmarks,
            },
            limits: limits.clone().max_memory(half / searches),
            table_memory: half,
            record_explored: self.svg.is_some(),
            trace: self.trace.form(),
        }
    }
}
