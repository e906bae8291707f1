//! Puzzles from text, one after another.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::str::FromStr;

use thiserror::Error;

use crate::line::Line;
use crate::{Grid, GridError};

/// A puzzle and where it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The puzzle.
    pub grid: Grid,
    /// Its first line, from 1.
    pub line: u64,
}

/// Text that is not a puzzle.
#[derive(Debug, Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with the text of a puzzle.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Cause {
    /// A line has the wrong number of cells.
    #[error("found {found} cells where {expected} were expected")]
    Cells {
        /// The cells on the line.
        found: usize,
        /// 9 for a row of a grid, 81 for a puzzle on one line.
        expected: usize,
    },
    /// A character is neither a cell nor a separator.
    #[error("{0:?} is not a cell; write 1 to 9, and . or 0 for an empty cell")]
    Character(char),
    /// A grid ends early.
    #[error("the grid that starts here ends after {0} of its 9 rows")]
    Rows(usize),
    /// Words stand among the puzzles, and not as the title of one.
    #[error("expected a puzzle; start a comment with #")]
    Words,
    /// A text that should hold one puzzle holds none, or more.
    #[error("expected exactly one puzzle")]
    NotOne,
    /// The clues break the rules.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The input failed. The reader ends after this.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads puzzles written on one line of 81 cells, or as grids of nine lines with or without rules.
///
/// An empty cell is `.`, `0`, `-`, `_`, `*`, `x` or `?`. Anything after a colon or `#` is ignored,
/// and so are titles at the top or above a grid. After a faulty puzzle it goes on with the next.
#[derive(Debug)]
pub struct Reader<R> {
    /// `None` once it has ended.
    input: Option<R>,
    text: String,
    /// How many bytes of `text` have been parsed.
    used: usize,
    lines_read: u64,
    /// Lines that have been read and not yet used, without the empty and decorative ones.
    ahead: VecDeque<Numbered>,
    /// Whether anything but titles has been seen.
    started: bool,
    /// Whether the rows mark their empty cells, so that a line of empty fields is not one.
    marked: bool,
}

#[derive(Debug)]
struct Numbered {
    content: Line,
    line: u64,
    follows_gap: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads from UTF-8 text.
    pub fn new(input: R) -> Self {
        Self {
            input: Some(input),
            text: String::new(),
            used: 0,
            lines_read: 0,
            ahead: VecDeque::new(),
            started: false,
            marked: false,
        }
    }

    /// The next line, whether it ends in LF, CRLF or CR.
    fn next_text(&mut self) -> io::Result<Option<&str>> {
        if matches!(&self.text[self.used..], "" | "\n") {
            self.text.clear();
            self.used = 0;
            let read = self
                .input
                .as_mut()
                .map_or(Ok(0), |input| input.read_line(&mut self.text));
            if !matches!(read, Ok(1..)) {
                self.input = None;
                self.text.clear();
                return read.map(|_| None);
            }
        }
        let rest = &self.text[self.used..];
        let length = rest.find('\r').map_or(rest.len(), |end| end + 1);
        self.used += length;
        Ok(Some(&rest[..length]))
    }

    fn read_line(&mut self) -> Option<Numbered> {
        let mut follows_gap = false;
        loop {
            self.lines_read += 1;
            let content = match self.next_text() {
                Ok(text) => Line::parse(text?),
                Err(error) => Line::Puzzle(Err(error.into())),
            };
            self.marked |= matches!(content, Line::Row(Ok(cells)) if cells.contains(&0));
            match content {
                Line::Empty => follows_gap = true,
                _ if self.marked && content.is_bare() => follows_gap = true,
                Line::Decoration => {}
                _ => {
                    return Some(Numbered {
                        content,
                        line: self.lines_read,
                        follows_gap,
                    });
                }
            }
        }
    }

    /// Whether the line so far ahead is a row. It reads no further than it must, so that a puzzle
    /// typed at a terminal is answered at once.
    fn is_row(&mut self, index: usize) -> bool {
        if index == self.ahead.len() {
            let next = self.read_line();
            self.ahead.extend(next);
        }
        self.ahead
            .get(index)
            .is_some_and(|next| next.content.is_row())
    }

    /// Whether the line of empty fields just taken is no row, going by the rows that follow it.
    fn is_spacer(&mut self) -> bool {
        let mut index = 0;
        while index < 8 && !self.marked && self.is_row(index) {
            index += 1;
        }
        self.marked
    }

    /// How many of the lines ahead belong to the grid whose first row has just been taken.
    fn further_rows(&mut self) -> usize {
        let rows = (0..8).take_while(|&index| self.is_row(index)).count();
        // Empty lines between all three bands are layout. Any other is harmless too, unless the rows
        // go on past the ninth: then it ended a short grid, which must not swallow the next.
        let mut gaps: Vec<usize> = (0..rows)
            .filter(|&index| self.ahead[index].follows_gap)
            .collect();
        let gap = if gaps == [2, 5] { None } else { gaps.pop() };
        match gap {
            Some(gap) if rows == 8 && self.is_row(8) && !self.ahead[8].follows_gap => gap,
            _ => rows,
        }
    }

    fn grid(&mut self, first: Result<[u8; 9], Cause>, line: u64) -> Result<[u8; 81], ReadError> {
        let further = self.further_rows();
        let rest = self.ahead.drain(..further);
        let mut cells = first.map_err(|cause| ReadError { line, cause })?.to_vec();
        for Numbered { content, line, .. } in rest {
            match content {
                Line::Row(row) => cells.extend(row.map_err(|cause| ReadError { line, cause })?),
                Line::Fields(row) => cells.extend(row),
                _ => {}
            }
        }
        cells.try_into().map_err(|_| ReadError {
            line,
            cause: Cause::Rows(further + 1),
        })
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Numbered { content, line, .. } =
                self.ahead.pop_front().or_else(|| self.read_line())?;
            let here = |cause| ReadError { line, cause };
            let cells = match content {
                Line::Puzzle(cells) => cells.map_err(here),
                Line::Row(first) => self.grid(first, line),
                _ if content.is_bare() && self.is_spacer() => continue,
                Line::Fields(first) => self.grid(Ok(first), line),
                Line::Words if self.started && !self.is_row(0) => Err(here(Cause::Words)),
                Line::Words | Line::Empty | Line::Decoration => continue,
            };
            self.started = true;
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
