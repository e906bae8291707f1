//! The levels of a beam search for an [`Estimator`].
//!
//! Most of the time goes to summing tables, so the states of a level are grouped by the cell of the
//! blank, and their children are scored in the order of the tile that moves. Each table is then
//! read many times while it is in the first-level cache.

use std::hint::select_unpredictable;
use std::ops::Range;

use deepen_board::{Move, Size};
use deepen_search::Meter;
use deepen_search::blocks::prefetch;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::estimator::{Estimator, PADDING, Scorer, stride};

/// The states whose children are scored together. They should fit in the second-level cache.
const CHUNK: usize = 4096;
/// The moves that a state holds itself.
const MOVES_PER_LINK: usize = 16;
/// Scores are kept within these limits, counted from the base of their level. A child with the
/// highest is never admitted.
const LOWEST: i32 = -12 << 10;
const HIGHEST: i32 = 16 << 10;
/// The beam's cutoff is a multiple of this.
const STEP: i32 = 32;

/// About the memory for each state of the width, in a search this deep. A state is in two levels,
/// and has its children's scores, its links and its hashes. Vectors grow by doubling.
pub(super) fn bytes_per_state(size: Size, depth: usize) -> usize {
    let links = 2 * size_of::<Link>() * depth.div_ceil(MOVES_PER_LINK);
    2 * (stride(size) + 32) + links + 2 * size.cells()
}

/// A beam search under way, for any number of cells.
pub(super) trait Beam {
    /// Makes this board the only state.
    fn restart(&mut self, homes: &[u8]);

    /// Goes one level deeper, unless there is none or `meter` refuses.
    fn advance(&mut self, width: usize, meter: &mut Meter<'_>) -> bool;

    /// The moves to the goal, if it is in the current level.
    fn solution(&self) -> Option<Vec<Move>>;

    /// The best score of the current level.
    fn least_score(&self) -> i32;

    /// The scores and boards of the current level, the best first.
    #[cfg(test)]
    fn states(&self) -> Vec<(i32, Vec<u8>)>;
}

/// A search with no states yet, towards the goal that has the blank in this cell.
pub(super) fn start(estimator: &Estimator, blank_home: usize) -> Box<dyn Beam + '_> {
    match stride(estimator.size) {
        25 => Box::new(Levels::<25>::new(estimator, blank_home)),
        36 => Box::new(Levels::<36>::new(estimator, blank_home)),
        49 => Box::new(Levels::<49>::new(estimator, blank_home)),
        _ => Box::new(Levels::<64>::new(estimator, blank_home)),
    }
}

/// Up to [`MOVES_PER_LINK`] moves, the last in the low bits, and the index of the link before them.
#[derive(Clone, Copy, Default)]
struct Link {
    moves: u32,
    previous: u32,
}

#[derive(Clone, Copy)]
struct State<const N: usize> {
    homes: [u8; N],
    /// What the score exceeds the base of its level by.
    score: i16,
    hash: u32,
    link: Link,
}

#[derive(Default)]
struct Level<const N: usize> {
    states: Vec<State<N>>,
    /// For each cell, the states whose blank is there.
    groups: Vec<Range<usize>>,
    /// For each direction and state, the score of that child, from the same base.
    children: [Vec<i16>; 4],
    base: i32,
}

struct Levels<'a, const N: usize> {
    scorer: Scorer<'a>,
    size: Size,
    /// For each cell and home, what that tile adds to a hash.
    hashes: [[u32; N]; N],
    random: ChaCha8Rng,
    depth: usize,
    level: Level<N>,
    last: Level<N>,
    /// How many children of the current level have each step of score.
    counts: Vec<u32>,
    links: Vec<Link>,
    /// For each cell, the hashes of recent states whose blank was there. A collision only drops a
    /// state or admits one twice.
    seen: Vec<Vec<u32>>,
    /// Working storage for the places of some states.
    places: Vec<u32>,
    /// Working storage for the place of a parent, and the hash of its child.
    candidates: Vec<[u32; 2]>,
}

