//! A section in brief, for the terminal.

use std::iter;

use super::{Cell, Section, Table};

/// Columns between the first and the last are dropped, from the right, to fit this.
const WIDTH: usize = 120;

pub(crate) fn render(section: &Section) -> String {
    let tables: String = section.tables().map(table).collect();
    format!(
        "== {} ==\n{}\n{tables}\n",
        section.title,
        section.headline()
    )
}

fn table(table: &Table) -> String {
    let body = table
        .rows
        .iter()
        .map(|row| row.iter().map(Cell::plain).collect());
    let rows: Vec<Vec<String>> = iter::once(table.header.clone()).chain(body).collect();
    let width = |i: usize| {
        rows.iter()
            .map(|row| row[i].chars().count())
            .max()
            .unwrap_or(0)
    };
    let mut columns: Vec<_> = (0..table.header.len()).map(|i| (i, width(i))).collect();
    while columns.len() > 7 && columns.iter().map(|(_, width)| width + 2).sum::<usize>() > WIDTH {
        columns.remove(columns.len() - 2);
    }
    let line = |row: &Vec<String>| {
        let cells = columns.iter().map(|&(i, width)| match i {
            0 => format!("{:<width$}", row[i]),
            _ => format!("  {:>width$}", row[i]),
        });
        cells.collect::<String>() + "\n"
    };
    format!(
        "\n{}\n{}",
        table.caption,
        rows.iter().map(line).collect::<String>()
    )
}
