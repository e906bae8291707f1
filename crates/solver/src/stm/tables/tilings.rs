//! The ways to cover cells exactly with connected patterns.

use std::collections::{BTreeSet, HashMap};

use deepen_board::Size;
use deepen_heuristics::pdb::{Cells, Grid, MAX_CELLS, Pattern};

/// At most this many partial covers are followed at once. Four patterns have fewer.
const MOST_COVERS: usize = 20_000;
/// And this many with more patterns, where no list could be whole.
const SOME_COVERS: usize = 500;

/// A partition, as the numbers of its patterns.
pub(crate) type Cover = Vec<u16>;

/// Numbered patterns, arranged to find covers.
pub(crate) struct Tilings {
    grid: Grid,
    homes: Vec<Cells>,
    /// How much more [`spread`] each has than the most compact of its size.
    excess: Vec<u32>,
    /// For each cell, the patterns whose lowest cell it is.
    by_first: Vec<Vec<u16>>,
    by_homes: HashMap<Cells, u16>,
}

/// The beginning of a cover.
#[derive(Clone, Copy)]
struct Partial {
    left: Cells,
    /// For each number of tiles, how many more patterns have it.
    wanted: [u8; 10],
    excess: u32,
    /// Its last pattern, and the place of the rest on the level before.
    last: u16,
    before: u32,
}

impl Tilings {
    pub(crate) fn new(size: Size, patterns: &[Pattern]) -> Self {
        let homes = Vec::from_iter(patterns.iter().map(Pattern::homes));
        let spreads = Vec::from_iter(homes.iter().map(|&homes| spread(size, homes)));
        let (mut least, mut by_first) = ([u32::MAX; 10], vec![Vec::new(); MAX_CELLS]);
        for ((homes, &spread), number) in homes.iter().zip(&spreads).zip(0..) {
            least[homes.len()] = least[homes.len()].min(spread);
            by_first[homes.first().unwrap_or(0)].push(number);
        }
        let excess = (homes.iter().zip(spreads)).map(|(homes, spread)| spread - least[homes.len()]);
        Self {
            grid: Grid::new(size),
            excess: excess.collect(),
            by_first,
            by_homes: homes.iter().copied().zip(0..).collect(),
            homes,
        }
    }

    /// Whether [`covers`](Self::covers) finds every cover with these numbers of `tiles`.
    pub(crate) fn lists_all(tiles: &[usize]) -> bool {
        tiles.len() <= 4
    }

    /// The numbers of all patterns, the most compact first.
    pub(crate) fn by_compactness(&self) -> Vec<u16> {
        let mut numbers = Vec::from_iter(0..self.homes.len() as u16);
        numbers.sort_by_key(|&number| self.excess[usize::from(number)]);
        numbers
    }

    /// Whether two patterns have cells that are next to each other.
    pub(crate) fn touch(&self, a: u16, b: u16) -> bool {
        !(self.grid.around(self.homes[usize::from(a)]) & self.homes[usize::from(b)]).is_empty()
    }

    /// The covers of the cells of these `patterns`, by as many others of the same sizes.
    pub(crate) fn alternatives(&self, patterns: &[u16]) -> Vec<Cover> {
        let homes = patterns.iter().map(|&it| self.homes[usize::from(it)]);
        let tiles = Vec::from_iter(homes.clone().map(Cells::len));
        self.covers(homes.fold(Cells(0), |all, homes| all | homes), &tiles)
    }

    /// Covers of `cells` by one pattern for each number in `tiles`, the most compact first. Tiles
    /// that are near each other in the goal get in each other's way most.
    pub(crate) fn covers(&self, cells: Cells, tiles: &[usize]) -> Vec<Cover> {
        let most = match Self::lists_all(tiles) {
            true => MOST_COVERS,
            false => SOME_COVERS,
        };
        let mut levels = vec![vec![Partial {
            left: cells,
            wanted: std::array::from_fn(|n| tiles.iter().filter(|&&it| it == n).count() as u8),
            excess: 0,
            last: 0,
            before: 0,
        }]];
        for level in 0..tiles.len() {
            let mut longer = Vec::new();
            for (partial, at) in levels[level].iter().zip(0..) {
                let next = match level + 1 == tiles.len() {
                    true => self.by_homes.get(&partial.left).map(std::slice::from_ref),
                    false => partial.left.first().map(|cell| &self.by_first[cell][..]),
                };
                let next = next.unwrap_or_default().iter();
                longer.extend(next.filter_map(|&pattern| self.extended(partial, at, pattern)));
            }
            longer.sort_by_key(|partial| partial.excess);
            let is_open = |partial: &Partial| self.may_be_finished(partial);
            levels.push(longer.into_iter().filter(is_open).take(most).collect());
        }
        let cover = |mut at: usize| {
            let last = |level: &Vec<Partial>| {
                let partial = level[at];
                at = partial.before as usize;
                partial.last
            };
            levels[1..].iter().rev().map(last).collect()
        };
        (0..levels[tiles.len()].len()).map(cover).collect()
    }

