//! The arrangements that people solve towards.

use std::{fmt, str::FromStr};

use smallvec::smallvec;

use crate::{BLANK, Board, Move, ReadCause, Size, Tile, board::PerCell};

/// A goal by name, which fits every size, or as a board.
///
/// Functions that need a goal take the [`Board`] that [`Goal::board`] returns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Goal {
    /// `1 2 3/4 5 6/7 8 0`, as on the toy.
    #[default]
    BlankLast,
    /// `0 1 2/3 4 5/6 7 8`, as in most papers.
    BlankFirst,
    /// `1 2 3/8 0 4/7 6 5`: a clockwise spiral that ends with the blank.
    Snail,
    /// Any other arrangement.
    Custom(Board),
}

/// Why a [`Goal`] cannot be read or used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GoalError {
    /// A custom goal has another size than the board.
    #[error("the goal is {goal}, but the board is {board}")]
    Size {
        /// The goal's size.
        goal: Size,
        /// The board's size.
        board: Size,
    },
    /// The text is neither a name nor a board.
    #[error("{0:?} is not a goal: use blank-last, blank-first, snail or a board")]
    Unknown(String),
    /// The text is a board with a fault.
    #[error(transparent)]
    Board(ReadCause),
}

impl Goal {
    /// The goals that have a name.
    pub const NAMED: [Self; 3] = [Self::BlankLast, Self::BlankFirst, Self::Snail];

    /// Reads a name, or a board as [`Board::parse`] does.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, GoalError> {
        let name = text.trim().to_ascii_lowercase().replace(['_', ' '], "-");
        if let Some(goal) = Self::NAMED
            .into_iter()
            .find(|goal| goal.name() == Some(&name))
        {
            return Ok(goal);
        }
        Board::parse(text, size)
            .map(Self::Custom)
            .map_err(|error| match error.cause {
                ReadCause::Text(_) | ReadCause::Empty => GoalError::Unknown(text.into()),
                cause => GoalError::Board(cause),
            })
    }

    /// The goal's name, unless it is custom.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::BlankLast => Some("blank-last"),
            Self::BlankFirst => Some("blank-first"),
            Self::Snail => Some("snail"),
            Self::Custom(_) => None,
        }
    }

    /// The goal as a board of this size. Only a custom goal can fail.
    pub fn board(&self, size: Size) -> Result<Board, GoalError> {
        let cells = size.cells() as Tile;
        let tiles = match self {
            Self::BlankLast => (1..cells).chain([BLANK]).collect(),
            Self::BlankFirst => (0..cells).collect(),
            Self::Snail => spiral(size),
            Self::Custom(goal) if goal.size() == size => return Ok(goal.clone()),
            Self::Custom(goal) => {
                return Err(GoalError::Size {
                    goal: goal.size(),
                    board: size,
                });
            }
        };
        Ok(Board::from_permutation(size, tiles))
    }

    /// The named goals that `board` can reach.
    pub fn reachable_from(board: &Board) -> impl Iterator<Item = Self> {
        let reachable = |goal: &Self| goal.board(board.size()).is_ok_and(|g| board.can_reach(&g));
        Self::NAMED.into_iter().filter(reachable)
    }
}

fn spiral(size: Size) -> PerCell<Tile> {
    let mut tiles: PerCell<Tile> = smallvec![BLANK; size.cells()];
    let (mut cell, mut tile) = (0, 1);
    for heading in [Move::Right, Move::Down, Move::Left, Move::Up]
        .into_iter()
        .cycle()
    {
        while let Some(next) = size
            .neighbour(cell, heading)
            .filter(|&next| tiles[next] == BLANK)
        {
            tiles[cell] = tile;
            (cell, tile) = (next, tile + 1);
        }
        if usize::from(tile) == size.cells() {
            break;
        }
    }
    tiles
}

impl From<Board> for Goal {
    fn from(board: Board) -> Self {
        Self::Custom(board)
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom(board) => board.fmt(f),
            named => f.pad(named.name().unwrap_or_default()),
        }
    }
}

impl FromStr for Goal {
    type Err = GoalError;

    fn from_str(text: &str) -> Result<Self, GoalError> {
        Self::parse(text, None)
    }
}
