//! Many partitions from one pool of tables, so that each board can have those that suit it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use deepen_board::Size;
use deepen_heuristics::pdb::{Cells, Part, Pattern, Shape, Table, View};

use super::tilings::{Cover, Tilings, connected_sets};

/// The tables from which catalogues are made.
pub(crate) struct Pool {
    size: Size,
    /// The tiles of each pattern in a partition.
    tiles: Vec<usize>,
    /// About the most bytes that its tables take.
    bytes: u64,
    sets: OnceLock<Vec<Cells>>,
    shapes: OnceLock<BTreeSet<Shape>>,
}

impl Pool {
    /// For searches towards any goal, with patterns of up to `most_tiles` tiles. There is none if
    /// smaller patterns divide the board as well.
    pub(crate) fn new(size: Size, most_tiles: usize, bytes: u64) -> Option<Self> {
        let tiles = pattern_sizes(size.cells() - 1, most_tiles);
        tiles.contains(&most_tiles).then_some(Self {
            size,
            tiles,
            bytes,
            sets: OnceLock::new(),
            shapes: OnceLock::new(),
        })
    }

    /// The number of patterns in each partition.
    pub(crate) fn parts_each(&self) -> usize {
        self.tiles.len()
    }

    /// Its shapes. A pool shrinks to half of the `memory`.
    pub(crate) fn shapes(&self, memory: impl FnOnce() -> u64) -> &BTreeSet<Shape> {
        self.shapes.get_or_init(|| {
            let bytes = self.bytes.min(memory() / 2);
            let patterns = Vec::from_iter(self.blanks().map(|it| self.patterns(it)));
            let all = BTreeSet::from_iter(patterns.iter().flatten().map(Pattern::shape));
            if !Tilings::lists_all(&self.tiles) && rough_bytes(&all) <= bytes {
                return all;
            }
            let (mut pool, mut total) = (BTreeSet::new(), 0);
            for shapes in self.shapes_by_priority(&patterns) {
                let new: BTreeSet<_> = shapes.into_iter().filter(|it| !pool.contains(it)).collect();
                total += rough_bytes(&new);
                if total > bytes {
                    break;
                }
                pool.extend(new);
            }
            pool
        })
    }

    /// Groups of shapes, the most useful first: those of the most compact partitions, for each cell
    /// of the blank in turn. Where not every partition is listed, the other shapes follow singly.
    fn shapes_by_priority(&self, patterns: &[Vec<Pattern>]) -> impl Iterator<Item = Vec<Shape>> {
        let mut ranked = Vec::new();
        for (blank, patterns) in self.blanks().zip(patterns) {
            let tilings = Tilings::new(self.size, patterns);
            let mut groups = self.covers(&tilings, blank);
            if !Tilings::lists_all(&self.tiles) {
                groups.extend(tilings.by_compactness().into_iter().map(|it| vec![it]));
            }
            let shape = |&number: &u16| patterns[usize::from(number)].shape();
            let groups = groups.iter().map(|it| it.iter().map(shape).collect());
            ranked.extend(groups.enumerate());
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, shapes)| shapes)
    }

    /// The cells of the blank that are no mirror image of a lower one.
    fn blanks(&self) -> impl Iterator<Item = usize> {
        (0..self.size.cells()).filter(|&cell| corner_image(self.size, cell) == cell)
    }

    /// Every pattern with connected homes for a goal whose blank is on `blank`.
    fn patterns(&self, blank: usize) -> Vec<Pattern> {
        let sets = (self.sets).get_or_init(|| connected_sets(self.size, &self.tiles));
        let sets = sets.iter().filter(|homes| !homes.contains(blank));
        (sets.filter_map(|&homes| Pattern::new(self.size, homes, blank).ok())).collect()
    }

    fn covers(&self, tilings: &Tilings, blank: usize) -> Vec<Cover> {
        tilings.covers(Cells::all(self.size) - Cells::only(blank), &self.tiles)
    }

    /// The partitions for a goal with its blank on `blank` whose patterns all have a `table`.
    pub(crate) fn catalogue(
        &self,
        blank: usize,
        table: impl Fn(Shape) -> Option<Arc<Table>>,
    ) -> Option<Catalogue> {
        let shapes = self.shapes.get()?;
        let mut patterns = self.patterns(blank);
        patterns.retain(|pattern| shapes.contains(&pattern.shape()));
        let tilings = Tilings::new(self.size, &patterns);
        let mut covers = self.covers(&tilings, blank);
        let tilings = (!Tilings::lists_all(&self.tiles)).then_some(tilings);
        if tilings.is_none() {
            // A pattern that is in no partition need not be looked up.
            let used = Vec::from_iter(BTreeSet::from_iter(covers.iter().flatten().copied()));
            for number in covers.iter_mut().flatten() {
                *number = used.partition_point(|used| used < number) as u16;
            }
            patterns = used.iter().map(|&it| patterns[usize::from(it)]).collect();
        }
        let part = |pattern: Pattern| Part::new(pattern, table(pattern.shape())?).ok();
        let parts = patterns.into_iter().map(part).collect::<Option<_>>()?;
        (!covers.is_empty()).then_some(Catalogue {
            parts,
            covers,
            tilings,
        })
    }
}

/// Patterns for one cell of the blank, and the ways in which they cover the other cells.
pub(crate) struct Catalogue {
    pub(crate) parts: Vec<Part>,
    pub(crate) covers: Vec<Cover>,
    /// Leads to the other covers, if there are too many to list.
    pub(crate) tilings: Option<Tilings>,
}

impl Catalogue {
    pub(crate) fn view(&self, cover: &Cover) -> Option<View> {
        let parts = cover.iter().map(|&it| self.parts[usize::from(it)].clone());
        View::new(parts.collect()).ok()
    }
}

pub(super) fn rough_bytes(shapes: &BTreeSet<Shape>) -> u64 {
    shapes.iter().map(|shape| shape.rough_bytes()).sum()
}

/// The numbers of tiles in the patterns of a partition of `all` tiles: as even as they can be, unless
/// a pair takes up what is left over and lets the others be full.
fn pattern_sizes(all: usize, most_tiles: usize) -> Vec<usize> {
    let patterns = all.div_ceil(most_tiles);
    if all <= (patterns - 1) * most_tiles + 2 {
        return [pattern_sizes(all - 2, most_tiles), vec![2]].concat();
    }
    (0..patterns).map(|nth| (all + nth) / patterns).collect()
}

/// The lowest of the cells that mirroring the board can take `cell` to.
fn corner_image(size: Size, cell: usize) -> usize {
    let row = size.row(cell).min(size.height() - 1 - size.row(cell));
    let column = size.column(cell).min(size.width() - 1 - size.column(cell));
    if size.is_square() {
        size.cell(row.min(column), row.max(column))
    } else {
        size.cell(row, column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_has_partitions_for_a_blank_in_a_corner_or_in_the_middle() {
        let sides = (2..=8).flat_map(|width| (width..=64 / width).map(move |it| (width, it)));
        for (width, height) in sides.filter(|(width, height)| width * height > 16) {
            let size = Size::new(width, height).unwrap();
            for pool in [3, 4].map(|tiles| Pool::new(size, tiles, 0).unwrap()) {
                for blank in [0, size.cell(height / 2, width / 2)] {
                    let covers = pool.covers(&Tilings::new(size, &pool.patterns(blank)), blank);
                    assert!(!covers.is_empty(), "{size} {blank} {:?}", pool.tiles);
                    assert!(covers[0].len() <= View::MAX_PARTS);
                }
            }
        }
    }
}
