//! A file or standard input, as UTF-8 text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::exit::bad_input;
use crate::interrupt;

const CHUNK_BYTES: usize = 32 << 10;
/// How soon a wait for input notices Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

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
            return Ok(Self::new("stdin".to_owned(), Stream::new(io::stdin())?));
        }
        let name = deepen_text::escape(&path.to_string_lossy()).into_owned();
        if path.is_dir() {
            return Err(bad_input(format_args!("{name} is a folder, not a file")));
        }
        let file = File::open(path)
            .map_err(|error| bad_input(format_args!("cannot open {name}: {error}")))?;
        Ok(match file.metadata()?.is_file() {
            true => Self::new(name, file),
            false => Self::new(name, Stream::new(file)?),
        })
    }

    fn new(name: String, bytes: impl Read + Send + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .bom_override(true)
            .strip_bom(true)
            .build(bytes);
        Self {
            name,
            reader: BufReader::with_capacity(CHUNK_BYTES, Box::new(text)),
        }
    }

    /// What messages call this input.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Reads the start of a file, or what has arrived of a stream. An error ends it early.
    pub(crate) fn take_head(&mut self) -> Vec<u8> {
        let mut head = Vec::new();
        // The bytes that might have been a byte-order mark arrive by themselves.
        while head.len() <= "\u{feff}".len()
            && let Ok(piece @ [_, ..]) = self.reader.fill_buf()
        {
            let count = piece.len();
            head.extend_from_slice(piece);
            self.reader.consume(count);
        }
        head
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

/// Whether an argument that could not be read as anything else was likely meant as a file's name.
pub(crate) fn has_extension(argument: &str) -> bool {
    let extension = Path::new(argument).extension().and_then(|it| it.to_str());
    extension.is_some_and(|it| it.len() >= 3 && it.chars().all(|c| c.is_ascii_alphabetic()))
        && !argument.contains([' ', '\''])
}

/// A pipe or a keyboard. Nothing can cancel a read that blocks, so a thread that may be left behind
/// does the reading. After Ctrl-C, a wait for it fails.
struct Stream {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Stream {
    fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; CHUNK_BYTES];
            loop {
                let chunk = match source.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|count| buffer[..count].to_vec()),
                };
                let is_last = chunk.is_err();
                if sender.send(chunk).is_err() || is_last {
                    return;
                }
            }
        })?;
        Ok(Self {
            chunks,
            current: Cursor::default(),
        })
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.fill_buf()?.is_empty() {
            if interrupt::is_raised() {
                return Err(io::Error::other("interrupted"));
            }
            match self.chunks.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.current.read(buffer)
    }
}
