//! Tables between runs, and between the threads of one run.

mod deadline;
mod file;
mod shelf;
mod store;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

pub(crate) use self::deadline::within;
pub use self::file::Damage;
pub(crate) use self::shelf::Shelf;
pub(crate) use self::store::Store;
pub use self::store::{Note, OnNote, TableError};

const TABLE: &str = "table";
const LOCK: &str = "lock";

/// A folder of tables. Any of them may be deleted at any time, and is built again when needed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
}

/// A table in a [`Cache`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CachedTable {
    /// What it is the table of.
    pub name: String,
    /// Its file.
    pub path: PathBuf,
    /// The length of that.
    pub bytes: u64,
}

impl CachedTable {
    /// Checks its version and every byte.
    ///
    /// # Errors
    /// What is wrong with it.
    pub fn verify(&self) -> Result<(), Damage> {
        file::read(&self.path).map(drop)
    }
}

impl Cache {
    /// The cache in `folder`, which is made when the first table is saved.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// The cache in `DEEPEN_CACHE_DIR`, or else in the platform's cache folder if there is one.
    pub fn standard() -> Option<Self> {
        let chosen = std::env::var_os("DEEPEN_CACHE_DIR").filter(|folder| !folder.is_empty());
        let platform = || {
            Some(
                etcetera::base_strategy::choose_native_strategy()
                    .ok()?
                    .cache_dir()
                    .join("deepen"),
            )
        };
        chosen.map(PathBuf::from).or_else(platform).map(Self::at)
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its tables, by name.
    ///
    /// # Errors
    /// If the folder exists but cannot be read.
    pub fn list(&self) -> io::Result<Vec<CachedTable>> {
        let table = |path: PathBuf| {
            let name = path
                .file_name()?
                .to_str()?
                .split(".deepen.")
                .next()?
                .to_owned();
            Some(CachedTable {
                name,
                bytes: path.metadata().ok()?.len(),
                path,
            })
        };
        Ok(self
            .files(&[TABLE])?
            .into_iter()
            .filter_map(table)
            .collect())
    }

    /// Removes its tables, and nothing else that is in the folder.
    ///
    /// # Errors
    /// If one cannot be removed.
    pub fn clear(&self) -> io::Result<()> {
        self.files(&[TABLE, LOCK, file::UNFINISHED])?
            .into_iter()
            .try_for_each(fs::remove_file)
    }

    /// The folder may be shared with other things, so our files are marked twice.
    fn files(&self, endings: &[&str]) -> io::Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let is_ours = |name: &str| {
            name.contains(".deepen.")
                && name
                    .rsplit('.')
                    .next()
                    .is_some_and(|end| endings.contains(&end))
        };
        let entries = entries
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        Ok(paths)
    }

    fn path(&self, name: &str, ending: &str) -> PathBuf {
        self.folder.join(format!("{name}.deepen.{ending}"))
    }

    /// The file whose lock says that a process is building `name`. The system lifts the lock of a
    /// process that is killed.
    fn lock_file(&self, name: &str) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        File::options()
            .create(true)
            .append(true)
            .open(self.path(name, LOCK))
    }
}
