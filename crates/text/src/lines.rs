//! The lines of a stream, in bounded memory.

use std::io::{self, BufRead};

/// How far to look for the end of a line that is too long, in bytes.
const ENDLESS_LINE: usize = 16 << 20;
/// A file arrives in pieces at least this long. A person or a waiting program sends less.
const FULL_READ: usize = 4096;

/// One line of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextLine<'a> {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, with its spaces but without the line ending, a byte-order mark or DOS's
    /// end-of-file mark. Bytes that are not UTF-8 have become U+FFFD.
    pub text: &'a str,
}

/// A line that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LineError {
    /// Its number, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub cause: LineCause,
}

/// Why a line could not be read. Reading goes on after `TooLong`, and ends after the others.
#[derive(Debug, thiserror::Error)]
pub enum LineCause {
    /// The line has more bytes than this limit.
    #[error("the line is longer than {} KiB", .0.div_ceil(1024))]
    TooLong(usize),
    /// A line that was too long has gone on for another 16 MiB.
    #[error("the line shows no sign of ending, so reading stops here")]
    Endless,
    /// There is a NUL byte, as in a program or a workbook.
    #[error("this is not a text file (save a spreadsheet as CSV)")]
    Binary,
    /// The input failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads lines that end in LF, CRLF or CR.
///
/// It never waits for input beyond the end of the line that it returns, so a person or a program
/// can send one line and wait for the answer.
#[derive(Debug)]
pub struct Lines<R> {
    input: R,
    limit: usize,
    is_protocol: bool,
    bytes: Vec<u8>,
    /// The latest line that was not valid UTF-8, after repair.
    repaired: String,
    number: u64,
    /// Whether the latest line ended with a carriage return, which a line feed may complete.
    after_return: bool,
    /// The length of the latest piece of input, and how much of it is unread.
    piece: usize,
    unread: usize,
    has_resumed: bool,
    /// Whether the rest of a line that was too long has yet to be skipped.
    in_long_line: bool,
    ended: bool,
}

impl<R: BufRead> Lines<R> {
    /// Reads a file whose lines have at most 1 MiB. It gives up on one that is plainly not text.
    pub fn new(input: R) -> Self {
        Self {
            input,
            limit: 1 << 20,
            is_protocol: false,
            bytes: Vec::new(),
            repaired: String::new(),
            number: 0,
            after_return: false,
            piece: 0,
            unread: 0,
            has_resumed: false,
            in_long_line: false,
            ended: false,
        }
    }

    /// Reads commands from another program. It gives up only when the input fails: a line of any
    /// length is refused and skipped, and NUL is a character like any other.
    pub fn protocol(input: R) -> Self {
        Self {
            is_protocol: true,
            ..Self::new(input)
        }
    }

    /// Sets the most bytes that a line may have.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The input that it reads from.
    pub fn get_ref(&self) -> &R {
        &self.input
    }

    /// Whether all that the writer has sent is read, so that it may be waiting for an answer.
    pub fn is_paused(&self) -> bool {
        self.ended || (self.unread == 0 && self.piece < FULL_READ)
    }

    /// Whether more has come after such a pause, as it does from a person or a slow program.
    pub fn has_resumed(&self) -> bool {
        self.has_resumed
    }

    /// The next line, blank or not. A line that is too long is refused as soon as it passes the
    /// limit, and the next call skips the rest of it.
    pub fn next_line(&mut self) -> Option<Result<TextLine<'_>, LineError>> {
        if self.ended {
            return None;
        }
        if let Err(cause) = self.skip_long_line().and_then(|()| self.read_line()) {
            self.ended |= !matches!(cause, LineCause::TooLong(_));
            let line = self.number;
            return Some(Err(LineError { line, cause }));
        }
        if self.ended && self.bytes.is_empty() {
            return None;
        }
        let text = str::from_utf8(&self.bytes).unwrap_or_else(|_| {
            self.repaired = String::from_utf8_lossy(&self.bytes).into_owned();
            &self.repaired
        });
        Some(Ok(TextLine {
            number: self.number,
            text: text.trim_start_matches('\u{feff}').trim_end_matches('\x1a'),
        }))
    }

    /// The first bytes of the line that has just been refused as too long.
    pub fn start_of_long_line(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().min(100)]
    }

    fn skip_long_line(&mut self) -> Result<(), LineCause> {
        let mut skipped = 0;
        while self.in_long_line {
            self.bytes.clear();
            self.in_long_line = !self.read_piece()?;
            if !self.is_protocol {
                skipped += self.bytes.len();
            }
            if skipped > ENDLESS_LINE {
                return Err(LineCause::Endless);
            }
        }
        Ok(())
    }

    fn read_line(&mut self) -> Result<(), LineCause> {
        self.number += 1;
        self.bytes.clear();
        let mut is_whole = self.ended;
        while !is_whole {
            is_whole = self.read_piece()?;
            if self.bytes.len() > self.limit {
                self.in_long_line = !is_whole;
                return Err(LineCause::TooLong(self.limit));
            }
        }
        Ok(())
    }

    /// Appends what has arrived of the current line, and says whether the line has ended.
    fn read_piece(&mut self) -> Result<bool, LineCause> {
        let piece = match self.input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(false),
            piece => piece?,
        };
        if self.unread == 0 {
            self.has_resumed |= (1..FULL_READ).contains(&self.piece) && !piece.is_empty();
            self.piece = piece.len();
        }
        self.ended = piece.is_empty();
        let start = usize::from(self.after_return && piece.starts_with(b"\n"));
        // An input that is already in memory arrives as one piece, however long it is.
        let window = &piece[start..piece.len().min(self.limit.saturating_add(2))];
        let forbidden = if self.is_protocol { b'\n' } else { 0 };
        let end = memchr::memchr3(b'\n', b'\r', forbidden, window);
        let (text, rest) = piece[start..].split_at(end.unwrap_or(window.len()));
        let ending = match (end, rest) {
            (None, _) => 0,
            (_, [0, ..]) => return Err(LineCause::Binary),
            (_, [b'\r', b'\n', ..]) => 2,
            _ => 1,
        };
        self.bytes.extend_from_slice(text);
        self.after_return = ending == 1 && rest == b"\r";
        self.unread = rest.len() - ending;
        let used = piece.len() - self.unread;
        self.input.consume(used);
        Ok(end.is_some() || self.ended)
    }
}
