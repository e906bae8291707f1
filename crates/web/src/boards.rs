//! Boards in the form that the page keeps them, and the quick questions about them.

use deepen_board::{Board, Goal, GoalError, RandomBoards, Size, Tile};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A board as plain data, which has not been checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The tile in each cell, row by row, with 0 for the blank.
    pub tiles: Vec<Tile>,
}

impl Grid {
    /// Its size.
    ///
    /// # Errors
    /// If no board has that size.
    pub fn size(&self) -> Result<Size, Error> {
        Ok(Size::new(self.width, self.height)?)
    }

    /// The board that it stands for.
    ///
    /// # Errors
    /// If it does not have each tile once.
    pub fn board(&self) -> Result<Board, Error> {
        Ok(Board::new(self.size()?, self.tiles.iter().copied())?)
    }
}

impl From<Board> for Grid {
    fn from(board: Board) -> Self {
        Self {
            width: board.size().width(),
            height: board.size().height(),
            tiles: board.tiles().to_vec(),
        }
    }
}

/// Reads a board in any form that [`Board::parse`] takes. Where the text does not settle the size,
/// it is the `chosen` one.
///
/// # Errors
/// If the text is not one board.
pub fn read_board(text: &str, chosen: Option<Size>) -> Result<Grid, Error> {
    let read = |size| Board::parse(text, size).map_err(|error| Error::from(error.cause));
    let board = read(None).or_else(|error| read(chosen).map_err(|_| error))?;
    Ok(board.into())
}

/// The goal that `text` names or spells, for a board of this size.
///
/// # Errors
/// If it is no goal, or one of another size.
pub fn goal(text: &str, size: Size) -> Result<Grid, Error> {
    let goal = match Goal::parse(text, None) {
        Err(GoalError::Board(_)) => read_board(text, Some(size))?.board()?.into(),
        goal => goal?,
    };
    Ok(goal.board(size)?.into())
}

/// A random board that can reach `goal`: one of them all, or one at most `moves` away.
///
/// # Errors
/// If the goal is not a board.
pub fn shuffle(goal: &Grid, moves: Option<usize>, seed: u64) -> Result<Grid, Error> {
    let goal = goal.board()?;
    let mut boards = match moves {
        Some(moves) => RandomBoards::scrambled(&goal, moves, seed),
        None => RandomBoards::uniform(&goal, seed),
    };
    Ok(boards.next().unwrap_or(goal).into())
}

/// Which goals a board can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reach {
    /// Whether it can reach the goal that was asked about.
    pub solvable: bool,
    /// The named goals that it can reach.
    pub goals: Vec<Goal>,
}

/// Whether `board` can reach `goal`, and which named goals it can.
///
/// # Errors
/// If either is not a board.
pub fn reach(board: &Grid, goal: &Grid) -> Result<Reach, Error> {
    let board = board.board()?;
    Ok(Reach {
        solvable: board.can_reach(&goal.board()?),
        goals: Goal::reachable_from(&board).collect(),
    })
}
