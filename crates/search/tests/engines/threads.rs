//! Parallel passes give what one thread gives.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use deepen_search::engine::{DepthFirst, Parallel};
use deepen_search::{Blind, Driver, FnHeuristic, Graph, Limits, Search, Stage, Status, Stop};
use proptest::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::properties::{assert_cheapest, assert_shortest, cheapest_paths, config, graphs};
use crate::spaces::{CACHES, SCHEDULES, Ternary};

static POOLS: LazyLock<[ThreadPool; 3]> = LazyLock::new(|| {
    [1, 2, 5].map(|threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    })
});

/// One goal, 12 moves deep.
const DEEP: Ternary = Ternary(|node| node == 600_000);

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, ..config() })]

    #[test]
    fn split_passes_match_dijkstra(graph in graphs()) {
        let heuristic = FnHeuristic(|&node: &usize| graph.estimates[node]);
        for pool in &*POOLS {
            pool.install(|| {
                for (bytes, schedule) in CACHES.into_iter().flat_map(|bytes| SCHEDULES.map(|schedule| (bytes, schedule))) {
                    let engine = DepthFirst::new(&graph, &heuristic, 0, Graph::with_cache(bytes), ());
                    assert_cheapest(&graph, Driver::new().schedule(schedule).run(&mut Parallel::new(engine).grain(1)));
                }
                assert_shortest(&graph, Search::graph(&graph, 0).parallel().iddfs());
                let counted = Search::graph(&graph, 0).count().parallel().ida().unwrap();
                assert_eq!(counted.count, cheapest_paths(&graph).len() as u64);
            });
        }
    }
}

#[test]
fn units_of_a_large_graph_give_the_optimum() {
    let graph = crate::spaces::Digraph::roads(14);
    for (pool, schedule) in POOLS
        .iter()
        .flat_map(|pool| SCHEDULES.map(|schedule| (pool, schedule)))
    {
        let engine = DepthFirst::new(&graph, &Blind, 0, Graph::default(), ());
        assert_cheapest(
            &graph,
            pool.install(|| {
                Driver::new()
                    .schedule(schedule)
                    .run(&mut Parallel::new(engine).grain(1))
            }),
        );
    }
}

#[test]
fn completed_passes_count_the_same_on_any_number_of_threads() {
    // Starting high makes the first pass a false start.
    for guess in [0, 11] {
        let alone = Search::tree(&DEEP, 0).guess(guess).ida().unwrap();
        for pool in &*POOLS {
            let shared = pool.install(|| {
                Search::tree(&DEEP, 0)
                    .guess(guess)
                    .parallel()
                    .ida()
                    .unwrap()
            });
            assert_eq!(
                (&shared.solution, shared.stats.completed),
                (&alone.solution, alone.stats.completed)
            );
        }
    }
}

#[test]
fn every_solution_reaches_the_caller_once() {
    // The 3^10 nodes at depth 10.
    let problem = Ternary(|node| node >= 29_524);
    for pool in &*POOLS {
        pool.install(|| {
            let mut seen = std::collections::HashSet::new();
            let keep = |moves: &[u64]| {
                if seen.insert(moves.to_vec()) {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            assert_eq!(
                Search::tree(&problem, 0)
                    .all(keep)
                    .parallel()
                    .ida()
                    .unwrap()
                    .count,
                59_049
            );
            assert_eq!(
                Search::tree(&problem, 0)
                    .count()
                    .parallel()
                    .dls(10)
                    .unwrap()
                    .count,
                59_049
            );
            let stopped = Search::tree(&problem, 0)
                .all(|_| ControlFlow::Break(()))
                .parallel()
                .ida()
                .unwrap();
            assert_eq!(
                (stopped.status, stopped.count),
                (Status::Stopped(Stop::Cancelled), 1)
            );
        });
    }
}

#[test]
fn searches_nest_inside_a_busy_pool() {
    for pool in &*POOLS {
        let solve = |_| Search::tree(&DEEP, 0).parallel().ida().unwrap().lower_bound;
        assert_eq!(
            pool.install(|| (0..6).into_par_iter().map(solve).sum::<u32>()),
            6 * 12
        );
    }
}

#[test]
fn threads_share_the_node_limit_and_report_units() {
    let mut units = Vec::new();
    let outcome = POOLS[2].install(|| {
        Search::tree(&Ternary::BARREN, 0)
            .limits(Limits::new().max_nodes(1_000_000))
            .on_progress(|progress| units.push(progress.stage))
            .parallel()
            .ida()
            .unwrap()
    });
    assert_eq!(outcome.status, Status::Stopped(Stop::Nodes));
    assert!((1_000_000..1_050_000).contains(&outcome.stats.counts.generated));
    assert!(
        units.iter().any(
            |stage| matches!(stage, Stage::Running { done, total } if 0 < *done && done < total)
        )
    );
}

#[test]
fn splitting_a_pass_stops_at_a_limit() {
    let mut search = Search::tree(&Ternary::BARREN, 0)
        .limits(Limits::new().max_nodes(10))
        .count()
        .parallel();
    let outcome = search.dls(20).unwrap();
    assert_eq!(outcome.status, Status::Stopped(Stop::Nodes));
    assert!(outcome.stats.counts.generated < 15, "{:?}", outcome.stats);
}

#[test]
#[should_panic = "from the problem"]
fn a_panic_on_any_thread_reaches_the_caller() {
    let problem = Ternary(|node| node == 2_000_000 && panic!("from the problem"));
    let _ = POOLS[1].install(|| Search::tree(&problem, 0).parallel().ida());
}

#[test]
fn iddfs_counts_the_nodes_within_each_limit_on_any_number_of_threads() {
    // The start, and the 3 + 9 + ... + 3^d nodes of each pass to a depth d below 12.
    let expected = 1
        + (0..12)
            .map(|depth| (3_u64.pow(depth + 1) - 3) / 2)
            .sum::<u64>();
    for pool in &*POOLS {
        let outcome = pool.install(|| Search::tree(&DEEP, 0).parallel().iddfs().unwrap());
        assert_eq!(outcome.stats.completed.generated, expected);
    }
}
