//! Road networks and other directed graphs with costs.

mod costs;
mod finder;
mod names;
mod places;

pub(crate) use costs::check_cost;
pub use finder::NetworkFinder;
use names::Names;
pub use places::Label;
pub(crate) use places::Places;
use places::plain_name;

use crate::Error;
use crate::error::{MAX_ARCS, MAX_NODES};
use crate::graph::{Arc, Graph, Units};

/// A place in a [`Network`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(pub(crate) u32);

impl Node {
    /// The place's position among [`Network::nodes`], from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Places joined by one-way arcs whose costs are not negative.
///
/// Parallel arcs, self-loops and zero costs are all allowed. Costs are kept as whole multiples of
/// a power of ten, so 0.1 and 0.2 add up to exactly 0.3.
#[derive(Debug, Clone)]
pub struct Network {
    pub(crate) graph: Graph,
    places: Places,
    /// The units in a cost of 1.
    scale: f64,
    /// The greatest share of any cost that was lost by rounding it to units.
    rounding_error: f64,
    /// Each node's h value, or nothing at all.
    estimates: Vec<Units>,
    /// Each node's position, or nothing at all.
    pub(crate) coordinates: Vec<[f64; 2]>,
}

impl Network {
    /// The most places.
    pub const MAX_NODES: usize = MAX_NODES;
    /// The most arcs.
    pub const MAX_ARCS: usize = MAX_ARCS;

    /// A network of the places numbered `0..nodes`, from arcs `(from, to, cost)`.
    ///
    /// # Errors
    /// If an arc names another place, a cost is negative, or the network is past the size limits.
    pub fn numbered(
        nodes: u32,
        arcs: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self, Error> {
        Self::check_size(nodes as usize, 0)?;
        let arcs: Vec<_> = arcs.into_iter().collect();
        if let Some(stray) = arcs
            .iter()
            .map(|&(from, to, _)| from.max(to))
            .find(|&node| node >= nodes)
        {
            return Err(Error::UnknownPlace(stray.to_string()));
        }
        Self::new(Places::Ids((0..nodes.into()).collect()), &arcs)
    }

    /// A network of named places, from arcs `(from, to, cost)`.
    ///
    /// # Errors
    /// If a cost is negative, or the network is past the size limits.
    pub fn named<S: AsRef<str>>(
        arcs: impl IntoIterator<Item = (S, S, f64)>,
    ) -> Result<Self, Error> {
        let mut builder = NamedArcs::default();
        for (from, to, cost) in arcs {
            builder.add(from.as_ref(), to.as_ref(), Some(cost), None)?;
        }
        builder.build()
    }

    pub(crate) fn new(places: Places, arcs: &[(u32, u32, f64)]) -> Result<Self, Error> {
        Self::check_size(places.len(), arcs.len())?;
        let scale = costs::choose_scale(arcs.iter().map(|&(_, _, cost)| cost))?;
        let (graph, rounding_error) = costs::in_units(places.len(), arcs.iter().copied(), scale);
        Ok(Self {
            graph,
            places,
            scale,
            rounding_error,
            estimates: Vec::new(),
            coordinates: Vec::new(),
        })
    }

    pub(crate) fn check_size(nodes: usize, arcs: usize) -> Result<(), Error> {
        if nodes <= Self::MAX_NODES && arcs <= Self::MAX_ARCS {
            Ok(())
        } else {
            Err(Error::NetworkSize)
        }
    }

    /// About the most memory that reading a network takes, and preparing a finder on it.
    pub(crate) fn bytes_for(nodes: usize, arcs: usize) -> usize {
        nodes
            .saturating_mul(32)
            .saturating_add(arcs.saturating_mul(40))
    }

    /// About the memory that the network and a finder on it keep, without any search.
    pub fn bytes(&self) -> usize {
        self.graph.bytes()
            + self.places.bytes()
            + size_of_val(&self.coordinates[..])
            + 8 * self.node_count()
    }

    /// Gives each place an estimate of its cost to the goal, for [`Heuristic::Given`](crate::Heuristic::Given).
    ///
    /// # Errors
    /// If an estimate is negative, or cannot be added accurately to the costs.
    pub fn with_estimates(self, estimate: impl FnMut(Node) -> f64) -> Result<Self, Error> {
        let estimates = Vec::from_iter(self.nodes().map(estimate));
        // The estimates may have more decimals than the costs, which then need a finer unit.
        let arcs = self.graph.arcs();
        let arcs = arcs.map(|(tail, arc)| (tail, arc.head, self.cost(arc.cost)));
        let costs = arcs.clone().map(|(_, _, cost)| cost);
        let scale = costs::choose_scale(costs.chain(estimates.iter().copied()))?;
        let (graph, error) = costs::in_units(self.node_count(), arcs, scale);
        Ok(Self {
            rounding_error: self.rounding_error + error,
            graph,
            estimates: estimates
                .iter()
                .map(|h| (h * scale).round() as Units)
                .collect(),
            scale,
            ..self
        })
    }

    /// The same network with every arc usable in both directions.
    #[must_use]
    pub fn both_ways(self) -> Self {
        let arcs = self.graph.arcs().chain(self.graph.reversed_arcs());
        let graph = Graph::new(self.node_count(), arcs);
        Self { graph, ..self }
    }

    /// Gives the places positions, for drawing and for the straight-line heuristic. They may be in
    /// any unit, and however wrong they are, the paths found are still shortest.
    ///
    /// # Errors
    /// If a place that has arcs gets no finite position.
    pub fn with_coordinates(
        mut self,
        position: impl FnMut(Node) -> Option<[f64; 2]>,
    ) -> Result<Self, Error> {
        let or_nowhere = |position: Option<_>| position.unwrap_or([f64::NAN; 2]);
        self.coordinates = self.nodes().map(position).map(or_nowhere).collect();
        let is_placed =
            |node: u32| self.coordinates[node as usize].map(f64::is_finite) == [true; 2];
        let ends = |(tail, arc): (_, Arc)| [tail, arc.head];
        let stray = (self.graph.arcs().flat_map(ends)).find(|&node| !is_placed(node));
        match stray {
            Some(node) => Err(Error::NoCoordinates(self.label(Node(node)).to_string())),
            None => Ok(self),
        }
    }

    /// Whether the places have positions.
    pub fn has_coordinates(&self) -> bool {
        !self.coordinates.is_empty()
    }

    /// The number of places.
    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// Every place.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + Clone + use<> {
        (0..self.node_count() as u32).map(Node)
    }

