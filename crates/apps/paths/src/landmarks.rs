//! Lower bounds from the triangle inequality (Goldberg and Harrelson, 2005).
//!
//! With the distances between a few far-flung landmarks and every node known, the way from `v` to
//! `t` costs at least `d(L, t) - d(L, v)` and at least `d(v, L) - d(t, L)`, for each landmark `L`.

use std::time::Duration;

use deepen_search::Limits;

use crate::engines::Surveyor;
use crate::graph::{Arc, Graph, Units};
use crate::{Engine, Settings, Stats};

/// The number of landmarks: as many as fill a cache line.
const COUNT: usize = 8;
/// The distance that stands for no path. It is beyond any real one, so the bounds still hold.
const FAR: i64 = 1 << 61;
/// The most queries tried before deciding whether landmarks pay.
const TRIALS: usize = 8;

/// One node's distance from, or to, each landmark.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Row([i64; COUNT]);

#[derive(Debug)]
pub(crate) struct Landmarks {
    from: Vec<Row>,
    /// Empty where every arc goes both ways, and `from` serves for both.
    to: Vec<Row>,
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

    /// Chooses each landmark as far as possible from those before it, among `candidates` that can
    /// all reach each other.
    ///
    /// `reversed` is the graph with its arcs turned round, unless that is the same graph. Gives up
    /// if there is no candidate, or `limits` is cancelled.
    pub(crate) fn new(
        graph: &Graph,
        reversed: Option<&Graph>,
        candidates: &[u32],
        limits: &Limits,
    ) -> Option<Self> {
        let mut forward = Table::new(graph, limits);
        let mut backward = reversed.map(|reversed| Table::new(reversed, limits));
        // The first candidate stands in the first column only until a far-flung one is known.
        forward.fill(0, *candidates.first()?)?;
        for column in 0..COUNT {
            let to_nearest = |node: u32| {
                forward.rows[node as usize].0[..column.max(1)]
                    .iter()
                    .copied()
                    .min()
            };
            let landmark = candidates
                .iter()
                .copied()
                .max_by_key(|&node| to_nearest(node))?;
            match &mut backward {
                None => forward.fill(column, landmark)?,
                Some(backward) => {
                    let (from, to) = rayon::join(
                        || forward.fill(column, landmark),
                        || backward.fill(column, landmark),
                    );
                    from.and(to)?;
                }
            }
        }
        Some(Self {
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

    /// For a target outside a two-way graph, given its links into it.
    pub(crate) fn toward_links(&self, links: &[Arc]) -> Bounds<'_> {
        let by_link =
            |column: usize, link: &Arc| self.from[link.head as usize].0[column] + link.cost as i64;
        let row = Row(std::array::from_fn(|column| {
            links
                .iter()
                .fold(FAR, |least, link| least.min(by_link(column, link)))
        }));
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
    surveyor: Surveyor<'g>,
}

impl<'g> Table<'g> {
    fn new(graph: &'g Graph, limits: &Limits) -> Self {
        Self {
            rows: vec![Row([FAR; COUNT]); graph.node_count()],
            surveyor: Surveyor::new(graph, limits),
        }
    }

    fn fill(&mut self, column: usize, landmark: u32) -> Option<()> {
        for (node, distance) in self.surveyor.distances_from(landmark)? {
            self.rows[node].0[column] = distance as i64;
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
        let bound = |column: usize| {
            (self.from.0[column] - from.0[column]).max(to.0[column] - self.to.0[column])
        };
        (0..COUNT).map(bound).fold(0, i64::max) as Units
    }
}

/// What building landmarks would cost.
pub(crate) struct Price {
    /// In searches of the whole graph.
    pub(crate) sweeps: usize,
    /// The nodes that one such search generates.
    pub(crate) nodes_per_sweep: usize,
}

impl Price {
    /// Whether answering the queries without landmarks would cost more, judging by a sample.
    ///
    /// The sample is spread evenly, as scenario files are sorted by length, and it is abandoned as
    /// soon as it has used up its share of the price.
    pub(crate) fn is_repaid<Q: Copy>(
        &self,
        queries: &[Q],
        settings: &Settings,
        mut search: impl FnMut(Q, Limits) -> Stats,
    ) -> bool {
        let may_search_again = matches!(settings.engine, Engine::Ida | Engine::IdaCached);
        if queries.is_empty() || (queries.len() <= self.sweeps && !may_search_again) {
            return false;
        }
        let trials = queries.len().min(TRIALS);
        let mut budget =
            (self.sweeps * trials) as u64 * self.nodes_per_sweep as u64 / queries.len() as u64;
        // The trials together take at most an eighth of the time that the queries may.
        let shorten = |timeout: Duration| timeout / (8 * trials).div_ceil(queries.len()) as u32;
        let limits = settings
            .limits
            .clone()
            .timeout(settings.limits.timeout.map(shorten));
        (0..trials).any(|trial| {
            let query = queries[(2 * trial + 1) * queries.len() / (2 * trials)];
            let max_nodes = budget.min(limits.max_nodes.unwrap_or(u64::MAX));
            let stats = search(query, limits.clone().max_nodes(max_nodes));
            budget = budget.saturating_sub(stats.counts.generated);
            budget == 0
        })
    }
}
