//! Contraction hierarchies (Geisberger, Sanders, Schultes and Delling 2008).
//!
//! The nodes are taken out of a graph one by one. Where a cheapest path ran through the node that
//! goes, a shortcut between its neighbours takes its place. A node's rank is its place in that
//! order. Between any two nodes there is then a cheapest path that only rises in rank and then only
//! falls, so a bidirectional search needs to follow nothing but arcs that lead upward.

mod adjacency;
mod contraction;
mod query;
mod witness;

use alloc::vec::Vec;

use self::contraction::Contraction;
pub use self::query::HierarchyWorkspace;
use crate::{Budget, Cost, Error, Limits, Stop};

/// A fixed graph with shortcuts added, which answers shortest-path queries in microseconds.
///
/// It suits roads, mazes and other graphs that a few nodes can cut apart. On a road network,
/// building one takes as long as some dozens of searches by Dijkstra's algorithm. On a dense or
/// random graph it can take time and memory that grow with the square of the size or faster, so
/// give it limits.
///
/// ```
/// use deepen_search::{Hierarchy, HierarchyWorkspace, Limits};
///
/// let arcs = [(0, 1, 4), (1, 2, 1), (0, 2, 7), (2, 3, 2)];
/// let hierarchy = Hierarchy::new(4, arcs, &Limits::new())?;
/// let mut workspace = HierarchyWorkspace::default();
/// let outcome = hierarchy.find(&[(0, 0)], &[(3, 0)], &mut workspace, &Limits::new())?;
/// let solution = outcome.solution.unwrap();
/// assert_eq!((solution.cost, solution.moves), (7, vec![1, 2, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hierarchy<C> {
    /// The rank of each node.
    ranks: Vec<u32>,
    /// The arcs between each rank and higher ones: those that leave it, then those that enter it.
    links: Vec<Link<C>>,
    /// Where each of those lists begins, and after the last one their total length.
    first: Vec<u32>,
    shortcuts: Vec<Shortcut>,
}

/// Why a [`Hierarchy`] was not built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContractionError {
    /// A limit was reached, or was forecast to be.
    #[error("{0}")]
    Stopped(Stop),
    /// An arc cannot be used.
    #[error(transparent)]
    Invalid(#[from] Error),
}

impl From<Stop> for ContractionError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The index of a node's arcs that leave it, and of the search that follows them.
const FORWARD: usize = 0;
/// The index of those that enter it.
const BACKWARD: usize = 1;

/// An arc or a shortcut, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
struct Link<C> {
    /// The other end: a node during contraction, and a rank afterwards.
    end: u32,
    path: PathId,
    cost: C,
}

/// What a link stands for. An arc of the graph has the number of its head, and the shortcuts are
/// numbered after the nodes.
type PathId = u32;

#[derive(Clone, Copy, Debug)]
struct Shortcut {
    head: u32,
    halves: [PathId; 2],
}

impl<C: Cost> Hierarchy<C> {
    /// Contracts the graph of the nodes `0..nodes` and the one-way `arcs`, each `(from, to, cost)`.
    /// Parallel arcs, self-loops and costs of zero are allowed.
    ///
    /// Towards `limits`, each arc that is looked at counts as a node. It forecasts that work as it
    /// goes, and gives up as soon as the forecast exceeds the limit.
    ///
    /// # Errors
    /// If a limit is reached, an arc names another node, or a cost is negative, NaN or overflows.
    pub fn new(
        nodes: u32,
        arcs: impl IntoIterator<Item = (u32, u32, C)>,
        limits: &Limits,
    ) -> Result<Self, ContractionError> {
        let budget = Budget::start(limits);
        Contraction::new(nodes, arcs, &budget)?.run()
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.ranks[..])
            + size_of_val(&self.links[..])
            + size_of_val(&self.first[..])
            + size_of_val(&self.shortcuts[..])
    }
}
