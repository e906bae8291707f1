//! The vector kernel, on each instruction set that the processor has.

use criterion::Criterion;
use deepen_benches::{bench_solver, random, scrambled, slow_group};
use deepen_solver::{Config, Heuristic, Options, Simd, Solver};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, heuristic, boards) in [
        (
            "kernel 4x4 manhattan",
            Heuristic::Manhattan,
            scrambled(4, 60, 20),
        ),
        ("kernel 4x4 pdb", Heuristic::Pdb, random(4, 20)),
        ("kernel 5x5 pdb", Heuristic::Pdb, scrambled(5, 80, 10)),
    ] {
        let mut group = slow_group(&mut criterion, name);
        for simd in Simd::available() {
            let solver = Solver::new(Config {
                simd: Some(simd),
                ..Config::default()
            });
            let options = Options {
                heuristic: heuristic.clone(),
                ..Options::default()
            };
            bench_solver(&mut group, simd.name(), &solver, options, &boards);
        }
    }
}
