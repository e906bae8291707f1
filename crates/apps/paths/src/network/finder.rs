//! Shortest paths in a network.

use std::time::Duration;

use deepen_search::{Budget, Limits, Stop};

use super::{Network, Node};
use crate::components::Components;
use crate::engines::Searcher;
use crate::graph::{Arc, Units};
use crate::landmarks::Landmarks;
use crate::preparation::Preparation;
use crate::space::{FnSpace, Workspace, distances_from};
use crate::tables::Tables;
use crate::{Doubt, Error, Finder, Heuristic, QueryResult, Route, Settings, Status};

/// A route is proved shortest only if rounding the costs has changed its own by less than this share.
const NEGLIGIBLE: f64 = 1e-9;

/// Finds shortest paths in a [`Network`].
#[derive(Debug)]
pub struct NetworkFinder<'n> {
    network: &'n Network,
    components: Components,
    straight_line: Option<StraightLine<'n>>,
    tables: Option<Tables>,
    searcher: Searcher,
}

impl<'n> NetworkFinder<'n> {
    /// Gets ready for queries, in time that is linear in the size of the network.
    ///
    /// # Errors
    /// If the heuristic is one for grids, or needs coordinates that the network does not have.
    pub fn new(network: &'n Network, settings: Settings) -> Result<Self, Error> {
        let straight_line = match settings.heuristic_in_use() {
            Heuristic::Manhattan | Heuristic::Octile => {
                return Err(Error::Settings(
                    "the Manhattan and octile heuristics are for grids: use euclidean or landmarks",
                ));
            }
            Heuristic::Euclidean if !network.has_coordinates() => {
                return Err(Error::Settings(
                    "the Euclidean heuristic needs coordinates; landmarks need none",
                ));
            }
            Heuristic::Given if network.estimates.is_empty() => {
                return Err(Error::Settings("the network has no h values"));
            }
            Heuristic::None | Heuristic::Given => None,
            Heuristic::Auto | Heuristic::Euclidean | Heuristic::Landmarks => {
                StraightLine::new(network)
            }
        };
        Ok(Self {
            network,
            components: Components::new(&network.graph),
            straight_line,
            tables: None,
            searcher: Searcher::new(settings),
        })
    }

    fn search(&self, from: Node, to: Node, mut limits: Limits) -> Result<QueryResult<Node>, Error> {
        if from.max(to).index() >= self.network.node_count() {
            return Err(Error::UnknownPlace(format!("{:?}", from.max(to))));
        }
        if !self.connect(from, to)? {
            return Ok(QueryResult::at_once(None));
        }

        let is_given = self.searcher.settings.heuristic_in_use() == Heuristic::Given;
        let mut doubt = None;
        if is_given {
            let clock = Budget::start(&limits);
            match self.worst_overestimate(from, to, limits.clone().max_nodes(None)) {
                Ok(found) => doubt = found,
                Err(why) => {
                    return Ok(QueryResult {
                        status: Status::Stopped(why),
                        lower_bound: 0.0,
                        ..QueryResult::at_once(None)
                    });
                }
            }
            limits = limits.less_time(clock.elapsed());
        }
        let scale = self.network.scale;
        let outcome = if let Some(Tables::Hierarchy(hierarchy)) = &self.tables {
            (self.searcher).run_upward(hierarchy, [&[(from.0, 0)], &[(to.0, 0)]], &limits)
        } else {
            let arcs = |node| self.network.graph.arcs_from(node).iter().copied();
            let query = FnSpace(arcs, self.estimate_toward(to.0, is_given));
            let label = |node| self.network.label(Node(node)).to_string();
            (self.searcher).run(&query, [from.0, to.0], limits, scale, &label)
        };
        let mut result = outcome?.into_result(scale, Node, |places, units| Route {
            cost: self.network.cost(units),
            places,
        });
        if let Some((doubt, least_cost)) = doubt {
            result.mark_unproved(doubt, least_cost);
        }
        // Rounding changes each arc by at most a share of its cost, and by at most half a unit.
        let by_units = self.network.node_count() as f64 / 2.0 / scale;
        let error = by_units.min(result.lower_bound * self.network.rounding_error);
        if error > NEGLIGIBLE * result.lower_bound {
            result.mark_unproved(Doubt::RoundedCosts, result.lower_bound - error);
        }
        Ok(result)
    }