impl<'a, const N: usize> Levels<'a, N> {
    fn new(estimator: &'a Estimator, blank_home: usize) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        Self {
            scorer: Scorer::new(estimator, blank_home),
            size: estimator.size,
            hashes: [[(); N]; N].map(|row| row.map(|()| random.random())),
            random,
            depth: 0,
            level: Level::default(),
            last: Level::default(),
            counts: vec![0; ((HIGHEST - LOWEST) / STEP) as usize + 1],
            links: Vec::new(),
            seen: vec![vec![0; 256]; N],
            places: vec![0; CHUNK],
            candidates: vec![[0; 2]; CHUNK],
        }
    }

    /// The least score of any child, and the greatest that about `width` children stay within.
    fn cutoff(&self, width: usize) -> Option<[i16; 2]> {
        let counts = &self.counts[..self.counts.len() - 1];
        let first = counts.iter().position(|&count| count > 0)?;
        let mut total = counts[first] as usize;
        let more = counts[first + 1..].iter().take_while(|&&count| {
            total += count as usize;
            total <= width
        });
        let score = |step: usize| (LOWEST + step as i32 * STEP) as i16;
        Some([score(first), score(first + 1 + more.count()) - 1])
    }

    /// Adds those children of some `parents` of the last level that score at most `most` and are
    /// new. In them the blank has taken `step` from the first cell to the second.
    fn admit(&mut self, parents: Range<usize>, step: Move, [from, to]: [usize; 2], most: i16) {
        let (scores, mut count) = (&self.last.children[step as usize], 0);
        for (place, &score) in (parents.start as u32..).zip(&scores[parents]) {
            self.places[count] = place;
            count += usize::from(score <= most);
        }
        // Each loop starts to fetch what a later turn, or the next loop, will read.
        let (states, seen) = (&self.last.states[..], &mut self.seen[to][..]);
        let (places, shift) = (&self.places[..count], u32::BITS - seen.len().ilog2());
        let candidates = &mut self.candidates[..count];
        for (at, (candidate, &place)) in candidates.iter_mut().zip(places).enumerate() {
            prefetch(
                states
                    .as_ptr()
                    .wrapping_add(places[(at + 16).min(count - 1)] as usize),
            );
            let parent = &states[place as usize];
            let home = usize::from(parent.homes[to]);
            let hash = parent.hash ^ self.hashes[from][home] ^ self.hashes[to][home];
            prefetch(seen.as_ptr().wrapping_add((hash >> shift) as usize));
            *candidate = [place, hash];
        }
        let mut kept = 0;
        for at in 0..count {
            let [_, hash] = candidates[at];
            candidates[kept] = candidates[at];
            kept +=
                usize::from(std::mem::replace(&mut seen[(hash >> shift) as usize], hash) != hash);
        }
        let (first, rise) = (
            self.level.states.len(),
            (self.level.base - self.last.base) as i16,
        );
        let candidates = &candidates[..kept];
        (self.level.states).extend(candidates.iter().map(|&[place, _]| states[place as usize]));
        for (child, &[place, hash]) in self.level.states[first..].iter_mut().zip(candidates) {
            child.homes.swap(from, to);
            (child.score, child.hash) = (scores[place as usize] - rise, hash);
            child.link.moves = child.link.moves << 2 | step as u32;
        }
    }

    /// Scores and counts the children of the next states that lack them. Returns their number.
    fn score_children(&mut self, range: Range<usize>, blank: usize) -> u64 {
        let scorer = &self.scorer;
        let (first, states, mut scored) = (range.start, &self.level.states[range], 0);
        for children in &mut self.level.children {
            children.resize(first + states.len(), HIGHEST as i16);
        }
        self.places.resize(states.len().max(CHUNK), 0);
        for (step, cell) in self.size.neighbours(blank) {
            // The blank's home stands for the states in which this step would undo the last.
            let undoing = if self.depth > 0 {
                step.reverse() as u32
            } else {
                4
            };
            let tile = |state: &State<N>| {
                let is_undoing = state.link.moves & 3 == undoing;
                select_unpredictable(is_undoing, scorer.blank_home, state.homes[cell].into())
            };
            let mut ends = [0; N];
            states.iter().for_each(|state| ends[tile(state)] += 1);
            let mut total = 0;
            for end in &mut ends {
                total += std::mem::replace(end, total);
            }
            for (place, state) in (0..).zip(states) {
                let end = &mut ends[tile(state)];
                self.places[*end] = place;
                *end += 1;
            }
            let children = &mut self.level.children[step as usize][first..];
            let (sign, mut start) = (if cell < blank { 1 } else { -1 }, 0);
            for (home, end) in ends.into_iter().enumerate() {
                let places = &self.places[std::mem::replace(&mut start, end)..end];
                if places.is_empty() || home == self.scorer.blank_home {
                    continue;
                }
                let table = &scorer.estimator.table(home, [blank, cell])[..N * N + PADDING];
                let own = scorer.own_change(home, cell, blank);
                for &place in places {
                    let state = &states[place as usize];
                    let score = i32::from(state.score) + own + sign * sum(table, &state.homes);
                    let score = score.clamp(LOWEST, HIGHEST);
                    children[place as usize] = score as i16;
                    self.counts[(score - LOWEST) as usize / STEP as usize] += 1;
                }
                scored += places.len() as u64;
            }
        }
        scored
    }

    /// Empties the current level, after making it the last.
    fn begin_level(&mut self, base: i32) {
        std::mem::swap(&mut self.level, &mut self.last);
        self.level.base = base;
        self.level.states.clear();
        self.level.groups.clear();
        self.level.children.iter_mut().for_each(Vec::clear);
        self.counts.fill(0);
    }
}

