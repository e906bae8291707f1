//! Which cells can reach which, known without a search.
//!
//! A diagonal step is allowed only where straight steps could replace it, so the regions are the
//! same in four directions and in eight.

use super::Grid;
use super::cell_set::{CellSet, NumberedSet};
use crate::geometry::Point;
use crate::partition::Partition;

#[derive(Debug)]
pub(super) struct Regions {
    land: Labelling,
    water: Labelling,
    /// The sorted pairs of a region of water and a region of land that it touches.
    shores: Vec<(u32, u32)>,
}

impl Regions {
    pub(super) fn new(grid: &Grid) -> Self {
        let stride = grid.stride();
        let [land, water] = [&grid.land, &grid.water].map(|cells| Labelling::new(cells, stride));
        let mut shores = Vec::new();
        for cell in grid.water.iter() {
            let beside = [cell - stride, cell - 1, cell + 1, cell + stride];
            let dry = beside.into_iter().filter(|&cell| grid.land.contains(cell));
            shores.extend(dry.map(|dry| (water.region(cell), land.region(dry))));
        }
        shores.sort_unstable();
        shores.dedup();
        Self {
            land,
            water,
            shores,
        }
    }

    /// Whether there is a path between two open cells.
    pub(super) fn connect(&self, grid: &Grid, from: Point, to: Point) -> bool {
        let (from, to) = (grid.cell(from), grid.cell(to));
        match (grid.land.contains(from), grid.land.contains(to)) {
            (true, true) => self.land.region(from) == self.land.region(to),
            (true, false) => false,
            (false, true) => self
                .shores
                .binary_search(&(self.water.region(from), self.land.region(to)))
                .is_ok(),
            (false, false) => self.water.region(from) == self.water.region(to),
        }
    }
}

/// The connected parts of a set of cells, labelled one horizontal run at a time.
#[derive(Debug)]
struct Labelling {
    run_starts: NumberedSet,
    /// For each run, the first run of its region.
    root: Vec<u32>,
}

impl Labelling {
    fn new(cells: &CellSet, stride: u32) -> Self {
        let run_starts = NumberedSet::new(starts_of_runs(cells));
        let mut runs = Partition::new(run_starts.members.iter().count());
        let words = cells.words().iter().enumerate();
        let with_cell_below =
            CellSet::from_words(words.map(|(i, word)| word & cells.shifted_word(i, stride as i32)));
        for cell in starts_of_runs(&with_cell_below).iter() {
            runs.join(
                run_starts.last_up_to(cell),
                run_starts.last_up_to(cell + stride),
            );
        }
        Self {
            run_starts,
            root: runs.into_roots(),
        }
    }

    fn region(&self, cell: u32) -> u32 {
        self.root[self.run_starts.last_up_to(cell) as usize]
    }
}

fn starts_of_runs(cells: &CellSet) -> CellSet {
    let words = cells.words().iter().enumerate();
    CellSet::from_words(words.map(|(i, word)| word & !cells.shifted_word(i, -1)))
}
