//! Filling a pattern database, by breadth-first search over its rows.
//!
//! Nearly all entries lie at a few distances, so an entry has two bits: 0 for at most the table's
//! *base*, 1 and 2 for that much more, and 3 for further still. For the few nodes that come nearer
//! than the base, one byte keeps the least distance among each 64 entries.
//!
//! While the table is built, each row is a set of bits for "within this distance". The early levels
//! are expanded from lists. The last ones have too many entries for that: there, 32 rows that a move
//! treats alike are transposed, so that one load and one store move an entry of all 32.

use bytemuck::cast_slice_mut;
use deepen_search::Cancel;
use deepen_tables::{Bytes, TableError, zeroed};
use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x8};
use rayon::prelude::*;

use super::Abstraction;
use super::layout::{Arrangements, Layout, RowImage, TILE, images};
use crate::model::Permutation;
use crate::space::Space;
use crate::vector::{Chunk, vectorise};

/// Above this share of the entries, moving whole rows is quicker than following a list.
const DENSE: f64 = 1.0 / 100.0;
/// The search ends once it has reached this share of the entries.
const ENOUGH: f64 = 0.4;

pub(super) struct Builder<'a> {
    layout: &'a Layout,
    inverses: &'a [u8],
    /// For each move, where it takes each row.
    neighbours: Vec<Vec<RowImage>>,
    /// What each move, and each symmetry, makes of each column.
    moved: Vec<Vec<u32>>,
    mirrored: Vec<Vec<u32>>,
    /// The number of each symmetry's inverse.
    undo: Vec<usize>,
    goal: (usize, u32),
    level: Level,
    cancel: &'a Cancel,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        space: &'a Space,
        abstraction: &Abstraction,
        (layout, Arrangements([rows, columns])): (&'a Layout, Arrangements),
        level: Level,
        cancel: &'a Cancel,
    ) -> Self {
        let same = Chunk(std::array::from_fn(|colour| colour as u8));
        let after = |factor: usize, states: &[Chunk], mv: &Permutation| {
            layout.coordinates[factor].indices(
                states,
                &abstraction.factors[factor].sources(mv),
                &same,
                level,
            )
        };
        let identity = Permutation::identity(space.stickers());
        let own = after(1, &columns, &identity);
        // A column that stands for no arrangement is left where it is, and so is never reached.
        let by_column = |targets: Vec<u32>| {
            let mut table = Vec::from_iter(0..layout.columns as u32);
            own.iter()
                .zip(targets)
                .for_each(|(&column, target)| table[column as usize] = target);
            table
        };
        let symmetries = &abstraction.symmetries;
        let undo = |it: &crate::group::Symmetry| {
            symmetries
                .iter()
                .position(|other| other.moves == it.moves.inverse())
        };
        let goal = [0, 1].map(|it| {
            after(
                it,
                &[abstraction.factors[it].chunk(&abstraction.colouring, 0)],
                &identity,
            )[0]
        });
        let neighbours = |mv| {
            after(0, &rows, mv)
                .into_iter()
                .map(|it| layout.images[it as usize])
                .collect()
        };
        let mirrored = |it| {
            by_column(images(
                abstraction,
                (1, &layout.coordinates[1]),
                &columns,
                it,
                level,
            ))
        };
        Self {
            layout,
            inverses: &space.inverses,
            neighbours: space.moves.iter().map(neighbours).collect(),
            moved: space
                .moves
                .par_iter()
                .map(|mv| by_column(after(1, &columns, mv)))
                .collect(),
            mirrored: (0..symmetries.len())
                .into_par_iter()
                .map(mirrored)
                .collect(),
            undo: symmetries.iter().filter_map(undo).collect(),
            goal: (layout.images[goal[0] as usize].row(), goal[1]),
            level,
            cancel,
        }
    }

    /// Builds the table on the current rayon pool: the entries, their minima, the layout and the base.
    pub(super) fn build(&self) -> Result<Bytes, TableError> {
        let (entries, words, mut trailer) = (
            self.layout.entries(),
            self.layout.columns / 32,
            self.layout.words(),
        );
        let mut table = zeroed(self.layout.bytes())?;
        let (bits, rest) = table.split_at_mut(entries / 4);
        let (minima, tail) = rest.split_at_mut(entries / 64);
        let mut spare = zeroed(entries / 8)?;
        let rows = cast_slice_mut::<u8, u32>(bits).chunks_exact_mut(2 * words);
        let (near, middle) = rows.map(|row| row.split_at_mut(words)).unzip();
        let mut sets = [
            near,
            middle,
            Vec::from_iter(cast_slice_mut(&mut spare).chunks_exact_mut(words)),
        ];
        let base = self
            .search(&mut sets, minima)
            .ok_or(TableError::Cancelled)?;
        let rows = cast_slice_mut::<u8, u32>(bits).par_chunks_exact_mut(2 * words);
        rows.zip(cast_slice_mut(&mut spare).par_chunks_exact(words))
            .for_each(|(row, far)| encode(row, far));
        trailer.extend([base.into(), trailer.len() as u32]);
        tail.copy_from_slice(bytemuck::cast_slice(&trailer));
        Ok(table.freeze())
    }

    /// Marks the entries within three successive distances, and returns the first of them, unless
    /// it is cancelled.
    fn search(
        &self,
        [near, middle, far]: &mut [Vec<&mut [u32]>; 3],
        minima: &mut [u8],
    ) -> Option<u8> {
        let go_on = || (!self.cancel.is_cancelled()).then_some(());
        let (mut base, frontier) = self.follow_lists(near, minima);
        go_on()?;
        copy(near, middle);
        self.expand_lists(&frontier, middle);
        drop(frontier);
        loop {
            go_on()?;
            copy(middle, far);
            self.expand_rows(middle, far);
            go_on()?;
            let share = self.share(far);
            if share > ENOUGH || share < 1.5 * self.share(middle) {
                return Some(base);
            }
            base += 1;
            copy(middle, near);
            copy(far, middle);
            (near
                .par_iter()
                .zip(minima.par_chunks_exact_mut(self.layout.columns / 64)))
            .for_each(|(row, minima)| {
                for (least, pair) in minima.iter_mut().zip(row.chunks_exact(2)) {
                    *least = (*least).min(if pair == [0, 0] { u8::MAX } else { base });
                }
            });
        }
    }

    /// About what share of the entries are marked.
    fn share(&self, rows: &[&mut [u32]]) -> f64 {
        let words = rows
            .iter()
            .step_by(rows.len().div_ceil(256))
            .flat_map(|row| row.iter());
        let (marked, all) = words.fold((0, 0), |(marked, all), word| {
            (marked + u64::from(word.count_ones()), all + 32_u64)
        });
        marked as f64 / all as f64
    }

    /// Marks levels for as long as the next is likely to be small enough for lists. Returns the last
    /// level's distance and its entries.
    fn follow_lists(&self, reached: &mut [&mut [u32]], minima: &mut [u8]) -> (u8, Vec<Vec<u32>>) {
        let mut frontier = vec![Vec::new(); self.layout.rows];
        let (row, column) = self.goal;
        frontier[row].push(column);
        reached[row][column as usize / 32] = 1 << (column % 32);
        minima.fill(u8::MAX);
        minima[(row * self.layout.columns + column as usize) / 64] = 0;
        let (mut distance, mut size) = (0, 1.0);
        loop {
            distance += 1;
            let rows = reached
                .par_iter_mut()
                .zip(minima.par_chunks_exact_mut(self.layout.columns / 64));
            let expand = |(row, (bits, minima)): (usize, (&mut &mut [u32], &mut [u8]))| {
                let mut found = Vec::new();
                self.visit_neighbours(row, &frontier, |column| {
                    let (word, bit) = (&mut bits[column as usize / 32], 1 << (column % 32));
                    if *word & bit == 0 {
                        *word |= bit;
                        found.push(column);
                    }
                });
                for least in found.iter().map(|&column| column as usize / 64) {
                    minima[least] = minima[least].min(distance);
                }
                found.shrink_to_fit();
                found
            };
            frontier = rows.enumerate().map(expand).collect();
            let last = std::mem::replace(
                &mut size,
                frontier.iter().map(Vec::len).sum::<usize>() as f64,
            );
            if size * size / last > DENSE * self.layout.entries() as f64
                || size == 0.0
                || distance == 100
            {
                return (distance, frontier);
            }
        }
    }

    /// Calls `visit` with each column of `row` that is one move from an entry of `frontier`.
    #[inline(always)]
    fn visit_neighbours(&self, row: usize, frontier: &[Vec<u32>], mut visit: impl FnMut(u32)) {
        if self.cancel.is_cancelled() {
            return;
        }
        let mut columns = [0; 128];
        for (neighbours, &back) in self.neighbours.iter().zip(self.inverses) {
            let source = neighbours[row];
            let (mirrored, moved) = (
                &self.mirrored[self.undo[source.symmetry()]][..],
                &self.moved[usize::from(back)][..],
            );
            // Looking a batch up first lets its cache misses overlap, whatever `visit` branches on.
            for batch in frontier[source.row()].chunks(columns.len()) {
                for (to, &from) in columns.iter_mut().zip(batch) {
                    *to = moved[mirrored[from as usize] as usize];
                }
                columns[..batch.len()]
                    .iter()
                    .for_each(|&column| visit(column));
            }
        }
    }

    fn expand_lists(&self, frontier: &[Vec<u32>], targets: &mut [&mut [u32]]) {
        targets.par_iter_mut().enumerate().for_each(|(row, bits)| {
            self.visit_neighbours(row, frontier, |column| {
                bits[column as usize / 32] |= 1 << (column % 32)
            });
        });
    }

    /// Marks in `targets` every entry that is one move from an entry of `sources`.
    fn expand_rows(&self, sources: &[&mut [u32]], targets: &mut [&mut [u32]]) {
        for (neighbours, moved) in self.neighbours.iter().zip(&self.moved) {
            let rows = targets.iter_mut().zip(neighbours);
            let mut pairs = Vec::from_iter(
                rows.map(|(target, it)| (it.symmetry(), &*sources[it.row()], &mut **target)),
            );
            pairs.sort_by_key(|pair| pair.0);
            pairs.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(|alike| {
                let mirrored = &self.mirrored[alike[0].0];
                let mut gather = vec![0; moved.len()];
                for (column, &next) in moved.iter().enumerate() {
                    gather[transposed_place(column)] =
                        transposed_place(mirrored[next as usize] as usize) as u32;
                }
                alike.par_chunks_mut(32).for_each_init(
                    || vec![0; gather.len()],
                    |columns, rows| {
                        if !self.cancel.is_cancelled() {
                            vectorise!(self.level, simd => move_rows(simd, rows, &gather, columns));
                        }
                    },
                );
            });
        }
    }
}

