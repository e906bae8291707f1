//! Solving a board for someone who is waiting.

use std::time::Duration;

use deepen_heuristics::PuzzleError;
use deepen_solver::{Context, Limits, Moves, Options, Solver, Status};
use serde::{Deserialize, Serialize};

use crate::{Error, Grid};

/// A board to solve, and how hard to try.
#[derive(Clone, Debug, Deserialize)]
pub struct Task {
    /// The start.
    pub board: Grid,
    /// The arrangement to reach.
    pub goal: Grid,
    /// Whether a short solution will do, as in [`Options::fast`].
    pub fast: bool,
    /// The time after which to settle for the best solution known.
    pub seconds: Option<f64>,
    /// The number of states after which to do so.
    pub states: Option<u32>,
}

/// A solution, which the solver has replayed.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Solved {
    /// The steps of the blank.
    pub moves: Moves,
    /// Whether it is proved that no solution is shorter.
    pub optimal: bool,
    /// Proved: no solution is shorter than this.
    pub lower_bound: u32,
    /// The nodes that were generated.
    pub nodes: u64,
}

/// How far a proof has come.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// Proved: no solution is shorter than this.
    pub lower_bound: u32,
    /// The nodes that were generated.
    pub nodes: u64,
}

/// Solves a board on one thread, and tells `on_progress` of each step of a proof.
///
/// # Errors
/// If the board and the goal are not boards of one size, or no moves lead from one to the other.
pub fn solve(
    solver: &Solver,
    task: &Task,
    on_progress: &dyn Fn(Progress),
) -> Result<Solved, Error> {
    let timeout = (task.seconds).and_then(|it| Duration::try_from_secs_f64(it).ok());
    let options = Options {
        goal: task.goal.board()?.into(),
        fast: task.fast,
        limits: (Limits::new().timeout(timeout)).max_nodes(task.states.map(u64::from)),
        parallel: false,
        ..Options::default()
    };
    let hear = |progress: &deepen_solver::Progress| {
        on_progress(Progress {
            lower_bound: progress.lower_bound,
            nodes: progress.stats.counts.generated,
        });
    };
    let context = Context {
        on_progress: Some(&hear),
        ..Context::default()
    };
    let report = solver.solve_with(&task.board.board()?, &options, context)?;
    if report.status == Status::Unsolvable {
        return Err(PuzzleError::Unsolvable.into());
    }
    let solution = report.solution.ok_or(Error::NoSolution)?;
    Ok(Solved {
        moves: solution.moves,
        optimal: solution.optimal,
        lower_bound: report.lower_bound,
        nodes: report.stats.counts.generated,
    })
}
