//! Results as text for people, and as JSON.

use std::io::{self, Write};

use deepen_permutation::{Census, Report, Scramble, Solver, Status};
use deepen_text::escape;
use indicatif::HumanCount;

use super::printer::Outcome;
use super::{Args, json, show};
use crate::exit::Exit;
use crate::limits::advice;
use crate::words::{counted, time};

/// How results are worded.
pub(super) struct Format<'a> {
    pub(super) args: &'a Args,
    pub(super) solver: &'a Solver,
    /// The first goal, as text.
    pub(super) goal: String,
}

impl<'f> Format<'f> {
    pub(super) fn new(args: &'f Args, solver: &'f Solver) -> Self {
        let goal = solver.puzzle().format_position(solver.puzzle().goal());
        Self { args, solver, goal }
    }

    /// The lines about one position, and how they count.
    pub(super) fn outcome(&self, scramble: &Scramble, report: &Report) -> anyhow::Result<Outcome> {
        let mut lines = Vec::with_capacity(320);
        if self.args.json {
            serde_json::to_writer(
                &mut lines,
                &json::report(self.solver, &self.goal, scramble, report),
            )?;
            lines.push(b'\n');
        } else {
            self.text(scramble, report, &mut lines)?;
        }
        let exit = match report.status {
            Status::Solved => Exit::Solved,
            Status::Unsolvable(_) => Exit::NoSolution,
            Status::Stopped(_) => Exit::Stopped,
        };
        let length = report.length().unwrap_or(0);
        Ok(Outcome::Searched {
            exit,
            length,
            lines,
        })
    }

    fn text(&self, scramble: &Scramble, report: &Report, out: &mut Vec<u8>) -> io::Result<()> {
        let position = self.solver.puzzle().format_position(&scramble.position);
        write!(out, "Position: {}", escape(&position))?;
        if let Some(name) = scramble.name.as_deref().filter(|name| !name.is_empty()) {
            write!(out, " ({})", escape(name))?;
        }
        match &report.status {
            Status::Unsolvable(reason) => {
                return writeln!(
                    out,
                    "\nResult:   unsolvable: {}",
                    escape(&reason.to_string())
                );
            }
            Status::Stopped(stop) => write!(out, "\nStopped:  {}", advice(*stop))?,
            Status::Solved => {}
        }
        let least = counted(report.lower_bound, "move");
        let result = match report.length().map(|length| counted(length, "move")) {
            Some(length) if report.is_optimal() => format!("{length}, optimal"),
            Some(length) => format!("{length}, not proved optimal; it takes at least {least}"),
            None => format!("no solution found; it takes at least {least}"),
        };
        let (nodes, time) = (
            counted(report.stats.counts.generated, "node"),
            time(report.stats.elapsed),
        );
        writeln!(out, "\nResult:   {result} ({nodes} in {time})")?;
        match (report.count, self.args.slack) {
            (Some(count), Some(slack @ 1..)) => {
                let longest = report
                    .lower_bound
                    .saturating_add(slack)
                    .min(self.args.max_depth.unwrap_or(u32::MAX));
                writeln!(
                    out,
                    "Count:    {} of up to {}",
                    counted(count, "solution"),
                    counted(longest, "move")
                )?;
            }
            (Some(count), _) => writeln!(out, "Count:    {}", counted(count, "optimal solution"))?,
            (None, _) => {}
        }
        for moves in report
            .all
            .iter()
            .chain(report.solution.iter().filter(|_| report.all.is_empty()))
        {
            match moves.len() {
                0 => writeln!(out, "Moves:    none, the position is solved")?,
                _ => writeln!(out, "Moves:    {}", self.solver.moves().spell(moves))?,
            }
        }
        if self.args.show {
            let moves = report.all.first().or(report.solution.as_ref());
            out.extend(
                show::steps(self.solver, &scramble.position, moves.map_or(&[], |it| it)).bytes(),
            );
        }
        Ok(())
    }

    /// A line for each distance, and in text the total.
    pub(super) fn census(&self, census: &Census, out: &mut Vec<u8>) -> io::Result<()> {
        if self.args.json {
            let mut lines = (0..).zip(&census.counts);
            return lines.try_for_each(|(distance, count)| {
                writeln!(out, r#"{{"distance":{distance},"count":{count}}}"#)
            });
        }
        writeln!(out, "Distance {:>15}", "Positions")?;
        for (distance, &count) in census.counts.iter().enumerate() {
            writeln!(out, "{distance:8} {:>15}", HumanCount(count).to_string())?;
        }
        let label = if census.stop.is_none() {
            "Total"
        } else {
            "So far"
        };
        writeln!(
            out,
            "{label:>8} {:>15}",
            HumanCount(census.counts.iter().sum()).to_string()
        )
    }
}
