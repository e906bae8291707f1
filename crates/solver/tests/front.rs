//! The solver's public interface, against breadth-first search.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use deepen_board::RandomBoards;
use deepen_solver::*;
use proptest::prelude::*;

fn solver() -> Solver {
    Solver::new(Config {
        cache: CacheDir::None,
        ..Config::default()
    })
}

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// Every board that can reach `goal`, with its distance and its number of shortest solutions.
fn census(goal: &Board, metric: Metric) -> HashMap<Board, (u32, u64)> {
    let reach = if metric == Metric::MultiTile {
        usize::MAX
    } else {
        1
    };
    let mut known = HashMap::from([(goal.clone(), (0, 1))]);
    let mut queue = VecDeque::from([goal.clone()]);
    while let Some(board) = queue.pop_front() {
        let (distance, paths) = known[&board];
        for step in Move::ALL {
            for next in std::iter::successors(Some(board.clone()), |last| last.replay(&[step]).ok())
                .skip(1)
                .take(reach)
            {
                let entry = known.entry(next).or_insert_with_key(|next| {
                    queue.push_back(next.clone());
                    (distance + 1, 0)
                });
                entry.1 += if entry.0 == distance + 1 { paths } else { 0 };
            }
        }
    }
    known
}

#[track_caller]
fn assert_agrees(solver: &Solver, options: &Options, size: &str) {
    let goal = options.goal.board(size.parse().unwrap()).unwrap();
    for (board, (distance, paths)) in census(&goal, options.metric) {
        let report = solver.solve(&board, options).unwrap();
        let count = (options.want != Want::First).then_some(paths);
        assert_eq!(
            (report.length(), report.count),
            (Some(distance), count),
            "{board} {options:?}"
        );
        assert!(report.is_optimal() && board.is_solved_by(report.moves().unwrap(), &goal));
    }
}

#[test]
fn the_default_is_optimal_on_every_small_board_for_three_goals() {
    let solver = solver();
    for goal in Goal::NAMED {
        for size in ["2x2", "2x3", "3x2", "2x4", "5x1", "1x30"] {
            assert_agrees(
                &solver,
                &Options {
                    goal: goal.clone(),
                    ..Options::default()
                },
                size,
            );
        }
    }
}

#[test]
fn the_default_is_optimal_on_every_eight_puzzle() {
    assert_agrees(&solver(), &Options::default(), "3x3");
}

#[test]
fn every_optimal_engine_counts_right_with_every_heuristic() {
    let solver = solver();
    let mut heuristics = Heuristic::NAMED.to_vec();
    heuristics.push("pdb:1,4/2,3,5".parse().unwrap());
    for &engine in Engine::ALL.iter().filter(|engine| engine.is_optimal()) {
        for heuristic in &heuristics[..if engine.is_informed() {
            heuristics.len()
        } else {
            1
        }] {
            for (want, packed) in [(Want::Count, true), (Want::All, false)] {
                let options = Options {
                    engine,
                    heuristic: heuristic.clone(),
                    want,
                    packed,
                    ..Options::default()
                };
                assert_agrees(&solver, &options, "3x2");
            }
        }
    }
}

#[test]
fn every_optimal_engine_counts_slides_right() {
    let solver = solver();
    for &engine in Engine::ALL.iter().filter(|engine| engine.is_optimal()) {
        for size in ["3x2", "4x1"] {
            assert_agrees(
                &solver,
                &Options {
                    engine,
                    metric: Metric::MultiTile,
                    want: Want::All,
                    ..Options::default()
                },
                size,
            );
        }
    }
}

#[test]
fn geometric_bounds_still_give_the_optimum() {
    let options = Options {
        engine: Engine::Ida,
        schedule: Schedule::Geometric(1.5),
        ..Options::default()
    };
    assert_eq!(
        solver()
            .solve(&board("4 2 3/0 5 1/7 8 6"), &options)
            .unwrap()
            .length(),
        Some(11)
    );
}

