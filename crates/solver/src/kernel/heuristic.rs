//! What the kernel knows of one goal: its geometry and its tables, as vector lookups.

use deepen_board::Size;
use deepen_heuristics::pdb::{Part, View};

use super::lanes::Lut;
use super::stack::Layout;
use crate::automaton::Automaton;

/// The part of a tile that is in no pattern. No parity plane has a bit for it.
const NO_PART: usize = 31;

/// The heuristic of a kernel: the Manhattan distance plus the most detours that any view finds.
pub(crate) struct KernelHeuristic {
    pub(super) size: Size,
    pub(super) blank_home: usize,
    pub(super) views: Vec<View>,
    pub(super) partition_luts: Vec<PartitionLut>,
    pub(super) layout: Layout,
    pub(super) rows: Lut,
    pub(super) columns: Lut,
    /// For passes that must keep every solution.
    pub(super) plain: Automaton,
}

/// A view, as lookups.
pub(super) struct PartitionLut {
    /// From a tile's home to the number of its part, or [`NO_PART`].
    pub(super) part_of: Lut,
    /// From the number of a part to the number of its tiles.
    pub(super) tiles_of: Lut,
    pub(super) patterns: Vec<PatternLut>,
    pub(super) most_tiles: usize,
    pub(super) cells: usize,
}

/// A part, as lookups.
pub(super) struct PatternLut {
    /// From a cell to the one that stands for it in the table.
    pub(super) cells: Lut,
    /// From the blank's cell to its field in the table's index.
    pub(super) fields: Lut,
    /// The plane of each of the table's tiles.
    pub(super) planes: [usize; KernelHeuristic::MAX_TILES],
}

impl KernelHeuristic {
    pub(crate) const MAX_VIEWS: usize = 8;
    pub(super) const MAX_TILES: usize = 8;

    /// Whether the kernel can read the table of a pattern of this many `tiles`.
    pub(crate) fn takes(size: Size, tiles: usize) -> bool {
        tiles
            <= if size.cells() <= 32 {
                Self::MAX_TILES
            } else {
                6
            }
    }

    /// With no views, the heuristic is the Manhattan distance. Those that the kernel cannot take
    /// are left out.
    pub(crate) fn new(
        size: Size,
        blank_home: usize,
        views: impl IntoIterator<Item = View>,
    ) -> Self {
        let is_taken =
            |view: &View| (tile_counts(view).max()).is_some_and(|it| Self::takes(size, it));
        let views = Vec::from_iter(views.into_iter().filter(is_taken).take(Self::MAX_VIEWS));
        let most_parts = views.iter().map(|view| view.parts().len()).max();
        Self {
            size,
            blank_home,
            partition_luts: views
                .iter()
                .map(|view| PartitionLut::new(size, view))
                .collect(),
            layout: Layout::new(size.cells(), views.len(), most_parts.unwrap_or(0)),
            views,
            rows: Lut::from_fn(|cell| size.row(cell) as u8),
            columns: Lut::from_fn(|cell| size.column(cell) as u8),
            plain: Automaton::plain(size),
        }
    }

    pub(crate) fn has_tables(&self) -> bool {
        !self.views.is_empty()
    }

    /// Roughly the seconds that one thread takes for a node, on the fastest instruction set.
    pub(crate) fn node_seconds(&self) -> f64 {
        (1.8 + 2.8 * self.views.len() as f64) * 1e-9
    }

    #[inline]
    pub(super) fn distance(&self, a: usize, b: usize) -> u32 {
        u32::from(self.rows[a].abs_diff(self.rows[b]) + self.columns[a].abs_diff(self.columns[b]))
    }
}

fn tile_counts(view: &View) -> impl Iterator<Item = usize> {
    view.parts().iter().map(|part| part.pattern().tiles().len())
}

impl PartitionLut {
    pub(super) fn new(size: Size, view: &View) -> Self {
        let parts = view.parts();
        Self {
            part_of: Lut::from_fn(|home| view.part_of(home).unwrap_or(NO_PART) as u8),
            tiles_of: Lut::from_fn(|part| tile_counts(view).nth(part).unwrap_or(0) as u8),
            patterns: parts.iter().map(PatternLut::new).collect(),
            most_tiles: tile_counts(view).max().unwrap_or(0),
            cells: size.cells(),
        }
    }
}

impl PatternLut {
    fn new(part: &Part) -> Self {
        let pattern = part.pattern();
        let plane = |tile| {
            pattern
                .tiles()
                .get(tile)
                .map_or(0, |&home| usize::from(home))
        };
        Self {
            cells: Lut::from_fn(|cell| pattern.table_cell(cell) as u8),
            fields: Lut::from_fn(|cell| part.table().index().field(pattern.table_cell(cell))),
            planes: std::array::from_fn(plane),
        }
    }
}
