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
        let (of_node, count) = tarjan(graph);
        let of = |node: u32| of_node[node as usize];
        let between = (graph.arcs()).map(|(tail, arc)| (of(tail), Arc::new(of(arc.head), 0)));
        let condensed = Graph::new(count as usize, between);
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
        let (island_of, mut largest) = (islands.into_roots(), vec![(1, UNSET); count]);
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

/// Each node's component, and their number, by Tarjan's algorithm (1972). The stack is explicit
/// because roads make deep trees.
fn tarjan(graph: &Graph) -> (Vec<u32>, u32) {
    let (mut component, mut count) = (vec![UNSET; graph.node_count()], 0);
    // The nodes that have been seen but have no component yet, and each one's position among them.
    let (mut waiting, mut position) = (Vec::new(), component.clone());
    // Each node on the path, its untried arcs, and the first waiting node that it is known to reach.
    let mut path = Vec::new();
    for root in 0..graph.node_count() {
        let mut next = Some(root);
        loop {
            if let Some(node) = next.filter(|&node| position[node] == UNSET) {
                position[node] = waiting.len() as u32;
                waiting.push(node as u32);
                path.push((node, graph.arcs_from(node as u32).iter(), position[node]));
            }
            let Some((node, arcs, low)) = path.last_mut() else {
                break;
            };
            next = arcs.next().map(|arc| arc.head as usize);
            if let Some(head) = next {
                if component[head] == UNSET {
                    *low = position[head].min(*low);
                }
                continue;
            }
            let (own, low) = (position[*node], *low);
            path.pop();
            if let Some((_, _, parent_low)) = path.last_mut().filter(|_| low < own) {
                *parent_low = low.min(*parent_low);
            } else {
                let members = waiting.drain(own as usize..);
                members.for_each(|member| component[member as usize] = count);
                count += 1;
            }
        }
    }
    (component, count)
}
