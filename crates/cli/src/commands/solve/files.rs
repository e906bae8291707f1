//! Keeps `--svg` and `--trace` from writing over the user's other files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Args;
use crate::exit::bad_input;
use crate::tiles::source;

/// Refuses a file to write that this run also reads or writes, or that holds boards, as in
/// `deepen solve --trace *.txt`.
pub(super) fn check(args: &Args) -> Result<()> {
    let outputs = [
        ("--svg", &args.svg, &args.trace),
        ("--trace", &args.trace, &args.svg),
    ];
    for (flag, path, other) in outputs {
        let Some(path) = path.as_deref().filter(|path| is_storage(path)) else {
            continue;
        };
        let inputs = args.inputs.iter().map(Path::new);
        let others = [other, &args.checkpoint]
            .into_iter()
            .flatten()
            .map(PathBuf::as_path);
        let reason = if inputs
            .chain(others)
            .any(|used| identity(used) == identity(path))
        {
            "which this run needs for something else"
        } else if path.is_file()
            && matches!(source::from_file(path, args.layout()?).next(), Some(Ok(_)))
        {
            "which holds boards"
        } else {
            continue;
        };
        let name = path.display();
        return Err(bad_input(format_args!(
            "{flag} would write over {name}, {reason}; give it a file of its own"
        )));
    }
    Ok(())
}

/// Whether `path` is or will be a file, rather than a stream.
fn is_storage(path: &Path) -> bool {
    path != Path::new("-") && (path.is_file() || !path.exists())
}

fn identity(path: &Path) -> PathBuf {
    let absolute = path.canonicalize().or_else(|_| std::path::absolute(path));
    absolute.unwrap_or_else(|_| path.to_owned())
}