    /// The arcs that leave a place, with their costs: no self-loop, and the cheapest of parallel arcs.
    ///
    /// # Panics
    /// If the node belongs to another, larger network.
    pub fn arcs_from(&self, node: Node) -> impl Iterator<Item = (Node, f64)> {
        self.graph
            .arcs_from(node.0)
            .iter()
            .map(|arc| (Node(arc.head), self.cost(arc.cost)))
    }

    /// The place with this name or number. Letter case matters only where two names differ by it.
    ///
    /// # Errors
    /// If there is no such place.
    pub fn node(&self, name: &str) -> Result<Node, Error> {
        self.places
            .find(plain_name(name.trim()))
            .map(Node)
            .ok_or_else(|| Error::UnknownPlace(name.to_owned()))
    }

    /// What the input calls a place.
    ///
    /// # Panics
    /// If the node belongs to another, larger network.
    pub fn label(&self, node: Node) -> Label<'_> {
        self.places.label(node.0)
    }

    /// Two names that differ only in letter case or in how accents and spaces are encoded, if there are
    /// any. They are separate places, but in a typed file they are usually a slip.
    pub fn lookalikes(&self) -> Option<[Label<'_>; 2]> {
        let nodes = self.places.lookalikes()?;
        Some(nodes.map(|node| self.places.label(node)))
    }

    pub(crate) fn has_names(&self) -> bool {
        matches!(self.places, Places::Names(_))
    }

    fn cost(&self, units: Units) -> f64 {
        units as f64 / self.scale
    }
}

/// Arcs between named places, numbered as they first appear.
#[derive(Debug, Default)]
pub(crate) struct NamedArcs {
    names: Names,
    arcs: Vec<(u32, u32, f64)>,
}

impl NamedArcs {
    /// Adds two places, and an arc in each direction that has a cost.
    pub(crate) fn add(
        &mut self,
        from: &str,
        to: &str,
        there: Option<f64>,
        back: Option<f64>,
    ) -> Result<(), Error> {
        let [from, to] = [from, to].map(|name| self.names.add(plain_name(name)));
        for (tail, head, cost) in [(from, to, there), (to, from, back)] {
            if let Some(cost) = cost {
                self.arcs.push((tail, head, check_cost(cost)?));
            }
        }
        Network::check_size(self.names.len(), self.arcs.len())
    }

    pub(crate) fn bytes(&self) -> usize {
        Network::bytes_for(self.names.len(), self.arcs.len()) + self.names.bytes()
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.names.len() as u32).map(|number| self.names.name(number))
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.names.exactly(name).is_some()
    }

    pub(crate) fn build(self) -> Result<Network, Error> {
        Network::new(Places::Names(self.names), &self.arcs)
    }
}
