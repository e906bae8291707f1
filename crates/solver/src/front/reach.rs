//! Whether a proof can still end within its timeout.

use std::time::Duration;

use deepen_search::Stage;

use super::request::Request;
use crate::types::{Engine, Metric, Progress};

/// Up to this many cells a proof is never given up: its tables take a moment and make it quick.
const ALWAYS_IN_REACH: usize = 16;
/// A proof is judged once its next pass is this part of its timeout. So an easy one pays nothing for
/// it, and a hopeless one has not yet bought tables, which it does when passes take as long as they.
const JUDGED_FROM: f64 = 0.003;
/// The optimum is taken to lie this part of the way from the lower bound to a known solution.
const LIKELY_OPTIMUM: f64 = 0.75;
/// The most that better tables are taken to speed a proof up.
const MOST_GAIN: f64 = 3000.0;

/// Whether the proof may be given up early. That is not for a search whose engine, depth or node
/// limit the caller chose, or whose work a checkpoint keeps.
pub(super) fn may_give_up(request: &Request<'_>) -> bool {
    #[cfg(feature = "checkpoint")]
    if request.sharing.session.is_some() {
        return false;
    }
    let options = request.options;
    options.best_effort
        && request.limits.timeout.is_some()
        && request.limits.max_nodes.is_none()
        && request.board.size().cells() > ALWAYS_IN_REACH
        && options.engine == Engine::Auto
        && options.max_depth.is_none()
        && options.trace.is_none()
}

/// A proof between two passes.
pub(super) struct Forecast {
    lower_bound: u32,
    /// How much higher than that the bound of a pass may be, for the pass to end in time.
    reach: f64,
}

impl Forecast {
    /// That of a proof that has `spent` this much of its timeout, if it is to be judged now.
    pub(super) fn new(request: &Request<'_>, progress: &Progress, spent: Duration) -> Option<Self> {
        let (timeout, spent) = (request.limits.timeout?.as_secs_f64(), spent.as_secs_f64());
        let next_pass = progress.pass_estimate?.as_secs_f64();
        // A batch buys tables sooner, as all its boards gain from them.
        let is_due = next_pass * (1 + request.waiting) as f64 >= JUDGED_FROM * timeout;
        // The longer a search has run, the more of the tables that it can afford it already has.
        let gain = (2.0 * (timeout / spent).powf(1.5)).min(MOST_GAIN);
        // A low estimate of the factor by which the work grows with each move of the bound.
        // A narrow board gets a lower factor, since tables will raise its bound by many more moves.
        let growth = match (request.options.metric, request.board.size().shorter_side()) {
            (Metric::SingleTile, ..=2) => 1.4,
            (Metric::SingleTile, 3) => 1.8,
            (Metric::SingleTile, _) => 2.5,
            (Metric::MultiTile, _) => 3.5,
        };
        (is_due && progress.stage == Stage::Completed && may_give_up(request)).then(|| Self {
            lower_bound: progress.lower_bound,
            reach: (gain * (timeout - spent) / next_pass).log(growth),
        })
    }

    /// Whether the proof would take too long, if the best solution known has this length. The pass
    /// under the optimum is seldom searched to its end, so the one before it counts.
    pub(super) fn is_out_of_reach(&self, length: u32) -> bool {
        let gap = length.saturating_sub(self.lower_bound);
        gap > 0 && LIKELY_OPTIMUM * f64::from(gap) - 1.0 > self.reach
    }
}
