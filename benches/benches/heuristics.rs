//! Each heuristic on 15-puzzles: from scratch, and updated for one move.

use std::error::Error;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use deepen_benches::{goal, random};
use deepen_board::{Form, Packed64};
use deepen_heuristics::pdb::{Partition, PatternDatabase};
use deepen_heuristics::{LinearConflict, Manhattan, Misplaced, Puzzle};
use deepen_search::{Heuristic, Problem};

/// Enough that the branch predictor cannot learn them.
const BOARDS: usize = 20_000;

fn bench(
    criterion: &mut Criterion,
    name: &str,
    puzzle: &Puzzle<Packed64>,
    heuristic: &impl Heuristic<Puzzle<Packed64>>,
) {
    let states: Vec<_> = random(4, BOARDS)
        .iter()
        .filter_map(Packed64::pack)
        .collect();
    let steps = states.iter().flat_map(|state| {
        puzzle
            .moves(state, None)
            .map(move |step| (heuristic.evaluate(state), state, step))
    });
    let steps: Vec<_> = steps.take(BOARDS).collect();

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(BOARDS as u64));
    group.bench_function("evaluate", |bencher| {
        bencher.iter(|| {
            states
                .iter()
                .for_each(|state| _ = black_box(heuristic.evaluate(state)))
        });
    });
    group.bench_function("update", |bencher| {
        bencher.iter(|| {
            for (parent, state, step) in &steps {
                black_box(heuristic.update(parent, state, step));
            }
        });
    });
}

fn main() -> Result<(), Box<dyn Error>> {
    let criterion = &mut Criterion::default().configure_from_args();
    let puzzle = &Puzzle::new(&goal(4))?;
    let tables = PatternDatabase::build(puzzle.goal(), &Partition::compact(puzzle.goal(), 6)?)?;
    bench(criterion, "misplaced", puzzle, &Misplaced::new(puzzle));
    bench(criterion, "manhattan", puzzle, &Manhattan::new(puzzle));
    bench(
        criterion,
        "linear-conflict",
        puzzle,
        &LinearConflict::new(puzzle),
    );
    bench(criterion, "pdb", puzzle, &tables);
    Ok(())
}
