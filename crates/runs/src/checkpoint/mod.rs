//! Progress that outlives the process.
//!
//! Each search writes what it has proved in the record of its instance, and a thread saves all the
//! records as they change. The format is described in docs/running/checkpoints.md.

mod error;
mod file;
mod format;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

pub use self::error::{CheckpointError, Refusal};
use self::file::LockedFile;
pub use self::format::Input;
use self::format::Records;
use crate::session::Session;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// Within those limits, a pause is this many times as long as the save before it.
const PAUSE_PER_SAVE: u32 = 50;

/// A file that keeps finished instances, proved bounds and the finished parts of a pass, so that a
/// later run can go on from there.
///
/// It is saved every second, or less often if it is large, and when the last clone is dropped.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    contents: Arc<Contents>,
    _saver: Arc<Saver>,
}

impl Checkpoint {
    /// Reads the checkpoint at `path`, or starts one, for this `input`. If saving later fails, the
    /// search goes on and `on_failure` hears of it.
    ///
    /// # Errors
    /// If the file is damaged, was made for other input, or cannot be read or written.
    pub fn open(
        path: impl AsRef<Path>,
        input: Input,
        on_failure: impl Fn(&io::Error) + Send + 'static,
    ) -> Result<Self, CheckpointError> {
        let (file, bytes) = LockedFile::open(path.as_ref())?;
        let records = bytes.map(|bytes| format::read(&bytes, &input));
        let contents = Arc::new(Contents {
            records: Mutex::new(records.transpose()?.unwrap_or_default()),
            input,
            disk: Mutex::new((file, Vec::new())),
        });
        // A folder that cannot be written must show now, not after hours of search.
        contents.save().map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => CheckpointError::from(Refusal::InUse),
            _ => error.into(),
        })?;
        let _saver = Saver::start(contents.clone(), on_failure)?.into();
        Ok(Self { contents, _saver })
    }

    /// Saves now.
    ///
    /// # Errors
    /// If the file cannot be replaced. The last version of it is then still there.
    pub fn save(&self) -> io::Result<()> {
        self.contents.save()
    }

    /// A session that keeps its progress under `question`, which must say everything that decides
    /// the answer: the instance, the goal and what moves cost.
    ///
    /// Two searches for one question would mix up their passes. While one session is alive, the
    /// next gets a copy of the record, which is never saved. So does a question that JSON cannot hold.
    pub fn session(&self, question: &impl Serialize) -> Session {
        let Ok(question) = serde_json::to_value(question) else {
            return Session::default();
        };
        let mut records = self.contents.records.lock();
        let record = records.entry(format::key(question)).or_default();
        Session::new(Some(match Arc::strong_count(record) {
            1 => record.clone(),
            _ => Arc::new(record.lock().clone().into()),
        }))
    }
}

#[derive(Debug)]
struct Contents {
    input: Input,
    records: Mutex<Records>,
    /// The file, and what was last written to it.
    disk: Mutex<(LockedFile, Vec<u8>)>,
}

impl Contents {
    fn save(&self) -> io::Result<()> {
        let (file, written) = &mut *self.disk.lock();
        let text = format::write(&self.input, &self.records.lock())?;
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
        contents: Arc<Contents>,
        on_failure: impl Fn(&io::Error) + Send + 'static,
    ) -> io::Result<Self> {
        let (alive, ended) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            let (mut pause, mut is_failing, mut is_last) = (SHORTEST_PAUSE, false, false);
            while !is_last {
                is_last = ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout);
                let start = Instant::now();
                let failure = contents.save().err();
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
