//! A small random tree that stands for the whole of a pass (Chen 1992).

use deepen_heuristics::pdb::{MAX_CELLS, Part, Positions};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;

use crate::kernel::{Kernel, Node, Slid};

/// A node of the pass, which stands for `weight` others.
struct Twig {
    parent: usize,
    slid: Slid,
    positions: Positions,
    /// The detours that the kernel's best view finds.
    detours: u8,
    weight: f64,
}

/// Twigs in breadth-first order, without the root.
pub(super) struct Sample {
    root: Positions,
    twigs: Vec<Twig>,
    /// The estimated number of nodes that the pass expands.
    pub(super) nodes: f64,
}

impl Sample {
    /// The parent of the root's children.
    const ROOT: usize = usize::MAX;

    /// Follows `width` nodes of each depth and estimate. Nodes that are alike in those have
    /// subtrees of similar sizes, so a few can stand for them all.
    pub(super) fn draw(kernel: &Kernel, bound: u32, width: usize) -> Self {
        let (guide, automaton) = (kernel.guide(), kernel.automaton());
        let mut random = ChaCha8Rng::seed_from_u64(bound.into());
        let mut twigs = Vec::new();
        let mut level = vec![(*kernel.root(), Self::ROOT, 1.0)];
        for left in (0..bound).rev() {
            let mut strata: Vec<Vec<(Node, Twig)>> = Vec::new();
            for (node, parent, weight) in level.drain(..) {
                for exit in node.exits(automaton) {
                    let (child, slid) = node.child(guide, exit);
                    let estimate = child.estimate(guide);
                    let Some(spare) = left.checked_sub(estimate).map(|spare| spare as usize / 2)
                    else {
                        continue;
                    };
                    strata.resize_with(strata.len().max(spare + 1), Vec::new);
                    let detours = ((estimate - child.manhattan) / 2) as u8;
                    strata[spare].push((
                        child,
                        Twig {
                            parent,
                            slid,
                            positions: child.positions,
                            detours,
                            weight,
                        },
                    ));
                }
            }
            for stratum in strata {
                let weights = thin(
                    stratum.iter().map(|(_, twig)| twig.weight),
                    width,
                    random.random(),
                );
                for ((node, twig), weight) in
                    stratum.into_iter().zip(weights).filter(|pair| pair.1 > 0.0)
                {
                    level.push((node, twigs.len(), weight));
                    twigs.push(Twig { weight, ..twig });
                }
            }
        }
        Self {
            root: kernel.root().positions,
            nodes: twigs.iter().map(|twig| twig.weight).sum(),
            twigs,
        }
    }

    /// Keeps weight on about `count` twigs, and drops those that do not lead to one.
    pub(super) fn thinned(self, count: usize) -> Self {
        let weights = thin(self.twigs.iter().map(|twig| twig.weight), count, 0.5);
        let mut needed: Vec<_> = weights.iter().map(|&weight| weight > 0.0).collect();
        for (at, twig) in self
            .twigs
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, twig)| twig.parent != Self::ROOT)
        {
            needed[twig.parent] |= needed[at];
        }
        let (mut twigs, mut places) = (Vec::new(), Vec::new());
        for ((twig, weight), needed) in self.twigs.into_iter().zip(weights).zip(needed) {
            let parent = places.get(twig.parent).copied().unwrap_or(Self::ROOT);
            places.push(twigs.len());
            twigs.extend(needed.then_some(Twig {
                parent,
                weight,
                ..twig
            }));
        }
        Self { twigs, ..self }
    }

    /// The share of the weight of each twig that has any, and the detours that the kernel found there.
    pub(super) fn points(&self) -> impl Iterator<Item = (f32, u8)> {
        self.twigs
            .iter()
            .filter(|twig| twig.weight > 0.0)
            .map(|twig| ((twig.weight / self.nodes) as f32, twig.detours))
    }

    /// The detours that each of `parts` finds at each of the [`points`](Self::points).
    pub(super) fn detours(&self, parts: &[Part]) -> Vec<Vec<u8>> {
        // Listed by tile, so that one table lookup need not wait for another.
        let mut by_home = vec![Vec::new(); MAX_CELLS];
        for (at, twig) in self.twigs.iter().enumerate() {
            by_home[twig.slid.home].push((at, twig.positions));
        }
        let links: Vec<_> = self
            .twigs
            .iter()
            .map(|twig| (twig.parent, twig.slid.towards_home))
            .collect();
        let points: Vec<_> = (0..self.twigs.len())
            .filter(|&at| self.twigs[at].weight > 0.0)
            .collect();
        let of_part = |part: &Part| {
            let mut is_odd = vec![None; links.len()];
            for home in part.pattern().homes().iter() {
                by_home[home]
                    .iter()
                    .for_each(|(at, positions)| is_odd[*at] = Some(part.is_odd(positions)));
            }
            let at_root = part.detours(&self.root) as u8;
            let mut found = Vec::with_capacity(links.len());
            for (&(parent, towards_home), is_odd) in links.iter().zip(is_odd) {
                let before = found.get(parent).copied().unwrap_or(at_root);
                found.push(Part::detours_after(
                    before,
                    is_odd.unwrap_or(before % 2 == 1),
                    towards_home,
                ));
            }
            points.iter().map(|&at| found[at]).collect()
        };
        parts.par_iter().map(of_part).collect()
    }
}

/// New weights with the same expectation, of which at most `count` are not zero. They fall at even
/// steps along the old ones, from `phase` (0 to 1) of a step.
fn thin(weights: impl ExactSizeIterator<Item = f64> + Clone, count: usize, phase: f64) -> Vec<f64> {
    if weights.len() <= count {
        return weights.collect();
    }
    let step = weights.clone().sum::<f64>() / count as f64;
    let hits = weights.scan(phase, |along, weight| {
        let before = *along as u64;
        *along += weight / step;
        Some(*along as u64 - before)
    });
    hits.map(|hits| hits as f64 * step).collect()
}
