//! The JSON lines of `deepen solve`.

use std::fmt::Display;

use deepen_board::Moves;
use deepen_solver::Status;
use serde::{Serialize, Serializer};

use super::report::BoardReport;
use super::task::Task;
use super::text;
use crate::limits::limit_name;

/// The fields that `--csv` has as its columns.
pub(crate) const COLUMNS: &[&str] = &[
    "label",
    "board",
    "goal",
    "status",
    "length",
    "cost",
    "optimal",
    "lower_bound",
    "moves",
    "source",
    "solutions",
    "generated",
    "expanded",
    "seconds",
    "limit",
    "error",
    "out_of_reach",
];

#[derive(Serialize)]
struct BoardObject<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    board: Text<&'a Task>,
    goal: Text<&'a dyn Display>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Text<&'a Moves>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'static str>,
    optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    all: Option<Vec<Text<&'a Moves>>>,
    generated: u64,
    expanded: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    out_of_reach: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

/// A value as the string that it prints as.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A number of moves, or a sum of weights. A whole one has no decimal point.
pub(crate) struct Amount(pub(crate) f64);

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as u64 {
            whole if whole as f64 == self.0 => serializer.serialize_u64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

/// The JSON object for a board that was understood.
pub fn report<'a>(task: &'a Task, report: &'a BoardReport) -> impl Serialize + 'a {
    let (status, stop) = match report.status {
        Status::Solved => ("solved", None),
        Status::Unsolvable => ("unsolvable", None),
        Status::Stopped(stop) => ("stopped", Some(stop)),
    };
    let solvable = report.status != Status::Unsolvable;
    // A stopped search has seen only some of the solutions, which a script would take for all.
    let complete = stop.is_none();
    BoardObject {
        status,
        label: task.label.as_deref(),
        board: Text(task),
        goal: Text(report.target()),
        length: report.length(),
        cost: report.cost.filter(|_| report.is_weighted),
        moves: report.moves().map(Text),
        source: report.by_fast_search.then_some("fast"),
        optimal: report.is_optimal(),
        lower_bound: solvable.then_some(Amount(report.lower_bound)),
        solutions: report.count.filter(|_| complete),
        all: report
            .all
            .as_ref()
            .filter(|_| complete)
            .map(|all| all.iter().map(Text).collect()),
        generated: report.stats.counts.generated,
        expanded: report.stats.counts.expanded,
        seconds: report.stats.elapsed.as_nanos() as f64 / 1e9,
        limit: stop.map(limit_name),
        out_of_reach: report.out_of_reach,
        hint: if solvable {
            None
        } else {
            text::other_goals(task)
        },
    }
}

/// The line for an entry that has an error in place of a result.
pub(crate) fn unanswered<'a>(status: &'a str, error: &'a str) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Unanswered<'a> {
        status: &'a str,
        error: &'a str,
    }
    Unanswered { status, error }
}
