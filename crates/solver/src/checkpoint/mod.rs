//! Progress that outlives the process.
//!
//! Each search writes what it has proved in the [`Journal`] of its board, and a thread saves all
//! the journals every few seconds. The format is described in docs/checkpoints.md.

mod file;
mod format;
mod journal;
mod ranges;
mod record;
#[cfg(test)]
pub(crate) mod tests;

use std::io;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use deepen_board::Board;

use self::file::Held;
use self::format::{Input, Journals, Question};
pub(crate) use self::journal::{Journal, Stint};
pub(crate) use self::ranges::{Letters, Mark};
pub(crate) use self::record::{Nodes, OpenPass, Recipe, Record, Sweep, Terms};
use crate::{Metric, Options, lock};

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// Within those limits, a pause is this many times as long as the save before it.
const PAUSE_PER_SAVE: u32 = 50;

/// A file in which a [`Solver`](crate::Solver) keeps finished boards, proved bounds and finished
/// parts of a pass, and from which it resumes.
///
/// It is saved every few seconds, and when the last clone is dropped.
///
/// ```
/// use deepen_solver::{Board, Checkpoint, Options, Solver};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.checkpoint");
/// let (board, options): (Board, _) = ("8 6 7/2 5 4/3 0 1".parse()?, Options::default());
/// let checkpoint = Checkpoint::open(path, [&board], &options, |error| eprintln!("{error}"))?;
/// let solver = Solver::default().with_checkpoint(checkpoint.clone());
/// assert_eq!(solver.solve(&board, &options)?.length(), Some(31));
/// checkpoint.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint {
    book: Arc<Book>,
    _saver: Arc<Saver>,
}

/// Why a [`Checkpoint`] cannot be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// There is a file, but not one to resume from. It is left as it was.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What is wrong with the file that was given as a [`Checkpoint`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It is some other kind of file.
    #[error("it is not a checkpoint")]
    Foreign,
    /// It is not as it was written.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is in this version of the format, which is a later one.
    #[error("it is in version {0} of the format, which needs a newer deepen")]
    Version(u32),
    /// It belongs to another run.
    #[error("it was made for other input: {0}")]
    OtherInput(String),
    /// Another process has it open.
    #[error("another run is using it")]
    InUse,
}

impl Checkpoint {
    /// Reads the checkpoint at `path`, or starts one, for these boards and the goal and metric of
    /// `options`. If saving later fails, the search goes on and `on_failure` hears of it.
    ///
    /// # Errors
    /// If the file is damaged, was made for other input, or cannot be read or written.
    pub fn open<'a>(
        path: impl AsRef<Path>,
        boards: impl IntoIterator<Item = &'a Board>,
        options: &Options,
        on_failure: impl Fn(&io::Error) + Send + 'static,
    ) -> Result<Self, CheckpointError> {
        let input = Input::new(boards, options);
        let (file, bytes) = Held::open(path.as_ref())?;
        let journals = bytes.map(|bytes| format::read(&bytes, &input));
        let book = Arc::new(Book {
            journals: Mutex::new(journals.transpose()?.unwrap_or_default()),
            input,
            disk: Mutex::new((file, Vec::new())),
        });
        // A folder that cannot be written must show now, not after hours of search.
        book.save().map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => CheckpointError::from(Refusal::InUse),
            _ => error.into(),
        })?;
        let _saver = Saver::start(book.clone(), on_failure)?.into();
        Ok(Self { book, _saver })
    }

    /// Saves now.
    ///
    /// # Errors
    /// If the file cannot be replaced. The last version of it is then still there.
    pub fn save(&self) -> io::Result<()> {
        self.book.save()
    }

    pub(crate) fn journal(&self, board: &Board, goal: &Board, metric: Metric) -> Journal {
        let question = Question::new(board, goal, metric);
        let mut journals = lock(&self.book.journals);
        journals.entry(question).or_default().lend()
    }
}

#[derive(Debug)]
struct Book {
    input: Input,
    journals: Mutex<Journals>,
    /// The file, and what was last written to it.
    disk: Mutex<(Held, Vec<u8>)>,
}

impl Book {
    fn save(&self) -> io::Result<()> {
        let (file, written) = &mut *lock(&self.disk);
        let text = format::write(&self.input, &lock(&self.journals))?;
        if text != *written {
            file.replace(&text)?;
            *written = text;
        }
        Ok(())
    }
}

/// The thread that saves. Dropping this ends it, after one more save.
#[derive(Debug)]
struct Saver(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Saver {
    fn start(
        book: Arc<Book>,
        on_failure: impl Fn(&io::Error) + Send + 'static,
    ) -> io::Result<Self> {
        let (alive, ended) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            let (mut pause, mut is_failing, mut is_last) = (SHORTEST_PAUSE, false, false);
            while !is_last {
                is_last = ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout);
                let start = Instant::now();
                let failure = book.save().err();
                pause = (start.elapsed() * PAUSE_PER_SAVE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
                if let Some(error) = failure.as_ref().filter(|_| !is_failing) {
                    on_failure(error);
                }
                is_failing = failure.is_some();
            }
        })?;
        Ok(Self(Some((alive, thread))))
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.0.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}
