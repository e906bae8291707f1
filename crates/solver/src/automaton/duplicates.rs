//! Finds the move strings that an earlier one makes needless.

use std::collections::HashSet;

use deepen_board::{Board, Form, Move, Packed128, Size};
use deepen_search::Cancel;
use rayon::prelude::*;

/// Up to 31 moves, two bits each, behind a leading one. Numeric order is that of length, and then
/// of the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Word(u64);

impl Word {
    const EMPTY: Self = Self(1);

    fn len(self) -> u32 {
        self.0.ilog2() / 2
    }

    fn then(self, step: Move) -> Self {
        Self(self.0 << 2 | step as u64)
    }

    fn step(self, from_end: u32) -> Move {
        Move::ALL[(self.0 >> (2 * from_end)) as usize % 4]
    }

    pub(super) fn steps(self) -> impl Iterator<Item = Move> {
        (0..self.len())
            .rev()
            .map(move |from_end| self.step(from_end))
    }

    fn split_first(self) -> (Move, Self) {
        let lead = 1 << (2 * (self.len() - 1));
        (self.step(self.len() - 1), Self(self.0 % lead + lead))
    }
}

/// For each cell that the blank may start on, the needless strings of up to `depth` moves that have
/// no needless part. Those that simply undo a move are left out.
pub(super) fn forbidden(size: Size, depth: u32, cancel: &Cancel) -> Option<Vec<Vec<Word>>> {
    let cells = (0..size.cells()).into_par_iter().with_max_len(1);
    let needless = cells.map(|cell| needless(size, cell, depth, cancel));
    let needless = needless.collect::<Option<Vec<_>>>()?;
    let is_least = |cell, word: Word| {
        let (first, rest) = word.split_first();
        let next = size.neighbour(cell, first);
        next.is_some_and(|next| needless[next].binary_search(&rest).is_err())
    };
    let least = |(cell, words): (usize, &Vec<Word>)| {
        words
            .iter()
            .copied()
            .filter(|&word| is_least(cell, word))
            .collect()
    };
    Some(needless.par_iter().enumerate().map(least).collect())
}

/// The strings from `start`, in order, whose last move is the first to reach a board seen before.
fn needless(size: Size, start: usize, depth: u32, cancel: &Cancel) -> Option<Vec<Word>> {
    let cells = size.cells();
    let tiles = (0..cells).map(|cell| ((cell + cells - start) % cells) as u16);
    let board = Packed128::pack(&Board::new(size, tiles).ok()?)?;
    let neighbours: Vec<Vec<_>> = (0..cells)
        .map(|cell| size.neighbours(cell).collect())
        .collect();
    let hasher = ahash::RandomState::with_seeds(1, 2, 3, 4);
    // A board can only turn up again an even number of moves later.
    let mut seen = [(); 2].map(|()| HashSet::with_hasher(hasher.clone()));
    seen[0].insert(board.bits());
    let (mut level, mut needless) = (vec![(board, Word::EMPTY)], Vec::new());
    for length in 1..=depth {
        let seen = &mut seen[length as usize % 2];
        seen.reserve(level.len() * 9 / 4);
        for (board, word) in std::mem::take(&mut level) {
            if cancel.is_cancelled() {
                return None;
            }
            let back = (length > 1).then(|| word.step(0).reverse());
            for &(step, cell) in neighbours[board.blank()]
                .iter()
                .filter(|n| Some(n.0) != back)
            {
                let mut child = board;
                child.slide(cell);
                if !seen.insert(child.bits()) {
                    needless.push(word.then(step));
                } else if length < depth {
                    level.push((child, word.then(step)));
                }
            }
        }
    }
    Some(needless)
}
