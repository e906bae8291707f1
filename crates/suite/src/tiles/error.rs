//! What fails a suite.

use std::io;
use std::path::PathBuf;

use deepen_board::{Board, GoalError, ReadError};

use crate::Label;

/// Why a suite could not be run, or cannot be trusted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file of boards cannot be opened, or read more than once.
    #[error("{}: {cause}", path.display())]
    Open {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A file holds something that is not a board.
    #[error("{}, {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The line, and what is wrong with it.
        cause: ReadError,
    },
    /// The goal does not fit a board.
    #[error(transparent)]
    Goal(#[from] GoalError),
    /// A contender returned an error, or an answer that the board itself refutes.
    #[error("{contender} failed on {board}: {cause}")]
    Contender {
        /// Which one.
        contender: Label,
        /// On which board.
        board: Box<Board>,
        /// Its error, or what is wrong with its answer.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// One contender found a solution shorter than another had proved possible.
    #[error("on {board}, {prover} claims at least {bound} moves, but {finder} took {length}")]
    Disagreement {
        /// The board.
        board: Box<Board>,
        /// The contender whose claim is false.
        prover: Label,
        /// Its optimal length, or its lower bound.
        bound: u64,
        /// The contender with the shorter solution, which has been replayed.
        finder: Label,
        /// That solution's length.
        length: u64,
    },
}
