//! Boards from the command line: typed as arguments, in files, or on standard input.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io::{BufRead, Cursor, Read as _};
use std::iter;
use std::path::Path;
use std::sync::Arc;

use deepen_board::{Board, Extra, ReadCause, Reader, Size, Tile};
use deepen_text::without_comment;
use deepen_variants::{Cell, Goal, Label, Layout};

use super::task::{Origin, Task};
use crate::input::Input;
use crate::interrupt;

/// How many cells' worth of boards are read ahead from files to learn the size of the batch.
const READ_AHEAD_CELLS: usize = 1 << 18;

/// A board, or a message that says where and why there is none.
pub type Entry = Result<Task, String>;
/// Entries in the order of the input.
pub type Entries = Box<dyn Iterator<Item = Entry> + Send>;

/// What settles input that could be read in two ways.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    size: Option<Size>,
    extra: Option<Extra>,
    variants: Variants,
}

/// Which boards may be other than plain. With a named goal, a repeated tile is a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Variants {
    None,
    /// Those with walls.
    Walled,
    /// Any may be, as the goal leaves cells open.
    Possible,
    /// All are, as the goal has letters, equal tiles or walls.
    Certain,
}

impl Reading {
    /// Takes only boards of distinct numbers.
    pub fn plain(size: Option<Size>, extra: Option<Extra>) -> Self {
        let variants = Variants::None;
        Self {
            size,
            extra,
            variants,
        }
    }

    /// The same, but taking the variants that `goal` allows.
    pub fn with_variants(self, goal: &Goal) -> Self {
        let variants = match goal {
            Goal::Drawn(layout) if layout.has_plain_tiles() => Variants::Possible,
            Goal::Drawn(_) => Variants::Certain,
            _ => Variants::Walled,
        };
        Self { variants, ..self }
    }

    /// The same, but taking any board, for a caller that has no goal yet.
    pub fn with_any_variants(self) -> Self {
        let variants = Variants::Possible;
        Self { variants, ..self }
    }

    /// Reads one board.
    pub fn parse(self, text: &str, origin: Origin) -> Entry {
        if self.is_drawn(text) {
            return task(Layout::parse(text, self.size), origin, None);
        }
        match self.parse_plain(text) {
            Ok(board) => Ok(Task::plain(board, origin)),
            Err(cause) => Err(self.fault(&origin, &cause, text)),
        }
    }

    /// Whether `text`, which is one board or the start of a file, is for the reader of variants.
    fn is_drawn(self, text: &str) -> bool {
        let has_wall = || text.contains('@') && text.lines().any(is_walled_row);
        let starts_with_variant = || {
            let first = deepen_variants::Reader::new(text.as_bytes(), self.size).next();
            let is_plain = self
                .reader(text.as_bytes())
                .next()
                .is_some_and(|it| it.is_ok());
            // If the plain reader refuses a board of distinct numbers, it has a reason.
            let first = first.and_then(|(_, entry)| entry.ok());
            !is_plain && first.is_some_and(|entry| entry.layout.to_board().is_none())
        };
        match self.variants {
            Variants::None => false,
            Variants::Walled => has_wall(),
            Variants::Possible => has_wall() || starts_with_variant(),
            Variants::Certain => true,
        }
    }

    fn reader<R: BufRead>(self, text: R) -> Reader<R> {
        Reader::new(text)
            .with_size(self.size)
            .with_extra(self.extra)
    }

    fn parse_plain(self, text: &str) -> Result<Board, ReadCause> {
        let mut boards = self.reader(text.as_bytes());
        let first = boards
            .next()
            .ok_or(ReadCause::Empty)?
            .map_err(|error| error.cause)?;
        boards
            .next()
            .map_or(Ok(first.board), |_| Err(ReadCause::Several))
    }