fn copy(sources: &[&mut [u32]], targets: &mut [&mut [u32]]) {
    targets
        .par_iter_mut()
        .zip(sources)
        .for_each(|(to, from)| to.copy_from_slice(from));
}

/// Where [`transpose`] leaves the word of a column.
fn transposed_place(column: usize) -> usize {
    column / TILE * TILE + column % 32 * 8 + column % TILE / 32
}

/// Adds the bits of each source row to its target, taking each column from where `gather` says.
#[inline(always)]
fn move_rows<S: Simd>(
    simd: S,
    rows: &mut [(usize, &[u32], &mut [u32])],
    gather: &[u32],
    columns: &mut [u32],
) {
    let mut tile = [u32x8::splat(simd, 0); 32];
    for (at, words) in columns.chunks_exact_mut(TILE).enumerate() {
        for (vector, row) in tile.iter_mut().zip(&*rows) {
            *vector = u32x8::from_slice(simd, &row.1[8 * at..][..8]);
        }
        transpose(simd, &mut tile);
        for (vector, words) in tile.iter().zip(words.chunks_exact_mut(8)) {
            vector.store_slice(words);
        }
    }
    let mut words = [0; TILE];
    for (at, places) in gather.chunks_exact(TILE).enumerate() {
        for (word, &place) in words.iter_mut().zip(places) {
            *word = columns[place as usize];
        }
        for (vector, words) in tile.iter_mut().zip(words.chunks_exact(8)) {
            *vector = u32x8::from_slice(simd, words);
        }
        transpose(simd, &mut tile);
        for (&vector, row) in tile.iter().zip(&mut *rows) {
            let target = &mut row.2[8 * at..][..8];
            (u32x8::from_slice(simd, target) | vector).store_slice(target);
        }
    }
}

