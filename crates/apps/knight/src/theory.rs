//! The cases that are known to have no tour.

use std::fmt;

use crate::{Board, Square};

/// Why there is no tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Impossible {
    /// A side is 1 or 2.
    TooNarrow,
    /// The board is 3x3, 3x5, 3x6 or 4x4, which have no tour at all.
    TooSmall,
    /// A closed tour was asked for on an odd number of squares.
    OddClosed,
    /// A closed tour was asked for on a board with a side of 4.
    FourClosed,
    /// A closed tour was asked for on 3x8.
    ThreeByEightClosed,
    /// The board has an odd number of squares, and the start has the rarer colour.
    WrongColour,
    /// The board has a side of 4, and the start is on one of the two inner lines.
    InnerLine,
    /// No theorem applies, but every path has been tried.
    Exhausted,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooNarrow => "a knight cannot get round a board with a side of 1 or 2",
            Self::TooSmall => "the 3x3, 3x5, 3x6 and 4x4 boards have no tour",
            Self::OddClosed => {
                "every move changes colour, so a closed tour needs an even number of squares (Schwenk's theorem)"
            }
            Self::FourClosed => "no board with a side of 4 has a closed tour (Schwenk's theorem)",
            Self::ThreeByEightClosed => "the 3x8 board has no closed tour (Schwenk's theorem)",
            Self::WrongColour => {
                "every move changes colour, so on an odd number of squares a tour must start on the colour of the corners"
            }
            Self::InnerLine => "on a board with a side of 4, a tour cannot start on the two inner lines",
            Self::Exhausted => "a search of every path from this square found no tour",
        })
    }
}

fn against_any(board: Board) -> Option<Impossible> {
    match board.sides() {
        (1 | 2, _) => Some(Impossible::TooNarrow),
        (3, 3 | 5 | 6) | (4, 4) => Some(Impossible::TooSmall),
        _ => None,
    }
}

/// Schwenk's theorem (1991): every board that passes this has a closed tour.
pub(crate) fn against_closed(board: Board) -> Option<Impossible> {
    against_any(board).or(match board.sides() {
        _ if board.area() % 2 == 1 => Some(Impossible::OddClosed),
        (4, _) | (_, 4) => Some(Impossible::FourClosed),
        (3, 8) => Some(Impossible::ThreeByEightClosed),
        _ => None,
    })
}

/// A few starts on 3x7 and 3x8 pass this and still have no tour; search settles those.
pub(crate) fn against_open(board: Board, start: Square) -> Option<Impossible> {
    if board.area() == 1 {
        return None;
    }
    let wrong_colour = board.area() % 2 == 1 && !start.is_light();
    against_any(board)
        .or(wrong_colour.then_some(Impossible::WrongColour))
        .or(board
            .is_inner_of_four(start)
            .then_some(Impossible::InnerLine))
}
