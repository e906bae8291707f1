//! Files of boards with letters, equal tiles or walls.

use std::collections::VecDeque;
use std::io::BufRead;

use deepen_board::Size;
use deepen_text::{
    HELD_BOARDS, LineCause, Lines, could_be_data, excerpt, has_sides, is_markup, names_goal,
    stated_sides, without_comment,
};

use super::layout::words;
use super::{Cell, Layout, LayoutError};

/// The longest line, in bytes.
const MAX_LINE: usize = 256 << 10;

/// A board from the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The board.
    pub layout: Layout,
    /// The name before it, or the title above its rows. This is the user's text, which may hold
    /// control characters.
    pub label: Option<String>,
}

/// Why some lines are no board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// A line could not be read.
    #[error(transparent)]
    Line(#[from] LineCause),
    /// The cells make no board.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// A line of text stands in a list of boards.
    #[error("\"{0}\" is not a board")]
    Text(String),
    /// The title states a size that the board does not have.
    #[error("the title says \"{0}\", but a {1} board follows")]
    TitleSize(String, Size),
    /// The input names a goal on this line, which the reader cannot pass on.
    #[error("line {0} names a goal: take it out of the file, and give it with --goal")]
    Goal(u64),
}

type Item = (u64, Result<Entry, ReadError>);

/// Streams [`Layout`]s from text, each with the number of its first line.
///
/// A board is one line, perhaps after a name and a colon or a tab, or a row on each line. Without a
/// size, its rows go on to a title, or to an empty line before a second blank. `#` starts a
/// comment, and a line that cannot be a row is a title, except in a list of boards. No board is
/// given out beside one that is named as a goal.
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    size: Option<Size>,
    /// Lines that were no part of the board before them and are yet to be read, the first last.
    held: Vec<(u64, String)>,
    /// Whether the latest board took one line; nothing before the first.
    was_whole: Option<bool>,
    /// The line of the first board that is named as a goal.
    goal: Option<u64>,
    /// The first items, which are read ahead because a goal usually follows its board.
    first_items: VecDeque<Item>,
}

impl<R: BufRead> Reader<R> {
    /// A reader of `input`, whose boards have `size` if that is given.
    pub fn new(input: R, size: Option<Size>) -> Self {
        Self {
            lines: Lines::new(input).with_limit(MAX_LINE),
            size,
            held: Vec::new(),
            was_whole: None,
            goal: None,
            first_items: VecDeque::new(),
        }
    }

    fn next_line(&mut self) -> Option<Result<(u64, String), (u64, ReadError)>> {
        self.held.pop().map(Ok).or_else(|| {
            Some(match self.lines.next_line()? {
                Ok(line) if is_markup(line.text) => Ok((line.number, String::new())),
                Ok(line) => Ok((line.number, without_comment(line.text).trim().to_owned())),
                Err(error) => Err((error.line, error.cause.into())),
            })
        })
    }

    /// Whether `text` is a whole board rather than one row.
    fn is_whole(&self, text: &str) -> bool {
        // Without a size, a list of nine or more cells with a blank is far likelier than so long a row.
        let is_board =
            |it: Layout| self.size.is_some() || it.cells().len() >= 9 && it.blank().is_some();
        text.contains('/')
            || text.matches(']').count() > 1
            || Layout::parse(text, self.size).is_ok_and(is_board)
    }

    /// Whether `text` cannot be a board or a row, even with a slip in it: most of its words are no
    /// cells, and its characters spell neither.
    fn is_title(&self, text: &str) -> bool {
        let (cells, others): (Vec<_>, Vec<_>) =
            words(text).partition(|word| word.parse::<Cell>().is_ok());
        let is_prose = others.iter().any(|word| word.contains(char::is_alphabetic))
            || !text.contains(|c: char| c.is_ascii_digit() || c == '@');
        let is_one_word = cells.len() + others.len() == 1;
        let characters = words(text).flat_map(str::chars).count();
        let is_spelled = |size: Size| {
            (is_one_word && characters == size.width())
                || (text.contains(['0', '_', '.']) && characters.abs_diff(size.cells()) <= 1)
        };
        text.ends_with(':')
            || cells.len() <= others.len()
                && is_prose
                && !could_be_data(text)
                && !self.is_whole(text)
                && !self.size.is_some_and(is_spelled)
    }

