//! `--checkpoint`.

use std::path::Path;

use anyhow::{Context, Result};
use deepen_solver::{Checkpoint, CheckpointError, Options, Refusal};

use super::Args;
use crate::exit::{bad_input, note};
use crate::tiles::source::Entry;

/// The checkpoint of a run, if it has one.
#[derive(Default)]
pub(super) struct Saving<'a>(Option<(Checkpoint, &'a Path)>);

impl<'a> Saving<'a> {
    pub(super) fn start(args: &'a Args, options: &Options, entries: &[Entry]) -> Result<Self> {
        let mut boards = entries.iter().flatten().map(|task| &task.board).peekable();
        // A mistyped file name must not leave a checkpoint that the right command would refuse.
        let (Some(path), Some(_)) = (&args.checkpoint, boards.peek()) else {
            return Ok(Self(None));
        };
        let name = path.display().to_string();
        let on_failure = {
            let name = name.clone();
            move |error: &_| {
                note(format_args!(
                    "note: cannot save the checkpoint {name}: {error}"
                ))
            }
        };
        match Checkpoint::open(path, boards, options, on_failure) {
            Ok(checkpoint) => Ok(Self(Some((checkpoint, path)))),
            Err(CheckpointError::Refused(refusal)) => {
                let advice = match refusal {
                    Refusal::Damaged(_) => "delete it or name another file to start afresh",
                    _ => "name another file to start afresh",
                };
                Err(bad_input(format_args!(
                    "cannot use the checkpoint {name}: {refusal}. It is left as it was; {advice}"
                )))
            }
            Err(error) => Err(error).context(format!("cannot use the checkpoint {name}")),
        }
    }

    pub(super) fn checkpoint(&self) -> Option<Checkpoint> {
        self.0.as_ref().map(|(checkpoint, _)| checkpoint.clone())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), |(checkpoint, path)| {
            let saved = checkpoint.save();
            saved.with_context(|| format!("cannot save the checkpoint {}", path.display()))
        })
    }
}
