//! Undoing a light scramble: the misplaced tiles then lie along the path that the blank took,
//! called the trail here, and the blank can follow it back.
//!
//! Where the trail crosses itself, a search that sees only its surroundings may cut off a loop. As
//! in Hierholzer's construction of an Euler tour, each loop that is left over is spliced in
//! afterwards, where the blank passes it. What remains after that are exchanges of two tiles, which
//! are undone in pairs by a double swap.

use std::cmp::Reverse;

use deepen_board::{Board, Moves};
use deepen_search::Meter;

use super::beam::Beam;
use super::construction::LineSolver;
use super::double_swap;
use super::partial::{InsertionPoint, PartialSolution};
use super::window::{Scoring, Window};
use super::working_board::{Area, WorkingBoard};
use crate::types::Metric;

/// On smaller boards, one search of the whole board does better.
const FEWEST_CELLS: usize = 50;
/// The mean distance of the misplaced tiles up to which the disorder counts as a trail.
const MEAN_DISTANCE: usize = 4;
/// Tries go wrong in different places, so several with a narrow beam beat one with a wide beam.
const TRIES: usize = 12;
const WIDEST: usize = 500;
/// Another try gains a few percent, which is worth no more states than this.
const TRIES_WORK: u64 = 16_000_000;
/// A detour is kept if it takes fewer than this many moves for each tile that it brings home.
const MOVES_PER_GAIN: usize = 12;
/// How often a search, or the repair of one cycle, may fail; and how often before a double
/// swap is tried.
const FAILURES: usize = 5;
const DOUBLE_SWAP_AFTER: usize = 2;
/// The cells of the window for each try at a cycle. In a small one the blank cannot wander off, and
/// so finds sequences whose score gets worse before it gets better.
const WINDOWS: [usize; 3] = [Window::CELLS, 25, 49];

/// Whether the board looks lightly scrambled: its misplaced tiles are near home.
pub(super) fn is_lightly_scrambled(working: &WorkingBoard) -> bool {
    let size = working.size;
    size.shorter_side() >= 3
        && size.cells() >= FEWEST_CELLS
        && working.distance() <= MEAN_DISTANCE * working.misplaced().count()
}

/// Moves that nearly always solve `working`, found in about `work` states and with a beam of at most
/// `widest`. There are none if that is too little to be of use.
pub(super) fn retrace(
    working: &WorkingBoard,
    metric: Metric,
    work: u64,
    widest: usize,
    meter: &mut Meter<'_>,
) -> Moves {
    // How far to look ahead, and what a few tries take for each unit of width and of distance.
    let (depth, states) = match metric {
        Metric::SingleTile => (80, 150),
        Metric::MultiTile => (30, 450),
    };
    let ((board, goal), distance) = (working.boards(), working.distance());
    let width = (work as usize / (states * (distance + 20))).min(widest.min(WIDEST));
    let start = meter.nodes();
    let mut best: Option<(usize, u32, Moves)> = None;
    for number in (0..TRIES).take_while(|_| width > 0) {
        let beam = Beam {
            metric,
            scoring: Scoring::Full,
            width: (width + width * number / 16).max(2 * Beam::NARROWEST),
            depth: depth + depth * (number / 2) / 8,
        };
        // A try that is left unfinished is of little use, so it may take more than its share.
        let mut retracer = Retracer {
            beam,
            until: start + 2 * work,
            meter,
        };
        let (unsolved, moves) = retracer.run(&board, &goal, number % 2 == 1);
        let tried = (unsolved, metric.length(&moves), moves);
        let shortest = best.take().into_iter().fold(tried, Ord::min);
        let best = best.insert(shortest);
        let is_optimal = metric == Metric::SingleTile && (best.0, best.2.len()) == (0, distance);
        let spent = meter.nodes() - start;
        if is_optimal
            || spent + spent / (number as u64 + 1) > work.min(TRIES_WORK)
            || meter.tick(0).is_err()
        {
            break;
        }
    }
    best.map(|(_, _, moves)| moves).unwrap_or_default()
}

/// One try, with one beam.
struct Retracer<'a, 'm> {
    beam: Beam,
    /// The reading of the meter at which it gives up.
    until: u64,
    meter: &'a mut Meter<'m>,
}

impl Retracer<'_, '_> {
    /// Follows the trail from either end. Returns the distance that is left, and the moves.
    fn run(&mut self, board: &Board, goal: &Board, backwards: bool) -> (usize, Moves) {
        let (from, to) = if backwards {
            (goal, board)
        } else {
            (board, goal)
        };
        let partial = self.partial(from, to);
        let PartialSolution {
            unsolved, moves, ..
        } = partial;
        (unsolved, if backwards { moves.reversed() } else { moves })
    }

