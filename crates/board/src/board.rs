//! A valid arrangement of tiles.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use crate::{Move, Size};

/// A tile's number, from 1; or [`BLANK`].
pub type Tile = u16;

/// The number that stands for the blank.
pub const BLANK: Tile = 0;

/// One value for each cell, off the heap for boards up to 5x5.
pub(crate) type PerCell<T> = SmallVec<[T; 25]>;

/// An arrangement of the tiles `1..cells` and the blank, each exactly once.
///
/// It prints as `1 2 3/4 0 6/7 5 8`, or with `{:#}` as an aligned grid. A board of one row ends
/// with a slash, so that it is not read back as a square.
#[derive(PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    blank: u16,
    tiles: PerCell<Tile>,
}

/// Why some tiles are not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// There are more or fewer tiles than cells.
    #[error("a {size} board has {} cells, but there are {found}", size.cells())]
    Count {
        /// The size asked for.
        size: Size,
        /// The number of tiles given, the blank included.
        found: usize,
    },
    /// A tile's number is too high.
    #[error("tile {tile} does not fit a {size} board, whose tiles are 1 to {}; {} is missing", size.cells() - 1, Named(*missing, ""))]
    Range {
        /// The size asked for.
        size: Size,
        /// The offending tile.
        tile: Tile,
        /// The lowest tile that is absent.
        missing: Tile,
    },
    /// A tile appears more than once.
    #[error("{} appears {}; {} is missing", Named(*tile, "tile "), times_in_words(*times), Named(*missing, ""))]
    Repeated {
        /// The offending tile.
        tile: Tile,
        /// How often it appears.
        times: usize,
        /// The lowest tile that is absent.
        missing: Tile,
    },
}

/// A tile in a message, and the word that goes before its number.
struct Named(Tile, &'static str);

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(BLANK, _) => f.write_str("the blank"),
            Self(tile, word) => write!(f, "{word}{tile}"),
        }
    }
}

fn times_in_words(times: usize) -> String {
    if times == 2 {
        "twice".into()
    } else {
        format!("{times} times")
    }
}

/// A step that would take the blank off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {} takes the blank {} off the board", index + 1, step.name())]
pub struct IllegalMove {
    /// Its place in the sequence, from 0.
    pub index: usize,
    /// The step.
    pub step: Move,
}

impl Board {
    /// The board with these tiles, row by row.
    pub fn new(size: Size, tiles: impl IntoIterator<Item = Tile>) -> Result<Self, BoardError> {
        Self::checked(size, tiles.into_iter().collect())
    }

    pub(crate) fn checked(size: Size, tiles: PerCell<Tile>) -> Result<Self, BoardError> {
        if tiles.len() != size.cells() {
            return Err(BoardError::Count {
                size,
                found: tiles.len(),
            });
        }
        let mut seen: PerCell<bool> = smallvec![false; tiles.len()];
        let mut offender = None;
        for &tile in &tiles {
            match seen.get_mut(usize::from(tile)) {
                Some(seen @ false) => *seen = true,
                _ => offender = offender.or(Some(tile)),
            }
        }
        let Some(tile) = offender else {
            return Ok(Self::from_permutation(size, tiles));
        };
        let missing = seen.iter().take_while(|&&seen| seen).count() as Tile;
        if usize::from(tile) >= size.cells() {
            return Err(BoardError::Range {
                size,
                tile,
                missing,
            });
        }
        let times = tiles.iter().filter(|&&other| other == tile).count();
        Err(BoardError::Repeated {
            tile,
            times,
            missing,
        })
    }

    /// For tiles that are a permutation by construction.
    pub(crate) fn from_permutation(size: Size, tiles: PerCell<Tile>) -> Self {
        let blank = tiles.iter().take_while(|&&tile| tile != BLANK).count() as u16;
        Self { size, blank, tiles }
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tile in each cell, row by row.
    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Tile]> {
        self.tiles.chunks_exact(self.size.width())
    }

    /// The blank's cell.
    #[inline]
    pub fn blank(&self) -> usize {
        usize::from(self.blank)
    }

