//! The moves between cohorts, which are the same for every shape of one [`Index`].

use deepen_search::Cancel;
use rayon::prelude::*;

use crate::pdb::cells::Cells;
use crate::pdb::index::Index;
use crate::pdb::order::{self, Shuffles};

/// A move into a cohort: where it comes from on the other [`Side`], and what it does to orders.
#[derive(Clone, Copy)]
pub(super) struct Edge(u32);

impl Edge {
    /// A kind of shuffle is one of at most 9 x 9.
    const KIND_BITS: u32 = 7;

    #[inline]
    pub(super) fn source(self) -> usize {
        (self.0 >> Self::KIND_BITS) as usize
    }

    #[inline]
    pub(super) fn kind(self) -> u8 {
        (self.0 % (1 << Self::KIND_BITS)) as u8
    }
}

/// The edges into a run of cohorts, which is one thread's task.
pub(super) struct Chunk {
    edges: Vec<Edge>,
    counts: Vec<u8>,
}

impl Chunk {
    /// The edges into each cohort in turn, with those of a kind together.
    #[inline]
    pub(super) fn cohorts(&self) -> impl Iterator<Item = &[Edge]> {
        self.counts.iter().scan(&self.edges[..], |rest, &count| {
            rest.split_off(..count.into())
        })
    }
}

/// The cohorts with an even, or with an odd, number of tiles on the dark squares of a chessboard.
/// Every move leads to the other side.
pub(super) struct Side {
    pub(super) cohorts: Vec<Vertex>,
    pub(super) chunks: Vec<Chunk>,
}

/// A cohort, and its place in the graph.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub(super) occupied: Cells,
    region: Cells,
    pub(super) side: usize,
    pub(super) place: usize,
}

pub(super) struct Graph {
    pub(super) vertices: Vec<Vertex>,
    pub(super) sides: [Side; 2],
    /// How many cohorts a chunk has.
    pub(super) chunk: usize,
}

impl Graph {
    /// `None` if it is cancelled.
    pub(super) fn new(index: &Index, shuffles: &Shuffles, cancel: &Cancel) -> Option<Self> {
        let grid = &index.grid;
        let dark: Cells = grid
            .all
            .iter()
            .filter(|&cell| grid.distance(0, cell) % 2 == 1)
            .collect();
        let mut members = [Vec::new(), Vec::new()];
        let add_vertex = |(occupied, region): (Cells, Cells)| {
            let side = (occupied & dark).len() % 2;
            let vertex = Vertex {
                occupied,
                region,
                side,
                place: members[side].len(),
            };
            members[side].push(vertex);
            vertex
        };
        let cohorts = index.cohorts(cancel).into_iter();
        let cohorts = cohorts.take_while(|_| !cancel.is_cancelled());
        let vertices: Vec<_> = cohorts.map(add_vertex).collect();
        let chunk = (1_usize << 13).div_ceil(order::words(index.tiles()).max(8));
        let sides = members.map(|members| Side {
            chunks: members
                .par_chunks(chunk)
                .filter(|_| !cancel.is_cancelled())
                .map(|targets| edges_into(targets, &vertices, index, shuffles))
                .collect(),
            cohorts: members,
        });
        (!cancel.is_cancelled()).then_some(Self {
            vertices,
            sides,
            chunk,
        })
    }
}

/// Moves are reversible, so those into a cohort are those out of it, backwards.
fn edges_into(
    targets: &[Vertex],
    vertices: &[Vertex],
    index: &Index,
    shuffles: &Shuffles,
) -> Chunk {
    let mut chunk = Chunk {
        edges: Vec::new(),
        counts: Vec::with_capacity(targets.len()),
    };
    let place = |occupied: Cells, cell: usize| (occupied & Cells((1 << cell) - 1)).len();
    for target in targets {
        let before = chunk.edges.len();
        for (here, there) in index.grid.slides(target.occupied, target.region) {
            let occupied = (target.occupied - Cells::only(here)) | Cells::only(there);
            let source = vertices[index.cohort(occupied, here)].place as u32;
            let kind = shuffles.kind(place(occupied, there), place(target.occupied, here));
            chunk
                .edges
                .push(Edge(source << Edge::KIND_BITS | u32::from(kind)));
        }
        chunk.edges[before..].sort_unstable_by_key(|edge| edge.kind());
        chunk.counts.push((chunk.edges.len() - before) as u8);
    }
    chunk
}
