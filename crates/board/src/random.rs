//! Seeded random boards that can reach their goal.

use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};
use smallvec::SmallVec;

use crate::{BLANK, Board, Move, Tile, board::PerCell};

/// An endless stream of solvable boards. A seed gives the same boards on every platform.
///
/// ```
/// use deepen_board::{Goal, RandomBoards};
///
/// let goal = Goal::BlankLast.board("4x4".parse()?)?;
/// assert!(RandomBoards::uniform(&goal, 1).take(100).all(|board| board.can_reach(&goal)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RandomBoards {
    goal: Board,
    depth: Option<usize>,
    rng: ChaCha8Rng,
}

impl RandomBoards {
    /// Boards drawn uniformly from all that can reach `goal`.
    pub fn uniform(goal: &Board, seed: u64) -> Self {
        Self {
            goal: goal.clone(),
            depth: None,
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    /// Boards `depth` random steps from `goal`, so at most that far from it. A step undoes the
    /// one before only at the end of a single row or column.
    pub fn scrambled(goal: &Board, depth: usize, seed: u64) -> Self {
        Self {
            depth: Some(depth),
            ..Self::uniform(goal, seed)
        }
    }

    /// A uniform number below `bound`. `rand` promises a stable stream of bits but not stable
    /// ranges or shuffles, and published seeds must outlive its releases.
    fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let bits = self.rng.next_u32();
            if bits < u32::MAX - u32::MAX % bound {
                return (bits % bound) as usize;
            }
        }
    }

    fn shuffle(&mut self) -> Board {
        let size = self.goal.size();
        let mut tiles: PerCell<Tile> = self.goal.numbered_tiles().collect();
        if !size.is_line() {
            for last in (1..tiles.len()).rev() {
                tiles.swap(last, self.below(last + 1));
            }
        }
        let blank = self.below(size.cells());
        tiles.insert(blank, BLANK);
        let board = Board::from_permutation(size, PerCell::from_slice(&tiles));
        if board.can_reach(&self.goal) {
            return board;
        }
        // Exchanging two fixed tiles pairs each unsolvable board with one solvable board.
        let first = if blank < 2 { 2 } else { 0 };
        tiles.swap(first, first + 1);
        Board::from_permutation(size, tiles)
    }

    fn scramble(&mut self, depth: usize) -> Board {
        let mut board = self.goal.clone();
        let mut back = None;
        for _ in 0..depth {
            let mut onward: SmallVec<[Move; 4]> = board.legal_moves().collect();
            if onward.len() > 1 {
                onward.retain(|step| Some(*step) != back);
            }
            let step = onward[self.below(onward.len())];
            board.step(step);
            back = Some(step.reverse());
        }
        board
    }
}

impl Iterator for RandomBoards {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        Some(match self.depth {
            Some(depth) => self.scramble(depth),
            None => self.shuffle(),
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}
