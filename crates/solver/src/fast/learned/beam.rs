//! Runs a beam search for an [`Estimator`], as wide as the work left allows.

use deepen_board::Move;
use deepen_search::Meter;

use super::levels::{bytes_per_state, start};
use super::{Estimator, MOVE, homes};
use crate::fast::working_board::WorkingBoard;

/// The search gives up after this many levels without a better score.
const PATIENCE: usize = 50;
/// The children of a state, on average.
const CHILDREN: f64 = 2.4;
/// This near the goal the estimate is so good that a part of the greatest width is enough.
const EASY_SCORE: i32 = 20 * MOVE;
const EASY_WIDTH_DIVISOR: usize = 8;
/// The beam never narrows to less than this.
const NARROWEST: usize = 64;

/// The moves that solve `working`, unless the search stalls or `meter` stops it.
///
/// Before each level, `work_left` is told the states scored so far, and says how many more there
/// may be. The width follows from that, within `memory` bytes.
pub(in crate::fast) fn search(
    estimator: &Estimator,
    working: &WorkingBoard,
    memory: usize,
    work_left: &dyn Fn(u64) -> u64,
    meter: &mut Meter<'_>,
) -> Option<Vec<Move>> {
    let mut beam = start(estimator, working.blank_home);
    beam.restart(&homes(working));
    // The estimator's tables take at most half of the memory of all the threads that share them.
    let spare = memory - (Estimator::bytes(working.size) as usize).min(memory / 2);
    let widest = spare / bytes_per_state(working.size, 2 * working.distance());
    let (first, mut narrowest) = (meter.nodes(), NARROWEST);
    let (mut least, mut stalled) = (i32::MAX, 0);
    while stalled < PATIENCE {
        if let Some(moves) = beam.solution() {
            return Some(moves);
        }
        let score = beam.least_score();
        stalled = if score < least { 0 } else { stalled + 1 };
        least = least.min(score);
        let mut width = 0;
        if score >= EASY_SCORE {
            let levels = f64::from(score - EASY_SCORE / 2) / f64::from(MOVE);
            let work = work_left(meter.nodes() - first) as f64;
            width = widest.min((work / CHILDREN / levels) as usize);
            narrowest = narrowest.max(width / EASY_WIDTH_DIVISOR);
        }
        if !beam.advance(width.max(narrowest), meter) {
            break;
        }
    }
    None
}
