//! A checkpoint as text: a title with the version, JSON lines, and a checksum.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::Refusal;
use crate::record::{Record, SharedRecord};

const TITLE: &str = "deepen checkpoint ";
const VERSION: u32 = 2;
const CHECKSUM: &str = "crc32 ";

/// Tells one run's input from another's, so that a checkpoint is not used for the wrong one by
/// mistake. Each record names its own question, so no answer depends on this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    #[serde(rename = "boards")]
    instances: u64,
    goal: String,
    metric: String,
    fingerprint: u32,
}

impl Input {
    /// For these `instances` in this order, with their moves counted by `metric`. The text of an
    /// instance should include its goal; `goal` is only the name by which a refusal calls that.
    pub fn new(
        instances: impl IntoIterator<Item: Display>,
        goal: impl Display,
        metric: impl Display,
    ) -> Self {
        let (mut hasher, mut count) = (crc32fast::Hasher::new(), 0);
        for instance in instances {
            hasher.update(format!("{instance}\n").as_bytes());
            count += 1;
        }
        Self {
            instances: count,
            goal: goal.to_string(),
            metric: metric.to_string(),
            fingerprint: hasher.finalize(),
        }
    }

    fn check(self, wanted: &Self) -> Result<(), Refusal> {
        let difference = if self.metric != wanted.metric {
            format!("another metric or puzzle ({})", self.metric)
        } else if self.instances != wanted.instances {
            format!("a batch of {}, not {}", self.instances, wanted.instances)
        } else if self.fingerprint == wanted.fingerprint {
            return Ok(());
        } else if self.goal != wanted.goal {
            format!("the goal {}", self.goal)
        } else {
            "other boards or positions, or these in another order".into()
        };
        Err(Refusal::OtherInput(difference))
    }
}

/// The records, by the [`key`] of their questions.
pub(super) type Records = BTreeMap<String, SharedRecord>;

/// A question as JSON text that does not depend on the order of its fields.
pub(super) fn key(mut question: Value) -> String {
    question.sort_all_objects();
    question.to_string()
}

#[derive(Deserialize)]
struct Entry {
    question: Value,
    known: Record,
}

pub(super) fn write(input: &Input, records: &Records) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    writeln!(text, "{TITLE}{VERSION}\n{}", serde_json::to_string(input)?)?;
    for (question, record) in records {
        let known = serde_json::to_string(&*record.lock())?;
        writeln!(text, r#"{{"question":{question},"known":{known}}}"#)?;
    }
    let checksum = crc32fast::hash(&text);
    writeln!(text, "{CHECKSUM}{checksum:08x}")?;
    Ok(text)
}

/// Whether a file that starts with these bytes is worth reading to its end.
pub(super) fn has_title(start: &[u8]) -> bool {
    start.starts_with(TITLE.as_bytes())
}

pub(super) fn read(bytes: &[u8], wanted: &Input) -> Result<Records, Refusal> {
    let damaged = |how: &str| Refusal::Damaged(how.into());
    // A copy between systems may have changed the line ends.
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let (body, sum) = text
        .rsplit_once(CHECKSUM)
        .ok_or_else(|| damaged("its end is missing"))?;
    if sum.trim_end() != format!("{:08x}", crc32fast::hash(body.as_bytes())) {
        return Err(damaged("its checksum is wrong"));
    }
    let mut lines = body.lines();
    let version = lines.next().and_then(|title| title.strip_prefix(TITLE));
    match version.and_then(|version| version.parse().ok()) {
        Some(1..=VERSION) => {}
        Some(other) => return Err(Refusal::Version(other)),
        None => return Err(Refusal::Foreign),
    }
    let misread = |error: serde_json::Error| damaged(&error.to_string());
    let input: Input = serde_json::from_str(lines.next().unwrap_or("")).map_err(misread)?;
    input.check(wanted)?;
    let entry = |line| {
        let entry: Entry = serde_json::from_str(line).map_err(misread)?;
        Ok((key(entry.question), Arc::new(entry.known.into())))
    };
    lines.map(entry).collect()
}
