//! Choosing a move.

use std::ops::ControlFlow;

use deepen_search::Limits;
use deepen_search::game::{AlphaBeta, Analysis, Table};

use crate::{Board, Point};

/// A Gomoku player. It remembers what it has found from one move to the next.
#[derive(Debug, Default)]
pub struct Engine {
    table: Table<Point>,
    /// How many plies deep to search at most, threats aside.
    pub(crate) max_depth: Option<u32>,
    threads: usize,
}

impl Engine {
    /// An engine that knows nothing yet, and thinks on one thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has it think on this many threads, up to 256.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Looks for the best move until a limit is reached, the result is clear or there is no choice.
    pub fn think(&mut self, board: &mut Board, limits: &Limits) -> Analysis<Point> {
        let has_choice = board.candidates().iter().nth(1).is_some();
        AlphaBeta::new(board)
            .table(&mut self.table)
            .limits(limits.clone())
            .max_depth(self.max_depth)
            .threads(self.threads)
            .on_progress(|analysis| match analysis.score.as_estimate() {
                Some(_) if has_choice => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            })
            .run()
    }
}
