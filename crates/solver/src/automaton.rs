//! The move automaton, which forbids all but one of the short ways between two boards.
//!
//! [`deepen_search::pruning`] finds it, with the blank's cell as the context and the moves in the
//! order Up, Left, Right, Down. This module lays it out for the kernel. The units of an open pass in
//! a checkpoint are strings that it accepts, so which strings those are must never change.

use std::hash::{Hash, Hasher};

use deepen_board::{Move, Size};
use deepen_search::Cancel;
use deepen_search::pruning::{self, AutomatonBuilder, MoveSet};

/// A board whose tiles all differ. The blank is 0.
#[derive(Clone, PartialEq, Eq)]
struct Tiles<const WORDS: usize>([u128; WORDS]);

impl<const WORDS: usize> Tiles<WORDS> {
    /// The bits of a cell: one word holds 25 cells, and each of several 21.
    const BITS: usize = if WORDS == 1 { 5 } else { 6 };
    const PER_WORD: usize = 128 / Self::BITS;

    #[inline]
    fn get(&self, cell: usize) -> u128 {
        self.0[cell / Self::PER_WORD % WORDS] >> (cell % Self::PER_WORD * Self::BITS)
            & ((1 << Self::BITS) - 1)
    }

    /// Puts `tile` on an empty `cell`, or takes it off.
    #[inline]
    fn toggle(&mut self, cell: usize, tile: u128) {
        self.0[cell / Self::PER_WORD % WORDS] ^= tile << (cell % Self::PER_WORD * Self::BITS);
    }
}

/// Word by word, which is quicker than an array's own way.
impl<const WORDS: usize> Hash for Tiles<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|word| word.hash(state));
    }
}

/// The moves of the blank on a board that fits [`Tiles`].
struct BlankMoves<const WORDS: usize> {
    /// The cell that each move leads to from each cell.
    neighbours: Vec<[Option<usize>; 4]>,
}

impl<const WORDS: usize> BlankMoves<WORDS> {
    fn new(size: Size) -> Self {
        let around = |cell| Move::ALL.map(|step| size.neighbour(cell, step));
        let neighbours = (0..size.cells()).map(around).collect();
        Self { neighbours }
    }
}

impl<const WORDS: usize> MoveSet for BlankMoves<WORDS> {
    type Effect = Tiles<WORDS>;

    fn moves(&self) -> usize {
        Move::ALL.len()
    }

    fn identity(&self, blank: usize) -> Tiles<WORDS> {
        let mut board = Tiles([0; WORDS]);
        (0..self.contexts()).for_each(|cell| board.toggle(cell, (cell ^ blank) as u128));
        board
    }

    #[inline]
    fn apply(&self, board: &Tiles<WORDS>, blank: usize, step: usize) -> Tiles<WORDS> {
        let cell = self.neighbours[blank][step].unwrap_or(blank);
        let (tile, mut board) = (board.get(cell), board.clone());
        board.toggle(cell, tile);
        board.toggle(blank, tile);
        board
    }

    fn contexts(&self) -> usize {
        self.neighbours.len()
    }

    #[inline]
    fn context_after(&self, blank: usize, step: usize) -> Option<usize> {
        self.neighbours[blank][step]
    }
}

/// A move out of a state: the blank's next cell in the low six bits, and the move above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(pub(crate) u8);

