//! The states that wait to be expanded, by distance and by where their entries are.
//!
//! States whose entries are close together mostly have successors whose entries are too. Expanding
//! them together keeps the reads in the processor's cache, as a scan of the table would.

use std::collections::BTreeMap;
use std::mem;

/// The most states that a thread expands at a time.
pub(super) const CHUNK: usize = 512;
const SMALLEST_CHUNK: usize = 16;
/// The parts into which a table is divided.
pub(super) const REGIONS: usize = 4096;
/// A level is divided by region from this many states on.
const LARGE_LEVEL: usize = 8 * REGIONS;

pub(super) struct Frontier<S> {
    levels: BTreeMap<u32, Bucket<S>>,
    /// How many states those have.
    in_levels: usize,
    /// The level that was last added to, which is kept out of `levels` for speed.
    latest: (u32, Bucket<S>),
}

/// The nearest states, which have been taken from the frontier.
pub(super) struct Level<S> {
    pub(super) distance: u32,
    pub(super) len: usize,
    /// In the order of their regions, the next one last.
    chunks: Vec<Vec<S>>,
}

impl<S> Level<S> {
    /// The next chunks, with about this many states.
    pub(super) fn take(&mut self, states: usize) -> Vec<Vec<S>> {
        let (rest, mut taken) = (self.len.saturating_sub(states), Vec::new());
        while let Some(chunk) = self.chunks.pop_if(|_| self.len > rest) {
            self.len -= chunk.len();
            taken.push(chunk);
        }
        taken
    }
}

/// The states that have been found at one distance.
struct Bucket<S> {
    len: usize,
    /// The chunk that is being filled for each region, or one for all of them.
    open: Vec<Vec<S>>,
    /// Full chunks, each with its region.
    full: Vec<(usize, Vec<S>)>,
}

impl<S> Default for Bucket<S> {
    fn default() -> Self {
        Self {
            len: 0,
            open: vec![Vec::new()],
            full: Vec::new(),
        }
    }
}

impl<S> Bucket<S> {
    /// Starts a new chunk for `region`, twice as large as the last up to a limit.
    #[cold]
    fn make_room(&mut self, region: usize) {
        let capacity = (2 * self.open[region].len()).clamp(SMALLEST_CHUNK, CHUNK);
        let chunk = mem::replace(&mut self.open[region], Vec::with_capacity(capacity));
        if !chunk.is_empty() {
            self.full.push((region, chunk));
        }
        if self.len >= LARGE_LEVEL {
            self.open.resize_with(REGIONS, Vec::new);
        }
    }
}

impl<S> Frontier<S> {
    pub(super) fn new() -> Self {
        Self {
            levels: BTreeMap::new(),
            in_levels: 0,
            latest: Default::default(),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, distance: u32, region: usize, state: S) {
        if distance != self.latest.0 {
            self.select_level(distance);
        }
        let level = &mut self.latest.1;
        level.len += 1;
        let region = region & (level.open.len() - 1);
        if level.open[region].len() == level.open[region].capacity() {
            level.make_room(region);
        }
        level.open[region].push(state);
    }

    #[inline(never)]
    fn select_level(&mut self, distance: u32) {
        let level = self.levels.remove(&distance).unwrap_or_default();
        self.in_levels -= level.len;
        let (distance, level) = mem::replace(&mut self.latest, (distance, level));
        self.in_levels += level.len;
        if level.len > 0 {
            self.levels.insert(distance, level);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.in_levels + self.latest.1.len
    }

    pub(super) fn pop(&mut self) -> Option<Level<S>> {
        self.select_level(u32::MAX);
        let (
            distance,
            Bucket {
                len,
                open,
                mut full,
            },
        ) = self.levels.pop_first()?;
        self.in_levels -= len;
        full.extend(open.into_iter().enumerate().filter(|it| !it.1.is_empty()));
        full.sort_by_key(|&(region, _)| region);
        let chunks = full.into_iter().rev().map(|(_, chunk)| chunk).collect();
        Some(Level {
            distance,
            len,
            chunks,
        })
    }
}
