//! A board or a goal as it is drawn: a label, a blank, a wall or a `?` in each cell.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use deepen_board::{BLANK, Board, IllegalMove, Move, Moves, Size, SizeError, Tile};
use deepen_text::excerpt;

/// The most letters that a label has. A number may be as large as that of any tile.
const MAX_LETTERS: usize = 3;

/// What is written on a tile. Tiles with equal labels can take each other's place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// A number from 1.
    Number(Tile),
    /// Up to three letters or digits, in upper case.
    Letters(Box<str>),
}

/// What one cell holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// A tile.
    Tile(Label),
    /// `0`, `_` or `.`: the empty cell.
    Blank,
    /// `@`: nothing moves into it or out of it.
    Wall,
    /// `?`, in a goal: any tile, or the blank if the goal does not place it.
    Any,
}

/// A rectangle of [`Cell`]s. It parses from and prints as rows between slashes, such as `R A T/E 0 @`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    size: Size,
    cells: Vec<Cell>,
}

/// Why some text is not a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// A word is no cell.
    #[error(
        "\"{0}\" is not a cell: use a number, up to three letters, 0 for the blank, @ for a wall, or in a goal ? for any tile"
    )]
    Cell(String),
    /// The rows differ in length.
    #[error("row {row} has {cells} cells, but the first has {width}")]
    Ragged {
        /// The row, from 1.
        row: usize,
        /// Its length.
        cells: usize,
        /// The length of the first row.
        width: usize,
    },
    /// A flat list is not square, and no size was given.
    #[error("{0} cells make no square: put / between the rows")]
    NotSquare(usize),
    /// The cells do not fill the size that was given.
    #[error("these cells do not make a board of {0}")]
    OtherSize(Size),
    /// No board has such a size.
    #[error(transparent)]
    Size(#[from] SizeError),
}

impl Layout {
    /// The layout with these cells, row by row.
    ///
    /// # Errors
    /// If they are too few or too many.
    pub fn new(size: Size, cells: Vec<Cell>) -> Result<Self, LayoutError> {
        match cells.len() == size.cells() {
            true => Ok(Self { size, cells }),
            false => Err(LayoutError::OtherSize(size)),
        }
    }

    /// Reads rows that are separated by slashes, line ends or brackets, or a flat list. If no row
    /// has a separator in it, as in `RAT/E0Y`, each character is a cell.
    ///
    /// # Errors
    /// If a word is no cell, or the cells make no rectangle, or not one of `size`.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, LayoutError> {
        let rows = rows(text, size)?;
        let width = rows.first().map_or(0, Vec::len);
        if let Some(row) = rows.iter().position(|row| row.len() != width) {
            let (row, cells) = (row + 1, rows[row].len());
            return Err(LayoutError::Ragged { row, cells, width });
        }
        let found = match size {
            _ if rows.len() > 1 || text.contains('/') => Size::new(width, rows.len())?,
            Some(size) => size,
            None if width.isqrt().pow(2) == width => Size::new(width.isqrt(), width.isqrt())?,
            None => return Err(LayoutError::NotSquare(width)),
        };
        match size {
            Some(size) if size != found => Err(LayoutError::OtherSize(size)),
            _ => Self::new(found, rows.concat()),
        }
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The first cell that is blank.
    pub fn blank(&self) -> Option<usize> {
        self.cells.iter().position(|cell| *cell == Cell::Blank)
    }

    /// The same as a plain board, if it has the numbers of one and nothing else.
    pub fn to_board(&self) -> Option<Board> {
        let tile = |cell: &Cell| match cell {
            Cell::Tile(Label::Number(tile)) => Some(*tile),
            Cell::Blank => Some(BLANK),
            _ => None,
        };
        let tiles: Option<Vec<Tile>> = self.cells.iter().map(tile).collect();
        Board::new(self.size, tiles?).ok()
    }

    /// Whether it has no wall, and its tiles are distinct numbers that a plain board could have.
    pub fn has_plain_tiles(&self) -> bool {
        let mut is_used = vec![false; self.cells.len()];
        self.cells.iter().all(|cell| match cell {
            Cell::Tile(Label::Number(tile)) => {
                let is_used = is_used.get_mut(usize::from(*tile));
                is_used.is_some_and(|is_used| !std::mem::replace(is_used, true))
            }
            Cell::Tile(_) | Cell::Wall => false,
            Cell::Blank | Cell::Any => true,
        })
    }

    /// The cells next to `cell` that are no walls, each with the step to it.
    pub(crate) fn neighbours(&self, cell: usize) -> impl Iterator<Item = (Move, usize)> {
        (self.size.neighbours(cell)).filter(|&(_, next)| self.cells[next] != Cell::Wall)
    }

