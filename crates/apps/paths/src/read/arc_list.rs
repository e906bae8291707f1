//! Tables of arcs between named places.

use deepen_text::{counts_columns, is_missing};
use hashbrown::HashMap;

use super::Columns;
use super::columns::ArcColumns;
use super::fields::{
    DecimalMarks, Splitter, borrowed, is_comment, number, owned, uncommented, unindented, words,
};
use super::header::{cost_column, directions};
use super::preamble::{Preamble, RowShape, has_number, names_both_places, unknown_format};
use super::source::{Source, SourceLine};
use crate::network::NamedArcs;
use crate::{Network, ReadError};

/// The separator of a sample: the one that gives a header, else arcs with costs, else pairs.
fn splitter_for(sample: &[String]) -> Splitter {
    let is_arc = |fields: &[&str]| fields.len() >= 3 && has_number(fields);
    let is_pair = |fields: &[&str]| unindented(fields).len() == 2;
    let (weighted, arcs) = Splitter::for_sample(sample, is_arc);
    let (paired, pairs) = Splitter::for_sample(sample, is_pair);
    let (mut headed, headers) =
        Splitter::for_sample(&sample[..sample.len().min(20)], names_both_places);
    let is_headed = headers > 0
        && sample
            .last()
            .is_some_and(|line| headed.split(line).len() > 1);
    if is_headed {
        headed
    } else if 2 * arcs >= pairs {
        weighted
    } else {
        paired
    }
}

/// Reads a list of arcs, and adds to `assumptions` what its columns were taken for.
pub(super) fn network(
    mut source: Source,
    given: &Columns,
    assumptions: &mut Vec<String>,
) -> Result<Network, ReadError> {
    let mut splitter = splitter_for(&source.sample);
    let lines = source
        .sample
        .iter()
        .filter(|line| uncommented(line).is_none());
    let rows = lines.map(|line| owned(unindented(&splitter.split(line))));
    let shape = RowShape::new(rows.filter(|row| row.len() > 1).collect());
    let (mut preamble, mut table) = (Preamble::default(), None::<Table>);
    while let Some(line) = source.next(table.as_ref().map_or(0, |table| table.arcs.bytes()))? {
        if let Some(comment) =
            uncommented(line.text).filter(|_| table.is_none() || is_comment(line.text))
        {
            if table.is_none() {
                preamble.comment(line, &Vec::from_iter(words(comment)), &shape);
                preamble.comment(line, &splitter.split(comment), &shape);
            }
            continue;
        }
        let row = splitter.split(line.text);
        match &mut table {
            _ if row.is_empty() => {}
            Some(table) => table.add(line, &row)?,
            None if preamble.take(line, &row, unindented(&row), &shape)? => {}
            None => {
                if preamble.is_bare() && line.text.contains(',') && counts_columns(line.text) {
                    let number = line.number;
                    assumptions.push(format!("line {number} is an arc, not the header of a data frame (--skip-lines {number} changes that)"));
                }
                let first = Table::new(line, &row, &preamble, given, &shape)?;
                table.insert(first).add(line, &row)?;
            }
        }
    }
    let table = table.ok_or_else(unknown_format)?;
    if *given == Columns::default() {
        table.check_labels()?;
        if preamble.is_bare() {
            table.check_first_row()?;
        }
    }
    let says = |line| format!("each arc goes both ways, as line {line} says");
    assumptions.extend(preamble.undirected.map(says));
    assumptions.extend(preamble.check(&table.arcs, table.rows)?);
    if let Some(neighbours) = table.neighbours {
        assumptions.extend(neighbours.check(table.first_row.0)?);
    }
    assumptions.extend(table.columns.describe(&borrowed(&table.header)));
    table.marks.check(&splitter)?;
    table.arcs.build().map_err(ReadError::whole_file)
}

