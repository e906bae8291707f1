//! Readers of definitions and positions.

mod generators;
mod kpuzzle;
mod positions;
mod tws;

use std::io::BufRead;

use deepen_text::{Lines, excerpt, is_markup};
pub use positions::{Positions, Scramble};

use crate::error::invalid;
use crate::{Error, Puzzle};

/// The most bytes in a definition.
const MAX_DEFINITION: usize = 16 << 20;

impl Puzzle {
    /// Reads a definition of at most 16 MiB: twsearch's `.tws`, cubing.js's KPuzzle JSON, or plain
    /// generators. The content tells which.
    ///
    /// # Errors
    /// If it breaks the rules of its format, is too large, or uses a feature that is not supported.
    pub fn read(input: impl BufRead) -> Result<Self, Error> {
        let mut reader =
            Lines::new(input.take(MAX_DEFINITION as u64 + 1)).with_limit(MAX_DEFINITION);
        let mut text = String::new();
        while let Some(line) = reader.next_line() {
            let line = line?.text;
            text.extend([if is_markup(line) { "" } else { line }, "\n"]);
        }
        if reader.get_ref().limit() == 0 {
            return Err(invalid!("the definition is longer than 16 MiB"));
        }
        if text.trim_start().starts_with('{') {
            kpuzzle::read(&text)
        } else if content(&text).any(|(_, line)| tws::defines_a_set(line)) {
            tws::read(&text)
        } else {
            generators::read(&text)
        }
    }
}

impl std::str::FromStr for Puzzle {
    type Err = Error;

    /// Takes a built-in name or the text of a definition.
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text).unwrap_or_else(|| Self::read(text.as_bytes()))
    }
}

/// A line without its comment and the spaces round it.
fn trimmed(line: &str) -> &str {
    deepen_text::without_comment(line).trim()
}

/// The lines of `text` that say something, with their numbers.
fn content(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..)
        .zip(text.lines().map(trimmed))
        .filter(|it| !it.1.is_empty())
}

/// The words of a list, however it is separated and bracketed.
fn list(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator = |it: char| it.is_whitespace() || ",;/|[]()\"'".contains(it);
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, Error> {
    (word.parse()).map_err(|_| invalid!("\"{}\" is not a whole number in range", excerpt(word)))
}
