//! Shortest paths in a network.

use deepen_search::Limits;

use super::{Network, Node};
use crate::components::Components;
use crate::engines::{Searcher, Space};
use crate::graph::{Arc, Graph, Units};
use crate::landmarks::{Bounds, Landmarks};
use crate::preparation::{Preparation, Price};
use crate::{Answer, Error, Finder, Heuristic, Route, Settings};

/// Finds shortest paths in a [`Network`].
#[derive(Debug)]
pub struct NetworkFinder<'n> {
    network: &'n Network,
    components: Components,
    crow: Option<Crow<'n>>,
    landmarks: Option<Landmarks>,
    searcher: Searcher,
}

impl<'n> NetworkFinder<'n> {
    /// Gets ready for queries, in time that is linear in the size of the network.
    ///
    /// # Errors
    /// If the heuristic is one for grids, or needs coordinates that the network does not have.
    pub fn new(network: &'n Network, settings: Settings) -> Result<Self, Error> {
        let crow = match settings.heuristic_in_use() {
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
            Heuristic::None => None,
            Heuristic::Auto | Heuristic::Euclidean | Heuristic::Landmarks => Crow::new(network),
        };
        Ok(Self {
            network,
            components: Components::new(&network.graph),
            crow,
            landmarks: None,
            searcher: Searcher::new(settings),
        })
    }

    fn build_landmarks(&self, preparation: &Preparation) -> Option<Landmarks> {
        let (graph, settings) = (&self.network.graph, self.searcher.settings());
        let fits =
            |tables| tables * Landmarks::bytes_for(graph.node_count()) <= settings.table_memory;
        let reversed = fits(1).then(|| Graph::new(graph.node_count(), graph.reversed_arcs()))?;
        let reversed = Some(&reversed).filter(|&reversed| reversed != graph);
        if reversed.is_some() && !fits(2) {
            return None;
        }
        Landmarks::new(graph, reversed, &self.components.cores(), preparation)
    }

    fn search(&self, from: Node, to: Node, limits: Limits) -> Result<Answer<Node>, Error> {
        if from.max(to).index() >= self.network.node_count() {
            return Err(Error::UnknownPlace(format!("{:?}", from.max(to))));
        }
        let [source, target] = [from, to].map(|node| self.components.of_node[node.index()]);
        let between = Descent {
            condensed: &self.components.condensed,
            source,
            target,
        };
        if source < target || (source > target && !self.searcher.has_path(&between)) {
            return Ok(Answer::at_once(None));
        }
        let bounds = self
            .landmarks
            .as_ref()
            .map(|landmarks| landmarks.toward_node(to.0));
        let roads = Roads {
            graph: &self.network.graph,
            crow: self.crow,
            bounds,
            from: from.0,
            to: to.0,
        };
        let route = |places, units| Route {
            cost: self.network.cost(units),
            places,
        };
        Ok(self
            .searcher
            .run(&roads, limits)
            .into_answer(Node, self.network.scale, route))
    }
}

impl Finder for NetworkFinder<'_> {
    type Place = Node;

    fn prepare(&mut self, queries: &[(Node, Node)]) {
        let settings = self.searcher.settings();
        let preparation = Preparation::start(queries.len(), &settings.limits);
        let price = Price {
            sweeps: 2 * Landmarks::SWEEPS,
            nodes_per_sweep: self.network.graph.arc_count(),
        };
        let search = |from, to, limits| self.search(from, to, limits);
        if self.landmarks.is_none() && price.is_accepted(queries, settings, search) {
            self.landmarks = self.build_landmarks(&preparation);
        }
        self.searcher.charge(preparation);
    }

    fn find(&self, from: Node, to: Node) -> Result<Answer<Node>, Error> {
        self.searcher.timed(|limits| self.search(from, to, limits))
    }

    fn landmark_bytes(&self) -> usize {
        self.landmarks.as_ref().map_or(0, Landmarks::bytes)
    }
}

/// The distance as the crow flies, at the lowest price that any arc charges for distance.
///
/// No arc then costs less than the crow's flight between its ends, and so no path does.
#[derive(Debug, Clone, Copy)]
struct Crow<'n> {
    coordinates: &'n [[f64; 2]],
    units_per_length: f64,
}

impl<'n> Crow<'n> {
    /// Nothing if there are no coordinates, or they bound nothing.
    fn new(network: &'n Network) -> Option<Self> {
        let crow = network.has_coordinates().then_some(Self {
            coordinates: &network.coordinates,
            units_per_length: 1.0,
        })?;
        let ratios = network
            .graph
            .arcs()
            .map(|(tail, arc)| arc.cost as f64 / crow.flight(tail, arc.head));
        // The margin covers rounding. `min` passes over the NaN of a free arc of no length.
        let units_per_length = ratios.fold(f64::INFINITY, f64::min) * (1.0 - 1e-9);
        units_per_length.is_normal().then_some(Self {
            units_per_length,
            ..crow
        })
    }

    #[inline]
    fn flight(self, from: u32, to: u32) -> f64 {
        let ([x, y], [to_x, to_y]) = (
            self.coordinates[from as usize],
            self.coordinates[to as usize],
        );
        ((x - to_x).powi(2) + (y - to_y).powi(2)).sqrt() * self.units_per_length
    }
}

struct Roads<'a> {
    graph: &'a Graph,
    crow: Option<Crow<'a>>,
    bounds: Option<Bounds<'a>>,
    from: u32,
    to: u32,
}

impl Space for Roads<'_> {
    fn start(&self) -> u32 {
        self.from
    }

    #[inline]
    fn goal(&self) -> u32 {
        self.to
    }

    #[inline]
    fn arcs(&self, node: u32) -> impl Iterator<Item = Arc> {
        self.graph.arcs_from(node).iter().copied()
    }

    #[inline]
    fn estimate(&self, node: u32) -> Units {
        let by_crow = self
            .crow
            .map_or(0, |crow| crow.flight(node, self.to) as Units);
        self.bounds
            .as_ref()
            .map_or(0, |bounds| bounds.from(node))
            .max(by_crow)
    }
}

/// The way from one component down to another, through those numbered between them.
struct Descent<'a> {
    condensed: &'a Graph,
    source: u32,
    target: u32,
}

impl Space for Descent<'_> {
    fn start(&self) -> u32 {
        self.source
    }

    fn goal(&self) -> u32 {
        self.target
    }

    fn arcs(&self, component: u32) -> impl Iterator<Item = Arc> {
        self.condensed
            .arcs_from(component)
            .iter()
            .copied()
            .filter(|arc| arc.head >= self.target)
    }
}
