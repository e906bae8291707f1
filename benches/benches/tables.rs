//! Building pattern databases in memory, on all cores.

use criterion::Criterion;
use deepen_benches::{goal, slow_group};
use deepen_heuristics::pdb::{Error, Partition, PatternDatabase};

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = slow_group(&mut criterion, "build tables");
    for (side, most_tiles) in [(3, 4), (4, 5), (4, 6), (4, 7), (5, 5), (5, 6)] {
        let goal = goal(side);
        let partition = Partition::compact(&goal, most_tiles)?;
        group.bench_function(format!("{side}x{side}, {most_tiles} tiles"), |bencher| {
            bencher.iter(|| PatternDatabase::build(&goal, &partition).expect("enough memory"));
        });
    }
    Ok(())
}
