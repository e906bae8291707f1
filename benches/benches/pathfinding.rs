//! `deepen-search` against the `pathfinding` crate, given the same closures.
//!
//!     cargo bench -p deepen-benches --bench pathfinding [-- FILE]
//!
//! FILE holds 15-puzzles for the IDA* rows, goal blank-first; the default is seeded scrambles.
//! A row can take a minute, so it is not sampled: a short one is the best of five runs.

use std::error::Error;
use std::time::Instant;

use deepen_benches::{given_file, is_benchmarking};
use deepen_board::{Board, Goal, Packed64, RandomBoards, Reader};
use deepen_heuristics::{Manhattan, Puzzle};
use deepen_search::{Outcome, Search};
use pathfinding::prelude as peer;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

fn main() -> Result<(), Box<dyn Error>> {
    if !is_benchmarking() {
        return Ok(());
    }
    let goal = Goal::BlankFirst.board("4x4".parse()?)?;
    let boards = match given_file()? {
        Some(text) => Reader::new(text.as_bytes())
            .map(|instance| instance.map(|instance| instance.board))
            .collect::<Result<_, _>>()?,
        None => RandomBoards::scrambled(&goal, 60, 1)
            .take(30)
            .collect::<Vec<_>>(),
    };
    println!(
        "{:24} {:>12} {:>12} {:>8}",
        "", "pathfinding", "deepen", "ratio"
    );
    idastar(&goal, &boards)?;
    iddfs(
        &RandomBoards::scrambled(&goal, 18, 2)
            .take(10)
            .collect::<Vec<_>>(),
    );
    grids();
    pancakes();
    Ok(())
}

/// The seconds that `solve` takes over all the `inputs`, and the costs that it finds.
fn time<T>(inputs: &[T], solve: impl Fn(&T) -> Option<u32>) -> (f64, Vec<Option<u32>>) {
    let run = || {
        let start = Instant::now();
        let costs = inputs.iter().map(&solve).collect();
        (start.elapsed().as_secs_f64(), costs)
    };
    let (first, costs) = run();
    let repeats = if first < 1.0 { 4 } else { 0 };
    ((0..repeats).map(|_| run().0).fold(first, f64::min), costs)
}

fn row(name: &str, theirs: &(f64, Vec<Option<u32>>), ours: &(f64, Vec<Option<u32>>)) {
    assert_eq!(theirs.1, ours.1, "{name}: the costs differ");
    println!(
        "{name:24} {:10.3} s {:10.3} s {:7.1}x",
        theirs.0,
        ours.0,
        theirs.0 / ours.0
    );
}

fn cost<M>(answer: Result<Outcome<M, u32>, deepen_search::Error>) -> Option<u32> {
    answer
        .expect("the costs are valid")
        .solution
        .map(|solution| solution.cost)
}

/// A 15-puzzle as a newcomer would write it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tiles {
    cells: [u8; 16],
    blank: u8,
}

impl Tiles {
    fn new(board: &Board) -> Self {
        Self {
            cells: std::array::from_fn(|cell| board.tiles()[cell] as u8),
            blank: board.blank() as u8,
        }
    }

    fn successors(&self) -> impl Iterator<Item = (Self, u32)> + use<> {
        let (from, blank) = (*self, self.blank);
        let steps = [
            (blank > 3, -4),
            (blank % 4 > 0, -1),
            (blank % 4 < 3, 1),
            (blank < 12, 4),
        ];
        steps
            .into_iter()
            .filter(|&(legal, _)| legal)
            .map(move |(_, offset)| {
                let mut next = Self {
                    blank: blank.wrapping_add_signed(offset),
                    ..from
                };
                next.cells.swap(blank.into(), next.blank.into());
                (next, 1)
            })
    }

    fn manhattan(&self) -> u32 {
        let distance = |(cell, &tile): (u8, &u8)| match tile {
            0 => 0,
            _ => u32::from((cell / 4).abs_diff(tile / 4) + (cell % 4).abs_diff(tile % 4)),
        };
        (0..).zip(&self.cells).map(distance).sum()
    }

    fn is_goal(&self) -> bool {
        self.cells == std::array::from_fn(|cell| cell as u8)
    }
}

fn idastar(goal: &Board, boards: &[Board]) -> Result<(), Box<dyn Error>> {
    let puzzle = Puzzle::<Packed64>::new(goal)?;
    let manhattan = Manhattan::new(&puzzle);
    let packed = boards
        .iter()
        .map(|board| puzzle.state(board))
        .collect::<Result<Vec<_>, _>>()?;
    let starts: Vec<_> = boards.iter().map(Tiles::new).collect();

    let theirs = time(&starts, |start| {
        peer::idastar(start, Tiles::successors, Tiles::manhattan, Tiles::is_goal)
            .map(|(_, cost)| cost)
    });
    let closures = time(&starts, |&start| {
        cost(Search::new(start, Tiles::successors, Tiles::manhattan, Tiles::is_goal).ida())
    });
    row("IDA*, closures", &theirs, &closures);
    let traits = time(&packed, |&start| {
        cost(Search::tree(&puzzle, start).heuristic(&manhattan).ida())
    });
    row("IDA*, traits", &theirs, &traits);
    Ok(())
}

