//! Turns forbidden strings into the rows of an automaton, as Aho and Corasick (1975) do.

use deepen_board::{Move, Size};

use super::duplicates::Word;
use super::{Exit, Row};

/// The move is illegal or forbidden.
const DEAD: u32 = u32::MAX;
/// No forbidden string goes on with the move, so it leads where it would from a shorter suffix.
const OPEN: u32 = u32::MAX - 1;

/// The state after the first move of a search.
pub(super) fn first_state(blank: usize, step: Move) -> u32 {
    (blank * 4 + step as usize) as u32
}

/// The rows that forbid undoing a move, and `forbidden[cell]` whenever the blank is on `cell`.
pub(super) fn rows(size: Size, forbidden: &[Vec<Word>]) -> Vec<Row> {
    let mut next = trie(size, forbidden);
    // Breadth first, so that suffixes are complete when they are needed and the states that a
    // search visits most lie together. Each entry is a node, its longest suffix and its blank.
    let start = |state: usize| size.neighbour(state / 4, Move::ALL[state % 4]);
    let mut queue: Vec<_> = (0..size.cells() * 4)
        .map(|n| (n as u32, None, start(n)))
        .collect();
    let mut rows: Vec<Row> = Vec::with_capacity(next.len());
    while let Some(&(node, suffix, blank)) = queue.get(rows.len()) {
        let (mut row, mut exits) = ([0; 4], [0; 4]);
        for (step, cell) in blank.into_iter().flat_map(|blank| size.neighbours(blank)) {
            let fallback = match suffix {
                Some(suffix) => next[queue[suffix as usize].0 as usize][step as usize],
                None => first_state(blank.unwrap_or(0), step),
            };
            let slot = &mut next[node as usize][step as usize];
            if *slot == OPEN || fallback == DEAD {
                *slot = fallback;
            } else if *slot != DEAD {
                queue.push((*slot, Some(fallback), Some(cell)));
                *slot = queue.len() as u32 - 1;
            }
            if *slot != DEAD {
                let count = usize::from(exits[3]);
                (row[count], exits[count]) = (*slot, Exit::new(step, cell).0);
                exits[3] += 1;
            }
        }
        row[3] = u32::from_le_bytes(exits);
        rows.push(row);
    }
    rows
}

/// A node for each proper prefix of a forbidden string. The first are those of single moves.
fn trie(size: Size, forbidden: &[Vec<Word>]) -> Vec<[u32; 4]> {
    let mut next = vec![[OPEN; 4]; size.cells() * 4];
    for (state, moves) in next.iter_mut().enumerate() {
        moves[Move::ALL[state % 4].reverse() as usize] = DEAD;
    }
    for (cell, words) in forbidden.iter().enumerate() {
        for word in words {
            let mut steps = word.steps().peekable();
            let mut node = steps.next().map_or(0, |first| first_state(cell, first));
            while let Some(step) = steps.next() {
                let (at, step) = (node as usize, step as usize);
                if steps.peek().is_none() {
                    next[at][step] = DEAD;
                } else if next[at][step] == OPEN {
                    next[at][step] = next.len() as u32;
                    next.push([OPEN; 4]);
                }
                node = next[at][step];
            }
        }
    }
    next
}
