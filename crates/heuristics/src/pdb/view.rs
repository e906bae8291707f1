//! Looks a board up: a *part* is a pattern with its table, and a *view* is a sum of parts.

use std::sync::Arc;

use deepen_board::Board;

use super::cells::{Cells, MAX_CELLS};
use super::downhill;
use super::error::Error;
use super::shape::Pattern;
use super::table::{Placing, Table};

/// Where each tile of a board is. A tile is named by its *home*, the cell that it has in the goal,
/// so that the same code serves every goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Positions {
    cells: [u8; MAX_CELLS],
    blank_home: u8,
}

impl Positions {
    /// The positions on `board` of the tiles of `goal`, if both have one size of at most
    /// [`MAX_CELLS`] cells.
    pub fn new(board: &Board, goal: &Board) -> Option<Self> {
        (board.size() == goal.size() && goal.size().cells() <= MAX_CELLS)
            .then(|| Self::of_tiles(|cell| board.tiles()[cell].into(), goal))
    }

    pub(super) fn of_tiles(tile_on: impl Fn(usize) -> usize, goal: &Board) -> Self {
        let mut by_tile = [0; MAX_CELLS];
        (0..goal.size().cells()).for_each(|cell| by_tile[tile_on(cell) % MAX_CELLS] = cell as u8);
        let mut cells = [u8::MAX; MAX_CELLS];
        for (cell, &tile) in cells.iter_mut().zip(goal.tiles()) {
            *cell = by_tile[usize::from(tile)];
        }
        Self {
            cells,
            blank_home: goal.blank() as u8,
        }
    }

    /// The cell of each home's tile, the blank included. Homes that the board lacks hold 255.
    #[inline]
    pub fn cells(&self) -> &[u8; MAX_CELLS] {
        &self.cells
    }

    /// The blank's cell.
    #[inline]
    pub fn blank(&self) -> usize {
        self.cells[usize::from(self.blank_home)].into()
    }

    /// Exchanges the blank with the tile on `cell`, and returns the tile's home.
    #[inline]
    pub fn slide(&mut self, cell: usize) -> Option<usize> {
        let home = self.cells.iter().position(|&at| usize::from(at) == cell)?;
        self.slide_home(home);
        Some(home)
    }

    /// Exchanges the blank with the tile of `home`, if the board has it.
    #[inline]
    pub fn slide_home(&mut self, home: usize) {
        if self.cells.get(home).is_some_and(|&cell| cell != u8::MAX) {
            self.cells.swap(home, self.blank_home.into());
        }
    }
}

/// A pattern with its table.
#[derive(Clone, Debug)]
pub struct Part {
    pattern: Pattern,
    table: Arc<Table>,
}

impl Part {
    /// # Errors
    /// If the table is not that of the pattern's shape.
    pub fn new(pattern: Pattern, table: Arc<Table>) -> Result<Self, Error> {
        (pattern.shape() == table.shape())
            .then_some(Self { pattern, table })
            .ok_or(Error::WrongTable)
    }

    /// Its pattern.
    #[inline]
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Its table.
    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// How often the tiles of each of `parts` must step away from their homes. Each detour adds two
    /// moves to their Manhattan distance. This takes a walk through each table, of a microsecond or
    /// more, and several walks take little longer than one.
    pub fn detours<'a>(
        parts: impl IntoIterator<Item = &'a Self>,
        positions: &Positions,
    ) -> Vec<u8> {
        let start = |part: &'a Self| (part.table(), part.placing(positions));
        downhill::detours(parts.into_iter().map(start))
    }

    /// Whether its [`detours`](Self::detours) are odd. This takes one look at the table.
    #[inline]
    pub fn is_odd(&self, positions: &Positions) -> bool {
        self.table.entry(&self.placing(positions)).is_odd()
    }

    /// The detours just after one of a part's tiles has moved, from those `before` and whether
    /// they are now odd.
    #[inline]
    pub fn detours_after(before: u8, is_odd: bool, towards_home: bool) -> u8 {
        let flipped = u8::from(is_odd) ^ (before & 1);
        before.wrapping_add(flipped.wrapping_mul(if towards_home { 1 } else { u8::MAX }))
    }

    #[inline]
    fn placing(&self, positions: &Positions) -> Placing {
        let cell_of = |&home: &u8| {
            self.pattern
                .table_cell(positions.cells[usize::from(home)].into())
        };
        Placing::new(
            self.pattern.tiles().iter().map(cell_of),
            self.pattern.table_cell(positions.blank()),
        )
    }
}

/// Parts that share no tile. A move moves one tile, so their detours add up to a lower bound.
#[derive(Clone, Debug)]
pub struct View {
    parts: Vec<Part>,
    part_of: [u8; MAX_CELLS],
}

impl View {
    /// The most parts in a view: every tile of the largest board, in threes.
    pub const MAX_PARTS: usize = MAX_CELLS / 3;

    /// # Errors
    /// If two parts share a tile, or there are more than [`MAX_PARTS`](Self::MAX_PARTS).
    pub fn new(parts: Vec<Part>) -> Result<Self, Error> {
        let mut part_of = [u8::MAX; MAX_CELLS];
        let mut taken = Cells::default();
        for (number, part) in parts.iter().enumerate() {
            let homes = part.pattern.homes();
            if !(taken & homes).is_empty() {
                return Err(Error::NotAPattern);
            } else if number == Self::MAX_PARTS {
                return Err(Error::TooManyPatterns(Self::MAX_PARTS));
            }
            taken = taken | homes;
            homes.iter().for_each(|home| part_of[home] = number as u8);
        }
        Ok(Self { parts, part_of })
    }

    /// Its parts.
    #[inline]
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The number of the part that has the tile of `home`.
    #[inline]
    pub fn part_of(&self, home: usize) -> Option<usize> {
        self.part_of
            .get(home)
            .map(|&part| part.into())
            .filter(|&part| part < self.parts.len())
    }

    /// The detours of the first `N` of `views`, and none for those that are missing.
    pub fn detours<const N: usize>(views: &[Self], positions: &Positions) -> [Detours; N] {
        let views = &views[..views.len().min(N)];
        let mut found = Part::detours(views.iter().flat_map(Self::parts), positions).into_iter();
        let mut all = [Detours::default(); N];
        for (detours, view) in all.iter_mut().zip(views) {
            detours.0[..view.parts.len()].fill_with(|| found.next().unwrap_or(0));
        }
        all
    }

    /// Brings `detours` up to date just after the tile of `home` has moved.
    #[inline]
    pub fn update(
        &self,
        detours: &mut Detours,
        positions: &Positions,
        home: usize,
        towards_home: bool,
    ) {
        if let Some(part) = self.part_of(home) {
            let is_odd = self.parts[part].is_odd(positions);
            detours.0[part] = Part::detours_after(detours.0[part], is_odd, towards_home);
        }
    }
}

/// The detours of each part of a [`View`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detours(pub [u8; View::MAX_PARTS]);

impl Detours {
    /// The moves that they add to the Manhattan distance.
    #[inline]
    pub fn moves(&self) -> u32 {
        2 * self.0.iter().copied().map(u32::from).sum::<u32>()
    }
}
