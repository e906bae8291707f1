//! The flags that several sliding-puzzle commands share.

use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deepen_board::{Board, Extra, Goal, GoalError, Notation, Size};
use deepen_solver::Metric;
use deepen_text::excerpt;
use deepen_variants::Weights;

use super::source::Reading;
use crate::exit::bad_input;
use crate::input::{Input, has_extension};

const MAX_FLAG_FILE_BYTES: u64 = 1 << 20;

/// Which puzzle is meant.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PuzzleArgs {
    /// The arrangement to reach: blank-last, blank-first, snail, a board, or a file that holds one.
    /// For solve and check also first-row, fringe, or a board with ? for any tile
    #[arg(long, default_value = "blank-last")]
    goal: String,
    /// Width x height; needed only for a flat list that is not square
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

impl PuzzleArgs {
    /// The goal, for a command that takes the variants too.
    pub(crate) fn any_goal(&self) -> Result<deepen_variants::Goal> {
        // A short file name could pass for a drawn goal.
        let is_file = match Path::new(&self.goal).is_file() {
            true => Goal::parse(&self.goal, self.size).is_err(),
            false => has_extension(&self.goal) && parse_goal(&self.goal, self.size).is_err(),
        };
        let text = match is_file {
            true => &Input::open(&self.goal)?.read_text(MAX_FLAG_FILE_BYTES)?,
            false => &self.goal,
        };
        parse_goal(text, self.size).map_err(|error| bad_input(format_args!("--goal: {error}")))
    }

    /// The goal, for a command that takes only the plain puzzle.
    pub(crate) fn goal(&self) -> Result<Goal> {
        match self.any_goal()? {
            deepen_variants::Goal::Plain(goal) => Ok(goal),
            _ => Err(bad_input(
                "--goal: only `deepen solve` and `deepen check` take a goal that is partial or has letters, equal tiles or walls",
            )),
        }
    }

    /// How to read boards that are meant for `goal`.
    pub(crate) fn reading(&self, goal: &deepen_variants::Goal, extra: Option<Extra>) -> Reading {
        Reading::plain(goal.size().or(self.size), extra).with_variants(goal)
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

/// Reads the name of a goal, or a drawing of one.
pub fn parse_goal(text: &str, size: Option<Size>) -> Result<deepen_variants::Goal, String> {
    deepen_variants::Goal::parse(text, size).map_err(|error| {
        let is_drawn = text.contains(['?', '@', '/']);
        match Goal::parse(text, size) {
            Err(GoalError::Unknown(_)) if !is_drawn => format!(
                "{:?} is not a goal: use blank-last, blank-first, snail, first-row, fringe or a board",
                excerpt(text)
            ),
            Err(plain) if !is_drawn => plain.to_string(),
            _ => error.to_string(),
        }
    })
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

/// What a solution costs.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct CostArgs {
    #[command(flatten)]
    pub(crate) metric: MetricArgs,
    /// What sliding each tile costs: a formula in its number t such as '1+1/(1+t)', pairs such as
    /// 7=2,A=0.5, a list from tile 1 on, or a file that holds one of these
    #[arg(long)]
    weights: Option<String>,
}

impl CostArgs {
    pub(crate) fn weights(&self) -> Result<Option<Weights>> {
        let Some(text) = &self.weights else {
            return Ok(None);
        };
        if self.metric.metric == Metric::MultiTile {
            return Err(bad_input(
                "--weights are for single tiles, so not for --metric mtm",
            ));
        }
        let weights = match text.parse() {
            Err(_) if Path::new(text).is_file() || has_extension(text) => {
                Input::open(text)?.read_text(MAX_FLAG_FILE_BYTES)?.parse()
            }
            weights => weights,
        };
        (weights.map(Some)).map_err(|error| bad_input(format_args!("--weights: {error}")))
    }
}

/// Parses one of `names`, and lets help and completions list them.
pub(crate) fn one_of<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name| name.parse::<T>())
}
