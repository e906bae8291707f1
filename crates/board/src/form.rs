//! Boards as a search keeps them: tiles and the blank's cell, with no size and no checks.

use std::{fmt::Debug, hash::Hash};

use crate::{BLANK, Board, BoardError, Size, Tile};

/// A compact working copy of a [`Board`].
///
/// A form does not know its size, so the caller keeps cells on the board. A cell that is off it
/// gives a panic or a meaningless result.
pub trait Form: Clone + Debug + Eq + Hash + Send + Sync + 'static {
    /// The most cells that this form can hold.
    const MAX_CELLS: usize;

    /// What it takes to undo one [`slide`](Self::slide).
    type Saved: Copy + Debug + Send + Sync;

    /// Whether that is the whole board, so that it undoes any number of slides.
    const SAVES_ALL: bool;

    /// `board` in this form, if it fits.
    fn pack(board: &Board) -> Option<Self>;

    /// The blank's cell.
    fn blank(&self) -> usize;

    /// The tile in `cell`.
    fn tile(&self, cell: usize) -> Tile;

    /// Puts the tile in `cell` where the blank is, leaves the blank in `cell`, and returns the tile.
    fn slide(&mut self, cell: usize) -> Tile;

    /// Remembers the board before a [`slide`](Self::slide).
    fn save(&self) -> Self::Saved;

    /// Undoes the one [`slide`](Self::slide) made since `saved` was taken.
    fn restore(&mut self, saved: Self::Saved);

    /// The board again, given the size that it had.
    fn unpack(&self, size: Size) -> Result<Board, BoardError> {
        Board::new(size, (0..size.cells()).map(|cell| self.tile(cell)))
    }
}

macro_rules! packed_form {
    ($(#[$doc:meta])* $name:ident, $word:ty, $bits:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            bits: $word,
            blank: u8,
        }

        impl $name {
            #[doc = concat!("The tiles, ", $bits, " bits for each cell, with cell 0 lowest.")]
            #[inline]
            pub const fn bits(self) -> $word {
                self.bits
            }
        }

        impl Form for $name {
            const MAX_CELLS: usize = <$word>::BITS as usize / $bits;

            type Saved = Self;
            const SAVES_ALL: bool = true;

            #[inline]
            fn pack(board: &Board) -> Option<Self> {
                let push = |bits: $word, &tile| bits << $bits | <$word>::from(tile);
                (board.size().cells() <= Self::MAX_CELLS).then(|| Self {
                    bits: board.tiles().iter().rev().fold(0, push),
                    blank: board.blank() as u8,
                })
            }

            #[inline]
            fn blank(&self) -> usize {
                usize::from(self.blank)
            }

            #[inline]
            fn tile(&self, cell: usize) -> Tile {
                (self.bits >> (cell * $bits)) as Tile & ((1 << $bits) - 1)
            }

            #[inline]
            fn slide(&mut self, cell: usize) -> Tile {
                let tile = self.tile(cell);
                let field = <$word>::from(tile);
                self.bits ^= field << (cell * $bits) ^ field << (self.blank() * $bits);
                self.blank = cell as u8;
                tile
            }

            #[inline]
            fn save(&self) -> Self {
                *self
            }

            #[inline]
            fn restore(&mut self, saved: Self) {
                *self = saved;
            }
        }
    };
}

packed_form!(
    /// Up to 16 cells in a `u64`.
    Packed64, u64, 4
);
packed_form!(
    /// Up to 25 cells in a `u128`.
    Packed128, u128, 5
);

/// A board of any size, as an array of tiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unpacked {
    // First, so that most unequal boards differ before their tiles are compared.
    blank: usize,
    tiles: Box<[Tile]>,
}

impl From<&Board> for Unpacked {
    fn from(board: &Board) -> Self {
        Self {
            blank: board.blank(),
            tiles: board.tiles().into(),
        }
    }
}

impl Form for Unpacked {
    const MAX_CELLS: usize = Size::MAX_CELLS;

    /// The blank's cell.
    type Saved = usize;
    const SAVES_ALL: bool = false;

    fn pack(board: &Board) -> Option<Self> {
        Some(board.into())
    }

    #[inline]
    fn blank(&self) -> usize {
        self.blank
    }

    #[inline]
    fn tile(&self, cell: usize) -> Tile {
        self.tiles[cell]
    }

    #[inline]
    fn slide(&mut self, cell: usize) -> Tile {
        let tile = std::mem::replace(&mut self.tiles[cell], BLANK);
        self.tiles[self.blank] = tile;
        self.blank = cell;
        tile
    }

    #[inline]
    fn save(&self) -> usize {
        self.blank
    }

    #[inline]
    fn restore(&mut self, blank: usize) {
        self.slide(blank);
    }
}
