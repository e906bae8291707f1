//! The named engines with a heuristic of the caller's.

use deepen_board::{Board, Form, Tile, Unpacked};
use deepen_heuristics::Puzzle;
use deepen_search::engine::Want;
use deepen_search::{Driver, Limits, Observer, Stop};

use super::instance::observed;
use super::trace;
use crate::types::{Error, Metric, Options, OptionsError, Report, Solution, Status};

/// Searches with `estimate`, which is given a board's tiles row by row, in place of the heuristic
/// of `options`. It runs on the calling thread, and [`Engine::Auto`](crate::Engine::Auto) means
/// IDA*. Nodes are counted as they are with a built-in heuristic, so the two can be compared.
///
/// The estimate may be too high, so the report proves no lower bound and calls no solution optimal.
///
/// ```
/// use deepen_solver::{Options, solve_with_heuristic};
///
/// let misplaced = |tiles: &[u16]| (1..9).zip(tiles).filter(|(home, tile)| home != *tile).count() as u32;
/// let report = solve_with_heuristic(&"4 2 3/0 5 1/7 8 6".parse()?, &Options::default(), &misplaced)?;
/// assert_eq!(report.length(), Some(11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the options ask for more than one solution in the single-tile metric, or do not fit the board.
pub fn solve_with_heuristic(
    board: &Board,
    options: &Options,
    estimate: &dyn Fn(&[Tile]) -> u32,
) -> Result<Report, Error> {
    options.validate()?;
    let is_plain = options.want == Want::First && options.metric == Metric::SingleTile;
    if !is_plain || options.fast || options.within.is_some() {
        return Err(OptionsError::OwnHeuristic.into());
    }
    let (size, goal) = (board.size(), options.goal.board(board.size())?);
    let mut report = Report::unsolvable(goal, options.want);
    if !board.can_reach(&report.goal) {
        return Ok(report);
    }
    let puzzle = Puzzle::<Unpacked>::new(&report.goal)?;
    let start = puzzle.state(board)?;
    let estimate = &|state: &Unpacked| {
        let tiles = Vec::from_iter((0..size.cells()).map(|cell| state.tile(cell)));
        estimate(&tiles)
    };
    let search = |limits: Limits, observer: &mut dyn Observer<_>| {
        let driver = Driver::new().max_cost(options.max_depth).limits(limits);
        let driver = driver.schedule(options.schedule);
        observed(&puzzle, start.clone(), estimate, options, driver, observer)
    };
    let record = |form| trace::record::<Puzzle<Unpacked>, _>(size, form, &options.limits, search);
    let (traced, trace) = options.trace.map(record).unzip();
    // A search is cancelled when its trace is full.
    let outcome = match traced.transpose()? {
        Some(outcome) if outcome.status != deepen_search::Status::Stopped(Stop::Cancelled) => {
            outcome
        }
        _ => search(options.limits.clone(), &mut ())?,
    };
    report.status = match outcome.status {
        deepen_search::Status::Solved => Status::Solved,
        deepen_search::Status::Stopped(stop) => Status::Stopped(stop),
        // The board has a solution, so the estimate has cut off every way to it.
        deepen_search::Status::Exhausted => Status::Stopped(Stop::Ceiling),
    };
    report.solution = outcome.solution.map(|solution| Solution {
        length: solution.cost,
        moves: solution.moves.into(),
        optimal: false,
    });
    (report.lower_bound, report.stats, report.trace) = (0, outcome.stats, trace);
    Ok(report)
}
