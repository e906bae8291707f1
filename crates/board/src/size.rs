//! The shape of a board, and the geometry of its cells.

use std::{fmt, str::FromStr};

use crate::Move;

/// The width and height of a board: at least two cells, and at most 100x100.
///
/// Cells are numbered row by row from 0. As text a size is `WxH`, width first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    width: u8,
    height: u8,
}

/// Why there is no such [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// There is no room for a tile and the blank.
    #[error("{0}x{1} is too small: a board needs at least two cells")]
    TooSmall(usize, usize),
    /// A side is longer than [`Size::MAX_SIDE`].
    #[error("{0}x{1} is too large: the limit is 100x100")]
    TooLarge(usize, usize),
    /// The text is not of the form `WxH`.
    #[error("{0:?} is not a size: write the width, then the height, as in 4x3")]
    Syntax(String),
}

impl Size {
    /// The greatest width or height.
    pub const MAX_SIDE: usize = 100;
    /// The number of cells of the largest board.
    pub const MAX_CELLS: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A size of `width` columns and `height` rows.
    #[inline]
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        if width > Self::MAX_SIDE || height > Self::MAX_SIDE {
            return Err(SizeError::TooLarge(width, height));
        }
        if width * height < 2 {
            return Err(SizeError::TooSmall(width, height));
        }
        Ok(Self {
            width: width as u8,
            height: height as u8,
        })
    }

    /// The square size with this many cells, if there is one.
    #[inline]
    pub(crate) fn square_of(cells: usize) -> Option<Self> {
        let side = cells.isqrt();
        Self::new(side, side)
            .ok()
            .filter(|size| size.cells() == cells)
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The lesser of width and height.
    #[inline]
    pub fn shorter_side(self) -> usize {
        self.width().min(self.height())
    }

    /// The number of cells, the blank's included.
    #[inline]
    pub const fn cells(self) -> usize {
        self.width() * self.height()
    }

    /// Whether width and height are equal.
    #[inline]
    pub const fn is_square(self) -> bool {
        self.width == self.height
    }

    /// Whether the board is a single row or column, where no tile can pass another.
    #[inline]
    pub const fn is_line(self) -> bool {
        self.width == 1 || self.height == 1
    }

    /// The size with width and height exchanged.
    #[inline]
    pub const fn transposed(self) -> Self {
        Self {
            width: self.height,
            height: self.width,
        }
    }

    /// The row of a cell, from 0 at the top.
    #[inline]
    pub const fn row(self, cell: usize) -> usize {
        cell / self.width()
    }

    /// The column of a cell, from 0 at the left.
    #[inline]
    pub const fn column(self, cell: usize) -> usize {
        cell % self.width()
    }

    /// The cell in this row and column.
    #[inline]
    pub const fn cell(self, row: usize, column: usize) -> usize {
        row * self.width() + column
    }

    /// The number of steps between two cells.
    #[inline]
    pub const fn distance(self, a: usize, b: usize) -> usize {
        self.row(a).abs_diff(self.row(b)) + self.column(a).abs_diff(self.column(b))
    }

    /// The cell one step from `cell`, unless that is off the board.
    #[inline]
    pub fn neighbour(self, cell: usize, step: Move) -> Option<usize> {
        match step {
            Move::Up => cell.checked_sub(self.width()),
            Move::Left => (self.column(cell) > 0).then(|| cell - 1),
            Move::Right => (self.column(cell) + 1 < self.width()).then_some(cell + 1),
            Move::Down => Some(cell + self.width()).filter(|&below| below < self.cells()),
        }
    }

    /// The steps that stay on the board, in the order of [`Move::ALL`], and where each leads.
    #[inline]
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = (Move, usize)> + Clone {
        Move::ALL
            .into_iter()
            .filter_map(move |step| Some((step, self.neighbour(cell, step)?)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// Reads `WxH`, or a single number for a square.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |side: &str| {
            side.trim()
                .parse()
                .map_err(|_| SizeError::Syntax(text.into()))
        };
        Self::new(side(width)?, side(height)?)
    }
}
