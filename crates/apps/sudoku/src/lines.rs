//! The lines of a stream, in bounded memory.

use std::io::{self, BufRead};

/// The longest line, in bytes.
const MAX_LINE: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Lines<R> {
    pub(crate) input: R,
    /// Whether the input has ended or failed.
    is_done: bool,
    line: Vec<u8>,
    /// Whether the last line ended with a carriage return, which a line feed may complete.
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input,
            is_done: false,
            line: Vec::new(),
            after_return: false,
        }
    }

    /// The next line without its LF, CRLF or CR. After an error there is none.
    pub(crate) fn next(&mut self) -> io::Result<Option<&[u8]>> {
        self.line.clear();
        let read = if self.is_done { Ok(false) } else { self.read() };
        self.is_done = !matches!(read, Ok(true));
        Ok((read? || !self.line.is_empty()).then_some(&self.line))
    }

    /// Reads up to a line's end, and says whether there was one.
    fn read(&mut self) -> io::Result<bool> {
        let input = &mut self.input;
        if std::mem::take(&mut self.after_return) && input.fill_buf()?.starts_with(b"\n") {
            input.consume(1);
        }
        loop {
            let chunk = input.fill_buf()?;
            let end = memchr::memchr3(b'\n', b'\r', 0, chunk);
            let (length, ending) = (end.unwrap_or(chunk.len()), end.map(|end| chunk[end]));
            if ending == Some(0) {
                return Err(io::Error::other("this is not a text file"));
            } else if self.line.len() + length > MAX_LINE {
                return Err(io::Error::other("the line is longer than 64 KiB"));
            }
            self.line.extend_from_slice(&chunk[..length]);
            input.consume(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                self.after_return = ending == Some(b'\r');
                return Ok(end.is_some());
            }
        }
    }
}
