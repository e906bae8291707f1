//! Whether it is worth building tables ahead of a batch of queries, and the time allowed for it.
//!
//! A few of the queries are tried first, to forecast the work of the whole batch. Landmarks have a
//! known price. A contraction hierarchy answers far quicker, but its price depends on the shape of
//! the graph, so it is tried first and given up once it would cost about what it could save.
//!
//! The time comes out of that of the queries, so that a batch keeps to the sum of its timeouts.

use std::time::Duration;

use deepen_search::{Budget, Hierarchy, Limits};

use crate::graph::{Graph, Units};
use crate::{Engine, Error, Heuristic, QueryResult, Settings};

/// The most queries that are tried.
const TRIALS: usize = 8;
/// About how many times fewer nodes a search generates with landmarks.
const LANDMARK_GAIN: u64 = 8;
/// About how many arcs contraction looks at in the time that a search generates a node.
const ARCS_PER_NODE: u64 = 3;

/// The work that comes before a batch of queries. It may take half of their time.
pub(crate) struct Preparation {
    settings: Settings,
    queries: u32,
    limits: Limits,
    clock: Budget,
    /// The most work for a hierarchy, in the unit of [`Hierarchy::new`].
    contraction_limit: u64,
}

impl Preparation {
    pub(crate) fn start(queries: usize, settings: &Settings) -> Self {
        let queries = u32::try_from(queries.max(1)).unwrap_or(u32::MAX);
        let each = &settings.limits;
        let timeout = each.timeout.map(|time| (time / 2).saturating_mul(queries));
        let limits = Limits::new().timeout(timeout).cancel(each.cancel.clone());
        Self {
            settings: settings.clone(),
            queries,
            clock: Budget::start(&limits),
            limits,
            contraction_limit: 0,
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.clock.check().is_err()
    }

    /// The limits of a search that starts now.
    pub(crate) fn limits(&self) -> Limits {
        self.limits.less_time(self.clock.elapsed())
    }

    /// The limits of each query, less its share of the time spent here.
    pub(crate) fn finish(self) -> Limits {
        let (each, share) = (self.settings.limits, self.clock.elapsed() / self.queries);
        let timeout = each.timeout.map(|time| time - share.min(time / 2));
        each.timeout(timeout)
    }

    /// Whether the settings ask for tables, or leave it open and the queries would repay them.
    ///
    /// Landmarks take `sweeps` searches of the whole graph, each of which generates `per_sweep` nodes.
    pub(crate) fn wants_tables<P: Copy>(
        &mut self,
        queries: &[(P, P)],
        (sweeps, per_sweep): (usize, usize),
        search: impl Fn(P, P, Limits) -> Result<QueryResult<P>, Error>,
    ) -> bool {
        let (engine, heuristic) = (self.settings.engine, self.settings.heuristic_in_use());
        let shows_search = self.settings.is_recorded();
        let may_search_again = matches!(engine, Engine::Ida | Engine::IdaCached);
        if engine == Engine::Hierarchy && !shows_search && heuristic != Heuristic::Given {
            self.contraction_limit = u64::MAX;
            return true;
        } else if heuristic != Heuristic::Auto
            || queries.len() <= if may_search_again { 0 } else { sweeps }
            || self.settings.trace.is_some()
        {
            return heuristic == Heuristic::Landmarks;
        }
        let price = sweeps as u64 * per_sweep as u64;
        let most = price.div_ceil(queries.len() as u64).max(per_sweep as u64);
        let work = self.forecast(queries, most, search);
        if engine == Engine::Auto && !shows_search {
            // An attempt that fails is wasted, so it may take only part of the landmarks' price.
            self.contraction_limit = ARCS_PER_NODE * (price / 4 + work / LANDMARK_GAIN);
        }
        work >= price
    }

    /// The nodes that the queries would generate, judging by a sample of them, each cut off at `most`.
    fn forecast<P: Copy>(
        &self,
        queries: &[(P, P)],
        most: u64,
        search: impl Fn(P, P, Limits) -> Result<QueryResult<P>, Error>,
    ) -> u64 {
        let (each, trials) = (&self.settings.limits, queries.len().div_ceil(8).min(TRIALS));
        // The trials together take at most an eighth of the time that the queries may.
        let shorten = |timeout: Duration| timeout / (8 * trials).div_ceil(queries.len()) as u32;
        let limits = each.clone().timeout(each.timeout.map(shorten));
        let limits = limits.max_nodes(most.min(each.max_nodes.unwrap_or(u64::MAX)));
        let generated = (0..trials).map(|trial| {
            // The sample is spread evenly, as scenario files are sorted by length.
            let (from, to) = queries[(2 * trial + 1) * queries.len() / (2 * trials)];
            search(from, to, limits.clone()).map_or(0, |found| found.stats.counts.generated)
        });
        generated.sum::<u64>() * queries.len() as u64 / trials as u64
    }

    /// Builds a hierarchy, if that is wanted and fits in `memory` bytes and in the time.
    pub(crate) fn contract(&self, graph: &Graph, memory: usize) -> Option<Hierarchy<Units>> {
        let (nodes, arcs) = (graph.node_count(), graph.arc_count());
        // Contraction is not tried on a dense graph, as few graphs take less work than this.
        let least = 8.0 * arcs as f64 * (arcs as f64 / nodes.max(1) as f64).powi(2);
        if least >= self.contraction_limit as f64 {
            return None;
        }
        // Half of the time is kept for landmarks.
        let limits = self.limits().max_nodes(self.contraction_limit);
        let half = limits.timeout.map(|time| time / 2);
        let arcs = graph.arcs().map(|(tail, arc)| (tail, arc.head, arc.cost));
        Hierarchy::new(nodes as u32, arcs, &limits.timeout(half).max_memory(memory)).ok()
    }
}
