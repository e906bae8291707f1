//! What a solver may use of the machine.

use std::path::PathBuf;

use crate::{Cache, OnNote, Simd};

/// What a [`Solver`](crate::Solver) may use of the machine. The default suits most.
#[derive(Clone, Default)]
pub struct Config {
    /// Where tables are kept between runs.
    pub cache: CacheDir,
    /// The most bytes for tables and caches; by default, [`default_memory`](crate::default_memory).
    pub memory: Option<u64>,
    /// The kernel's instruction set; by default, [`Simd::standard`].
    pub simd: Option<Simd>,
    /// Hears when tables are being built, are damaged or cannot be saved.
    pub on_note: Option<OnNote>,
}

/// Where tables are kept between runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum CacheDir {
    /// `DEEPEN_CACHE_DIR` if that is set, and otherwise `deepen` in the platform's cache folder.
    #[default]
    Standard,
    /// This folder, which is made when it is first needed.
    At(PathBuf),
    /// Nowhere: the solver never touches the disk.
    None,
}

impl CacheDir {
    pub(super) fn find(&self) -> Option<Cache> {
        match self {
            Self::Standard => Cache::standard(),
            Self::At(folder) => Some(Cache::at(folder)),
            Self::None => None,
        }
    }
}
