//! The JSON lines of `deepen puzzle`.

use deepen_permutation::{Report, Scramble, Solver, Status};
use serde::Serialize;

use crate::limits::limit_name;

#[derive(Serialize)]
struct JsonReport<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    board: String,
    goal: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<String>,
    optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    all: Option<Vec<String>>,
    generated: u64,
    expanded: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

/// The JSON object for a position. `goal` is the puzzle's first goal, as text.
pub fn report<'a>(
    solver: &Solver,
    goal: &'a str,
    scramble: &'a Scramble,
    report: &Report,
) -> impl Serialize + use<'a> {
    let (status, limit, hint) = match &report.status {
        Status::Solved => ("solved", None, None),
        Status::Unsolvable(reason) => ("unsolvable", None, Some(reason.to_string())),
        Status::Stopped(stop) => ("stopped", Some(limit_name(*stop)), None),
    };
    let spell = |moves: &Vec<u8>| solver.moves().spell(moves);
    // A stopped search has seen only some of the solutions, which a script would take for all.
    let is_listed = report.count.is_some() && !report.all.is_empty();
    JsonReport {
        status,
        label: scramble.name.as_deref().filter(|name| !name.is_empty()),
        board: solver.puzzle().format_position(&scramble.position),
        goal,
        length: report.length(),
        moves: report.solution.as_ref().map(spell),
        optimal: report.is_optimal(),
        lower_bound: hint.is_none().then_some(report.lower_bound),
        solutions: report.count,
        all: is_listed.then(|| report.all.iter().map(spell).collect()),
        generated: report.stats.counts.generated,
        expanded: report.stats.counts.expanded,
        seconds: report.stats.elapsed.as_nanos() as f64 / 1e9,
        limit,
        hint,
    }
}