impl Exit {
    pub(crate) const CELL_BITS: u32 = 6;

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

impl Rows {
    /// Finds the automaton and lays it out. Its start states have up to four moves, and so get no
    /// row. The states after one move come first, at [`first_state`], and the rest follow in their
    /// order.
    fn build<const WORDS: usize>(size: Size, builder: &AutomatonBuilder) -> Option<Self> {
        let moves = BlankMoves::<WORDS>::new(size);
        let automaton = builder.build(&moves)?;
        let cells = moves.contexts();
        let first_moves: Vec<_> = (0..cells)
            .flat_map(|cell| {
                automaton
                    .transitions(cell as u32)
                    .iter()
                    .map(move |it| (cell, it))
            })
            .map(|(cell, it)| first_state(cell, Move::ALL[it.mv as usize]))
            .collect();
        let gaps = 4 * cells - first_moves.len();
        let row_of = |state: u32| {
            let at = state as usize - cells;
            first_moves.get(at).map_or((at + gaps) as u32, |&row| row)
        };
        let mut rows = vec![[0; 4]; automaton.states() - cells + gaps];
        // States are in breadth-first order, so the blank's cell is known by the time it is needed.
        let mut blanks: Vec<_> = (0..automaton.states()).map(|state| state as u8).collect();
        for state in 0..automaton.states() {
            let around = moves.neighbours[usize::from(blanks[state])];
            let row = pack(automaton.transitions(state as u32).iter().map(|it| {
                let cell = around[it.mv as usize].unwrap_or(0);
                blanks[it.state as usize] = cell as u8;
                (Exit::new(Move::ALL[it.mv as usize], cell), row_of(it.state))
            }));
            if state >= cells {
                rows[row_of(state as u32) as usize] = row;
            }
        }
        Some(Self(rows))
    }
}

/// The row with these moves, and the state after each.
fn pack(moves: impl Iterator<Item = (Exit, u32)>) -> Row {
    let (mut row, mut exits) = ([0; 4], [0; 4]);
    for (n, (exit, state)) in moves.enumerate() {
        (row[n], exits[n]) = (state, exit.0);
        exits[3] = n as u8 + 1;
    }
    row[3] = u32::from_le_bytes(exits);
    row
}

/// The state after the first move of a search.
fn first_state(blank: usize, step: Move) -> u32 {
    (blank * 4 + step as usize) as u32
}

impl Automaton {
    /// Forbids only the move that undoes the last, which keeps every optimal solution.
    pub(crate) fn plain(size: Size) -> Self {
        let row = |state: usize| {
            let last = Move::ALL[state % 4];
            size.neighbour(state / 4, last).map_or([0; 4], |blank| {
                let onward = size.neighbours(blank).filter(|it| it.0 != last.reverse());
                pack(onward.map(|(step, cell)| (Exit::new(step, cell), first_state(blank, step))))
            })
        };
        Self::new(size, Rows((0..4 * size.cells()).map(row).collect()))
    }

    /// Works out the rows for strings of up to `depth` moves, on the current rayon pool, unless
    /// it is cancelled.
    pub(crate) fn build(size: Size, depth: u32, cancel: &Cancel) -> Option<Rows> {
        let builder = (pruning::Automaton::builder().depth(depth.max(2))).cancel(cancel);
        match size.cells() {
            ..=25 => Rows::build::<1>(size, &builder),
            26..=42 => Rows::build::<2>(size, &builder),
            _ => Rows::build::<4>(size, &builder),
        }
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
                exits[step as usize] = Some((Exit::new(step, cell), first_state(blank, step)));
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

    /// Stored checkpoints rest on these very automata.
    #[test]
    fn its_rows_are_those_of_release_0_1_0() {
        for (width, height, depth, checksum) in [
            (2, 3, 30, 0xa14f_e975),
            (3, 3, 12, 0xdb72_de8e),
            (7, 3, 12, 0x2e2c_706f),
            (4, 4, 12, 0x1206_bf80),
            (5, 5, 10, 0x993d_089d),
            (12, 2, 15, 0xd204_e8c2),
        ] {
            let size = Size::new(width, height).unwrap();
            let mut rows = Automaton::build(size, depth, &Cancel::new()).unwrap();
            // That release gave an exit's cell five bits.
            for row in &mut rows.0 {
                let mut bytes = row[3].to_le_bytes();
                for exit in &mut bytes[..3] {
                    *exit = (Exit(*exit).step() as u8) << 5 | Exit(*exit).cell() as u8;
                }
                row[3] = u32::from_le_bytes(bytes);
            }
            assert_eq!(crc32fast::hash(rows.as_ref()), checksum, "{size}");
        }
    }

    #[test]
    fn it_reaches_every_board_of_a_small_puzzle() {
        let counts = strings(Size::new(3, 2).unwrap(), 12, 21, 12);
        assert_eq!(1 + counts.iter().map(|count| count.1).sum::<usize>(), 360);
    }
}
