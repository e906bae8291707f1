//! Deduction without guessing: naked singles, hidden singles and locked candidates.
//!
//! Each digit's candidate cells are one vector (see [`crate::cells`]). In a band, the digit takes
//! one of the nine row-and-box intersections in each row and each box, so those that it takes form
//! a 3 x 3 permutation matrix. An intersection that belongs to no permutation of what is left can
//! go. The same holds for the column-and-box intersections of a stack. These two rules give all
//! locked candidates, clear the row, column and box of a placed digit, and turn every hidden
//! single into the only candidate of its row.
//!
//! A round applies every rule to every digit with no branch at all. That repeats some work, but
//! costs less than the mispredictions of asking what has changed.

use fearless_simd::{prelude::*, u32x4};

use crate::cells::{BAND, Cells, FIRSTS, ROW};

const GUARDS: u32 = FIRSTS << 9;
/// The first column of each box, in one row.
const BOX_STARTS: u32 = 0o111;

/// Narrows the candidates of the nine digits until no rule applies. Returns the cells that still
/// have a choice, or `None` on a contradiction.
#[inline(always)]
pub(crate) fn propagate<S: Simd>(simd: S, digits: &mut [Cells; 9]) -> Option<Cells> {
    let empty = u32x4::splat(simd, 0);
    let (mut candidates, mut placed) = ([empty; 9], [empty; 9]);
    let (mut present, mut taken) = (Tally::new(empty), Tally::new(empty));
    for (vector, cells) in candidates.iter_mut().zip(&*digits) {
        *vector = cells.0.simd_into(simd);
        present.add(*vector);
    }
    loop {
        let (contested, claimed) = (present.twice, taken.once);
        let mut changed = empty;
        (present, taken) = (Tally::new(empty), Tally::new(empty));
        // One rule at a time for all digits, so that the processor has independent work in view.
        let mut narrowed = candidates;
        for (cells, &placed) in narrowed.iter_mut().zip(&placed) {
            *cells = take_singles(*cells & (placed | !claimed), contested);
        }
        for cells in &mut narrowed {
            *cells = lock_bands(*cells);
        }
        for cells in &mut narrowed {
            *cells = lock_stacks(*cells);
        }
        for ((cells, placed), narrowed) in candidates.iter_mut().zip(&mut placed).zip(narrowed) {
            changed |= narrowed ^ *cells;
            (*cells, *placed) = (narrowed, alone_in_row(narrowed));
            present.add(narrowed);
            taken.add(*placed);
        }
        if any(taken.twice | (present.once ^ u32x4::from_slice(simd, &Cells::ALL.0))) {
            return None;
        }
        if !any(changed | (taken.once & present.twice)) {
            for (vector, cells) in candidates.iter().zip(digits) {
                cells.0 = vector.to_array();
            }
            return Some(Cells(present.twice.to_array()));
        }
    }
}

/// The cells that are in at least one, and in at least two, of some sets.
struct Tally<S: Simd> {
    once: u32x4<S>,
    twice: u32x4<S>,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn new(empty: u32x4<S>) -> Self {
        Self {
            once: empty,
            twice: empty,
        }
    }

    #[inline(always)]
    fn add(&mut self, cells: u32x4<S>) {
        self.twice |= self.once & cells;
        self.once |= cells;
    }
}

#[inline(always)]
fn any<S: Simd>(cells: u32x4<S>) -> bool {
    cells.simd_eq(0).any_false()
}

/// Every cell of the rows whose guard bit is set in `flags`.
#[inline(always)]
fn flagged_rows<S: Simd>(flags: u32x4<S>) -> u32x4<S> {
    let guards = flags & GUARDS;
    guards - (guards >> 9)
}

/// Leaves only the single in each row that has one. Of two in a row the second is dropped, which
/// empties its cell and so reports the contradiction.
#[inline(always)]
fn take_singles<S: Simd>(cells: u32x4<S>, contested: u32x4<S>) -> u32x4<S> {
    let singles = cells & !contested;
    let lowered = singles + BAND;
    (cells & !flagged_rows(lowered)) | (singles & !lowered)
}

/// The candidates that have a row to themselves.
#[inline(always)]
fn alone_in_row<S: Simd>(cells: u32x4<S>) -> u32x4<S> {
    let all_but_first = cells & (cells + BAND);
    cells & !flagged_rows(all_but_first + BAND)
}

/// Drops the row-and-box intersections that are in no permutation of their band.
#[inline(always)]
fn lock_bands<S: Simd>(cells: u32x4<S>) -> u32x4<S> {
    let occupied = (cells | cells >> 1 | cells >> 2) & (BOX_STARTS * FIRSTS);
    // These rotations need no masks: what spills over lands between the starts of boxes.
    let next_box = occupied >> 3 | occupied << 6;
    let last_box = occupied >> 6 | occupied << 3;
    let completions = (next_box & next_row(last_box)) | (last_box & next_row(next_box));
    let kept = occupied & next_row(completions);
    cells & ((kept << 3) - kept)
}

/// Drops the column-and-box intersections that are in no permutation of their stack.
#[inline(always)]
fn lock_stacks<S: Simd>(cells: u32x4<S>) -> u32x4<S> {
    let occupied = cells | cells >> ROW | cells >> (2 * ROW);
    let next_column = (occupied >> 1 & 0o333) | (occupied << 2 & 0o444);
    let last_column = (occupied >> 2 & 0o111) | (occupied << 1 & 0o666);
    let completions =
        (next_column & next_band(last_column)) | (last_column & next_band(next_column));
    let kept = next_band(completions);
    cells & (kept | kept << ROW | kept << (2 * ROW))
}

/// Gives each row what the next row of its band holds, cyclically.
#[inline(always)]
fn next_row<S: Simd>(cells: u32x4<S>) -> u32x4<S> {
    cells >> ROW | cells << (2 * ROW)
}

/// Gives each band what the next band holds, cyclically.
#[inline(always)]
fn next_band<S: Simd>(cells: u32x4<S>) -> u32x4<S> {
    let [top, middle, bottom, unused] = cells.to_array();
    [middle, bottom, top, unused].simd_into(cells.simd)
}
