//! The file of a checkpoint: held by one process, and replaced whole.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::{CheckpointError, Refusal, format};

/// The ranks of a job that was just killed take a moment to go.
const LOCK_TRIES: u32 = 30;
const LOCK_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(super) struct Held {
    path: PathBuf,
    /// The file that is at `path` now, locked where the file system allows it.
    file: Option<File>,
}

impl Held {
    /// Takes hold of the file at `path`, and reads it if there is one.
    pub(super) fn open(path: &Path) -> Result<(Self, Option<Vec<u8>>), CheckpointError> {
        // A link must go on pointing to the checkpoint, rather than be replaced by it.
        let path = match fs::canonicalize(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let path = std::path::absolute(path)?;
                return Ok((Self { path, file: None }, None));
            }
            found => found?,
        };
        if !path.is_file() {
            return Err(Refusal::Foreign.into());
        }
        let mut file = lock(&path)?;
        let mut bytes = Vec::new();
        (&file).take(64).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            return Err(Refusal::Damaged("it is empty".into()).into());
        } else if !format::has_title(&bytes) {
            return Err(Refusal::Foreign.into());
        }
        file.read_to_end(&mut bytes)?;
        let file = Some(file);
        Ok((Self { path, file }, Some(bytes)))
    }

    /// Makes the file, unless another run has just done so.
    fn create(&mut self, bytes: &[u8]) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        self.fill(draft.as_file(), bytes)?;
        let file = match draft.persist_noclobber(&self.path) {
            // Some file systems can neither link nor rename with that care.
            Err(refused) if !self.path.exists() => refused.file.persist(&self.path)?,
            created => created?,
        };
        self.file = Some(file);
        Ok(())
    }

    /// Replaces the file, so that a crash at any moment leaves the old one or the new one.
    pub(super) fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.file.is_none() {
            return self.create(bytes);
        }
        // One name for every draft, so that killed runs leave no heap of them.
        let mut draft = self.path.clone().into_os_string();
        draft.push(".deepen-draft");
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft)?;
        let saved = self
            .fill(&file, bytes)
            .and_then(|()| fs::rename(&draft, &self.path));
        if saved.is_err() {
            let _ = fs::remove_file(&draft);
            return saved;
        }
        self.file = Some(file);
        // This makes the new name last through a power cut, where folders can be opened.
        if let Some(Ok(folder)) = self.path.parent().map(File::open) {
            let _ = folder.sync_all();
        }
        Ok(())
    }

    fn fill(&self, mut draft: &File, bytes: &[u8]) -> io::Result<()> {
        let _ = draft.try_lock();
        if let Some(Ok(old)) = self.file.as_ref().map(File::metadata) {
            let _ = draft.set_permissions(old.permissions());
        }
        draft.write_all(bytes)?;
        draft.sync_all()
    }
}

/// Opens and locks the file. Many cluster file systems have no locks, and it does without them.
fn lock(path: &Path) -> Result<File, CheckpointError> {
    for _ in 0..LOCK_TRIES {
        let file = File::open(path)?;
        let is_locked = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        // A run that saves in between lets go of the file that was opened here.
        let changed = |file: io::Result<Metadata>| file.and_then(|file| file.modified()).ok();
        if !is_locked && changed(file.metadata()) == changed(path.metadata()) {
            return Ok(file);
        }
        thread::sleep(LOCK_PAUSE);
    }
    Err(Refusal::InUse.into())
}
