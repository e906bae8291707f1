//! Boards from text: one on each line, or grids with blank lines between them.

use std::collections::VecDeque;
use std::io::BufRead;
use std::mem;
use std::str::FromStr;

use deepen_text::{
    HELD_BOARDS, LineCause, Lines, counts_columns, has_sides, is_markup, names_goal, stated_sides,
};

use crate::line::{
    SEPARATORS, board_of, cells, is_prose, one_line_board, unquoted, without_comment,
};
use crate::{Board, BoardError};

/// The longest line, in bytes.
const MAX_LINE: usize = 4 << 10;

/// Lines of text with their numbers.
type Rows = Vec<(u64, String)>;

/// A board and where it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The board.
    pub board: Board,
    /// Its first line, from 1.
    pub line: u64,
}

/// Text that is not a board.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// The line, from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: ReadCause,
}

/// What is wrong with the text of a board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadCause {
    /// The rows do not make a board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// A line stands alone, and this many cells imply no size.
    #[error("{0} cells are neither Klotski's 20 nor Rush Hour's 36: put / between the rows")]
    NoRows(usize),
    /// A line has only empty fields or spaces, and no symbol marks the empty cells of its board.
    #[error("an empty row here could be a gap or a row of the board: write . in the empty cells")]
    EmptyRow,
    /// The title on this line states a size that the board does not have.
    #[error("this board does not have the size that line {0} states")]
    OtherSize(u64),
    /// The input names a goal on this line, which the reader cannot pass on.
    #[error("line {0} names a goal: take it out of the file, and give it with --goal")]
    Goal(u64),
    /// A text that should hold one board holds none, or more.
    #[error("expected exactly one board")]
    NotOne,
    /// The line could not be read.
    #[error(transparent)]
    Line(#[from] LineCause),
}

/// Reads boards one after another. After a faulty board it goes on with the next.
///
/// A piece is a letter or a number, an empty cell is `.`, `o`, `0`, `_`, `-` or `?`, and a wall is
/// `x`, `#` or `@`. A board is a grid, or one line with `/` between its rows. Klotski's 20 cells and
/// a square of 25 or more need no `/`.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    /// The lines since the last blank one.
    paragraph: Rows,
    /// The rows before that, which the paragraph may continue.
    grid: Rows,
    ready: VecDeque<Result<Entry, ReadError>>,
    /// The titles that state a size for a board that is not yet ready, with their lines.
    sizes: Vec<(u64, Vec<usize>)>,
    /// The first line that names a goal. Only a lone board is given out once there is one.
    goal: Option<u64>,
    at_top: bool,
}

impl<R: BufRead> Reader<R> {
    /// Reads from text in UTF-8.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input).with_limit(MAX_LINE),
            paragraph: Vec::new(),
            grid: Vec::new(),
            ready: VecDeque::new(),
            sizes: Vec::new(),
            goal: None,
            at_top: true,
        }
    }

    fn push(&mut self, line: u64, mut board: Result<Board, ReadCause>) {
        for (title, sides) in self.sizes.extract_if(.., |(title, _)| *title < line) {
            let is_other = |board: &Board| !has_sides(board.width(), board.height(), &sides);
            if board.as_ref().is_ok_and(is_other) {
                board = Err(ReadCause::OtherSize(title));
            }
        }
        let entry = board.map(|board| Entry { board, line });
        self.ready
            .push_back(entry.map_err(|cause| ReadError { line, cause }));
    }

    fn read_line(&mut self, number: u64, text: &str) {
        let text = without_comment(text);
        let label = text.split([':', '=']).next().unwrap_or_default();
        self.goal = self.goal.or(names_goal(label).then_some(number));
        if text.chars().all(|c| " `[]".contains(c)) || is_markup(text) {
            // Spaces above or below a grid may be a row of it.
            let is_above = self.paragraph.is_empty();
            let is_spaces = text.len() > 1 && text.trim().is_empty();
            self.paragraph
                .extend(is_spaces.then(|| (number, text.into())));
            if !(is_spaces && is_above) {
                self.end_paragraph();
            }
        } else if let Some(board) = one_line_board(text) {
            self.end_grid();
            self.push(number, board.map_err(Into::into));
        } else if self.paragraph.len() <= 2 * Board::MAX_CELLS {
            if is_prose(text) && self.sizes.len() < HELD_BOARDS {
                let sides = Some(stated_sides(text)).filter(|sides| !sides.is_empty());
                self.sizes.extend(sides.map(|sides| (number, sides)));
            }
            self.paragraph.push((number, text.into()));
        }
    }

    /// A blank line ends a grid only if the rows after it do not make one board with it.
    fn end_paragraph(&mut self) {
        let rows = mem::take(&mut self.paragraph);
        if rows.is_empty() {
            return;
        }
        let joined = [&self.grid[..], &rows].concat();
        let pieces = |rows: &Rows| grid_board(rows)?.1.ok().map(|board| board.pieces().len());
        // Two small boards can also make one, if each piece touches its namesake.
        let is_repeat = |all| pieces(&rows) == Some(all) && pieces(&self.grid) == Some(all);
        if pieces(&joined).is_some_and(|all| !is_repeat(all)) {
            self.grid = joined;
        } else if let Some((line, board)) = grid_board(&mem::replace(&mut self.grid, rows)) {
            self.push(line, board);
        }
    }

    fn end_grid(&mut self) {
        self.end_paragraph();
        if let Some((line, board)) = grid_board(&mem::take(&mut self.grid)) {
            self.push(line, board);
        }
    }
}

