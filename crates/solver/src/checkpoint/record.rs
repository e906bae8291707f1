//! What is known about one board. These types are version 1 of the format, field for field, so a
//! change to them needs a new version: see docs/checkpoints.md.

use deepen_search::Counts;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::ranges::{Letters, Ranges};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Proved: no solution is shorter.
    pub(crate) lower_bound: u32,
    /// A solution, which is optimal if its length is the lower bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) moves: Option<Letters>,
    /// The search that ended with these moves, if it does not prove them optimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unproved_by: Option<String>,
    /// The number of optimal solutions, once all are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) solutions: Option<u64>,
    /// The optimal solutions, once all are listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) all: Option<Vec<Letters>>,
    /// Those of `pass` are not among them.
    pub(crate) nodes: Nodes,
    pub(crate) seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pass: Option<Box<OpenPass>>,
}

/// A pass that was begun and has not ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenPass {
    pub(crate) terms: Terms,
    pub(crate) route: Recipe,
    /// About how many nodes it has.
    pub(crate) forecast: u64,
    /// Its probes, and then the pass proper.
    pub(crate) sweeps: Vec<Sweep>,
}

/// What another pass must have in common with this one to go on with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) bound: u32,
    /// Names the optimal solutions that the pruning is sure to spare.
    pub(crate) keeps: String,
    /// The heuristic that was asked for.
    pub(crate) heuristic: String,
}

/// A way to search a board, as plain data from which any process can make the same kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// From the goal to the board.
    pub(crate) backward: bool,
    /// The patterns of each view, as the cells that their tiles have at the far end.
    pub(crate) views: Vec<Vec<Vec<u8>>>,
    /// The depth of the automaton, if there is one.
    #[serde(default, deserialize_with = "automaton_depth")]
    pub(crate) automaton: Option<u32>,
}

fn automaton_depth<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    /// Deeper than any that is ever built.
    const DEEPEST: u32 = 40;
    match Option::deserialize(from)? {
        Some(depth) if depth > DEEPEST => Err(de::Error::custom("the automaton is too deep")),
        depth => Ok(depth),
    }
}

/// One walk through the tree of a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sweep {
    /// Those of a probe. Only a sweep that has none proves anything.
    pub(crate) margins: Vec<u8>,
    /// Where it has looked and found no solution.
    pub(crate) barren: Ranges,
    /// What that took.
    pub(crate) nodes: Nodes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Nodes {
    generated: u64,
    expanded: u64,
}

impl Nodes {
    pub(crate) fn plus(self, counts: Counts) -> Self {
        Self {
            generated: self.generated.saturating_add(counts.generated),
            expanded: self.expanded.saturating_add(counts.expanded),
        }
    }
}

impl From<Counts> for Nodes {
    fn from(counts: Counts) -> Self {
        Self::default().plus(counts)
    }
}

impl From<Nodes> for Counts {
    fn from(nodes: Nodes) -> Self {
        // They come from a file, and are added to.
        const MOST: u64 = u64::MAX >> 8;
        Self {
            generated: nodes.generated.min(MOST),
            expanded: nodes.expanded.min(MOST),
            ..Self::default()
        }
    }
}