    /// Whether there is a path. It can lead only through the components numbered between its ends'.
    fn connect(&self, from: Node, to: Node) -> Result<bool, Error> {
        let [source, target] = [from, to].map(|node| self.components.of_node[node.index()]);
        let arcs = |component| {
            let arcs = self.components.condensed.arcs_from(component).iter();
            arcs.copied().filter(move |arc| arc.head >= target)
        };
        let between = FnSpace(arcs, |_| 0);
        Ok(source == target
            || (source > target && self.searcher.has_path(&between, [source, target])?))
    }

    /// The best lower bound that there is on the cost from any node to `to`.
    fn estimate_toward(&self, to: u32, is_given: bool) -> impl Fn(u32) -> Units {
        let bounds = match &self.tables {
            Some(Tables::Landmarks(landmarks)) => Some(landmarks.toward_node(to)),
            _ => None,
        };
        move |node| {
            if is_given {
                return self.network.estimates[node as usize];
            }
            let by_line = (self.straight_line).map_or(0, |line| line.cost(node, to) as Units);
            by_line.max(bounds.as_ref().map_or(0, |bounds| bounds.from(node)))
        }
    }

    /// The given h value that is furthest over the true cost to `to`, and the true cost from `from`.
    fn worst_overestimate(
        &self,
        from: Node,
        to: Node,
        limits: Limits,
    ) -> Result<Option<(Doubt<Node>, f64)>, Stop> {
        let (reversed, estimates) = (self.network.graph.reversed(), &self.network.estimates);
        let workspace = &mut Workspace::new();
        let costs = Vec::from_iter(distances_from(&reversed, &[to.0], limits, workspace)?);
        let over = costs.iter().filter(|&&(node, cost)| estimates[node] > cost);
        let worst = over.max_by_key(|&&(node, cost)| estimates[node] - cost);
        let least = costs.iter().find(|&&(node, _)| node == from.index());
        Ok(worst.zip(least).map(|(&(node, cost), &(_, least))| {
            let [estimate, cost, least] =
                [estimates[node], cost, least].map(|units| self.network.cost(units));
            (
                Doubt::Overestimate {
                    place: Node(node as u32),
                    estimate,
                    cost,
                },
                least,
            )
        }))
    }
}

impl Finder for NetworkFinder<'_> {
    type Place = Node;

    fn prepare(&mut self, queries: &[(Node, Node)]) {
        let (graph, settings) = (&self.network.graph, &self.searcher.settings);
        let mut preparation = Preparation::start(queries.len(), settings);
        let sweeps = (2 * Landmarks::SWEEPS, graph.arc_count());
        let search = |from, to, limits| self.search(from, to, limits);
        if self.tables.is_none() && preparation.wants_tables(queries, sweeps, search) {
            self.tables = Tables::build(&preparation, graph, false, settings.table_memory);
        }
        self.searcher.charge(preparation);
    }

    fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.searcher.set_timeout(timeout);
    }

    fn find(&self, from: Node, to: Node) -> Result<QueryResult<Node>, Error> {
        self.searcher.timed(|limits| self.search(from, to, limits))
    }

    fn prepared_bytes(&self) -> usize {
        self.tables.as_ref().map_or(0, Tables::bytes)
    }
}

/// The straight-line distance, times the least ratio of any arc's cost to its length.
///
/// No arc then costs less than the straight line between its ends, and so no path does.
#[derive(Debug, Clone, Copy)]
struct StraightLine<'n> {
    coordinates: &'n [[f64; 2]],
    units_per_length: f64,
}

impl<'n> StraightLine<'n> {
    /// Nothing if there are no coordinates, or they bound nothing.
    fn new(network: &'n Network) -> Option<Self> {
        let straight_line = network.has_coordinates().then_some(Self {
            coordinates: &network.coordinates,
            units_per_length: 1.0,
        })?;
        let ratio = |(tail, arc): (_, Arc)| arc.cost as f64 / straight_line.cost(tail, arc.head);
        let ratios = network.graph.arcs().map(ratio);
        // The margin covers rounding. `min` passes over the NaN of a free arc of no length.
        let units_per_length = ratios.fold(f64::INFINITY, f64::min) * (1.0 - 1e-9);
        units_per_length.is_normal().then_some(Self {
            units_per_length,
            ..straight_line
        })
    }

    #[inline]
    fn cost(self, from: u32, to: u32) -> f64 {
        let [[x, y], [to_x, to_y]] = [from, to].map(|node| self.coordinates[node as usize]);
        ((x - to_x).powi(2) + (y - to_y).powi(2)).sqrt() * self.units_per_length
    }
}
