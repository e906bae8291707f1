//! A query as the engines of `deepen-search` see it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use deepen_search::{Limits, Problem, Search, Status, Stop};

use crate::graph::{Arc, Graph, Units};

pub(crate) type Workspace = deepen_search::Workspace<u32, Arc, Units>;

/// A graph whose nodes are numbered densely, and what is known of the way to a query's goal.
pub(crate) trait Space {
    /// The arcs from `node`. Those with a step outside the `onward` directions may be left out.
    fn arcs(&self, node: u32, onward: u8) -> impl Iterator<Item = Arc>;

    /// A lower bound on the cost from `node` to the goal.
    fn estimate(&self, _node: u32) -> Units {
        0
    }

    /// The cost of every arc, if they are all the same.
    fn step_cost(&self) -> Option<Units> {
        None
    }
}

impl Space for Graph {
    #[inline]
    fn arcs(&self, node: u32, onward: u8) -> impl Iterator<Item = Arc> {
        let arcs = self.arcs_toward(node, onward).iter().copied();
        arcs.filter(move |arc| arc.steps & !onward == 0)
    }
}

/// Each node that can be reached, with its cost from the nearest source. There must be a source.
pub(crate) fn distances_from<'w>(
    graph: &Graph,
    sources: &[u32],
    limits: Limits,
    workspace: &'w mut Workspace,
) -> Result<impl Iterator<Item = (usize, Units)> + use<'w>, Stop> {
    // With no goal, A* is Dijkstra's algorithm run to the end.
    let outcome = Search::graph(&SpaceProblem::new(graph, u32::MAX), sources[0])
        .also_from(sources[1..].iter().copied())
        .limits(limits)
        .workspace(workspace)
        .astar();
    match outcome.expect("no sum of costs overflows").status {
        Status::Stopped(why) => Err(why),
        _ => Ok(workspace.reached().map(|(&node, g)| (node as usize, g))),
    }
}

/// A [`Space`] as the engines see it.
pub(crate) struct SpaceProblem<'s, S> {
    space: &'s S,
    goal: u32,
    /// Whether to leave out the arcs that follow the last one on no shortest path.
    pub(crate) prunes_turns: bool,
    /// The nodes expanded, if they are wanted.
    pub(crate) visited: Option<RefCell<BTreeSet<u32>>>,
}

impl<'s, S: Space> SpaceProblem<'s, S> {
    pub(crate) fn new(space: &'s S, goal: u32) -> Self {
        Self {
            space,
            goal,
            prunes_turns: true,
            visited: None,
        }
    }
}

impl<S: Space> Problem for SpaceProblem<'_, S> {
    type State = u32;
    type Move = Arc;
    type Cost = Units;
    type Undo = u32;

    const UNDO_IS_SNAPSHOT: bool = true;
    const TARGET: Option<fn(&Arc) -> &u32> = Some(|arc| &arc.head);

    #[inline]
    fn moves(&self, &node: &u32, last: Option<&Arc>) -> impl Iterator<Item = Arc> {
        if let Some(visited) = &self.visited {
            visited.borrow_mut().insert(node);
        }
        let last = last.filter(|_| self.prunes_turns);
        (self.space).arcs(node, last.map_or(u8::MAX, |arc| arc.onward.get()))
    }

    #[inline]
    fn make(&self, node: &mut u32, arc: &Arc) -> u32 {
        std::mem::replace(node, arc.head)
    }

    #[inline]
    fn unmake(&self, node: &mut u32, _: &Arc, tail: u32) {
        *node = tail;
    }

    #[inline]
    fn is_goal(&self, &node: &u32) -> bool {
        node == self.goal
    }

    #[inline]
    fn cost(&self, _: &u32, arc: &Arc) -> Units {
        arc.cost
    }

    #[inline]
    fn index(&self, &node: &u32) -> Option<usize> {
        Some(node as usize)
    }
}

/// A space made of two functions of a node: its arcs, and its estimate.
pub(crate) struct FnSpace<A, E>(pub(crate) A, pub(crate) E);

impl<A: Fn(u32) -> I, I: IntoIterator<Item = Arc>, E: Fn(u32) -> Units> Space for FnSpace<A, E> {
    #[inline]
    fn arcs(&self, node: u32, _: u8) -> impl Iterator<Item = Arc> {
        self.0(node).into_iter()
    }

    #[inline]
    fn estimate(&self, node: u32) -> Units {
        self.1(node)
    }
}
