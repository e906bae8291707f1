//! The kernel's table lookups, for boards that are not on its stack.

use deepen_heuristics::pdb::{Cells, Part, Positions, View};
use fearless_simd::prelude::*;

use super::block::Block;
use super::heuristic::PartitionLut;
use super::lanes::{BLOCK, Lanes, Vectorised, vectors};
use super::read::{Reader, Sources};
use super::{Kernel, Node, Simd, TileMove, dispatch};

/// Boards in each of which one tile has just moved.
#[derive(Default)]
struct Batch {
    /// Each with the homes of the tiles that have moved in it.
    blocks: Vec<(Block, Cells)>,
    len: usize,
}

impl Batch {
    /// Replaces the boards, which have this many `cells`. Each comes with the home of the tile that
    /// has moved.
    fn fill<'a>(&mut self, cells: usize, boards: impl Iterator<Item = (&'a Positions, usize)>) {
        self.len = 0;
        for (positions, moved) in boards {
            let (number, node) = (self.len / BLOCK, self.len % BLOCK);
            if number == self.blocks.len() {
                self.blocks.push(Default::default());
            }
            let (block, homes) = &mut self.blocks[number];
            if node == 0 {
                block.caps.fill(0);
                *homes = Cells::default();
            }
            for (home, &cell) in positions.cells()[..cells].iter().enumerate() {
                block.planes[home][node] = cell;
            }
            (block.moved[node], block.caps[node]) = (moved as u8, 1);
            (block.len, *homes) = (node + 1, *homes | Cells::only(moved));
            self.len += 1;
        }
    }

    /// Tells `hear` the number of each board whose moved tile is in `view`, and whether the detours
    /// of that tile's part are odd. The view is one that the kernel takes.
    fn read(
        &self,
        simd: Simd,
        (view, lut): (&View, &PartitionLut),
        blank_home: usize,
        mut hear: impl FnMut(usize, bool),
    ) {
        let tiles = view.parts().iter().map(|part| part.pattern().homes());
        let tiles = tiles.fold(Cells::default(), |all, homes| all | homes);
        let mut lookup = Lookup {
            lut,
            blank_home,
            sources: Sources::new(view),
            reader: Reader::default(),
        };
        let blocks = self.blocks.iter().zip((0..self.len).step_by(BLOCK));
        for ((block, _), first) in blocks.filter(|((_, moved), _)| !(*moved & tiles).is_empty()) {
            let even = dispatch(simd, (&mut lookup, block));
            for node in (0..block.len).filter(|&node| tiles.contains(block.moved[node].into())) {
                hear(first + node, even[node / 64] >> (node % 64) & 1 == 0);
            }
        }
    }
}

/// Finds the children of many nodes at a time, several times faster than [`Node::child`].
#[derive(Default)]
pub(crate) struct BatchExpander {
    batch: Batch,
}

/// A node, with the number of its parent.
pub(crate) type Child = (Node, usize, TileMove);

impl BatchExpander {
    /// Replaces `children` with those of all `parents`.
    pub(crate) fn expand<'a>(
        &mut self,
        kernel: &Kernel,
        parents: impl Iterator<Item = &'a Node>,
        children: &mut Vec<Child>,
    ) {
        let heuristic = &*kernel.heuristic;
        children.clear();
        for (number, parent) in parents.enumerate() {
            for exit in parent.exits(kernel.automaton()) {
                let mut child = *parent;
                let tile_move = child.slide(heuristic, exit);
                children.push((child, number, tile_move));
            }
        }
        if heuristic.has_tables() {
            self.batch.fill(
                heuristic.size.cells(),
                children
                    .iter()
                    .map(|(child, _, tile_move)| (&child.positions, tile_move.home)),
            );
        }
        for (number, (view, lut)) in heuristic
            .views
            .iter()
            .zip(&heuristic.partition_luts)
            .enumerate()
        {
            self.batch.read(
                kernel.simd,
                (view, lut),
                heuristic.blank_home,
                |at, is_odd| {
                    let (child, _, tile_move) = &mut children[at];
                    if let Some(part) = view.part_of(tile_move.home) {
                        let detours = &mut child.detours[number].0[part];
                        *detours = Part::detours_after(*detours, is_odd, tile_move.towards_home);
                    }
                },
            );
        }
    }
}

/// Boards that are to be looked up in many tables, one table at a time.
pub(crate) struct PartLookups<'a> {
    kernel: &'a Kernel,
    batch: Batch,
    /// The number that each board of the batch was given with.
    numbers: Vec<usize>,
}

impl<'a> PartLookups<'a> {
    /// For the goal of `kernel`. Each board comes with the home of the tile that has just moved.
    pub(crate) fn new(kernel: &'a Kernel, boards: &[(Positions, usize)]) -> Self {
        // In the order of their moved tiles, so that most blocks are of no concern to a part.
        let mut numbers = Vec::from_iter(0..boards.len());
        numbers.sort_by_key(|&number| boards[number].1);
        let mut batch = Batch::default();
        batch.fill(
            kernel.heuristic.size.cells(),
            numbers
                .iter()
                .map(|&number| (&boards[number].0, boards[number].1)),
        );
        Self {
            kernel,
            batch,
            numbers,
        }
    }

    /// Tells `hear` the number of each board whose moved tile is in `part`, and whether the part's
    /// detours are odd there.
    pub(crate) fn read(&self, part: &Part, mut hear: impl FnMut(usize, bool)) {
        let Kernel {
            simd, heuristic, ..
        } = self.kernel;
        if let Ok(view) = View::new(vec![part.clone()]) {
            let lut = PartitionLut::new(heuristic.size, &view);
            self.batch
                .read(*simd, (&view, &lut), heuristic.blank_home, |at, is_odd| {
                    hear(self.numbers[at], is_odd)
                });
        }
    }
}

/// What it takes to read one view.
struct Lookup<'a> {
    lut: &'a PartitionLut,
    blank_home: usize,
    sources: Sources<'a>,
    reader: Reader,
}

impl Vectorised for (&mut Lookup<'_>, &Block) {
    /// A bit for each node: its detours are even.
    type Output = [u64; BLOCK / 64];

    #[inline(always)]
    fn run<S: fearless_simd::Simd, V: Lanes<S>>(self, simd: S) -> Self::Output {
        let (lookup, block) = self;
        let Lookup {
            sources, reader, ..
        } = lookup;
        reader
            .addresses
            .locate::<S, V>(simd, lookup.lut, block, lookup.blank_home);
        reader.request::<S, V>(simd, sources, block);
        reader.read(sources);
        let mut even = [0; BLOCK / 64];
        for at in vectors::<S, V>(block.len) {
            even[at / 64] |= reader.is_even::<S, V>(simd, at).to_bitmask() << (at % 64);
        }
        even
    }
}
