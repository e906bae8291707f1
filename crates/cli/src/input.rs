//! A file or standard input, as UTF-8 text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Result;
use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::exit::bad_input;
use crate::interrupt;

/// Text to read, with any byte-order mark obeyed and removed.
pub(crate) struct Input {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new("stdin".to_owned(), io::stdin()));
        }
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(bad_input(format_args!("{name} is a folder, not a file")));
        }
        let file = File::open(path)
            .map_err(|error| bad_input(format_args!("cannot open {name}: {error}")))?;
        Ok(Self::new(name, file))
    }

    fn new(name: String, bytes: impl Read + Send + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .bom_override(true)
            .strip_bom(true)
            .build(Interruptible(Some(bytes)));
        Self {
            name,
            reader: BufReader::with_capacity(32 << 10, Box::new(text)),
        }
    }

    /// What messages call this input.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Reads all the text, and refuses more than `max_bytes` of it.
    pub(crate) fn read_text(&mut self, max_bytes: u64) -> Result<String> {
        let Self { name, reader } = self;
        let mut bytes = Vec::new();
        let read = reader
            .take(max_bytes.saturating_add(1))
            .read_to_end(&mut bytes);
        read.map_err(|error| bad_input(format_args!("cannot read {name}: {error}")))?;
        if bytes.len() as u64 > max_bytes {
            return Err(bad_input(format_args!(
                "{name} is larger than the limit of {}",
                ByteSize(max_bytes)
            )));
        }
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl BufRead for Input {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.reader.consume(amount);
    }
}

/// A reader whose waits Ctrl-C can end, and whose end is final even at a keyboard.
struct Interruptible<R>(Option<R>);

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(reader) = &mut self.0 else {
            return Ok(0);
        };
        let count = interrupt::waiting_for_input(|| reader.read(buffer))?;
        if count == 0 && !buffer.is_empty() {
            self.0 = None;
        }
        Ok(count)
    }
}
