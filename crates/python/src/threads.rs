//! Native work on other threads, while the caller lets go of the GIL and listens for Ctrl-C.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{mem, process};

use deepen_runs::{Batch, Place};
use deepen_search::Cancel;
use deepen_tables::{Note, OnNote};
use parking_lot::Mutex;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arguments::failure;

/// How often a waiting caller runs Python's signal handlers.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(10);
/// How long it waits for work that it has cancelled. Slower work ends on its own.
const CANCEL_WAIT: Duration = Duration::from_millis(40);
/// The most thread pools that are kept for later calls.
const IDLE_POOLS: usize = 4;

/// A value that a forked child makes afresh. The child has none of its parent's threads, so it can
/// neither use nor drop what they serve or may have locked.
pub(crate) struct PerProcess<T>(Mutex<Option<(u32, T)>>);

impl<T: Default> PerProcess<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// `visit` must not run Python code. The GIL is then held throughout, so no fork comes between.
    pub(crate) fn with<R>(&self, _: Python<'_>, visit: impl FnOnce(&mut T) -> R) -> R {
        let (mut slot, id) = (self.0.lock(), process::id());
        mem::forget(slot.take_if(|(owner, _)| *owner != id));
        visit(&mut slot.get_or_insert_with(|| (id, T::default())).1)
    }
}

/// Runs `work` on a pool of `threads`, or else of all cores. If a signal handler raises an
/// exception first, that is returned, and the handle that `work` was given is cancelled.
pub(crate) fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<NonZeroUsize>,
    work: impl FnOnce(&Cancel) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    // Batches that run at the same time need a pool each. The global pool would not survive a fork.
    static IDLE: PerProcess<Vec<(usize, ThreadPool)>> = PerProcess::new();
    let threads = threads.map_or(0, NonZeroUsize::get);
    let idle = IDLE.with(py, |idle| {
        let place = idle.iter().rposition(|(size, _)| *size == threads)?;
        Some(idle.remove(place).1)
    });
    let new_pool = || ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = idle.map_or_else(new_pool, Ok).map_err(failure)?;

    let (cancel, (sender, receiver)) = (Cancel::new(), mpsc::channel());
    let handle = cancel.clone();
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&handle))))));
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| receiver.lock().recv_timeout(time).ok());
    let result = loop {
        if let Some(result) = wait(SIGNAL_INTERVAL) {
            break result;
        }
        if let Err(error) = py.check_signals() {
            cancel.cancel();
            wait(CANCEL_WAIT);
            return Err(error);
        }
    };
    IDLE.with(py, |idle| {
        idle.push((threads, pool));
        idle.drain(..idle.len().saturating_sub(IDLE_POOLS));
    });
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

/// The results of `work` on each of `items` in order, from the threads of the current pool. It is
/// also told roughly how many items are waiting. The first error cancels the rest.
pub(crate) fn batch<T: Send, R: Send>(
    items: Vec<T>,
    cancel: &Cancel,
    work: impl Fn(T, usize) -> PyResult<R> + Sync,
) -> PyResult<Vec<R>> {
    let mut results = Vec::with_capacity(items.len());
    // Items before the last may still be waiting for the same tables as it is.
    let work = |item, place: Place| work(item, place.waiting.max(place.index.min(1)));
    let is_cancelled = || cancel.is_cancelled();
    Batch::new().until(&is_cancelled).run(items, work, |done| {
        results.push(done.value.inspect_err(|_| cancel.cancel())?);
        PyResult::Ok(())
    })?;
    Ok(results)
}

/// Sends news of tables to Python's logger `deepen`.
pub(crate) fn log_notes() -> OnNote {
    Arc::new(|note| {
        let level = match note {
            Note::Building { done: 0, .. } => "info",
            Note::Building { .. } => return,
            _ => "warning",
        };
        Python::try_attach(|py| {
            let logger = py.import("logging")?.call_method1("getLogger", ("deepen",));
            logger?.call_method1(level, (note.to_string(),)).map(drop)
        });
    })
}
