//! An experiment as a table, with a row for each contender.

use std::iter;

use deepen_suite::{Ratio, Summary};

use super::{Experiment, interval};
use crate::bench_suite::report::{Cell, Table, Unit};
use crate::bench_suite::results::limit_name;

/// A column after the contender's name and its solved share.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Length,
    Nodes,
    Passes,
    Branching,
    /// The mean.
    Time,
    MedianTime,
    P95Time,
    Rate,
    /// The most that any run held.
    Memory,
    /// Over the contender at this position.
    SpeedUp(usize),
}

impl Column {
    /// The columns of a general comparison with the contender at `baseline`.
    pub(crate) fn standard(baseline: usize) -> [Self; 9] {
        use Column::*;
        [
            Length,
            Nodes,
            Memory,
            Time,
            MedianTime,
            P95Time,
            Branching,
            Rate,
            SpeedUp(baseline),
        ]
    }

    fn header(self) -> &'static str {
        match self {
            Self::Length => "Mean length",
            Self::Nodes => "Mean nodes",
            Self::Passes => "Mean passes",
            Self::Branching => "Branching",
            Self::Time => "Mean time",
            Self::MedianTime => "Median time",
            Self::P95Time => "p95 time",
            Self::Rate => "Nodes/s",
            Self::Memory => "Peak memory",
            Self::SpeedUp(_) => "Speed-up",
        }
    }
}

impl Experiment {
    pub(crate) fn table(&self, columns: &[Column]) -> Table {
        let header = ["", "Solved"]
            .into_iter()
            .chain(columns.iter().map(|c| c.header()));
        let row = |contender| {
            let figures = columns.iter().map(|&column| self.cell(contender, column));
            let front = [self.title(contender).into(), self.solved_cell(contender)];
            front.into_iter().chain(figures).collect()
        };
        Table {
            caption: self.instances.clone(),
            header: header.map(String::from).collect(),
            rows: (0..self.labels.len()).map(row).collect(),
        }
    }

    fn cell(&self, contender: usize, column: Column) -> Cell {
        let summary = self.summary(contender);
        let (unit, value) = match column {
            Column::Length => (Unit::Count, summary.length.mean()),
            Column::Nodes => (Unit::Count, summary.generated.mean()),
            Column::Passes => (Unit::Count, summary.passes.mean()),
            Column::Branching => (Unit::Count, summary.branching_factor()),
            Column::Time => (Unit::Seconds, summary.seconds.mean()),
            Column::MedianTime => (Unit::Seconds, summary.seconds.median()),
            Column::P95Time => (Unit::Seconds, summary.seconds.p95()),
            Column::Rate => (Unit::Count, summary.nodes_per_second()),
            Column::Memory => (Unit::Bytes, Some(summary.most_bytes as f64)),
            Column::SpeedUp(baseline) => return self.speed_up_cell(baseline, contender),
        };
        value.map(|value| unit.show(value)).into()
    }

    pub(crate) fn solved_cell(&self, contender: usize) -> Cell {
        solved(self.summary(contender))
    }

    pub(crate) fn speed_up_cell(&self, baseline: usize, contender: usize) -> Cell {
        match self.compare(baseline, contender) {
            _ if baseline == contender => String::from("baseline").into(),
            None => None.into(),
            Some(both) if both.instances == self.count() => Cell::from(&both.time),
            Some(both) => {
                let among = iter::once(format!("on\u{a0}{}", Unit::exact(both.instances)));
                let remark: Vec<_> = interval(&both.time).into_iter().chain(among).collect();
                Cell {
                    remark: Some(remark.join(" ")),
                    ..Cell::from(&both.time)
                }
            }
        }
    }
}

impl From<&Ratio> for Cell {
    fn from(ratio: &Ratio) -> Self {
        let typical = ratio.typical().map(|ratio| Unit::Times.show(ratio));
        Self {
            remark: interval(ratio),
            ..typical.into()
        }
    }
}

fn solved(summary: &Summary) -> Cell {
    let stopped = summary
        .stopped
        .iter()
        .map(|&(limit, runs)| (runs, limit_name(limit)));
    let mut rest: Vec<_> = stopped
        .map(|(runs, limit)| format!("{} at {limit} limit", Unit::exact(runs)))
        .collect();
    if summary.unsolvable > 0 {
        rest.push(format!("{} unsolvable", Unit::exact(summary.unsolvable)));
    }
    Cell {
        text: format!(
            "{}/{}",
            Unit::exact(summary.solved()),
            Unit::exact(summary.runs)
        ),
        remark: (!rest.is_empty()).then(|| rest.join(", ")),
    }
}
