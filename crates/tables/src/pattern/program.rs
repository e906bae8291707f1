//! Which build of a program is running, so that it never loads the table of another.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, fs};

use super::fingerprint::fingerprint;

static PROGRAM_FILE: OnceLock<PathBuf> = OnceLock::new();

/// Names the file that holds this code, if that is not the executable. A library that another
/// program loads, such as a Python module, must call this before it uses
/// [`Builder::saved`](super::Builder::saved). Only the first call counts.
pub fn set_program_file(path: PathBuf) {
    PROGRAM_FILE.get_or_init(|| path);
}

/// Tells this build of the program from any other, and its `builder` for one pair of closures from
/// its builders for others. Closures cannot be compared, but their code cannot change unless the
/// program's file does.
pub(super) fn program(builder: *const ()) -> Option<u64> {
    let file = match PROGRAM_FILE.get() {
        Some(path) => path.metadata(),
        // Linux's own link leads to the running file even if another has taken its name.
        None => fs::metadata("/proc/self/exe").or_else(|_| env::current_exe()?.metadata()),
    };
    let file = file.ok()?;
    // The program is loaded at a different address in each run, but all in one piece.
    let place = builder.addr().wrapping_sub((program as *const ()).addr());
    Some(fingerprint(&(file.len(), file.modified().ok()?, place)) as u64)
}
