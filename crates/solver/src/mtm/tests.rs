use std::collections::{HashMap, VecDeque};

use deepen_board::{Goal, Move, RandomBoards, Unpacked};
use deepen_search::{Heuristic, Problem};

use deepen_search::Driver;
use deepen_search::engine::Parallel;

use super::{rank::Ranking, *};
use crate::{CacheDir, Config, Engine, Metric, Options, Solver, Want};

fn goal(goal: &Goal, size: &str) -> Board {
    goal.board(size.parse().unwrap()).unwrap()
}

/// Each board's distance in slides and its number of optimal solutions, by breadth-first search.
fn census(goal: &Board) -> Vec<(Board, u32, u64)> {
    let mut known = HashMap::from([(goal.clone(), (0, 1))]);
    let (mut open, mut census) = (VecDeque::from([goal.clone()]), Vec::new());
    while let Some(board) = open.pop_front() {
        let (distance, ways) = known[&board];
        for step in Move::ALL {
            let mut child = board.clone();
            while child.step(step).is_some() {
                let entry = known.entry(child.clone()).or_insert_with(|| {
                    open.push_back(child.clone());
                    (distance + 1, 0)
                });
                entry.1 += if entry.0 == distance + 1 { ways } else { 0 };
            }
        }
        census.push((board, distance, ways));
    }
    census
}

fn solver() -> Solver {
    Solver::new(Config {
        cache: CacheDir::None,
        ..Config::default()
    })
}

fn options(goal: &Board) -> Options {
    Options {
        goal: goal.clone().into(),
        metric: Metric::MultiTile,
        ..Options::default()
    }
}

fn tables(goal: &Board, lines: u64) -> [Arc<Table>; 2] {
    let (store, cancel) = (Store::new(crate::CacheDir::None), Cancel::new());
    Symmetry::pair(goal).map(|turn| {
        Table::new(turn.plan(goal, lines), &store, &cancel)
            .unwrap()
            .into()
    })
}

#[test]
fn ranks_number_every_sequence_once() {
    for counts in [
        [1, 1, 1, 0, 0],
        [2, 2, 2, 2, 0],
        [1, 2, 21, 0, 0],
        [1, 1, 1, 2, 10],
    ] {
        let (ranking, mut hint) = (Ranking::new(counts), 0);
        let (length, bits) = (counts.iter().sum::<u8>().into(), rank::colour_bits(counts));
        assert_eq!(u64::from(ranking.len()), rank::sequences(counts));
        for rank in 0..ranking.len() {
            assert_eq!(
                ranking.rank(ranking.unrank(rank, &mut hint), length, bits),
                rank
            );
        }
    }
}

/// Every slide from `board`, and the board that it leads to.
fn children(board: &Board) -> Vec<(Slide, Board)> {
    let child = |slide: Slide| {
        (
            slide,
            board.replay(&slide.steps().collect::<Vec<_>>()).unwrap(),
        )
    };
    Slides::new(board)
        .moves(&board.into(), None)
        .map(child)
        .collect()
}

/// After a slide a bound assumes a turn, so it holds wherever the slide starts an optimal solution.
#[test]
fn bounds_are_admissible_on_every_small_board() {
    for (size, name) in [
        ("2x2", 0),
        ("2x3", 2),
        ("3x2", 1),
        ("2x4", 0),
        ("4x2", 2),
        ("3x3", 2),
    ] {
        let goal = goal(&Goal::NAMED[name], size);
        let distances: HashMap<_, _> = census(&goal)
            .into_iter()
            .map(|entry| (entry.0, entry.1))
            .collect();
        let tables = tables(&goal, TIERS[0]);
        let (crossings, lookups) = (Crossings::new(&goal), Lookups::new(&goal, &tables));
        for (board, &distance) in &distances {
            let (state, roots) = (Unpacked::from(board), lookups.roots(board));
            let parent = crossings.evaluate(&state);
            assert!(parent.cost <= distance, "{board}");
            for (slide, _) in children(board)
                .into_iter()
                .filter(|child| distances[&child.1] < distance)
            {
                let root = roots[slides::axis(slide.direction)];
                assert!(root.estimate() <= distance, "{board}");
                assert!(
                    lookups.follow(root, slide).unwrap().estimate() < distance,
                    "{board}"
                );
                assert!(
                    crossings.update(&parent, &state, &slide).unwrap().cost < distance,
                    "{board}"
                );
            }
        }
    }
}

/// A random goal of this size, and each slide from some random boards.
fn samples(size: &str) -> (Board, Vec<(Board, Slide, Board)>) {
    let goal = RandomBoards::uniform(&goal(&Goal::Snail, size), 3)
        .next()
        .unwrap();
    let moves = |board: Board| {
        children(&board)
            .into_iter()
            .map(move |(slide, child)| (board.clone(), slide, child))
    };
    let samples = RandomBoards::uniform(&goal, 1)
        .flat_map(moves)
        .take(300)
        .collect();
    (goal, samples)
}

