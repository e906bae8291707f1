//! Misplaced tiles, Manhattan and linear conflict, against breadth-first search and published counts.

use std::collections::{HashSet, VecDeque};

use deepen_board::{Board, Form, Goal, Packed64, Packed128, RandomBoards, Size, Unpacked};
use deepen_heuristics::{LinearConflict, Manhattan, Misplaced, Puzzle, PuzzleError};
use deepen_search::{Heuristic, Problem, Search};
use proptest::prelude::*;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn goal(goal: &Goal, size: &str) -> Board {
    goal.board(size.parse().unwrap()).unwrap()
}

/// Every solvable board and its distance, found without `Puzzle`.
fn distances(goal: &Board) -> impl Iterator<Item = (Board, u32)> {
    let mut seen = HashSet::from([Packed64::pack(goal)]);
    let mut open = VecDeque::from([(goal.clone(), 0)]);
    std::iter::from_fn(move || {
        let (board, distance) = open.pop_front()?;
        let children = board
            .legal_moves()
            .map(|step| board.replay(&[step]).unwrap());
        open.extend(
            children
                .filter(|child| seen.insert(Packed64::pack(child)))
                .map(|child| (child, distance + 1)),
        );
        Some((board, distance))
    })
}

/// The estimate of `state`, once its updates have been checked against fresh estimates.
fn checked<P: Problem<Cost = u32>>(
    puzzle: &P,
    heuristic: &impl Heuristic<P>,
    state: &P::State,
) -> u32 {
    let parent = heuristic.evaluate(state);
    for step in puzzle.moves(state, None) {
        let mut child = state.clone();
        puzzle.make(&mut child, &step);
        let updated = heuristic.update(&parent, state, &step).unwrap();
        assert_eq!(updated.cost, heuristic.evaluate(&child).cost);
    }
    parent.cost
}

fn estimates<F: Form>(puzzle: &Puzzle<F>, board: &Board) -> [u32; 3] {
    let state = puzzle.state(board).unwrap();
    [
        checked(puzzle, &Misplaced::new(puzzle), &state),
        checked(puzzle, &Manhattan::new(puzzle), &state),
        checked(puzzle, &LinearConflict::new(puzzle), &state),
    ]
}

#[test]
fn each_is_admissible_and_incremental_on_every_small_board() {
    for size in ["3x3", "2x3", "3x2", "2x4", "5x1"] {
        for name in &Goal::NAMED {
            let puzzle = Puzzle::<Packed64>::new(&goal(name, size)).unwrap();
            for (board, distance) in distances(puzzle.goal()) {
                let [misplaced, manhattan, conflict] = estimates(&puzzle, &board);
                assert!(
                    [misplaced, manhattan, conflict, distance].is_sorted(),
                    "{board} to {name}"
                );
            }
        }
    }
}

#[test]
fn ida_finds_the_breadth_first_distance() {
    for (size, stride) in [("3x3", 499), ("2x3", 1), ("3x2", 1), ("2x4", 97)] {
        for name in &Goal::NAMED {
            let puzzle = Puzzle::<Packed128>::new(&goal(name, size)).unwrap();
            for (board, distance) in distances(puzzle.goal()).step_by(stride) {
                let search = Search::tree(&puzzle, puzzle.state(&board).unwrap());
                let solution = search
                    .heuristic(LinearConflict::new(&puzzle))
                    .ida()
                    .unwrap()
                    .solution
                    .unwrap();
                assert_eq!(solution.cost, distance);
                assert!(board.is_solved_by(&solution.moves, puzzle.goal()));
            }
        }
    }
}

#[test]
fn conflicts_are_not_counted_by_pairs() {
    let puzzle = Puzzle::<Packed64>::new(&goal(&Goal::BlankLast, "3x3")).unwrap();
    assert_eq!(estimates(&puzzle, &board("3 8 1/6 5 4/0 2 7"))[2], 24);
}

/// Boards 12, 55 and 79 of Korf (1985).
#[test]
fn manhattan_generates_korfs_node_counts() {
    let puzzle = Puzzle::<Packed64>::new(&goal(&Goal::BlankFirst, "4x4")).unwrap();
    for (tiles, length, generated) in [
        ("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", 45, 546_344),
        ("13 8 14 3 9 1 0 7 15 5 4 10 12 2 6 11", 41, 927_212),
        ("0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15", 42, 540_860),
    ] {
        let search = Search::tree(&puzzle, puzzle.state(&board(tiles)).unwrap());
        let outcome = search.heuristic(Manhattan::new(&puzzle)).ida().unwrap();
        assert_eq!(outcome.solution.unwrap().cost, length);
        assert_eq!(outcome.stats.counts.generated, generated);
    }
}

#[test]
fn weighted_heuristics_keep_the_cheapest_cost() {
    let goal = goal(&Goal::Snail, "3x2");
    let puzzle = Puzzle::<Packed64, _>::weighted(&goal, |tile| 1.0 / f64::from(tile)).unwrap();
    for (board, _) in distances(&goal).step_by(7) {
        let search = || Search::graph(&puzzle, puzzle.state(&board).unwrap());
        let [blind, misplaced, manhattan] = [
            search().astar(),
            search().heuristic(Misplaced::new(&puzzle)).astar(),
            search().heuristic(Manhattan::new(&puzzle)).astar(),
        ]
        .map(|outcome| outcome.unwrap().solution.unwrap().cost);
        assert!(
            (blind - misplaced).abs() < 1e-9 && (blind - manhattan).abs() < 1e-9,
            "{board}"
        );
    }
}

#[test]
fn unfit_boards_and_costs_are_refused() {
    let large = goal(&Goal::BlankLast, "5x5");
    assert!(matches!(
        Puzzle::<Packed64>::new(&large),
        Err(PuzzleError::Form(..))
    ));
    assert!(matches!(
        Puzzle::<Unpacked, _>::weighted(&large, |_| f64::NAN),
        Err(PuzzleError::Cost(1))
    ));
    let puzzle = Puzzle::<Packed64>::new(&board("1 2/3 0")).unwrap();
    assert_eq!(
        puzzle.state(&board("2 1/3 0")),
        Err(PuzzleError::Unsolvable)
    );
    assert!(matches!(puzzle.state(&large), Err(PuzzleError::Size(..))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_is_bounded_by_a_scramble_at_any_size(width in 2..=100usize, height in 1..=100usize, depth in 0..3000usize, seed: u64) {
        let named = Goal::BlankLast.board(Size::new(width, height)?)?;
        let goal = RandomBoards::uniform(&named, seed).next().unwrap();
        let board = RandomBoards::scrambled(&goal, depth, seed).next().unwrap();
        let [misplaced, manhattan, conflict] = estimates(&Puzzle::<Unpacked>::new(&goal)?, &board);
        prop_assert!([misplaced, manhattan, conflict, depth as u32].is_sorted());
    }
}
