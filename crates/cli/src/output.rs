//! Results: lines on stdout, and files.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use deepen_tables::{Durability, write_atomically_with};
use deepen_text::FileKind;
use parking_lot::Mutex;
use serde::Serialize;

use crate::exit::bad_input;
use crate::interrupt;

/// The longest that a result waits in the buffer.
const LATENCY: Duration = Duration::from_millis(5);
/// So few writes cost less than starting the timer.
const DIRECT_WRITES: u32 = 16;
const BUFFER_BYTES: usize = 64 << 10;

/// Standard output, cheap for a million quick results yet prompt for a slow one.
///
/// A result that follows a pause is written at once. Results in quick succession are gathered,
/// and a timer thread, which ends when they stop coming, writes out any that are left waiting.
#[derive(Debug, Default)]
pub(crate) struct Output(Arc<Mutex<Buffer>>);

#[derive(Debug, Default)]
struct Buffer {
    bytes: Vec<u8>,
    last_flush: Option<Instant>,
    flushes: u32,
    has_timer: bool,
    /// What went wrong on the timer's thread, kept for the next caller.
    error: Option<io::Error>,
}

impl Output {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Prints the text and a line end.
    pub(crate) fn line(&self, text: impl Display) -> Result<()> {
        self.write(|bytes| writeln!(bytes, "{text}"))
    }

    /// Prints the value as one line of JSON.
    pub(crate) fn json(&self, value: &impl Serialize) -> Result<()> {
        self.write(|bytes| {
            serde_json::to_writer(&mut *bytes, value)?;
            bytes.write_all(b"\n")
        })
    }

    /// Writes a picture or a trace to a file, or prints it if the file is `-`.
    pub(crate) fn save(&self, path: &Path, text: impl Display) -> Result<()> {
        match path == Path::new("-") {
            true => self.write(|bytes| write!(bytes, "{text}")),
            false => write_file(path, text),
        }
    }

    /// Writes out all that has been printed, and reports any failure to do so.
    pub(crate) fn finish(&self) -> Result<()> {
        self.0
            .lock()
            .flush()
            .context("cannot write to standard output")
    }

    /// Prints what `fill` appends, in one piece.
    pub(crate) fn write(&self, fill: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<()> {
        let mut buffer = self.0.lock();
        fill(&mut buffer.bytes)?;
        let after_pause =
            !buffer.has_timer && buffer.last_flush.is_none_or(|at| at.elapsed() > LATENCY);
        let is_early = buffer.flushes < DIRECT_WRITES;
        if after_pause || is_early || buffer.bytes.len() >= BUFFER_BYTES || buffer.error.is_some() {
            buffer.flush().context("cannot write to standard output")?;
        } else if !buffer.has_timer {
            let shared = Arc::clone(&self.0);
            thread::Builder::new().spawn(move || flush_until_idle(&shared))?;
            buffer.has_timer = true;
        }
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // A command that fails half-way still shows the results that it has.
        let _ = self.finish();
    }
}

impl Buffer {
    fn flush(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        let result = match self.error.take() {
            Some(error) => Err(error),
            None => stdout.write_all(&self.bytes).and_then(|()| stdout.flush()),
        };
        self.bytes.clear();
        self.flushes = self.flushes.saturating_add(1);
        self.last_flush = Some(Instant::now());
        // Searches under way have nowhere to send their results.
        result.inspect_err(|_| interrupt::raise())
    }
}

fn flush_until_idle(shared: &Mutex<Buffer>) {
    loop {
        thread::sleep(LATENCY);
        let mut buffer = shared.lock();
        if buffer.bytes.is_empty() {
            buffer.has_timer = false;
            return;
        }
        buffer.error = buffer.flush().err();
    }
}

/// The kinds of file that the commands write. A new kind of output needs an entry here.
const FILE_KINDS: [FileKind; 3] = [FileKind::SVG, GRAPHVIZ, TRACE_LOG];
const GRAPHVIZ: FileKind = FileKind::new("a Graphviz graph", |head| head.starts_with("digraph "));
const TRACE_LOG: FileKind = FileKind::new("the log of a search", |head| {
    let root = head.lines().take(4).find(|line| line.starts_with("  "));
    head.starts_with("pass 1, ") || root.is_some_and(|root| root.contains(" g=0"))
});

/// Parses the value of `--svg`, so that a file of another kind is refused before any search.
pub(crate) fn svg_path() -> impl TypedValueParser<Value = PathBuf> {
    output_path(|_| FileKind::SVG)
}

/// Parses the value of `--trace` likewise. The extension chooses the kind.
pub(crate) fn trace_path() -> impl TypedValueParser<Value = PathBuf> {
    output_path(|path| {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("dot" | "gv") => GRAPHVIZ,
            Some("svg") => FileKind::SVG,
            _ => TRACE_LOG,
        }
    })
}

fn output_path(kind: fn(&Path) -> FileKind) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .try_map(move |path| kind(&path).check_replaceable(&path).map(|()| path))
}

/// Refuses a run that would write two of its outputs to the same file.
pub(crate) fn check_distinct<const N: usize>(outputs: [&Option<PathBuf>; N]) -> Result<()> {
    let files = outputs.into_iter().flatten().filter(|path| is_file(path));
    let files: Vec<_> = files.map(|path| identity(path)).collect();
    match (1..files.len()).find(|&later| files[..later].contains(&files[later])) {
        None => Ok(()),
        Some(later) => Err(bad_input(format_args!(
            "one output would write over another in {}; give each a file of its own",
            files[later].display()
        ))),
    }
}

/// Whether `path` is or will be a file, rather than a stream.
fn is_file(path: &Path) -> bool {
    path != Path::new("-") && (path.is_file() || !path.exists())
}

fn identity(path: &Path) -> PathBuf {
    let absolute = path.canonicalize().or_else(|_| std::path::absolute(path));
    absolute.unwrap_or_else(|_| path.to_owned())
}

/// Writes a file whole or not at all, and only over an earlier file of the same kind.
/// The text is written as it is made, so a large picture takes no memory.
fn write_file(path: &Path, text: impl Display) -> Result<()> {
    let mut head = [0; 1024];
    // This fails once `head` is full, which is enough to tell the kind.
    let _ = write!(&mut head[..], "{text}");
    let kind = FILE_KINDS.into_iter().find(|kind| kind.matches(&head[..]));
    kind.unwrap_or(FileKind::new("empty", |_| false))
        .check_replaceable(path)?;
    let written = write_atomically_with(path, Durability::Buffered, |file| {
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, file);
        write!(file, "{text}").and_then(|()| file.flush())
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}
