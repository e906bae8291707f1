//! The move automaton, which forbids all but one of the short ways between two boards.
//!
//! Of the move strings that lead from one cell to the same rearrangement, only the shortest is
//! kept, and among equals the first in the order Up, Left, Right, Down (Taylor and Korf 1993). The
//! first optimal solution in that order has no forbidden string in it, so it survives at any depth
//! of automaton. A state knows the blank's cell, and so it lists legal moves only.

mod duplicates;
mod trie;

use deepen_board::{Move, Size};
use deepen_search::Cancel;

/// A move out of a state: the blank's next cell in the low five bits, and the move above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(pub(crate) u8);

impl Exit {
    pub(crate) const CELL_BITS: u32 = 5;

    fn new(step: Move, cell: usize) -> Self {
        Self((step as u8) << Self::CELL_BITS | cell as u8)
    }

    pub(crate) fn cell(self) -> usize {
        usize::from(self.0) % (1 << Self::CELL_BITS)
    }

    pub(crate) fn step(self) -> Move {
        Move::ALL[usize::from(self.0 >> Self::CELL_BITS) % 4]
    }
}

/// A state: the states after up to three moves, then a byte for each move's [`Exit`] and one for
/// their number. The kernel copies it whole.
pub(crate) type Row = [u32; 4];

/// The automaton of one size of board.
pub(crate) struct Automaton {
    size: Size,
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
}

/// Rows as the bytes that are stored.
pub(crate) struct Rows(Vec<Row>);

impl AsRef<[u8]> for Rows {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Automaton {
    /// Forbids only the move that undoes the last, which keeps every optimal solution.
    pub(crate) fn plain(size: Size) -> Self {
        Self::new(size, Rows(trie::rows(size, &[])))
    }

    /// Works out the rows for strings of up to `depth` moves, on the current rayon pool, unless
    /// it is cancelled.
    pub(crate) fn build(size: Size, depth: u32, cancel: &Cancel) -> Option<Rows> {
        Some(Rows(trie::rows(
            size,
            &duplicates::forbidden(size, depth, cancel)?,
        )))
    }

    /// From rows that were [`built`](Self::build) for this size.
    pub(crate) fn new(size: Size, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self {
            size,
            bytes: Box::new(bytes),
        }
    }

    pub(crate) fn rows(&self) -> &[Row] {
        bytemuck::cast_slice((*self.bytes).as_ref())
    }

    /// The moves allowed in `state`, or at the start of a search, with the state after each.
    pub(crate) fn exits(
        &self,
        state: Option<u32>,
        blank: usize,
    ) -> impl Iterator<Item = (Exit, u32)> + use<> {
        let mut exits = [None; 4];
        if let Some(state) = state {
            let row = self.rows()[state as usize];
            let bytes = row[3].to_le_bytes();
            (0..usize::from(bytes[3])).for_each(|n| exits[n] = Some((Exit(bytes[n]), row[n])));
        } else {
            for (step, cell) in self.size.neighbours(blank) {
                exits[step as usize] =
                    Some((Exit::new(step, cell), trie::first_state(blank, step)));
            }
        }
        exits.into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use deepen_board::{Board, Goal};

    use super::*;

    /// The number of strings of each length that the automaton allows from the corner, having
    /// checked that those up to `exact` moves long all lead to different boards.
    fn strings(size: Size, depth: u32, longest: usize, exact: usize) -> Vec<(usize, usize)> {
        let automaton =
            Automaton::new(size, Automaton::build(size, depth, &Cancel::new()).unwrap());
        let goal = Goal::BlankFirst.board(size).unwrap();
        let mut seen = HashSet::from([goal.clone()]);
        let mut level: Vec<(Board, Option<u32>)> = vec![(goal, None)];
        let mut counts = Vec::new();
        for length in 1..=longest {
            let children = |(board, state): (Board, _)| {
                let exits = automaton.exits(state, board.blank());
                exits.map(move |(exit, next)| (board.replay(&[exit.step()]).unwrap(), Some(next)))
            };
            level = level.into_iter().flat_map(children).collect();
            let new = level
                .iter()
                .filter(|(board, _)| seen.insert(board.clone()))
                .count();
            assert!(length > exact || new == level.len());
            counts.push((level.len(), new));
        }
        counts
    }

    #[test]
    fn it_loses_no_board_and_repeats_none_within_its_depth() {
        // The 15-puzzles at each distance from a corner (OEIS A089484).
        let published = [
            2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821,
        ];
        let counts = strings(Size::new(4, 4).unwrap(), 10, published.len(), 10);
        assert_eq!(
            counts.iter().map(|count| count.1).collect::<Vec<_>>(),
            published
        );
        assert!(counts[13].0 > counts[13].1);
    }

    #[test]
    fn it_reaches_every_board_of_a_small_puzzle() {
        let counts = strings(Size::new(3, 2).unwrap(), 12, 21, 12);
        assert_eq!(1 + counts.iter().map(|count| count.1).sum::<usize>(), 360);
    }
}
