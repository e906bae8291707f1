//! A bound on slides that needs no table.
//!
//! However long a slide is, it takes at most one tile across the border between two given columns,
//! and only a slide within a row takes any. So there are at least as many such slides as tiles that
//! must cross the busiest border; likewise between rows. The two kinds come in turn.

use deepen_board::{Board, Form, Size, Slide, Unpacked};
use deepen_search::{Estimate, Heuristic};

use super::slides::{Slides, axis, offset};

/// The borders watched on each axis: all of them, or those nearest the blank's goal.
const BORDERS: usize = 16;

/// For each axis and watched border, the tiles that have yet to cross it.
type Traffic = [[i16; BORDERS]; 2];

/// The heuristic for one goal. After a slide it counts on the next being along the other axis.
#[derive(Clone, Debug)]
pub(crate) struct Crossings {
    size: Size,
    /// For each cell, its column and row, counted from the first watched border.
    places: Vec<[i8; 2]>,
    /// The same for each tile's goal cell.
    homes: Vec<[i8; 2]>,
}

impl Crossings {
    pub(crate) fn new(goal: &Board) -> Self {
        let size = goal.size();
        let first = |blank: usize, length: usize| {
            blank
                .saturating_sub(BORDERS / 2)
                .min(length.saturating_sub(BORDERS + 1)) as i8
        };
        let left = first(size.column(goal.blank()), size.width());
        let top = first(size.row(goal.blank()), size.height());
        let place = |cell| [size.column(cell) as i8 - left, size.row(cell) as i8 - top];
        let places = (0..size.cells()).map(place).collect();
        Self {
            size,
            places,
            homes: goal.positions().into_iter().map(place).collect(),
        }
    }
}

/// The fewest slides that clear `traffic` if the first is along `next`.
#[inline]
fn slides(traffic: &Traffic, next: usize) -> u32 {
    let busiest = |axis: usize| traffic[axis].into_iter().fold(0, i16::max) as u32;
    (2 * busiest(next))
        .saturating_sub(1)
        .max(2 * busiest(1 - next))
}

impl Heuristic<Slides> for Crossings {
    type Memo = Traffic;

    fn evaluate(&self, state: &Unpacked) -> Estimate<u32, Traffic> {
        let mut memo = [[0; BORDERS]; 2];
        for cell in (0..self.size.cells()).filter(|&cell| cell != state.blank()) {
            let (place, home) = (self.places[cell], self.homes[usize::from(state.tile(cell))]);
            for (axis, borders) in memo.iter_mut().enumerate() {
                let [a, b] =
                    [place[axis], home[axis]].map(|at| at.clamp(0, BORDERS as i8) as usize);
                borders[a.min(b)..a.max(b)]
                    .iter_mut()
                    .for_each(|tiles| *tiles += 1);
            }
        }
        Estimate {
            cost: slides(&memo, 0).min(slides(&memo, 1)),
            memo,
        }
    }

    #[inline]
    fn update(
        &self,
        parent: &Estimate<u32, Traffic>,
        state: &Unpacked,
        slide: &Slide,
    ) -> Option<Estimate<u32, Traffic>> {
        let (axis, offset) = (axis(slide.direction), offset(self.size, slide.direction));
        let (mut memo, mut to) = (parent.memo, state.blank());
        for _ in 0..slide.tiles {
            let from = to.wrapping_add_signed(offset);
            let border = self.places[from.min(to)][axis];
            let is_home_before = self.homes[usize::from(state.tile(from))][axis] <= border;
            if let Some(tiles) = memo[axis].get_mut(border as usize) {
                *tiles += if is_home_before == (to < from) { -1 } else { 1 };
            }
            to = from;
        }
        Some(Estimate {
            cost: slides(&memo, 1 - axis),
            memo,
        })
    }
}
