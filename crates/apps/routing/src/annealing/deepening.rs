//! Iterative deepening over exchanges of legs, after Lin and Kernighan.
//!
//! A chain starts by cutting one leg. Each move links the loose end to one of its nearest customers,
//! and cuts a leg there, which leaves a new loose end. The chain is a goal if linking that end to
//! the very first makes a cheaper plan. Chains of two cuts are tried first, then of three, and so on.
//!
//! A move must keep the cut legs longer in all than the new ones. Every exchange that shortens the
//! routes has a first leg from which that holds, and it ends most chains within a few moves.

use std::ops::ControlFlow;

use deepen_search::{Backtracker, Budget, Limits, Problem};

use super::exchange::{End, Exchange};
use super::network::Cost;
use super::plan::{BACKWARD, FORWARD, LinkedPlan};

/// The first move tries this many neighbours, and each later move one fewer.
const BREADTH: usize = 6;
/// An exchange must gain more than this, which is above the rounding errors in its penalties.
const LEAST_GAIN: f64 = 1e-6;

/// A search that keeps its memory from one call to the next.
pub(crate) struct Deepening {
    max_cuts: usize,
    backtracker: Backtracker<Link, Cost, u32>,
    chain: Chain,
    /// A search takes microseconds, so only the annealing watches the limits.
    unlimited: Budget,
}

impl Deepening {
    pub(crate) fn new(max_cuts: usize) -> Self {
        Self {
            max_cuts,
            backtracker: Backtracker::new(),
            chain: Chain::default(),
            unlimited: Budget::start(&Limits::new()),
        }
    }

    /// Makes and commits an improving exchange that cuts the leg at `root`, with the fewest cuts.
    pub(crate) fn improve(&mut self, plan: &mut LinkedPlan, root: End) {
        if let Some(ends) = self.shortest_chain(plan, root)
            && let Some(exchange) = Exchange::new(plan, &ends)
        {
            exchange.apply(plan);
            plan.commit();
        }
    }

    fn shortest_chain(&mut self, plan: &LinkedPlan, root: End) -> Option<Vec<End>> {
        self.chain.ends.clear();
        self.chain.ends.extend([root, root.opposite(plan)]);
        self.chain.gain = root.leg(plan);
        let (mut meter, mut found) = (self.unlimited.meter(), None);
        for cuts in 2..=self.max_cuts {
            let keep = |chain: &Chain, _: &[Link]| {
                found = Some(chain.ends.clone());
                ControlFlow::Break(())
            };
            let chains = Chains { plan, cuts };
            let report =
                (self.backtracker).search(&chains, &mut self.chain, cuts - 1, &mut meter, keep);
            if found.is_some() || report.next_bound.is_none() {
                break;
            }
        }
        found
    }
}

/// An exchange that has yet to be closed.
#[derive(Clone, Default)]
struct Chain {
    ends: Vec<End>,
    /// How much longer the cut legs are than the new ones.
    gain: Cost,
}

/// One more cut, and the chain's gain with it.
#[derive(Clone, Copy, Default)]
struct Link {
    ends: [End; 2],
    gain: Cost,
}

/// The chains of one pass.
struct Chains<'p> {
    plan: &'p LinkedPlan<'p>,
    /// The number of cuts in a goal. Earlier passes have ruled out fewer.
    cuts: usize,
}

impl Problem for Chains<'_> {
    type State = Chain;
    type Move = Link;
    type Cost = u32;
    type Undo = Cost;

    fn moves(&self, chain: &Chain, _: Option<&Link>) -> impl Iterator<Item = Link> {
        let (plan, loose) = (self.plan, chain.ends[chain.ends.len() - 1].node);
        let adjacent = [BACKWARD, FORWARD].map(|direction| plan.visit(loose).adjacent(direction));
        let breadth = (BREADTH + 1).saturating_sub(chain.ends.len() / 2).max(2);
        let nearest = plan.network.neighbours(loose).iter().take(breadth);
        let (mut links, mut count) = ([Link::default(); 2 * BREADTH], 0);
        for near in nearest.take_while(|near| near.distance() < chain.gain) {
            for direction in [FORWARD, BACKWARD] {
                let end = End {
                    node: near.node(),
                    direction,
                };
                if !adjacent.contains(&end.node) && !chain.ends.contains(&end) {
                    let gain = chain.gain - near.distance() + end.leg(plan);
                    links[count] = Link {
                        ends: [end, end.opposite(plan)],
                        gain,
                    };
                    count += 1;
                }
            }
        }
        links.into_iter().take(count)
    }

    fn make(&self, chain: &mut Chain, link: &Link) -> Cost {
        chain.ends.extend(link.ends);
        std::mem::replace(&mut chain.gain, link.gain)
    }

    fn unmake(&self, chain: &mut Chain, _: &Link, gain: Cost) {
        chain.ends.truncate(chain.ends.len() - 2);
        chain.gain = gain;
    }

    fn is_goal(&self, Chain { ends, gain }: &Chain) -> bool {
        ends.len() == 2 * self.cuts
            && *gain
                > self
                    .plan
                    .network
                    .distance(ends[0].node, ends[ends.len() - 1].node)
            && Exchange::new(self.plan, ends).is_some_and(|exchange| exchange.delta < -LEAST_GAIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::annealing::exchange::MAX_CUTS;
    use crate::annealing::fixtures::{assert_consistent, network, plan};

    #[test]
    fn chains_of_every_length_lower_the_cost_by_what_they_promise() {
        let mut found = [0; MAX_CUTS + 1];
        for seed in 0..20 {
            let network = network(seed);
            let (mut plan, mut deepening) = (plan(&network), Deepening::new(MAX_CUTS));
            for node in network.customers().chain(network.customers()) {
                let root = End {
                    node,
                    direction: node % 2,
                };
                if let Some(ends) = deepening.shortest_chain(&plan, root) {
                    let (before, delta) = (plan.cost(), Exchange::new(&plan, &ends).unwrap().delta);
                    deepening.improve(&mut plan, root);
                    assert!(delta < 0.0 && (plan.cost() - before - delta).abs() < 0.01);
                    assert_consistent(&plan);
                    found[ends.len() / 2] += 1;
                }
            }
        }
        assert!(found[2..].iter().all(|&count| count > 0), "{found:?}");
    }
}
