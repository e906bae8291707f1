//! What a solver may use of the machine.

use std::path::PathBuf;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

use crate::{Cache, OnNote, Simd};

/// What a [`Solver`](crate::Solver) may use of the machine. The default suits most.
#[derive(Clone, Default)]
pub struct Config {
    /// Where tables are kept between runs.
    pub cache: CacheDir,
    /// The most bytes for tables and caches; by default, [`default_memory`].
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

/// Half of the memory that was free at the first call, within the limit of any container.
pub fn default_memory() -> u64 {
    static HALF_OF_FREE: LazyLock<u64> =
        LazyLock::new(|| free_memory().map_or(1 << 30, |free| free / 2));
    *HALF_OF_FREE
}

fn free_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    if system.total_memory() == 0 {
        return None;
    }
    // A container's file cache counts as used, but gives way; only its processes' memory does not.
    let in_container = system
        .cgroup_limits()
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    Some(
        system
            .available_memory()
            .min(in_container.unwrap_or(u64::MAX)),
    )
}
