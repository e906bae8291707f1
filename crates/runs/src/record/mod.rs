//! What is known about one instance. These types are the checkpoint format, field for field, so a
//! change to them needs a new version of it: see docs/running/checkpoints.md.

mod moves;
mod ranges;

use std::sync::Arc;

use deepen_search::Counts;
use deepen_search::engine::Report;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::moves::MoveString;
pub use self::moves::NumberedMove;
pub(crate) use self::ranges::{Mark, Ranges};

/// A record that one search writes and whoever saves it reads. It is true at every moment.
pub(crate) type SharedRecord = Arc<Mutex<Record>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Proved: no solution is shorter.
    pub(crate) lower_bound: u32,
    /// A solution, which is optimal if its length is the lower bound.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) moves: Option<MoveString>,
    /// The search that ended with these moves, if it does not prove them optimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unproved_by: Option<String>,
    /// The number of optimal solutions, once all are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) solutions: Option<u64>,
    /// The optimal solutions, once all are listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) all: Option<Vec<MoveString>>,
    /// Those of `pass` are not among them.
    pub(crate) nodes: Nodes,
    pub(crate) seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pass: Option<Box<OpenPass>>,
}

impl Record {
    /// Takes a proved lower bound, and forgets a pass that it makes needless.
    pub(crate) fn raise(&mut self, lower_bound: u32) {
        self.lower_bound = self.lower_bound.max(lower_bound);
        self.pass.take_if(|pass| pass.terms.bound < lower_bound);
    }
}

/// A pass that was begun and has not ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenPass {
    pub(crate) terms: Terms,
    /// The engine's description of itself.
    #[serde(rename = "route")]
    pub(crate) setup: Value,
    /// About how many nodes it has.
    pub(crate) forecast: u64,
    /// Its probes, and then the pass proper.
    pub(crate) sweeps: Vec<Sweep>,
}

impl OpenPass {
    /// The sweep for `probe`, which is begun if there is none.
    pub(crate) fn sweep(&mut self, probe: &[u8]) -> &mut Sweep {
        let place = self.sweeps.iter().position(|sweep| sweep.probe == probe);
        let place = place.unwrap_or_else(|| {
            self.sweeps.push(Sweep {
                probe: probe.into(),
                ..Sweep::default()
            });
            self.sweeps.len() - 1
        });
        &mut self.sweeps[place]
    }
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

/// One walk through the tree of a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sweep {
    /// What narrows it, if it is a probe. Only a sweep that nothing narrows proves anything.
    #[serde(rename = "margins")]
    pub(crate) probe: Vec<u8>,
    /// Where it has looked and found no solution.
    #[serde(rename = "barren")]
    pub(crate) searched: Ranges,
    /// The least cost plus estimate that it has cut off there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) next_bound: Option<u32>,
    /// What that took.
    pub(crate) nodes: Nodes,
}

impl Sweep {
    pub(crate) fn report(&self) -> Report<u32> {
        Report {
            counts: self.nodes.into(),
            next_bound: self.next_bound,
            ..Report::default()
        }
    }

    pub(crate) fn add(&mut self, report: Report<u32>) {
        let mut sum = self.report();
        sum.merge(report);
        (self.nodes, self.next_bound) = (sum.counts.into(), sum.next_bound);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Nodes {
    generated: u64,
    expanded: u64,
}

impl From<Counts> for Nodes {
    fn from(counts: Counts) -> Self {
        Self {
            generated: counts.generated,
            expanded: counts.expanded,
        }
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
