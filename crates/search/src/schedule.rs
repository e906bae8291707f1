//! How the bound rises from pass to pass.

use crate::{Cost, Counts, cost};

/// How a deepening search picks the bound of its next pass.
///
/// Every schedule returns optimal solutions: a pass whose bound has jumped past the proved lower
/// bound does not stop at its first solution, but finishes as branch and bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Schedule {
    /// [`LeastExceeded`](Self::LeastExceeded) for as long as the passes grow geometrically, then
    /// [`Budgeted`](Self::Budgeted).
    #[default]
    Adaptive,
    /// The least cost plus estimate that the last pass cut off (Korf 1985). Never overshoots, but
    /// does quadratic work when each pass adds only a few nodes.
    LeastExceeded,
    /// The last bound times this factor, or the least exceeded value if that is more.
    Geometric(f64),
    /// Budgeted Tree Search (Helmert et al. 2019), for real-valued costs: looks for the bound
    /// that multiplies the work by a few times, and abandons a pass that does far more.
    Budgeted,
}

/// The bound of a pass, and the nodes after which to abandon it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan<C> {
    pub(crate) bound: C,
    pub(crate) max_nodes: Option<u64>,
}

/// A [`Schedule`] and what it remembers of earlier passes.
///
/// Where the paper searches for each bound afresh, by doubling and bisection, this starts from
/// the last step and scales it by the growth that it gave, so few passes are wasted.
#[derive(Debug)]
pub(crate) struct Planner {
    schedule: Schedule,
    last: Option<Completed>,
    total_nodes: u64,
    /// How far above the last completed bound the next budgeted pass goes.
    step: f64,
    /// Passes abandoned since the last completed one.
    overruns: u32,
}

#[derive(Clone, Copy, Debug)]
struct Completed {
    bound: f64,
    nodes: u64,
    /// The nodes that were not repeats.
    useful: f64,
}

impl Planner {
    /// The growth from pass to pass that a budgeted step aims at.
    const GROWTH: f64 = 3.0;
    /// The growth at which a budgeted pass is abandoned.
    const MAX_GROWTH: u64 = 8;
    /// The passes have stopped growing once they add up to this many times the last.
    const STALLED: u64 = 4;
    /// Work too little to be worth saving.
    const NEGLIGIBLE_NODES: u64 = 1000;
    /// After this many overruns in a row, the least bound itself is probably that dear.
    const MAX_OVERRUNS: u32 = 3;

    pub(crate) fn new(schedule: Schedule) -> Self {
        Self {
            schedule,
            last: None,
            total_nodes: 0,
            step: 0.0,
            overruns: 0,
        }
    }

    /// The next pass, given the proved lower bound.
    pub(crate) fn plan<C: Cost>(&self, lower: C) -> Plan<C> {
        let (target, max_nodes) = match (self.schedule, self.last) {
            (Schedule::Geometric(factor), Some(last)) => (last.bound * factor, None),
            (Schedule::Budgeted, Some(last)) if self.overruns < Self::MAX_OVERRUNS => {
                let nodes = last.nodes.saturating_mul(Self::MAX_GROWTH);
                (
                    last.bound + self.step,
                    Some(nodes.max(Self::NEGLIGIBLE_NODES)),
                )
            }
            _ => (0.0, None),
        };
        let bound = cost::max(lower, C::from_f64(target));
        // A pass at the lower bound has to be done whatever it costs.
        Plan {
            bound,
            max_nodes: max_nodes.filter(|_| bound > lower),
        }
    }

    /// Learns from a pass that ran to its end.
    pub(crate) fn completed(&mut self, bound: f64, counts: Counts) {
        let nodes = counts.generated;
        let repeats = counts.reexpanded as f64 / counts.expanded.max(1) as f64;
        let useful = (nodes as f64 * (1.0 - repeats)).max(1.0);
        if let Some(last) = self.last {
            // In a graph, a wide step reaches states by bad paths first and searches them again.
            let scale = if repeats > 0.5 {
                0.5
            } else {
                Self::scale(useful / last.useful)
            };
            self.step = (bound - last.bound) * scale;
        }
        self.last = Some(Completed {
            bound,
            nodes,
            useful,
        });
        self.overruns = 0;
        self.total_nodes += nodes;
        let stalled =
            self.total_nodes > nodes.saturating_mul(Self::STALLED) + Self::NEGLIGIBLE_NODES;
        if stalled && self.schedule == Schedule::Adaptive {
            self.schedule = Schedule::Budgeted;
        }
    }

    /// Learns from a pass that was abandoned.
    pub(crate) fn overran(&mut self, bound: f64) {
        self.step = self.last.map_or(0.0, |last| (bound - last.bound) / 2.0);
        self.overruns += 1;
    }

    /// By how much to stretch a step that gave this growth, if work is exponential in the bound.
    fn scale(growth: f64) -> f64 {
        // Close to half the logarithm in the range that matters; `core` has none.
        let log = |x: f64| (x - 1.0) / (x + 1.0);
        if growth > 1.0 {
            (log(Self::GROWTH) / log(growth)).min(3.0)
        } else {
            3.0
        }
    }
}
