//! Choosing a move.

use std::ops::ControlFlow;

use deepen_search::Limits;
use deepen_search::game::{AlphaBeta, Analysis, Deepening, Table};

use crate::tactics::ContinuousFours;
use crate::{Board, Point};

/// The search for continuous fours gets one part in this many of the time and the nodes.
const FOURS_SHARE: u32 = 8;
/// It also ends after this many nodes, which keeps its own table near a megabyte.
const FOURS_NODES: u64 = 100_000;

/// A Gomoku player. It remembers what it has found from one move to the next.
#[derive(Debug, Default)]
pub struct Engine {
    table: Table<Point>,
    /// How many plies deep to search at most, threats aside.
    pub(crate) max_depth: Option<u32>,
}

impl Engine {
    /// An engine that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks for the best move until a limit is reached, the result is clear or there is no choice.
    pub fn think(&mut self, board: &mut Board, limits: &Limits) -> Analysis<Point> {
        let fours = win_by_fours(board, limits);
        if fours.score.is_win() {
            return fours;
        }
        let has_choice = board.candidates().iter().nth(1).is_some();
        let search = AlphaBeta::new(board)
            .table(&mut self.table)
            .limits(limits.after(&fours.stats))
            .max_depth(self.max_depth);
        let mut analysis = search
            .on_progress(|analysis| go_on_if(has_choice && is_open(analysis)))
            .run();
        analysis.stats += fours.stats;
        analysis
    }
}

fn win_by_fours(board: &mut Board, limits: &Limits) -> Analysis<Point> {
    let nodes = limits.max_nodes.map_or(FOURS_NODES, |nodes| {
        FOURS_NODES.min(nodes / u64::from(FOURS_SHARE))
    });
    let share = limits
        .clone()
        .timeout(limits.timeout.map(|time| time / FOURS_SHARE))
        .max_nodes(nodes);
    let attacker = board.turn();
    AlphaBeta::new(&mut ContinuousFours { board, attacker })
        .limits(share)
        .deepening(Deepening::Geometric(1.5))
        .on_progress(|analysis| go_on_if(is_open(analysis)))
        .run()
}

fn is_open(analysis: &Analysis<Point>) -> bool {
    analysis.score.as_estimate().is_some()
}

fn go_on_if(condition: bool) -> ControlFlow<()> {
    if condition {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}
