//! Builds tables by breadth-first search over sets of orders, on all threads.
//!
//! Each level lies wholly on one side of the cohort graph. A cohort there *pulls* in the orders that
//! its neighbours have reached, so threads write only their own rows and read only the other side.

mod graph;
mod manhattan;
mod transpose;

use std::sync::Arc;

use deepen_search::Cancel;
use deepen_tables::{BytesMut, zeroed};
use rayon::prelude::*;

use self::graph::{Chunk, Edge, Graph, Side};
use self::manhattan::ManhattanBits;
use self::transpose::transpose;
use crate::pdb::error::Error;
use crate::pdb::index::Index;
use crate::pdb::order::{self, Shuffles, merge};
use crate::pdb::shape::Shape;
use crate::pdb::table::Table;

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
    reached: BytesMut,
    /// The same for the orders with an odd number of detours. Those are the orders whose distance
    /// and Manhattan distance differ in their second bit. So this starts as that bit of the Manhattan
    /// distance, and is flipped when an order is reached at a distance that has the bit.
    odd: BytesMut,
    states: Vec<CohortState>,
}

#[derive(Clone, Copy, Default)]
struct CohortState {
    /// It gained orders when its side was last swept.
    grew: bool,
    /// It has every order.
    full: bool,
}

impl Builder {
    /// Works out the moves between cohorts.
    ///
    /// # Errors
    /// If `cancel` is raised.
    pub fn new(index: Arc<Index>, cancel: &Cancel) -> Result<Self, Error> {
        let shuffles = Shuffles::new(index.tiles(), index.grid.size.width());
        let graph = Graph::new(&index, &shuffles, cancel).ok_or(Error::Cancelled)?;
        Ok(Self {
            index,
            shuffles,
            graph,
        })
    }

    /// Whether `shape` has this builder's index.
    pub fn builds(&self, shape: Shape) -> bool {
        shape.has_index(&self.index)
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
        let manhattan = ManhattanBits::new(&self.index.grid, shape.homes);
        let mut frontiers = [
            self.frontier(even, &manhattan, cancel)?,
            self.frontier(odd, &manhattan, cancel)?,
        ];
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
        let odd = frontiers.map(|frontier| frontier.odd);
        let odd: [&[u32]; 2] = odd.each_ref().map(|odd| bytemuck::cast_slice(odd));
        let (vertices, words) = (&self.graph.vertices, self.words());
        let mut bytes = zeroed(self.index.table_bytes())?;
        transpose(
            &mut bytes,
            self.index.line_bytes(),
            vertices.len(),
            |cohort| &odd[vertices[cohort].side][vertices[cohort].place * words..][..words],
        );
        Table::from_bytes(shape, self.index.clone(), bytes.freeze())
    }

    fn words(&self) -> usize {
        order::words(self.index.tiles())
    }

    fn frontier(
        &self,
        side: &Side,
        manhattan: &ManhattanBits,
        cancel: &Cancel,
    ) -> Result<Frontier, Error> {
        let bytes = (side.cohorts.len() * self.words()).saturating_mul(size_of::<u32>());
        let mut odd = zeroed(bytes)?;
        let rows = words_mut(&mut odd)
            .par_chunks_mut(self.words())
            .zip(&side.cohorts);
        rows.try_for_each_init(Vec::new, |scratch, (row, cohort)| {
            manhattan.second_bits(cohort.occupied, row, scratch);
            if cancel.is_cancelled() {
                Err(Error::Cancelled)
            } else {
                Ok(())
            }
        })?;
        Ok(Frontier {
            reached: zeroed(bytes)?,
            odd,
            states: vec![CohortState::default(); side.cohorts.len()],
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
        let odd = words_mut(&mut target.odd).par_chunks_mut(span);
        let states = target.states.par_chunks_mut(self.graph.chunk);
        (&side.chunks, reached, odd, states)
            .into_par_iter()
            .with_max_len(4)
            .map(|(chunk, reached, odd, states)| {
                let odd = (distance & 2 != 0).then_some(odd);
                !cancel.is_cancelled() && self.pull(chunk, source, reached, odd, states)
            })
            .reduce(|| false, |a, b| a | b)
    }

    /// Fills `new` with the orders that `edges` lead to, unless none of their sources has grown.
    fn gather(
        &self,
        edges: &[Edge],
        source: &Frontier,
        new: &mut [u32],
        alike: &mut [u32],
    ) -> bool {
        let has_grown = |edge: &&Edge| source.states[edge.source()].grew;
        if !edges.iter().any(|edge| has_grown(&edge)) {
            return false;
        }
        let (reached, words): (&[u32], _) = (bytemuck::cast_slice(&source.reached), new.len());
        new.fill(0);
        // Sources are streamed from memory and merged first, and shuffled once in the cache.
        for edges in edges.chunk_by(|a, b| a.kind() == b.kind()) {
            let mut rows = edges
                .iter()
                .filter(has_grown)
                .map(|edge| &reached[edge.source() * words..][..words]);
            if edges[0].kind() == Shuffles::KEEP {
                rows.for_each(|row| merge(row, new));
            } else if let Some(first) = rows.next() {
                alike.copy_from_slice(first);
                rows.for_each(|row| merge(row, alike));
                self.shuffles.apply(edges[0].kind(), alike, new);
            }
        }
        true
    }

    /// Adds to each cohort of `chunk` the orders that its neighbours lead to, and says whether any
    /// is new.
    fn pull(
        &self,
        chunk: &Chunk,
        source: &Frontier,
        reached: &mut [u32],
        mut odd: Option<&mut [u32]>,
        states: &mut [CohortState],
    ) -> bool {
        let words = self.words();
        let every_order = (1 << order::count(self.index.tiles()).min(order::WORD)) - 1;
        let (mut new, mut alike) = (vec![0; words], vec![0; words]);
        for (at, (edges, state)) in chunk.cohorts().zip(&mut *states).enumerate() {
            state.grew = false;
            if state.full || !self.gather(edges, source, &mut new, &mut alike) {
                continue;
            }
            let (mut any, mut all) = (0, every_order);
            for (new, reached) in new.iter_mut().zip(&mut reached[at * words..]) {
                *new &= !*reached;
                *reached |= *new;
                (any, all) = (any | *new, all & *reached);
            }
            *state = CohortState {
                grew: any != 0,
                full: all == every_order,
            };
            if let Some(odd) = odd.as_mut().filter(|_| state.grew) {
                odd[at * words..]
                    .iter_mut()
                    .zip(&new)
                    .for_each(|(bits, new)| *bits ^= new);
            }
        }
        states.iter().any(|state| state.grew)
    }
}

fn words_mut(bytes: &mut BytesMut) -> &mut [u32] {
    bytemuck::cast_slice_mut(bytes)
}
