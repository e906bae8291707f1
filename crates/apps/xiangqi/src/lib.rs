#![doc = include_str!("../README.md")]

mod attacks;
mod chase;
mod control;
mod ending;
mod evaluate;
mod fen;
mod game;
mod lines;
mod moves;
mod ordering;
mod piece;
mod position;
mod protocol;
mod square;
mod sum;
mod terms;
mod tuning;
mod weights;

pub use deepen_search::game::{AlphaBeta, Analysis, Score, Table};
pub use deepen_search::{Cancel, Limits, Stop};
pub use ending::Ending;
pub use piece::{Kind, Piece, Side};
pub use position::Position;
pub use protocol::{serve, serve_on_threads};
pub use square::{Move, Square};

/// Why a position or a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not the FEN of a legal position, for this reason.
    #[error("bad FEN: {0}")]
    Fen(String),
    /// The text is not a move.
    #[error("`{0}` is not a move such as h2e2 (files a to i, ranks 0 to 9)")]
    Notation(String),
    /// The rules forbid the move here.
    #[error("{0} is not legal here")]
    Illegal(Move),
}
