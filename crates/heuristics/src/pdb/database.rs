//! Pattern databases as a heuristic for the generic engines.

use std::collections::HashMap;
use std::sync::Arc;

use deepen_board::{Board, Form, Move};
use deepen_search::{Cancel, Estimate, Heuristic};

use super::build::Builder;
use super::cells::{Grid, MAX_CELLS};
use super::error::Error;
use super::partition::Partition;
use super::shape::Shape;
use super::table::Table;
use super::view::{Detours, Part, Positions, View};
use crate::Puzzle;

/// Additive zero-aware pattern databases for one goal: the larger of the sums over a partition and
/// over its mirror image. Cloning shares the tables.
///
/// ```
/// use deepen_board::{Board, Goal};
/// use deepen_heuristics::pdb::PatternDatabase;
///
/// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
/// let goal = Goal::BlankLast.board(board.size())?;
/// let tables = PatternDatabase::build(&goal, &"1,2,3,4/5,6,7,8".parse()?)?;
/// // The Manhattan distance is 21, and the true one 31.
/// assert_eq!(tables.estimate(&board), Some(29));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PatternDatabase {
    goal: Board,
    grid: Grid,
    homes: [u8; MAX_CELLS],
    neighbours: [[u8; 4]; MAX_CELLS],
    views: Vec<View>,
}

/// What a [`PatternDatabase`] remembers of a board, so that a move costs one table lookup for the
/// partition and one for its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memo {
    positions: Positions,
    manhattan: u16,
    detours: [Detours; 2],
}

impl PatternDatabase {
    /// Builds the tables in memory, on the current rayon pool.
    ///
    /// # Errors
    /// If the partition does not suit the goal, or memory is refused.
    pub fn build(goal: &Board, partition: &Partition) -> Result<Self, Error> {
        let mut built = HashMap::<Shape, Arc<Table>>::new();
        Self::with_tables(goal, partition, |shape| {
            if let Some(table) = built.get(&shape) {
                return Ok(table.clone());
            }
            let cancel = &Cancel::new();
            let table = Builder::new(shape.index(cancel)?.into(), cancel)?.build(shape, cancel)?;
            Ok(built.entry(shape).or_insert(table.into()).clone())
        })
    }

    /// Takes the table of each pattern from `table`, which may be asked for a shape twice.
    ///
    /// # Errors
    /// If the partition does not suit the goal, or `table` fails.
    #[doc(hidden)]
    pub fn with_tables<E: From<Error>>(
        goal: &Board,
        partition: &Partition,
        mut table: impl FnMut(Shape) -> Result<Arc<Table>, E>,
    ) -> Result<Self, E> {
        let mut views = Vec::new();
        for patterns in partition.patterns(goal)? {
            let parts = patterns
                .into_iter()
                .map(|p| Ok(Part::new(p, table(p.shape())?)?));
            views.push(View::new(parts.collect::<Result<_, E>>()?)?);
        }
        let size = goal.size();
        let (mut homes, mut neighbours) = ([0; MAX_CELLS], [[0; 4]; MAX_CELLS]);
        for (cell, &tile) in goal.tiles().iter().enumerate() {
            homes[usize::from(tile)] = cell as u8;
            neighbours[cell] =
                Move::ALL.map(|step| size.neighbour(cell, step).unwrap_or(cell) as u8);
        }
        Ok(Self {
            goal: goal.clone(),
            grid: Grid::new(size),
            homes,
            neighbours,
            views,
        })
    }

    /// The partition and, if there is one, its mirror image.
    #[doc(hidden)]
    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// A lower bound on the moves from `board` to the goal, if they have the same size.
    pub fn estimate(&self, board: &Board) -> Option<u32> {
        Positions::new(board, &self.goal).map(|positions| self.read(positions).cost)
    }

    fn read(&self, positions: Positions) -> Estimate<u32, Memo> {
        let tiles = self
            .grid
            .all
            .iter()
            .filter(|&home| home != self.goal.blank());
        let distances = tiles.map(|home| self.grid.distance(home, positions.cells()[home].into()));
        let manhattan = distances.sum::<u32>() as u16;
        Memo {
            positions,
            manhattan,
            detours: View::detours(&self.views, &positions),
        }
        .estimate()
    }
}

impl Memo {
    #[inline]
    fn estimate(self) -> Estimate<u32, Self> {
        let cost = u32::from(self.manhattan) + self.detours[0].moves().max(self.detours[1].moves());
        Estimate { cost, memo: self }
    }
}

impl<F: Form> Heuristic<Puzzle<F>> for PatternDatabase {
    type Memo = Memo;

    fn evaluate(&self, state: &F) -> Estimate<u32, Memo> {
        self.read(Positions::of_tiles(
            |cell| state.tile(cell).into(),
            &self.goal,
        ))
    }

    #[inline]
    fn update(
        &self,
        parent: &Estimate<u32, Memo>,
        state: &F,
        step: &Move,
    ) -> Option<Estimate<u32, Memo>> {
        let to = state.blank();
        let from = usize::from(self.neighbours[to % MAX_CELLS][*step as usize]);
        let home = usize::from(self.homes[usize::from(state.tile(from)) % MAX_CELLS]);
        let towards_home = self.grid.distance(to, home) < self.grid.distance(from, home);
        let mut memo = parent.memo;
        memo.positions.slide_home(home);
        memo.manhattan = memo.manhattan + 1 - 2 * u16::from(towards_home);
        for (view, detours) in self.views.iter().zip(&mut memo.detours) {
            view.update(detours, &memo.positions, home, towards_home);
        }
        Some(memo.estimate())
    }
}
