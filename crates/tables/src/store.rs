//! Gets a table the cheapest way: from the cache, or by building it.

use std::fmt;
use std::path::PathBuf;
#[cfg(feature = "disk")]
use std::sync::OnceLock;

use deepen_search::Cancel;

#[cfg(feature = "disk")]
use crate::disk::{Cache, OpenCache};
use crate::memory::Usage;
use crate::{Bytes, Note, OnNote, Reservation, TableError, default_memory, off_pool};

/// Where tables are kept between runs. Without the `disk` feature, that is nowhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CacheDir {
    /// `DEEPEN_CACHE_DIR` if that is set, and otherwise `deepen` in the platform's cache folder.
    #[default]
    Standard,
    /// This folder, which is made when it is first needed.
    At(PathBuf),
    /// Nowhere: the disk is never touched.
    None,
}

/// The way to a program's tables, and the memory cap that they share with its searches.
///
/// Making one costs nothing, and it leaves the disk alone until a table is wanted.
#[derive(Default)]
pub struct Store {
    place: CacheDir,
    #[cfg(feature = "disk")]
    cache: OnceLock<Option<OpenCache>>,
    #[cfg(feature = "disk")]
    cache_limit: Option<u64>,
    memory: Option<u64>,
    usage: Usage,
    on_note: Option<OnNote>,
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store")
            .field("place", &self.place)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

impl Store {
    /// A store that keeps its tables in `place`.
    pub fn new(place: CacheDir) -> Self {
        Self {
            place,
            ..Self::default()
        }
    }

    /// The same store with a memory cap of this many bytes, in place of [`default_memory`].
    #[must_use]
    pub fn with_memory(mut self, bytes: impl Into<Option<u64>>) -> Self {
        self.memory = bytes.into();
        self
    }

    /// The same store with this limit on its folder, in place of [`Cache::default_limit`].
    #[cfg(feature = "disk")]
    #[must_use]
    pub fn with_cache_limit(mut self, bytes: u64) -> Self {
        self.cache_limit = Some(bytes);
        self
    }

    /// The same store, telling `on_note` when tables are built, damaged, evicted or not saved.
    #[must_use]
    pub fn with_notes(mut self, on_note: Option<OnNote>) -> Self {
        self.on_note = on_note;
        self
    }

    /// The table called `name`, from the cache or else from `build`, which runs [`off_pool`].
    ///
    /// The name must say everything that decides the table's contents, as nothing else is compared.
    /// Of several processes that want a table at once, one builds it. The table counts against the
    /// memory cap while it lives, but to see that it fits is up to the caller, who knows its size:
    /// see [`check_room`](Self::check_room). Keep it in a [`OnceMap`](crate::OnceMap) to share it.
    ///
    /// # Errors
    /// That of `build`; if `cancel` ends the wait for another process; or if the name has anything
    /// but ASCII letters, digits and `-_+,`. A table that cannot be saved is no error.
    #[cfg_attr(not(feature = "disk"), allow(unused_variables))]
    pub fn bytes(
        &self,
        name: &str,
        cancel: &Cancel,
        build: impl FnOnce() -> Result<Bytes, TableError> + Send,
    ) -> Result<Bytes, TableError> {
        check_name(name)?;
        #[cfg(feature = "disk")]
        if let Some(cache) = self.cache() {
            let table = cache.get(name, cancel, &|note| self.note(note), || off_pool(build))?;
            return Ok(self.count(table));
        }
        Ok(self.count(off_pool(build)?))
    }

    /// Counts a table that was made elsewhere against the memory cap, for as long as it lives.
    pub fn count(&self, table: Bytes) -> Bytes {
        let reservation = self.usage.add(table.len() as u64);
        table.holding(reservation)
    }

    /// A table that no change to its file can reach, which no longer counts against the cap.
    pub(crate) fn detach(&self, table: Bytes) -> Result<Bytes, TableError> {
        self.check_room(table.len() as u64)?;
        let copy = Bytes::copy_of(&table)?;
        self.confirm()?;
        Ok(copy)
    }

    /// Deletes the saved tables whose names start with `stem`.
    #[cfg_attr(not(feature = "disk"), allow(unused_variables))]
    pub(crate) fn remove_all(&self, stem: &str) {
        #[cfg(feature = "disk")]
        if let Some(cache) = self.cache() {
            cache.remove_all(stem);
        }
    }

    /// Whether there is a file for `name`, intact or not.
    #[cfg_attr(not(feature = "disk"), allow(unused_variables))]
    pub fn has(&self, name: &str) -> bool {
        #[cfg(feature = "disk")]
        if let Some(cache) = self.cache() {
            return cache.has(name);
        }
        false
    }

    /// Confirms that no table in use has been changed on disk since it was checked. Call it before
    /// reporting or saving anything as proved. It is cheap enough to call after every search.
    ///
    /// # Errors
    /// [`TableError::Changed`], from then on for as long as that table lives.
    pub fn confirm(&self) -> Result<(), TableError> {
        #[cfg(feature = "disk")]
        if let Some(Some(cache)) = self.cache.get() {
            return cache.confirm();
        }
        Ok(())
    }

    /// The memory cap, in bytes. Finding the default takes a moment the first time.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(default_memory)
    }

    /// The bytes of the cap that live tables and reservations take.
    pub fn used_memory(&self) -> u64 {
        self.usage.bytes()
    }

    /// The bytes of the cap that are left.
    pub fn spare_memory(&self) -> u64 {
        self.memory().saturating_sub(self.used_memory())
    }

    /// Checks that this many more bytes fit the cap.
    ///
    /// # Errors
    /// [`TableError::TooLarge`].
    pub fn check_room(&self, bytes: u64) -> Result<(), TableError> {
        self.reserve(bytes).map(drop)
    }

    /// Sets this many bytes of the cap aside, for a search or for the scratch space of a build.
    ///
    /// # Errors
    /// [`TableError::TooLarge`].
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, TableError> {
        self.usage.reserve(bytes, self.memory())
    }

    /// Sets this many bytes of the cap aside, or all that is left if that is less.
    pub fn reserve_up_to(&self, bytes: u64) -> Reservation {
        self.usage.reserve_up_to(bytes, self.memory())
    }

    /// Passes `note` on to whoever listens.
    pub fn note(&self, note: &Note) {
        self.on_note.iter().for_each(|callback| callback(note));
    }

    /// Notes that `done` of `total` tables are built, which are `what` and take about `bytes`.
    pub fn note_building(&self, what: impl fmt::Display, bytes: u64, done: usize, total: usize) {
        #[cfg(feature = "disk")]
        let folder = self.cache().map(|cache| cache.folder().to_owned());
        #[cfg(not(feature = "disk"))]
        let folder = None;
        self.note(&Note::Building {
            what: what.to_string(),
            bytes,
            folder,
            done,
            total,
        });
    }

    #[cfg(feature = "disk")]
    fn cache(&self) -> Option<&OpenCache> {
        let open = || {
            let cache = match &self.place {
                CacheDir::Standard => Cache::standard()?,
                CacheDir::At(folder) => Cache::at(folder),
                CacheDir::None => return None,
            };
            Some(OpenCache::new(cache, self.cache_limit))
        };
        self.cache.get_or_init(open).as_ref()
    }
}

/// A name becomes part of a file's name, on any system.
fn check_name(name: &str) -> Result<(), TableError> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_+,".contains(&byte);
    if (1..=200).contains(&name.len()) && name.bytes().all(is_allowed) {
        return Ok(());
    }
    Err(TableError::invalid(format!(
        "{name:?} cannot name a table: use up to 200 ASCII letters, digits and -_+,"
    )))
}