fn iddfs(boards: &[Board]) {
    let starts: Vec<_> = boards.iter().map(Tiles::new).collect();
    let theirs = time(&starts, |&start| {
        let successors = |tiles: &Tiles| tiles.successors().map(|(next, _)| next);
        peer::iddfs(start, successors, Tiles::is_goal).map(|path| path.len() as u32 - 1)
    });
    let ours = time(&starts, |&start| {
        cost(Search::new(start, Tiles::successors, |_| 0, Tiles::is_goal).iddfs())
    });
    row("IDDFS, closures", &theirs, &ours);
}

/// A* on states that live on the heap: stacks of 20 pancakes, with the plate last.
fn pancakes() {
    let flips = |stack: &Vec<u8>| {
        let flip = |top| {
            let mut next = stack.clone();
            next[..top].reverse();
            (next, 1)
        };
        Vec::from_iter((2..stack.len()).map(flip))
    };
    let is_gap = |pair: &[u8]| u32::from(pair[0].abs_diff(pair[1]) > 1);
    let gaps = |stack: &Vec<u8>| stack.windows(2).map(is_gap).sum();
    let is_goal = |stack: &Vec<u8>| stack.is_sorted();

    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let mut stacks = vec![Vec::from_iter(0..=20); 100];
    stacks
        .iter_mut()
        .for_each(|stack| stack[..20].shuffle(&mut rng));
    let theirs = time(&stacks, |stack| {
        peer::astar(stack, flips, gaps, is_goal).map(|(_, cost)| cost)
    });
    let ours = time(&stacks, |stack| {
        cost(Search::new(stack.clone(), flips, gaps, is_goal).astar())
    });
    row("A*, pancakes", &theirs, &ours);
}

const SIDE: i32 = 256;
type Cell = (i32, i32);

const STRAIGHT: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONAL: [Cell; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Random queries on a grid with a fifth of its cells walled off, in eight directions as in a game
/// and in four, and on one whose cells cost 1 to 9 to enter.
fn grids() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut cell = || (rng.random_range(0..SIDE), rng.random_range(0..SIDE));
    let queries: Vec<_> = (0..100).map(|_| (cell(), cell())).collect();
    let hills: Vec<_> = (0..SIDE * SIDE)
        .map(|_| Some(rng.random_range(1..10)))
        .collect();
    let walls: Vec<_> = (0..SIDE * SIDE)
        .map(|_| rng.random_bool(0.8).then_some(1))
        .collect();

    let four = STRAIGHT.map(|step| (step, 1));
    let eight = [
        STRAIGHT.map(|step| (step, 1000)),
        DIAGONAL.map(|step| (step, 1414)),
    ]
    .concat();
    let octile = |dx: u32, dy: u32| 1000 * dx.max(dy) + 414 * dx.min(dy);
    grid("8-way walls", &walls, &eight, octile, &queries);
    grid("4-way walls", &walls, &four, |dx, dy| dx + dy, &queries);
    grid("4-way hills", &hills, &four, |dx, dy| dx + dy, &queries);
}

fn grid(
    name: &str,
    tolls: &[Option<u32>],
    steps: &[(Cell, u32)],
    metric: impl Fn(u32, u32) -> u32 + Copy,
    queries: &[(Cell, Cell)],
) {
    let successors = |&(x, y): &Cell| {
        steps.iter().filter_map(move |&((dx, dy), length)| {
            let (x, y) = (x + dx, y + dy);
            let inside = (0..SIDE).contains(&x) && (0..SIDE).contains(&y);
            let toll = inside.then(|| tolls[(y * SIDE + x) as usize])??;
            Some(((x, y), length * toll))
        })
    };
    let distance = |to: Cell| move |&(x, y): &Cell| metric(x.abs_diff(to.0), y.abs_diff(to.1));
    let is = |to: Cell| move |&cell: &Cell| cell == to;
    let search = |&(from, to): &(Cell, Cell)| Search::new(from, successors, distance(to), is(to));

    let theirs = time(queries, |&(from, to)| {
        peer::fringe(&from, successors, distance(to), is(to)).map(|(_, cost)| cost)
    });
    row(
        &format!("fringe, {name}"),
        &theirs,
        &time(queries, |query| cost(search(query).fringe())),
    );
    let theirs = time(queries, |&(from, to)| {
        peer::astar(&from, successors, distance(to), is(to)).map(|(_, cost)| cost)
    });
    row(
        &format!("A*, {name}"),
        &theirs,
        &time(queries, |query| cost(search(query).astar())),
    );
}
