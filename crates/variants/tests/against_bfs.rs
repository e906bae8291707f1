//! Every variant against a breadth-first search that knows nothing of the solver.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use deepen_board::Size;
use deepen_search::Status;
use deepen_search::engine::Want;
use deepen_tables::{CacheDir, Store};
use deepen_variants::{Costs, Goal, Layout, Options, Puzzle, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A board, with a byte for each cell as it is written.
type Cells = Vec<u8>;

/// The boards that one move leads to, with its cost. With weights, tile `t` costs `t`.
fn successors(board: &Cells, width: usize, costs: &Costs) -> Vec<(Cells, u32)> {
    let (blank, mut found) = (board.iter().position(|&it| it == b'0').unwrap(), Vec::new());
    for (dx, dy) in [(0, -1), (-1, 0), (1, 0), (0, 1)] {
        let (mut next, mut at) = (board.clone(), blank);
        while let Some(x) = (at % width).checked_add_signed(dx).filter(|&x| x < width)
            && let Some(y) = (at / width).checked_add_signed(dy)
            && let Some(&tile) = next.get(y * width + x).filter(|&&it| it != b'@')
        {
            next.swap(at, y * width + x);
            at = y * width + x;
            let is_weighted = matches!(costs, Costs::Weights(_));
            found.push((
                next.clone(),
                if is_weighted { tile - b'0' } else { 1 }.into(),
            ));
            if *costs != Costs::Slides {
                break;
            }
        }
    }
    found
}

/// The least cost of reaching the goal, and the number of ways at that cost.
fn exhaustive(board: &Cells, goal: &Cells, width: usize, costs: &Costs) -> Option<(u32, u64)> {
    let mut best = HashMap::from([(board.clone(), (0, 1))]);
    let (mut open, mut answer) = (BinaryHeap::from([Reverse((0, board.clone()))]), None);
    while let Some(Reverse((cost, board))) = open.pop() {
        let (least, ways) = best[&board];
        if answer.is_some_and(|(optimum, _)| cost > optimum) {
            break;
        } else if cost > least {
            continue;
        } else if board.iter().zip(goal).all(|(a, b)| a == b || *b == b'?') {
            answer.get_or_insert((cost, 0)).1 += ways;
            continue;
        }
        for (next, step) in successors(&board, width, costs) {
            let known = best.entry(next.clone()).or_insert((u32::MAX, 0));
            if cost + step < known.0 {
                *known = (cost + step, 0);
                open.push(Reverse((cost + step, next)));
            }
            known.1 += if cost + step == known.0 { ways } else { 0 };
        }
    }
    answer
}

fn layout(cells: &Cells, width: usize) -> Layout {
    let cells = cells
        .iter()
        .map(|&it| char::from(it).to_string().parse().unwrap());
    Layout::new(
        Size::new(width, cells.len() / width).unwrap(),
        cells.collect(),
    )
    .unwrap()
}

fn all_costs() -> [Costs; 3] {
    [
        Costs::Steps,
        Costs::Slides,
        Costs::Weights("t".parse().unwrap()),
    ]
}

fn compare(solver: &Solver, (board, goal, width): &(Cells, Cells, usize), options: &Options<'_>) {
    let puzzle = Puzzle::new(layout(board, *width), &Goal::Drawn(layout(goal, *width))).unwrap();
    let case = format!(
        "{} to {}, {:?}",
        puzzle.board(),
        puzzle.goal(),
        options.costs
    );
    let expected = exhaustive(board, goal, *width, &options.costs);
    assert_eq!(puzzle.is_solvable(), expected.is_some(), "{case}");
    let report = solver.solve(&puzzle, options).unwrap();
    let Some((optimum, ways)) = expected else {
        return assert_eq!(report.status, Status::Exhausted, "{case}");
    };
    let (solution, optimum) = (report.solution.unwrap(), f64::from(optimum));
    assert_eq!(report.status, Status::Solved, "{case}");
    if let Some(share) = options.within {
        assert!(report.lower_bound <= optimum, "{case}");
        assert!(
            solution.cost <= report.lower_bound * (1.0 + share) + 1e-6,
            "{case}"
        );
        return assert!(!solution.optimal || solution.cost == optimum, "{case}");
    }
    assert_eq!((solution.cost, solution.optimal), (optimum, true), "{case}");
    match options.want {
        Want::First => {}
        Want::Count => assert_eq!(report.count, ways, "{case}"),
        Want::All => assert_eq!(report.all.len() as u64, ways, "{case}"),
    }
}

/// A board, a goal and their width: any walls, up to `labels` kinds of tile, and any cells left open.
fn puzzles(
    sizes: &'static [(usize, usize)],
    labels: u8,
) -> impl Strategy<Value = (Cells, Cells, usize)> {
    let parts = (prop::sample::select(sizes), 1..=labels, 0.0..0.3, 0.0..0.6);
    parts.prop_flat_map(|((width, height), labels, walls, open)| {
        let cell = (prop::bool::weighted(walls), prop::bool::weighted(open));
        let order = || Just(Vec::from_iter(0..width * height)).prop_shuffle();
        let cells = prop::collection::vec(cell, width * height);
        (cells, order(), order()).prop_map(move |(mut cells, first, second)| {
            cells[first[0]].0 = false;
            let fill = |order: &[usize]| {
                let mut board = vec![b'@'; cells.len()];
                for (nth, &cell) in (0..).zip(order.iter().filter(|&&cell| !cells[cell].0)) {
                    board[cell] = if nth == 0 { b'0' } else { b'1' + nth % labels };
                }
                board
            };
            let hide = |(cell, &(is_wall, is_open)): (u8, &(bool, bool))| {
                if is_open && !is_wall { b'?' } else { cell }
            };
            let goal = fill(&second).into_iter().zip(&cells).map(hide).collect();
            (fill(&first), goal, width)
        })
    })
}

fn solver() -> Solver {
    Solver::new(Store::new(CacheDir::None))
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn small_boards(puzzle in puzzles(&[(2, 2), (3, 2), (2, 3), (5, 1), (1, 4), (4, 2)], 8)) {
        for costs in all_costs() {
            compare(&solver(), &puzzle, &Options { costs, want: Want::Count, ..Options::default() });
        }
    }
}

proptest! {
    #![proptest_config(config(30))]

    /// So many puzzles are said to be waiting that tables pay at once.
    #[test]
    fn with_tables(puzzle in prop_oneof![puzzles(&[(3, 3)], 6), puzzles(&[(4, 3), (3, 4), (5, 2)], 2)]) {
        let solver = solver();
        for costs in all_costs() {
            for (want, within) in [(Want::First, None), (Want::All, None), (Want::First, Some(0.3))] {
                let (costs, waiting) = (costs.clone(), 1000);
                compare(&solver, &puzzle, &Options { costs, want, within, waiting, ..Options::default() });
            }
        }
    }
}

/// Steps to the next arrangement in dictionary order, if there is one.
fn advance(cells: &mut [u8]) -> bool {
    let Some(at) = cells.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    let larger = cells.iter().rposition(|&cell| cell > cells[at]).unwrap();
    cells.swap(at, larger);
    cells[at + 1..].reverse();
    true
}

#[test]
fn every_board_of_some_goals() {
    let solver = solver();
    let goals = [
        ("012345", "12????", 3),
        ("012345", "1234??", 3),
        ("012345", "1234?0", 2),
        ("011223", "123120", 3),
        ("011122", "1?2??0", 2),
        ("01234", "12@340", 3),
        // Two rings that share one cell.
        ("0112223", "12@203@12", 3),
    ];
    for (tiles, goal, width) in goals {
        let (mut tiles, goal) = (tiles.as_bytes().to_vec(), goal.as_bytes().to_vec());
        loop {
            let mut rest = tiles.iter();
            let fill = |&cell: &u8| {
                if cell == b'@' {
                    cell
                } else {
                    *rest.next().unwrap()
                }
            };
            let puzzle = (goal.iter().map(fill).collect(), goal.clone(), width);
            for costs in [Costs::Steps, Costs::Slides] {
                compare(
                    &solver,
                    &puzzle,
                    &Options {
                        costs,
                        ..Options::default()
                    },
                );
            }
            if !advance(&mut tiles) {
                break;
            }
        }
    }
}

#[test]
fn a_list_of_solutions_keeps_within_the_memory_cap() {
    let [board, goal] = [
        "01111/11111/11111/11111/11111/11111/11112",
        "21111/11111/11111/11111/11111/11111/11110",
    ];
    let puzzle = Puzzle::new(board.parse().unwrap(), &Goal::Drawn(goal.parse().unwrap()));
    let options = Options {
        want: Want::All,
        ..Options::default()
    };
    let solver = Solver::new(Store::new(CacheDir::None).with_memory(Some(1 << 20)));
    let report = solver.solve(&puzzle.unwrap(), &options).unwrap();
    assert_eq!(report.status, Status::Stopped(deepen_search::Stop::Memory));
    assert!(report.all.len() < 10_000);
}
