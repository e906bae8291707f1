//! The flags that several sliding-puzzle commands share.

use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deepen_board::{Board, Goal, Notation, Size};
use deepen_solver::Metric;

use crate::exit::bad_input;
use crate::input::Input;

const MAX_GOAL_BYTES: u64 = 1 << 20;

/// Which puzzle is meant.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PuzzleArgs {
    /// The arrangement to reach: blank-last, blank-first, snail, a board, or a file that holds one
    #[arg(long, default_value = "blank-last")]
    goal: String,
    /// Width x height; needed only for a flat list that is not square
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

impl PuzzleArgs {
    pub(crate) fn goal(&self) -> Result<Goal> {
        let parse = |text: &str| {
            Goal::parse(text, self.size).map_err(|error| bad_input(format_args!("--goal: {error}")))
        };
        match parse(&self.goal) {
            Err(_) if Path::new(&self.goal).is_file() => {
                parse(&Input::open(&self.goal)?.read_text(MAX_GOAL_BYTES)?)
            }
            goal => goal,
        }
    }

    /// The size that boards must have, if `--size` or a goal that is a board settles it.
    pub(crate) fn board_size(&self) -> Result<Option<Size>> {
        Ok(match self.goal()? {
            Goal::Custom(goal) => Some(goal.size()),
            _ => self.size,
        })
    }

    /// The goal, for a command that has no board to take the size from.
    pub(crate) fn goal_board(&self) -> Result<Board> {
        let size = self.board_size()?.map_or_else(|| Size::new(4, 4), Ok)?;
        self.goal()?.board(size).map_err(bad_input)
    }
}

/// How moves are written.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct NotationArgs {
    /// How moves are written: where the blank goes, where the tile goes (R2U3), or the numbers slid
    #[arg(long, default_value_t, ignore_case = true, value_parser = one_of::<Notation>(Notation::ALL.map(Notation::name)))]
    pub(crate) notation: Notation,
}

/// What counts as a move.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct MetricArgs {
    /// What counts as a move: each tile (stm), or each slide of one or more tiles (mtm)
    #[arg(long, default_value_t, ignore_case = true)]
    #[arg(value_parser = one_of::<Metric>(Metric::ALL.iter().map(|metric| metric.name())))]
    pub(crate) metric: Metric,
}

/// Parses one of `names`, and lets help and completions list them.
pub(crate) fn one_of<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| name.parse::<T>())
}