#[test]
fn updated_crossings_agree_with_fresh_ones() {
    for (goal, samples) in ["5x5", "2x12", "40x20"].map(samples) {
        let crossings = Crossings::new(&goal);
        for (board, slide, child) in &samples {
            let updated =
                crossings.update(&crossings.evaluate(&board.into()), &board.into(), slide);
            assert_eq!(
                updated.unwrap().memo,
                crossings.evaluate(&child.into()).memo
            );
        }
    }
}

#[test]
fn updated_lookups_agree_with_fresh_ones() {
    for (goal, samples) in ["5x5", "2x12", "6x3", "5x2", "4x4"].map(samples) {
        let tables = tables(&goal, 100_000);
        let lookups = Lookups::new(&goal, &tables);
        for (board, slide, child) in samples {
            let along = slides::axis(slide.direction);
            let updated = lookups.follow(lookups.roots(&board)[along], slide);
            assert_eq!(updated, Some(lookups.roots(&child)[1 - along]));
        }
    }
}

#[test]
fn split_passes_find_the_same_solutions_in_the_same_nodes() {
    let goal = goal(&Goal::BlankLast, "4x3");
    let tables = tables(&goal, 100_000);
    let lookups = Lookups::new(&goal, &tables);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    for board in RandomBoards::uniform(&goal, 1).take(5) {
        let engine = || TableSlides::engine(&lookups, &board, &goal);
        let alone = Driver::new().count().run(&mut engine()).unwrap();
        let split = || {
            Driver::new()
                .count()
                .run(&mut Parallel::new(engine()).grain(1))
        };
        let shared = pool.install(split).unwrap();
        assert_eq!(
            (alone.count, alone.stats.completed),
            (shared.count, shared.stats.completed)
        );
    }
}

#[test]
fn lengths_and_counts_agree_with_breadth_first_search() {
    let solver = solver();
    for (size, stride) in [("5x1", 1), ("2x3", 3), ("4x2", 199), ("3x3", 1999)] {
        for name in &Goal::NAMED {
            let goal = goal(name, size);
            for (board, distance, ways) in census(&goal).into_iter().rev().step_by(stride) {
                let report = solver
                    .solve(
                        &board,
                        &Options {
                            want: Want::All,
                            ..options(&goal)
                        },
                    )
                    .unwrap();
                assert_eq!(
                    (report.length(), report.count),
                    (Some(distance), Some(ways)),
                    "{board} to {goal}"
                );
            }
        }
    }
}

#[test]
fn named_engines_agree_with_breadth_first_search() {
    let (solver, goal) = (solver(), goal(&Goal::BlankLast, "3x2"));
    for &engine in Engine::ALL.iter().filter(|engine| engine.is_optimal()) {
        for (board, distance, ways) in census(&goal).into_iter().step_by(3) {
            let report = solver
                .solve(
                    &board,
                    &Options {
                        engine,
                        want: Want::Count,
                        ..options(&goal)
                    },
                )
                .unwrap();
            assert_eq!(
                (report.length(), report.count),
                (Some(distance), Some(ways)),
                "{engine} on {board}"
            );
        }
    }
}

#[test]
fn large_boards_are_solved_without_tables() {
    let goal = goal(&Goal::BlankLast, "30x20");
    let board = goal
        .replay(&"L25 U12 R3 D7".parse::<deepen_board::Moves>().unwrap())
        .unwrap();
    assert_eq!(
        solver().solve(&board, &options(&goal)).unwrap().length(),
        Some(4)
    );
}

/// A thread that builds a table must not take up another board, which would wait for that table.
#[test]
fn boards_can_share_a_solver_on_the_callers_pool() {
    use rayon::prelude::*;

    let (finished, wait) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let goal = goal(&Goal::BlankLast, "2x5");
        let boards: Vec<_> = RandomBoards::uniform(&goal, 1).take(12).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build();
        let pool = pool.unwrap();
        // Some threads must be idle, so that they help with the table and keep its builder waiting.
        for boards in (0..60).map(|round| &boards[..3 + round % 10]) {
            let solver = solver();
            let is_solved = |board| {
                solver
                    .solve(board, &options(&goal))
                    .unwrap()
                    .length()
                    .is_some()
            };
            assert!(pool.install(|| boards.par_iter().all(is_solved)));
        }
        finished.send(()).unwrap();
    });
    wait.recv_timeout(std::time::Duration::from_secs(120))
        .unwrap();
}