/// Transposes the 32 by 32 bits in each lane, by swapping ever smaller blocks.
#[inline(always)]
fn transpose<S: Simd>(simd: S, tile: &mut [u32x8<S>; 32]) {
    swap_blocks::<S, 16>(tile, u32x8::splat(simd, 0x0000_ffff));
    swap_blocks::<S, 8>(tile, u32x8::splat(simd, 0x00ff_00ff));
    swap_blocks::<S, 4>(tile, u32x8::splat(simd, 0x0f0f_0f0f));
    swap_blocks::<S, 2>(tile, u32x8::splat(simd, 0x3333_3333));
    swap_blocks::<S, 1>(tile, u32x8::splat(simd, 0x5555_5555));
}

#[inline(always)]
fn swap_blocks<S: Simd, const SIZE: usize>(tile: &mut [u32x8<S>; 32], mask: u32x8<S>) {
    for pair in 0..16 {
        let upper = pair / SIZE * 2 * SIZE + pair % SIZE;
        let difference = ((tile[upper] >> SIZE as u32) ^ tile[upper + SIZE]) & mask;
        tile[upper + SIZE] ^= difference;
        tile[upper] ^= difference << SIZE as u32;
    }
}

/// Turns a row's two sets of bits and a third into pairs of words: the low bits of 32 entries, and
/// then their high bits.
fn encode(row: &mut [u32], far: &[u32]) {
    let copy = row.to_vec();
    let (near, middle) = copy.split_at(far.len());
    for (at, pair) in row.chunks_exact_mut(2).enumerate() {
        pair.copy_from_slice(&[!(near[at] ^ middle[at] ^ far[at]), !middle[at]]);
    }
}