/// The board that the lines make and the line where it starts, unless they are all titles.
fn grid_board(lines: &Rows) -> Option<(u64, Result<Board, ReadCause>)> {
    let is_bare = |text: &str| text.chars().all(|c| ",;\t\" ".contains(c));
    let mut rows = Vec::from_iter(lines.iter().filter(|(_, text)| !is_bare(text)));
    let (last, is_grid) = (&rows.last()?.1, rows.len() > 1);
    let is_lettered = |text: &str| text.contains(char::is_uppercase) && !is_prose(text);
    let has_letters = rows.iter().any(|(_, text)| is_lettered(text));
    // Prose is a title, unless it could be a row of the grid or a whole board.
    let is_title = |text: &str| {
        let is_like_last = cells(text).len() == cells(last).len() && !text.ends_with(SEPARATORS);
        let is_lower_case =
            !last.contains(char::is_uppercase) && !text.contains(char::is_uppercase);
        let is_long = |word: &str| word.len() > 15 && !word.contains(SEPARATORS);
        // A data frame numbers its columns, which among letters cannot be a row.
        let is_header =
            counts_columns(text) && is_like_last && has_letters && !text.starts_with(SEPARATORS);
        is_header
            || text.trim_end().ends_with(':')
            || (is_prose(text)
                && !text.split(' ').any(is_long)
                && !(is_grid && (is_like_last || is_lower_case)))
    };
    rows.drain(..rows.iter().position(|(_, text)| !is_title(text))?);
    let mut texts = Vec::from_iter(rows.iter().map(|(_, text)| &text[..]));
    while let Some(shorter) = texts
        .iter()
        .map(|text| text.strip_suffix(SEPARATORS))
        .collect()
    {
        texts = shorter;
    }
    let has_empty_field = |text: &&str| {
        text.split(SEPARATORS)
            .any(|field| unquoted(field).is_empty())
    };
    let marks_empty = |text: &&str| {
        text.contains(['.', 'o', '_', '-', '?'])
            || text.split([',', ';', '\t', ' ']).any(|field| field == "0")
    };
    let could_be_row = |(_, text): &&(u64, String)| match text.contains(SEPARATORS) {
        true => texts.iter().any(has_empty_field) || !texts.iter().any(marks_empty),
        false => text.len() == texts[0].len() && !texts.iter().any(marks_empty),
    };
    let bare = lines
        .iter()
        .filter(|(_, text)| is_bare(text))
        .find(could_be_row);
    let board = match (&texts[..], bare) {
        ([only], _) => Err(ReadCause::NoRows(cells(only).len())),
        (_, Some(&(line, _))) => return Some((line, Err(ReadCause::EmptyRow))),
        _ => board_of(&texts).map_err(Into::into),
    };
    Some((rows[0].0, board))
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (is_first, entry) = (self.at_top, self.read_entry()?);
        // A board that is alone may well be a goal, which the caller asked for.
        if is_first && self.goal.is_some() {
            match self.read_entry() {
                Some(second) => self.ready.push_front(second),
                None => return Some(entry),
            }
        }
        Some(match (entry, self.goal) {
            (Ok(Entry { line, .. }), Some(goal)) => {
                let cause = ReadCause::Goal(goal);
                Err(ReadError { line, cause })
            }
            (entry, _) => entry,
        })
    }
}

impl<R: BufRead> Reader<R> {
    /// The next board, even if it is named as a goal.
    fn read_entry(&mut self) -> Option<Result<Entry, ReadError>> {
        let held = if mem::take(&mut self.at_top) {
            HELD_BOARDS
        } else {
            1
        };
        while self.ready.is_empty() || (self.ready.len() < held && !self.lines.is_paused()) {
            match self.lines.next_line() {
                Some(Ok(line)) => {
                    let (number, text) = (line.number, line.text.to_owned());
                    self.read_line(number, &text);
                }
                Some(Err(error)) => {
                    self.end_grid();
                    self.push(error.line, Err(error.cause.into()));
                }
                None => {
                    self.end_grid();
                    break;
                }
            }
        }
        self.ready.pop_front()
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut entries = Reader::new(text.as_bytes());
        match (
            entries.read_entry().transpose()?,
            entries.read_entry().transpose()?,
        ) {
            (Some(entry), None) => Ok(entry.board),
            (_, extra) => Err(ReadError {
                line: extra.map_or(1, |entry| entry.line),
                cause: ReadCause::NotOne,
            }),
        }
    }
}
