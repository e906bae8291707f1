//! What the batch runner and the suite add to a plain loop.

use std::convert::Infallible;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use deepen_benches::{random, slow_group};
use deepen_solver::{Context, Goal, Options, Solver};
use deepen_suite::{Batch, Contender, Set, Suite};
use rayon::ThreadPoolBuilder;

const BOARDS: usize = 100_000;

fn batch<T: Sync, R: Send>(items: &[T], work: impl Fn(&T, usize) -> R + Sync) {
    let deliver = |done| Ok::<_, Infallible>(_ = black_box(done));
    let Ok(()) = Batch::new().run(items, |item, place| work(item, place.waiting), deliver);
}

fn main() -> Result<(), rayon::ThreadPoolBuildError> {
    let mut criterion = Criterion::default().configure_from_args();
    let (solver, options, boards) = (Solver::default(), Options::default(), random(3, BOARDS));
    let solve = |board: &_, waiting| {
        let context = Context {
            waiting,
            ..Context::default()
        };
        solver
            .solve_with(board, &options, context)
            .expect("valid options")
    };
    let suite = Suite::new([Contender::built_in(&solver, options.clone())]);
    let set = Set::list(boards.clone(), Goal::BlankLast);

    let mut group = slow_group(&mut criterion, "100,000 8-puzzles");
    group.throughput(Throughput::Elements(BOARDS as u64));
    group.bench_function("plain loop", |bencher| {
        bencher.iter(|| {
            boards
                .iter()
                .for_each(|board| _ = black_box(solve(board, BOARDS)))
        });
    });
    for (threads, name) in [(1, "one thread"), (0, "all threads")] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        group.bench_function(format!("batch, {name}"), |bencher| {
            bencher.iter(|| pool.install(|| batch(&boards, solve)));
        });
        group.bench_function(format!("batch without work, {name}"), |bencher| {
            bencher.iter(|| pool.install(|| batch(&boards, |_, waiting| waiting)));
        });
        group.bench_function(format!("suite, {name}"), |bencher| {
            bencher.iter(|| pool.install(|| suite.score(&set).expect("right answers")));
        });
    }
    Ok(())
}
