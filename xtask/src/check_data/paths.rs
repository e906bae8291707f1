//! The known answers in `paths/`: every scenario within 0.01, and every road query exactly.

use std::fmt::Debug;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use deepen_paths::{Directions, Engine, Finder, GridFinder, NetworkFinder, Settings, Status, read};
use rayon::prelude::*;

use super::Checker;

/// Each map, its scenario, and whether cached IDA* answers it too by default.
const MAPS: [(&str, &str, bool); 6] = [
    ("room-32-32-4", "room-32-32-4-even-1.scen", true),
    ("Berlin_0_256", "Berlin_0_256.map.scen", true),
    ("8room_000", "8room_000.map.scen", false),
    ("random512-10-0", "random512-10-0.map.scen", false),
    ("maze512-32-0", "maze512-32-0.map.scen", false),
    ("maze512-1-0", "maze512-1-0.map.scen", false),
];
const GRAPHS: [(&str, bool); 2] = [("rome99", true), ("bremen_dist", false)];

/// The two ends of a query, and its cost unless there is no path.
type Case<P> = ((P, P), Option<f64>);

pub(super) fn check(checker: &mut Checker) {
    let (dir, all) = (checker.dir(), checker.all());
    let engines = |cached: bool| {
        let others = [
            ("/ida-cached", Engine::IdaCached, cached || all),
            ("/fringe", Engine::Fringe, all),
        ];
        let chosen = [("", Engine::Auto, true)]
            .into_iter()
            .chain(others)
            .filter(|&(.., wanted)| wanted);
        chosen.map(|(suffix, engine, _)| {
            (
                suffix,
                Settings {
                    engine,
                    ..Settings::default()
                },
            )
        })
    };
    for (map, scenario, cached) in MAPS {
        for (suffix, settings) in engines(cached) {
            checker.check(&format!("{map}{suffix}"), || {
                check_map(
                    &dir.join(format!("{map}.map")),
                    &dir.join(scenario),
                    settings,
                )
            });
        }
    }
    for (graph, cached) in GRAPHS {
        for (suffix, settings) in engines(cached) {
            checker.check(&format!("{graph}{suffix}"), || {
                check_graph(&dir.join(format!("{graph}.gr")), settings)
            });
        }
    }
}

fn check_map(map: &Path, scenario: &Path, settings: Settings) -> Result<String> {
    let grid = read::map(super::read(map)?.as_bytes())?;
    let rows = read::grid_queries(super::read(scenario)?.as_bytes(), &grid)?;
    let cases = rows
        .into_iter()
        .map(|row| row.map(|query| ((query.from, query.to), query.expected)))
        .collect::<Result<Vec<_>, _>>()?;
    compare(
        GridFinder::new(&grid, Directions::Eight, settings)?,
        &cases,
        0.01,
    )?;
    Ok(format!("{} scenarios within 0.01", cases.len()))
}

fn check_graph(graph: &Path, settings: Settings) -> Result<String> {
    let network = read::dimacs(super::read(graph)?.as_bytes())?;
    let case = |row: &str| {
        let [from, to, cost] = row
            .split('\t')
            .collect::<Vec<_>>()
            .try_into()
            .ok()
            .context("expected three columns")?;
        let cost = (cost != "unreachable").then(|| cost.parse()).transpose()?;
        Ok(((network.node(from)?, network.node(to)?), cost))
    };
    let cases = super::read(&graph.with_extension("expected.tsv"))?
        .lines()
        .skip(1)
        .map(case)
        .collect::<Result<Vec<_>>>()?;
    compare(NetworkFinder::new(&network, settings)?, &cases, 0.0)?;
    Ok(format!("{} queries exactly", cases.len()))
}

fn compare<F: Finder<Place: Debug>>(
    mut finder: F,
    cases: &[Case<F::Place>],
    tolerance: f64,
) -> Result<()> {
    finder.prepare(&cases.iter().map(|&(ends, _)| ends).collect::<Vec<_>>());
    cases.par_iter().try_for_each(|&((from, to), expected)| {
        let answer = finder.find(from, to)?;
        let is_right = match expected {
            Some(expected) => answer
                .cost()
                .is_some_and(|cost| (cost - expected).abs() <= tolerance),
            None => answer.status == Status::Unreachable,
        };
        ensure!(
            is_right,
            "{from:?} to {to:?}: {:?} at {:?}, expected {expected:?}",
            answer.status,
            answer.cost()
        );
        Ok(())
    })
}
