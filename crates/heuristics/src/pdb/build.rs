//! Builds tables by breadth-first search over sets of orders, on all threads.
//!
//! Each level lies wholly on one side of the cohort graph. A cohort there *pulls* in the orders that
//! its neighbours have reached, so threads write only their own rows and read only the other side.

use std::sync::Arc;

use deepen_search::Cancel;
use memmap2::MmapMut;
use rayon::prelude::*;

use super::Error;
use super::graph::{Chunk, Graph, Side};
use super::index::Index;
use super::manhattan::ManhattanBits;
use super::order::{self, Shuffles};
use super::shape::Shape;
use super::table::Table;

/// Builds the tables of one [`Index`], sharing the work that does not depend on the shape.
///
/// It needs about 2.7 times a table's size while it works, and runs on the current rayon pool.
pub struct Builder {
    index: Arc<Index>,
    shuffles: Shuffles,
    graph: Graph,
}

/// The search's state on one side of the graph.
struct Frontier {
    /// A row of words for each cohort: the orders reached.
    reached: MmapMut,
    /// Likewise, the orders whose distance has its second bit set.
    second_bit: MmapMut,
    states: Vec<State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// It gained orders when its side was last swept.
    grew: bool,
    /// It has every order.
    full: bool,
}

impl Builder {
    /// Works out the moves between cohorts.
    pub fn new(index: Arc<Index>) -> Self {
        let shuffles = Shuffles::new(index.tiles(), index.grid.size.width());
        let graph = Graph::new(&index, &shuffles);
        Self {
            index,
            shuffles,
            graph,
        }
    }

    /// Whether `shape` has this builder's index.
    pub fn builds(&self, shape: Shape) -> bool {
        self.index.suits(shape)
    }

    /// Builds the table of `shape`.
    ///
    /// # Errors
    /// If the shape has another index, memory is refused, or `cancel` is raised.
    pub fn build(&self, shape: Shape, cancel: &Cancel) -> Result<Table, Error> {
        if !self.builds(shape) {
            return Err(Error::WrongTable);
        }
        let [even, odd] = &self.graph.sides;
        let mut frontiers = [self.frontier(even)?, self.frontier(odd)?];
        let goal = self.graph.vertices[self.index.cohort(shape.homes, shape.blank)];
        words_mut(&mut frontiers[goal.side].reached)[goal.place * self.words()] = 1;
        frontiers[goal.side].states[goal.place].grew = true;
        for distance in 1.. {
            let side = (goal.side + distance) % 2;
            let [even, odd] = &mut frontiers;
            let (target, source) = if side == 0 { (even, odd) } else { (odd, even) };
            if !self.sweep(&self.graph.sides[side], target, source, distance, cancel) {
                break;
            }
        }
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let bytes = self.pack(shape, frontiers.map(|frontier| frontier.second_bit))?;
        Table::from_bytes(shape, self.index.clone(), bytes.make_read_only()?)
    }

    fn words(&self) -> usize {
        order::words(self.index.tiles())
    }

    fn frontier(&self, side: &Side) -> Result<Frontier, Error> {
        let bytes = (side.cohorts * self.words()).saturating_mul(size_of::<u32>());
        Ok(Frontier {
            reached: zeroed(bytes)?,
            second_bit: zeroed(bytes)?,
            states: vec![State::default(); side.cohorts],
        })
    }

    /// Finds the entries at `distance`, and says whether there are any.
    fn sweep(
        &self,
        side: &Side,
        target: &mut Frontier,
        source: &Frontier,
        distance: usize,
        cancel: &Cancel,
    ) -> bool {
        let span = self.graph.chunk * self.words();
        let reached = words_mut(&mut target.reached).par_chunks_mut(span);
        let second_bit = words_mut(&mut target.second_bit).par_chunks_mut(span);
        let states = target.states.par_chunks_mut(self.graph.chunk);
        (&side.chunks, reached, second_bit, states)
            .into_par_iter()
            .with_max_len(4)
            .map(|(chunk, reached, second_bit, states)| {
                let second_bit = (distance & 2 != 0).then_some(second_bit);
                !cancel.is_cancelled() && self.pull(chunk, source, reached, second_bit, states)
            })
            .reduce(|| false, |a, b| a | b)
    }

    fn pull(
        &self,
        chunk: &Chunk,
        source: &Frontier,
        reached: &mut [u32],
        mut second_bit: Option<&mut [u32]>,
        states: &mut [State],
    ) -> bool {
        let words = self.words();
        let every_order = (1 << order::count(self.index.tiles()).min(order::WORD)) - 1;
        let sources: &[u32] = bytemuck::cast_slice(&source.reached);
        let mut new = vec![0; words];
        for (at, (edges, state)) in chunk.cohorts().zip(&mut *states).enumerate() {
            state.grew = false;
            let mut edges = edges
                .iter()
                .filter(|edge| source.states[edge.source()].grew)
                .peekable();
            if state.full || edges.peek().is_none() {
                continue;
            }
            new.fill(0);
            for edge in edges {
                let orders = &sources[edge.source() * words..][..words];
                self.shuffles.apply(edge.kind(), orders, &mut new);
            }
            let (mut any, mut all) = (0, every_order);
            for (new, reached) in new.iter_mut().zip(&mut reached[at * words..]) {
                *new &= !*reached;
                *reached |= *new;
                (any, all) = (any | *new, all & *reached);
            }
            *state = State {
                grew: any != 0,
                full: all == every_order,
            };
            if let Some(second_bit) = &mut second_bit {
                second_bit[at * words..]
                    .iter_mut()
                    .zip(&new)
                    .for_each(|(bits, new)| *bits |= new);
            }
        }
        states.iter().any(|state| state.grew)
    }

    /// Writes the rows in their order, at three bytes a word. A distance and its Manhattan distance
    /// differ in their second bit just when the number of detours is odd.
    fn pack(&self, shape: Shape, second_bits: [MmapMut; 2]) -> Result<MmapMut, Error> {
        let (words, row_bytes) = (self.words(), self.index.row_bytes());
        let manhattan = ManhattanBits::new(&self.index.grid, shape.homes);
        let mut bytes = zeroed(self.index.table_bytes())?;
        let rows = bytes.par_chunks_mut(row_bytes).zip(&self.graph.vertices);
        rows.for_each_init(Vec::new, |sums, (row, vertex)| {
            let distances: &[u32] = bytemuck::cast_slice(&second_bits[vertex.side]);
            let distances = &distances[vertex.place * words..];
            let odd = manhattan
                .second_bits(vertex.occupied, sums)
                .zip(distances)
                .map(|(a, b)| a ^ b);
            let mut odd = odd.map(u32::to_le_bytes);
            let (whole, short) = row.as_chunks_mut();
            whole
                .iter_mut()
                .zip(&mut odd)
                .for_each(|(bytes, [a, b, c, _])| *bytes = [a, b, c]);
            short
                .iter_mut()
                .zip(odd)
                .for_each(|(byte, [a, ..])| *byte = a);
        });
        Ok(bytes)
    }
}

fn words_mut(bytes: &mut MmapMut) -> &mut [u32] {
    bytemuck::cast_slice_mut(bytes)
}

/// Zeroed memory, on huge pages where there are any: tables are read at random.
fn zeroed(bytes: usize) -> Result<MmapMut, Error> {
    let memory = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}
