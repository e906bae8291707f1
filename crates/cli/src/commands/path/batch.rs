//! A file of queries, answered on all threads and printed in order.

use std::fmt::{self, Display};
use std::time::Instant;

use anyhow::Result;
use deepen_paths::read::Query;
use deepen_paths::{Finder, ReadError};
use deepen_suite::Batch;

use super::report::{Names, Report};
use crate::commands::invalid::Invalid;
use crate::exit::{Exit, note};
use crate::limits::interrupted;
use crate::output::Output;

/// How many finished lines may wait behind a slow query. Each can hold a long path.
const WINDOW: usize = 1024;

/// A row's result, written out by the thread that found it.
struct Line {
    text: String,
    exit: Exit,
    contradicts_scenario: bool,
}

pub(super) fn run<F: Finder>(
    mut finder: F,
    map: &impl Names<Place = F::Place>,
    rows: &[Result<Query<F::Place>, ReadError>],
    file: &str,
    json: bool,
    output: &Output,
) -> Result<Exit> {
    let start = Instant::now();
    finder.prepare(
        &rows
            .iter()
            .flatten()
            .map(|query| (query.from, query.to))
            .collect::<Vec<_>>(),
    );
    let mut tally = Tally {
        rows: rows.len(),
        ..Tally::default()
    };
    Batch::new().window(WINDOW).until(&interrupted).run(
        rows,
        |row, _| match row {
            Ok(query) => answer(&finder, map, query, json),
            Err(error) => refusal(format!("{file}: {error}"), json),
        },
        |done| {
            let line = done.value?;
            tally.add(&line);
            output.line(line.text)
        },
    )?;
    output.finish()?;
    if !json {
        note(format_args!(
            "{tally} in {:.3} s",
            start.elapsed().as_secs_f64()
        ));
    }
    Ok(tally.exit())
}

fn answer<F: Finder>(
    finder: &F,
    map: &impl Names<Place = F::Place>,
    query: &Query<F::Place>,
    json: bool,
) -> Result<Line> {
    let answer = finder.find(query.from, query.to)?;
    let mut report = Report::new(map, query.from, query.to, &answer);
    report.expected = query.expected;
    let text = if json {
        serde_json::to_string(&report)?
    } else {
        report.to_string()
    };
    Ok(Line {
        text,
        exit: report.exit(),
        contradicts_scenario: report.contradicted().is_some(),
    })
}

fn refusal(error: String, json: bool) -> Result<Line> {
    let text = if json {
        serde_json::to_string(&Invalid { error })?
    } else {
        format!("invalid: {error}")
    };
    Ok(Line {
        text,
        exit: Exit::BadInput,
        contradicts_scenario: false,
    })
}

#[derive(Default)]
struct Tally {
    rows: usize,
    /// Solved, unreachable, invalid and stopped: the order of their exit codes.
    by_exit: [usize; 4],
    worst: Exit,
    contradictions: usize,
}

impl Tally {
    fn add(&mut self, line: &Line) {
        self.by_exit[line.exit as usize] += 1;
        self.worst = self.worst.max(line.exit);
        self.contradictions += usize::from(line.contradicts_scenario);
    }

    fn not_started(&self) -> usize {
        self.rows - self.by_exit.iter().sum::<usize>()
    }

    fn exit(&self) -> Exit {
        if self.not_started() > 0 {
            Exit::Stopped
        } else {
            self.worst
        }
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [solved, unreachable, invalid, stopped] = self.by_exit;
        write!(f, "{solved} of {} solved", self.rows)?;
        let others = [
            (self.contradictions, "at another cost than the scenario's"),
            (unreachable, "unreachable"),
            (invalid, "invalid"),
            (stopped, "stopped"),
            (self.not_started(), "not started"),
        ];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, ", {count} {what}"))
    }
}
