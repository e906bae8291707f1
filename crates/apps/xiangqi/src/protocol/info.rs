//! The `info` line that reports a pass.

use deepen_search::game::{Analysis, Score};

use super::command::Dialect;
use crate::Move;

/// What UCCI, which has no word for mate, calls a mate in no moves.
const UCCI_MATE: i32 = 30_000;

pub(super) fn info(analysis: &Analysis<Move>, dialect: Dialect) -> String {
    let (depth, score) = (analysis.depth, score(analysis.score, dialect));
    let (nodes, time) = (analysis.stats.counts.generated, analysis.stats.elapsed);
    let speed = (nodes as f64 / time.as_secs_f64().max(1e-6)) as u64;
    let moves: String = analysis.line.iter().map(|mv| format!(" {mv}")).collect();
    let (label, time) = (if moves.is_empty() { "" } else { " pv" }, time.as_millis());
    format!("info depth {depth} score {score} nodes {nodes} nps {speed} time {time}{label}{moves}")
}

fn score(score: Score, dialect: Dialect) -> String {
    let plies = |plies: Option<u32>| plies.map(|plies| plies as i32);
    let estimate = score.as_estimate().unwrap_or_default();
    match (
        dialect,
        plies(score.plies_to_win()),
        plies(score.plies_to_loss()),
    ) {
        (Dialect::Uci, Some(plies), _) => format!("mate {}", (plies + 1) / 2),
        (Dialect::Uci, _, Some(plies)) => format!("mate {}", -plies / 2),
        (Dialect::Uci, ..) => format!("cp {estimate}"),
        (Dialect::Ucci, Some(plies), _) => (UCCI_MATE - plies).to_string(),
        (Dialect::Ucci, _, Some(plies)) => (plies - UCCI_MATE).to_string(),
        (Dialect::Ucci, ..) => estimate.to_string(),
    }
}
