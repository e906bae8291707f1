//! Goals by name, and goals that are drawn.

use std::fmt::{self, Display, Formatter};

use deepen_board::{GoalError, Size};
use deepen_text::without_comment;

use super::{Cell, Label, Layout, LayoutError, PuzzleError};

/// What a board is to become.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A goal of the plain puzzle. On a board with walls, a named one puts the tiles in the order
    /// that it gives to the cells, and passes over the walls.
    Plain(deepen_board::Goal),
    /// The first row as in the blank-last goal, and anything below it.
    FirstRow,
    /// The first row and the first column as in the blank-last goal, and anything elsewhere.
    Fringe,
    /// Any other.
    Drawn(Layout),
}

impl Goal {
    /// Reads a name, or a goal that is drawn, perhaps with comments and after a label such as
    /// `goal:`. One that the plain puzzle has becomes [`Plain`](Self::Plain).
    ///
    /// # Errors
    /// As for [`Layout::parse`].
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, LayoutError> {
        let name = text.trim().to_ascii_lowercase().replace(['_', ' '], "-");
        let named = |goal: &Self| goal.name() == Some(&name);
        if let Some(goal) = [Self::FirstRow, Self::Fringe].into_iter().find(named) {
            return Ok(goal);
        }
        let rows = Vec::from_iter(text.split(['\n', '\r']).map(without_comment)).join("\n");
        let drawn = Layout::parse(rows.split_once([':', '=']).map_or(&rows, |it| it.1), size);
        // The plain reader would take `x` for the blank and a letter for a board's name.
        let is_other = |drawn: &Layout| drawn.blank().is_some() && drawn.to_board().is_none();
        match deepen_board::Goal::parse(text, size) {
            Ok(goal) if text.len() == 16 && !text.contains([' ', '/']) => Ok(Self::Plain(goal)),
            Ok(goal) if !rows.contains(['?', '@']) && !drawn.as_ref().is_ok_and(is_other) => {
                Ok(Self::Plain(goal))
            }
            _ => drawn.map(Self::Drawn),
        }
    }

    /// The goal's name, unless it is drawn.
    pub fn name(&self) -> Option<&'static str> {
        match self {
            Self::Plain(goal) => goal.name(),
            Self::FirstRow => Some("first-row"),
            Self::Fringe => Some("fringe"),
            Self::Drawn(_) => None,
        }
    }

    /// The size that boards must have, unless the goal is named.
    pub fn size(&self) -> Option<Size> {
        match self {
            Self::Plain(deepen_board::Goal::Custom(board)) => Some(board.size()),
            Self::Drawn(layout) => Some(layout.size()),
            _ => None,
        }
    }

    /// The goal as drawn for `board`, which has one blank.
    pub(super) fn layout(&self, board: &Layout) -> Result<Layout, PuzzleError> {
        let size = board.size();
        if let Some(goal) = self.size().filter(|&goal| goal != size) {
            return Err(GoalError::Size { goal, board: size }.into());
        }
        let blank_last = &deepen_board::Goal::BlankLast;
        match self {
            Self::Drawn(layout) => Ok(layout.clone()),
            Self::Plain(deepen_board::Goal::Custom(goal)) => Ok(goal.into()),
            Self::Plain(order) => in_order(board, order, |_| true),
            Self::FirstRow => in_order(board, blank_last, |cell| size.row(cell) == 0),
            Self::Fringe => in_order(board, blank_last, |cell| {
                size.row(cell) == 0 || size.column(cell) == 0
            }),
        }
    }
}

/// The tiles of `board` in the named `order`, with a `?` in each cell that does not matter.
fn in_order(
    board: &Layout,
    order: &deepen_board::Goal,
    matters: impl Fn(usize) -> bool,
) -> Result<Layout, PuzzleError> {
    let mut cells = board.cells().to_vec();
    let mut tiles: Vec<Cell> = cells
        .iter()
        .filter(|&it| *it != Cell::Wall)
        .cloned()
        .collect();
    // The blank sorts after the tiles.
    tiles.sort();
    let is_letters = |cell: &Cell| matches!(cell, Cell::Tile(Label::Letters(_)));
    if tiles.iter().any(is_letters) || tiles.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(PuzzleError::NeedsGoal);
    }
    let mut places = order.board(board.size())?.positions();
    match order {
        deepen_board::Goal::BlankFirst => tiles.rotate_right(1),
        _ => places.rotate_left(1),
    }
    places.retain(|&place| cells[place] != Cell::Wall);
    for (place, tile) in places.into_iter().zip(tiles) {
        cells[place] = if matters(place) { tile } else { Cell::Any };
    }
    Ok(Layout::new(board.size(), cells).expect("the cells are those of the board"))
}

impl Default for Goal {
    fn default() -> Self {
        Self::Plain(deepen_board::Goal::default())
    }
}

impl Display for Goal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(goal) => goal.fmt(f),
            Self::Drawn(layout) => layout.fmt(f),
            named => f.pad(named.name().unwrap_or_default()),
        }
    }
}
