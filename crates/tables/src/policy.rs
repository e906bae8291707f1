//! When better tables pay for themselves.
//!
//! There is one rule. Tables pay if the time to get them, plus the work ahead at their speed, is
//! less than the work ahead at the present speed. The domain supplies the numbers: what an
//! [`Upgrade`] costs and gains, and how long a node takes.
//!
//! [`deepen`](crate::deepen) applies the rule before each pass of a search. It asks
//! [`Workload::seconds_ahead`] and [`best_upgrade`], and gets the tables inside [`wait_for_tables`].
//!
//! ```
//! use deepen_search::Limits;
//! use deepen_tables::policy::{History, Upgrade, Workload, best_upgrade};
//!
//! let workload = Workload {
//!     limits: &Limits::new(),
//!     waiting: 0,
//!     history: &History::default(),
//!     node_seconds: 1e-8,
//! };
//! let small = Upgrade { seconds: 0.1, speedup: 10.0 };
//! let large = Upgrade { seconds: 30.0, speedup: 1000.0 };
//! let choice = |nodes| {
//!     let work = workload.seconds_ahead(0, nodes);
//!     best_upgrade(work, [small, large], |&upgrade, _| Some(upgrade))
//! };
//! assert_eq!(choice(1e6), None);
//! assert_eq!(choice(1e9), Some(small));
//! assert_eq!(choice(1e12), Some(large));
//! ```

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use deepen_search::{Cancel, Limits};
use web_time::Instant;

use crate::within;

/// A few problems of a batch take far longer than the rest, so the average of the first ones is
/// taken as if this many more had needed no work.
const UNSEEN_PROBLEMS: f64 = 4.0;
/// The part of a timeout that counts as work which tables could save. Tables that took longer than
/// that would leave too little time to use them.
const USABLE_TIME: f64 = 0.5;

/// What better tables cost, and what they gain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Upgrade {
    /// The time to load or build them.
    pub seconds: f64,
    /// How many times faster a search is with them than it is now. It may be infinite.
    pub speedup: f64,
}

/// The work that searches have done with the present tables. Keep one for each set of tables.
#[derive(Debug, Default)]
pub struct History {
    problems: AtomicU64,
    nodes: AtomicU64,
}

impl History {
    /// Counts one problem, which took this many nodes with these tables.
    pub fn record(&self, nodes: u64) {
        self.problems.fetch_add(1, Ordering::Relaxed);
        self.nodes.fetch_add(nodes, Ordering::Relaxed);
    }
}

/// One problem and those behind it, as they stand with the present tables.
#[derive(Clone, Copy, Debug)]
pub struct Workload<'a> {
    /// What is left of this problem's limits. The others are taken to have as much.
    pub limits: &'a Limits,
    /// Roughly how many other problems are yet to be solved.
    pub waiting: usize,
    /// What earlier problems took.
    pub history: &'a History,
    /// The time on the clock for one node, with all the search's threads at work.
    pub node_seconds: f64,
}

impl Workload<'_> {
    /// The seconds that this problem and those behind it are expected to take, within their limits.
    /// This one has taken `spent` nodes with the present tables, and should take `forecast` more.
    pub fn seconds_ahead(&self, spent: u64, forecast: f64) -> f64 {
        let nodes = forecast + (self.past() + spent as f64) * self.repeats();
        (nodes.min(self.most_nodes()) * self.node_seconds).min(self.most_seconds())
    }

    fn past(&self) -> f64 {
        self.history.nodes.load(Ordering::Relaxed) as f64
    }

    /// How many times the work so far is expected to come again. Where nothing is known of further
    /// problems, the past is the best guide to the future.
    fn repeats(&self) -> f64 {
        let seen = self.history.problems.load(Ordering::Relaxed) as f64;
        (self.waiting as f64 / (seen + UNSEEN_PROBLEMS)).max(1.0)
    }

    fn problems(&self) -> f64 {
        self.waiting as f64 + 1.0
    }

    fn most_nodes(&self) -> f64 {
        (self.limits.max_nodes).map_or(f64::MAX, |nodes| nodes as f64 * self.problems())
    }

    fn most_seconds(&self) -> f64 {
        let usable = |time: Duration| time.as_secs_f64() * self.problems() * USABLE_TIME;
        self.limits.timeout.map_or(f64::MAX, usable)
    }
}

/// The candidate that gets `work` seconds of search done soonest, if any beats going on without.
///
/// `price` returns `None` for one that cannot be had. It is also told the least total time so far,
/// so that it can pass over a candidate that is not worth the effort of pricing.
pub fn best_upgrade<T>(
    work: f64,
    candidates: impl IntoIterator<Item = T>,
    mut price: impl FnMut(&T, f64) -> Option<Upgrade>,
) -> Option<T> {
    let (mut best, mut least) = (None, work);
    for candidate in candidates {
        let total = price(&candidate, least).map(|it| it.seconds + work / it.speedup);
        if let Some(total) = total.filter(|&total| total < least) {
            (best, least) = (Some(candidate), total);
        }
    }
    best
}

/// Runs `get` for as long as a problem with these `limits` can wait for tables. Also returns the
/// time that counts against its timeout.
///
/// Tables that serve a whole batch are not one problem's to pay for, so the timeout holds only if
/// no other is `waiting`.
pub fn wait_for_tables<T>(
    limits: &Limits,
    waiting: usize,
    get: impl FnOnce(&Cancel) -> T,
) -> (T, Duration) {
    if waiting > 0 || limits.timeout.is_none() {
        return (within(&limits.clone().timeout(None), get), Duration::ZERO);
    }
    let start = Instant::now();
    (within(limits, get), start.elapsed())
}
