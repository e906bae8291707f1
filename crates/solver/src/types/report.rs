//! What came of a search.

use deepen_board::{Board, GoalError, Moves};
use deepen_heuristics::PuzzleError;
use deepen_search::engine::Want;
use deepen_search::{Stats, Stop};
use deepen_simd::SimdError;
use deepen_tables::TableError;

use super::OptionsError;

/// All that is known about a board when its search has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report {
    /// How the search ended.
    pub status: Status,
    /// Whether a proof was forecast to take far longer than the timeout, so that the time went to a
    /// short solution instead.
    #[cfg_attr(feature = "serde", serde(default))]
    pub out_of_reach: bool,
    /// The goal, as a board.
    pub goal: Board,
    /// The best solution known, which has been replayed. A stopped search may have one too.
    pub solution: Option<Solution>,
    /// Whether that solution comes from the search behind [`Options::fast`](crate::Options::fast),
    /// and not from the engine, as it may when a limit stops the engine.
    pub by_fast_search: bool,
    /// Proved: no solution is shorter. [`u32::MAX`] if there is none.
    pub lower_bound: u32,
    /// The number of optimal solutions, if they were listed or counted. After a stop, those found
    /// so far.
    pub count: Option<u64>,
    /// The optimal solutions in order, if they were listed. After a stop, those found so far.
    pub all: Option<Vec<Moves>>,
    /// The work done. The time leaves out building and loading tables.
    pub stats: Stats,
    /// The search tree, if [`Options::trace`](crate::Options::trace) asked for it.
    pub trace: Option<String>,
}

impl Report {
    /// That of a board that cannot reach its `goal`.
    pub(crate) fn unsolvable(goal: Board, want: Want) -> Self {
        Self {
            status: Status::Unsolvable,
            out_of_reach: false,
            goal,
            solution: None,
            by_fast_search: false,
            lower_bound: u32::MAX,
            count: (want != Want::First).then_some(0),
            all: (want == Want::All).then(Vec::new),
            stats: Stats::default(),
            trace: None,
        }
    }

    /// The moves of the best solution known.
    pub fn moves(&self) -> Option<&Moves> {
        self.solution.as_ref().map(|solution| &solution.moves)
    }

    /// Its length, in the metric that was asked for.
    pub fn length(&self) -> Option<u32> {
        self.solution.as_ref().map(|solution| solution.length)
    }

    /// Whether there is a solution that is proved to be the shortest.
    pub fn is_optimal(&self) -> bool {
        self.solution
            .as_ref()
            .is_some_and(|solution| solution.optimal)
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It found what was asked for.
    Solved,
    /// No moves lead to the goal. This is known from parity, without search.
    Unsolvable,
    /// It reached a limit first.
    Stopped(Stop),
}

/// Moves that lead to the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solution {
    /// The steps of the blank, one by one in either metric.
    pub moves: Moves,
    /// Their number, or in the multi-tile metric the number of slides.
    pub length: u32,
    /// Whether it is proved that no solution is shorter.
    pub optimal: bool,
}

/// Why a board could not be searched. An unsolvable board and a limit reached are not errors, but
/// a [`Status`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options do not go together.
    #[error(transparent)]
    Options(#[from] OptionsError),
    /// The goal does not fit the board.
    #[error(transparent)]
    Goal(#[from] GoalError),
    /// The instruction set asked for is not there.
    #[error(transparent)]
    Simd(#[from] SimdError),
    /// The tables asked for cannot be had.
    #[error(transparent)]
    Tables(#[from] TableError),
    /// The solver contradicted itself, which is a bug.
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    /// Whether other options or another board would avoid it.
    pub fn is_bad_request(&self) -> bool {
        !matches!(
            self,
            Self::Internal(_)
                | Self::Tables(
                    TableError::System(_) | TableError::Cancelled | TableError::Changed(_)
                )
        )
    }
}

impl From<deepen_search::Error> for Error {
    fn from(error: deepen_search::Error) -> Self {
        Self::Internal(error.to_string())
    }
}

impl From<PuzzleError> for Error {
    fn from(error: PuzzleError) -> Self {
        Self::Internal(error.to_string())
    }
}
