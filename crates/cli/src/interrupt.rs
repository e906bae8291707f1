//! Ctrl-C. The first acts as a limit, so that what is known gets printed; the second ends the process.

use std::process;
use std::sync::{LazyLock, Once};
use std::time::{Duration, Instant};

use deepen_search::Cancel;

use crate::exit::Exit;
use crate::status_line;

/// `timeout` and other launchers signal both the process and its group, which is one press.
const ECHO: Duration = Duration::from_millis(100);

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);

/// Makes Ctrl-C a limit. Until this is called, it simply ends the process.
pub(crate) fn listen() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let mut first_press = None;
        // If the handler cannot be set, Ctrl-C keeps its usual meaning.
        let _ = ctrlc::set_handler(move || {
            if first_press.get_or_insert_with(Instant::now).elapsed() > ECHO {
                status_line::erase();
                process::exit(Exit::Stopped as i32);
            }
            raise();
        });
    });
}

/// The handle that Ctrl-C cancels, once something listens for it.
pub(crate) fn handle() -> Cancel {
    CANCEL.clone()
}

/// Stops every search and every wait for input, as Ctrl-C does.
pub(crate) fn raise() {
    CANCEL.cancel();
}

/// Whether searches have been told to stop.
pub(crate) fn is_raised() -> bool {
    CANCEL.is_cancelled()
}
