//! Deduction without guessing: naked singles, hidden singles and locked candidates.
//!
//! Each digit's candidate cells are half a vector (see [`crate::cells`]). In a band, the digit takes
//! one of the nine row-and-box intersections in each row and each box, so those that it takes form
//! a 3 x 3 permutation matrix. An intersection that belongs to no permutation of what is left can
//! go. The same holds for the column-and-box intersections of a stack. These two rules give all
//! locked candidates, clear the row, column and box of a placed digit, and turn every hidden
//! single into the only candidate of its row.
//!
//! A round applies every rule to every digit with no branch at all. That repeats some work, but
//! costs less than the mispredictions of asking what has changed.

use fearless_simd::{prelude::*, u32x4, u32x8};

use crate::cells::{BAND, Cells, FIRSTS, ROW};

const GUARDS: u32 = FIRSTS << 9;
/// The first column of each box, in one row.
const BOX_STARTS: u32 = 0o111;

/// The candidate cells of each digit, two digits to a vector. The tenth set is empty.
pub(crate) type Digits<S> = [u32x8<S>; 5];

/// Narrows the candidates. Returns the cells that still have a choice, or `None` on a contradiction.
///
/// If `is_thorough`, it goes on until no rule applies. Otherwise it ends with the first round that
/// leaves no single to take, as further rounds seldom find one.
#[inline(always)]
pub(crate) fn propagate<S: Simd>(
    simd: S,
    candidates: &mut Digits<S>,
    is_thorough: bool,
) -> Option<Cells> {
    let (empty, all) = (u32x8::splat(simd, 0), twice(simd, Cells::ALL));
    let (mut placed, mut claimed) = ([empty; 5], empty);
    let mut present = Tally::of(candidates);
    loop {
        // One rule at a time for all digits, so that the processor has independent work in view.
        let mut narrowed = *candidates;
        for (cells, &placed) in narrowed.iter_mut().zip(&placed) {
            *cells = take_singles(*cells & (placed | !claimed), present.twice);
        }
        for cells in &mut narrowed {
            *cells = lock_bands(*cells);
        }
        for cells in &mut narrowed {
            *cells = lock_stacks(*cells);
        }
        let mut changed = empty;
        for ((cells, placed), narrowed) in candidates.iter_mut().zip(&mut placed).zip(narrowed) {
            changed |= narrowed ^ *cells;
            (*cells, *placed) = (narrowed, alone_in_row(narrowed));
        }
        let taken = Tally::of(&placed);
        (present, claimed) = (Tally::of(candidates), taken.once);
        if any(taken.twice | (present.once ^ all)) {
            return None;
        }
        if !(any(claimed ^ present.twice ^ all) || (is_thorough && any(changed))) {
            let is_possible = any(present.twice) || fills_every_box(candidates);
            return is_possible.then_some(first_half(present.twice));
        }
    }
}

/// Whether digits that are placed once in each row are also once in each box. If so, they are once
/// in each column too, as [`lock_stacks`] leaves a digit in every column of a stack or in none.
#[inline(always)]
fn fills_every_box<S: Simd>(digits: &Digits<S>) -> bool {
    let mut dropped = u32x8::splat(digits[0].simd, 0);
    for &cells in digits {
        dropped |= cells ^ lock_bands(cells);
    }
    !any(dropped)
}

/// The cells that have three candidates or more.
#[inline(always)]
pub(crate) fn with_three<S: Simd>(candidates: &Digits<S>) -> Cells {
    let mut tally = Tally::new(candidates[0]);
    let mut thrice = tally.twice;
    for &cells in &candidates[1..] {
        thrice |= tally.twice & cells;
        tally.add(cells);
    }
    let thrice = thrice | (tally.twice & swap_halves(tally.once));
    first_half(thrice | swap_halves(thrice))
}

/// The cells that are in at least one, and in at least two, of some sets.
struct Tally<S: Simd> {
    once: u32x8<S>,
    twice: u32x8<S>,
}

impl<S: Simd> Tally<S> {
    #[inline(always)]
    fn new(first: u32x8<S>) -> Self {
        Self {
            once: first,
            twice: u32x8::splat(first.simd, 0),
        }
    }

    #[inline(always)]
    fn add(&mut self, cells: u32x8<S>) {
        self.twice |= self.once & cells;
        self.once |= cells;
    }

    /// Counts over all digits, and gives the result in both halves.
    #[inline(always)]
    fn of(digits: &Digits<S>) -> Self {
        let mut tally = Self::new(digits[0]);
        for &cells in &digits[1..] {
            tally.add(cells);
        }
        tally.twice |= swap_halves(tally.twice);
        tally.add(swap_halves(tally.once));
        tally
    }
}

/// A set in both halves of a vector.
#[inline(always)]
pub(crate) fn twice<S: Simd>(simd: S, cells: Cells) -> u32x8<S> {
    let half: u32x4<S> = cells.0.simd_into(simd);
    half.combine(half)
}

#[inline(always)]
fn first_half<S: Simd>(cells: u32x8<S>) -> Cells {
    Cells(cells.split().0.to_array())
}

#[inline(always)]
fn swap_halves<S: Simd>(cells: u32x8<S>) -> u32x8<S> {
    let (first, second) = cells.split();
    second.combine(first)
}

#[inline(always)]
fn any<S: Simd>(cells: u32x8<S>) -> bool {
    cells.simd_eq(0).any_false()
}

/// Every cell of the rows whose guard bit is set in `flags`.
#[inline(always)]
fn flagged_rows<S: Simd>(flags: u32x8<S>) -> u32x8<S> {
    let guards = flags & GUARDS;
    guards - (guards >> 9)
}

/// Leaves only the single in each row that has one. Of two in a row the second is dropped, which
/// empties its cell and so reports the contradiction.
#[inline(always)]
fn take_singles<S: Simd>(cells: u32x8<S>, contested: u32x8<S>) -> u32x8<S> {
    let singles = cells & !contested;
    let lowered = singles + BAND;
    (cells & !flagged_rows(lowered)) | (singles & !lowered)
}

/// The candidates that have a row to themselves.
#[inline(always)]
fn alone_in_row<S: Simd>(cells: u32x8<S>) -> u32x8<S> {
    let all_but_first = cells & (cells + BAND);
    cells & !flagged_rows(all_but_first + BAND)
}

/// Drops the row-and-box intersections that are in no permutation of their band.
#[inline(always)]
fn lock_bands<S: Simd>(cells: u32x8<S>) -> u32x8<S> {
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
fn lock_stacks<S: Simd>(cells: u32x8<S>) -> u32x8<S> {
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
fn next_row<S: Simd>(cells: u32x8<S>) -> u32x8<S> {
    cells >> ROW | cells << (2 * ROW)
}

/// Gives each band what the next band holds, cyclically.
#[inline(always)]
fn next_band<S: Simd>(cells: u32x8<S>) -> u32x8<S> {
    let lanes = cells.to_array();
    let from = [1, 2, 0, 3, 5, 6, 4, 7];
    u32x8::from_fn(cells.simd, |lane| lanes[from[lane]])
}
