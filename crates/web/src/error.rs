//! Why the page's request cannot be answered.

use deepen_board::{BoardError, GoalError, ReadCause, Size, SizeError};
use deepen_heuristics::{PuzzleError, pdb};

/// Why a request cannot be answered. Its text is shown to the visitor.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a board.
    #[error(transparent)]
    Read(ReadCause),
    /// The text is a list of tiles that fits several sizes, or not the one that was chosen.
    #[error("the size of this board is unclear: write one row on each line, or / between rows")]
    UnclearSize,
    /// The text has another board in it, such as a goal.
    #[error("there is more than one board here, or a goal: give one board at a time")]
    SeveralBoards,
    /// There is no board of that size.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// The tiles are not a board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The goal cannot be read, or does not fit.
    #[error(transparent)]
    Goal(#[from] GoalError),
    /// The board cannot reach its goal.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    /// The board is too large to watch.
    #[error("a {0} board is too large to watch: the limit is 16 cells")]
    TooLargeToWatch(Size),
    /// The start or the exit of a maze is outside it.
    #[error("the start and the exit must be inside the maze")]
    OutsideMaze,
    /// The heuristic is for the other kind of problem.
    #[error("that heuristic does not suit this problem")]
    Heuristic,
    /// The solver's tables cannot be built.
    #[error(transparent)]
    Tables(#[from] pdb::Error),
    /// The solver failed.
    #[error(transparent)]
    Solver(#[from] deepen_solver::Error),
    /// A search failed.
    #[error(transparent)]
    Search(#[from] deepen_search::Error),
    /// A limit ended the search before it had any solution.
    #[error("the search ended without a solution")]
    NoSolution,
}

/// Replaces the reader's messages that name a flag of the command.
impl From<ReadCause> for Error {
    fn from(cause: ReadCause) -> Self {
        match cause {
            ReadCause::NotSquare(_)
            | ReadCause::AmbiguousSize { .. }
            | ReadCause::AmbiguousExtra(_)
            | ReadCause::Column => Self::UnclearSize,
            ReadCause::Goal | ReadCause::OtherGoal(_) | ReadCause::Several => Self::SeveralBoards,
            cause => Self::Read(cause),
        }
    }
}
