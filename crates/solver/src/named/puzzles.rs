//! Puts a board, its goal and a heuristic together.

use deepen_board::{Board, Form, Move, Packed64, Packed128, Size, Slide, Unpacked};
use deepen_heuristics::pdb::PatternDatabase;
use deepen_heuristics::{LinearConflict, Manhattan, Misplaced, Puzzle, PuzzleError};
use deepen_search::{Blind, Heuristic};

use super::instance::{AnyInstance, Instance, TileProblem};
use crate::mtm::{Crossings, Slides};

/// A heuristic for the single-tile metric, with its tables if it needs any.
pub(super) enum Estimator {
    Blind,
    Misplaced,
    Manhattan,
    LinearConflict,
    Tables(Box<PatternDatabase>),
}

/// In the single-tile metric, on the smallest form that holds the board if it may be `packed`.
pub(super) fn of_steps(
    board: &Board,
    goal: &Board,
    packed: bool,
    estimator: Estimator,
) -> Result<Box<dyn AnyInstance<Move>>, PuzzleError> {
    // Each form has its own copy of every search, which a browser would have to download.
    if cfg!(target_family = "wasm") {
        return of_form::<Unpacked>(board, goal, estimator);
    }
    match board.size().cells() {
        cells if !packed || cells > Packed128::MAX_CELLS => {
            of_form::<Unpacked>(board, goal, estimator)
        }
        ..=Packed64::MAX_CELLS => of_form::<Packed64>(board, goal, estimator),
        _ => of_form::<Packed128>(board, goal, estimator),
    }
}

fn of_form<F: Form>(
    board: &Board,
    goal: &Board,
    estimator: Estimator,
) -> Result<Box<dyn AnyInstance<Move>>, PuzzleError> {
    let puzzle = Puzzle::<F>::new(goal)?;
    let (size, start) = (goal.size(), puzzle.state(board)?);
    Ok(match estimator {
        Estimator::Blind => instance(size, Blind, puzzle, start),
        Estimator::Misplaced => instance(size, Misplaced::new(&puzzle), puzzle, start),
        Estimator::Manhattan => instance(size, Manhattan::new(&puzzle), puzzle, start),
        Estimator::LinearConflict => instance(size, LinearConflict::new(&puzzle), puzzle, start),
        Estimator::Tables(tables) => instance(size, *tables, puzzle, start),
    })
}

/// In the multi-tile metric.
pub(super) fn of_slides(
    board: &Board,
    goal: &Board,
    is_blind: bool,
) -> Box<dyn AnyInstance<Slide>> {
    let (size, slides) = (goal.size(), Slides::new(goal));
    match is_blind {
        true => instance(size, Blind, slides, board.into()),
        false => instance(size, Crossings::new(goal), slides, board.into()),
    }
}

fn instance<P: TileProblem + 'static>(
    size: Size,
    heuristic: impl Heuristic<P, Memo: Send> + Sync + 'static,
    problem: P,
    start: P::State,
) -> Box<dyn AnyInstance<P::Move>> {
    Box::new(Instance {
        size,
        problem,
        start,
        heuristic,
    })
}
