//! Reads a file line by line, in bounded memory, keeping count for error messages.

use std::io::{self, BufRead, Chain, Cursor, Read};

use crate::ReadError;

/// The longest line, in bytes.
const MAX_LINE: usize = 1 << 20;
/// How much of a file is looked at to tell its format.
const HEAD: u64 = 1 << 17;

pub(super) struct Lines<'r> {
    source: Chain<Cursor<Vec<u8>>, Box<dyn BufRead + 'r>>,
    text: String,
    number: usize,
    /// Whether the last line ended with a carriage return, which a line feed may complete.
    after_return: bool,
}

/// A line that is not blank, trimmed.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn error(self, cause: impl ToString) -> ReadError {
        ReadError {
            line: Some(self.number),
            cause: cause.to_string(),
        }
    }

    /// An error that says what the line should have been, and quotes its start.
    pub(super) fn expected(self, what: &str) -> ReadError {
        let start: String = self
            .text
            .chars()
            .take(60)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        self.error(format!("expected {what}, found `{start}`"))
    }
}

impl<'r> Lines<'r> {
    pub(super) fn new(mut reader: impl BufRead + 'r) -> Result<Self, ReadError> {
        let mut head = Vec::new();
        reader
            .by_ref()
            .take(HEAD)
            .read_to_end(&mut head)
            .map_err(ReadError::whole_file)?;
        if head.contains(&0) {
            return Err(ReadError::whole_file("this is not a text file"));
        }
        let source = Cursor::new(head).chain(Box::new(reader) as Box<dyn BufRead>);
        Ok(Self {
            source,
            text: String::new(),
            number: 0,
            after_return: false,
        })
    }

    /// The first lines that are not blank, without consuming them.
    pub(super) fn sample(&self) -> Vec<String> {
        let head = String::from_utf8_lossy(self.source.get_ref().0.get_ref());
        head.split(['\n', '\r'])
            .map(trim)
            .filter(|line| !line.is_empty())
            .take(1000)
            .map(String::from)
            .collect()
    }

    pub(super) fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        loop {
            self.number += 1;
            let mut bytes = std::mem::take(&mut self.text).into_bytes();
            bytes.clear();
            let more = self.read_line(&mut bytes).map_err(|cause| ReadError {
                line: Some(self.number),
                cause: cause.to_string(),
            })?;
            self.text = String::from_utf8(bytes)
                .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
            if !trim(&self.text).is_empty() {
                return Ok(Some(Line {
                    number: self.number,
                    text: trim(&self.text),
                }));
            } else if !more {
                return Ok(None);
            }
        }
    }

    /// Appends one line without its ending. Returns false at the end of the file.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        if std::mem::take(&mut self.after_return) && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        while line.len() <= MAX_LINE {
            let chunk = self.source.fill_buf()?;
            if let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) {
                line.extend_from_slice(&chunk[..end]);
                self.after_return = chunk[end] == b'\r';
                self.source.consume(end + 1);
                return Ok(true);
            }
            let length = chunk.len();
            if length == 0 {
                return Ok(false);
            }
            line.extend_from_slice(chunk);
            self.source.consume(length);
        }
        Err(io::Error::other("the line is longer than 1 MiB"))
    }
}

/// Drops the space around a line, with a byte-order mark or an end-of-file mark, and all of the
/// fence around text copied from Markdown.
fn trim(line: &str) -> &str {
    if line.starts_with("```") {
        return "";
    }
    let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}';
    line.trim_matches(is_padding)
}
