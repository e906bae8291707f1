//! When landmarks and hierarchies are built, and that they change no cost.

use std::time::Duration;

use deepen_paths::{
    Directions, Engine, Finder, GridFinder, Heuristic, Limits, Network, NetworkFinder, Settings,
    generate,
};

use crate::{check, settings};

#[test]
fn landmarks_are_built_only_when_they_pay_and_fit() {
    let town = generate::roads(40, 2).unwrap();
    let bytes = |queries: &[_], table_memory| {
        let mut finder = NetworkFinder::new(
            &town,
            Settings {
                engine: Engine::AStar,
                table_memory,
                ..Settings::default()
            },
        )
        .unwrap();
        finder.prepare(queries);
        finder.prepared_bytes()
    };
    let far = generate::network_queries(&town, 500, 3);
    let near: Vec<_> = town
        .nodes()
        .zip(town.nodes().skip(1))
        .take(39)
        .cycle()
        .take(200)
        .collect();
    assert_eq!(bytes(&far, 1 << 20), 1600 * 128);
    assert_eq!(
        [
            bytes(&far[..5], 1 << 20),
            bytes(&near, 1 << 20),
            bytes(&far, 1 << 17)
        ],
        [0; 3]
    );
}

#[test]
fn a_hierarchy_is_built_only_where_it_pays_and_fits() {
    // Each place of the tangle is a few arcs from every other, so it contracts badly.
    let arcs = |node| [7, 31, 101].map(|by| (node, (node * by + 1) % 1600, f64::from(by)));
    let tangle = Network::numbered(1600, (0..1600).flat_map(arcs)).unwrap();
    let town = generate::roads(40, 2).unwrap();
    let bytes = |network: &Network, queries, table_memory| {
        let settings = Settings {
            table_memory,
            ..Settings::default()
        };
        let mut finder = NetworkFinder::new(network, settings).unwrap();
        finder.prepare(&generate::network_queries(network, queries, 3));
        let nodes = Vec::from_iter(network.nodes());
        check(&finder, nodes[820], &nodes[..300], &|node| {
            network.arcs_from(node).collect()
        });
        finder.prepared_bytes()
    };
    let landmarks = 1600 * 128;
    assert!(![0, landmarks].contains(&bytes(&town, 5000, 1 << 30)));
    assert_eq!(bytes(&town, 5000, landmarks), landmarks);
    assert_eq!(bytes(&tangle, 500, 1 << 30), landmarks);
    assert_eq!(bytes(&town, 5, 1 << 30), 0);
}

#[test]
fn landmarks_never_overestimate_costs_with_more_digits_than_a_float() {
    let town = generate::roads(12, 5).unwrap();
    let arcs = town.nodes().flat_map(|from| {
        let arcs = town.arcs_from(from);
        arcs.map(move |(to, cost)| {
            (
                from.index() as u32,
                to.index() as u32,
                (cost % 3.0 + 1.0) / 3.0,
            )
        })
    });
    let thirds = Network::numbered(144, arcs).unwrap();
    let [plain, guided] = [Heuristic::None, Heuristic::Landmarks].map(|heuristic| {
        let mut finder = NetworkFinder::new(&thirds, settings(Engine::AStar, heuristic)).unwrap();
        finder.prepare(&[]);
        let queries = generate::network_queries(&thirds, 500, 1).into_iter();
        Vec::from_iter(queries.map(|(from, to)| finder.find(from, to).unwrap().cost()))
    });
    assert_eq!(plain, guided);
}

#[test]
fn landmarks_guide_the_search_on_every_island() {
    // Three two-way streets of unequal length, and no way from one to another.
    let arcs = [0..50, 51..140, 141..299].into_iter().flatten();
    let islands = Network::numbered(300, arcs.map(|node| (node, node + 1, 1.0))).unwrap();
    let islands = islands.both_ways();
    let nodes: Vec<_> = islands.nodes().collect();
    let mut finder =
        NetworkFinder::new(&islands, settings(Engine::AStar, Heuristic::Landmarks)).unwrap();
    finder.prepare(&[]);
    for middle in [25, 90, 200] {
        let answer = finder.find(nodes[middle], nodes[middle + 20]).unwrap();
        assert_eq!(
            (answer.cost(), answer.stats.counts.expanded),
            (Some(20.0), 20)
        );
    }
}

#[test]
fn nothing_is_built_past_the_timeout() {
    let hurried = Settings {
        engine: Engine::Hierarchy,
        heuristic: Heuristic::Landmarks,
        limits: Limits::new().timeout(Duration::ZERO),
        ..Settings::default()
    };
    let town = generate::roads(40, 2).unwrap();
    let mut finder = NetworkFinder::new(&town, hurried.clone()).unwrap();
    finder.prepare(&generate::network_queries(&town, 500, 3));
    assert_eq!(finder.prepared_bytes(), 0);
    let maze = generate::maze(41, 41, 0.1, 7).unwrap();
    let mut finder = GridFinder::new(&maze, Directions::Four, hurried).unwrap();
    finder.prepare(&generate::grid_queries(&maze, 500, 3));
    assert_eq!(finder.prepared_bytes(), 0);
}
