//! How large the next pass will be.

use core::time::Duration;

use crate::Stage;

/// Forecasts the nodes of a pass from those before it. Threads, checkpoints, progress reports and
/// the choice of tables all go by this one figure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    /// The nodes of the pass that is under way, or else of the next. `None` until there is a pass
    /// to judge by.
    pub(super) nodes: Option<f64>,
    /// The factor from one pass to the next.
    growth: f64,
}

impl Forecast {
    pub(super) const UNKNOWN: Self = Self {
        nodes: None,
        growth: 6.0,
    };
    /// Passes smaller than this say little about growth.
    const SIGNIFICANT_NODES: f64 = 1e3;
    /// The pace of a pass is believed once it has done this share of its units, which vary widely.
    const SIGNIFICANT_SHARE: f64 = 0.1;

    /// Learns from a pass that ran to its end.
    pub(super) fn completed(&mut self, nodes: u64) {
        let nodes = nodes as f64;
        if let Some(expected) = self.nodes.filter(|&it| it > Self::SIGNIFICANT_NODES) {
            // This is close to the square root of the error, so that one odd pass counts for half.
            let correction = (3.0 * nodes + expected) / (nodes + 3.0 * expected);
            self.growth = (self.growth * correction).clamp(1.5, 30.0);
        }
        self.nodes = Some(nodes * self.growth);
    }

    /// How long the forecast pass takes in all, given the `time` and `nodes` of the one that has
    /// come as far as `stage`.
    pub(super) fn time(&self, stage: Stage, time: Duration, nodes: u64) -> Option<Duration> {
        let by_nodes = self.nodes.map(|all| all / nodes as f64);
        let factor = match stage {
            Stage::Running { done, total } => {
                let share = done as f64 / total as f64;
                let early =
                    by_nodes.filter(|&factor| share < Self::SIGNIFICANT_SHARE && factor > 1.0);
                early.unwrap_or(1.0 / share)
            }
            Stage::Completed => by_nodes?,
            Stage::Interrupted => return None,
        };
        Duration::try_from_secs_f64(time.as_secs_f64() * factor).ok()
    }
}
