//! Puzzles from text, one after another.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::str::FromStr;

use deepen_text::Lines;

use crate::line::LineKind;
use crate::{Cause, Grid, ReadError};

/// The most lines that a grid may take, with the empty rows that a spreadsheet has between its own.
const MAX_GRID_LINES: usize = 32;

/// The longest line, in bytes.
const MAX_LINE: usize = 1 << 16;

/// A puzzle and where it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The puzzle.
    pub grid: Grid,
    /// Its first line, from 1.
    pub line: u64,
}

/// Reads puzzles written on one line of 81 cells, or as grids of nine lines with or without rules.
///
/// An empty cell is `.`, `0`, `-`, `_`, `*`, `x` or `?`. Labels, notes after a colon, `#` comments
/// and titles at the top or above a grid are skipped. After a faulty puzzle it goes on with the next.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    /// Lines that have been read and not yet used, without the empty and decorative ones.
    ahead: VecDeque<NumberedLine>,
    /// The puzzles so far, the faulty ones included.
    found: u64,
    /// The line and the value of a count at the top.
    count: Option<(u64, u64)>,
    /// Whether the rows mark their empty cells, so that a line of empty fields is not one.
    marked: bool,
}

#[derive(Debug)]
struct NumberedLine {
    content: LineKind,
    line: u64,
    follows_gap: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads from text in UTF-8. A title or comment may be in any encoding that extends ASCII.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input).with_limit(MAX_LINE),
            ahead: VecDeque::new(),
            found: 0,
            count: None,
            marked: false,
        }
    }

    /// The input that it reads from.
    pub fn get_ref(&self) -> &R {
        self.lines.get_ref()
    }

    fn read_line(&mut self) -> Option<NumberedLine> {
        let mut follows_gap = false;
        loop {
            let (line, content) = match self.lines.next_line()? {
                Ok(line) => (line.number, LineKind::parse(line.text)),
                Err(error) => (
                    error.line,
                    LineKind::Puzzle(Err(io::Error::other(error.cause).into())),
                ),
            };
            self.marked |= matches!(content, LineKind::Row(Ok(cells)) if cells.contains(&0));
            match content {
                LineKind::Empty => follows_gap = true,
                _ if self.marked && content.is_bare() => follows_gap = true,
                LineKind::Decoration => {}
                _ => {
                    return Some(NumberedLine {
                        content,
                        line,
                        follows_gap,
                    });
                }
            }
        }
    }

    /// The line so far ahead. It reads no further than it must, so that a puzzle typed at a
    /// terminal is answered at once.
    fn peek(&mut self, index: usize) -> Option<&NumberedLine> {
        if index == self.ahead.len() {
            let next = self.read_line();
            self.ahead.extend(next);
        }
        self.ahead.get(index)
    }

    /// How many rows come next, counting to `most`.
    fn rows_ahead(&mut self, most: usize) -> usize {
        let is_row = |next: &NumberedLine| next.content.is_row();
        (0..most)
            .take_while(|&index| self.peek(index).is_some_and(is_row))
            .count()
    }

    /// Whether the line so far ahead is a row that has something in it, and no gap above it.
    fn rows_go_on(&mut self, index: usize) -> bool {
        self.peek(index).is_some_and(|next| {
            next.content.is_row() && !next.content.is_bare() && !next.follows_gap
        })
    }

    /// Drops the lines of empty fields in the grid ahead, unless they are rows without clues.
    /// Says whether it dropped any.
    fn drop_spacers(&mut self) -> Result<bool, Cause> {
        let rows = self.rows_ahead(9);
        let is_bare = |line: &&NumberedLine| line.content.is_bare();
        let end = match self.ahead.range(..rows).filter(is_bare).count() {
            0 => return Ok(false),
            bare if bare == rows => 1,
            _ if self.marked => rows,
            // No proper puzzle has four empty rows, so those may be double spacing.
            bare if rows == 9 && (self.rows_go_on(9) || (bare > 3 && self.rows_go_on(10))) => {
                self.end_of_nine_rows_with_clues()?
            }
            _ => return Ok(false),
        };
        self.drop_ahead(end, LineKind::is_bare);
        Ok(true)
    }

    /// Drops the lines of dashes in the grid ahead if it has its nine rows without them. Says
    /// whether it dropped any.
    fn drop_rules(&mut self) -> bool {
        let rows = self.rows_ahead(9);
        if !self
            .ahead
            .range(..rows)
            .any(|next| next.content.is_dashes())
        {
            return false;
        }
        // For each line of dashes, the number of other rows above it.
        let (mut places, mut end) = (Vec::new(), 0);
        while end - places.len() < 9 && end < MAX_GRID_LINES {
            match self.peek(end) {
                Some(next) if !next.content.is_row() || (next.follows_gap && end >= 9) => break,
                Some(next) if next.content.is_dashes() => places.push(end - places.len()),
                Some(_) => {}
                None => break,
            }
            end += 1;
        }
        let are_rules = match end - places.len() {
            0 => end != 9,
            9 if places.contains(&3) && places.contains(&6) => true,
            9 if !self.rows_go_on(end) => true,
            9 => places == [0] && self.ahead[end].content.is_dashes(),
            _ => false,
        };
        if are_rules {
            self.drop_ahead(end, LineKind::is_dashes);
        }
        are_rules
    }

    /// Drops those of the first `end` lines ahead that are `unwanted`.
    fn drop_ahead(&mut self, end: usize, unwanted: fn(&LineKind) -> bool) {
        let mut index = 0..;
        self.ahead
            .retain(|next| index.next() >= Some(end) || !unwanted(&next.content));
    }

    /// How far ahead the next nine rows with clues end. If there are more or fewer, it gives up all the rows ahead.
    fn end_of_nine_rows_with_clues(&mut self) -> Result<usize, Cause> {
        let rows = self.rows_ahead(MAX_GRID_LINES);
        let ninth = (0..rows)
            .filter(|&index| !self.ahead[index].content.is_bare())
            .nth(8);
        let end = ninth
            .map(|ninth| ninth + 1)
            .filter(|&end| !self.rows_go_on(end));
        end.ok_or_else(|| {
            self.ahead.drain(..rows);
            Cause::EmptyRow
        })
    }

    /// How many of the rows ahead belong to one grid.
    fn grid_length(&mut self) -> usize {
        let rows = self.rows_ahead(9);
        // Empty lines between all three bands are layout. Any other is harmless too, unless the rows
        // go on past the ninth: then it ended a short grid, which must not swallow the next.
        let mut gaps = Vec::from_iter((1..rows).filter(|&index| self.ahead[index].follows_gap));
        let gap = if gaps == [3, 6] { None } else { gaps.pop() };
        gap.filter(|_| rows == 9 && self.rows_go_on(9))
            .unwrap_or(rows)
    }

    /// Takes the grid that starts on `line`.
    fn grid(&mut self, line: u64) -> Result<[u8; 81], ReadError> {
        let (rows, mut cells) = (self.grid_length(), Vec::with_capacity(81));
        // A person who types a grid is not kept waiting for a tenth row.
        if rows == 9
            && !self.lines.is_paused()
            && self.rows_go_on(9)
            && !self.ahead[9].content.is_dashes()
            && !self.rows_go_on(10)
        {
            self.ahead.drain(..10);
            return Err(ReadError {
                line,
                cause: Cause::ExtraRow,
            });
        }
        for NumberedLine { content, line, .. } in self.ahead.drain(..rows) {
            match content {
                LineKind::Row(row) => cells.extend(row.map_err(|cause| ReadError { line, cause })?),
                LineKind::Fields(row) => cells.extend(row),
                _ => cells.extend([0; 9]),
            }
        }
        cells.try_into().map_err(|_| ReadError {
            line,
            cause: Cause::Rows(rows),
        })
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some((line, is_row)) = self.peek(0).map(|next| (next.line, next.content.is_row()))
            else {
                // A 9 may also be the size of the grids.
                let ((line, declared), found) = (self.count.take()?, self.found);
                let cause = Cause::Count { declared, found };
                return (declared != found && declared != 9)
                    .then_some(Err(ReadError { line, cause }));
            };
            let here = |cause| ReadError { line, cause };
            let cells = if is_row {
                match self.drop_spacers() {
                    Ok(true) => continue,
                    Ok(false) if self.drop_rules() => continue,
                    Ok(false) => self.grid(line),
                    Err(cause) => Err(here(cause)),
                }
            } else {
                match self.ahead.pop_front()?.content {
                    LineKind::Puzzle(cells) => cells.map_err(here),
                    LineKind::State if self.found > 0 => {
                        let rows = self.rows_ahead(9);
                        self.ahead.drain(..rows);
                        continue;
                    }
                    // If more numbers follow, they number the puzzles and none is a count.
                    LineKind::Number(number) => {
                        self.count =
                            (self.found == 0 && self.count.is_none()).then_some((line, number));
                        continue;
                    }
                    LineKind::Words if self.found > 0 && self.rows_ahead(1) == 0 => {
                        Err(here(Cause::Words))
                    }
                    _ => continue,
                }
            };
            self.found += 1;
            let grid = cells.and_then(|cells| Grid::new(cells).map_err(|error| here(error.into())));
            return Some(grid.map(|grid| Entry { grid, line }));
        }
    }
}

impl FromStr for Grid {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut entries = Reader::new(text.as_bytes());
        match (entries.next().transpose()?, entries.next().transpose()?) {
            (Some(entry), None) => Ok(entry.grid),
            (_, extra) => Err(ReadError {
                line: extra.map_or(1, |entry| entry.line),
                cause: Cause::NotOne,
            }),
        }
    }
}