/// The rows from the first arc on.
struct Table {
    header: Vec<String>,
    columns: ArcColumns,
    is_symmetric: bool,
    arcs: NamedArcs,
    marks: DecimalMarks,
    rows: usize,
    /// Present while the rows could be an adjacency list.
    neighbours: Option<Neighbours>,
    /// The first row's line, and its first two fields if they are whole numbers.
    first_row: (usize, Option<(usize, usize)>),
}

impl Table {
    fn new(
        line: SourceLine,
        row: &[&str],
        preamble: &Preamble,
        given: &Columns,
        shape: &RowShape,
    ) -> Result<Self, ReadError> {
        let (header_line, mut header) =
            preamble.header.clone().unwrap_or((line.number, Vec::new()));
        let row = if header.is_empty() {
            unindented(row)
        } else {
            row
        };
        let is_open = *given == Columns::default();
        if is_open && shape.is_matrix() && !names_both_places(&borrowed(&header)) {
            return Err(line.error("is this an adjacency matrix? List its arcs as `from,to,cost`, or give --from-column 1 if these are arcs"));
        } else if header.is_empty() && row.len() != shape.width {
            return Err(line.expected("`from,to,cost`"));
        } else if !header.is_empty() && row.len() == header.len() + 1 && row.len() == shape.width {
            // R writes no name over its column of row numbers; `from,to` may also leave out the cost.
            match header.len() {
                2 if is_open && shape.has_index() => {
                    return Err(line.error(
                        "is the column with no name a row number or a cost? Name it in the header",
                    ));
                }
                2 => header.push("cost".into()),
                _ => header.insert(0, String::new()),
            }
        }
        let columns = ArcColumns::choose(given, &borrowed(&header), row, shape);
        let whole = |column: usize| row.get(column)?.parse().ok();
        let names = borrowed(&header);
        let is_named = names_both_places(&names) || cost_column(&names).is_some();
        Ok(Self {
            neighbours: (is_open && !is_named).then(Neighbours::default),
            columns: columns.map_err(|cause| ReadError::at(header_line, cause))?,
            header,
            arcs: NamedArcs::default(),
            marks: DecimalMarks::default(),
            rows: 0,
            is_symmetric: preamble.undirected.is_some(),
            first_row: (line.number, whole(0).zip(whole(1))),
        })
    }

    fn add(&mut self, line: SourceLine, row: &[&str]) -> Result<(), ReadError> {
        let columns = self.columns;
        // Files that were joined end to end repeat their header.
        if row == self.header {
            return Ok(());
        }
        let row = if self.header.is_empty() {
            unindented(row)
        } else {
            row
        };
        let field = |column: usize| {
            let found = row
                .get(column)
                .filter(|field| !field.is_empty() && row.len() <= columns.count);
            found.ok_or_else(|| {
                line.expected(&format!("{} columns, like the other arcs", columns.count))
            })
        };
        let (from, to) = (
            check_name(line, field(columns.from)?)?,
            check_name(line, field(columns.to)?)?,
        );
        let is_id = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
        if is_id(from) != is_id(to) && (is_missing(from) || is_missing(to)) {
            return Err(line.expected("two places"));
        }
        let mut cost_in = |column| {
            let text = field(column)?;
            self.marks.see(line, text);
            number(text).map_err(|cause| line.error(cause))
        };
        let cost = columns.cost.map_or(Ok(1.0), &mut cost_in)?;
        let (mut costs, mut ways) = ([Some(cost); 2], [true, self.is_symmetric]);
        if let Some(column) = columns.reverse_cost {
            // To pgRouting, a negative cost means that there is no arc.
            let is_arc = |cost: &f64| cost.is_nan() || *cost >= 0.0;
            (costs, ways) = (
                [cost, cost_in(column)?].map(|cost| Some(cost).filter(is_arc)),
                [true; 2],
            );
        }
        if let Some((column, one_way)) = columns.direction {
            let said = row.get(column).and_then(|text| directions(text, one_way));
            let usual = one_way.map_or("forward, backward or both", |_| "yes or no");
            ways = (said.or(columns.reverse_cost.map(|_| ways)))
                .ok_or_else(|| line.expected(&format!("{usual} in column {}", column + 1)))?;
        }
        let [there, back] = [0, 1].map(|way| costs[way].filter(|_| ways[way]));
        self.neighbours.take_if(|neighbours| !neighbours.add(row));
        self.rows += 1;
        self.arcs
            .add(from, to, there, back)
            .map_err(|cause| line.error(cause))
    }

