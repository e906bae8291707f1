//! The sliding-tile puzzle as a search problem.

use deepen_board::{BLANK, Board, Form, Move, Size, Tile};
use deepen_search::Problem;

use crate::{
    TileCost, UnitCost, Weighted,
    geometry::{Geometry, Table},
};

/// Sliding tiles towards one goal, on boards kept in the form `F`.
///
/// The blank tries Up, Left, Right and Down, and never undoes its last move.
#[derive(Clone, Debug)]
pub struct Puzzle<F, C = UnitCost> {
    goal: Board,
    goal_state: F,
    /// For each cell, a bit for each move that stays on the board.
    legal: Table<F, u8>,
    pub(crate) geometry: Geometry<F>,
    pub(crate) costs: C,
}

/// Why a [`Puzzle`] cannot be set up, or cannot take a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The form is too small for the goal.
    #[error("a {0} board does not fit a form of {1} cells")]
    Form(Size, usize),
    /// The board and the goal differ in size.
    #[error("the board is {0}, but the goal is {1}")]
    Size(Size, Size),
    /// No moves lead from the board to the goal, so a search would never end.
    #[error("the board cannot reach the goal")]
    Unsolvable,
    /// A tile's cost is not a finite number above zero.
    #[error("the cost of tile {0} is not a positive number")]
    Cost(Tile),
}

impl<F: Form> Puzzle<F> {
    /// The puzzle in which every move costs one.
    pub fn new(goal: &Board) -> Result<Self, PuzzleError> {
        Self::with_costs(goal, UnitCost)
    }
}

impl<F: Form> Puzzle<F, Weighted> {
    /// The puzzle in which sliding a tile costs `cost(tile)`.
    pub fn weighted(goal: &Board, cost: impl Fn(Tile) -> f64) -> Result<Self, PuzzleError> {
        let checked = |tile| match cost(tile) {
            cost if cost > 0.0 && cost.is_finite() => Ok(cost),
            _ => Err(PuzzleError::Cost(tile)),
        };
        let tiles = 0..goal.size().cells() as Tile;
        let costs = tiles.map(|tile| {
            if tile == BLANK {
                Ok(0.0)
            } else {
                checked(tile)
            }
        });
        Self::with_costs(goal, Weighted(costs.collect::<Result<_, _>>()?))
    }
}

impl<F: Form, C: TileCost> Puzzle<F, C> {
    fn with_costs(goal: &Board, costs: C) -> Result<Self, PuzzleError> {
        let size = goal.size();
        let goal_state = F::pack(goal).ok_or(PuzzleError::Form(size, F::MAX_CELLS))?;
        let moves = |cell| size.neighbours(cell).map(|(step, _)| 1 << step as u8).sum();
        let legal = Table::new(size, (0..size.cells()).map(moves).enumerate());
        Ok(Self {
            goal: goal.clone(),
            goal_state,
            legal,
            geometry: Geometry::new(goal),
            costs,
        })
    }

    /// The goal.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// `board` as the start of a search, if it can reach the goal.
    pub fn state(&self, board: &Board) -> Result<F, PuzzleError> {
        if board.size() != self.goal.size() {
            return Err(PuzzleError::Size(board.size(), self.goal.size()));
        }
        F::pack(board)
            .filter(|_| board.can_reach(&self.goal))
            .ok_or(PuzzleError::Unsolvable)
    }
}

impl<F: Form, C: TileCost> Problem for Puzzle<F, C> {
    type State = F;
    type Move = Move;
    type Cost = C::Cost;
    type Undo = F::Saved;

    const UNDO_IS_SNAPSHOT: bool = F::SAVES_ALL;

    #[inline]
    fn moves(&self, state: &F, last: Option<&Move>) -> impl Iterator<Item = Move> {
        let back = last.map_or(0, |&last| 8 >> last as u8);
        MoveSet(self.legal[state.blank()] & !back)
    }

    #[inline]
    fn make(&self, state: &mut F, &step: &Move) -> F::Saved {
        let saved = state.save();
        state.slide(self.geometry.target(state, step));
        saved
    }

    #[inline]
    fn unmake(&self, state: &mut F, _: &Move, saved: F::Saved) {
        state.restore(saved);
    }

    #[inline]
    fn is_goal(&self, state: &F) -> bool {
        *state == self.goal_state
    }

    #[inline]
    fn cost(&self, state: &F, &step: &Move) -> C::Cost {
        self.costs.of(state.tile(self.geometry.target(state, step)))
    }

    #[inline]
    fn heap_bytes(&self, _: &F) -> usize {
        if std::mem::needs_drop::<F>() {
            size_of_val(self.goal.tiles())
        } else {
            0
        }
    }
}

/// A bit for each move, taken lowest first.
struct MoveSet(u8);

impl Iterator for MoveSet {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        // A match compiles to nothing, where `Move::ALL` would be a load.
        Some(match lowest & 3 {
            0 => Move::Up,
            1 => Move::Left,
            2 => Move::Right,
            _ => Move::Down,
        })
    }

    /// Unrolled, so that each move is a constant in its own copy of `visit`, and the branches
    /// tell the processor's predictor where the blank is.
    #[inline(always)]
    fn for_each<V: FnMut(Move)>(self, mut visit: V) {
        let has = |step| self.0 & 1 << step as u8 != 0;
        if has(Move::Up) {
            visit(Move::Up);
        }
        if has(Move::Left) {
            visit(Move::Left);
        }
        if has(Move::Right) {
            visit(Move::Right);
        }
        if has(Move::Down) {
            visit(Move::Down);
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(4))
    }
}
