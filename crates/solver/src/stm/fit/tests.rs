use deepen_board::{Goal, RandomBoards};
use deepen_heuristics::pdb::{Partition, Positions};
use deepen_search::{Cancel, Driver, Schedule};
use deepen_simd::Simd;
use deepen_tables::{CacheDir, Store};

use super::super::tables::Pool;
use super::*;

#[test]
fn setups_fitted_from_either_end_give_the_optimum_in_fewer_nodes() {
    let goal = &Goal::Snail.board("4x3".parse().unwrap()).unwrap();
    let registry = &TableRegistry::new(Store::new(CacheDir::None).into());
    let mut tier = Tier::new(Vec::new(), Some(10), 1.0);
    tier.pool = Pool::new(goal.size(), 4, u64::MAX);
    let simd = Simd::standard().unwrap();
    tier.load(goal, simd, registry, &Cancel::new()).unwrap();
    let solve = |mut setup: Setup| {
        let mut driver = Driver::new().schedule(Schedule::LeastExceeded);
        driver.run(&mut setup.kernel).unwrap()
    };
    for board in &Vec::from_iter(RandomBoards::uniform(goal, 2).take(6)) {
        let mut fitter = Fitter::new(Ends { board, goal }, &tier, registry).unwrap();
        let expected = solve(fitter.plain_setup().unwrap());
        let (bound, nodes) = (expected.lower_bound, 1e7);
        for (direction, from, to) in [
            (Direction::Forward, board, goal),
            (Direction::Backward, goal, board),
        ] {
            fitter.candidates = vec![fitter.candidate(direction).unwrap()];
            let found = solve(fitter.best_candidate(PassSize { bound, nodes }).unwrap().0);
            assert_eq!(found.lower_bound, bound);
            assert!(from.is_solved_by(&found.solution.unwrap().moves, to));
            assert!(found.stats.completed.generated < expected.stats.completed.generated);
        }
    }
}

#[test]
fn partitions_that_are_found_by_retiling_give_the_optimum_in_fewer_nodes() {
    let goal = &Goal::BlankLast.board("6x6".parse().unwrap()).unwrap();
    let registry = &TableRegistry::new(Store::new(CacheDir::None).into());
    let views = Partition::compact(goal, 3).unwrap().patterns(goal).unwrap();
    let mut tier = Tier::new(views, Some(8), 1.0);
    tier.pool = Pool::new(goal.size(), 3, u64::MAX);
    let simd = Simd::standard().unwrap();
    tier.load(goal, simd, registry, &Cancel::new()).unwrap();
    let solve = |mut setup: Setup| {
        let mut driver = Driver::new().schedule(Schedule::LeastExceeded);
        let outcome = driver.run(&mut setup.kernel).unwrap();
        (outcome.lower_bound, outcome.stats.completed.generated)
    };
    let mut nodes = [0; 3];
    for board in &Vec::from_iter(RandomBoards::scrambled(goal, 44, 2).take(6)) {
        let mut fitter = Fitter::new(Ends { board, goal }, &tier, registry).unwrap();
        let plain = fitter.plain_setup().unwrap();
        let (bound, plain_nodes) = solve(plain.clone());
        nodes[0] += plain_nodes;
        for (total, forecast) in nodes[1..].iter_mut().zip([WORTH_GUESSING, WORTH_SAMPLING]) {
            let found = solve(fitter.better(&plain, bound, forecast).unwrap().0);
            assert_eq!(found.0, bound, "{board}");
            *total += found.1;
        }
    }
    assert!(2 * nodes[1].max(nodes[2]) < nodes[0], "{nodes:?}");
}

#[test]
fn a_wide_sample_tells_the_size_of_a_pass() {
    let goal = Goal::BlankLast.board("4x4".parse().unwrap()).unwrap();
    let heuristic = Arc::new(KernelHeuristic::new(goal.size(), goal.blank(), []));
    for board in RandomBoards::uniform(&goal, 3).take(3) {
        let start = Positions::new(&board, &goal).unwrap();
        let mut kernel = Kernel::new(Simd::standard().unwrap(), heuristic.clone(), None, start);
        let bound = kernel.root().manhattan + 8;
        let pass = Driver::new().max_cost(bound).run_once(&mut kernel).unwrap();
        let share = Sample::draw(&kernel, bound, 300).nodes / pass.stats.counts.expanded as f64;
        assert!((0.7..1.4).contains(&share), "{board}: {share}");
    }
}