#[test]
fn an_unsolvable_board_is_not_searched() {
    let report = solver()
        .solve(&board("2 1 3/4 5 6/7 8 0"), &Options::default())
        .unwrap();
    assert_eq!(
        (report.status, report.stats.counts.generated),
        (Status::Unsolvable, 0)
    );
}

#[test]
fn a_large_board_near_its_goal_is_proved() {
    let goal = Goal::BlankLast.board("40x30".parse().unwrap()).unwrap();
    let start = goal
        .replay(&"ULULULDDLURU".parse::<Moves>().unwrap())
        .unwrap();
    let report = solver().solve(&start, &Options::default()).unwrap();
    assert!(
        report.is_optimal() && report.length() == Some(12),
        "{:?}",
        report.length()
    );
}

#[test]
fn a_stop_leaves_a_bound_and_a_solution() {
    for size in ["4x4", "7x6"] {
        let goal = Goal::BlankLast.board(size.parse().unwrap()).unwrap();
        let start = RandomBoards::uniform(&goal, 1).next().unwrap();
        for &metric in Metric::ALL {
            let options = Options {
                metric,
                limits: Limits::new().max_nodes(100),
                ..Options::default()
            };
            let report = solver().solve(&start, &options).unwrap();
            assert_eq!(report.status, Status::Stopped(Stop::Nodes));
            assert!(!report.is_optimal() && start.is_solved_by(report.moves().unwrap(), &goal));
            assert!((1..report.length().unwrap()).contains(&report.lower_bound));
            let bare = solver()
                .solve(
                    &start,
                    &Options {
                        best_effort: false,
                        ..options
                    },
                )
                .unwrap();
            assert_eq!(bare.solution, None);
        }
    }
}

#[test]
fn progress_tells_of_a_rising_bound() {
    let bounds = RefCell::new(Vec::new());
    let on_progress = |progress: &Progress| bounds.borrow_mut().push(progress.lower_bound);
    let context = Context {
        on_progress: Some(&on_progress),
        ..Context::default()
    };
    let options = Options {
        engine: Engine::Ida,
        heuristic: Heuristic::Manhattan,
        ..Options::default()
    };
    solver()
        .solve_with(&board("8 6 7/2 5 4/3 0 1"), &options, context)
        .unwrap();
    let mut bounds = bounds.into_inner();
    bounds.dedup();
    assert_eq!(bounds, [23, 25, 27, 29, 31]);
}

#[test]
fn a_large_board_ends_no_worse_than_it_has_shown() {
    let goal = Goal::BlankLast.board("10x10".parse().unwrap()).unwrap();
    let start = RandomBoards::uniform(&goal, 1).next().unwrap();
    let (shown, cancel) = (RefCell::new(None), deepen_solver::Cancel::new());
    // A solution is first shown after three seconds, which this spends asleep.
    let on_progress = |progress: &Progress| match progress.best {
        None => std::thread::sleep(Duration::from_secs(3)),
        best => {
            shown.replace(best);
            cancel.cancel();
        }
    };
    let context = Context {
        on_progress: Some(&on_progress),
        ..Context::default()
    };
    let options = Options {
        limits: Limits::new().timeout(Duration::MAX).cancel(cancel.clone()),
        ..Options::default()
    };
    let report = solver().solve_with(&start, &options, context).unwrap();
    assert_eq!(report.status, Status::Stopped(Stop::Cancelled));
    assert!(report.length().unwrap() <= shown.take().unwrap());
}

