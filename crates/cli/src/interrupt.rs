//! Ctrl-C. The first acts as a limit, so that what is known gets printed; the second ends the process.

use std::process;
use std::sync::{LazyLock, Mutex, Once};
use std::time::{Duration, Instant};

use deepen_search::Cancel;

use crate::exit::Exit;
use crate::{lock, status_line};

/// `timeout` and other launchers signal both the process and its group, which is one press.
const ECHO: Duration = Duration::from_millis(100);

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static OWN_HANDLES: Mutex<Vec<Cancel>> = Mutex::new(Vec::new());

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

/// The handle that Ctrl-C cancels, from now on.
pub(crate) fn handle() -> Cancel {
    listen();
    CANCEL.clone()
}

/// Another such handle, for one thread, though it takes [`listen`] to hear Ctrl-C. Every search
/// clones its handle, so threads that shared one would wait for each other on quick instances.
pub(crate) fn own_handle() -> Cancel {
    let (cancel, mut handles) = (Cancel::new(), lock(&OWN_HANDLES));
    handles.push(cancel.clone());
    if is_raised() {
        cancel.cancel();
    }
    cancel
}

/// Stops every search and every wait for input, as Ctrl-C does.
pub(crate) fn raise() {
    CANCEL.cancel();
    lock(&OWN_HANDLES).iter().for_each(Cancel::cancel);
}

/// Whether searches have been told to stop.
pub(crate) fn is_raised() -> bool {
    CANCEL.is_cancelled()
}