impl<const N: usize> Beam for Levels<'_, N> {
    fn restart(&mut self, homes: &[u8]) {
        self.depth = 0;
        self.links.clear();
        self.begin_level(self.scorer.score(homes));
        self.level.states.push(State {
            homes: std::array::from_fn(|cell| homes.get(cell).copied().unwrap_or(0)),
            score: 0,
            // Another hash for each start makes those that have been seen harmless.
            hash: self.random.random(),
            link: Link::default(),
        });
        for (cell, home) in homes.iter().map(|&home| usize::from(home)).enumerate() {
            self.level
                .groups
                .push(0..usize::from(home == self.scorer.blank_home));
            if home == self.scorer.blank_home {
                self.score_children(0..1, cell);
            }
        }
    }

    fn advance(&mut self, width: usize, meter: &mut Meter<'_>) -> bool {
        let Some([least, most]) = self.cutoff(width) else {
            return false;
        };
        if self.depth > 0 && self.depth.is_multiple_of(MOVES_PER_LINK) {
            for state in &mut self.level.states {
                self.links.push(state.link);
                state.link.previous = self.links.len() as u32 - 1;
            }
        }
        self.begin_level(self.level.base + i32::from(least));
        self.level.states.reserve_exact(width);
        self.depth += 1;
        for to in 0..self.size.cells() {
            if self.seen[to].len() < width / 4 {
                self.seen[to] = vec![0; (width / 4).next_power_of_two()];
            }
            let start = self.level.states.len();
            let (mut unscored, mut scored) = (start, 0);
            for (back, from) in self.size.neighbours(to) {
                for parents in chunks(self.last.groups[from].clone()) {
                    self.admit(parents, back.reverse(), [from, to], most);
                    if self.level.states.len() >= unscored + CHUNK {
                        scored += self.score_children(unscored..self.level.states.len(), to);
                        unscored = self.level.states.len();
                    }
                }
            }
            if self.level.states.len() > unscored {
                scored += self.score_children(unscored..self.level.states.len(), to);
            }
            self.level.groups.push(start..self.level.states.len());
            if meter.tick(scored).is_err() {
                return false;
            }
        }
        true
    }

    fn solution(&self) -> Option<Vec<Move>> {
        let cells = self.size.cells();
        let is_solved = |state: &&State<N>| {
            i32::from(state.score) == -self.level.base && state.homes[..cells].is_sorted()
        };
        // The goal scores zero, and no state scores below the base.
        let group =
            (self.level.base <= 0).then(|| self.level.groups[self.scorer.blank_home].clone())?;
        let mut link = self.level.states[group].iter().find(is_solved)?.link;
        let mut moves = vec![Move::Up; self.depth];
        for moves in moves.chunks_mut(MOVES_PER_LINK).rev() {
            for (age, step) in moves.iter_mut().rev().enumerate() {
                *step = Move::ALL[link.moves as usize >> (2 * age) & 3];
            }
            link = self
                .links
                .get(link.previous as usize)
                .copied()
                .unwrap_or(link);
        }
        Some(moves)
    }

    fn least_score(&self) -> i32 {
        self.level.base
    }

    #[cfg(test)]
    fn states(&self) -> Vec<(i32, Vec<u8>)> {
        let mut states = self.level.states.clone();
        states.sort_by_key(|state| state.score);
        let (base, cells) = (self.level.base, self.size.cells());
        let parts = |it: State<N>| (base + i32::from(it.score), it.homes[..cells].into());
        states.into_iter().map(parts).collect()
    }
}

fn chunks(places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = places.end;
    (places.step_by(CHUNK)).map(move |first| first..end.min(first + CHUNK))
}

/// The sum of a table's entries for all tiles.
#[inline(always)]
fn sum<const N: usize>(table: &[i16], homes: &[u8; N]) -> i32 {
    let mut sums = [0i16; 2];
    let mut add = |first: usize, homes: &[u8]| {
        for (cell, &home) in (first..).zip(homes) {
            sums[cell % 2] = sums[cell % 2].wrapping_add(table[cell * N + usize::from(home)]);
        }
    };
    // The compiler unrolls loops of this length.
    let (parts, rest) = homes.as_chunks::<12>();
    (0..N / 12).for_each(|part| add(12 * part, &parts[part]));
    add(N - N % 12, rest);
    sums[0].wrapping_add(sums[1]).into()
}
