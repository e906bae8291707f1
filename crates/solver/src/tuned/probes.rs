//! Looks for a solution of exactly the proved bound in small parts of a pass.
//!
//! A heuristic errs most far from the goal, so on the way to it a solution uses up its spare moves
//! gradually. Most nodes of a pass have used them all while still far away. A probe cuts those off,
//! and each probe cuts less than the one before. One of them usually finds what the last pass is
//! there for, in a small fraction of its nodes. A probe that fails proves nothing.

use crate::kernel::Kernel;

/// Passes with fewer nodes than this are not probed.
const WORTH_NODES: f64 = 4e3;
/// The share of a pass that its probes may add to it.
const SHARE: f64 = 0.15;
/// About how much larger each probe is than the one before.
const GROWTH: f64 = 2.5;
/// This near to the goal, a node need have no moves to spare.
const NEAR: f64 = 16.0;
/// Below 1, the spare moves are used up more slowly at first than at last.
const CURVE: f64 = 0.85;

/// The probes before one pass.
pub(super) struct Probes {
    bound: u32,
    /// The moves that the start has to spare.
    spare: u32,
    /// How many of those the next probe lets a node use up early.
    relief: u32,
    /// The nodes that they may still take.
    allowance: f64,
    last: f64,
}

impl Probes {
    /// For a pass of about `nodes` nodes, from a start with this `estimate`.
    pub(super) fn new(bound: u32, estimate: u32, nodes: f64) -> Self {
        let allowance = if nodes < WORTH_NODES {
            0.0
        } else {
            SHARE * nodes
        };
        Self {
            bound,
            spare: bound.saturating_sub(estimate),
            relief: 0,
            allowance,
            last: 0.0,
        }
    }

    /// The next probe and about how many nodes it has, unless it would be too large.
    pub(super) fn next(&mut self, kernel: &Kernel) -> Option<(Kernel, f64)> {
        let expected = GROWTH * self.last;
        if expected >= self.allowance || self.relief >= self.spare {
            return None;
        }
        let probe = kernel.narrowed(|left| self.margin(left));
        self.relief += 1;
        Some((probe, expected))
    }

    /// Takes the nodes of the last probe.
    pub(super) fn spent(&mut self, nodes: u64) {
        self.last = nodes as f64;
        self.allowance -= self.last;
    }

    /// The moves that a node must have to spare with `left` to go.
    fn margin(&self, left: u32) -> u8 {
        let far = (f64::from(left) - NEAR) / (f64::from(self.bound) - NEAR).max(1.0);
        let due = f64::from(self.spare) * far.clamp(0.0, 1.0).powf(CURVE);
        (due - f64::from(self.relief)).round() as u8
    }
}
