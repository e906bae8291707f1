//! What the benchmarks share. Every instance comes from one seed, so runs can be compared.

use std::path::Path;
use std::sync::Once;
use std::time::Duration;
use std::{env, fs};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use deepen_board::{Board, Goal, RandomBoards, Size};
use deepen_solver::{Options, Solver, Status};

const SEED: u64 = 1;

/// Whether this is `cargo bench`, and not `cargo test`, which should measure nothing.
pub fn is_benchmarking() -> bool {
    env::args().any(|arg| arg == "--bench")
}

/// The text of the file that was named after `--`, if one was.
///
/// Cargo runs a benchmark in its package, so a relative path is taken from the workspace instead.
pub fn given_file() -> Result<Option<String>, String> {
    let read = |name| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&name);
        fs::read_to_string(path).map_err(|cause| format!("{name}: {cause}"))
    };
    let name = env::args().skip(1).find(|arg| !arg.starts_with('-'));
    name.map(read).transpose()
}

/// The blank-last goal of a square board.
pub fn goal(side: usize) -> Board {
    let size = Size::new(side, side).expect("a valid size");
    Goal::BlankLast
        .board(size)
        .expect("blank-last fits every size")
}

/// Uniformly random solvable boards.
pub fn random(side: usize, count: usize) -> Vec<Board> {
    RandomBoards::uniform(&goal(side), SEED)
        .take(count)
        .collect()
}

/// Boards `moves` random steps from the goal.
pub fn scrambled(side: usize, moves: usize, count: usize) -> Vec<Board> {
    RandomBoards::scrambled(&goal(side), moves, SEED)
        .take(count)
        .collect()
}

/// A group for work that takes milliseconds or more.
pub fn slow_group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3));
    group
}

/// Times `solver` on `boards`, on one thread. A first round builds the tables, and is not timed.
pub fn bench_solver(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    solver: &Solver,
    options: Options,
    boards: &[Board],
) {
    let options = Options {
        parallel: false,
        ..options
    };
    let solve = |board| {
        let report = solver.solve(board, &options).expect("valid options");
        assert_eq!(report.status, Status::Solved);
    };
    group.throughput(Throughput::Elements(boards.len() as u64));
    let first_round = Once::new();
    group.bench_function(name, |bencher| {
        first_round.call_once(|| boards.iter().for_each(solve));
        bencher.iter(|| boards.iter().for_each(solve))
    });
}
