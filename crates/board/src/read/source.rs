//! Lines from a stream, with a little look-ahead and a limit on their length.

use std::{
    collections::VecDeque,
    io::{self, BufRead},
    sync::Arc,
};

use super::{ReadCause, ReadError, line::Line};
use crate::Size;

/// Twice what the largest board takes with every tile quoted and padded.
const LONGEST_LINE: usize = 256 << 10;
/// How far to look for the end of a line that is too long.
const ENDLESS_LINE: usize = 16 << 20;
/// A file arrives in pieces at least this long; a person or a waiting program sends less.
const FULL_READ: usize = 4096;

#[derive(Debug)]
pub(super) struct Source<R> {
    input: R,
    pub(super) size: Option<Size>,
    ahead: VecDeque<Result<Line, ReadError>>,
    bytes: Vec<u8>,
    line: u64,
    after_blank: bool,
    after_return: bool,
    /// The length of the latest piece of input, and how much of it is unread.
    piece: usize,
    unread: usize,
    ended: bool,
}

impl<R: BufRead> Source<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            size: None,
            ahead: VecDeque::new(),
            bytes: Vec::new(),
            line: 0,
            after_blank: false,
            after_return: false,
            piece: 0,
            unread: 0,
            ended: false,
        }
    }

    pub(super) fn next(&mut self) -> Option<Result<Line, ReadError>> {
        self.peek(0);
        self.ahead.pop_front()
    }

    /// The next line, if `wanted` accepts it. `wanted` may change it.
    pub(super) fn next_if(&mut self, wanted: impl FnOnce(&mut Line) -> bool) -> Option<Line> {
        self.peek(0)?;
        let line = self.ahead.front_mut()?.as_mut().ok()?;
        if wanted(line) {
            self.ahead.pop_front()?.ok()
        } else {
            None
        }
    }

    /// The line after `skip` others, unless it could not be read.
    pub(super) fn peek(&mut self, skip: usize) -> Option<&Line> {
        while self.ahead.len() <= skip && !self.ended {
            self.load();
        }
        self.ahead.get(skip)?.as_ref().ok()
    }

    /// Whether the writer has sent nothing more, and may be waiting for an answer.
    pub(super) fn is_paused(&mut self) -> bool {
        while self.ahead.is_empty() && !self.ended && (self.unread > 0 || self.piece >= FULL_READ) {
            self.load();
        }
        self.ahead.is_empty()
    }

    pub(super) fn stop(&mut self) {
        self.ended = true;
        self.ahead.clear();
    }

    fn load(&mut self) {
        self.line += 1;
        let cause = match self.read_line() {
            Ok(_) if self.bytes.contains(&0) => ReadCause::Binary,
            Ok(0..=LONGEST_LINE) => return self.tokenize(),
            Ok(..=ENDLESS_LINE) => ReadCause::LongLine,
            Ok(_) => ReadCause::Endless,
            Err(error) => ReadCause::Io(Arc::new(error)),
        };
        self.ended |= !matches!(cause, ReadCause::LongLine);
        self.ahead.push_back(Err(cause.at(self.line)));
    }

    fn tokenize(&mut self) {
        let line = Line::new(self.line, &String::from_utf8_lossy(&self.bytes), self.size);
        let set_apart = std::mem::replace(&mut self.after_blank, line.is_none());
        self.ahead
            .extend(line.map(|line| Ok(Line { set_apart, ..line })));
    }

    /// Reads to the next LF, CRLF or CR, and returns the line's length. Only a short line is kept.
    fn read_line(&mut self) -> io::Result<usize> {
        self.bytes.clear();
        let mut length = 0;
        while length <= ENDLESS_LINE {
            let piece = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                piece => piece?,
            };
            if self.unread == 0 {
                self.piece = piece.len();
            }
            self.ended = piece.is_empty();
            let start = usize::from(self.after_return && piece.starts_with(b"\n"));
            let end = piece[start..]
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r'));
            let (text, rest) = piece[start..].split_at(end.unwrap_or(piece.len() - start));
            length += text.len();
            if length <= LONGEST_LINE {
                self.bytes.extend_from_slice(text);
            }
            let ending = if rest.starts_with(b"\r\n") {
                2
            } else {
                rest.len().min(1)
            };
            self.after_return = rest == b"\r";
            self.unread = rest.len() - ending;
            let used = piece.len() - self.unread;
            self.input.consume(used);
            if end.is_some() || self.ended {
                break;
            }
        }
        Ok(length)
    }
}
