//! News of a running search, with a forecast for its pass.

use std::time::Duration;

use deepen_search::Stage;

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Proved so far: no solution is shorter. The pass under way looks for one of this length.
    pub lower_bound: u32,
    /// The length of the best solution known.
    pub best: Option<u32>,
    /// The time since the solve began.
    pub elapsed: Duration,
    /// The part of it that the pass under way has taken.
    pub pass_elapsed: Duration,
    /// About how long that pass takes in all, unless a solution ends it early.
    pub pass_estimate: Option<Duration>,
}

/// Forecasts a pass from the growth of those before it and, later on, from its own pace.
#[derive(Debug, Default)]
pub(super) struct Forecast {
    pass_start: Duration,
    /// The nodes of the last completed pass.
    last_nodes: u64,
    expected: Option<Duration>,
}

impl Forecast {
    /// A pass's own pace is believed once it has done this share of its units, which vary widely.
    const TELLING_SHARE: f64 = 0.1;

    pub(super) fn update(&mut self, news: &deepen_search::Progress<u32>) -> Progress {
        let elapsed = news.stats.elapsed;
        if elapsed < self.pass_start {
            // Another search has taken over, with a clock of its own.
            *self = Self::default();
        }
        let spent = elapsed - self.pass_start;
        let (pass_elapsed, pass_estimate) = match news.stage {
            Stage::Running { done, total } => {
                (spent, self.estimate(spent, done as f64 / total as f64))
            }
            ended => {
                let nodes = if ended == Stage::Completed {
                    news.pass.generated
                } else {
                    0
                };
                // With other tables a pass may be smaller than the last, and tells nothing of growth.
                let growth =
                    Some(nodes as f64 / self.last_nodes as f64).filter(|&growth| growth > 1.0);
                let expected = growth.and_then(|growth| scaled(spent, growth));
                *self = Self {
                    pass_start: elapsed,
                    last_nodes: nodes,
                    expected,
                };
                (Duration::ZERO, expected)
            }
        };
        let (lower_bound, best) = (news.lower_bound, news.best);
        Progress {
            lower_bound,
            best,
            elapsed,
            pass_elapsed,
            pass_estimate,
        }
    }

    fn estimate(&self, spent: Duration, share: f64) -> Option<Duration> {
        let from_growth = self
            .expected
            .filter(|&expected| share < Self::TELLING_SHARE && expected > spent);
        from_growth.or_else(|| scaled(spent, 1.0 / share))
    }
}

fn scaled(time: Duration, factor: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(time.as_secs_f64() * factor).ok()
}
