//! A maze that a student draws, as a search problem.

use deepen_board::Size;
use deepen_search::Problem;
use serde::Deserialize;

use crate::Error;

/// A grid of cells, numbered row by row, in which a move is a step up, left, right or down.
#[derive(Clone, Debug, Deserialize)]
pub struct Maze {
    /// The number of columns.
    pub width: usize,
    /// For each cell, whether it is a wall.
    pub walls: Vec<bool>,
    /// The cell to start from.
    pub start: usize,
    /// The cell to reach.
    pub exit: usize,
}

/// A [`Maze`] that has been checked.
pub(crate) struct MazeProblem<'a> {
    maze: &'a Maze,
    size: Size,
}

impl<'a> MazeProblem<'a> {
    pub(crate) fn new(maze: &'a Maze) -> Result<Self, Error> {
        let size = Size::new(maze.width, maze.walls.len() / maze.width.max(1))?;
        if maze.start.max(maze.exit) >= size.cells() {
            return Err(Error::OutsideMaze);
        }
        Ok(Self { maze, size })
    }

    /// The steps from `cell` to the exit if there were no walls.
    pub(crate) fn manhattan(&self, cell: usize) -> u32 {
        self.size.distance(cell, self.maze.exit) as u32
    }

    /// The straight line from `cell` to the exit. A path has a whole number of steps, so rounding
    /// up does not overestimate.
    pub(crate) fn straight_line(&self, cell: usize) -> u32 {
        let (size, exit) = (self.size, self.maze.exit);
        let rows = size.row(cell).abs_diff(size.row(exit));
        let columns = size.column(cell).abs_diff(size.column(exit));
        ((rows * rows + columns * columns) as f64).sqrt().ceil() as u32
    }
}

impl Problem for MazeProblem<'_> {
    type State = usize;
    /// The cell that is left, and the cell that is entered.
    type Move = (usize, usize);
    type Cost = u32;
    type Undo = ();

    fn moves(&self, &cell: &usize, last: Option<&Self::Move>) -> impl Iterator<Item = Self::Move> {
        let back = last.map(|&(from, _)| from);
        (self.size.neighbours(cell).map(move |(_, to)| (cell, to)))
            .filter(move |&(_, to)| !self.maze.walls[to] && Some(to) != back)
    }

    fn make(&self, cell: &mut usize, &(_, to): &Self::Move) {
        *cell = to;
    }

    fn unmake(&self, cell: &mut usize, &(from, _): &Self::Move, (): ()) {
        *cell = from;
    }

    fn is_goal(&self, &cell: &usize) -> bool {
        cell == self.maze.exit
    }
}
