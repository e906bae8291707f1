//! What is built ahead of a batch of queries.

use deepen_search::Hierarchy;

use crate::components::Components;
use crate::graph::{Graph, Units};
use crate::landmarks::Landmarks;
use crate::preparation::Preparation;

#[derive(Debug)]
pub(crate) enum Tables {
    Landmarks(Landmarks),
    Hierarchy(Hierarchy<Units>),
}

impl Tables {
    /// Builds a hierarchy or else landmarks, if either fits in `memory` bytes and in the time.
    pub(crate) fn build(
        preparation: &Preparation,
        graph: &Graph,
        is_two_way: bool,
        memory: usize,
    ) -> Option<Self> {
        if let Some(hierarchy) = preparation.contract(graph, memory) {
            return Some(Self::Hierarchy(hierarchy));
        }
        let fits = |tables| tables * Landmarks::bytes_for(graph.node_count()) <= memory;
        let reversed = fits(1).then(|| (!is_two_way).then(|| graph.reversed()))?;
        let reversed = reversed.as_ref().filter(|&reversed| reversed != graph);
        if reversed.is_some() && !fits(2) {
            return None;
        }
        let cores = Components::new(graph).cores();
        Landmarks::new(graph, reversed, &cores, preparation).map(Self::Landmarks)
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Landmarks(landmarks) => landmarks.bytes(),
            Self::Hierarchy(hierarchy) => hierarchy.bytes(),
        }
    }
}
