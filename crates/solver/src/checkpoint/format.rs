//! A checkpoint as text: a title with the version, JSON lines, and a checksum.

use std::collections::BTreeMap;

use deepen_board::Board;
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::journal::Journal;
use super::record::Record;
use crate::{Metric, Options};

const TITLE: &str = "deepen checkpoint ";
const VERSION: u32 = 1;
const CHECKSUM: &str = "crc32 ";

/// Tells one input from another. Each record names its own board, so no answer depends on this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Input {
    boards: u64,
    goal: String,
    metric: String,
    fingerprint: u32,
}

impl Input {
    pub(super) fn new<'a>(boards: impl IntoIterator<Item = &'a Board>, options: &Options) -> Self {
        let (mut hasher, mut count) = (crc32fast::Hasher::new(), 0);
        for board in boards {
            // Two ways to write one goal are the same input.
            let goal = options.goal.board(board.size());
            let goal = goal.map(|goal| goal.to_string()).unwrap_or_default();
            hasher.update(format!("{board}>{goal}\n").as_bytes());
            count += 1;
        }
        Self {
            boards: count,
            goal: options.goal.to_string(),
            metric: options.metric.to_string(),
            fingerprint: hasher.finalize(),
        }
    }

    fn check(self, wanted: &Self) -> Result<(), Refusal> {
        let difference = if self.metric != wanted.metric {
            format!("the metric {}", self.metric)
        } else if self.boards != wanted.boards {
            format!("a batch of {}, not {}", self.boards, wanted.boards)
        } else if self.fingerprint == wanted.fingerprint {
            return Ok(());
        } else if self.goal != wanted.goal {
            format!("the goal {}", self.goal)
        } else {
            "other boards, or these in another order".into()
        };
        Err(Refusal::OtherInput(difference))
    }
}

/// What a record is the answer to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Question {
    board: String,
    goal: String,
    metric: String,
}

impl Question {
    pub(super) fn new(board: &Board, goal: &Board, metric: Metric) -> Self {
        Self {
            board: board.to_string(),
            goal: goal.to_string(),
            metric: metric.to_string(),
        }
    }
}

pub(super) type Journals = BTreeMap<Question, Journal>;

#[derive(Serialize, Deserialize)]
struct Line<Q, R> {
    question: Q,
    known: R,
}

pub(super) fn write(input: &Input, journals: &Journals) -> serde_json::Result<Vec<u8>> {
    let mut text = format!("{TITLE}{VERSION}\n").into_bytes();
    serde_json::to_writer(&mut text, input)?;
    text.push(b'\n');
    for (question, journal) in journals {
        let known = &*journal.record();
        serde_json::to_writer(&mut text, &Line { question, known })?;
        text.push(b'\n');
    }
    text.extend(format!("{CHECKSUM}{:08x}\n", crc32fast::hash(&text)).bytes());
    Ok(text)
}

/// Whether a file that starts with these bytes is worth reading to its end.
pub(super) fn has_title(start: &[u8]) -> bool {
    start.starts_with(TITLE.as_bytes())
}

pub(super) fn read(bytes: &[u8], wanted: &Input) -> Result<Journals, Refusal> {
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
        Some(VERSION) => {}
        Some(other) => return Err(Refusal::Version(other)),
        None => return Err(Refusal::Foreign),
    }
    let misread = |error: serde_json::Error| damaged(&error.to_string());
    let input: Input = serde_json::from_str(lines.next().unwrap_or("")).map_err(misread)?;
    input.check(wanted)?;
    let entry = |line| {
        let line: Line<Question, Record> = serde_json::from_str(line).map_err(misread)?;
        Ok((line.question, Journal::new(line.known)))
    };
    lines.map(entry).collect()
}
