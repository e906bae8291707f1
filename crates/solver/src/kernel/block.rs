//! The stages that a block of nodes goes through, from the stack and back onto it.

use std::ops::{Index, IndexMut};

use deepen_board::Move;
use deepen_search::blocks::prefetch;
use fearless_simd::prelude::*;

use super::heuristic::KernelHeuristic;
use super::lanes::{Aligned, BITS, BLOCK, Lanes, Lut, NUMBERS, Plane, WIDEST, vectors};
use super::margins::Margins;
use super::read::Reader;
use super::stack::{Layout, Stack};
use crate::automaton::{Exit, Row};

/// The planes of a block, as its [`Layout`] numbers them.
pub(super) struct Planes([Plane; Layout::MAX_PLANES]);

impl Default for Planes {
    fn default() -> Self {
        Self([Aligned([0; BLOCK]); Layout::MAX_PLANES])
    }
}

impl Index<usize> for Planes {
    type Output = Plane;

    #[inline(always)]
    fn index(&self, plane: usize) -> &Plane {
        &self.0[plane % Layout::MAX_PLANES]
    }
}

impl IndexMut<usize> for Planes {
    #[inline(always)]
    fn index_mut(&mut self, plane: usize) -> &mut Plane {
        &mut self.0[plane % Layout::MAX_PLANES]
    }
}

/// The first moves of a node that the loop has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FirstMoves {
    steps: u64,
    /// All of its moves, recorded or not.
    pub(super) depth: u32,
}

impl FirstMoves {
    pub(super) const RECORDED: u32 = 4 * Layout::MOVE_PLANES as u32;

    pub(super) fn steps(self) -> impl Iterator<Item = Move> {
        (0..self.depth.min(Self::RECORDED))
            .map(move |n| Move::ALL[(self.steps >> (2 * n)) as usize % 4])
    }
}

/// For move `m` as the `n`th of its byte, entry `4 n + m` is its bits.
static MOVE_BITS: Lut = {
    let mut bits = [0; 64];
    let mut n = 0;
    while n < 16 {
        bits[n] = (n as u8 % 4) << (n / 4 * 2);
        n += 1;
    }
    Aligned(bits)
};

/// Which nodes are cut off.
#[derive(Clone, Copy)]
pub(super) struct Cutoff<'a> {
    /// The most that depth plus estimate may be.
    pub(super) room: u8,
    /// Those of a probe.
    pub(super) margins: Option<&'a Margins>,
}

/// The nodes that are being worked on.
#[derive(Default)]
pub(super) struct Block {
    pub(super) len: usize,
    pub(super) planes: Planes,
    states: Aligned<u32, BLOCK>,
    /// The home of the tile that has just moved.
    pub(super) moved: Plane,
    /// What that move added to the Manhattan distance: 1, or 255 for -1.
    rise: Plane,
    /// A node survives while its estimates are below this. It is 0 for a node that is cut off.
    pub(super) caps: Plane,
    /// The numbers of the nodes that are not cut off.
    survivors: Aligned<u8, { BLOCK + WIDEST }>,
    alive: usize,
    /// For each child, the number of its parent.
    parents: Aligned<u8, { 4 * BLOCK + WIDEST }>,
}

