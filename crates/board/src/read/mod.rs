//! Reading boards as people write them.
//!
//! `source` cuts the stream into lines, and `token` cuts those into tokens, after any `label`. A line
//! is then a title, a `header`, a `flat` board or a row of a `grid`, as `look_ahead` tells where it
//! could be several; `columns` decides between an index and a length. A title is skipped only if it
//! could be neither a board nor a row of one.

mod columns;
mod error;
mod flat;
mod grid;
mod header;
mod label;
mod line;
mod look_ahead;
mod source;
mod token;

use std::{collections::VecDeque, io::BufRead, str::FromStr};

use deepen_text::{HELD_BOARDS, excerpt, names_goal};
pub use error::{ReadCause, ReadError};

use self::{
    columns::Columns,
    grid::Grid,
    header::{Dimensions, Header},
    line::TokenLine,
    source::Source,
};
use crate::{Board, Goal, Size};

/// More lines of text than this in a row are no longer a title.
const LONGEST_TITLE: usize = 50;

/// A board from the input, and what was written beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    /// The board.
    pub board: Board,
    /// The line where its tiles start, from 1.
    pub line: u64,
    /// The whole number after it: by custom, the length of an optimal solution.
    pub known_length: Option<u32>,
    /// The name or id beside it, or the title above its grid. This is the user's text, which may
    /// hold control characters.
    pub label: Option<String>,
}

/// What a single number beside a board is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    /// An index, before the tiles.
    Index,
    /// A known length, after them.
    Length,
}

/// Streams boards from UTF-8 text in any of the usual formats, in bounded memory.
///
/// A board is one line or a grid. Sizes, case counts, labels, known lengths, titles and `#`
/// comments may stand around it. A faulty board is one error, and reading goes on after it.
///
/// ```
/// use deepen_board::Reader;
///
/// let text = "# two boards\n3\n1 2 3\n4 x 6\n7 5 8\n\n1,2,3,4,5,6,7,7,0\n";
/// let mut reader = Reader::new(text.as_bytes());
/// assert_eq!(reader.next().unwrap()?.board.to_string(), "1 2 3/4 0 6/7 5 8");
/// let fault = reader.next().unwrap().unwrap_err();
/// assert_eq!(fault.to_string(), "line 7: tile 7 appears twice; 8 is missing");
/// # Ok::<(), deepen_board::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    source: Source<R>,
    columns: Columns,
    header: Option<Header>,
    dimensions: Dimensions,
    /// The line of text just read, which may name the next board.
    title: Option<Box<TokenLine>>,
    /// Whether the latest instance took one line; nothing before the first.
    was_flat: Option<bool>,
    /// The lines of text since the latest instance.
    titles: usize,
    /// The last line and the height of the latest grid, valid or not.
    above: Option<(u64, usize)>,
    /// The line of a goal that the input names. No board is given out once there is one.
    goal: Option<u64>,
    /// The first items, which are read ahead because a goal usually follows its board.
    held: VecDeque<Item>,
}

type Item = Result<Instance, ReadError>;

impl<R: BufRead> Reader<R> {
    /// A reader of `input`.
    pub fn new(input: R) -> Self {
        let (source, columns) = (Source::new(input), Columns::default());
        Self {
            source,
            columns,
            header: None,
            dimensions: Dimensions::default(),
            title: None,
            was_flat: None,
            titles: 0,
            above: None,
            goal: None,
            held: VecDeque::new(),
        }
    }

    /// Sets the size of every board. Only a flat list that is not square needs it.
    #[must_use]
    pub fn with_size(mut self, size: Option<Size>) -> Self {
        self.source.size = size;
        self
    }

    /// Says what a single number beside a board is. It is needed only where every line reads both
    /// ways.
    #[must_use]
    pub fn with_extra(mut self, extra: Option<Extra>) -> Self {
        self.columns.given = extra.map(Into::into);
        self
    }

    /// What `line` starts, if that is a board or a fault.
    fn read_from(&mut self, mut line: TokenLine) -> Option<Item> {
        if self.source.starts_spelled_grid(&line) || self.source.is_mistyped_word(&line) {
            line.spell();
        }
        if let Some(size) = self.source.as_dimensions(&line) {
            let sides = [size.width(), size.height()];
            self.dimensions.state(line.number, &sides);
            return None;
        }
        if self.source.heads_data_frame(&line) {
            self.source.drop_row_numbers();
            return None;
        }
        let is_unlike = |next: &TokenLine| next.tokens.len() != line.tokens.len();
        if line.is_text() || (line.could_be_text() && self.source.peek(0).is_some_and(is_unlike)) {
            return self.read_text(line).map(Err);
        }
        if let Some(header) = self.source.as_header(&line) {
            return self.read_header(header, line.number).map(Err);
        }
        self.titles = 0;
        let (title, is_first) = (self.title.take(), self.was_flat.is_none());
        let mut item = self.read_board(line);
        if let Ok(instance) = &mut item
            && let Err(fault) = self.check_context(instance, title, is_first)
        {
            item = Err(fault);
        }
        let size = item.as_ref().ok().map(|instance| instance.board.size());
        let is_last = || {
            self.source
                .peek(0)
                .is_none_or(|next| next.only().is_some() && !next.is_board())
        };
        if let Some(Err(fault)) = self
            .header
            .as_mut()
            .map(|header| header.admit(size, is_last))
        {
            item = Err(fault);
        }
        Some(item)
    }

