use deepen_board::{Goal, RandomBoards};
use deepen_search::Cancel;

use super::window::{Scoring, Window};
use super::working_board::Area;
use super::*;

fn goal(width: usize, height: usize) -> Board {
    Goal::BlankFirst
        .board(Size::new(width, height).unwrap())
        .unwrap()
}

fn random(goal: &Board, seed: u64) -> Board {
    RandomBoards::uniform(goal, seed).next().unwrap()
}

/// The length of a solution that has been replayed.
fn length(board: &Board, goal: &Board, metric: Metric, effort: Effort) -> u32 {
    let (moves, _) = solve([board, goal], metric, effort, &Limits::new());
    assert!(board.is_solved_by(&moves, goal), "{board} to {goal}");
    metric.length(&moves)
}

#[test]
fn every_shape_and_goal_is_solved_at_any_effort() {
    for (width, height) in (1..=7).flat_map(|width| (2..=7).map(move |height| (width, height))) {
        for seed in 0..20 {
            let goal = random(&goal(width, height), seed);
            let metric = Metric::ALL[seed as usize % 2];
            length(
                &random(&goal, seed + 100),
                &goal,
                metric,
                Effort(seed / 10 * 8000),
            );
        }
    }
}

#[test]
fn the_largest_and_narrowest_boards_are_solved() {
    for (width, height, effort) in [
        (100, 100, 0),
        (2, 100, 400_000),
        (100, 3, 400_000),
        (100, 1, 1000),
    ] {
        let goal = random(&goal(width, height), 1);
        length(&random(&goal, 2), &goal, Metric::SingleTile, Effort(effort));
    }
}

#[test]
fn searching_beats_construction() {
    for (side, metric) in [
        (7, Metric::SingleTile),
        (7, Metric::MultiTile),
        (16, Metric::SingleTile),
    ] {
        let goal = goal(side, side);
        let [built, searched] =
            [0, 600_000].map(|effort| length(&random(&goal, 1), &goal, metric, Effort(effort)));
        assert!(4 * searched < 3 * built, "{searched} against {built}");
    }
}

/// The first board of Korf and Felner (2002), whose optimum is 95.
#[test]
fn a_24_puzzle_comes_near_its_optimum() {
    let board = "14 5 9 2 18 8 23 19 12 17 15 0 10 20 4 6 11 21 1 7 24 3 16 22 13"
        .parse()
        .unwrap();
    assert!(length(&board, &goal(5, 5), Metric::SingleTile, Effort(1_000_000)) <= 105);
}

/// The scramble itself is a solution, and so the measure of one, even on a sixteenth of the effort.
#[test]
fn a_light_scramble_is_solved_in_about_its_own_length() {
    for (side, depth) in [(40, 30), (13, 200), (20, 100), (100, 200)] {
        let goal = random(&goal(side, side), 1);
        for board in RandomBoards::scrambled(&goal, depth, 1).take(2) {
            let length = length(&board, &goal, Metric::SingleTile, Effort(1_000_000));
            assert!(2 * length as usize <= 3 * depth, "{length} for {depth}");
        }
    }
}

#[test]
fn trails_are_solved_on_every_shape_and_at_any_effort() {
    for (width, height) in [(3, 17), (30, 3), (4, 60), (8, 7), (25, 14)] {
        for seed in 0..6 {
            let goal = random(&goal(width, height), seed);
            let board = RandomBoards::scrambled(&goal, 10 << seed, seed)
                .next()
                .unwrap();
            let metric = Metric::ALL[seed as usize % 2];
            length(&board, &goal, metric, Effort(5_000 << seed));
        }
    }
}

#[test]
fn a_cancelled_search_still_solves() {
    let (goal, cancel) = (goal(20, 20), Cancel::new());
    cancel.cancel();
    let (board, limits) = (random(&goal, 1), Limits::new().cancel(cancel));
    let (moves, scored) = solve(
        [&board, &goal],
        Metric::SingleTile,
        Effort(u32::MAX.into()),
        &limits,
    );
    assert!(board.is_solved_by(&moves, &goal));
    assert_eq!(scored, 0);
}

#[test]
fn scores_are_updated_exactly() {
    let goal = &goal(9, 8);
    let board = RandomBoards::scrambled(goal, 500, 1).next().unwrap();
    let working = WorkingBoard::new(&board, goal);
    let area = Area::whole(goal.size()).around(working.blank_position(), 30);
    let (window, mut offsets) = Window::new(&working, &area, Scoring::Full);
    let mut blank = window::blank(&offsets);
    for turn in 0..500usize {
        let step = deepen_board::Move::ALL[turn * turn / 7 % 4];
        let Some(cell) = window.neighbour(blank, step) else {
            continue;
        };
        let expected = window.score(&offsets) + window.change(&offsets, blank, cell, step);
        window::slide(&mut offsets, blank, cell, step);
        blank = cell;
        assert_eq!(window.score(&offsets), expected);
    }
}

#[test]
fn a_few_misplaced_tiles_far_from_the_blank_take_few_moves() {
    let goal = goal(30, 30);
    let mut tiles = goal.tiles().to_vec();
    tiles.swap(25, 26);
    tiles.swap(800, 801);
    let board = Board::new(goal.size(), tiles).unwrap();
    // To one pair and back, and six times the 31 steps between them.
    assert!(length(&board, &goal, Metric::SingleTile, Effort(2_000_000)) < 2 * 25 + 6 * 31 + 150);
}

/// A node limit ends it, so that the result does not depend on the machine's speed.
#[test]
fn more_work_shortens_a_solution() {
    for (side, metric) in [
        (5, Metric::SingleTile),
        (6, Metric::MultiTile),
        (15, Metric::SingleTile),
    ] {
        let goal = random(&goal(side, side), 3);
        let board = random(&goal, 4);
        let (first, _) = solve([&board, &goal], metric, Effort(0), &Limits::new());
        let before = metric.length(&first);
        let limits = Limits::new()
            .timeout(Duration::MAX)
            .max_nodes(1_000_000)
            .max_memory(1 << 20);
        let (moves, _) =
            Anytime::new(&board, &goal, metric, first).improve(0, (&limits, true), &|_| ());
        assert!(board.is_solved_by(&moves, &goal));
        assert!(metric.length(&moves) < before);
    }
}
