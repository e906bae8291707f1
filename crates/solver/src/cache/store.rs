//! Gets a table the cheapest way: from memory, from the cache, or by building it.

use std::fmt;
use std::fs::TryLockError;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use bytesize::ByteSize;
use deepen_heuristics::pdb;
use deepen_search::Cancel;
use memmap2::Mmap;

use super::shelf::wait_for;
use super::{Cache, Damage, TABLE, file};

/// News about tables. None of it stops a solve.
#[derive(Debug)]
#[non_exhaustive]
pub enum Note {
    /// Tables are being built, which takes long enough to be noticed.
    Building {
        /// How many of them are finished. The last note has them all.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// A stored table cannot be used, and is built again.
    Rebuilding(PathBuf, Damage),
    /// Tables cannot be saved in this folder, so they are kept in memory only.
    NotSaved(PathBuf, io::Error),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Building { done, total } => write!(f, "building tables: {done} of {total} done"),
            Self::Rebuilding(path, damage) => {
                write!(f, "rebuilding {}, because {damage}", path.display())
            }
            Self::NotSaved(folder, error) => {
                write!(
                    f,
                    "cannot save tables in {} ({error}); going on from memory",
                    folder.display()
                )
            }
        }
    }
}

/// Hears each [`Note`], on any thread.
pub type OnNote = Arc<dyn Fn(&Note) + Send + Sync>;

/// Why there is no table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The pattern database cannot be made.
    #[error(transparent)]
    Pattern(pdb::Error),
    /// The tables that were asked for do not fit the memory limit.
    #[error("the tables need about {}, and the memory limit is {}", ByteSize(*needed), ByteSize(*limit))]
    TooLarge {
        /// Bytes, with the room to build them.
        needed: u64,
        /// Bytes.
        limit: u64,
    },
    /// The system refused memory or threads.
    #[error("cannot build a table: {0}")]
    System(#[from] io::Error),
    /// The build was cancelled.
    #[error("building the tables was cancelled")]
    Cancelled,
}

impl From<pdb::Error> for TableError {
    fn from(error: pdb::Error) -> Self {
        match error {
            pdb::Error::Cancelled => Self::Cancelled,
            error => Self::Pattern(error),
        }
    }
}

/// The way to a solver's tables. It leaves the disk alone until one is wanted.
pub(crate) struct Store {
    find_cache: Box<dyn Fn() -> Option<Cache> + Send + Sync>,
    cache: OnceLock<Option<Cache>>,
    on_note: Option<OnNote>,
    complained: AtomicBool,
    resident: AtomicU64,
}

impl Store {
    pub(crate) fn new(
        find_cache: impl Fn() -> Option<Cache> + Send + Sync + 'static,
        on_note: Option<OnNote>,
    ) -> Self {
        let find_cache = Box::new(find_cache);
        Self {
            find_cache,
            cache: OnceLock::new(),
            on_note,
            complained: false.into(),
            resident: 0.into(),
        }
    }

    pub(crate) fn cache(&self) -> Option<&Cache> {
        self.cache.get_or_init(&self.find_cache).as_ref()
    }

    /// Whether there is a file for `name`, intact or not.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.cache()
            .is_some_and(|cache| cache.path(name, TABLE).exists())
    }

    /// The bytes of all the tables that it has handed out.
    pub(crate) fn resident(&self) -> u64 {
        self.resident.load(Ordering::Relaxed)
    }

    pub(crate) fn note(&self, note: &Note) {
        self.on_note.iter().for_each(|hear| hear(note));
    }

    /// The table called `name`, from the cache or else from `build`. Of several processes that want
    /// it at once, one builds it. Keep the result on a [`Shelf`](super::Shelf).
    pub(crate) fn bytes<B: AsRef<[u8]> + Send>(
        &self,
        name: &str,
        cancel: &Cancel,
        build: impl FnOnce() -> Result<B, TableError> + Send,
    ) -> Result<Mmap, TableError> {
        let table = match self.cache() {
            Some(cache) => file::read(&cache.path(name, TABLE))
                .or_else(|_| self.build_into(cache, name, cancel, build))?,
            None => in_memory(apart(build)?.as_ref())?,
        };
        self.resident
            .fetch_add(table.len() as u64, Ordering::Relaxed);
        Ok(table)
    }

    fn build_into<B: AsRef<[u8]> + Send>(
        &self,
        cache: &Cache,
        name: &str,
        cancel: &Cancel,
        build: impl FnOnce() -> Result<B, TableError> + Send,
    ) -> Result<Mmap, TableError> {
        // The lock only saves work: without one, a table is still written whole or not at all.
        let lock = cache.lock_file(name);
        if let Ok(lock) = &lock {
            wait_for(cancel, || {
                (!matches!(lock.try_lock(), Err(TryLockError::WouldBlock))).then_some(())
            })?;
        }
        let path = cache.path(name, TABLE);
        match file::read(&path) {
            Ok(table) => return Ok(table),
            Err(damage) if path.exists() => self.note(&Note::Rebuilding(path.clone(), damage)),
            Err(_) => {}
        }
        let built = apart(build)?;
        let saved = file::write(&path, built.as_ref());
        match saved.and_then(|()| file::read(&path).map_err(io::Error::other)) {
            Ok(table) => Ok(table),
            Err(error) => {
                if !self.complained.swap(true, Ordering::Relaxed) {
                    self.note(&Note::NotSaved(
                        cache.folder.clone(),
                        lock.err().unwrap_or(error),
                    ));
                }
                Ok(in_memory(built.as_ref())?)
            }
        }
    }
}

/// Builds on a pool of its own, as large as the caller's. On the caller's pool, a thread that was
/// helping could take up another board, wait for this very table, and never come back.
fn apart<B: Send>(build: impl FnOnce() -> Result<B, TableError> + Send) -> Result<B, TableError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().map_err(io::Error::other)?;
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().spawn_scoped(scope, || pool.install(build))?;
        builder
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn in_memory(bytes: &[u8]) -> io::Result<Mmap> {
    let mut copy = pdb::zeroed(bytes.len())?;
    copy.copy_from_slice(bytes);
    copy.make_read_only()
}
