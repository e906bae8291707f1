//! The depth-first and block-wise engines: pauses, counts, memory and timeouts.

use std::ops::ControlFlow;

use deepen_search::blocks::{Batched, BlockSearch};
use deepen_search::engine::{DepthFirst, Engine};
use deepen_search::{
    Blind, Budget, Driver, FnHeuristic, Graph, Limits, MovePruning, Outcome, Search, Status, Stop,
};
use proptest::prelude::*;

use crate::spaces::{Digraph, grid_steps};

/// The outcome and the solutions listed, when the search is paused after every `slice` nodes.
fn in_slices<E: Engine<Move = usize, Cost = u32>>(
    mut engine: E,
    lists: bool,
    slice: Option<u64>,
) -> (Outcome<usize, u32>, Vec<Vec<usize>>) {
    let mut listed = Vec::new();
    let mut driver = Driver::new().max_cost(1 << 24);
    if lists {
        driver = driver.all(|moves| {
            listed.push(moves.to_vec());
            ControlFlow::Continue(())
        });
    }
    let mut run = driver.start(&mut engine).unwrap();
    let status = loop {
        let budget = Budget::start(&Limits::new().max_nodes(slice));
        match driver.run_on(&mut run, &mut engine, &budget).unwrap() {
            Status::Stopped(Stop::Nodes) => {}
            status => break status,
        }
    };
    drop(driver);
    let mut outcome = run.into_outcome(status);
    (outcome.stats.elapsed, outcome.stats.peak_memory) = Default::default();
    (outcome, listed)
}

fn assert_slices_change_nothing<E: Engine<Move = usize, Cost = u32>>(engine: impl Fn() -> E) {
    for lists in [false, true] {
        let whole = in_slices(engine(), lists, None);
        for slice in [1, 7, 100] {
            assert_eq!(in_slices(engine(), lists, Some(slice)), whole);
        }
    }
}

#[test]
fn slices_change_nothing_while_tables_grow_and_rules_are_learned() {
    let graph = Digraph::roads(14);
    let engine = |filter| DepthFirst::new(&graph, &Blind, 0, filter, ());
    assert_slices_change_nothing(|| engine(Graph::default()));
    let pruning = || MovePruning::new(Graph::default(), |a: &usize, b| a % 4 == b % 4);
    assert_slices_change_nothing(|| DepthFirst::new(&graph, &Blind, 0, pruning(), ()));
}