    /// A label before a row, as in `first: A,B,4`, would make a second place of `A`.
    fn check_labels(&self) -> Result<(), ReadError> {
        let unlabelled = |name| {
            let (label, rest) = str::split_once(name, [':', '=', ')', '>', '.'])?;
            let is_abbreviation =
                name[label.len()..].starts_with('.') && label.parse::<u32>().is_err();
            let place = rest
                .strip_prefix(' ')
                .filter(|place| !is_abbreviation && self.arcs.knows(place))?;
            Some(ReadError::whole_file(format!(
                "is `{name}` the place `{place}` with a label? Delete the label, or give --from-column"
            )))
        };
        self.arcs.names().find_map(unlabelled).map_or(Ok(()), Err)
    }

    /// Contest files begin with the numbers of nodes and arcs, which can look just like an arc.
    fn check_first_row(&self) -> Result<(), ReadError> {
        let (line, Some((nodes, arcs))) = self.first_row else {
            return Ok(());
        };
        let is_node = |name: &str| name.parse().is_ok_and(|id: usize| id <= nodes);
        // Pairs may be followed by one more, which is a query or marks the end.
        let (below, is_paired) = (self.rows - 1, self.columns.count == 2);
        let after = if arcs == below {
            ""
        } else {
            ", and delete the pair that is no arc"
        };
        let fits = arcs == below || (is_paired && below.checked_sub(1) == Some(arcs));
        // The first two places are those of the first row itself.
        if nodes > 1 && arcs > 0 && fits && self.arcs.names().skip(2).all(is_node) {
            let cause = format!(
                "is this an arc, or the counts of {nodes} nodes and {arcs} arcs? Give --from-column 1 for an arc, or --skip-lines {line} for counts{after}"
            );
            return Err(ReadError::at(line, cause));
        }
        Ok(())
    }
}

fn check_name<'s>(line: SourceLine, name: &'s str) -> Result<&'s str, ReadError> {
    if !name.is_ascii() && name.contains(char::REPLACEMENT_CHARACTER) {
        Err(line.error("a name is not valid UTF-8; save the file in that encoding"))
    } else if name.starts_with('#') {
        Err(line.error("a name cannot begin with #, as a comment or a spreadsheet's error does"))
    } else {
        Ok(name)
    }
}

/// The rows so far, as an adjacency list would mean them: a place and its two neighbours.
#[derive(Default)]
struct Neighbours {
    of_place: HashMap<u64, [u64; 2]>,
    /// Whether a row is written as `1: 2 3`.
    has_colon: bool,
}

impl Neighbours {
    /// Returns whether the row could be one of such a list.
    fn add(&mut self, row: &[&str]) -> bool {
        let [place, one, other] = *row else {
            return false;
        };
        self.has_colon |= place.ends_with(':');
        match [place.trim_end_matches(':'), one, other].map(str::parse) {
            [Ok(place), Ok(one), Ok(other)] if other != place && other != one => {
                self.of_place.insert(place, [one, other]).is_none()
            }
            _ => false,
        }
    }

    /// Refuses the rows if each neighbour has a row of its own, and otherwise says what was assumed.
    fn check(self, line: usize) -> Result<Option<String>, ReadError> {
        let mut listed = self.of_place.values().flatten();
        if self.has_colon || listed.all(|place| self.of_place.contains_key(place)) {
            return Err(ReadError::at(
                line,
                "is this an adjacency list, with two neighbours in each row? List its arcs one to a row, or give --from-column 1 if the rows are `from,to,cost`",
            ));
        }
        let assumed = "each row is `from,to,cost`, not a place and two neighbours";
        Ok((self.of_place.len() > 1).then(|| assumed.into()))
    }
}
