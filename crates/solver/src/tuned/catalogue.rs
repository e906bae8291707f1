//! Many partitions from one pool of tables, so that each board can have those that suit it.

use std::collections::{BTreeMap, BTreeSet};

use deepen_board::Size;
use deepen_heuristics::pdb::{Cells, Pattern, Shape};

/// Patterns for one cell of the blank, and the ways in which they cover the other cells.
pub(super) struct Catalogue {
    pub(super) patterns: Vec<Pattern>,
    /// Each is a partition, as numbers of patterns.
    pub(super) covers: Vec<Vec<u16>>,
}

impl Catalogue {
    /// The covers by patterns of exactly these numbers of `tiles` whose shapes are in the pool.
    pub(super) fn new(size: Size, blank: usize, tiles: &[usize], pool: &BTreeSet<Shape>) -> Self {
        let mut patterns = connected_patterns(size, blank, tiles);
        patterns.retain(|pattern| pool.contains(&pattern.shape()));
        let mut covers = covers(&patterns, Cells::all(size) - Cells::only(blank), tiles);
        let used: Vec<_> = covers.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
        for number in covers.iter_mut().flatten() {
            *number = used.partition_point(|used| used < number) as u16;
        }
        Self { patterns: used.iter().map(|&number| patterns[usize::from(number)]).collect(), covers }
    }
}

/// The shapes of the most compact partitions for a blank on `blank`, up to about `bytes` in all.
/// Tiles that are near each other in the goal get in each other's way most.
pub(super) fn pool(size: Size, blank: usize, tiles: &[usize], bytes: u64) -> BTreeSet<Shape> {
    let patterns = connected_patterns(size, blank, tiles);
    let spreads: Vec<_> = patterns.iter().map(|pattern| spread(size, pattern.homes())).collect();
    let mut covers = covers(&patterns, Cells::all(size) - Cells::only(blank), tiles);
    covers.sort_by_cached_key(|cover| cover.iter().map(|&number| spreads[usize::from(number)]).sum::<usize>());
    let (mut pool, mut total) = (BTreeSet::new(), 0);
    for cover in covers {
        let shapes = cover.iter().map(|&number| patterns[usize::from(number)].shape());
        let new: BTreeSet<_> = shapes.filter(|shape| !pool.contains(shape)).collect();
        total += new.iter().map(|shape| shape.rough_bytes()).sum::<u64>();
        if total > bytes {
            break;
        }
        pool.extend(new);
    }
    pool
}

/// The sum of the distances between every two of `cells`.
fn spread(size: Size, cells: Cells) -> usize {
    cells.iter().flat_map(|a| cells.iter().map(move |b| size.distance(a, b))).sum()
}

/// Every pattern of one of these numbers of `tiles` whose homes hang together.
fn connected_patterns(size: Size, blank: usize, tiles: &[usize]) -> Vec<Pattern> {
    let around: Vec<Cells> = (0..size.cells()).map(|cell| size.neighbours(cell).map(|n| n.1).collect()).collect();
    let grown = |&set: &Cells| {
        let rim = set.iter().fold(Cells(0), |rim, cell| rim | around[cell]) - set;
        rim.iter().map(move |cell| set | Cells::only(cell))
    };
    let mut sets: BTreeSet<_> = (0..size.cells()).map(Cells::only).collect();
    let mut patterns = Vec::new();
    for count in 2..=tiles.iter().copied().max().unwrap_or(0) {
        sets = sets.iter().flat_map(grown).filter(|set| !set.contains(blank)).collect();
        if tiles.contains(&count) {
            patterns.extend(sets.iter().filter_map(|&homes| Pattern::new(size, homes, blank).ok()));
        }
    }
    patterns
}

/// The exact covers of `cells` by one pattern for each number in `tiles`.
fn covers(patterns: &[Pattern], cells: Cells, tiles: &[usize]) -> Vec<Vec<u16>> {
    let mut by_first = vec![Vec::new(); 32];
    let mut by_homes = BTreeMap::new();
    for (pattern, number) in patterns.iter().zip(0..) {
        by_first[pattern.homes().first().unwrap_or(0)].push((pattern.homes(), number));
        by_homes.insert(pattern.homes(), number);
    }
    let mut partial = vec![(Vec::new(), cells)];
    for _ in 1..tiles.len() {
        let mut longer = Vec::new();
        for (cover, left) in &partial {
            let is_wanted = |count: usize| {
                let taken = cover.iter().filter(|&&n| patterns[usize::from(n)].homes().len() == count);
                taken.count() < tiles.iter().filter(|&&wanted| wanted == count).count()
            };
            for &(homes, number) in left.first().map_or(&[][..], |first| &by_first[first]) {
                if (homes - *left).is_empty() && is_wanted(homes.len()) {
                    longer.push(([&cover[..], &[number]].concat(), *left - homes));
                }
            }
        }
        partial = longer;
    }
    let finish = |(mut cover, left): (Vec<u16>, Cells)| {
        cover.push(*by_homes.get(&left)?);
        Some(cover)
    };
    partial.into_iter().filter_map(finish).collect()
}
