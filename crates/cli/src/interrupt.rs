//! Ctrl-C. The first acts as a limit, so that what is known gets printed; the second ends the process.

use std::process;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Once};
use std::thread;
use std::time::Duration;

use deepen_search::Cancel;

use crate::exit::Exit;

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static WAITING: AtomicUsize = AtomicUsize::new(0);
static WORKING: AtomicUsize = AtomicUsize::new(0);

/// The handle that Ctrl-C cancels. Until this is called, Ctrl-C simply ends the process.
pub(crate) fn handle() -> Cancel {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let mut pressed = false;
        // If the handler cannot be set, Ctrl-C keeps its usual meaning.
        let _ = ctrlc::set_handler(move || {
            if std::mem::replace(&mut pressed, true) {
                process::exit(Exit::Stopped as i32);
            }
            raise();
            thread::spawn(exit_when_only_waiting);
        });
    });
    CANCEL.clone()
}

/// Stops every search, as Ctrl-C does.
pub(crate) fn raise() {
    CANCEL.cancel();
}

/// Whether searches have been told to stop.
pub(crate) fn is_raised() -> bool {
    CANCEL.is_cancelled()
}

/// Runs a read that may block. Nothing can cancel it, so Ctrl-C ends the process around it.
pub(crate) fn waiting_for_input<T>(read: impl FnOnce() -> T) -> T {
    counted_in(&WAITING, read)
}

/// Runs work whose result must be printed even while another thread is waiting for input.
pub(crate) fn working<T>(work: impl FnOnce() -> T) -> T {
    counted_in(&WORKING, work)
}

fn counted_in<T>(counter: &AtomicUsize, run: impl FnOnce() -> T) -> T {
    counter.fetch_add(1, Ordering::Relaxed);
    let result = run();
    counter.fetch_sub(1, Ordering::Relaxed);
    result
}

fn exit_when_only_waiting() {
    // Several idle looks in a row leave the last results time to be written.
    let mut idle_looks = 0;
    while idle_looks < 4 {
        thread::sleep(Duration::from_millis(50));
        let idle = WAITING.load(Ordering::Relaxed) > 0 && WORKING.load(Ordering::Relaxed) == 0;
        idle_looks = if idle { idle_looks + 1 } else { 0 };
    }
    process::exit(Exit::Stopped as i32);
}
