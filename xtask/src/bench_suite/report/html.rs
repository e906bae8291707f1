//! The report as one page, with no script and no outside file.

use std::fmt::Write;

use anyhow::Result;

use super::{Cell, Chart, Exhibit, HOW_TO_READ, Report, Section, TITLE, Table};

pub(crate) fn render(report: &Report) -> Result<String> {
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>deepen: {TITLE}</title>\n<style>\n{}</style>\n<main>\n<h1>{TITLE}</h1>\n",
        include_str!("style.css")
    );
    if let Some(warning) = report.warning() {
        writeln!(page, "<p class=\"warning\">{warning}</p>")?;
    }
    write_summary(&mut page, report)?;
    for (number, section) in (1..).zip(&report.sections) {
        write_section(&mut page, number, section)?;
    }
    Ok(page + "</main>\n</html>\n")
}

fn write_summary(page: &mut String, report: &Report) -> Result<()> {
    page.push_str("<dl class=\"setup\">\n");
    for (name, value) in &report.setup {
        writeln!(page, "<div><dt>{name}</dt><dd>{}</dd></div>", escape(value))?;
    }
    page.push_str("</dl>\n<h2>Findings</h2>\n<ol class=\"summary\">\n");
    for (number, section) in (1..).zip(&report.sections) {
        let (title, headline) = (escape(&section.title), escape(section.headline()));
        writeln!(
            page,
            "<li><a href=\"#s{number}\">{title}</a> {headline}</li>"
        )?;
    }
    Ok(writeln!(
        page,
        "</ol>\n<p class=\"method\"><b>How to read this.</b> {HOW_TO_READ}</p>"
    )?)
}

fn write_section(page: &mut String, number: usize, section: &Section) -> Result<()> {
    writeln!(
        page,
        "<section id=\"s{number}\">\n<h2>{number}. {}</h2>",
        escape(&section.title)
    )?;
    page.push_str("<ul>\n");
    for finding in &section.findings {
        writeln!(page, "<li>{}</li>", escape(finding))?;
    }
    page.push_str("</ul>\n");
    for exhibit in &section.exhibits {
        match exhibit {
            Exhibit::Note(note) => writeln!(page, "<p>{}</p>", escape(note))?,
            Exhibit::Table(table) => write_table(page, table)?,
            Exhibit::Chart(chart) => write_chart(page, chart)?,
        }
    }
    let method = escape(&section.method);
    Ok(writeln!(
        page,
        "<p class=\"method\"><b>Method.</b> {method}</p>\n</section>"
    )?)
}

fn write_table(page: &mut String, table: &Table) -> Result<()> {
    writeln!(
        page,
        "<figure>\n<figcaption>{}</figcaption>",
        escape(&table.caption)
    )?;
    page.push_str("<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
    for name in &table.header {
        write!(page, "<th>{}</th>", escape(name))?;
    }
    page.push_str("</tr></thead>\n");
    for row in &table.rows {
        writeln!(
            page,
            "<tr>{}</tr>",
            row.iter().map(cell).collect::<String>()
        )?;
    }
    Ok(writeln!(page, "</table></div>\n</figure>")?)
}

fn cell(cell: &Cell) -> String {
    let remark = cell
        .remark
        .as_deref()
        .map(|text| format!("<small>{}</small>", escape(text)));
    format!(
        "<td>{}{}</td>",
        escape(&cell.text),
        remark.unwrap_or_default()
    )
}

/// Scaling a chart down would shrink its text too, so a phone gets one of its own.
fn write_chart(page: &mut String, chart: &Chart) -> Result<()> {
    let caption = escape(&chart.caption);
    writeln!(page, "<figure>\n<figcaption>{caption}</figcaption>")?;
    for (class, size) in [("wide", Chart::WIDE), ("narrow", Chart::NARROW)] {
        let svg = chart.svg(size)?;
        writeln!(
            page,
            "<div class=\"{class}\" role=\"img\" aria-label=\"{caption}\">{svg}</div>"
        )?;
    }
    Ok(writeln!(page, "</figure>")?)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
