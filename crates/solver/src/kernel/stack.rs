//! The open nodes, with one array of bytes (a *plane*) for each field.

use super::heuristic::KernelHeuristic;
use super::lanes::{BLOCK, WIDEST};
use super::node::Node;
use crate::automaton::Automaton;

/// Which plane holds which field. The first are the cells of the tiles, by their homes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) cells: usize,
    pub(super) planes: usize,
    /// How many a view has for its [`parities`](Self::parities).
    pub(super) parity_planes: usize,
}

impl Layout {
    /// Planes that record a node's first moves, four to a byte.
    pub(super) const MOVE_PLANES: usize = 8;
    /// More than any layout has.
    pub(super) const MAX_PLANES: usize = 128;

    pub(super) fn new(cells: usize, views: usize, most_parts: usize) -> Self {
        let parity_planes = most_parts.div_ceil(8);
        Self {
            cells,
            planes: cells + 2 + Self::MOVE_PLANES + (views * (1 + parity_planes)).max(1),
            parity_planes,
        }
    }

    /// Moves since the root of the loop.
    #[inline(always)]
    pub(super) fn depth(self) -> usize {
        self.cells
    }

    /// Only a probe keeps it up to date.
    #[inline(always)]
    pub(super) fn penalty(self) -> usize {
        self.cells + 1
    }

    #[inline(always)]
    pub(super) fn first_moves(self, plane: usize) -> usize {
        self.cells + 2 + plane
    }

    /// The estimate of a view; without views, the first is the Manhattan distance.
    #[inline(always)]
    pub(super) fn estimate(self, view: usize) -> usize {
        self.first_moves(Self::MOVE_PLANES) + (1 + self.parity_planes) * view
    }

    /// A bit for each of eight parts of a view, which says whether its detours are odd.
    #[inline(always)]
    pub(super) fn parities(self, view: usize, plane: usize) -> usize {
        self.estimate(view) + 1 + plane
    }
}

/// Moves that wait to be tried. Each entry has the planes of the node that the move is made from.
#[derive(Default)]
pub(super) struct Stack {
    pub(super) len: usize,
    /// The distance from one plane to the next.
    pub(super) stride: usize,
    pub(super) planes: Vec<u8>,
    /// The [`Exit`](crate::automaton::Exit) of each move.
    pub(super) exits: Vec<u8>,
    /// The state of the automaton after each move.
    pub(super) states: Vec<u32>,
}

impl Stack {
    /// Room for the children of a block, and for whole vectors to be stored past the last.
    const HEADROOM: usize = 4 * BLOCK + WIDEST;

    /// Starts again with the moves from `root`.
    pub(super) fn reset(
        &mut self,
        heuristic: &KernelHeuristic,
        automaton: &Automaton,
        root: &Node,
    ) {
        let layout = heuristic.layout;
        self.len = 0;
        self.reserve(layout);
        let mut fields = [0; Layout::MAX_PLANES];
        fields[..layout.cells].copy_from_slice(&root.positions.cells()[..layout.cells]);
        fields[layout.penalty()] = root.penalty(heuristic) as u8;
        for (view, detours) in root
            .detours
            .iter()
            .enumerate()
            .take(heuristic.views.len().max(1))
        {
            fields[layout.estimate(view)] = (root.manhattan + detours.moves()) as u8;
            for (plane, parts) in (0..layout.parity_planes).zip(detours.0.chunks(8)) {
                let parities = parts.iter().rfold(0, |bits, count| bits << 1 | count & 1);
                fields[layout.parities(view, plane)] = parities;
            }
        }
        for (exit, state) in root.exits(automaton) {
            (self.exits[self.len], self.states[self.len]) = (exit.0, state);
            self.len += 1;
        }
        for (plane, &field) in self
            .planes
            .chunks_mut(self.stride)
            .zip(&fields[..layout.planes])
        {
            plane[..4].fill(field);
        }
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, layout: Layout) {
        if self.len + Self::HEADROOM > self.stride
            || self.planes.len() <= layout.planes * self.stride
        {
            self.grow(layout);
        }
    }

    #[cold]
    fn grow(&mut self, layout: Layout) {
        // An odd number of cache lines, so that the planes do not compete for the same cache sets.
        let stride = ((2 * self.len + Self::HEADROOM).div_ceil(WIDEST) | 1) * WIDEST;
        // With one plane to spare, every plane is a whole chunk from any entry on.
        let mut planes = vec![0; (layout.planes + 1) * stride];
        for (new, old) in planes
            .chunks_mut(stride)
            .zip(self.planes.chunks(self.stride.max(1)))
        {
            new[..self.len].copy_from_slice(&old[..self.len]);
        }
        (self.planes, self.stride) = (planes, stride);
        self.exits.resize(stride, 0);
        self.states.resize(stride, 0);
    }

    pub(super) fn bytes(&self) -> usize {
        self.planes.len() + self.exits.len() + size_of_val(&self.states[..])
    }
}