#[test]
fn a_proof_out_of_reach_leaves_its_time_to_a_shrinking_solution() {
    let goal = Goal::BlankLast.board("7x7".parse().unwrap()).unwrap();
    let start = RandomBoards::uniform(&goal, 1).next().unwrap();
    let (shown, cancel) = (RefCell::new(Vec::new()), deepen_solver::Cancel::new());
    // The search ends at its second solution, so the timeout only sets the scale.
    let on_progress = |progress: &Progress| {
        let mut shown = shown.borrow_mut();
        shown.extend(progress.best.filter(|_| progress.pass_estimate.is_none()));
        shown.dedup();
        if shown.len() > 1 {
            cancel.cancel();
        }
    };
    let context = Context {
        on_progress: Some(&on_progress),
        ..Context::default()
    };
    let options = Options {
        limits: (Limits::new().timeout(Duration::from_secs(10))).cancel(cancel.clone()),
        ..Options::default()
    };
    let report = solver().solve_with(&start, &options, context).unwrap();
    assert!(report.out_of_reach && !report.is_optimal());
    let shown = shown.take();
    assert!(shown.is_sorted_by(|earlier, later| earlier > later));
    assert!(report.length().unwrap() <= *shown.last().unwrap());
}

#[test]
fn a_proof_within_reach_is_not_given_up() {
    let goal = Goal::BlankLast.board("6x6".parse().unwrap()).unwrap();
    // In a long batch a proof is judged after only a few short passes.
    let context = Context {
        waiting: 100,
        ..Context::default()
    };
    for start in RandomBoards::scrambled(&goal, 50, 1).take(3) {
        let options = Options {
            heuristic: Heuristic::LinearConflict,
            ..Options::default()
        };
        let report = solver().solve_with(&start, &options, context).unwrap();
        assert!(report.is_optimal() && !report.out_of_reach);
    }
}

#[test]
fn a_narrow_board_is_not_given_up_for_its_weak_first_bounds() {
    let goal = Goal::BlankLast.board("2x9".parse().unwrap()).unwrap();
    let start = RandomBoards::uniform(&goal, 4).next().unwrap();
    let context = Context {
        waiting: 20,
        ..Context::default()
    };
    let options = Options {
        limits: Limits::new().timeout(Duration::from_secs(30)),
        ..Options::default()
    };
    let report = solver().solve_with(&start, &options, context).unwrap();
    assert!(report.is_optimal() && !report.out_of_reach);
}

#[test]
fn requests_that_do_not_fit_are_errors() {
    let requests = [
        Options {
            engine: Engine::Dls,
            ..Options::default()
        },
        Options {
            fast: true,
            want: Want::All,
            ..Options::default()
        },
        Options {
            goal: board("1 2/3 0").into(),
            ..Options::default()
        },
        Options {
            heuristic: "pdb:1,2/3,99".parse().unwrap(),
            ..Options::default()
        },
        Options {
            heuristic: Heuristic::Manhattan,
            metric: Metric::MultiTile,
            ..Options::default()
        },
    ];
    for options in requests {
        let error = solver()
            .solve(&board("1 2 3/4 0 6/7 5 8"), &options)
            .unwrap_err();
        assert!(error.is_bad_request(), "{error}");
    }
}

#[test]
fn names_print_as_they_parse() {
    for name in ["auto", "linear-conflict", "pdb", "pdb:1,2,3/4,5,6/7,8"] {
        assert_eq!(name.parse::<Heuristic>().unwrap().to_string(), name);
    }
    assert!(
        Engine::ALL
            .iter()
            .all(|engine| engine.name().parse() == Ok(*engine))
    );
    assert!(
        "a*".parse::<Engine>()
            .unwrap_err()
            .to_string()
            .contains("astar")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_partition_is_refused_or_gives_the_optimum(
        text in "pdb:([0-8]|255|70000)?(([,/ ]|, )[1-8]){0,4}(/|,|\\PC)?",
        engine in prop::sample::select(&[Engine::Auto, Engine::Astar]),
    ) {
        if let Ok(heuristic) = text.parse() {
            let options = Options { engine, heuristic, ..Options::default() };
            match solver().solve(&board("4 2 3/0 5 1/7 8 6"), &options) {
                Ok(report) => prop_assert_eq!(report.length(), Some(11)),
                Err(error) => prop_assert!(error.is_bad_request(), "{}", error),
            }
        }
    }
}
