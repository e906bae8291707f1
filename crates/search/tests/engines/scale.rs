//! Long paths and wide graphs, with default settings.

use std::ops::ControlFlow;

use deepen_search::{Limits, Search, Status};

use crate::spaces::{Digraph, Ternary, grid_steps};

#[test]
fn a_million_steps_take_a_small_stack_and_near_linear_work() {
    const LENGTH: i32 = 1_000_000;
    let solve = || {
        Search::new(0, |&n| [(n + 1, 1)], |_| 0, |&n| n == LENGTH)
            .ida()
            .unwrap()
    };
    let outcome = std::thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(solve)
        .unwrap()
        .join()
        .unwrap();
    assert_eq!(outcome.solution.unwrap().cost, LENGTH);
    assert!(
        outcome.stats.counts.generated < 5 * LENGTH as u64,
        "{:?}",
        outcome.stats
    );
}

#[test]
fn an_unreachable_goal_on_an_open_grid_ends_promptly() {
    let distance = |&(x, y): &(i32, i32)| x.abs_diff(60) + y.abs_diff(60);
    let mut search = Search::new((25, 0), |&cell| grid_steps(50, cell), distance, |_| false);
    for answer in [search.ida(), search.iddfs()] {
        let outcome = answer.unwrap();
        assert_eq!(outcome.status, Status::Exhausted);
        assert!(
            outcome.stats.counts.expanded < 2500 * 100,
            "{:?}",
            outcome.stats
        );
    }
}

#[test]
fn the_shortest_ways_across_a_grid_are_counted_without_walking_each() {
    let mut search = Search::new(
        (0, 0),
        |&cell| grid_steps(21, cell),
        |_| 0,
        |&cell| cell == (20, 20),
    )
    .limits(Limits::new().max_nodes(1_000_000))
    .count();
    for answer in [
        search.ida(),
        search.iddfs(),
        search.bfs(),
        search.astar(),
        search.fringe(),
    ] {
        // 40 choose 20.
        assert_eq!(answer.unwrap().count, 137_846_528_820);
    }
}

#[test]
fn listing_does_not_walk_every_way_to_a_dead_end() {
    let mut search = Search::new(
        (0, 0),
        |&cell| grid_steps(60, cell),
        |_| 0,
        |&cell| cell == (1, 59),
    )
    .limits(Limits::new().max_nodes(2_000_000))
    .all(|_| ControlFlow::Continue(()));
    for answer in [search.ida(), search.bfs(), search.astar()] {
        let outcome = answer.unwrap();
        assert_eq!((outcome.status, outcome.count), (Status::Solved, 60));
    }
}

#[test]
fn astar_matches_dijkstra_on_a_wide_frontier() {
    let mut graph = Digraph::roads(60);
    let distances = graph.distances(|cost| cost);
    // Exact at every third node and zero at the others: far from consistent.
    for share in [0, 1] {
        for (node, distance) in distances.iter().enumerate().step_by(3) {
            graph.estimates[node] = distance.unwrap() * share;
        }
        let answer = Search::graph(&graph, 0)
            .estimate(|&node| graph.estimates[node])
            .astar();
        crate::properties::assert_cheapest(&graph, answer);
    }
}

#[test]
fn astar_orders_costs_that_no_float_tells_apart() {
    const BASE: u64 = 1 << 60;
    let arcs: Vec<_> = (1..=200)
        .map(|to| (0, to, BASE + (to as u64 * 37 + 5) % 200))
        .collect();
    let graph = Digraph::new(&arcs, &Vec::from_iter(1..=200));
    assert_eq!(Search::graph(&graph, 0).astar().unwrap().lower_bound, BASE);
}

#[test]
fn the_default_table_grows_only_where_states_recur() {
    let tree = Ternary(|node| node == 600_000);
    let memory = |mut search: Search<'_, _, _, _>| search.ida().unwrap().stats.peak_memory;
    assert!(memory(Search::graph(&tree, 0)) < 2 << 20);
    assert!(memory(Search::graph(&tree, 0).cache(64 << 20)) > 8 << 20);

    let grid = Search::new((0, 0), |&cell| grid_steps(250, cell), |_| 0, |_| false)
        .iddfs()
        .unwrap();
    assert_eq!(grid.status, Status::Exhausted);
    assert!(
        grid.stats.counts.expanded < 250 * 250 * 100,
        "{:?}",
        grid.stats
    );
}

#[test]
fn fringe_search_expands_about_what_astar_does_on_distinct_costs() {
    let graph = Digraph::roads(100);
    let mut search = Search::graph(&graph, 0);
    let (astar, fringe) = (search.astar().unwrap(), search.fringe().unwrap());
    assert_eq!(fringe.lower_bound, astar.lower_bound);
    assert!(fringe.stats.counts.expanded < astar.stats.counts.expanded * 11 / 10);
    assert!(
        fringe.stats.passes < astar.stats.counts.expanded / 4,
        "{:?}",
        fringe.stats
    );
}