    /// The layout after these steps of the blank.
    ///
    /// # Errors
    /// Names the first step that leaves the board or meets a wall.
    pub fn replay(&self, moves: &[Move]) -> Result<Self, IllegalMove> {
        let mut end = self.clone();
        end.play(moves, |_| {})?;
        Ok(end)
    }

    /// What each of these steps slides.
    ///
    /// # Errors
    /// As for [`replay`](Self::replay).
    pub fn tiles_slid(&self, moves: &[Move]) -> Result<Vec<Cell>, IllegalMove> {
        let mut slid = Vec::new();
        self.clone().play(moves, |tile| slid.push(tile.clone()))?;
        Ok(slid)
    }

    /// The steps that slide these tiles, one after the other.
    ///
    /// # Errors
    /// Gives the index of the first that is not next to the blank, or is so on more than one side.
    pub fn steps_sliding(&self, tiles: &[Cell]) -> Result<Moves, usize> {
        let (mut board, mut moves) = (self.clone(), Moves::new());
        for (index, tile) in tiles.iter().enumerate() {
            let blank = board.blank().ok_or(index)?;
            let sides = (board.neighbours(blank)).filter(|&(_, cell)| board.cells[cell] == *tile);
            let [(step, cell)] = sides.collect::<Vec<_>>()[..] else {
                return Err(index);
            };
            board.cells.swap(blank, cell);
            moves.push(step);
        }
        Ok(moves)
    }

    fn play(&mut self, moves: &[Move], mut slid: impl FnMut(&Cell)) -> Result<(), IllegalMove> {
        let mut blank = self.blank();
        for (index, &step) in moves.iter().enumerate() {
            let ends = blank.and_then(|from| {
                let (_, to) = self.neighbours(from).find(|&(way, _)| way == step)?;
                Some((from, to))
            });
            let (from, to) = ends.ok_or(IllegalMove { index, step })?;
            slid(&self.cells[to]);
            self.cells.swap(from, to);
            blank = Some(to);
        }
        Ok(())
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;|[\"'\u{feff}".contains(c)
}

/// The words of one row.
pub(super) fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(is_separator).filter(|word| !word.is_empty())
}

fn rows(text: &str, size: Option<Size>) -> Result<Vec<Vec<Cell>>, LayoutError> {
    let rows = text.split(['/', '\n', '\r', ']']);
    let rows = rows.map(|row| words(row).collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
    let is_spelled =
        rows.iter().all(|row| row.len() == 1) && size.is_none_or(|size| size.width() > 1);
    let cells = |row: &Vec<&str>| match is_spelled {
        true => row[0].chars().map(|c| c.to_string().parse()).collect(),
        false => row.iter().map(|word| word.parse()).collect(),
    };
    rows.iter().map(cells).collect()
}

impl From<&Board> for Layout {
    fn from(board: &Board) -> Self {
        let cell = |&tile: &Tile| match tile {
            BLANK => Cell::Blank,
            tile => Cell::Tile(Label::Number(tile)),
        };
        Self {
            size: board.size(),
            cells: board.tiles().iter().map(cell).collect(),
        }
    }
}

impl FromStr for Layout {
    type Err = LayoutError;

    fn from_str(text: &str) -> Result<Self, LayoutError> {
        Self::parse(text, None)
    }
}

impl FromStr for Cell {
    type Err = LayoutError;

    fn from_str(word: &str) -> Result<Self, LayoutError> {
        let is_letters = (1..=MAX_LETTERS).contains(&word.chars().count())
            && word.chars().all(char::is_alphanumeric);
        Ok(match (word, word.parse()) {
            ("_" | ".", _) | (_, Ok(BLANK)) => Self::Blank,
            ("@", _) => Self::Wall,
            ("?", _) => Self::Any,
            (_, Ok(number)) => Self::Tile(Label::Number(number)),
            _ if is_letters => Self::Tile(Label::Letters(word.to_uppercase().into())),
            _ => return Err(LayoutError::Cell(excerpt(word))),
        })
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Letters(letters) => letters.fmt(f),
        }
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tile(label) => label.fmt(f),
            Self::Blank => f.pad("0"),
            Self::Wall => f.pad("@"),
            Self::Any => f.pad("?"),
        }
    }
}

impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, cell) in self.cells.iter().enumerate() {
            let gap = match index % self.size.width() {
                _ if index == 0 => "",
                0 => "/",
                _ => " ",
            };
            write!(f, "{gap}{cell}")?;
        }
        f.write_str(if self.size.height() == 1 { "/" } else { "" })
    }
}
