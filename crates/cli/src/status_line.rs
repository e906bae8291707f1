//! One line of progress on the terminal's stderr, which each new one replaces.
//!
//! The cursor never leaves the line, not even when the terminal echoes `^C`, so nothing of it stays.

use std::sync::Mutex;

use console::Term;

use crate::lock;

const BAR_CELLS: usize = 12;
/// Room for the cursor, and for the echo of two Ctrl-Cs.
const MARGIN: usize = 5;

static IS_SHOWN: Mutex<bool> = Mutex::new(false);

/// Shows `text`, after a bar if the share that is done is known. Stderr must be a terminal.
pub(crate) fn show(text: &str, share: Option<f64>) {
    let bar = share.map_or_else(String::new, |share| {
        let done = ((share * BAR_CELLS as f64) as usize).min(BAR_CELLS);
        "█".repeat(done) + &"░".repeat(BAR_CELLS - done) + " "
    });
    let (terminal, mut is_shown) = (Term::buffered_stderr(), lock(&IS_SHOWN));
    let room = usize::from(terminal.size().1).saturating_sub(MARGIN);
    let line: String = bar.chars().chain(text.chars()).take(room).collect();
    let _ = terminal.clear_line();
    let _ = terminal.write_str(&line);
    let _ = terminal.flush();
    *is_shown = true;
}

/// Takes the line away, if it is there.
pub(crate) fn erase() {
    if std::mem::take(&mut *lock(&IS_SHOWN)) {
        let _ = Term::stderr().clear_line();
    }
}
