//! Patterns, and the shapes that name their tables.

use std::fmt;

use deepen_board::Size;
use deepen_search::Cancel;

use super::cells::{Cells, Grid, MAX_CELLS, Symmetry};
use super::error::Error;
use super::index::{BINOMIAL, Index};
use super::order::{self, MAX_TILES};

/// All that a table depends on. Patterns that are mirror images or turns of each other have one
/// shape, whatever their tiles are called, so one table serves many goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    /// The board is turned to be no wider than high, so that a vertical move passes few tiles.
    pub(super) size: Size,
    pub(super) homes: Cells,
    /// The lowest cell of the blank's region in the goal.
    pub(super) blank: usize,
}

impl Shape {
    /// The size of the board, turned so that it is no wider than high.
    pub fn size(self) -> Size {
        self.size
    }

    /// The number of tiles.
    pub fn tiles(self) -> usize {
        self.homes.len()
    }

    /// Works out the layout of the table, which takes up to a second on a large board.
    ///
    /// # Errors
    /// If `cancel` is raised.
    pub fn index(self, cancel: &Cancel) -> Result<Index, Error> {
        Index::new(self.size, self.tiles(), cancel)
    }

    /// Whether `index` is the layout of the table.
    pub(super) fn has_index(self, index: &Index) -> bool {
        (self.size, self.tiles()) == (index.grid.size, index.tiles())
    }

    /// The length of the table to within about a fifth, at no cost.
    pub fn rough_bytes(self) -> u64 {
        let (cells, tiles) = (self.size.cells(), self.tiles());
        // The more crowded and the narrower the board, the more regions the tiles cut it into.
        let density = tiles as f64 / cells as f64;
        let cuts = 1.0 + 1.5 / (self.size.width() as f64 - 1.0).max(1.0);
        let regions = 1.0 + 0.45 * cuts * cells as f64 * density.powi(2) * (1.0 - density);
        let cohorts = f64::from(BINOMIAL[cells][tiles]) * regions;
        cohorts as u64 * order::count(tiles) as u64 / 8
    }
}

/// A shape is written so that it can name a file: the size, the number of tiles, their cells in hexadecimal, and the blank.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size, homes, blank } = self;
        write!(f, "{size}-{}-{:07x}-{blank}", self.tiles(), homes.0)
    }
}

/// Some of a board's tiles, known by their *homes*: the cells that they have in the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    homes: Cells,
    shape: Shape,
    /// From the board to the shape.
    symmetry: Symmetry,
    /// The home of each of the table's tiles.
    tiles: [u8; MAX_TILES],
}

impl Pattern {
    /// The tiles whose homes are `homes`, for a goal whose blank is on `blank`.
    ///
    /// # Errors
    /// If the board or the pattern is too large, or `homes` are not tiles' cells.
    pub fn new(size: Size, homes: Cells, blank: usize) -> Result<Self, Error> {
        if size.cells() > MAX_CELLS {
            return Err(Error::BoardTooLarge(size));
        }
        if homes.len() > MAX_TILES {
            return Err(Error::PatternTooLarge(homes.len()));
        }
        if !Index::can_number(size, homes.len()) {
            return Err(Error::TooManyPlacings(homes.len(), size));
        }
        let grid = Grid::new(size);
        let strays = homes - (grid.all - Cells::only(blank));
        if homes.is_empty() || !strays.is_empty() || !grid.all.contains(blank) {
            return Err(Error::NotAPattern);
        }
        let region = grid.region(homes, blank);
        let shape = |symmetry: &Symmetry| Shape {
            size: symmetry.size,
            homes: symmetry.cells(homes),
            blank: symmetry.cells(region).first().unwrap_or(0),
        };
        let symmetry = Symmetry::all(size)
            .min_by_key(shape)
            .ok_or(Error::NotAPattern)?;
        let mut tiles = [0; MAX_TILES];
        tiles
            .iter_mut()
            .zip(homes.iter())
            .for_each(|(tile, home)| *tile = home as u8);
        tiles[..homes.len()].sort_by_key(|&home| symmetry.cell(home.into()));
        Ok(Self {
            homes,
            shape: shape(&symmetry),
            symmetry,
            tiles,
        })
    }

    /// The homes of its tiles.
    #[inline]
    pub fn homes(&self) -> Cells {
        self.homes
    }

    /// The shape whose table it uses.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The homes of its tiles, in the order in which the table numbers them.
    #[inline]
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.homes.len()]
    }

    /// The cell of the table's board that stands for `cell`.
    #[inline]
    pub fn table_cell(&self, cell: usize) -> usize {
        self.symmetry.cell(cell)
    }
}
