//! Records what a search does, so that the page can play it forwards and back.

use deepen_search::{Fate, Observer, Problem};
use serde::Serialize;

/// The passes of a search and its first steps.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Recording {
    /// Every pass, whether or not its steps are recorded.
    pub passes: Vec<Pass>,
    /// The nodes of the steps. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// What the search did, in order.
    pub steps: Vec<Step>,
    /// Whether the search took more steps than these.
    pub truncated: bool,
}

/// One pass of a search, with the counts that one would take by hand: the start is a node of each.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pass {
    /// Its bound on the depth or on f. A* has none.
    pub bound: Option<u32>,
    /// How many steps were recorded before it.
    pub first_step: usize,
    /// The nodes that it generated.
    pub generated: u64,
    /// The nodes that it expanded.
    pub expanded: u64,
}

/// A node of the search tree.
#[derive(Clone, Debug, Serialize)]
pub struct Node {
    /// The tiles of a board, or the one cell of a maze.
    pub state: Vec<u16>,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The cost of the path to it.
    pub g: u32,
    /// The estimate of the cost that remains.
    pub h: u32,
}

/// One thing that happened to one node.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Step {
    /// The index of the node.
    pub node: usize,
    /// What happened.
    pub event: Event,
}

/// What can happen to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// It joined the frontier of A*.
    Opened,
    /// Its moves were listed.
    Expanded,
    /// It exceeded the bound, or lies at the depth limit.
    CutOff,
    /// Its state had been reached as cheaply before.
    Duplicate,
    /// It ends a solution.
    Goal,
}

/// The observer that makes a [`Recording`]. `describe` gives each [`Node::state`].
pub(crate) struct Recorder<D> {
    pub(crate) recording: Recording,
    describe: D,
    max_steps: usize,
    /// The latest recorded node in each of the engine's slots.
    slots: Vec<usize>,
    /// Whether the search has a frontier, and so tells twice of each node that it takes.
    has_frontier: bool,
}

impl<D> Recorder<D> {
    pub(crate) fn new(describe: D, max_steps: usize) -> Self {
        Self {
            recording: Recording::default(),
            describe,
            max_steps,
            slots: Vec::new(),
            has_frontier: false,
        }
    }

    fn record<P: Problem<Cost = u32>>(&mut self, node: &deepen_search::Node<'_, P>, event: Event)
    where
        D: Fn(&P::State) -> Vec<u16>,
    {
        let is_new = !(self.has_frontier && matches!(event, Event::Expanded | Event::Goal));
        let recording = &mut self.recording;
        if let Some(pass) = recording.passes.last_mut() {
            pass.generated += u64::from(is_new);
            pass.expanded += u64::from(event == Event::Expanded);
        }
        if recording.steps.len() >= self.max_steps {
            recording.truncated = true;
            return;
        }
        let index = match is_new {
            true => recording.nodes.len(),
            false => self.slots[node.slot],
        };
        if is_new {
            recording.nodes.push(Node {
                state: (self.describe)(node.state),
                parent: node.parent.map(|slot| self.slots[slot]),
                g: node.cost,
                h: node.estimate,
            });
        }
        if event != Event::Duplicate {
            self.slots.resize(self.slots.len().max(node.slot + 1), 0);
            self.slots[node.slot] = index;
        }
        recording.steps.push(Step { node: index, event });
    }
}

impl<P: Problem<Cost = u32>, D: Fn(&P::State) -> Vec<u16>> Observer<P> for Recorder<D> {
    fn pass(&mut self, bound: u32) {
        self.recording.passes.push(Pass {
            // An engine with no bound gives the greatest finite cost.
            bound: (bound < u32::MAX - 1).then_some(bound),
            first_step: self.recording.steps.len(),
            generated: 0,
            expanded: 0,
        });
    }

    fn node(&mut self, node: &deepen_search::Node<'_, P>) {
        let event = match node.fate {
            Fate::Expanded => Event::Expanded,
            Fate::CutOff => Event::CutOff,
            Fate::Duplicate => Event::Duplicate,
            Fate::Goal => Event::Goal,
        };
        self.record(node, event);
    }

    fn opened(&mut self, node: &deepen_search::Node<'_, P>) {
        self.has_frontier = true;
        self.record(node, Event::Opened);
    }
}
