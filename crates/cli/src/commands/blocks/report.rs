//! The result for one board, as text and as JSON.

use deepen_blocks::{Metric, Move, Puzzle, Rules};
use deepen_search::{Outcome, Solution, Status};
use serde::Serialize;

use crate::exit::Exit;
use crate::limits::{advice, limit_name};
use crate::words::{counted, time};

pub(super) enum Report {
    Searched(Box<(Puzzle, Outcome<Move, u32>)>),
    /// The input is no puzzle.
    Invalid(String),
    /// The search went wrong.
    Failed(String),
}

impl Report {
    pub(super) fn exit(&self) -> Exit {
        match self {
            Self::Searched(searched) => match searched.1.status {
                Status::Solved => Exit::Solved,
                Status::Exhausted => Exit::NoSolution,
                Status::Stopped(_) => Exit::Stopped,
            },
            Self::Invalid(_) => Exit::BadInput,
            Self::Failed(_) => Exit::Failure,
        }
    }

    pub(super) fn solution(&self) -> Option<(&Puzzle, &Solution<Move, u32>)> {
        let Self::Searched(searched) = self else {
            return None;
        };
        Some((&searched.0, searched.1.solution.as_ref()?))
    }

    pub(super) fn record(&self, metric: Metric) -> Record<'_> {
        let status = match self.exit() {
            Exit::Solved => "solved",
            Exit::NoSolution => "unsolvable",
            Exit::BadInput => "invalid",
            Exit::Stopped => "stopped",
            Exit::Failure => "failed",
        };
        match self {
            Self::Invalid(error) | Self::Failed(error) => Record {
                status,
                error: Some(error),
                search: None,
            },
            Self::Searched(searched) => Record {
                status,
                error: None,
                search: Some(SearchRecord::new(&searched.0, &searched.1, metric)),
            },
        }
    }
}

#[derive(Serialize)]
pub(super) struct Record<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(flatten)]
    search: Option<SearchRecord>,
}

#[derive(Serialize)]
struct SearchRecord {
    board: String,
    goal: String,
    rules: String,
    metric: String,
    #[serde(flatten)]
    solution: Option<SolutionRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u32>,
    generated: u64,
    expanded: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<&'static str>,
}

#[derive(Serialize)]
struct SolutionRecord {
    length: usize,
    moves: String,
    optimal: bool,
}

impl SearchRecord {
    fn new(puzzle: &Puzzle, outcome: &Outcome<Move, u32>, metric: Metric) -> Self {
        Self {
            board: puzzle.start().to_string(),
            goal: puzzle.goal().to_string(),
            rules: puzzle.rules().to_string(),
            metric: metric.to_string(),
            solution: outcome.solution.as_ref().map(|solution| SolutionRecord {
                length: solution.moves.len(),
                moves: listed(&solution.moves),
                optimal: solution.optimal,
            }),
            lower_bound: (outcome.status != Status::Exhausted).then_some(outcome.lower_bound),
            generated: outcome.stats.counts.generated,
            expanded: outcome.stats.counts.expanded,
            seconds: outcome.stats.elapsed.as_micros() as f64 / 1e6,
            limit: match outcome.status {
                Status::Stopped(stop) => Some(limit_name(stop)),
                _ => None,
            },
        }
    }
}

fn listed(moves: &[Move]) -> String {
    Vec::from_iter(moves.iter().map(Move::to_string)).join(" ")
}

pub(super) fn unit(metric: Metric) -> &'static str {
    match metric {
        Metric::Moves => "move",
        Metric::Steps => "step",
    }
}

fn length(count: usize, metric: Metric) -> String {
    counted(count, unit(metric))
}

/// `81 moves, optimal`.
pub(super) fn verdict(solution: &Solution<Move, u32>, metric: Metric) -> String {
    let proof = if solution.optimal {
        "optimal"
    } else {
        "not proved optimal"
    };
    format!("{}, {proof}", length(solution.moves.len(), metric))
}

pub(super) fn text(puzzle: &Puzzle, outcome: &Outcome<Move, u32>, metric: Metric) -> String {
    let rules = match puzzle.rules() {
        Rules::Klotski => "klotski (pieces slide in any direction)",
        Rules::RushHour => "rush-hour (cars slide along their length)",
    };
    let result = match (&outcome.solution, outcome.status) {
        (Some(solution), _) => verdict(solution, metric),
        (None, Status::Stopped(stop)) => format!(
            "stopped: {}; a solution takes at least {}",
            advice(stop),
            length(outcome.lower_bound as usize, metric)
        ),
        (None, _) => "unsolvable".into(),
    };
    let (board, goal, stats) = (puzzle.start(), puzzle.goal(), outcome.stats);
    let work = format!(
        "{} in {}",
        counted(stats.counts.generated, "node"),
        time(stats.elapsed)
    );
    let mut text =
        format!("Board:  {board}\nGoal:   {goal}\nRules:  {rules}\nResult: {result} ({work})");
    let moves = outcome
        .solution
        .iter()
        .flat_map(|solution| solution.moves.chunks(10));
    for (line, moves) in moves.enumerate() {
        let heading = if line == 0 { "Moves:" } else { "" };
        text += &format!("\n{heading:8}{}", listed(moves));
    }
    text
}