    /// Adds the rows that follow to the first, which is `text`.
    fn read_rows(&mut self, text: &mut String) -> Result<(), (u64, ReadError)> {
        let height = self.size.map_or(Size::MAX_SIDE + 1, Size::height);
        let (mut rows, mut has_blank) = (Vec::new(), contains_blank(text));
        // The number of rows before the latest empty line, if the board may end there.
        let mut gap = None;
        while rows.len() + 1 < height
            && let Some((number, row)) = self.next_line().transpose()?
        {
            if words(&row).next().is_none() {
                gap = (has_blank && self.size.is_none()).then_some(rows.len());
                continue;
            }
            let is_row = !self.is_whole(&row) && !self.is_title(&row);
            let row_has_blank = contains_blank(&row);
            let end = match is_row {
                true => gap.filter(|_| row_has_blank),
                false => Some(rows.len()),
            };
            has_blank |= row_has_blank;
            rows.push((number, row));
            if let Some(end) = end {
                self.held.extend(rows.drain(end..).rev());
                break;
            }
        }
        text.extend(rows.iter().flat_map(|(_, row)| ["/", row]));
        Ok(())
    }

    /// Cuts a name from the front of a board on one line.
    fn split_label<'t>(&self, text: &'t str) -> (Option<&'t str>, &'t str) {
        let named = text.rsplit_once([':', '=']).or_else(|| {
            let is_board = |text| Layout::parse(text, self.size).is_ok();
            let parts = text.split_once(['\t', ',', ';']);
            parts.filter(|(_, rest)| self.is_whole(rest) && is_board(rest) && !is_board(text))
        });
        named.map_or((None, text), |(label, rest)| (Some(label), rest))
    }

    fn read_item(&mut self) -> Option<Item> {
        let mut title = None;
        let first = loop {
            match self.next_line() {
                Some(Ok((_, line))) if words(&line).next().is_none() => {}
                Some(Ok(line)) if self.is_title(self.split_label(&line.1).1) => title = Some(line),
                Some(Err((number, error))) => return Some((number, Err(error))),
                first => break first.and_then(Result::ok),
            }
        };
        let is_whole = |(_, line): &(u64, String)| self.is_whole(self.split_label(line).1);
        let in_list = self.was_whole == Some(true) && first.as_ref().is_none_or(is_whole);
        let is_stray = |(_, text): &mut (u64, String)| !text.ends_with(':') && !names_goal(text);
        if in_list && let Some((number, text)) = title.take_if(is_stray) {
            self.held.extend(first);
            return Some((number, Err(ReadError::Text(excerpt(&text)))));
        }
        let (number, line) = first?;
        Some(self.read_board(number, &line, title.map(|it| it.1).as_deref()))
    }

    /// Reads the board that starts with `line`.
    fn read_board(&mut self, number: u64, line: &str, title: Option<&str>) -> Item {
        let (label, text) = self.split_label(line);
        let (mut text, is_whole) = (text.to_owned(), self.is_whole(text));
        self.was_whole = Some(is_whole);
        if label.into_iter().chain(title).any(names_goal) {
            self.goal.get_or_insert(number);
        }
        if !is_whole && let Err((number, error)) = self.read_rows(&mut text) {
            return (number, Err(error));
        }
        let layout = match Layout::parse(&text, self.size) {
            Ok(layout) => layout,
            Err(error) => return (number, Err(error.into())),
        };
        let size = layout.size();
        let is_other = |title: &&str| !has_sides(size.width(), size.height(), &stated_sides(title));
        if let Some(title) = title.filter(is_other) {
            return (number, Err(ReadError::TitleSize(excerpt(title), size)));
        }
        let label = label.or(title.filter(|_| !is_whole));
        let label = label.map(|label| label.trim_matches([' ', '"', ':', ',', ';']).to_owned());
        (number, Ok(Entry { layout, label }))
    }

    /// Reads the first item, and those that arrived with it.
    fn hold_first_items(&mut self) {
        while let Some(item) = self.read_item() {
            self.first_items.push_back(item);
            let is_paused = self.lines.is_paused() || self.lines.has_resumed();
            let is_goal_next = self.held.last().is_some_and(|it| names_goal(&it.1));
            if self.first_items.len() == HELD_BOARDS || (is_paused && !is_goal_next) {
                break;
            }
        }
    }
}

fn contains_blank(row: &str) -> bool {
    Layout::parse(&format!("{row}/"), None).is_ok_and(|row| row.blank().is_some())
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = (u64, Result<Entry, ReadError>);

    fn next(&mut self) -> Option<Item> {
        if self.was_whole.is_none() && self.first_items.is_empty() {
            self.hold_first_items();
        }
        let (number, entry) = self.first_items.pop_front().or_else(|| self.read_item())?;
        Some(match (entry, self.goal) {
            (Ok(_), Some(goal)) => (number, Err(ReadError::Goal(goal))),
            (entry, _) => (number, entry),
        })
    }
}