    /// Refuses a valid board if what is written around it shows that it may be misread.
    fn check_context(
        &mut self,
        instance: &mut Instance,
        title: Option<Box<TokenLine>>,
        is_first: bool,
    ) -> Result<(), ReadError> {
        let (size, is_grid) = (instance.board.size(), self.was_flat == Some(false));
        if is_grid {
            let below = self
                .source
                .next_if(|line| line.is_text() && line.could_extend(size));
            let above = title.as_deref().filter(|line| line.could_extend(size));
            if let Some(row) = above.or(below.as_ref()) {
                return Err(ReadCause::StrayRow(excerpt(&row.whole_text())).at(row.number));
            }
        }
        self.dimensions.admit(size)?;
        let title = title.and_then(|line| label::tidy(&line.whole_text()));
        let names = [&instance.label, &title].into_iter().flatten();
        for name in names.filter(|name| name.contains(char::is_alphabetic)) {
            if label::names_positions(name) {
                return Err(ReadCause::Positions.at(instance.line));
            }
            // The default goal is what the other boards are solved for anyway.
            let is_default = |goal| goal == instance.board;
            if names_goal(name)
                && !Goal::default().board(size).is_ok_and(is_default)
                && !(is_first && self.source.peek(0).is_none())
            {
                self.goal = Some(instance.line);
                return Err(ReadCause::Goal.at(instance.line));
            }
        }
        if is_grid && instance.label.is_none() {
            instance.label = title;
        }
        Ok(())
    }

    /// Text is a title at the top or among grids. In a list of boards it is a faulty one.
    fn read_text(&mut self, line: TokenLine) -> Option<ReadError> {
        self.titles += 1;
        let is_title = match self.was_flat {
            Some(true) => line.text.trim_end().ends_with(':') || names_goal(&line.text),
            Some(false) => true,
            None => self.source.peek(0).is_some(),
        };
        if !is_title || self.titles > LONGEST_TITLE {
            return Some(ReadCause::Text(excerpt(&line.whole_text())).at(line.number));
        }
        self.dimensions.read_title(&line);
        self.title = Some(Box::new(line));
        None
    }

    /// A count may come just before a size, but three lone numbers in a row are neither.
    fn read_header(&mut self, header: Header, line: u64) -> Option<ReadError> {
        let size = self.source.size;
        let is_lone =
            |line: &TokenLine| line.only().is_some() && !line.is_whole(size) && !line.is_text();
        if (0..2).all(|skip| self.source.peek(skip).is_some_and(is_lone)) {
            (0..Size::MAX_CELLS)
                .map_while(|_| self.source.next_if(|line| is_lone(line)))
                .for_each(drop);
            return Some(ReadCause::Column.at(line));
        }
        self.header
            .replace(header)
            .filter(|earlier| !earlier.is_unused())?
            .close()
    }

    /// Reads a board, unless it could be the last rows of the grid above, which a slip has cut off.
    fn read_board(&mut self, first: TokenLine) -> Item {
        let is_below = |&(last, _): &(u64, usize)| last + 1 == first.number;
        let above = self.above.take().filter(is_below);
        let is_row = first.label.is_empty() && !first.is_whole(self.source.size);
        let width = first.tokens.len();
        let instance = self.read_rows(first)?;
        let (height, is_short) = match self.above {
            Some((_, height)) => (height, height < width),
            None => (1, width <= 5),
        };
        match above {
            Some((_, taller)) if is_row && is_short && height < taller => {
                Err(ReadCause::Remainder.at(instance.line))
            }
            _ => Ok(instance),
        }
    }

    fn read_rows(&mut self, first: TokenLine) -> Item {
        let in_list = self.was_flat.replace(true) == Some(true);
        if self.source.stands_alone(&first, in_list) {
            return self.columns.read(first, &mut self.source);
        }
        let (line, label) = (first.number, label::tidy(&first.label));
        let mut grid = Grid::new(first, self.source.size);
        while let Some(row) = self.source.next_if(|row| grid.accepts(row)) {
            self.above = Some((row.number, grid.height() + 1));
            grid.push(row);
            if grid.is_endless() {
                self.source.stop();
                return Err(ReadCause::Endless.at(line));
            }
        }
        if let Some(only) = grid.take_only_line() {
            return self.columns.read(only, &mut self.source);
        }
        self.was_flat = Some(false);
        Ok(Instance {
            board: grid.into_board()?,
            line,
            known_length: None,
            label,
        })
    }

    fn read_item(&mut self) -> Option<Item> {
        while let Some(line) = self.source.next() {
            let item = line.map_or_else(|fault| Some(Err(fault)), |line| self.read_from(line));
            if item.is_some() {
                return item;
            }
        }
        self.header.take()?.close().map(Err)
    }

    /// Reads the first item, and those that arrived with it.
    fn hold_first_items(&mut self) {
        let is_goal = |next: &TokenLine| names_goal(&next.label) || names_goal(&next.text);
        while let Some(item) = self.read_item() {
            self.held.push_back(item);
            if self.held.len() == HELD_BOARDS
                || self.source.is_paused()
                || (self.source.has_resumed() && !self.source.peek(0).is_some_and(is_goal))
            {
                break;
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Instance, ReadError>;

    fn next(&mut self) -> Option<Item> {
        if self.was_flat.is_none() && self.held.is_empty() {
            self.hold_first_items();
        }
        let item = self.held.pop_front().or_else(|| self.read_item())?;
        Some(match (item, self.goal) {
            (Ok(instance), Some(goal)) => Err(ReadCause::OtherGoal(goal).at(instance.line)),
            (item, _) => item,
        })
    }
}

impl Board {
    /// Reads exactly one board in any format that [`Reader`] takes.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text.as_bytes()).with_size(size);
        let first = reader.next().unwrap_or(Err(ReadCause::Empty.at(1)))?;
        match reader.next().transpose()? {
            Some(second) => Err(ReadCause::Several.at(second.line)),
            None => Ok(first.board),
        }
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::parse(text, None)
    }
}
