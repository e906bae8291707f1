//! What real-valued costs do to IDA*: nodes when tile t costs 1 + 1/(1+t), against unit costs.
//!
//!     cargo bench -p deepen-benches --bench real_costs [-- FILE]
//!
//! Each line of FILE is a 15-puzzle (goal blank-first), a tab and its optimal real cost; the ten
//! cheapest are solved and checked. The default is ten seeded scrambles.

use std::error::Error;

use deepen_benches::{given_file, is_benchmarking};
use deepen_board::{Board, Goal, Packed64, RandomBoards};
use deepen_heuristics::{Manhattan, Puzzle};
use deepen_search::Search;

const BOARDS: usize = 10;

/// A board, and its optimal real cost if that is known.
type Instance = (Board, Option<f64>);

fn main() -> Result<(), Box<dyn Error>> {
    if !is_benchmarking() {
        return Ok(());
    }
    let goal = Goal::BlankFirst.board("4x4".parse()?)?;
    let instances = match given_file()? {
        Some(text) => cheapest(&text)?,
        None => RandomBoards::scrambled(&goal, 60, 1)
            .take(BOARDS)
            .map(|board| (board, None))
            .collect(),
    };
    compare(&goal, &instances)
}

fn cheapest(text: &str) -> Result<Vec<Instance>, Box<dyn Error>> {
    let mut listed: Vec<(Board, f64)> = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (board, cost) = line.split_once('\t').ok_or("a line has no cost")?;
        listed.push((board.parse()?, cost.parse()?));
    }
    listed.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(listed
        .into_iter()
        .take(BOARDS)
        .map(|(board, cost)| (board, Some(cost)))
        .collect())
}

fn compare(goal: &Board, instances: &[Instance]) -> Result<(), Box<dyn Error>> {
    let unit = Puzzle::<Packed64>::new(goal)?;
    let real = Puzzle::<Packed64, _>::weighted(goal, |tile| 1.0 + 1.0 / (1.0 + f64::from(tile)))?;
    let (mut unit_total, mut real_total) = (0, 0);
    println!(
        "{:>10} {:>12} {:>12} {:>7}",
        "cost", "unit nodes", "real nodes", "passes"
    );
    for (board, listed) in instances {
        let start = unit.state(board)?;
        let unit_nodes = Search::tree(&unit, start)
            .heuristic(Manhattan::new(&unit))
            .ida()?
            .stats
            .counts
            .generated;
        let outcome = Search::tree(&real, start)
            .heuristic(Manhattan::new(&real))
            .ida()?;
        let (cost, real_nodes) = (outcome.lower_bound, outcome.stats.counts.generated);
        if listed.is_some_and(|listed| (cost - listed).abs() > 1e-5) {
            return Err(format!("{board}: found {cost}, listed {listed:?}").into());
        }
        println!(
            "{cost:10.6} {unit_nodes:12} {real_nodes:12} {:7}",
            outcome.stats.passes
        );
        unit_total += unit_nodes;
        real_total += real_nodes;
    }
    let ratio = real_total as f64 / unit_total as f64;
    println!(
        "{:>10} {unit_total:12} {real_total:12} {ratio:6.2}x",
        "total"
    );
    Ok(())
}
