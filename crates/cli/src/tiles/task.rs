//! One board of the input, and how its tiles are named.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use deepen_board::{Board, IllegalMove, Move, Notation, Tile};
use deepen_variants::{Cell, Label, Layout, PuzzleError};

/// A board to solve. It prints as rows between slashes.
#[derive(Clone, Debug)]
pub struct Task {
    /// The board itself or, if it has a `layout`, its cells numbered in reading order.
    pub board: Board,
    /// The board as it was written, if it has letters, equal tiles or walls.
    pub layout: Option<Box<Layout>>,
    pub(crate) origin: Origin,
    /// The name that the file gives it. This is the user's text.
    pub(crate) label: Option<String>,
    /// The length that the file gives beside it.
    pub(crate) known_length: Option<u32>,
}

/// Where a board came from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The place among the arguments, from 1.
    Argument(usize),
    /// The name of a file, and a line in it.
    Line(Arc<str>, u64),
    /// The name of a value in a program, such as `boards[3]`.
    Value(String),
}

impl Task {
    pub(crate) fn plain(board: Board, origin: Origin) -> Self {
        Self {
            board,
            layout: None,
            origin,
            label: None,
            known_length: None,
        }
    }

    pub(crate) fn drawn(layout: Layout, origin: Origin) -> Result<Self, PuzzleError> {
        let task = Self::plain(layout.numbered()?, origin);
        let layout = layout.to_board().is_none().then(|| Box::new(layout));
        Ok(Self { layout, ..task })
    }

    /// The board as it was written.
    pub fn to_layout(&self) -> Layout {
        (self.layout.as_deref().cloned()).unwrap_or_else(|| Layout::from(&self.board))
    }

    /// What is written on a tile of `board`, which is not the blank.
    pub(crate) fn face(&self, tile: Tile) -> Cow<'_, Cell> {
        let Some(layout) = &self.layout else {
            return Cow::Owned(Cell::Tile(Label::Number(tile)));
        };
        let nth = usize::from(tile) - 1;
        Cow::Borrowed(&layout.cells()[nth + usize::from(nth >= self.board.blank())])
    }

    /// Writes `moves`, played from `start`, which is `board` or comes from it.
    pub(crate) fn write_moves(
        &self,
        notation: Notation,
        start: &Board,
        moves: &[Move],
    ) -> Result<String, IllegalMove> {
        if notation != Notation::Numbers || self.layout.is_none() {
            return notation.format(start, moves);
        }
        let mut board = start.clone();
        let slid = moves.iter().filter_map(|&step| board.step(step));
        Ok(Vec::from_iter(slid.map(|tile| self.face(tile).to_string())).join(" "))
    }
}

impl Display for Task {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.layout {
            Some(layout) => layout.fmt(f),
            None => self.board.fmt(f),
        }
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(place) => write!(f, "argument {place}"),
            Self::Line(file, line) => write!(f, "{file}, line {line}"),
            Self::Value(name) => f.write_str(name),
        }
    }
}
