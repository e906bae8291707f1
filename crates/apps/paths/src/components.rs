//! Which places can reach which: strongly connected components, and the arcs between them.

use crate::graph::{Arc, Graph};
use crate::partition::Partition;

#[derive(Debug)]
pub(crate) struct Components {
    /// Each node's component. An arc never leads to a component with a higher number.
    pub(crate) of_node: Vec<u32>,
    /// One node for each component, and a free arc wherever one leads into another.
    pub(crate) condensed: Graph,
}

impl Components {
    pub(crate) fn new(graph: &Graph) -> Self {
        let mut tarjan = Tarjan::new(graph);
        for root in 0..graph.node_count() as u32 {
            if tarjan.order[root as usize] == UNSET {
                tarjan.label_from(root);
            }
        }
        let of_node = tarjan.component;
        let between = graph.arcs().map(|(tail, arc)| {
            (
                of_node[tail as usize],
                Arc {
                    head: of_node[arc.head as usize],
                    cost: 0,
                },
            )
        });
        let condensed = Graph::new(tarjan.components as usize, between);
        Self { of_node, condensed }
    }

    /// The nodes of the largest component on each island, unless that is a single node. An island
    /// is a part of the graph that no arc enters or leaves.
    pub(crate) fn cores(&self) -> Vec<Vec<u32>> {
        let count = self.condensed.node_count();
        let (mut sizes, mut islands) = (vec![0u32; count], Partition::new(count));
        for &component in &self.of_node {
            sizes[component as usize] += 1;
        }
        for (tail, arc) in self.condensed.arcs() {
            islands.join(tail, arc.head);
        }
        let (island_of, mut largest) = (islands.into_leaders(), vec![(1, UNSET); count]);
        for (component, (&size, &island)) in (0..).zip(sizes.iter().zip(&island_of)) {
            largest[island as usize] = largest[island as usize].max((size, component));
        }
        let mut cores = vec![Vec::new(); count];
        for (node, &component) in (0..).zip(&self.of_node) {
            if largest[island_of[component as usize] as usize].1 == component {
                cores[component as usize].push(node);
            }
        }
        cores.retain(|core| !core.is_empty());
        cores
    }
}

const UNSET: u32 = u32::MAX;

/// Tarjan's algorithm (1972), with an explicit stack because roads make deep trees.
struct Tarjan<'g> {
    graph: &'g Graph,
    /// When each node was first seen.
    order: Vec<u32>,
    seen: u32,
    component: Vec<u32>,
    components: u32,
    /// The nodes that have been seen but have no component yet.
    waiting: Vec<u32>,
}

struct Visit<'g> {
    node: u32,
    arcs: std::slice::Iter<'g, Arc>,
    /// The earliest waiting node known to be reachable from here.
    low: u32,
}

impl<'g> Tarjan<'g> {
    fn new(graph: &'g Graph) -> Self {
        let unset = vec![UNSET; graph.node_count()];
        Self {
            graph,
            order: unset.clone(),
            seen: 0,
            component: unset,
            components: 0,
            waiting: Vec::new(),
        }
    }

    fn label_from(&mut self, root: u32) {
        let mut path = vec![self.enter(root)];
        while let Some(visit) = path.last_mut() {
            match visit.arcs.next().map(|arc| arc.head as usize) {
                Some(head) if self.order[head] == UNSET => path.push(self.enter(head as u32)),
                Some(head) if self.component[head] == UNSET => {
                    visit.low = visit.low.min(self.order[head])
                }
                Some(_) => {}
                None => {
                    let (node, low) = (visit.node, visit.low);
                    path.pop();
                    match path.last_mut() {
                        Some(parent) if low < self.order[node as usize] => {
                            parent.low = parent.low.min(low)
                        }
                        _ => self.close_component(node),
                    }
                }
            }
        }
    }

    fn enter(&mut self, node: u32) -> Visit<'g> {
        let low = self.seen;
        self.seen += 1;
        self.order[node as usize] = low;
        self.waiting.push(node);
        Visit {
            node,
            arcs: self.graph.arcs_from(node).iter(),
            low,
        }
    }

    fn close_component(&mut self, root: u32) {
        while let Some(node) = self.waiting.pop() {
            self.component[node as usize] = self.components;
            if node == root {
                break;
            }
        }
        self.components += 1;
    }
}
