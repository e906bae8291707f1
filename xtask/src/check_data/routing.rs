//! The best known solutions in `routing/`.
//!
//! The solver runs under iteration limits, so the gaps are the same on every machine.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use deepen_routing::{Instance, Solution, Solver};
use deepen_search::Limits;
use rayon::prelude::*;

use super::{Checker, read};

/// How long to search a set of instances, and the mean gap in percent that it must stay under.
struct Effort {
    set: &'static str,
    iterations: u64,
    max_gap: f64,
}

const QUICK: [Effort; 2] = [
    Effort {
        set: "A",
        iterations: 2_000,
        max_gap: 0.1,
    },
    Effort {
        set: "X",
        iterations: 5_000,
        max_gap: 0.6,
    },
];
const FULL: [Effort; 2] = [
    Effort {
        set: "A",
        iterations: 50_000,
        max_gap: 0.1,
    },
    Effort {
        set: "X",
        iterations: 500_000,
        max_gap: 0.5,
    },
];

pub(super) fn check(checker: &mut Checker) {
    let dir = checker.dir();
    for effort in if checker.all() { FULL } else { QUICK } {
        checker.check(effort.set, || check_set(&dir, &effort));
    }
}

fn check_set(
    dir: &Path,
    &Effort {
        set,
        iterations,
        max_gap,
    }: &Effort,
) -> Result<String> {
    let mut files: Vec<PathBuf> = fs::read_dir(dir)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<_>>()?;
    files.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(set) && name.ends_with(".vrp")
    });
    ensure!(!files.is_empty(), "found no instance");
    let gaps: Vec<f64> = (files.par_iter())
        .map(|path| gap(path, iterations).with_context(|| path.display().to_string()))
        .collect::<Result<_>>()?;
    let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
    ensure!(
        mean < max_gap,
        "the mean gap is {mean:.3}%, not under {max_gap}%"
    );
    Ok(format!(
        "{} published costs recomputed; mean gap {mean:.3}% after {iterations} iterations",
        gaps.len()
    ))
}

/// How much dearer, in percent, the solver's routes are than the published ones.
fn gap(path: &Path, iterations: u64) -> Result<f64> {
    let instance: Instance = read(path)?.parse()?;
    let best = published_cost(&instance, &read(&path.with_extension("sol"))?)?;
    let cost = Solver::new()
        .solve(&instance, &Limits::new().max_nodes(iterations))?
        .solution
        .cost();
    ensure!(cost >= best, "cost {cost} is below the best known, {best}");
    Ok(100.0 * (cost - best) as f64 / best as f64)
}

/// The cost in a `.sol` file, once its routes have been found feasible and to cost that much.
fn published_cost(instance: &Instance, text: &str) -> Result<u64> {
    let routes = text.lines().filter_map(|line| line.split_once(':'));
    let routes =
        routes.map(|(_, customers)| customers.split_whitespace().map(str::parse).collect());
    let cost = Solution::new(instance, routes.collect::<Result<_, _>>()?)?.cost();
    let stated: u64 = text
        .rsplit_once("Cost")
        .context("no cost is stated")?
        .1
        .trim()
        .parse()?;
    ensure!(
        cost == stated,
        "the published routes cost {cost}, not {stated}"
    );
    Ok(cost)
}
