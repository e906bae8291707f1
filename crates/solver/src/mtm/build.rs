//! Breadth-first search over a [`Space`], in the table itself.
//!
//! Neighbours' distances differ by at most one, so two bits hold a distance modulo 3 (Breyer and
//! Korf 2010). Early levels go out from the frontier; late ones, from the few lines not yet reached.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use deepen_search::Cancel;
use rayon::prelude::*;

use super::space::Space;

const UNREACHED: u64 = 3;
const PER_WORD: usize = 32;
const LOW_BITS: u64 = u64::MAX / 3;
/// The words whose lines' neighbours are listed before any is read, so that cache misses overlap.
const BATCH: usize = 16;
const BATCHES_PER_TASK: usize = 256;

/// Each line's distance from the nearer of `goals`, modulo 3, four to a byte from the low bits up.
/// Nothing if it is cancelled.
pub(super) fn distances(space: &Space, goals: [u32; 2], cancel: &Cancel) -> Option<Vec<u8>> {
    let words = (0..space.len().div_ceil(PER_WORD))
        .map(|_| AtomicU64::new(u64::MAX))
        .collect();
    let table = Table { space, words };
    let mut frontier: usize = goals.into_iter().map(|line| table.mark(line, 0)).sum();
    let mut unreached = space.len() - frontier;
    for depth in 0.. {
        if frontier == 0 || unreached == 0 {
            break;
        }
        let level = Level {
            table: &table,
            depth,
            is_outward: frontier < unreached,
        };
        let tasks = (0..table.words.len())
            .into_par_iter()
            .step_by(BATCH * BATCHES_PER_TASK);
        frontier = tasks
            .map(|first| (!cancel.is_cancelled()).then(|| level.advance(first)))
            .sum::<Option<usize>>()?;
        unreached -= frontier;
    }
    let words: Vec<_> = table
        .words
        .into_iter()
        .map(|word| word.into_inner().to_le_bytes())
        .collect();
    Some(words.into_flattened())
}

struct Table<'a> {
    space: &'a Space,
    words: Vec<AtomicU64>,
}

impl Table<'_> {
    #[inline]
    fn field(&self, line: u32) -> (&AtomicU64, usize) {
        (
            &self.words[line as usize / PER_WORD],
            line as usize % PER_WORD * 2,
        )
    }

    #[inline]
    fn get(&self, line: u32) -> u64 {
        let (word, shift) = self.field(line);
        word.load(Relaxed) >> shift & 3
    }

    /// Marks a line that is unreached or at `depth` already. Returns 1 if it was unreached.
    #[inline]
    fn mark(&self, line: u32, depth: u64) -> usize {
        let (word, shift) = self.field(line);
        let clear = (UNREACHED ^ (depth % 3)) << shift;
        usize::from(word.fetch_and(!clear, Relaxed) >> shift & 3 == UNREACHED)
    }

    /// The lines of one word that have `value`.
    #[inline]
    fn lines_with(&self, word: usize, value: u64) -> impl Iterator<Item = u32> {
        let differences = self.words[word].load(Relaxed) ^ (value * LOW_BITS);
        let mut matches = !(differences | differences >> 1) & LOW_BITS;
        std::iter::from_fn(move || {
            let line = word * PER_WORD + matches.trailing_zeros() as usize / 2;
            let is_left = matches != 0 && line < self.space.len();
            matches &= matches.wrapping_sub(1);
            is_left.then_some(line as u32)
        })
    }
}

/// The step from `depth` to the next.
struct Level<'a> {
    table: &'a Table<'a>,
    depth: u64,
    is_outward: bool,
}

impl Level<'_> {
    /// Does one task's words, and returns how many lines it reached.
    fn advance(&self, first: usize) -> usize {
        let (table, current) = (self.table, self.depth % 3);
        let (own, wanted) = if self.is_outward {
            (current, UNREACHED)
        } else {
            (UNREACHED, current)
        };
        // A neighbour to read, and the line to mark if it has the value wanted.
        let mut probes: Vec<(u32, u32)> = Vec::new();
        let (mut reached, mut hint) = (0, 0);
        for batch in (first..table.words.len())
            .step_by(BATCH)
            .take(BATCHES_PER_TASK)
        {
            for word in (batch..table.words.len()).take(BATCH) {
                for line in table.lines_with(word, own) {
                    let probe =
                        |next| probes.push((next, if self.is_outward { next } else { line }));
                    table.space.crossing(line, &mut hint, probe);
                }
            }
            let mut kept = 0;
            for at in 0..probes.len() {
                let probe = probes[at];
                probes[kept] = probe;
                kept += usize::from(table.get(probe.0) == wanted);
            }
            reached += probes[..kept]
                .iter()
                .map(|probe| table.mark(probe.1, self.depth + 1))
                .sum::<usize>();
            probes.clear();
        }
        reached
    }
}
