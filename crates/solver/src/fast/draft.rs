//! A solution in the making, into which detours are spliced.

use deepen_board::{Board, Move, Moves};

use super::peel::Peeler;
use super::tray::{Tray, push_or_cancel};

/// A cell between the blank and the nearest stray tile weighs as much as this many moves of tiles.
const REMOTENESS: usize = 4;
/// Of many stray tiles, about this many are followed.
const SAMPLE: usize = 24;

/// Legal moves from a board that bring the blank home, but may leave some tiles astray.
pub(super) struct Draft<'a> {
    board: &'a Board,
    goal: &'a Board,
    pub(super) moves: Moves,
    /// The board, with the goal as it would be before the moves. Its misplaced tiles are the strays.
    pub(super) strays: Tray,
    /// Their number.
    pub(super) astray: usize,
}

/// A place for a detour: some way into a draft, and from there some way aside.
pub(super) struct Site {
    point: usize,
    aside: Moves,
    /// A solution of this puzzle, spliced in here, would complete the draft.
    pub(super) board: Board,
    pub(super) goal: Board,
}

impl<'a> Draft<'a> {
    pub(super) fn new(board: &'a Board, goal: &'a Board, moves: Moves) -> Self {
        let strays = Tray::new(board, &play(goal, &moves.reversed()));
        let astray = strays.misplaced().count();
        Self {
            board,
            goal,
            moves,
            strays,
            astray,
        }
    }

    /// About how many states could be scored in the time that it takes to splice in a detour.
    pub(super) fn work(&self) -> usize {
        self.moves.len() + self.board.size().cells() / 2
    }

    /// The same with a detour, which must bring the blank back to where it was.
    pub(super) fn spliced(&self, site: &Site, detour: &[Move]) -> Self {
        let (before, after) = self.moves.split_at(site.point);
        let mut moves = before.to_vec();
        for &step in [&site.aside, detour, &site.aside.reversed(), after]
            .into_iter()
            .flatten()
        {
            push_or_cancel(&mut moves, step);
        }
        Self::new(self.board, self.goal, moves.into())
    }

    /// A good place to mend the strays in these cells. Each `variation` looks further afield.
    pub(super) fn site(&self, cells: &[usize], variation: usize) -> Site {
        let (point, stray) = self.best_point(cells, variation);
        let (before, after) = self.moves.split_at(point);
        let (board, goal) = (
            play(self.board, before),
            play(self.goal, &Moves::from(after).reversed()),
        );
        let mut scout = Tray::new(&board, &board);
        Peeler::new(&scout).route(&mut scout, stray);
        let aside = Moves::from(scout.moves().split_last().map_or(&[][..], |(_, rest)| rest));
        Site {
            point,
            board: play(&board, &aside),
            goal: play(&goal, &aside),
            aside,
        }
    }

    /// Follows some strays, and the cells where they should be, through all the moves. Returns the
    /// point where they are nearest those cells and the blank, and where the nearest of them is then.
    fn best_point(&self, cells: &[usize], variation: usize) -> (usize, usize) {
        let size = self.board.size();
        let spot = |cell| [size.row(cell) as u8, size.column(cell) as u8];
        let apart = |a: [u8; 2], b: [u8; 2]| usize::from(a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]));
        let sample = cells.iter().step_by(1 + cells.len() / SAMPLE);
        let mut pairs: Vec<_> = sample
            .map(|&cell| [spot(cell), spot(self.strays.home(cell))])
            .collect();
        let mut steps = self.moves.iter();
        let trail = std::iter::successors(Some(self.board.blank()), |&cell| {
            size.neighbour(cell, *steps.next()?)
        });
        let mut last = spot(self.board.blank());
        let judge = |(point, blank): (usize, [u8; 2])| {
            let ends = pairs.as_flattened_mut().iter_mut();
            ends.filter(|end| **end == blank)
                .for_each(|end| *end = last);
            last = blank;
            let distance: usize = pairs.iter().map(|&[at, home]| apart(at, home)).sum();
            let nearest = pairs
                .iter()
                .map(|pair| pair[0])
                .min_by_key(|&at| apart(at, blank));
            let nearest = nearest.unwrap_or(blank);
            let jitter = point * 31 % (1 + 4 * variation);
            (
                distance + REMOTENESS * apart(nearest, blank) + jitter,
                point,
                nearest,
            )
        };
        let (_, point, [row, column]) = trail
            .map(spot)
            .enumerate()
            .map(judge)
            .min()
            .unwrap_or_default();
        (point, size.cell(row.into(), column.into()))
    }
}

fn play(board: &Board, moves: &[Move]) -> Board {
    board.replay(moves).expect("a draft is legal")
}
