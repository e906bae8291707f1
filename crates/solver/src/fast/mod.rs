//! Short solutions without a proof, for any solvable board.
//!
//! A beam search solves boards up to about 13x13 outright. Where it stalls, one line is solved by
//! construction and it tries again on the rest, so there is always a solution. Larger boards are
//! first swept, window by window, until every tile is near its home.

mod beam;
mod peel;
#[cfg(test)]
mod tests;
mod tray;
mod window;

use std::ops::Range;

use deepen_board::{Board, Moves};
use deepen_search::{Budget, Meter};

use self::{
    beam::Beam,
    peel::Peeler,
    tray::{Area, Tray},
    window::{Terms, Window},
};
use crate::Metric;

/// About how many states to score. Counting states, not time, makes the answer repeatable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effort(pub(crate) u64);

impl Effort {
    /// A few milliseconds.
    pub(crate) const QUICK: Self = Self(100_000);
    /// Under a second, or a few seconds on the largest boards.
    pub(crate) const FULL: Self = Self(16_000_000);
}

/// A beam narrower than this does no better than construction.
const NARROWEST: usize = 4;
/// About the memory for each state of a beam's width: two windows, and its share of the paths.
const BYTES_PER_STATE: usize = 4 << 10;
/// Up to this distance, the disorder is more likely one trail to follow than an area to sweep.
const TRAIL: usize = 400;
/// How often the window may follow the blank between two lines that are peeled.
const SEARCHES_PER_LINE: usize = 4;
/// The cells in each window of a sweep, the distance between windows, and the moves in each.
const SWEEP_CELLS: usize = 64;
const SWEEP_PITCH: usize = 4;
const SWEEP_DEPTH: usize = 32;

/// Some solution of `board`, which must be able to reach `goal`, and the states scored.
///
/// When `budget` runs out, the rest is done by construction, at about 30 million moves a second.
pub(crate) fn solve(
    board: &Board,
    goal: &Board,
    metric: Metric,
    effort: Effort,
    budget: &Budget,
) -> (Moves, u64) {
    let tray = Tray::new(board, goal);
    // The largest boards need more for any beam at all, but their coarse states are cheap.
    let work = effort
        .0
        .saturating_mul(1 + tray.size.cells().isqrt() as u64 / 25);
    let mut planner = Planner {
        peeler: Peeler::new(&tray),
        tray,
        metric,
        work,
        budget,
        meter: budget.meter(),
    };
    planner.sweep_while_far();
    planner.search_around_blank(planner.tray.distance().min(TRAIL));
    while planner.peel() {
        planner.search_around_blank(SEARCHES_PER_LINE);
    }
    (planner.tray.into_moves(), planner.meter.nodes())
}

struct Planner<'a> {
    tray: Tray,
    peeler: Peeler,
    metric: Metric,
    /// The states to score in all.
    work: u64,
    budget: &'a Budget,
    meter: Meter<'a>,
}

impl Planner<'_> {
    /// The widest beam that the work left pays for all the way to the goal, if it is worth having.
    fn beam(&self, terms: Terms, depth: usize) -> Option<Beam> {
        let (cells, left) = (self.tray.size.cells(), &self.peeler.area);
        // Solutions take 1.3 to 2.5 times the Manhattan distance, a state has two or three
        // children, and beyond one window the search stalls about once a line.
        let children = match self.tray.distance() {
            distance if left.len() <= Window::CELLS => 4 * distance + 100,
            distance => {
                7 * distance
                    + 20 * left.len().min(4 * distance)
                    + 100 * (left.rows.len() + left.columns.len())
            }
        };
        let affordable = self.work.saturating_sub(self.meter.nodes()) as usize / children;
        // Beyond this, a wider beam no longer shortens the solutions of small boards.
        let useful = 2 << (cells * 3 / 4).min(15);
        let width = affordable
            .min(useful)
            .min(self.budget.max_memory() / BYTES_PER_STATE);
        let beam = Beam {
            metric: self.metric,
            terms,
            width,
            depth,
        };
        (width >= NARROWEST && !self.tray.size.is_line() && self.budget.check().is_ok())
            .then_some(beam)
    }

    /// Searches the cells around the blank. If the blank heads out of them, what lies beyond may
    /// call for other moves, so the search starts again around it, up to `most` times.
    fn search_around_blank(&mut self, most: usize) {
        for _ in 0..most {
            let Some(beam) = self.beam(Terms::Fine, usize::MAX) else {
                break;
            };
            let area = self
                .peeler
                .area
                .around(self.tray.blank_spot(), Window::CELLS);
            let moves = beam.search(&self.tray, &area, &mut self.meter);
            let is_straying = |step| {
                self.tray.step(step);
                let spot = self.tray.blank_spot();
                let near = self.peeler.area.around(spot, 5 * 5);
                near != area.around(spot, 5 * 5)
            };
            if !moves.into_iter().any(is_straying) {
                break;
            }
        }
    }

    /// Peels up to the first line that needs a move. Returns `false` once the board is solved.
    fn peel(&mut self) -> bool {
        let before = self.tray.moves().len();
        while self.peeler.peel(&mut self.tray) {
            if self.tray.moves().len() != before {
                return true;
            }
        }
        false
    }

    /// Left to itself the blank polishes one neighbourhood, whose tiles mostly belong elsewhere.
    /// Sweeps move every tile a little instead, and go on while they beat construction.
    fn sweep_while_far(&mut self) {
        for round in 0.. {
            let (area, distance) = (self.tray.disorder(), self.tray.distance());
            let terms = if distance > 3 * area.len() {
                Terms::Coarse
            } else {
                Terms::Fine
            };
            let is_far = area.len() > Window::CELLS
                && distance
                    > if round == 0 {
                        TRAIL
                    } else {
                        TRAIL.min(area.len() / 4)
                    };
            let Some(beam) = self.beam(terms, SWEEP_DEPTH).filter(|_| is_far) else {
                break;
            };
            let before = self.tray.clone();
            self.sweep(&area, beam, round);
            let cost = self.tray.moves().len().saturating_sub(before.moves().len());
            if 16 * distance.saturating_sub(self.tray.distance()) <= cost {
                self.tray = before;
                break;
            }
        }
    }

    /// Visits windows all over `area`, to and fro. Each round sets them a little differently.
    fn sweep(&mut self, area: &Area, beam: Beam, round: usize) {
        let centres = |range: &Range<usize>, offset: usize, from: usize| {
            let offset = offset % SWEEP_PITCH.min(range.len());
            let mut centres: Vec<_> = range.clone().skip(offset).step_by(SWEEP_PITCH).collect();
            if 2 * from > range.start + range.end {
                centres.reverse();
            }
            centres
        };
        for row in centres(&area.rows, 3 * round, self.tray.blank_spot().0) {
            for column in centres(&area.columns, round, self.tray.blank_spot().1) {
                let window = area.around((row, column), SWEEP_CELLS);
                if !self.tray.is_solved(&window) {
                    let (row, column) = window.nearest(self.tray.blank_spot());
                    let entrance = self.tray.size.cell(row, column);
                    self.peeler.route(&mut self.tray, entrance);
                    let moves = beam.search(&self.tray, &window, &mut self.meter);
                    moves.into_iter().for_each(|step| self.tray.step(step));
                }
            }
        }
    }
}
