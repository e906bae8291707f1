//! Makes a report, and checks it against the board.

use deepen_board::{Board, Moves};
use deepen_search::engine::Want;

use super::request::{Found, Request};
use crate::types::{Error, Options, Report, Solution, Status};

/// The report on a search.
pub(super) fn of(found: Found, goal: Board, options: &Options) -> Report {
    let (mut listed, trace, by_fast_search) = (found.listed, found.trace, found.by_fast_search);
    let (out_of_reach, found) = (found.out_of_reach, found.outcome);
    listed.sort_unstable();
    let solution = found.solution.map(|solution| {
        let moves = Moves::from(solution.moves);
        let length = options.metric.length(&moves);
        Solution {
            moves,
            length,
            optimal: length == found.lower_bound,
        }
    });
    Report {
        status: match found.status {
            deepen_search::Status::Solved => Status::Solved,
            deepen_search::Status::Exhausted => Status::Unsolvable,
            deepen_search::Status::Stopped(stop) => Status::Stopped(stop),
        },
        goal,
        solution,
        by_fast_search,
        lower_bound: found.lower_bound,
        count: (options.want != Want::First).then_some(found.count),
        all: (options.want == Want::All).then_some(listed),
        stats: found.stats,
        out_of_reach,
        trace,
    }
}

/// Checks what was found for a solvable board against the board itself.
pub(super) fn replay(request: &Request<'_>, found: &Found) -> Result<(), Error> {
    let (Request { board, goal, .. }, outcome) = (*request, &found.outcome);
    let best = outcome.solution.as_ref().map(|best| &best.moves[..]);
    let mut solutions = best
        .into_iter()
        .chain(found.listed.iter().map(|it| &it[..]));
    let fault = if !solutions.all(|moves| board.is_solved_by(moves, goal)) {
        "a solution does not reach the goal"
    } else if best.is_some_and(|it| request.options.metric.length(it) < outcome.lower_bound) {
        "a solution is shorter than the lower bound"
    } else if outcome.status == deepen_search::Status::Exhausted {
        "the search found no solution where there is one"
    } else {
        return Ok(());
    };
    Err(Error::Internal(format!("{fault}, for {board}")))
}
