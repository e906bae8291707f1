//! A mapped file that cannot change unnoticed.
//!
//! Copying gigabytes of tables into memory would add seconds to every run, so they are mapped. They
//! are only ever replaced or removed whole, which leaves a mapping as it is, but another program may
//! write into one. Against that the files are read-only, a lease holds back whoever ignores that,
//! and [`Mapping::confirm`] notices whatever gets past both.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use memmap2::Mmap;
use parking_lot::Mutex;

use crate::TableError;

/// How many files are mapped. Each keeps a descriptor open.
static OPEN: AtomicU64 = AtomicU64::new(0);

pub(super) struct Mapping {
    map: Mmap,
    path: PathBuf,
    /// Checks the contents against their own checksum.
    is_intact: fn(&Path, &[u8]) -> bool,
    state: Mutex<State>,
}

enum State {
    OnDisk {
        file: File,
        stamp: Stamp,
        is_leased: bool,
    },
    /// The contents were copied into memory before a writer could reach them.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    Detached,
    Changed,
}

/// What the file system says of a file's last change.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    written: (u64, Option<SystemTime>),
    /// Unix's time of any change, which no program can set back. Deleting the file moves it too.
    touched: (i64, i64),
}

impl Stamp {
    fn of(file: &File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        #[cfg(unix)]
        let touched = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let touched = (0, 0);
        let written = (metadata.len(), metadata.modified().ok());
        Ok(Self { written, touched })
    }
}

impl Mapping {
    /// Maps `file`, or returns `None` if it had better be read: because it is being written, or
    /// because half of the process's descriptors are taken by mappings.
    pub(super) fn new(
        file: &File,
        path: &Path,
        is_intact: fn(&Path, &[u8]) -> bool,
    ) -> io::Result<Option<Arc<Self>>> {
        if OPEN.load(Ordering::Relaxed) >= *MOST_OPEN {
            return Ok(None);
        }
        let file = file.try_clone()?;
        #[cfg(target_os = "linux")]
        let is_leased = match super::lease::take(&file) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(None),
            taken => taken.is_ok(),
        };
        #[cfg(not(target_os = "linux"))]
        let is_leased = false;
        let stamp = Stamp::of(&file)?;
        #[allow(unsafe_code)]
        // SAFETY: a mapped file must not change. The module's header says what keeps it so.
        let map = unsafe { Mmap::map(&file)? };
        OPEN.fetch_add(1, Ordering::Relaxed);
        let mapping = Arc::new(Self {
            map,
            path: path.to_owned(),
            is_intact,
            state: Mutex::new(State::OnDisk {
                file,
                stamp,
                is_leased,
            }),
        });
        #[cfg(target_os = "linux")]
        {
            let _ = mapping.map.advise(memmap2::Advice::HugePage);
            if is_leased {
                watcher::watch(&mapping)?;
            }
        }
        Ok(Some(mapping))
    }

    /// The whole file.
    pub(super) fn contents(&self) -> &[u8] {
        &self.map
    }

    /// Confirms that the contents are what they were when they were mapped. Returns whether they
    /// are also sure to stay so for the next few seconds.
    pub(super) fn confirm(&self) -> Result<bool, TableError> {
        let mut state = self.state.lock();
        self.check(&mut state);
        match *state {
            State::OnDisk { is_leased, .. } => Ok(is_leased),
            State::Detached => Ok(true),
            State::Changed => Err(TableError::Changed(self.path.clone())),
        }
    }

    fn check(&self, state: &mut State) {
        let State::OnDisk { file, stamp, .. } = state else {
            return;
        };
        match Stamp::of(file) {
            Ok(now) if now == *stamp => {}
            Ok(now) if now.written == stamp.written && (self.is_intact)(&self.path, &self.map) => {
                *stamp = now;
            }
            // Even a file that was rewritten with the same bytes had other bytes meanwhile.
            _ => *state = State::Changed,
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, Ordering::Relaxed);
    }
}

static MOST_OPEN: LazyLock<u64> = LazyLock::new(|| {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return limit / 2;
    }
    u64::MAX
});

/// One thread that answers the writers who wait for a lease. It ends when no lease is left.
#[cfg(target_os = "linux")]
mod watcher {
    use std::sync::{Arc, Weak};
    use std::time::Duration;
    use std::{io, thread};

    use parking_lot::Mutex;

    use super::super::lease;
    use super::{Mapping, State};

    /// A writer of one table mostly goes on to the next, so the pause starts short after each.
    const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
    const LONGEST_PAUSE: Duration = Duration::from_millis(250);

    /// The thread runs exactly while this is not empty.
    static LEASED: Mutex<Vec<Weak<Mapping>>> = Mutex::new(Vec::new());

    pub(super) fn watch(mapping: &Arc<Mapping>) -> io::Result<()> {
        let mut leased = LEASED.lock();
        if leased.is_empty() {
            let thread = thread::Builder::new().name("table leases".into());
            thread.stack_size(128 << 10).spawn(run)?;
        }
        leased.push(Arc::downgrade(mapping));
        Ok(())
    }

    fn run() {
        let mut pause = LONGEST_PAUSE;
        loop {
            thread::sleep(pause);
            pause = (pause * 2).min(LONGEST_PAUSE);
            let mut leased = LEASED.lock();
            leased.retain(|mapping| mapping.strong_count() > 0);
            if leased.is_empty() {
                return;
            }
            for mapping in leased.iter().filter_map(Weak::upgrade) {
                if release_for_writer(&mapping) {
                    pause = SHORTEST_PAUSE;
                }
            }
        }
    }

    /// If a writer waits for the file, moves its contents into memory and lets the writer in.
    fn release_for_writer(mapping: &Mapping) -> bool {
        let mut state = mapping.state.lock();
        match &*state {
            State::OnDisk { file, .. } if lease::is_wanted(file) => {}
            _ => return false,
        }
        // If this process was stopped for long, the writer has not waited.
        mapping.check(&mut state);
        let is_copied =
            matches!(*state, State::OnDisk { .. }) && lease::detach(&mapping.map).is_ok();
        mapping.check(&mut state);
        match &mut *state {
            State::OnDisk { file, .. } if is_copied => {
                lease::release(file);
                *state = State::Detached;
            }
            State::OnDisk { is_leased, .. } => *is_leased = false,
            _ => {}
        }
        is_copied
    }
}
