//! A timeout for work that knows only of being cancelled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use deepen_search::{Budget, Cancel, Limits};

/// How often the limits are looked at.
const GLANCE: Duration = Duration::from_millis(2);

/// Runs `work` with a handle that is cancelled when that of `limits` is, or when their time is up.
pub(crate) fn within<T>(limits: &Limits, work: impl FnOnce(&Cancel) -> T) -> T {
    if limits.timeout.is_none() {
        return work(&limits.cancel.clone().unwrap_or_default());
    }
    let (budget, cancel) = (&Budget::start(limits), &Cancel::new());
    let (working, ended) = mpsc::channel::<()>();
    let watch = move || {
        while budget.check().is_ok() {
            if ended.recv_timeout(GLANCE) != Err(RecvTimeoutError::Timeout) {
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
