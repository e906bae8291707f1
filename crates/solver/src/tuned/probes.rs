//! Looks for a solution of exactly the proved bound in small parts of a pass.
//!
//! A heuristic errs most far from the goal, so on the way to it a solution uses up its spare moves
//! gradually. Most nodes of a pass have used them all while still far away. A probe cuts those off,
//! and each probe cuts less than the one before. One of them usually finds what the last pass is
//! there for, in a small fraction of its nodes. A probe that fails proves nothing.

use super::choose::knob;
use crate::kernel::Kernel;

/// The probes before one pass.
pub(super) struct Probes {
    bound: u32,
    /// The moves that the start has to spare.
    spare: u32,
    /// How many of those the next probe lets a node use up early.
    relief: f64,
    /// The nodes that they may still take.
    allowance: f64,
    last: f64,
    k: [f64; 5],
}

impl Probes {
    /// For a pass of about `nodes` nodes, from a start with this `estimate`.
    pub(super) fn new(bound: u32, estimate: u32, nodes: f64) -> Self {
        static K: std::sync::LazyLock<[f64; 7]> = std::sync::LazyLock::new(|| {
            [
                knob("PC", 0.2),
                knob("PP", 0.6),
                knob("PSTEP", 1.0),
                knob("PG", 2.5),
                knob("PMODE", 0.0),
                knob("PMIN", 100e3),
                knob("PSHARE", 0.1),
            ]
        });
        let allowance = if nodes < K[5] { 0.0 } else { K[6] * nodes };
        Self {
            bound,
            spare: bound.saturating_sub(estimate),
            relief: 0.0,
            allowance,
            last: 0.0,
            k: [K[0], K[1], K[2], K[3], K[4]],
        }
    }

    /// The next probe and about how many nodes it has, unless it would be too large.
    pub(super) fn next(&mut self, kernel: &Kernel) -> Option<(Kernel, f64)> {
        let (spare, expected) = (f64::from(self.spare), self.k[3] * self.last);
        if expected >= self.allowance || self.relief >= spare {
            return None;
        }
        let margin = |left: u32| {
            let far = ((f64::from(left) / f64::from(self.bound) - self.k[0]) / (1.0 - self.k[0]))
                .clamp(0.0, 1.0);
            if self.k[4] > 0.0 {
                ((spare - self.relief) * far.powf(self.k[1])).round() as u8
            } else {
                (spare * far.powf(self.k[1]) - self.relief).round() as u8
            }
        };
        let probe = kernel.narrowed(margin);
        self.relief += self.k[2];
        Some((probe, expected))
    }

    /// Takes the nodes of the last probe.
    pub(super) fn spent(&mut self, nodes: u64) {
        self.last = nodes as f64;
        self.allowance -= self.last;
    }
}
