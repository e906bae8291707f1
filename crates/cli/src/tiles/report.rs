//! The result for one board, from either solver.

use std::fmt::Display;

use deepen_board::{Board, Moves};
use deepen_solver::{Options, Solution, Stats, Status, Want};
use deepen_variants::{Layout, Puzzle};

/// The result for one board: the fields of [`deepen_solver::Report`], and what a variant adds.
pub struct BoardReport {
    pub(crate) status: Status,
    /// The goal in the tiles of the task's board. Of several such, the one that the solution reaches.
    pub(crate) goal: Board,
    /// The goal as it is written, unless that is `goal`.
    pub(crate) drawn_goal: Option<Layout>,
    pub(crate) solution: Option<Solution>,
    /// Whether the tiles have weights, so that `cost` and `lower_bound` are sums of those.
    pub(crate) is_weighted: bool,
    /// What the solution costs.
    pub(crate) cost: Option<f64>,
    pub(crate) lower_bound: f64,
    pub(crate) by_fast_search: bool,
    pub(crate) out_of_reach: bool,
    pub(crate) count: Option<u64>,
    pub(crate) all: Option<Vec<Moves>>,
    pub(crate) stats: Stats,
    /// The search tree, if it was asked for.
    pub trace: Option<String>,
}

impl From<deepen_solver::Report> for BoardReport {
    fn from(report: deepen_solver::Report) -> Self {
        Self {
            status: report.status,
            cost: report.length().map(f64::from),
            goal: report.goal,
            drawn_goal: None,
            solution: report.solution,
            is_weighted: false,
            lower_bound: report.lower_bound.into(),
            by_fast_search: report.by_fast_search,
            out_of_reach: report.out_of_reach,
            count: report.count,
            all: report.all,
            stats: report.stats,
            trace: report.trace,
        }
    }
}

impl BoardReport {
    /// The report on a variant whose tiles are numbered as in `board`.
    pub(crate) fn of_variant(
        report: deepen_variants::Report,
        (board, puzzle): (&Board, &Puzzle),
        options: &Options,
        is_weighted: bool,
    ) -> Self {
        let end = (report.solution.as_ref()).and_then(|it| board.replay(&it.moves).ok());
        Self {
            status: match report.status {
                deepen_search::Status::Solved => Status::Solved,
                deepen_search::Status::Exhausted => Status::Unsolvable,
                deepen_search::Status::Stopped(stop) => Status::Stopped(stop),
            },
            goal: end.unwrap_or_else(|| board.clone()),
            drawn_goal: Some(puzzle.goal().clone()),
            cost: report.solution.as_ref().map(|solution| solution.cost),
            solution: report.solution.map(|solution| Solution {
                length: options.metric.length(&solution.moves),
                moves: solution.moves,
                optimal: solution.optimal,
            }),
            is_weighted,
            lower_bound: report.lower_bound,
            by_fast_search: false,
            out_of_reach: false,
            count: (options.want != Want::First).then_some(report.count),
            all: (options.want == Want::All).then_some(report.all),
            stats: report.stats,
            trace: None,
        }
    }

    /// The goal, as it is written.
    pub(crate) fn target(&self) -> &dyn Display {
        match &self.drawn_goal {
            Some(layout) => layout,
            None => &self.goal,
        }
    }

    pub(crate) fn moves(&self) -> Option<&Moves> {
        self.solution.as_ref().map(|solution| &solution.moves)
    }

    pub(crate) fn length(&self) -> Option<u32> {
        self.solution.as_ref().map(|solution| solution.length)
    }

    pub(crate) fn is_optimal(&self) -> bool {
        self.solution.as_ref().is_some_and(|it| it.optimal)
    }
}
