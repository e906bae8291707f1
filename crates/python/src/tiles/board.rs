//! Reading, moving, drawing and shuffling boards.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use deepen::embed::tiles::{AtDepth, Task, animation};
use deepen_board::{Board, Goal, Moves, Notation, RandomBoards, Size};
use deepen_search::Cancel;
use deepen_variants::{Cell, Label, Layout, Puzzle};
use pyo3::prelude::*;

use crate::arguments::{Arguments, argument, failure, value_error};
use crate::cells::Cells;
use crate::threads;

/// A cell as Python has it: a number, with 0 for the blank, or else what is written on it.
#[derive(IntoPyObject)]
pub(crate) enum Value {
    Number(u16),
    Text(String),
}

/// A board's cells row by row, and its width.
type Grid = (Vec<Value>, usize);

fn value(cell: &Cell) -> Value {
    match cell {
        Cell::Blank => Value::Number(0),
        Cell::Tile(Label::Number(number)) => Value::Number(*number),
        other => Value::Text(other.to_string()),
    }
}

fn grid(layout: &Layout) -> Grid {
    let cells = layout.cells().iter().map(value).collect();
    (cells, layout.size().width())
}

fn read(board: &Bound<'_, PyAny>, size: Option<Size>) -> PyResult<Task> {
    let cells = Cells::new(board, &|| "board".into())?;
    super::task(&cells, "board".into(), size, None)
}

fn read_moves(task: &Task, moves: &str) -> PyResult<Moves> {
    (Notation::Blank.parse(&task.board, moves)).map_err(value_error)
}

/// Reads a board, of the argument `size` if that is given.
#[pyfunction]
pub(crate) fn read_board(board: &Bound<'_, PyAny>, arguments: Arguments<'_>) -> PyResult<Grid> {
    Ok(grid(&read(board, arguments.size()?)?.to_layout()))
}

/// Whether any moves lead from the board to the argument `goal`.
#[pyfunction]
pub(crate) fn is_solvable(board: &Bound<'_, PyAny>, arguments: Arguments<'_>) -> PyResult<bool> {
    let layout = read(board, None)?.to_layout();
    let goal = super::goal(&arguments, Some(layout.size()))?;
    let puzzle = Puzzle::new(layout, &goal).map_err(value_error)?;
    Ok(puzzle.is_solvable())
}

/// The boards that are one move away.
#[pyfunction]
pub(crate) fn neighbours(board: &Bound<'_, PyAny>) -> PyResult<Vec<Grid>> {
    let task = read(board, None)?;
    let (layout, moves) = (task.to_layout(), task.board.legal_moves());
    let next = moves.filter_map(|step| layout.replay(&[step]).ok());
    Ok(next.map(|layout| grid(&layout)).collect())
}

/// The board after `moves`.
#[pyfunction]
pub(crate) fn replay(board: &Bound<'_, PyAny>, moves: &str) -> PyResult<Grid> {
    let task = read(board, None)?;
    let end = task.to_layout().replay(&read_moves(&task, moves)?);
    Ok(grid(&end.map_err(value_error)?))
}

/// The tile that each of `moves` slides.
#[pyfunction]
pub(crate) fn tiles_slid(board: &Bound<'_, PyAny>, moves: &str) -> PyResult<Vec<Value>> {
    let task = read(board, None)?;
    let tiles = task.to_layout().tiles_slid(&read_moves(&task, moves)?);
    Ok(tiles.map_err(value_error)?.iter().map(value).collect())
}

/// The animation of `moves`, or without any a still picture. `None` if there are too many.
#[pyfunction]
pub(crate) fn picture(
    board: &Bound<'_, PyAny>,
    moves: Option<&str>,
    metric: &str,
    caption: &str,
) -> PyResult<Option<String>> {
    let task = read(board, None)?;
    let steps = read_moves(&task, moves.unwrap_or_default())?;
    let goal = match moves {
        Some(_) => task.board.replay(&steps).map_err(value_error)?,
        None => (Goal::default().board(task.board.size())).map_err(value_error)?,
    };
    let metric = metric.parse().map_err(value_error)?;
    Ok(animation(&task, &goal, &steps, metric, caption).ok())
}

/// Boards as `deepen random` prints them.
#[pyfunction]
pub(crate) fn random_boards(arguments: Arguments<'_>) -> PyResult<Vec<Grid>> {
    let (py, goal) = (arguments.py(), goal_board(&arguments)?);
    let count = argument!(arguments, "count").count()?.unwrap_or(1);
    let seed = argument!(arguments, "seed").parse(str::parse)?;
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let scramble = argument!(arguments, "scramble").small_count()?;
    let depth = argument!(arguments, "depth").small_count()?;
    let (solvers, limits) = (super::solvers(&arguments)?, arguments.limits()?);
    let work = move |cancel: &Cancel| {
        let boards = match (scramble, depth) {
            (None, None) => RandomBoards::uniform(&goal, seed),
            (Some(moves), None) => RandomBoards::scrambled(&goal, moves as usize, seed),
            (Some(_), Some(_)) => return Err(value_error("give scramble or depth, not both")),
            (None, Some(depth)) => {
                let boards = AtDepth {
                    solver: solvers.plain(),
                    goal: &goal,
                    depth,
                    metric: Default::default(),
                    limits: limits.cancel(cancel.clone()),
                    seed,
                };
                return at_depth(&boards, count);
            }
        };
        let boards = (0..count).zip(boards).map(|(_, board)| board);
        Ok(boards.take_while(|_| !cancel.is_cancelled()).collect())
    };
    let convert = |board: Board| py.check_signals().map(|()| grid(&Layout::from(&board)));
    let boards = threads::run(py, None, work)?;
    boards.into_iter().map(convert).collect()
}

fn goal_board(arguments: &Arguments<'_>) -> PyResult<Board> {
    let size = arguments.size()?;
    let goal = super::goal(arguments, size)?;
    let size = goal.size().or(size).map_or_else(|| Size::new(4, 4), Ok);
    match goal {
        deepen_variants::Goal::Plain(goal) => {
            goal.board(size.map_err(failure)?).map_err(value_error)
        }
        _ => Err(value_error(
            "goal: random boards need a whole goal of distinct numbers, with no walls",
        )),
    }
}

fn at_depth(boards: &AtDepth<'_>, count: u64) -> PyResult<Vec<Board>> {
    let list = RefCell::new(Vec::new());
    let keep = |board| {
        list.borrow_mut().push(board);
        Ok(())
    };
    match boards.find(count, keep).map_err(failure)? {
        found if found < count => Err(value_error(boards.shortfall(found))),
        _ => Ok(list.into_inner()),
    }
}
