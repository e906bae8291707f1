#![doc = include_str!("../README.md")]

mod board;
mod engine;
mod evaluate;
mod point;
mod protocol;
mod rule;
mod shape;
mod tactics;
mod terms;
mod threat;
mod value;
mod weights;

pub use board::{Board, Stone};
pub use deepen_search::game::{Analysis, Score};
pub use deepen_search::{Cancel, Limits, Stop};
pub use engine::Engine;
pub use point::Point;
pub use protocol::{serve, serve_on_threads};
pub use rule::Rule;

/// Why a board or a move was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The size is outside [`Board::SIZES`].
    #[error("a board has {} to {} points a side", Board::SIZES.start(), Board::SIZES.end())]
    Size,
    /// The text names no point.
    #[error("`{0}` is not a point x,y on the board")]
    Notation(String),
    /// The point is beyond the edge.
    #[error("that point is off the board")]
    OffBoard,
    /// The point has a stone.
    #[error("that point is taken")]
    Taken,
    /// The game is won, or the board full.
    #[error("the game is over")]
    GameOver,
}