    /// The cell of each tile, indexed by tile: the inverse of [`tiles`](Self::tiles).
    pub fn positions(&self) -> Vec<usize> {
        self.inverse()
            .iter()
            .map(|&cell| usize::from(cell))
            .collect()
    }

    fn inverse(&self) -> PerCell<u16> {
        let mut cells: PerCell<u16> = smallvec![0; self.tiles.len()];
        for (cell, &tile) in (0..).zip(&self.tiles) {
            cells[usize::from(tile)] = cell;
        }
        cells
    }

    /// The moves that keep the blank on the board, in the order of [`Move::ALL`].
    #[inline]
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + Clone + use<> {
        self.size.neighbours(self.blank()).map(|(step, _)| step)
    }

    /// Moves the blank and returns the tile that slid. At an edge it does nothing.
    #[inline]
    pub fn step(&mut self, step: Move) -> Option<Tile> {
        let cell = self.size.neighbour(self.blank(), step)?;
        let tile = std::mem::replace(&mut self.tiles[cell], BLANK);
        self.tiles[usize::from(self.blank)] = tile;
        self.blank = cell as u16;
        Some(tile)
    }

    /// The board after `moves`.
    pub fn replay(&self, moves: &[Move]) -> Result<Self, IllegalMove> {
        let mut board = self.clone();
        for (index, &step) in moves.iter().enumerate() {
            board.step(step).ok_or(IllegalMove { index, step })?;
        }
        Ok(board)
    }

    /// Whether `moves` are legal and lead to `goal`.
    pub fn is_solved_by(&self, moves: &[Move], goal: &Self) -> bool {
        self.replay(moves).is_ok_and(|end| end == *goal)
    }

    /// Whether any moves lead to `goal`, decided in linear time. Never, if the sizes differ.
    ///
    /// A move is one transposition and one step of the blank, so the parities of the permutation
    /// and of the blank's distance must agree. On all but a single line that is also enough
    /// (Johnson and Story 1879).
    pub fn can_reach(&self, goal: &Self) -> bool {
        if self.size != goal.size {
            return false;
        }
        if self.size.is_line() {
            return self.numbered_tiles().eq(goal.numbered_tiles());
        }
        let steps = self.size.distance(self.blank(), goal.blank());
        (self.transpositions_to(goal) + steps).is_multiple_of(2)
    }

    /// The tiles in order, without the blank.
    pub(crate) fn numbered_tiles(&self) -> impl Iterator<Item = Tile> {
        self.tiles.iter().copied().filter(|&tile| tile != BLANK)
    }

    fn transpositions_to(&self, goal: &Self) -> usize {
        let home = goal.inverse();
        let mut targets: PerCell<u16> = self.tiles.iter().map(|&t| home[usize::from(t)]).collect();
        let targets = targets.as_mut_slice();
        let mut swaps = 0;
        for cell in 0..targets.len() {
            while usize::from(targets[cell]) != cell {
                targets.swap(cell, usize::from(targets[cell]));
                swaps += 1;
            }
        }
        swaps
    }
}

// `SmallVec` clones item by item; copying the slice is several times faster.
impl Clone for Board {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            size: self.size,
            blank: self.blank,
            tiles: PerCell::from_slice(&self.tiles),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grid = f.alternate();
        let widest = if grid {
            digits(self.tiles.len() as Tile - 1)
        } else {
            0
        };
        let mut text = SmallVec::<[u8; 128]>::new();
        for row in self.rows() {
            for &tile in row {
                push_number(&mut text, tile, widest);
                text.push(b' ');
            }
            text.pop();
            text.push(if grid { b'\n' } else { b'/' });
        }
        if grid || self.size.height() > 1 {
            text.pop();
        }
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

fn digits(tile: Tile) -> u32 {
    tile.checked_ilog10().unwrap_or(0) + 1
}

/// Appends `tile`, right-aligned. `write!` would take longer than solving an 8-puzzle.
#[inline]
fn push_number(text: &mut SmallVec<[u8; 128]>, tile: Tile, width: u32) {
    let digits = digits(tile);
    for _ in digits..width {
        text.push(b' ');
    }
    for place in (1..digits).rev() {
        text.push(b'0' + (tile / 10u16.pow(place) % 10) as u8);
    }
    text.push(b'0' + (tile % 10) as u8);
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}
