//! Tables of `from,to,cost` with named places.

use super::fields::{DecimalMarks, Splitter, is_comment, number, unindented};
use super::header::{cost_column, place_columns};
use super::lines::{Line, Lines};
use crate::network::NamedArcs;
use crate::{Network, ReadError};

/// The most lines of title above the first arc.
const MAX_TITLE_LINES: usize = 20;

/// Where a row keeps what.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    from: usize,
    to: usize,
    cost: usize,
    columns: usize,
}

impl Layout {
    const PLAIN: Self = Self {
        from: 0,
        to: 1,
        cost: 2,
        columns: 3,
    };

    fn from_header(fields: &[&str]) -> Option<Self> {
        let (from, to) = place_columns(fields).filter(|_| !has_number(fields))?;
        let only_other = (fields.len() == 3).then(|| 3 - from - to);
        Some(Self {
            from,
            to,
            cost: cost_column(fields).or(only_other)?,
            columns: fields.len(),
        })
    }

    /// A row's two places and its cost, as they are written.
    fn pick<'s>(self, line: Line, fields: &[&'s str]) -> Result<[&'s str; 3], ReadError> {
        let fields = if self == Self::PLAIN {
            unindented(fields)
        } else {
            fields
        };
        let field = |column: usize| {
            fields
                .get(column)
                .filter(|field| !field.is_empty() && fields.len() <= self.columns)
        };
        let (Some(from), Some(to), Some(cost)) =
            (field(self.from), field(self.to), field(self.cost))
        else {
            return Err(line
                .expected("`from,to,cost`, or the columns that a header with those names gives"));
        };
        if from.contains(char::REPLACEMENT_CHARACTER) || to.contains(char::REPLACEMENT_CHARACTER) {
            return Err(line.error("a name is not valid UTF-8; save the file in that encoding"));
        } else if from.starts_with('#') || to.starts_with('#') {
            return Err(line
                .error("a name cannot begin with #, as a comment or a spreadsheet's error does"));
        }
        Ok([from, to, cost])
    }
}

fn has_number(fields: &[&str]) -> bool {
    fields
        .iter()
        .any(|field| number(&field.replace(',', "")).is_ok())
}

fn looks_like_arc(fields: &[&str]) -> bool {
    fields.len() >= 3 && has_number(fields)
}

pub(super) fn network(mut lines: Lines) -> Result<Network, ReadError> {
    let mut splitter = Splitter::for_sample(&lines.sample(), looks_like_arc);
    let (mut arcs, mut marks) = (NamedArcs::default(), DecimalMarks::default());
    let (mut header, mut titles) = (None, Titles::default());
    while let Some(line) = lines.next()? {
        let fields = splitter.split(line.text);
        if fields.is_empty() || is_comment(line.text) {
            continue;
        }
        let picked = header.unwrap_or(Layout::PLAIN).pick(line, &fields);
        let added = picked.and_then(|[from, to, cost]| {
            let value = number(cost).map_err(|cause| line.error(cause))?;
            marks.see(line, cost);
            arcs.add(from, to, value).map_err(|cause| line.error(cause))
        });
        let Err(error) = added else { continue };
        match Layout::from_header(&fields) {
            Some(named) => header = Some(named),
            None if arcs.is_empty() && header.is_none() && !looks_like_arc(&fields) => {
                titles.add(&fields, error)?
            }
            None => return Err(error),
        }
    }
    titles.check(&arcs)?;
    marks.check(&splitter)?;
    arcs.build().map_err(ReadError::whole_file)
}

/// The lines above the first arc, each with the error that it is if it proves to be a spoilt arc.
#[derive(Default)]
struct Titles(Vec<(Vec<String>, ReadError)>);

impl Titles {
    fn add(&mut self, fields: &[&str], error: ReadError) -> Result<(), ReadError> {
        self.0.push((
            fields
                .iter()
                .take(2)
                .map(|&field| field.to_owned())
                .collect(),
            error,
        ));
        if self.0.len() > MAX_TITLE_LINES {
            Err(unknown_format())
        } else {
            Ok(())
        }
    }

    fn check(self, arcs: &NamedArcs) -> Result<(), ReadError> {
        if arcs.is_empty() {
            return Err(unknown_format());
        }
        let names_a_place =
            |fields: &[String]| fields.len() == 2 && fields.iter().any(|field| arcs.knows(field));
        self.0
            .into_iter()
            .find(|(fields, _)| names_a_place(fields))
            .map_or(Ok(()), |(_, error)| Err(error))
    }
}

fn unknown_format() -> ReadError {
    ReadError::whole_file(
        "expected a maze of S, E, # and ., a Moving AI map, a DIMACS graph, or rows of `from,to,cost`",
    )
}
