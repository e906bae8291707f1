use std::collections::{HashMap, VecDeque};

use deepen_board::{Goal, Move, RandomBoards, Unpacked};
use deepen_search::Problem;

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
    let (store, cancel) = (Store::new(|| None, None), Cancel::new());
    Symmetry::pair(goal).map(|turn| {
        Table::new(turn.plan(goal, lines), &store, &cancel)
            .unwrap()
            .into()
    })
}

#[test]
fn ranks_number_every_sequence_once() {
    for counts in [[0, 1, 1, 1], [2, 2, 2, 2], [0, 0, 3, 10], [0, 1, 2, 21]] {
        let (ranking, mut hint) = (Ranking::new(counts), 0);
        assert_eq!(u64::from(ranking.len()), rank::sequences(counts));
        assert!(
            (0..ranking.len()).all(|rank| ranking.rank(ranking.unrank(rank, &mut hint)) == rank)
        );
    }
}

/// After a slide a bound assumes a turn, so it may exceed the child's distance, but only where the
/// slide is not the first of an optimal solution.
fn assert_admissible(
    goal: &Board,
    census: &[(Board, u32, u64)],
    heuristic: &impl Heuristic<Slides>,
) {
    let slides = Slides::new(goal);
    let distances: HashMap<Unpacked, u32> = census
        .iter()
        .map(|(board, distance, _)| (board.into(), *distance))
        .collect();
    for (state, &distance) in &distances {
        let parent = heuristic.evaluate(state);
        assert!(parent.cost <= distance, "{state:?}");
        for slide in slides.moves(state, None) {
            let mut child = state.clone();
            slides.make(&mut child, &slide);
            let cost = heuristic.update(&parent, state, &slide).unwrap().cost;
            assert!(
                distances[&child] >= distance || cost < distance,
                "{state:?} {slide:?}"
            );
        }
    }
}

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
        let census = census(&goal);
        assert_admissible(&goal, &census, &Crossings::new(&goal));
        assert_admissible(
            &goal,
            &census,
            &Lookups::new(&goal, &tables(&goal, TIERS[0])),
        );
    }
}

fn assert_incremental<H: Heuristic<Slides>>(goal: &Board, heuristic: &H) {
    let slides = Slides::new(goal);
    let mut state = Unpacked::from(&RandomBoards::uniform(goal, 1).next().unwrap());
    let mut estimate = heuristic.evaluate(&state);
    for turn in 0..300 {
        let moves: Vec<_> = slides.moves(&state, None).collect();
        let slide = moves[turn * turn / 3 % moves.len()];
        let fresh = heuristic
            .update(&heuristic.evaluate(&state), &state, &slide)
            .unwrap();
        estimate = heuristic.update(&estimate, &state, &slide).unwrap();
        assert_eq!(estimate.cost, fresh.cost);
        slides.make(&mut state, &slide);
    }
}

#[test]
fn updates_agree_with_fresh_bounds() {
    for size in ["5x5", "2x12", "6x3", "40x20"] {
        let goal = RandomBoards::uniform(&goal(&Goal::Snail, size), 3)
            .next()
            .unwrap();
        assert_incremental(&goal, &Crossings::new(&goal));
        if goal.size().cells() <= MAX_TABLE_CELLS {
            assert_incremental(&goal, &Lookups::new(&goal, &tables(&goal, 100_000)));
        }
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
