//! Positions from the command line: typed as arguments, in files, or on standard input.

use std::ffi::{OsStr, OsString};
use std::iter;
use std::path::Path;

use deepen_permutation::{Position, Puzzle, Scramble};

use crate::input::{Input, has_extension};
use crate::interrupt;

/// How many positions are read ahead from files to learn the size of the batch.
const READ_AHEAD: usize = 1 << 15;

/// A position, or a message that says where and why there is none.
pub type Entry = Result<Scramble, String>;
/// Entries in the order of the input.
pub type Entries<'a> = Box<dyn Iterator<Item = Entry> + Send + 'a>;

/// The positions that the arguments name, in order; without arguments, those on standard input.
///
/// The iterator's `size_hint` is exact unless the input is long or may keep a reader waiting.
pub(super) fn entries<'a>(puzzle: &'a Puzzle, arguments: &'a [OsString]) -> Entries<'a> {
    let is_word = |it: &OsString| {
        it != "-" && !Path::new(it).exists() && it.len() <= 4 && !it.to_string_lossy().contains(' ')
    };
    let is_stream =
        |it: &OsString| it == "-" || Path::new(it).metadata().is_ok_and(|file| !file.is_file());
    if arguments.is_empty() {
        from_file(puzzle, Path::new("-"))
    } else if arguments.iter().all(is_word) {
        // The quotes were left out, as in `deepen puzzle 3x3x3 R U F2`.
        from_argument(puzzle, &arguments.join(OsStr::new(" ")), 1)
    } else if arguments.iter().any(is_stream) {
        each_argument(puzzle, arguments)
    } else {
        let mut entries = each_argument(puzzle, arguments);
        let ahead = Vec::from_iter(entries.by_ref().take(READ_AHEAD));
        match ahead.len() {
            READ_AHEAD => Box::new(ahead.into_iter().chain(entries)),
            _ => Box::new(ahead.into_iter()),
        }
    }
}

/// The positions of each argument in turn.
pub fn each_argument<'a>(puzzle: &'a Puzzle, arguments: &'a [OsString]) -> Entries<'a> {
    Box::new(
        (1..)
            .zip(arguments)
            .flat_map(|(place, argument)| from_argument(puzzle, argument, place)),
    )
}

fn from_argument<'a>(puzzle: &'a Puzzle, argument: &OsStr, place: usize) -> Entries<'a> {
    let path = Path::new(argument);
    let Some(text) = argument
        .to_str()
        .filter(|&text| text != "-" && !path.exists())
    else {
        return from_file(puzzle, path);
    };
    Box::new(iter::once(match puzzle.parse_position(text) {
        Ok(position) => Ok(Scramble {
            name: None,
            position,
        }),
        Err(_) if has_extension(text) => return from_file(puzzle, path),
        Err(error) => Err(format!("argument {place}: {error}")),
    }))
}

fn from_file<'a>(puzzle: &'a Puzzle, path: &Path) -> Entries<'a> {
    let input = match Input::open(path) {
        Ok(input) => input,
        Err(error) => return Box::new(iter::once(Err(error.to_string()))),
    };
    let name = input.name().to_owned();
    let (mut positions, mut is_empty) = (puzzle.positions(input), true);
    Box::new(iter::from_fn(move || {
        match (positions.next(), std::mem::take(&mut is_empty)) {
            // Ctrl-C has ended the wait for more.
            (Some(Err(_)), _) if interrupt::is_raised() => None,
            (Some(read), _) => Some(read.map_err(|error| format!("{name}, {error}"))),
            (None, was_empty) => {
                was_empty.then(|| Err(format!("{name}: there is no position in it")))
            }
        }
    }))
}

/// The positions among `entries`.
pub(super) fn positions(entries: &[Entry]) -> impl Iterator<Item = &Position> {
    entries.iter().flatten().map(|scramble| &scramble.position)
}
