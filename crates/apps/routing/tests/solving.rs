//! The genetic algorithm against exhaustive search, and its limits.

use deepen_routing::{
    Customer, Distances, Improvement, Instance, Point, Report, Solution, SolutionError, Solver,
};
use deepen_search::{Cancel, Limits, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DEPOT: Point = Point { x: 40.0, y: 55.0 };

fn instance(customers: impl IntoIterator<Item = (u32, u32, u32)>, capacity: u32) -> Instance {
    let customer = |(x, y, demand): (u32, u32, u32)| Customer {
        at: Point {
            x: x.into(),
            y: y.into(),
        },
        demand,
    };
    Instance::new(
        DEPOT,
        &Vec::from_iter(customers.into_iter().map(customer)),
        capacity,
    )
    .unwrap()
}

fn scattered(customers: u32) -> Instance {
    instance(
        (0..customers).map(|i| (i * i * 37 % 101, i * i * i % 103, 1 + i * 7 % 30)),
        100,
    )
}

fn run(solver: Solver, instance: &Instance, iterations: u64) -> Report {
    solver
        .solve(instance, &Limits::new().max_nodes(iterations))
        .unwrap()
}

/// The cheapest way to serve `left` and get home, from `at` with `room` in the vehicle.
fn optimum(instance: &Instance, at: Point, room: u32, left: &[Customer]) -> u64 {
    let leg = |a: Point, b: Point| (a.x - b.x).hypot(a.y - b.y).round() as u64;
    let choices = left.iter().enumerate().flat_map(|(index, next)| {
        let rest = [&left[..index], &left[index + 1..]].concat();
        let direct = room
            .checked_sub(next.demand)
            .map(|room| (leg(at, next.at), room));
        let reloaded = (
            leg(at, DEPOT) + leg(DEPOT, next.at),
            instance.capacity() - next.demand,
        );
        direct
            .into_iter()
            .chain([reloaded])
            .map(move |(cost, room)| cost + optimum(instance, next.at, room, &rest))
    });
    choices.min().unwrap_or(leg(at, DEPOT))
}

#[test]
fn a_seed_gives_the_same_routes_on_any_number_of_threads() {
    let on_threads = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| run(Solver::new().seed(seed), &scattered(80), 333))
    };
    let report = on_threads(1, 7);
    assert_eq!((report.iterations, report.stop), (333, Some(Stop::Nodes)));
    assert_eq!(report.solution, on_threads(3, 7).solution);
    assert_ne!(report.solution, on_threads(1, 8).solution);
}

#[test]
fn a_cancelled_run_gives_its_best_so_far_and_can_be_repeated() {
    let (cancel, instance) = (Cancel::new(), scattered(60));
    let mut costs = Vec::new();
    let on_progress = |iterations, cost| {
        costs.push(cost);
        if iterations > 200 {
            cancel.cancel();
        }
    };
    let report = Solver::new()
        .solve_with_progress(
            &instance,
            &Limits::new().cancel(cancel.clone()),
            on_progress,
        )
        .unwrap();
    assert_eq!(report.stop, Some(Stop::Cancelled));
    assert!(costs.is_sorted_by(|earlier, later| earlier >= later));
    assert_eq!(costs.last(), Some(&report.solution.distance()));
    assert_eq!(
        run(Solver::new(), &instance, report.iterations).solution,
        report.solution
    );
}

#[test]
fn subproblems_improve_a_large_instance_the_same_way_in_any_memory() {
    let (instance, mut costs) = (scattered(1100), Vec::new());
    let limits = Limits::new().max_nodes(1500);
    let report = Solver::new()
        .solve_with_progress(&instance, &limits, |_, cost| costs.push(cost))
        .unwrap();
    assert!(costs.is_sorted_by(|earlier, later| earlier >= later));
    assert!(report.solution.distance() < costs[0]);
    assert_eq!(
        (report.iterations, costs.last()),
        (1500, Some(&report.solution.distance()))
    );
    let frugal = Solver::new()
        .solve(&instance, &limits.max_memory(0))
        .unwrap();
    assert_eq!(frugal.solution, report.solution);
}

/// Enough customers for annealing, of whom a vehicle serves about `route_size`.
fn long_routes(customers: u32, route_size: u32) -> Instance {
    let places = (0..customers).map(|i| (i * i * 37 % 1009, i * i % 1013 * i % 1013, 1 + i % 3));
    instance(places, 2 * route_size)
}

#[test]
fn annealing_is_repeated_by_its_count_of_iterations() {
    let (instance, mut costs) = (long_routes(1100, 60), Vec::new());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    for milliseconds in [0, 150] {
        let limits = Limits::new().timeout(std::time::Duration::from_millis(milliseconds));
        let timed = pool
            .install(|| Solver::new().solve(&instance, &limits))
            .unwrap();
        assert_eq!(
            run(Solver::new(), &instance, timed.iterations).solution,
            timed.solution
        );
    }
    let report = Solver::new()
        .solve_with_progress(&instance, &Limits::new().max_nodes(1500), |_, cost| {
            costs.push(cost)
        })
        .unwrap();
    assert!(costs.is_sorted_by(|earlier, later| earlier >= later));
    assert_eq!(
        (report.iterations, costs.last()),
        (1500, Some(&report.solution.distance()))
    );
}

#[test]
fn annealing_shortens_routes_within_a_fleet_and_a_length() {
    let free = long_routes(600, 100).with_max_length(3500.0).unwrap();
    let first = run(Solver::new(), &free, 0).solution;
    let limited = free.with_vehicles(first.routes().len()).unwrap();
    assert!(run(Solver::new(), &limited, 1000).solution.cost() < first.cost());
}

