//! The stages of a solve, and the share of the work that each gets.

use std::ops::Range;

use deepen_board::{Board, Moves};
use deepen_search::{Budget, Meter};

use super::Effort;
use super::beam::Beam;
use super::construction::LineSolver;
use super::retrace::{is_lightly_scrambled, retrace};
use super::window::{Scoring, Window};
use super::working_board::{Area, WorkingBoard};
use crate::types::Metric;

/// How often the window may follow the blank before any line is solved by construction.
const MOST_SEARCHES: usize = 400;
/// How often the window may follow the blank between two lines that are solved by construction.
const SEARCHES_PER_LINE: usize = 4;
/// The cells in each window of a sweep, the distance between windows, and the moves in each.
const SWEEP_CELLS: usize = 64;
const SWEEP_PITCH: usize = 4;
const SWEEP_DEPTH: usize = 32;

/// Some solution of `board`, which must be able to reach `goal`, and the states scored.
///
/// When `budget` runs out, the rest is done by construction.
pub(super) fn solve(
    board: &Board,
    goal: &Board,
    metric: Metric,
    effort: Effort,
    budget: &Budget,
) -> (Moves, u64) {
    let working = WorkingBoard::new(board, goal);
    let mut planner = Planner {
        lines: LineSolver::new(&working),
        working,
        metric,
        work: effort.0,
        budget,
        meter: budget.meter(),
    };
    planner.approach();
    planner.retrace();
    while planner.solve_line() {
        planner.search_around_blank(SEARCHES_PER_LINE);
    }
    (planner.working.into_moves(), planner.meter.nodes())
}

struct Planner<'a> {
    working: WorkingBoard,
    lines: LineSolver,
    metric: Metric,
    /// The states to score in all.
    work: u64,
    budget: &'a Budget,
    meter: Meter<'a>,
}

impl Planner<'_> {
    /// Searches until the board is solved or only a trail is left, if it gets that far.
    fn approach(&mut self) {
        // Slides see so far that one search of a whole board beats following its trail.
        let is_in_sight =
            self.metric == Metric::MultiTile && self.working.size.cells() <= Window::CELLS;
        self.sweep_while_far();
        if !is_lightly_scrambled(&self.working) || is_in_sight {
            self.search_around_blank(self.working.distance().min(MOST_SEARCHES));
        }
    }

    fn retrace(&mut self) {
        if is_lightly_scrambled(&self.working) && self.budget.check().is_ok() {
            let work = self
                .work
                .saturating_sub(self.meter.nodes())
                .max(self.work / 4);
            let widest = self.widest();
            let moves = retrace(&self.working, self.metric, work, widest, &mut self.meter);
            moves.into_iter().for_each(|step| self.working.step(step));
        }
    }

    /// The widest beam that fits the memory limit.
    fn widest(&self) -> usize {
        Beam::widest(self.metric, &self.lines.area, self.budget.max_memory())
    }

    /// The widest beam that the work left pays for all the way to the goal, if it is worth having.
    fn beam(&self, scoring: Scoring, depth: usize) -> Option<Beam> {
        let (cells, left) = (self.working.size.cells(), &self.lines.area);
        // Solutions take 1.3 to 2.5 times the Manhattan distance, a state has two or three
        // children, and beyond one window the search stalls about once a line.
        let children = match self.working.distance() {
            distance if left.len() <= Window::CELLS => 4 * distance + 100,
            distance => {
                7 * distance
                    + 20 * left.len().min(4 * distance)
                    + 100 * (left.rows.len() + left.columns.len())
            }
        };
        let affordable = self.work.saturating_sub(self.meter.nodes()) as usize / children;
        // Beyond this, a wider beam no longer shortens the solutions of small boards.
        let useful = 2 << (cells * 3 / 4).min(24);
        let width = affordable.min(useful).min(self.widest());
        let beam = Beam {
            metric: self.metric,
            scoring,
            width,
            depth,
        };
        (width >= Beam::NARROWEST && !self.working.size.is_line() && self.budget.check().is_ok())
            .then_some(beam)
    }

    /// Searches the cells around the blank, and again if it heads out of them, up to `most` times.
    fn search_around_blank(&mut self, most: usize) {
        for _ in 0..most {
            let Some(beam) = self.beam(Scoring::Full, usize::MAX) else {
                break;
            };
            let area = self
                .lines
                .area
                .around(self.working.blank_position(), Window::CELLS);
            let moves = beam.search(&self.working, &area, &mut self.meter);
            if self.working.play_within(&moves, &area, &self.lines.area) {
                break;
            }
        }
    }

    /// Solves lines up to the first that needs a move. Returns `false` once the board is solved.
    fn solve_line(&mut self) -> bool {
        let before = self.working.moves().len();
        while self.lines.solve_line(&mut self.working) {
            if self.working.moves().len() != before {
                return true;
            }
        }
        false
    }

    /// A search that follows the blank stays in one part of the board, whose tiles mostly belong
    /// elsewhere.
    /// Sweeps move every tile a little instead, and go on while they beat construction.
    fn sweep_while_far(&mut self) {
        for round in 0.. {
            let (area, distance) = (self.working.unsolved_area(), self.working.distance());
            let scoring = if distance > 3 * area.len() {
                Scoring::Distances
            } else {
                Scoring::Full
            };
            let is_far = area.len() > Window::CELLS && 2 * distance > 5 * area.len();
            let Some(beam) = self.beam(scoring, SWEEP_DEPTH).filter(|_| is_far) else {
                break;
            };
            let before = self.working.clone();
            self.sweep(&area, beam, round);
            let cost = self
                .working
                .moves()
                .len()
                .saturating_sub(before.moves().len());
            if 16 * distance.saturating_sub(self.working.distance()) <= cost {
                self.working = before;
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
        for row in centres(&area.rows, 3 * round, self.working.blank_position().0) {
            for column in centres(&area.columns, round, self.working.blank_position().1) {
                let window = area.around((row, column), SWEEP_CELLS);
                if !self.working.is_solved(&window) {
                    let (row, column) = window.nearest(self.working.blank_position());
                    let entrance = self.working.size.cell(row, column);
                    self.lines.route(&mut self.working, entrance);
                    let moves = beam.search(&self.working, &window, &mut self.meter);
                    moves.into_iter().for_each(|step| self.working.step(step));
                }
            }
        }
    }
}
