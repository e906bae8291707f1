//! What ranks say to each other.

use std::time::Duration;

use deepen_board::{Board, Moves, Size, Tile};
use deepen_search::engine::{Pass, Seek};
use deepen_search::{Counts, Stats, Stop};
use serde::{Deserialize, Serialize};

use super::Failure;
use crate::checkpoint::{Letters, Nodes, Recipe, Record};
use crate::front::Job;
use crate::{Progress, Report, Solution, Status};

/// Messages about a board name it by its place in the batch.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// For the roster, on rank 0.
    Roster(Notice),
    /// From the roster: a board, with its record if there is a checkpoint.
    Solve(Assignment),
    /// From the roster: a thread of this rank is at the service of a board.
    Lend { board: usize, rank: usize },
    /// From a board's rank to a helper.
    Search(Lot),
    /// The answer to that. `None` says that the helper cannot have the tables.
    Searched(RoundId, Option<Vec<Yield>>),
    /// The lots of this round are no longer wanted.
    Halt(RoundId),
    /// Some rank was cancelled.
    Interrupt,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    /// A rank is there, with this many threads.
    Ready(usize),
    News {
        board: usize,
        record: Option<Record>,
        progress: Option<Headway>,
    },
    Done {
        board: usize,
        record: Option<Record>,
        result: Result<Box<Verdict>, Failure>,
    },
    Trouble(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Assignment {
    pub(super) place: usize,
    #[serde(with = "board")]
    pub(super) board: Board,
    /// About how many more boards this rank will get.
    pub(super) waiting: usize,
    pub(super) record: Option<Record>,
}

/// Tells the units of one sheet from those of any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RoundId {
    pub(super) board: usize,
    pub(super) serial: u64,
}

/// Some units of a round, each with its number.
#[derive(Serialize, Deserialize)]
pub(super) struct Lot {
    pub(super) round: RoundId,
    pub(super) brief: Brief,
    pub(super) units: Vec<(usize, Letters)>,
}

/// All that a helper needs to search the units of a sweep.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Brief {
    #[serde(with = "board")]
    pub(super) board: Board,
    #[serde(with = "board")]
    pub(super) goal: Board,
    pub(super) recipe: Recipe,
    pub(super) margins: Vec<u8>,
    pub(super) bound: u32,
    #[serde(with = "SeekDef")]
    pub(super) seek: Seek<u32>,
}

impl Brief {
    pub(crate) fn new(
        job: &Job<'_>,
        recipe: Recipe,
        margins: Vec<u8>,
        pass: &Pass<'_, u32>,
    ) -> Self {
        Self {
            board: job.board.clone(),
            goal: job.goal.clone(),
            recipe,
            margins,
            bound: pass.bound,
            seek: pass.seek,
        }
    }
}

/// What came of a unit that was searched to its end, or to the solution that ends the pass.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Yield {
    pub(super) unit: usize,
    pub(super) nodes: Nodes,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) solutions: Vec<Letters>,
    /// Further solutions, which were only counted.
    pub(super) tally: u64,
}

/// A [`Report`] in transit.
#[derive(Serialize, Deserialize)]
pub(super) struct Verdict {
    #[serde(with = "StatusDef")]
    status: Status,
    #[serde(with = "board")]
    goal: Board,
    solution: Option<(Letters, u32, bool)>,
    lower_bound: u32,
    count: Option<u64>,
    all: Option<Vec<Letters>>,
    #[serde(with = "StatsDef")]
    stats: Stats,
    trace: Option<String>,
}

impl From<Report> for Verdict {
    fn from(report: Report) -> Self {
        let letters = |moves: Moves| Letters(moves.into());
        Self {
            status: report.status,
            goal: report.goal,
            solution: (report.solution).map(|it| (letters(it.moves), it.length, it.optimal)),
            lower_bound: report.lower_bound,
            count: report.count,
            all: report.all.map(|all| all.into_iter().map(letters).collect()),
            stats: report.stats,
            trace: report.trace,
        }
    }
}

impl From<Verdict> for Report {
    fn from(verdict: Verdict) -> Self {
        let moves = |letters: Letters| Moves::from(letters.0);
        Self {
            status: verdict.status,
            goal: verdict.goal,
            solution: verdict.solution.map(|(letters, length, optimal)| Solution {
                moves: moves(letters),
                length,
                optimal,
            }),
            lower_bound: verdict.lower_bound,
            count: verdict.count,
            all: verdict.all.map(|all| all.into_iter().map(moves).collect()),
            stats: verdict.stats,
            trace: verdict.trace,
        }
    }
}

/// A [`Progress`] in transit.
#[derive(Serialize, Deserialize)]
pub(super) struct Headway(#[serde(with = "ProgressDef")] pub(super) Progress);

// The public types do not promise any serial form, so theirs are derived from these twins.

#[derive(Serialize, Deserialize)]
#[serde(remote = "Progress")]
struct ProgressDef {
    lower_bound: u32,
    best: Option<u32>,
    elapsed: Duration,
    pass_elapsed: Duration,
    pass_estimate: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Seek<u32>")]
enum SeekDef {
    Best { enough: u32 },
    All,
    Count,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Status")]
enum StatusDef {
    Solved,
    Unsolvable,
    Stopped(#[serde(with = "StopDef")] Stop),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Stop")]
enum StopDef {
    Timeout,
    Nodes,
    Memory,
    Cancelled,
    Ceiling,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Stats")]
struct StatsDef {
    #[serde(with = "CountsDef")]
    counts: Counts,
    #[serde(with = "CountsDef")]
    completed: Counts,
    passes: u64,
    peak_memory: usize,
    elapsed: Duration,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Counts")]
struct CountsDef {
    generated: u64,
    expanded: u64,
    cache_hits: u64,
    reexpanded: u64,
}

mod board {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Board, Size, Tile};

    pub(super) fn serialize<S: Serializer>(board: &Board, to: S) -> Result<S::Ok, S::Error> {
        (board.size().width(), board.size().height(), board.tiles()).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Board, D::Error> {
        let (width, height, tiles) = <(usize, usize, Vec<Tile>)>::deserialize(from)?;
        let size = Size::new(width, height).map_err(D::Error::custom)?;
        Board::new(size, tiles).map_err(D::Error::custom)
    }
}
