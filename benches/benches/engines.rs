//! Each engine on the same 8-puzzles, and the informed ones on harder boards too.

use criterion::Criterion;
use deepen_benches::{bench_solver, scrambled, slow_group};
use deepen_solver::{Engine, Heuristic, Options, Solver};

const SHORT_WALK: u32 = 18;

fn options(engine: Engine) -> Options {
    let max_depth = (engine == Engine::Dls).then_some(SHORT_WALK);
    Options {
        engine,
        max_depth,
        heuristic: Heuristic::Manhattan,
        ..Options::default()
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let solver = Solver::default();

    let mut group = slow_group(&mut criterion, "engines 3x3");
    let boards = scrambled(3, SHORT_WALK as usize, 20);
    for &engine in Engine::ALL {
        bench_solver(&mut group, engine.name(), &solver, options(engine), &boards);
    }
    group.finish();

    let mut group = slow_group(&mut criterion, "engines 4x4");
    let boards = scrambled(4, 44, 20);
    for &engine in Engine::ALL.iter().filter(|engine| engine.is_informed()) {
        bench_solver(&mut group, engine.name(), &solver, options(engine), &boards);
    }
}