    /// The message for a typed board that is not plain.
    fn fault(self, origin: &Origin, cause: &dyn Display, text: &str) -> String {
        // One wrong tile is a slip. With more, the board is likely to be meant as it is.
        let is_meant = |layout: Layout| {
            let tiles = (1..layout.size().cells() as Tile).map(|it| Cell::Tile(Label::Number(it)));
            let mut missing = tiles.filter(|tile| !layout.cells().contains(tile));
            layout.numbered().is_ok() && missing.nth(1).is_some()
        };
        let is_variant =
            self.variants == Variants::Walled && Layout::parse(text, self.size).is_ok_and(is_meant);
        let advice = match is_variant {
            true => " (a board with letters or equal tiles needs a --goal that has them)",
            false => "",
        };
        format!("{origin}: {cause}{advice}")
    }
}

/// Whether a line ends with numbers and a wall, as a title or a name with an `@` in it does not.
fn is_walled_row(line: &str) -> bool {
    let is_text = |c: char| c.is_alphabetic() || c == ':';
    let tail = without_comment(line).rsplit(is_text).next();
    tail.is_some_and(|tail| tail.contains('@'))
}

/// The entry for a board that may have letters, equal tiles or walls.
fn task(layout: Result<Layout, impl Display>, origin: Origin, label: Option<String>) -> Entry {
    let fault = |cause: &dyn Display| format!("{origin}: {cause}");
    let layout = layout.map_err(|error| fault(&error))?;
    let task = Task::drawn(layout, origin.clone()).map_err(|error| fault(&error))?;
    Ok(Task { label, ..task })
}

/// The boards that the arguments name, in order; without arguments, those on standard input.
///
/// The iterator's `size_hint` is exact unless the input is long or may keep a reader waiting.
pub fn entries(arguments: &[OsString], reading: Reading) -> Entries {
    if arguments.is_empty() {
        return from_file(Path::new("-"), reading);
    }
    if let Some(text) = unquoted_board(arguments).or_else(|| board_in_rows(arguments, reading)) {
        return from_argument(text.as_ref(), 1, reading);
    }
    let may_block = arguments.iter().any(|argument| is_stream(argument));
    let entries = (1..)
        .zip(arguments.to_vec())
        .flat_map(move |(place, argument)| from_argument(&argument, place, reading));
    if may_block {
        Box::new(entries)
    } else {
        read_ahead(entries)
    }
}

fn is_stream(argument: &OsStr) -> bool {
    argument == "-"
        || Path::new(argument)
            .metadata()
            .is_ok_and(|file| !file.is_file())
}

/// Reads `deepen solve 1 2 3 4 0 6 7 5 8`, where no argument means anything alone.
fn unquoted_board(arguments: &[OsString]) -> Option<String> {
    let words: Vec<&str> = arguments
        .iter()
        .map(|argument| argument.to_str())
        .collect::<Option<_>>()?;
    // Two tiles at most, as in `3/4`.
    let is_fragment = |word: &&str| word.len() <= 3 || word.len() <= 5 && word.contains(['/', ',']);
    let is_file = |word: &&str| *word == "-" || looks_like_path(word) || Path::new(word).is_file();
    let is_board = words.len() >= 3 && words.iter().all(is_fragment) && !words.iter().all(is_file);
    is_board.then(|| words.join(" "))
}

/// Reads `deepen solve '1 2 3' '4 0 6' '7 5 8'`. Several boards would repeat their tiles.
fn board_in_rows(arguments: &[OsString], reading: Reading) -> Option<String> {
    let rows = arguments.iter().map(|argument| argument.to_str());
    let text = rows.collect::<Option<Vec<_>>>()?.join("/");
    let is_board = arguments.len() > 1
        && !looks_like_path(&text)
        && reading.parse(&text, Origin::Argument(1)).is_ok();
    (is_board
        && !arguments
            .iter()
            .any(|argument| Path::new(argument).exists()))
    .then_some(text)
}

