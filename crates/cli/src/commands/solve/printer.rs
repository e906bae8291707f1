//! Delivers results in order, to stdout and to files, and keeps the score.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use deepen_board::Size;
use deepen_solver::{Metric, Status};
use deepen_variants::Layout;

use super::result::{EntryResult, Format, Searched};
use crate::exit::Exit;
use crate::output::Output;
use crate::progress::Monitor;
use crate::tally::Tally;
use crate::tiles::report::BoardReport;
use crate::tiles::solvers::Unanswered;
use crate::tiles::task::Task;
use crate::tiles::{csv, json, show, svg, text};

pub(super) struct Printer<'a> {
    format: Format<'a>,
    monitor: &'a Arc<Monitor>,
    output: Output,
    /// The size of the goal that the last heading named, and its layout if it has one.
    heading: Option<(Size, Option<Layout>)>,
    tally: Tally,
    /// Lines for stderr, to follow the result that is being printed.
    notes: Vec<String>,
    failed: bool,
    has_doubted_length: bool,
}

impl<'a> Printer<'a> {
    pub(super) fn new(format: Format<'a>, monitor: &'a Arc<Monitor>) -> Result<Self> {
        let output = Output::new();
        if format.args.csv {
            output.line(json::COLUMNS.join(","))?;
        }
        Ok(Self {
            format,
            monitor,
            output,
            heading: None,
            tally: Tally::new("board"),
            notes: Vec::new(),
            failed: false,
            has_doubted_length: false,
        })
    }

    /// Prints the result at this place in the batch. The batch goes on after one that failed.
    pub(super) fn print(&mut self, index: usize, result: EntryResult) -> Result<()> {
        self.monitor.deliver(index, |under_status| {
            match &result {
                Ok(searched) => self.searched(index, searched)?,
                Err(unanswered) => self.unanswered(unanswered)?,
            }
            if under_status || !self.notes.is_empty() {
                self.output.finish()
            } else {
                Ok(())
            }
        })?;
        self.notes
            .drain(..)
            .for_each(|line| self.monitor.note(line));
        Ok(())
    }

    /// Sums up a batch that was known to hold `total` entries, or not, and gives the exit code.
    pub(super) fn finish(self, total: Option<usize>) -> Result<Exit> {
        self.output.finish()?;
        let Format { args, request, .. } = self.format;
        let unit = text::unit(request.options.metric);
        let exit = self.tally.finish(total, !args.json && !args.csv, unit);
        Ok(if self.failed { Exit::Failure } else { exit })
    }

    fn unanswered(&mut self, unanswered: &Unanswered) -> Result<()> {
        let (exit, status, message) = unanswered.parts();
        let object = json::unanswered(status, &message);
        self.tally.add(exit, 0);
        if self.format.args.json {
            return self.output.json(&object);
        } else if self.format.args.csv {
            return self.output.line(csv::row(json::COLUMNS, &object)?);
        }
        self.notes.push(format!("error: {message}"));
        Ok(())
    }

    fn searched(&mut self, index: usize, searched: &Searched) -> Result<()> {
        let Searched {
            task,
            report,
            lines,
        } = searched;
        let args = self.format.args;
        self.count(report);
        let heading = self.heading(report);
        self.output.write(|bytes| {
            bytes.write_all(heading.as_bytes())?;
            bytes.write_all(lines)
        })?;
        if args.show {
            self.show(task, report)?;
        }
        self.compare_length(task, report);
        match index {
            0 => self.write_files(task, report),
            1 if args.svg.is_some() || args.trace.path.is_some() => self
                .notes
                .push("note: --svg and --trace are for the first board only".into()),
            _ => {}
        }
        Ok(())
    }

    /// The lines that name the goal and the notation, if they are due.
    fn heading(&mut self, report: &BoardReport) -> String {
        let (Format { args, request, .. }, size) = (self.format, report.goal.size());
        let gap = match &self.heading {
            _ if args.json || args.csv => return String::new(),
            Some(last) if last.0 == size && last.1 == report.drawn_goal => return String::new(),
            Some(_) => "\n",
            None => "",
        };
        self.heading = Some((size, report.drawn_goal.clone()));
        let heading = text::heading(&request.goal, report.target(), size, args.notation.notation);
        format!("{gap}{heading}\n")
    }

    fn count(&mut self, report: &BoardReport) {
        let exit = match report.status {
            Status::Solved => Exit::Solved,
            Status::Unsolvable => Exit::NoSolution,
            Status::Stopped(_) => Exit::Stopped,
        };
        self.tally.add(exit, report.length().unwrap_or(0));
    }

    fn show(&mut self, task: &Task, report: &BoardReport) -> Result<()> {
        let Some(solution) = &report.solution else {
            return Ok(());
        };
        if solution.length as usize > show::MAX_CELLS / task.board.size().cells() {
            self.notes
                .push("note: the solution is too long for --show".into());
            return Ok(());
        }
        let turns = self.format.request.options.metric.turns(&solution.moves);
        show::print(
            &self.output,
            task,
            report,
            turns,
            self.format.args.notation.notation,
        )
    }

    /// A file whose lengths are not ours was most likely made for another goal. That is said once.
    fn compare_length(&mut self, task: &Task, report: &BoardReport) {
        if let Some((given, found)) = task.known_length.zip(report.length())
            && given != found
            && report.is_optimal()
            && self.format.request.is_plain()
            && self.format.request.options.metric == Metric::SingleTile
            && !std::mem::replace(&mut self.has_doubted_length, true)
        {
            let origin = &task.origin;
            self.notes.push(format!("note: {origin} gives the length {given}, not {found}; was it made for another --goal or --metric?"));
        }
    }

    fn write_files(&mut self, task: &Task, report: &BoardReport) {
        let Format { args, request, .. } = self.format;
        if let Some(path) = &args.trace.path {
            let trace = report.trace.clone();
            self.save(path, trace.ok_or_else(|| "there was no search".into()));
        }
        if let Some(path) = &args.svg {
            self.save(path, svg::picture(task, report, request.options.metric));
        }
    }

    /// Writes a file, or says why not. The rest of the batch goes on either way.
    fn save(&mut self, path: &Path, contents: Result<String, String>) {
        match contents.map(|text| self.output.save(path, text)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => {
                self.failed = true;
                self.notes.push(format!("error: {error:#}"));
            }
            Err(reason) => self.notes.push(format!(
                "note: {} was not written: {reason}",
                path.display()
            )),
        }
    }
}