#[test]
fn a_few_iterations_of_annealing_shorten_the_first_routes() {
    for instance in [long_routes(600, 30), long_routes(2500, 100)] {
        let cost = |iterations| run(Solver::new(), &instance, iterations).solution.cost();
        assert!(cost(10) < cost(0));
    }
}

#[test]
fn annealing_heeds_patience() {
    let report = run(Solver::new().patience(0), &long_routes(600, 30), 100);
    assert_eq!((report.stop, report.iterations), (None, 0));
}

#[test]
fn deepening_shortens_a_long_tour_more_than_local_search_does() {
    let tour = long_routes(600, 1000).with_vehicles(1).unwrap();
    let cost = |improvement| {
        run(Solver::new().improvement(improvement), &tour, 300)
            .solution
            .cost()
    };
    assert!(cost(Improvement::Deepening) < cost(Improvement::LocalSearch));
}

#[test]
fn a_tiny_instance_outlasts_patience_before_any_limit() {
    let instance = scattered(5);
    let report = run(Solver::new().patience(3), &instance, 100_000);
    assert_eq!(report.stop, None);
    assert_eq!(
        report.solution.cost(),
        optimum(&instance, DEPOT, 0, &Vec::from_iter(instance.customers()))
    );
}

#[test]
fn local_search_beats_the_genetic_algorithm_alone() {
    let cost = |improvement| {
        run(Solver::new().improvement(improvement), &scattered(100), 400)
            .solution
            .cost()
    };
    assert!(cost(Improvement::LocalSearch) < cost(Improvement::None));
}

#[test]
fn extreme_instances_get_feasible_routes() {
    for instance in [
        instance([], 5),
        instance([(1, 1, 0); 30], 0),
        instance([(40, 55, 1); 50], 7),
        instance((0..30).map(|i| (i * 3_000_000, i, u32::MAX - i)), u32::MAX),
        instance((0..30).map(|i| (i * 3_000_000, i, 1)), 2),
    ] {
        for iterations in [0, 300] {
            let solution = run(Solver::new(), &instance, iterations).solution;
            assert_eq!(
                Solution::new(&instance, solution.routes().to_vec()),
                Ok(solution)
            );
        }
    }
}

#[test]
fn customers_at_one_address_or_on_one_line_do_not_hold_up_a_cancelled_run() {
    let cancel = Cancel::new();
    cancel.cancel();
    for step in [0, 1] {
        let instance = instance((0..10_000).map(|i| (7, i * step, 1)), 100);
        let report = Solver::new()
            .solve(&instance, &Limits::new().cancel(cancel.clone()))
            .unwrap();
        assert_eq!((report.stop, report.iterations), (Some(Stop::Cancelled), 0));
    }
}

#[test]
fn a_fleet_that_no_packing_fits_is_not_given_more_routes() {
    let instance = instance([(0, 0, 6); 3], 10).with_vehicles(2).unwrap();
    let result = Solver::new().solve(&instance, &Limits::new().max_nodes(200));
    assert_eq!(result.unwrap_err(), SolutionError::NotFound);
}

#[test]
fn a_large_instance_keeps_to_its_fleet_and_route_length() {
    let free = scattered(1100).with_max_length(200.0).unwrap();
    let fleet = run(Solver::new(), &free, 0).solution.routes().len();
    let solution = run(Solver::new(), &free.with_vehicles(fleet).unwrap(), 700).solution;
    assert!(solution.routes().len() <= fleet);
}

/// The least distance of any solution that has these routes and puts the customers `left` somewhere.
fn cheapest_completion(instance: &Instance, routes: &[Vec<usize>], left: usize) -> Option<f64> {
    if left == 0 {
        return Solution::new(instance, routes.to_vec())
            .ok()
            .map(|solution| solution.distance());
    }
    let places =
        (0..routes.len()).flat_map(|route| (0..=routes[route].len()).map(move |at| (route, at)));
    let costs = places.filter_map(|(route, at)| {
        let mut routes = routes.to_vec();
        routes[route].insert(at, left);
        cheapest_completion(instance, &routes, left - 1)
    });
    costs.reduce(f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tiny_instances_are_solved_to_optimality(
        customers in prop::collection::vec((0..100u32, 0..100u32, 1..=10u32), 1..=7),
        capacity in 10..40u32,
    ) {
        let instance = instance(customers, capacity);
        let expected = optimum(&instance, DEPOT, 0, &Vec::from_iter(instance.customers()));
        prop_assert_eq!(run(Solver::new(), &instance, 1000).solution.cost(), expected);
    }

    #[test]
    fn limits_on_the_fleet_and_on_length_give_the_optimum(
        customers in prop::collection::vec((0..100u32, 0..100u32, 1..=10u32), 2..=6),
        capacity in 15..40u32,
        vehicles in 1..=3usize,
        length in 160.0..260.0,
    ) {
        let count = customers.len();
        let limited = instance(customers, capacity).with_distances(Distances::Exact).unwrap()
            .with_max_length(length).and_then(|instance| instance.with_vehicles(vehicles));
        if let Ok(instance) = limited {
            let expected = cheapest_completion(&instance, &vec![vec![]; vehicles], count);
            let found = Solver::new().solve(&instance, &Limits::new().max_nodes(1000)).ok();
            let rounded = |distance: f64| (distance * 1e3).round();
            prop_assert_eq!(found.map(|report| rounded(report.solution.distance())), expected.map(rounded));
        }
    }
}
