//! The JSON for input that cannot be used.

use anyhow::Result;
use serde::Serialize;

use crate::limits::interrupted;
use crate::output::Output;

#[derive(Serialize)]
#[serde(tag = "status", rename = "invalid")]
pub(super) struct Invalid {
    pub(super) error: String,
}

/// Passes on the result of reading the input. Under `--json`, a failure is also printed as a
/// result, so that a script finds its cause where it looks for answers.
pub(super) fn reported<T>(read: Result<T>, json: bool, output: &Output) -> Result<T> {
    if let (Err(error), true) = (&read, json && !interrupted()) {
        output.json(&Invalid {
            error: error.to_string(),
        })?;
    }
    read
}