    /// Moves that leave as few tiles unsolved as they can, which is usually none. Those tiles fall
    /// into cycles, and a loop of the trail is a long one.
    fn partial<'b>(&mut self, board: &'b Board, goal: &'b Board) -> PartialSolution<'b> {
        let mut partial =
            PartialSolution::new(board, goal, self.follow(board, goal, Window::CELLS));
        let mut failures = vec![0; board.size().cells()];
        while self.has_work(partial.work()) {
            let tries =
                |cycle: &[usize]| cycle.iter().map(|&cell| failures[cell]).min().unwrap_or(0);
            let cycles = partial.residual.cycles().into_iter();
            let cycle = cycles.min_by_key(|cycle| (tries(cycle), Reverse(cycle.len())));
            let Some(cycle) = cycle.filter(|cycle| tries(cycle) < FAILURES) else {
                break;
            };
            let variation = tries(&cycle);
            let insertion = partial.insertion(&cycle, variation);
            let is_odd = cycle.len().is_multiple_of(2);
            let mut better = self.repair(&partial, &insertion, variation);
            if better.is_none() && is_odd && variation >= DOUBLE_SWAP_AFTER {
                let swapped = self
                    .double_swap(&insertion)
                    .map(|detour| partial.spliced(&insertion, &detour));
                better = swapped.filter(|swapped| swapped.unsolved < partial.unsolved);
            }
            match better {
                Some(better) => partial = better,
                None => cycle.iter().for_each(|&cell| failures[cell] += 1),
            }
        }
        partial
    }

    /// The partial solution with a detour inserted, if that solves enough tiles for its length.
    fn repair<'b>(
        &mut self,
        partial: &PartialSolution<'b>,
        insertion: &InsertionPoint,
        variation: usize,
    ) -> Option<PartialSolution<'b>> {
        let window = WINDOWS[variation % WINDOWS.len()];
        let next = partial.spliced(
            insertion,
            &self.follow(&insertion.board, &insertion.goal, window),
        );
        let gain = partial.unsolved.saturating_sub(next.unsolved);
        (gain > 0 && next.moves.len() < partial.moves.len() + MOVES_PER_GAIN * gain).then_some(next)
    }

    /// A double swap with the nearest odd cycle elsewhere, with both its ends repaired as far as may be.
    fn double_swap(&mut self, insertion: &InsertionPoint) -> Option<Moves> {
        let (size, here) = (insertion.board.size(), insertion.board.blank());
        let there = double_swap::far_end(&WorkingBoard::new(&insertion.board, &insertion.goal))?;
        let mut partial = PartialSolution::new(
            &insertion.board,
            &insertion.goal,
            double_swap::between(size, here, there).into(),
        );
        for variation in 1..=FAILURES {
            for end in [here, there] {
                let is_near = |&cell: &usize| size.distance(cell, end) < double_swap::SHORTEST;
                let cells: Vec<_> = partial.residual.misplaced().filter(is_near).collect();
                if !cells.is_empty() && self.has_work(partial.work()) {
                    let insertion = partial.insertion(&cells, variation - 1);
                    partial = self
                        .repair(&partial, &insertion, variation)
                        .unwrap_or(partial);
                }
            }
        }
        Some(partial.moves)
    }

    fn has_work(&mut self, spent: usize) -> bool {
        self.meter.tick(spent as u64).is_ok() && self.meter.nodes() < self.until
    }

    /// Follows the trail from the blank as far as it leads, and then takes the blank home.
    fn follow(&mut self, board: &Board, goal: &Board, cells: usize) -> Moves {
        let mut working = WorkingBoard::new(board, goal);
        let whole = Area::whole(working.size);
        let (mut least, mut failures) = (usize::MAX, 0);
        while failures < FAILURES {
            let window = whole.around(working.blank_position(), cells);
            let mut moves = self.beam.search(&working, &window, self.meter);
            // The last moves before the search's horizon are made blindly.
            if 4 * self.beam.metric.length(&moves) as usize > 3 * self.beam.depth {
                moves.truncate(moves.len() / 2);
            }
            if cells < Window::CELLS {
                moves.into_iter().for_each(|step| working.step(step));
                break;
            }
            working.play_within(&moves, &window, &whole);
            if moves.is_empty() || !self.has_work(0) {
                break;
            }
            let distance = working.distance();
            failures = if distance < least { 0 } else { failures + 1 };
            least = least.min(distance);
        }
        let home = working.blank_home;
        LineSolver::new(&working).route(&mut working, home);
        working.into_moves()
    }
}