    fn extended(&self, partial: &Partial, at: u32, pattern: u16) -> Option<Partial> {
        let (homes, mut wanted) = (self.homes[usize::from(pattern)], partial.wanted);
        (homes - partial.left).is_empty().then_some(())?;
        wanted[homes.len()] = wanted[homes.len()].checked_sub(1)?;
        Some(Partial {
            left: partial.left - homes,
            wanted,
            excess: partial.excess + self.excess[usize::from(pattern)],
            last: pattern,
            before: at,
        })
    }

    /// Whether the sizes of the patterns that are wanted can add up to that of each region left.
    fn may_be_finished(&self, partial: &Partial) -> bool {
        let mut sums = 1_u64;
        for (tiles, &count) in partial.wanted.iter().enumerate() {
            (0..count).for_each(|_| sums |= sums << tiles);
        }
        let mut left = partial.left;
        while let Some(cell) = left.first() {
            let region = self.grid.region(Cells(!left.0), cell);
            if sums >> region.len() & 1 == 0 {
                return false;
            }
            left = left - region;
        }
        true
    }
}

/// The sum of the distances between every two of `cells`.
fn spread(size: Size, cells: Cells) -> u32 {
    let places = Vec::from_iter(cells.iter().map(|it| (size.row(it), size.column(it))));
    let from = |a: &(usize, usize)| -> usize {
        (places.iter().map(|b| a.0.abs_diff(b.0) + a.1.abs_diff(b.1))).sum()
    };
    places.iter().map(from).sum::<usize>() as u32
}

/// Every connected set of cells whose size is one of the numbers of `tiles`.
pub(super) fn connected_sets(size: Size, tiles: &[usize]) -> Vec<Cells> {
    let grid = Grid::new(size);
    let grown = |&set: &Cells| {
        (grid.around(set) - set)
            .iter()
            .map(move |it| set | Cells::only(it))
    };
    let mut sets: BTreeSet<_> = (0..size.cells()).map(Cells::only).collect();
    let mut wanted = Vec::new();
    for count in 2..=tiles.iter().copied().max().unwrap_or(0) {
        sets = sets.iter().flat_map(grown).collect();
        wanted.extend(sets.iter().filter(|_| tiles.contains(&count)));
    }
    wanted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tilings(size: Size, tiles: &[usize]) -> Tilings {
        let sets = connected_sets(size, tiles).into_iter();
        let patterns = sets.filter_map(|homes| Pattern::new(size, homes, 0).ok());
        Tilings::new(size, &Vec::from_iter(patterns))
    }

    #[test]
    fn a_square_has_the_published_number_of_tilings() {
        // A 4x4 square has 117 tilings by tetrominoes, and 36 by dominoes (OEIS A172477, A004003).
        let size = Size::new(5, 5).unwrap();
        let square = (0..25).filter(|&cell| size.row(cell) > 0 && size.column(cell) > 0);
        for (tiles, count) in [(vec![4; 4], 117), (vec![2; 8], 36)] {
            let covers = tilings(size, &tiles).covers(square.clone().collect(), &tiles);
            assert_eq!(covers.len(), count);
        }
    }

    #[test]
    fn covers_and_their_alternatives_hold_each_tile_once() {
        for (size, tiles) in [
            ("4x6", vec![6, 6, 6, 5]),
            ("2x10", vec![6, 6, 5, 2]),
            ("6x6", vec![5; 7]),
            ("8x8", [vec![4; 15], vec![3]].concat()),
        ] {
            let size = size.parse().unwrap();
            let tilings = tilings(size, &tiles);
            let cells_of = |cover: &[u16]| {
                let homes = cover.iter().map(|&it| tilings.homes[usize::from(it)]);
                let mut cells = Vec::from_iter(homes.flat_map(Cells::iter));
                cells.sort_unstable();
                cells
            };
            let covers = tilings.covers(Cells::all(size) - Cells::only(0), &tiles);
            assert!(covers.len() > 1, "{size}");
            for cover in covers.iter().step_by(20) {
                assert_eq!(cells_of(cover), Vec::from_iter(1..size.cells()), "{size}");
                let others = tilings.alternatives(&cover[..3]);
                assert!(!others.is_empty());
                assert!(
                    others
                        .iter()
                        .all(|it| cells_of(it) == cells_of(&cover[..3]))
                );
            }
        }
    }
}
