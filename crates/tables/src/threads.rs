//! Where a build runs, and how it is waited for.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

use deepen_search::{Budget, Cancel, Limits};

use crate::TableError;

/// How often [`within`] looks at its limits.
const CHECK_INTERVAL: Duration = Duration::from_millis(2);
/// How long [`wait_for`] sleeps between attempts.
const RETRY_INTERVAL: Duration = Duration::from_micros(250);

/// Runs `build` on a rayon pool of its own, as large as the caller's.
///
/// Parallel work that holds a lock must run this way. On the caller's pool, a thread that was
/// helping could take up another of the caller's jobs, wait for that lock, and never come back.
///
/// # Errors
/// That of `build`, or [`TableError::System`] if no threads can be started.
pub fn off_pool<T: Send>(
    build: impl FnOnce() -> Result<T, TableError> + Send,
) -> Result<T, TableError> {
    if cfg!(target_family = "wasm") {
        return build();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = pool.build().map_err(io::Error::other)?;
    if rayon::current_thread_index().is_none() {
        return pool.install(build);
    }
    // A pool's thread would run its own pool's jobs while it waited in `install`.
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(build))?;
        waiter.join().unwrap_or_else(|it| panic::resume_unwind(it))
    })
}

/// Runs `work` with a handle that is cancelled when that of `limits` is, or when their time is up.
pub fn within<T>(limits: &Limits, work: impl FnOnce(&Cancel) -> T) -> T {
    if limits.timeout.is_none() {
        return work(&limits.cancel.clone().unwrap_or_default());
    }
    within_budget(&Budget::start(limits), work)
}

/// Runs `work` with a handle that is cancelled when `budget` reaches a limit.
///
/// WebAssembly has no thread to keep watch, so there the limits are looked at only at the start.
pub fn within_budget<T>(budget: &Budget, work: impl FnOnce(&Cancel) -> T) -> T {
    let cancel = &Cancel::new();
    if cfg!(target_family = "wasm") {
        budget.check().unwrap_or_else(|_| cancel.cancel());
        return work(cancel);
    }
    let (working, ended) = mpsc::channel::<()>();
    let watch = move || {
        while budget.check().is_ok() {
            if ended.recv_timeout(CHECK_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                return;
            }
        }
        cancel.cancel();
    };
    thread::scope(|scope| {
        let _working = working;
        if thread::Builder::new().spawn_scoped(scope, watch).is_err() {
            cancel.cancel();
        }
        work(cancel)
    })
}

/// Tries until it succeeds. Blocking would be simpler, but could not be cancelled.
pub(crate) fn wait_for<T>(
    cancel: &Cancel,
    mut attempt: impl FnMut() -> Option<T>,
) -> Result<T, TableError> {
    loop {
        if let Some(value) = attempt() {
            return Ok(value);
        } else if cancel.is_cancelled() {
            return Err(TableError::Cancelled);
        }
        thread::sleep(RETRY_INTERVAL);
    }
}
