//! Lower bounds from the triangle inequality (Goldberg and Harrelson, 2005).
//!
//! With the distances between a few far-flung landmarks and every node known, the way from `v` to
//! `t` costs at least `d(L, t) - d(L, v)` and at least `d(v, L) - d(t, L)`, for each landmark `L`.
//! That also holds if `L` is a set of nodes, so one search serves a landmark on every island.

use crate::graph::{Graph, Units};
use crate::preparation::Preparation;
use crate::space::{Workspace, distances_from};

/// The number of landmarks: as many as fill a cache line.
const COUNT: usize = 8;
/// The distance that stands for no path. It is beyond any real one, so the bounds still hold.
const FAR: f64 = (1u64 << 61) as f64;

/// One node's distance from, or to, each landmark. Floats are quicker to compare in vectors.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Row([f64; COUNT]);

#[derive(Debug)]
pub(crate) struct Landmarks {
    from: Vec<Row>,
    /// Empty where every arc goes both ways, and `from` serves for both.
    to: Vec<Row>,
    /// The most by which rounding can raise a bound: zero, unless distances have over 15 digits.
    slack: Units,
}

/// The rows of a query's target.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bounds<'l> {
    landmarks: &'l Landmarks,
    from: Row,
    to: Row,
}

impl Landmarks {
    /// How many searches of the whole graph the building takes, for each direction.
    pub(crate) const SWEEPS: usize = COUNT + 1;

    /// The bytes needed for each direction.
    pub(crate) fn bytes_for(nodes: usize) -> usize {
        nodes * size_of::<Row>()
    }

    /// Chooses landmarks in each of `cores`, whose nodes can all reach each other.
    ///
    /// `reversed` is the graph with its arcs turned round, unless that is the same graph. If the
    /// time runs out, the landmarks found by then are kept.
    pub(crate) fn new(
        graph: &Graph,
        reversed: Option<&Graph>,
        cores: &[Vec<u32>],
        preparation: &Preparation,
    ) -> Option<Self> {
        if cores.is_empty() {
            return None;
        }
        let mut forward = Table::new(graph, preparation);
        // These stand in the first column only until far-flung ones are known.
        forward.fill(0, &Vec::from_iter(cores.iter().map(|core| core[0])))?;
        let mut backward = reversed.map(|reversed| Table::new(reversed, preparation));
        for column in 0..COUNT {
            let landmarks = forward.farthest(column.max(1), cores);
            let fill = |table: &mut Table| table.fill(column, &landmarks);
            let (from, to) = match &mut backward {
                None => (fill(&mut forward), Some(())),
                Some(backward) => rayon::join(|| fill(&mut forward), || fill(backward)),
            };
            if from.and(to).is_none() {
                break;
            }
        }
        let greatest = (backward.as_ref()).map_or(0, |table| table.greatest);
        Some(Self {
            slack: greatest.max(forward.greatest) >> 50,
            from: forward.rows,
            to: backward.map(|table| table.rows).unwrap_or_default(),
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        Self::bytes_for(self.from.len() + self.to.len())
    }

    pub(crate) fn toward_node(&self, target: u32) -> Bounds<'_> {
        let from = self.from[target as usize];
        Bounds {
            landmarks: self,
            from,
            to: self.to.get(target as usize).copied().unwrap_or(from),
        }
    }

    /// For a target outside a two-way graph, given the nodes that it is linked to and the costs.
    pub(crate) fn toward_links(&self, links: &[(u32, Units)]) -> Bounds<'_> {
        let mut row = Row([FAR; COUNT]);
        for &(node, cost) in links {
            for (least, distance) in row.0.iter_mut().zip(self.from[node as usize].0) {
                *least = least.min(distance + cost as f64);
            }
        }
        Bounds {
            landmarks: self,
            from: row,
            to: row,
        }
    }
}

/// The rows of one direction, while they are being filled.
struct Table<'g> {
    rows: Vec<Row>,
    /// The greatest distance in them.
    greatest: Units,
    graph: &'g Graph,
    workspace: Workspace,
    preparation: &'g Preparation,
}

impl<'g> Table<'g> {
    fn new(graph: &'g Graph, preparation: &'g Preparation) -> Self {
        Self {
            rows: vec![Row([FAR; COUNT]); graph.node_count()],
            greatest: 0,
            graph,
            workspace: Workspace::new(),
            preparation,
        }
    }

    /// In each core, the node that is farthest from the landmarks of the first `columns`.
    fn farthest(&self, columns: usize, cores: &[Vec<u32>]) -> Vec<u32> {
        let to_nearest = |&node: &u32| {
            let distances = self.rows[node as usize].0[..columns].iter();
            distances.map(|&distance| distance as i64).min()
        };
        let farthest = |core: &Vec<u32>| core.iter().copied().max_by_key(to_nearest);
        cores.iter().filter_map(farthest).collect()
    }

    /// Fills a column whole or, if the time runs out, not at all.
    fn fill(&mut self, column: usize, landmarks: &[u32]) -> Option<()> {
        let (limits, workspace) = (self.preparation.limits(), &mut self.workspace);
        for (node, distance) in distances_from(self.graph, landmarks, limits, workspace).ok()? {
            self.rows[node].0[column] = distance as f64;
            self.greatest = self.greatest.max(distance);
        }
        Some(())
    }
}

impl Bounds<'_> {
    /// A lower bound on the cost from `node` to the target; zero for a node outside the graph.
    #[inline]
    pub(crate) fn from(&self, node: u32) -> Units {
        let Some(from) = self.landmarks.from.get(node as usize) else {
            return 0;
        };
        let to = self.landmarks.to.get(node as usize).unwrap_or(from);
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|column| {
            let behind = self.from.0[column] - from.0[column];
            greater(behind, to.0[column] - self.to.0[column])
        });
        let even = greater(greater(a, c), greater(e, g));
        let odd = greater(greater(b, d), greater(f, h));
        (greater(even, odd) as i64 - self.landmarks.slack as i64).max(0) as Units
    }
}

/// Unlike `f64::max`, which must look out for NaN, this is one instruction.
#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
