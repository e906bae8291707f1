//! Finds the table entries of a block of nodes, with byte arithmetic alone.
//!
//! Nothing is carried from parent to child but the tiles' cells. Sorting a pattern's cells gives
//! both halves of an entry's address: the sorted cells rank the cohort, and the exchanges that
//! sorted them are the Lehmer code of the order.

use deepen_heuristics::pdb::{BINOMIAL, MAX_CELLS};
use fearless_simd::prelude::*;

use super::block::{Block, Planes};
use super::heuristic::{KernelHeuristic, PartitionLut};
use super::lanes::{Aligned, BLOCK, Lanes, Lut, Plane, vectors};

/// A rank is summed in base 32, so that the digits of eight terms fit a byte without a carry.
const DIGITS: usize = 5;
const DIGIT_BITS: usize = 5;

/// For each place in the sorted order, the digits of its cell's term in the rank.
static TERMS: [[Lut; DIGITS]; KernelHeuristic::MAX_TILES] = {
    let mut terms = [[Aligned([0; MAX_CELLS]); DIGITS]; KernelHeuristic::MAX_TILES];
    let mut n = 0;
    while n < KernelHeuristic::MAX_TILES * DIGITS * MAX_CELLS {
        let (place, digit, cell) = (
            n % KernelHeuristic::MAX_TILES,
            n / KernelHeuristic::MAX_TILES % DIGITS,
            n / KernelHeuristic::MAX_TILES / DIGITS,
        );
        terms[place][digit].0[cell] =
            (BINOMIAL[cell][place + 1] >> (DIGIT_BITS * digit)) as u8 % 32;
        n += 1;
    }
    terms
};

/// How many digits the term of a `place` can have on this many `cells`.
#[inline(always)]
const fn term_digits(cells: usize, place: usize) -> usize {
    let digits = BINOMIAL[cells - 1][place + 1].ilog2() as usize / DIGIT_BITS + 1;
    if digits < DIGITS { digits } else { DIGITS }
}

/// The Lehmer code is summed in three bytes, worth 1, 24 and 720. For each tile: which of them it
/// adds to, and how much for each earlier tile on a later cell.
const WEIGHTS: [(usize, u8); KernelHeuristic::MAX_TILES] = [
    (0, 0),
    (0, 1),
    (0, 2),
    (0, 6),
    (1, 1),
    (1, 5),
    (2, 1),
    (2, 7),
];

/// Where each node of a block finds its bit, in the table of the tile that has just moved.
#[derive(Default)]
pub(super) struct Addresses {
    pub(super) parts: Plane,
    /// The rank of the occupied cells.
    pub(super) ranks: Aligned<u32, BLOCK>,
    pub(super) lines: Aligned<u16, BLOCK>,
    /// The blank's field in the cohorts of that rank.
    pub(super) fields: Plane,
    digits: [Plane; DIGITS],
    order: [Plane; 3],
}

impl Addresses {
    /// The part that a surviving node reads.
    #[inline(always)]
    pub(super) fn part(&self, node: u8) -> usize {
        usize::from(self.parts[usize::from(node)])
    }

    /// Finds them for the nodes of a `block`.
    #[inline(always)]
    pub(super) fn locate<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        lut: &PartitionLut,
        block: &Block,
        blank_home: usize,
    ) {
        let (planes, nodes) = (&block.planes, block.len);
        for at in vectors::<S, V>(nodes) {
            let moved = V::load(simd, &block.moved, at);
            let blank = V::load(simd, &planes[blank_home], at);
            match (lut.most_tiles, lut.cells) {
                (_, ..=16) => self.locate_vector::<S, V, 8, 16>(lut, planes, moved, blank, at),
                (..=6, ..=32) => self.locate_vector::<S, V, 6, 32>(lut, planes, moved, blank, at),
                (_, ..=32) => self.locate_vector::<S, V, 8, 32>(lut, planes, moved, blank, at),
                _ => self.locate_vector::<S, V, 6, 64>(lut, planes, moved, blank, at),
            }
        }
        for at in vectors::<S, V>(nodes) {
            self.widen(at, V::LEN);
        }
    }

    /// Finds them for one vector, if no pattern has more than `TILES` and the board at most `CELLS`.
    #[inline(always)]
    fn locate_vector<S: Simd, V: Lanes<S>, const TILES: usize, const CELLS: usize>(
        &mut self,
        lut: &PartitionLut,
        planes: &Planes,
        moved: V,
        blank: V,
        at: usize,
    ) {
        let simd = moved.token();
        let part = moved.look_up::<CELLS>(&lut.part_of);
        part.store(&mut self.parts, at);
        let zero = V::simd_from(simd, 0);
        let (mut cells, mut field) = ([zero; TILES], zero);
        for (pattern, number) in lut.patterns.iter().zip(0..) {
            let is_this = part.simd_eq(V::simd_from(simd, number));
            field = is_this.select(blank.look_up::<CELLS>(&pattern.fields), field);
            for (cell, &plane) in cells.iter_mut().zip(&pattern.planes) {
                let on_board = V::load(simd, &planes[plane], at);
                *cell = is_this.select(on_board.look_up::<CELLS>(&pattern.cells), *cell);
            }
        }
        field.store(&mut self.fields, at);

        let (mut order, mut digits) = ([zero; 3], [zero; DIGITS]);
        // Written out, because the compiler keeps the cells in registers only if no loop is left.
        macro_rules! for_tiles {
            ($tile:ident in $($n:literal)* => $body:block) => { $(if $n < TILES { let $tile: usize = $n % TILES; $body })* };
        }
        // The tiles that a small pattern lacks sort last, and then add nothing to the rank.
        let tiles = part.look_up::<32>(&lut.tiles_of);
        for_tiles!(tile in 1 2 3 4 5 6 7 => {
            cells[tile] = tiles.simd_gt(tile as u8).select(cells[tile], !zero);
        });
        for_tiles!(tile in 1 2 3 4 5 6 7 => {
            let (sum, weight) = WEIGHTS[tile];
            for earlier in 0..tile {
                let (low, high) = (cells[earlier].min(cells[tile]), cells[earlier].max(cells[tile]));
                order[sum] = low.simd_eq(cells[earlier]).select(order[sum], order[sum] + weight);
                (cells[earlier], cells[tile]) = (low, high);
            }
        });
        for_tiles!(place in 0 1 2 3 4 5 6 7 => {
            let cell = tiles.simd_gt(place as u8).select(cells[place], zero);
            for digit in 0..term_digits(CELLS, place) {
                digits[digit] += cell.look_up::<CELLS>(&TERMS[place][digit]);
            }
        });

        for_tiles!(n in 0 1 2 3 4 => { digits[n].store(&mut self.digits[n], at) });
        for_tiles!(n in 0 1 2 => { order[n].store(&mut self.order[n], at) });
    }

    /// Puts the bytes together. The compiler vectorises this by itself.
    #[inline(always)]
    fn widen(&mut self, at: usize, lanes: usize) {
        for node in at..at + lanes {
            let digit = |n: usize| u32::from(self.digits[n][node]) << (DIGIT_BITS * n);
            self.ranks[node] = digit(0) + digit(1) + digit(2) + digit(3) + digit(4);
        }
        for node in at..at + lanes {
            let order = |n: usize| u16::from(self.order[n][node]);
            self.lines[node] = order(0) + order(1) * 24 + order(2) * 720;
        }
    }
}
