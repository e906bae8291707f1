//! Contraction hierarchies, against Floyd and Warshall's algorithm.

use std::collections::BTreeSet;

use deepen_search::{
    ContractionError, Cost, Error, Hierarchy, HierarchyWorkspace, Limits, Status, Stop,
    dijkstra_reach,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::properties::config;

const NODES: u32 = 24;
const NO_PATH: u32 = 1 << 20;

type Arcs = Vec<(u32, u32, u32)>;

/// From sparse to dense, with parallel arcs, self-loops and many cycles that cost nothing.
fn graphs() -> impl Strategy<Value = Arcs> {
    let arcs = |dearest: u32| vec((0..NODES, 0..NODES, 0..=dearest), 0..120);
    prop_oneof![arcs(0), arcs(2), arcs(100)]
}

/// The cost of the cheapest arc between each pair of nodes, and of the cheapest path.
fn least_costs(arcs: &Arcs) -> [Vec<Vec<u32>>; 2] {
    let count = NODES as usize;
    let mut direct = vec![vec![NO_PATH; count]; count];
    for (from, to, cost) in (0..NODES).map(|node| (node, node, 0)).chain(arcs.clone()) {
        let least = &mut direct[from as usize][to as usize];
        *least = cost.min(*least);
    }
    let mut paths = direct.clone();
    for (via, pair) in (0..count).flat_map(|via| (0..count * count).map(move |pair| (via, pair))) {
        let (from, to) = (pair / count, pair % count);
        paths[from][to] = paths[from][to].min(paths[from][via] + paths[via][to]);
    }
    [direct, paths]
}

/// Checks one query, with each cost turned into another type by `convert`.
fn check<C: Cost>(arcs: &Arcs, ends: [&[(u32, u32)]; 2], convert: impl Fn(u32) -> C) {
    let converted = arcs
        .iter()
        .map(|&(from, to, cost)| (from, to, convert(cost)));
    let hierarchy = Hierarchy::new(NODES, converted, &Limits::new()).unwrap();
    let [direct, paths] = least_costs(arcs);
    let [starts, goals] =
        ends.map(|ends| Vec::from_iter(ends.iter().map(|&(node, cost)| (node, convert(cost)))));
    let by =
        |from: (u32, u32), to: (u32, u32)| from.1 + paths[from.0 as usize][to.0 as usize] + to.1;
    let pairs = ends[0]
        .iter()
        .flat_map(|&from| ends[1].iter().map(move |&to| by(from, to)));
    let least = pairs.min().filter(|&least| least < NO_PATH);

    let workspace = &mut HierarchyWorkspace::default();
    let hurried = hierarchy.find(&starts, &goals, workspace, &Limits::new().max_nodes(8));
    let outcome = hierarchy
        .find(&starts, &goals, workspace, &Limits::new())
        .unwrap();
    let Some(least) = least else {
        return assert_eq!(
            (outcome.status, outcome.solution),
            (Status::Exhausted, None)
        );
    };
    let (solution, optimum) = (outcome.solution.unwrap(), convert(least).to_f64());
    assert!(solution.optimal && (solution.cost.to_f64() - optimum).abs() < 1e-3);
    assert!(hurried.unwrap().lower_bound.to_f64() <= optimum + 1e-3);

    let (mut at, mut cost) = ends[0][solution.start];
    let mut seen = BTreeSet::from([at]);
    for node in solution.moves {
        assert!(seen.insert(node), "{node} comes twice");
        (at, cost) = (node, cost + direct[at as usize][node as usize]);
    }
    assert!(ends[1].contains(&(at, least - cost)));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_hierarchy_finds_a_cheapest_path_without_loops(
        arcs in graphs(),
        starts in vec((0..NODES, 0..3_u32), 0..4),
        goals in vec((0..NODES, 0..3_u32), 1..3),
    ) {
        check(&arcs, [&starts, &goals], |cost| cost);
        check(&arcs, [&starts, &goals], |cost| cost as f32 / 10.0);
    }
}

#[test]
fn contraction_stops_at_its_limits() {
    // Every node is a few arcs from every other, so the graph fills up with shortcuts.
    let arcs = (0..3000).flat_map(|node| [7, 31, 101].map(|by| (node, (node * by + 1) % 3000, by)));
    for (limits, stop) in [
        (Limits::new().max_nodes(200_000), Stop::Nodes),
        (Limits::new().max_memory(800_000), Stop::Memory),
        (Limits::new().max_memory(1000), Stop::Memory),
    ] {
        let built = Hierarchy::new(3000, arcs.clone(), &limits);
        assert_eq!(built.err(), Some(ContractionError::Stopped(stop)));
    }
}

/// Two-way arcs from each of the first `hubs` nodes to every other node, and around those others
/// if there is a `rim`.
fn star(nodes: u32, hubs: u32, rim: bool) -> Arcs {
    let spokes = (hubs..nodes).flat_map(|node| (0..hubs).map(move |hub| (hub, node)));
    let rim = (hubs + 1..nodes)
        .filter(|_| rim)
        .map(|node| (node - 1, node));
    (spokes.chain(rim).zip(0..))
        .flat_map(|((a, b), n)| [(a, b, 1 + n * 7 % 11), (b, a, 1 + n * 5 % 13)])
        .collect()
}

#[test]
fn a_node_of_huge_degree_takes_linear_work() {
    const NODES: u32 = 20_000;
    for (hubs, rim, work) in [(1, false, 200), (2, false, 200), (1, true, 5000)] {
        let limits = Limits::new().max_nodes(work * u64::from(NODES));
        let built = Hierarchy::new(NODES, star(NODES, hubs, rim), &limits);
        assert_eq!(built.err(), None, "{hubs} hubs, rim: {rim}");
    }
}

#[test]
fn paths_past_nodes_of_high_degree_are_cheapest() {
    const NODES: u32 = 500;
    for (hubs, rim) in [(1, true), (3, false), (3, true)] {
        // The second list gives some of the same arcs again, cheaper or dearer.
        let arcs = [star(NODES, hubs, rim), star(NODES - 9, 2, false)].concat();
        let hierarchy = Hierarchy::new(NODES, arcs.clone(), &Limits::new()).unwrap();
        let workspace = &mut HierarchyWorkspace::default();
        let successors = |&node: &u32| {
            let leaving = arcs.iter().filter(move |arc| arc.0 == node);
            leaving.map(|&(_, to, cost)| (to, cost))
        };
        for from in [0, 7, 250, NODES - 1] {
            for reached in dijkstra_reach([from], successors).map(Result::unwrap) {
                let goals = [(reached.state, 0)];
                let found = hierarchy.find(&[(from, 0)], &goals, workspace, &Limits::new());
                assert_eq!(found.unwrap().solution.unwrap().cost, reached.cost);
            }
        }
    }
}

#[test]
fn unusable_arcs_and_ends_are_errors() {
    let new = |arcs: &[(u32, u32, i8)]| Hierarchy::new(3, arcs.iter().copied(), &Limits::new());
    assert_eq!(new(&[(0, 3, 1)]).err(), Some(Error::UnknownNode.into()));
    assert_eq!(new(&[(0, 1, -1)]).err(), Some(Error::NegativeCost.into()));
    let line = new(&[(0, 1, 100), (1, 2, 100)]).unwrap();
    let find = |to| {
        line.find(
            &[(0, 0)],
            &[(to, 0)],
            &mut Default::default(),
            &Limits::new(),
        )
    };
    assert_eq!(find(3).err(), Some(Error::UnknownNode));
    assert_eq!(find(2).err(), Some(Error::Overflow));
}
