//! Boards and their squares.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

/// The knight's eight moves, clockwise.
pub(crate) const JUMPS: [(i32, i32); 8] = [
    (1, -2),
    (2, -1),
    (2, 1),
    (1, 2),
    (-1, 2),
    (-2, 1),
    (-2, -1),
    (-1, -2),
];

/// Why a board or a square is not acceptable.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardError {
    /// The text is not a size.
    #[error("expected a size such as 8x8, width first")]
    SizeSyntax,
    /// The text is not a square.
    #[error("expected a square such as 2,0: column, then row, both from 0")]
    SquareSyntax,
    /// A side is zero, or there are more than [`Board::MAX_SQUARES`].
    #[error("a board has from 1 to {} squares", Board::MAX_SQUARES)]
    Size,
    /// The square is off the board.
    #[error("square {0} is not on the {1} board; columns and rows count from 0")]
    Outside(Square, Board),
}

/// A square, written `X,Y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// The column, from 0 at the left.
    pub x: u32,
    /// The row, from 0 at the top.
    pub y: u32,
}

impl Square {
    /// Whether a knight gets from here to `other` in one move.
    pub fn attacks(self, other: Self) -> bool {
        matches!(
            (self.x.abs_diff(other.x), self.y.abs_diff(other.y)),
            (1, 2) | (2, 1)
        )
    }

    /// Whether the square has the colour of the top left corner.
    pub(crate) fn is_light(self) -> bool {
        (self.x ^ self.y) & 1 == 0
    }

    /// Past the top or left edge, a coordinate wraps round to a square that is on no board.
    #[inline]
    pub(crate) fn jump(self, (dx, dy): (i32, i32)) -> Self {
        Self {
            x: self.x.wrapping_add_signed(dx),
            y: self.y.wrapping_add_signed(dy),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl FromStr for Square {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let numbers = pair(
            text.trim().trim_matches(['(', ')', '[', ']']),
            &[',', ';', ' '],
        );
        numbers
            .map(|(x, y)| Self { x, y })
            .ok_or(BoardError::SquareSyntax)
    }
}

fn pair<T: FromStr>(text: &str, separators: &[char]) -> Option<(T, T)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

/// A rectangular board, written `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Board {
    /// The most squares: those of a 4096x4096 board.
    pub const MAX_SQUARES: usize = 1 << 24;

    /// Checks that the board has from 1 to [`MAX_SQUARES`](Self::MAX_SQUARES) squares.
    pub fn new(width: u32, height: u32) -> Result<Self, BoardError> {
        let fits = (1..=Self::MAX_SQUARES as u64).contains(&(u64::from(width) * u64::from(height)));
        fits.then_some(Self { width, height })
            .ok_or(BoardError::Size)
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `square` is on the board.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        square.x < self.width && square.y < self.height
    }

    /// The squares in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Square { x, y }))
    }

    /// The place of `square` in reading order.
    #[inline]
    pub(crate) fn index(self, square: Square) -> usize {
        square.y as usize * self.width as usize + square.x as usize
    }

    /// The squares that a knight on `square` attacks.
    pub(crate) fn neighbours(self, square: Square) -> impl Iterator<Item = Square> {
        JUMPS
            .into_iter()
            .map(move |jump| square.jump(jump))
            .filter(move |&to| self.contains(to))
    }

    /// The shorter side and the longer.
    pub(crate) fn sides(self) -> (u32, u32) {
        (self.width.min(self.height), self.width.max(self.height))
    }

    /// Whether the board is four squares across, and `square` is on one of the two inner lines.
    pub(crate) fn is_inner_of_four(self, square: Square) -> bool {
        let inner = |across, line| across == 4 && (line == 1 || line == 2);
        inner(self.width, square.x) || inner(self.height, square.y)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Reads `WxH`, or one number for a square board.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let square = text.trim().parse().ok().map(|side: u64| (side, side));
        let (width, height) = square
            .or(pair(text, &['x', 'X', '×', '*']))
            .ok_or(BoardError::SizeSyntax)?;
        let side = |length| u32::try_from(length).map_err(|_| BoardError::Size);
        Self::new(side(width)?, side(height)?)
    }
}