/// Graphs without cycles, in which a tree search ends.
fn acyclic() -> impl Strategy<Value = Digraph> {
    let arc = (0..9_usize, 1..4_usize, 0..4_u32);
    proptest::collection::vec(arc, 1..40).prop_map(|arcs| {
        let arcs = Vec::from_iter(arcs.iter().map(|it| (it.0, it.0 + it.1, it.2)));
        Digraph::new(&arcs, &[8, 10])
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sliced_searches_equal_whole_ones(graph in acyclic()) {
        let engine = || DepthFirst::new(&graph, &Blind, 0, Graph::with_cache(1 << 12), ());
        assert_slices_change_nothing(engine);
        assert_slices_change_nothing(|| engine().unit_costs::<true>());
        assert_slices_change_nothing(|| BlockSearch::new(Batched::new(&graph, &Blind, 0)));
    }

    #[test]
    fn a_batched_search_lists_the_cheapest_paths(graph in acyclic()) {
        let distances = graph.distances(|cost| cost);
        let half = FnHeuristic(|&node: &usize| distances[node].map_or(u32::MAX, |it| it / 2));
        let engine = BlockSearch::new(Batched::new(&graph, &half, 0));
        let (outcome, mut listed) = in_slices(engine, true, None);
        let mut cheapest = graph.simple_paths();
        cheapest.retain(|path| Some(graph.replay(path)) == distances[0]);
        listed.sort();
        prop_assert_eq!(listed, cheapest);

        let mut search = Search::tree(&graph, 0).also_from([1]).heuristic(half);
        let whole = search.ida_batched().unwrap();
        let mut sliced = search.slice(2).ida_batched().unwrap();
        while search.is_paused() {
            sliced = search.slice(2).ida_batched().unwrap();
        }
        prop_assert_eq!(whole.lower_bound, search.astar().unwrap().lower_bound);
        prop_assert_eq!((sliced.solution, sliced.stats.counts), (whole.solution, whole.stats.counts));
        prop_assert_eq!(outcome.solution.map(|it| it.cost), distances[0]);
    }
}

#[test]
fn counts_take_all_of_64_bits() {
    // 60 choose 30, and 66 choose 33. One side more overflows, and the count stays at its greatest.
    for (side, ways) in [
        (31, 118_264_581_564_861_424),
        (34, 7_219_428_434_016_265_740),
        (100, u64::MAX),
    ] {
        let is_corner = |&cell: &_| cell == (side - 1, side - 1);
        let search = Search::new((0, 0), |&cell| grid_steps(side, cell), |_| 0, is_corner);
        let mut search = search.limits(Limits::new().max_nodes(20_000_000)).count();
        for outcome in [search.ida(), search.astar()] {
            assert_eq!(outcome.unwrap().count, ways);
        }
    }
}

#[test]
fn float_ties_do_not_add_up_in_a_count() {
    // At a million, `f32` sums tie within 0.5 after rounding: two of the dearer arcs, not three.
    const PAIRS: u32 = 200;
    let arcs = |&n: &u32| match n {
        0 => vec![(1, 1e6_f32)],
        _ => vec![(n + 1, 1.25), (n + 1, 1.0)],
    };
    let search = Search::new(0, arcs, |_| 0.0, |&n| n == PAIRS + 1);
    let mut search = search.limits(Limits::new().max_nodes(5_000_000)).count();
    let outcome = search.astar().unwrap();
    let pairs = u64::from(PAIRS);
    assert_eq!(outcome.status, Status::Solved);
    assert_eq!(outcome.count, 1 + pairs + pairs * (pairs - 1) / 2);
}

#[test]
fn a_table_allows_for_states_that_grow_on_the_heap() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    static LIVE: AtomicUsize = AtomicUsize::new(0);
    static PEAK: AtomicUsize = AtomicUsize::new(0);
    #[derive(PartialEq, Eq, Hash)]
    struct State(Vec<u8>);
    fn state(bytes: Vec<u8>) -> State {
        PEAK.fetch_max(LIVE.fetch_add(bytes.len(), Relaxed), Relaxed);
        State(bytes)
    }
    impl Clone for State {
        fn clone(&self) -> Self {
            state(self.0.clone())
        }
    }
    impl Drop for State {
        fn drop(&mut self) {
            LIVE.fetch_sub(self.0.len(), Relaxed);
        }
    }

    const LIMIT: usize = 2 << 20;
    let longer = |from: &State| {
        let more = |byte| vec![byte; 1 + from.0.len() / 2];
        [0, 1].map(|byte| (state([from.0.clone(), more(byte)].concat()), 1))
    };
    let search = Search::new(state(Vec::new()), longer, |_| 0, |_| false).cache(1 << 30);
    let limits = Limits::new().max_memory(LIMIT).max_nodes(100_000);
    let status = search.limits(limits).ida().unwrap().status;
    assert_eq!(status, Status::Stopped(Stop::Nodes));
    assert!(PEAK.load(Relaxed) < LIMIT, "{PEAK:?}");
}

#[cfg(feature = "std")]
#[test]
fn a_timeout_is_noticed_when_successors_turn_slow() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use std::time::{Duration, Instant};

    let (began, slow_calls) = (Instant::now(), AtomicU32::new(0));
    let successors = |&n: &u64| {
        if began.elapsed() > Duration::from_millis(40) {
            slow_calls.fetch_add(1, Relaxed);
            std::thread::sleep(Duration::from_millis(10));
        }
        [(n + 1, 1)]
    };
    let limits = Limits::new().timeout(Duration::from_millis(50));
    let mut search = Search::new(0, successors, |_| 0, |_| false).limits(limits);
    assert_eq!(search.ida().unwrap().status, Status::Stopped(Stop::Timeout));
    assert!(slow_calls.load(Relaxed) < 30, "{slow_calls:?}");
}
