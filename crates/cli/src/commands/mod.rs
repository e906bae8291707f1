//! One module for each command: its `Args`, whose doc comment is its help, and its `run`.

#[cfg(feature = "blocks")]
mod blocks;
#[cfg(feature = "tiles")]
mod census;
#[cfg(feature = "tiles")]
mod check;
mod completions;
#[cfg(feature = "tiles")]
mod estimate;
#[cfg(feature = "gomoku")]
mod gomoku;
#[cfg(any(
    feature = "paths",
    feature = "puzzle",
    feature = "routing",
    feature = "sudoku"
))]
mod invalid;
#[cfg(feature = "knight")]
mod knight;
#[cfg(feature = "paths")]
mod path;
#[cfg(any(feature = "gomoku", feature = "xiangqi"))]
mod play;
#[cfg(feature = "puzzle")]
pub(crate) mod puzzle;
#[cfg(feature = "tiles")]
pub(crate) mod random;
#[cfg(feature = "routing")]
mod route;
#[cfg(feature = "tiles")]
pub(crate) mod solve;
#[cfg(feature = "sudoku")]
mod sudoku;
#[cfg(any(feature = "tiles", feature = "puzzle"))]
mod tables;
#[cfg(feature = "xiangqi")]
mod xiangqi;

use crate::exit::Exit;

#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    #[cfg(feature = "tiles")]
    Solve(Box<solve::Args>),
    #[cfg(feature = "tiles")]
    Check(check::Args),
    #[cfg(feature = "tiles")]
    Random(random::Args),
    #[cfg(feature = "tiles")]
    Estimate(estimate::Args),
    #[cfg(feature = "tiles")]
    Census(census::Args),
    #[cfg(any(feature = "tiles", feature = "puzzle"))]
    Tables(Box<tables::Args>),
    #[cfg(feature = "puzzle")]
    Puzzle(Box<puzzle::Args>),
    #[cfg(feature = "blocks")]
    Blocks(blocks::Args),
    #[cfg(feature = "paths")]
    Path(Box<path::Args>),
    #[cfg(feature = "knight")]
    Knight(knight::Args),
    #[cfg(feature = "sudoku")]
    Sudoku(sudoku::Args),
    #[cfg(feature = "routing")]
    Route(route::Args),
    #[cfg(feature = "gomoku")]
    Gomoku(gomoku::Args),
    #[cfg(feature = "xiangqi")]
    Xiangqi(xiangqi::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self {
            #[cfg(feature = "tiles")]
            Self::Solve(args) => solve::run(&args),
            #[cfg(feature = "tiles")]
            Self::Check(args) => check::run(args),
            #[cfg(feature = "tiles")]
            Self::Random(args) => random::run(args),
            #[cfg(feature = "tiles")]
            Self::Estimate(args) => estimate::run(&args),
            #[cfg(feature = "tiles")]
            Self::Census(args) => census::run(&args),
            #[cfg(any(feature = "tiles", feature = "puzzle"))]
            Self::Tables(args) => tables::run(&args),
            #[cfg(feature = "puzzle")]
            Self::Puzzle(args) => puzzle::run(&args),
            #[cfg(feature = "blocks")]
            Self::Blocks(args) => blocks::run(&args),
            #[cfg(feature = "paths")]
            Self::Path(args) => path::run(*args),
            #[cfg(feature = "knight")]
            Self::Knight(args) => knight::run(args),
            #[cfg(feature = "sudoku")]
            Self::Sudoku(args) => sudoku::run(args),
            #[cfg(feature = "routing")]
            Self::Route(args) => route::run(args),
            #[cfg(feature = "gomoku")]
            Self::Gomoku(args) => gomoku::run(args),
            #[cfg(feature = "xiangqi")]
            Self::Xiangqi(args) => xiangqi::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
