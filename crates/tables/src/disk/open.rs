//! One process's use of a cache: loading, building and saving, and the tables that it has mapped.

use std::collections::HashSet;
use std::fs::{self, TryLockError};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Instant;

use deepen_search::Cancel;
use parking_lot::Mutex;

use super::cache::Cache;
use super::file::{self, Contents};
use super::mapping::Mapping;
use crate::threads::wait_for;
use crate::{Bytes, Damage, Note, TableError};

/// For how many milliseconds leased tables are trusted after a check. A lease holds back a writer
/// for far longer.
const TRUSTED_MILLIS: u64 = 500;

pub(crate) struct OpenCache {
    cache: Cache,
    limit: Option<u64>,
    /// The tables that have been asked for. Evicting them to save others would gain nothing.
    wanted: Mutex<HashSet<String>>,
    mapped: Mutex<Vec<Weak<Mapping>>>,
    opened: Instant,
    /// Until this many milliseconds after `opened`, no mapped table can have changed.
    trusted_until: AtomicU64,
    has_noted_eviction: AtomicBool,
    has_noted_failure: AtomicBool,
}

impl OpenCache {
    pub(crate) fn new(cache: Cache, limit: Option<u64>) -> Self {
        Self {
            cache,
            limit,
            wanted: Mutex::default(),
            mapped: Mutex::default(),
            opened: Instant::now(),
            trusted_until: u64::MAX.into(),
            has_noted_eviction: false.into(),
            has_noted_failure: false.into(),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.cache.folder()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.cache.table_path(name).exists()
    }

    pub(crate) fn remove_all(&self, stem: &str) {
        for table in self.cache.list().unwrap_or_default() {
            if table.name.starts_with(stem) {
                let _ = self.cache.remove(&table);
            }
        }
    }

    /// Loads the table, or else builds and saves it.
    pub(crate) fn get(
        &self,
        name: &str,
        cancel: &Cancel,
        note: &dyn Fn(&Note),
        build: impl FnOnce() -> Result<Bytes, TableError>,
    ) -> Result<Bytes, TableError> {
        self.wanted.lock().insert(name.to_owned());
        if let Ok(table) = self.load(name) {
            return Ok(table);
        }
        // The lock only saves work: without one, a table is still written whole or not at all.
        let lock = fs::create_dir_all(self.folder()).and_then(|()| self.cache.lock_file(name));
        if let Ok(lock) = &lock {
            let is_held = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
            wait_for(cancel, || (!is_held()).then_some(()))?;
        }
        match self.load(name) {
            Ok(table) => return Ok(table),
            // The file may be intact, and building it again would need more memory still.
            Err(Damage::Unreadable(error)) if error.kind() == io::ErrorKind::OutOfMemory => {
                return Err(error.into());
            }
            Err(damage) if self.has(name) => {
                note(&Note::Rebuilding(self.cache.table_path(name), damage));
                let _ = fs::remove_file(self.cache.table_path(name));
            }
            Err(_) => {}
        }
        let built = build()?;
        if let Err(error) = self.save(name, &built, note) {
            if !self.has_noted_failure.swap(true, Ordering::Relaxed) {
                let cause = lock.err().unwrap_or(error);
                note(&Note::NotSaved(self.folder().to_owned(), cause));
            }
            return Ok(built);
        }
        // Unlike the copy that was built, a mapped one is shared with other processes. It takes no
        // memory until it is checked, so the table is never held twice.
        let path = self.cache.table_path(name);
        let Ok(saved @ Contents::Mapped(_)) = Contents::open(&path) else {
            return Ok(built);
        };
        drop(built);
        let saved = saved
            .checked(&path)
            .map_err(|_| TableError::Changed(path))?;
        Ok(self.track_mapping(saved))
    }

    fn load(&self, name: &str) -> Result<Bytes, Damage> {
        let contents = file::read(&self.cache.table_path(name))?;
        self.cache.touch(name);
        Ok(self.track_mapping(contents))
    }

    fn track_mapping(&self, contents: Contents) -> Bytes {
        if let Contents::Mapped(mapping) = &contents {
            let mut mapped = self.mapped.lock();
            mapped.retain(|mapping| mapping.strong_count() > 0);
            mapped.push(Arc::downgrade(mapping));
            self.trusted_until.store(0, Ordering::SeqCst);
        }
        contents.into_table()
    }

    fn save(&self, name: &str, table: &[u8], note: &dyn Fn(&Note)) -> io::Result<()> {
        let limit = self.limit.map_or_else(Cache::default_limit, Ok)?;
        let bytes = (file::HEADER + table.len()) as u64;
        let in_use = |name: &str| self.wanted.lock().contains(name);
        if self.cache.make_room(bytes, limit, in_use)?
            && !self.has_noted_eviction.swap(true, Ordering::Relaxed)
        {
            note(&Note::Evicting(self.folder().to_owned()));
        }
        file::write(&self.cache.table_path(name), table)
    }

    pub(crate) fn confirm(&self) -> Result<(), TableError> {
        let now = self.opened.elapsed().as_millis() as u64;
        if now < self.trusted_until.load(Ordering::SeqCst) {
            return Ok(());
        }
        let (mapped, mut all_stay) = (self.mapped.lock(), true);
        for mapping in mapped.iter().filter_map(Weak::upgrade) {
            all_stay &= mapping.confirm()?;
        }
        if all_stay {
            (self.trusted_until).store(now + TRUSTED_MILLIS, Ordering::SeqCst);
        }
        Ok(())
    }
}