fn from_argument(argument: &OsStr, place: usize, reading: Reading) -> Entries {
    let path = Path::new(argument);
    let Some(text) = argument
        .to_str()
        .filter(|&text| text != "-" && !path.exists())
    else {
        return from_file(path, reading);
    };
    let origin = Origin::Argument(place);
    let has_rows = text
        .split(' ')
        .filter(|word| word.parse::<Tile>().is_ok())
        .count()
        > 3;
    // A mistyped file name must not be read for the digits or letters in it.
    let is_name = looks_like_path(text) && !has_rows;
    if reading.is_drawn(text) {
        return match reading.parse(text, origin) {
            Err(_) if is_name && !text.contains(' ') => from_file(path, reading),
            entry => Box::new(iter::once(entry)),
        };
    }
    let entry = match reading.parse_plain(text) {
        _ if is_name => return from_file(path, reading),
        Ok(board) => Ok(Task::plain(board, origin)),
        Err(ReadCause::Text(_) | ReadCause::Declared { .. }) if !has_rows => {
            let cause =
                format!("{text:?} is neither a file nor a board such as '1 2 3/4 0 6/7 5 8'");
            Err(reading.fault(&origin, &cause, text))
        }
        Err(cause) => Err(reading.fault(&origin, &cause, text)),
    };
    Box::new(iter::once(entry))
}

/// Whether the text is one line with a word in it. A typed board has none, unless it is labelled
/// or written in hexadecimal.
fn looks_like_path(text: &str) -> bool {
    let is_hexadecimal = text.len() == 16 && text.chars().all(|c| c.is_ascii_hexdigit());
    text.split(|c: char| !c.is_alphabetic())
        .any(|word| word.len() > 1)
        && !text.contains(['[', '#', '=', '\n'])
        && !is_hexadecimal
}

/// The boards in a file, or on standard input for `-`. The start of it decides which reader it has.
fn from_file(path: &Path, reading: Reading) -> Entries {
    let mut input = match Input::open(path) {
        Ok(input) => input,
        Err(error) => return Box::new(iter::once(Err(error.to_string()))),
    };
    let name: Arc<str> = input.name().into();
    let start = move || {
        let head = input.take_head();
        let is_drawn = reading.is_drawn(&String::from_utf8_lossy(&head));
        let input = Cursor::new(head).chain(input);
        let none = format!("{name}: there is no board in it");
        let origin = move |line| Origin::Line(Arc::clone(&name), line);
        let mut entries: Entries = if is_drawn {
            let entries = deepen_variants::Reader::new(input, reading.size);
            Box::new(entries.map(move |(line, entry)| {
                let label = entry.as_ref().ok().and_then(|entry| entry.label.clone());
                task(entry.map(|entry| entry.layout), origin(line), label)
            }))
        } else {
            Box::new(reading.reader(input).map(move |instance| match instance {
                Ok(read) => Ok(Task {
                    label: read.label,
                    known_length: read.known_length,
                    ..Task::plain(read.board, origin(read.line))
                }),
                Err(error) => Err(format!("{}: {}", origin(error.line), error.cause)),
            }))
        };
        iter::once(entries.next().unwrap_or(Err(none))).chain(entries)
    };
    // An error after Ctrl-C is only the end of the wait for more.
    let goes_on = |entry: &Entry| entry.is_ok() || !interrupt::is_raised();
    Box::new(iter::once_with(start).flatten().take_while(goes_on))
}

fn read_ahead(mut entries: impl Iterator<Item = Entry> + Send + 'static) -> Entries {
    let (mut ahead, mut cells) = (Vec::new(), 0);
    while cells < READ_AHEAD_CELLS {
        let Some(entry) = entries.next() else {
            return Box::new(ahead.into_iter());
        };
        cells += entry.as_ref().map_or(16, |task| task.board.size().cells());
        ahead.push(entry);
    }
    Box::new(ahead.into_iter().chain(entries))
}