impl Block {
    /// Takes up to `most` moves off the stack, and makes them.
    #[inline(always)]
    pub(super) fn pop<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        heuristic: &KernelHeuristic,
        stack: &mut Stack,
        most: usize,
        cutoff: Cutoff<'_>,
    ) {
        self.len = stack.len.min(most).min(BLOCK);
        stack.len -= self.len;
        let layout = heuristic.layout;
        for at in vectors::<S, V>(self.len) {
            let from = stack.len + at;
            self.states[at..][..V::LEN].copy_from_slice(&stack.states[from..][..V::LEN]);
            let exit = V::load(simd, &stack.exits, from);
            let (cell, step) = (exit & ((1 << Exit::CELL_BITS) - 1), exit >> Exit::CELL_BITS);
            let blank = V::load(
                simd,
                &stack.planes,
                heuristic.blank_home * stack.stride + from,
            );
            let (mut moved, mut home) = (V::simd_from(simd, 0), V::simd_from(simd, 0));
            let (tiles, others) =
                stack.planes[..layout.planes * stack.stride].split_at(layout.cells * stack.stride);
            for (new, old) in self
                .planes
                .0
                .iter_mut()
                .zip(tiles.chunks_exact(stack.stride))
            {
                let place = V::load(simd, old, from);
                let moves = place.simd_eq(cell);
                moves.select(blank, place).store(new, at);
                moved = moves.select(home, moved);
                home += 1;
            }
            for (new, old) in self.planes.0[layout.cells..]
                .iter_mut()
                .zip(others.chunks_exact(stack.stride))
            {
                V::load(simd, old, from).store(new, at);
            }
            cell.store(&mut self.planes[heuristic.blank_home], at);
            moved.store(&mut self.moved, at);
            let (rise, penalty_rise) = rises(heuristic, moved, cell, step);
            rise.store(&mut self.rise, at);
            let depth = self.record(layout, step, at);
            let mut cap = V::simd_from(simd, cutoff.room).saturating_sub(depth);
            if let Some(margins) = cutoff.margins {
                let penalty = V::load(simd, &self.planes[layout.penalty()], at) + penalty_rise;
                penalty.store(&mut self.planes[layout.penalty()], at);
                cap = cap.saturating_sub(margins.of_each(penalty, cap));
            }
            let exists = V::load(simd, &NUMBERS, at).simd_le((self.len - 1) as u8);
            exists
                .select(cap, V::simd_from(simd, 0))
                .store(&mut self.caps, at);
        }
    }

    /// Adds `step` to the recorded moves and depths of one vector, and returns the depths before it.
    #[inline(always)]
    fn record<S: Simd, V: Lanes<S>>(&mut self, layout: Layout, step: V, at: usize) -> V {
        let simd = step.token();
        let depth = V::load(simd, &self.planes[layout.depth()], at);
        (depth + 1).store(&mut self.planes[layout.depth()], at);
        let (byte, bits) = (
            depth >> 2,
            ((depth & 3) << 2 | step).look_up::<16>(&MOVE_BITS),
        );
        for n in 0..Layout::MOVE_PLANES {
            let plane = &mut self.planes[layout.first_moves(n)];
            let first_moves = V::load(simd, plane, at);
            byte.simd_eq(n as u8)
                .select(first_moves | bits, first_moves)
                .store(plane, at);
        }
        depth
    }

    /// Updates the estimates of one view from the table bytes that were `read`, or without tables
    /// the Manhattan distance. Drops the nodes that exceed the bound, and those that are `goals`.
    #[inline(always)]
    pub(super) fn update_estimates<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        layout: Layout,
        view: usize,
        read: Option<&Reader>,
        goals: &mut Vec<FirstMoves>,
    ) {
        let zero = V::simd_from(simd, 0);
        for at in vectors::<S, V>(self.len) {
            let mut rise = V::load(simd, &self.rise, at);
            if let Some(reader) = read {
                let part = V::load(simd, &reader.addresses.parts, at);
                let bit = (part & 7).look_up::<8>(&BITS);
                let now = reader.is_even::<S, V>(simd, at).select(zero, bit);
                let mut flips = zero;
                for plane in 0..layout.parity_planes {
                    let parities = &mut self.planes[layout.parities(view, plane)];
                    let before = V::load(simd, parities, at);
                    let is_here = (part & !7).simd_eq(8 * plane as u8);
                    let flip = is_here.select((before ^ now) & bit, zero);
                    (before ^ flip).store(parities, at);
                    flips |= flip;
                }
                rise = flips.simd_eq(zero).select(rise, zero - rise);
            }
            let estimate = V::load(simd, &self.planes[layout.estimate(view)], at) + rise;
            estimate.store(&mut self.planes[layout.estimate(view)], at);
            let cap = V::load(simd, &self.caps, at);
            let mut lives = estimate.simd_lt(cap);
            let is_goal = lives & estimate.simd_eq(zero);
            if is_goal.any_true() {
                self.note_goals(layout, at, is_goal.to_bitmask(), goals);
                lives ^= is_goal;
            }
            lives.select(cap, zero).store(&mut self.caps, at);
        }
    }

    /// Lists the nodes that are not cut off, and returns their number.
    #[inline(always)]
    pub(super) fn list_survivors<S: Simd, V: Lanes<S>>(&mut self, simd: S) -> usize {
        let mut alive = 0;
        for at in vectors::<S, V>(self.len) {
            let lives = V::load(simd, &self.caps, at).simd_ne(0);
            V::load(simd, &NUMBERS, at)
                .compress(lives)
                .store(&mut self.survivors, alive);
            alive += lives.to_bitmask().count_ones() as usize;
        }
        self.alive = alive;
        alive
    }

    /// Asks for the rows that [`push`](Self::push) will need, unless they are surely in the cache.
    #[inline(always)]
    pub(super) fn request_rows<S: Simd, V: Lanes<S>>(&mut self, simd: S, automaton: &[Row]) {
        if size_of_val(automaton) > 1 << 17 {
            let alive = self.list_survivors::<S, V>(simd);
            for &node in &self.survivors[..alive] {
                let state = self.states[usize::from(node)];
                prefetch(automaton.as_ptr().wrapping_add(state as usize));
            }
        }
    }

    #[cold]
    fn note_goals(&self, layout: Layout, at: usize, lanes: u64, goals: &mut Vec<FirstMoves>) {
        for node in (0..WIDEST)
            .filter(|lane| lanes >> lane & 1 == 1)
            .map(|lane| at + lane)
        {
            goals.push(FirstMoves {
                steps: u64::from_le_bytes(std::array::from_fn(|n| {
                    self.planes[layout.first_moves(n)][node]
                })),
                depth: self.planes[layout.depth()][node].into(),
            });
        }
    }

    /// Puts on the stack the moves that the automaton allows each of the listed survivors.
    #[inline(always)]
    pub(super) fn push<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        layout: Layout,
        automaton: &[Row],
        stack: &mut Stack,
    ) {
        stack.reserve(layout);
        let children = self.list_moves(automaton, stack);
        let mut start = 0;
        while start < children {
            // The children whose parents are in one vector are a shuffle of it.
            let at = usize::from(self.parents[start]) / V::LEN * V::LEN;
            let parents = V::load(simd, &self.parents, start) - at as u8;
            let new = stack.planes[stack.len + start..].chunks_exact_mut(stack.stride);
            for (new, old) in new.zip(&self.planes.0[..layout.planes]) {
                V::load(simd, old, at % BLOCK)
                    .swizzle_dyn(parents)
                    .store(new, 0);
            }
            start += parents.simd_lt(V::LEN as u8).to_bitmask().trailing_ones() as usize;
        }
        stack.len += children;
    }

    /// Puts the exits and states of the children on the stack, and returns their number.
    #[inline(never)]
    fn list_moves(&mut self, automaton: &[Row], stack: &mut Stack) -> usize {
        const ROOM: usize = 4 * BLOCK;
        let states = &mut stack.states[stack.len..][..ROOM + 4];
        let exits = &mut stack.exits[stack.len..][..ROOM + 4];
        let mut children = 0;
        for &node in &self.survivors[..self.alive] {
            // Whole rows are stored, and the next overwrites what was not a move.
            let row = automaton[self.states[usize::from(node)] as usize];
            let at = children % ROOM;
            states[at..at + 4].copy_from_slice(&row);
            exits[at..at + 4].copy_from_slice(&row[3].to_le_bytes());
            self.parents[at..at + 4].fill(node);
            children += (row[3] >> 24) as usize;
        }
        children
    }
}

/// What the tile of `home` adds to the Manhattan distance and to the penalty when the blank takes a
/// `step` onto its `cell`.
#[inline(always)]
fn rises<S: Simd, V: Lanes<S>>(heuristic: &KernelHeuristic, home: V, cell: V, step: V) -> (V, V) {
    let (up, left) = (step.simd_eq(Move::Up as u8), step.simd_eq(Move::Left as u8));
    let vertical = up | step.simd_eq(Move::Down as u8);
    let (rows, columns) = (&heuristic.rows, &heuristic.columns);
    let home = vertical.select(home.look_up::<64>(rows), home.look_up::<64>(columns));
    let from = vertical.select(cell.look_up::<64>(rows), cell.look_up::<64>(columns));
    let to = (up | left).select(from + 1, from - 1);
    let (before, after) = (from.max(home) - from.min(home), to.max(home) - to.min(home));
    let away = after.simd_gt(before);
    let penalty = before + after - 2;
    (
        after - before,
        away.select(penalty, V::simd_from(home.token(), 0) - penalty),
    )
}
