//! The solver against plain backtracking.

use deepen_search::{Limits, Stop};
use deepen_sudoku::{Grid, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Arto Inkala's puzzle of 2012, and its published solution.
const HARD: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
const SOLVED: &str =
    "812753649943682175675491283154237896369845721287169534521974368438526917796318452";

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn fits(cells: &[u8; 81], cell: usize, digit: u8) -> bool {
    let (row, column) = (cell / 9, cell % 9);
    let in_box = |i: usize| (row / 3 * 3 + i / 3) * 9 + column / 3 * 3 + i % 3;
    (0..9).all(|i| ![cells[row * 9 + i], cells[i * 9 + column], cells[in_box(i)]].contains(&digit))
}

fn backtrack(mut cells: [u8; 81]) -> u64 {
    let Some(cell) = cells.iter().position(|&digit| digit == 0) else {
        return 1;
    };
    let digits: Vec<u8> = (1..=9).filter(|&digit| fits(&cells, cell, digit)).collect();
    let mut solutions = 0;
    for digit in digits {
        cells[cell] = digit;
        solutions += backtrack(cells);
    }
    solutions
}

fn completes(solution: &Grid, puzzle: &Grid) -> bool {
    let keeps = |(&digit, &clue): (&u8, &u8)| digit != 0 && (clue == 0 || clue == digit);
    Grid::new(*solution.cells()).is_ok() && solution.cells().iter().zip(puzzle.cells()).all(keeps)
}

/// Each way to give `puzzle` one more clue from `SOLVED`.
fn with_one_more_clue(puzzle: Grid) -> impl Iterator<Item = Grid> {
    (0..81)
        .filter(move |&cell| puzzle.cells()[cell] == 0)
        .map(move |cell| {
            let mut cells = *puzzle.cells();
            cells[cell] = grid(SOLVED).cells()[cell];
            Grid::new(cells).unwrap()
        })
}

#[test]
fn a_hard_puzzle_has_its_published_solution() {
    let answer = Solver::new().solve(&grid(HARD));
    assert_eq!(
        (answer.solution, answer.solutions, answer.unique),
        (Some(grid(SOLVED)), 1, Some(true))
    );
}

#[test]
fn every_instruction_set_gives_the_same_answer() {
    let names = ["scalar", "neon", "avx2", "avx512"];
    let solvers = names
        .iter()
        .filter_map(|name| Solver::new().instruction_set(name));
    let answers: Vec<_> = solvers.map(|solver| solver.solve(&grid(HARD))).collect();
    assert_eq!(
        answers,
        vec![Solver::new().solve(&grid(HARD)); answers.len().max(1)]
    );
}

#[test]
fn stopping_at_the_first_solution_does_not_claim_uniqueness() {
    let answer = Solver::new().solve_up_to(&grid(HARD), 1);
    assert_eq!(
        (answer.solution, answer.unique, answer.stop),
        (Some(grid(SOLVED)), None, None)
    );
}

#[test]
fn the_empty_grid_has_many_solutions_and_no_rating() {
    let empty = Grid::new([0; 81]).unwrap();
    let answer = Solver::new().solve(&empty);
    assert_eq!((answer.solutions, answer.unique), (2, Some(false)));
    assert!(completes(&answer.solution.unwrap(), &empty));
    assert_eq!(Solver::new().rate(&empty), Ok(None));
}

#[test]
fn a_large_count_is_the_sum_over_a_cells_digits() {
    let mut cells = *grid(HARD).cells();
    cells[0] = 0;
    cells[11] = 0;
    let with_digit = |digit| {
        let puzzle = Grid::new(std::array::from_fn(|cell| {
            if cell == 0 { digit } else { cells[cell] }
        }));
        puzzle.map_or(0, |puzzle| {
            Solver::new().solve_up_to(&puzzle, u64::MAX).solutions
        })
    };
    let answer = Solver::new().count(&Grid::new(cells).unwrap());
    assert!(answer.solutions > 5000, "{}", answer.solutions);
    assert_eq!(
        (answer.solutions, answer.stop),
        ((1..=9).map(with_digit).sum(), None)
    );
}

#[test]
fn a_limit_is_reported_as_a_limit() {
    let solver = Solver::new().limits(Limits::new().max_nodes(3));
    let answer = solver.solve(&grid(HARD));
    assert_eq!((answer.stop, answer.unique), (Some(Stop::Nodes), None));
    assert_eq!(solver.rate(&grid(HARD)), Err(Stop::Nodes));
    let partial = solver
        .limits(Limits::new().max_nodes(1000))
        .count(&Grid::new([0; 81]).unwrap());
    assert!(partial.solutions > 1 && partial.stop == Some(Stop::Nodes));
}

#[test]
fn the_best_extra_clue_lowers_the_rating_by_exactly_one() {
    let rate = |puzzle: &Grid| Solver::new().rate(puzzle).unwrap().unwrap();
    let mut puzzle = grid(HARD);
    assert!(rate(&puzzle) >= 2);
    for expected in (0..rate(&puzzle)).rev() {
        puzzle = with_one_more_clue(puzzle).min_by_key(rate).unwrap();
        assert_eq!(rate(&puzzle), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Random clues from a solution, and perhaps a wrong one, give none, one or many solutions.
    #[test]
    fn counts_agree_with_backtracking(
        order in Just(Vec::from_iter(0..81usize)).prop_shuffle(),
        clues in 29..50usize,
        extra in 1..=9u8,
    ) {
        let mut cells = *grid(SOLVED).cells();
        order[clues..].iter().for_each(|&cell| cells[cell] = 0);
        if fits(&cells, order[80], extra) {
            cells[order[80]] = extra;
        }
        let (puzzle, expected) = (Grid::new(cells).unwrap(), backtrack(cells));
        prop_assert_eq!(Solver::new().count(&puzzle).solutions, expected);
        let answer = Solver::new().solve(&puzzle);
        prop_assert_eq!(answer.unique, (expected > 0).then_some(expected == 1));
        prop_assert_eq!(answer.solution.map(|solution| completes(&solution, &puzzle)), (expected > 0).then_some(true));
    }
}
