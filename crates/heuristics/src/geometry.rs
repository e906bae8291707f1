//! Where cells lie and where tiles belong, in tables that grow only linearly with the board.

use std::{marker::PhantomData, ops::Index};

use deepen_board::{Board, Form, Move, Size, Tile};

/// Slots for a packed form: a power of two, so that a mask replaces the bounds check.
pub(crate) const INLINE: usize = 32;

/// A value for each cell or each tile; off the heap for the packed forms.
#[derive(Clone, Debug)]
pub(crate) struct Table<F, T> {
    inline: [T; INLINE],
    spilled: Box<[T]>,
    form: PhantomData<F>,
}

impl<F: Form, T: Copy + Default> Table<F, T> {
    pub(crate) fn new(size: Size, entries: impl Iterator<Item = (usize, T)>) -> Self {
        let spill = if F::MAX_CELLS <= INLINE {
            0
        } else {
            size.cells()
        };
        let (mut inline, mut spilled) = ([T::default(); INLINE], vec![T::default(); spill]);
        let slots = if spill == 0 {
            &mut inline[..]
        } else {
            &mut spilled
        };
        entries.for_each(|(index, value)| slots[index] = value);
        Self {
            inline,
            spilled: spilled.into(),
            form: PhantomData,
        }
    }
}

impl<F: Form, T> Index<usize> for Table<F, T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        if F::MAX_CELLS <= INLINE {
            &self.inline[index % INLINE]
        } else {
            &self.spilled[index]
        }
    }
}

/// A cell, as how far it lies in each direction. One comparison then tells whether a step in any
/// direction leads towards another cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place([i8; 4]);

impl Place {
    fn new(row: usize, column: usize) -> Self {
        let (row, column) = (row as i8, column as i8);
        Self([-row, -column, column, row])
    }

    #[inline]
    pub(crate) fn along(&self, direction: Move) -> i8 {
        self.0[direction as usize]
    }

    #[inline]
    pub(crate) fn distance(&self, other: &Self) -> u8 {
        let apart = |direction| self.along(direction).abs_diff(other.along(direction));
        apart(Move::Down) + apart(Move::Right)
    }
}

/// The layout of one goal.
#[derive(Clone, Debug)]
pub(crate) struct Geometry<F> {
    pub(crate) size: Size,
    /// What each move adds to the blank's cell.
    offsets: [isize; 4],
    places: Table<F, Place>,
    homes: Table<F, Place>,
}

impl<F: Form> Geometry<F> {
    pub(crate) fn new(goal: &Board) -> Self {
        let size = goal.size();
        let width = size.width() as isize;
        let row = |row| (0..size.width()).map(move |column| Place::new(row, column));
        let places = || (0..size.height()).flat_map(row);
        let tiles = goal.tiles().iter().map(|&tile| usize::from(tile));
        Self {
            size,
            offsets: [-width, -1, 1, width],
            places: Table::new(size, places().enumerate()),
            homes: Table::new(size, tiles.zip(places())),
        }
    }

    /// The cell that a legal `step` takes the blank to.
    #[inline]
    pub(crate) fn target(&self, state: &F, step: Move) -> usize {
        state
            .blank()
            .wrapping_add_signed(self.offsets[step as usize])
    }

    #[inline]
    pub(crate) fn place(&self, cell: usize) -> &Place {
        &self.places[cell]
    }

    #[inline]
    pub(crate) fn home(&self, tile: Tile) -> &Place {
        &self.homes[usize::from(tile)]
    }

    /// Whether `tile`, which `step` slides into the blank's cell, comes closer to its home.
    #[inline]
    pub(crate) fn approaches(&self, blank: usize, tile: Tile, step: Move) -> bool {
        self.home(tile).along(step) <= self.place(blank).along(step)
    }

    /// Each tile but the blank, and how many steps it is from its home.
    pub(crate) fn distances(&self, state: &F) -> impl Iterator<Item = (Tile, u8)> {
        (0..self.size.cells())
            .filter(|&cell| cell != state.blank())
            .map(|cell| {
                let tile = state.tile(cell);
                (tile, self.home(tile).distance(self.place(cell)))
            })
    }
}
