//! The puzzle in the multi-tile metric, as a search problem.

use std::hint::select_unpredictable;

use deepen_board::{Board, Form, Move, Size, Slide, Unpacked};
use deepen_search::Problem;

/// Slides of any length towards one goal.
///
/// Two slides in a row along one line make one slide or none, so a shortest solution takes rows
/// and columns in turn. That is the only pruning, and it keeps every optimal solution.
#[derive(Clone, Debug)]
pub(crate) struct Slides {
    size: Size,
    goal: Unpacked,
}

impl Slides {
    pub(crate) fn new(goal: &Board) -> Self {
        Self {
            size: goal.size(),
            goal: goal.into(),
        }
    }

    #[inline]
    fn play(&self, state: &mut Unpacked, direction: Move, tiles: usize) {
        let offset = offset(self.size, direction);
        for _ in 0..tiles {
            state.slide(state.blank().wrapping_add_signed(offset));
        }
    }
}

/// What a step adds to the blank's cell.
#[inline]
pub(super) fn offset(size: Size, step: Move) -> isize {
    let width = size.width() as isize;
    [-width, -1, 1, width][step as usize]
}

/// 0 for a move within a row, and 1 within a column.
#[inline]
pub(super) fn axis(step: Move) -> usize {
    usize::from(!step.is_horizontal())
}

/// The slides from the cell `at` to each other cell of a line, whose directions are given.
#[inline]
fn along_line(at: usize, length: usize, [back, forth]: [Move; 2]) -> impl Iterator<Item = Slide> {
    (0..length - 1).map(move |other| {
        let (direction, tiles) = select_unpredictable(
            other < at,
            (back, at.wrapping_sub(other)),
            (forth, (other + 1).wrapping_sub(at)),
        );
        Slide { direction, tiles }
    })
}

impl Problem for Slides {
    type State = Unpacked;
    type Move = Slide;
    type Cost = u32;
    type Undo = ();

    #[inline]
    fn moves(&self, state: &Unpacked, last: Option<&Slide>) -> impl Iterator<Item = Slide> {
        let (size, blank) = (self.size, state.blank());
        let reach = |along, length| {
            if last.is_some_and(|last| axis(last.direction) == along) {
                1
            } else {
                length
            }
        };
        along_line(
            size.row(blank),
            reach(1, size.height()),
            [Move::Up, Move::Down],
        )
        .chain(along_line(
            size.column(blank),
            reach(0, size.width()),
            [Move::Left, Move::Right],
        ))
    }

    #[inline]
    fn make(&self, state: &mut Unpacked, slide: &Slide) {
        self.play(state, slide.direction, slide.tiles);
    }

    #[inline]
    fn unmake(&self, state: &mut Unpacked, slide: &Slide, (): ()) {
        self.play(state, slide.direction.reverse(), slide.tiles);
    }

    #[inline]
    fn is_goal(&self, state: &Unpacked) -> bool {
        *state == self.goal
    }

    fn heap_bytes(&self, _: &Unpacked) -> usize {
        self.size.cells() * size_of::<deepen_board::Tile>()
    }
}
