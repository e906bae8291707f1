//! Exchanges of legs: some are cut, and the loose ends are joined up another way.
//!
//! An exchange is a list of ends. The first two are those of one cut leg, the next two of another,
//! and so on. New legs join the second end to the third, the fourth to the fifth, and the last to the
//! first. With two cuts that is 2-opt, or a swap of two routes' tails. With three it can move any
//! string of customers, and with four swap two strings.

use rand::RngExt;

use super::network::{Cost, Node};
use super::plan::{BACKWARD, FORWARD, LinkedPlan};
use super::usage::Usage;
use crate::Random;

/// The most legs that one exchange cuts.
pub(crate) const MAX_CUTS: usize = 5;

/// One end of a cut leg.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct End {
    pub(crate) node: Node,
    /// The direction from the node along the cut leg.
    pub(crate) direction: usize,
}

impl End {
    /// The end at `node` of either of its legs.
    #[inline]
    pub(crate) fn random(node: Node, random: &mut Random) -> Self {
        Self {
            node,
            direction: usize::from(random.random::<bool>()),
        }
    }

    /// The length of the leg.
    #[inline]
    pub(crate) fn leg(self, plan: &LinkedPlan) -> Cost {
        plan.visit(self.node).leg(self.direction)
    }

    /// The other end of the same leg.
    #[inline]
    pub(crate) fn opposite(self, plan: &LinkedPlan) -> Self {
        Self {
            node: plan.visit(self.node).adjacent(self.direction),
            direction: 1 - self.direction,
        }
    }
}

/// The piece of a route that starts at an end, and leads away from its cut.
#[derive(Clone, Copy, Default)]
struct Segment {
    /// The index of the end at which it stops, unless it goes on to the depot.
    far_end: Option<usize>,
    used: Usage,
}

/// An exchange, with the segments into which it cuts the routes.
pub(crate) struct Exchange<'e> {
    ends: &'e [End],
    segments: [Segment; 2 * MAX_CUTS],
    /// For each new route, its first joint and the number of the route that it replaces.
    routes: [(usize, usize); MAX_CUTS],
    route_count: usize,
    /// How much the plan's cost would rise.
    pub(crate) delta: f64,
}

impl<'e> Exchange<'e> {
    /// The cut legs must all differ. There is no exchange if it would leave a loop that misses the depot.
    pub(crate) fn new(plan: &LinkedPlan, ends: &'e [End]) -> Option<Self> {
        let segments = Self::segments(plan, ends);
        let mut exchange = Self {
            ends,
            segments,
            routes: [(0, 0); MAX_CUTS],
            route_count: 0,
            delta: 0.0,
        };
        // Each bit stands for an end that is on a new route.
        let mut joined = 0_u32;
        for (start, segment) in segments[..ends.len()].iter().enumerate() {
            if segment.far_end.is_none() && joined >> start & 1 == 0 {
                joined |= exchange.add_route(plan, start)?;
            }
        }
        let cut = ends.iter().step_by(2).map(|end| end.leg(plan));
        exchange.delta -= cut.sum::<Cost>() as f64;
        (joined.count_ones() as usize == ends.len()).then_some(exchange)
    }

    /// The segment that starts at each end.
    fn segments(plan: &LinkedPlan, ends: &[End]) -> [Segment; 2 * MAX_CUTS] {
        // Each cut has its route, its position, and the index of its earlier end.
        let mut cuts = [(0, 0, 0); MAX_CUTS];
        let cuts = &mut cuts[..ends.len() / 2];
        for (pair, cut) in cuts.iter_mut().enumerate() {
            let end = 2 * pair + usize::from(ends[2 * pair].direction == BACKWARD);
            let node = ends[end].node;
            *cut = (plan.visit(node).route(), plan.position(node).index, end);
        }
        cuts.sort_unstable();
        let mut segments = [Segment::default(); 2 * MAX_CUTS];
        for on_route in cuts.chunk_by(|a, b| a.0 == b.0) {
            let (mut start, mut before) = (None, Usage::ZERO);
            for &(_, _, end) in on_route {
                let node = ends[end].node;
                let reached = plan.position(node).used;
                let used = reached - before;
                segments[end] = Segment {
                    far_end: start,
                    used,
                };
                if let Some(start) = start {
                    segments[start] = Segment {
                        far_end: Some(end),
                        used,
                    };
                }
                (start, before) = (
                    Some(end ^ 1),
                    reached + Usage::travel(plan.visit(node).leg(FORWARD)),
                );
                segments[end ^ 1].used = plan.routes()[on_route[0].0].used - before;
            }
        }
        segments
    }

    /// The end that a new leg joins to this one.
    fn partner(&self, end: usize) -> usize {
        let last = self.ends.len() - 1;
        match end {
            0 => last,
            _ if end == last => 0,
            _ => ((end - 1) ^ 1) + 1,
        }
    }

    /// The ends at which a new route leaves one segment for the next, from `first` on.
    fn joints(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&end| self.segments[self.partner(end)].far_end)
    }

    /// Follows a new route from its first joint, adds its cost, and gives the ends on it as bits.
    fn add_route(&mut self, plan: &LinkedPlan, start: usize) -> Option<u32> {
        let (mut used, mut joined, mut legs) = (self.segments[start].used, 0, 0);
        let mut longest = start;
        for end in self.joints(start) {
            let next = self.partner(end);
            legs += plan
                .network
                .distance(self.ends[end].node, self.ends[next].node);
            used = used + self.segments[next].used;
            joined |= 1 << end | 1 << next;
            if self.segments[next].used.duration > self.segments[longest].used.duration {
                longest = next;
            }
        }
        // A route's penalty suits its surroundings, so it passes to the route that is most like it.
        let taken = &self.routes[..self.route_count];
        let route = ([longest].into_iter().chain(0..self.ends.len()))
            .map(|end| plan.visit(self.ends[end].node).route())
            .find(|&route| taken.iter().all(|&(_, other)| other != route))?;
        used = used + Usage::travel(legs);
        if used == Usage::ZERO && plan.surplus_routes() <= 0 {
            return None;
        }
        self.routes[self.route_count] = (start, route);
        self.route_count += 1;
        self.delta += legs as f64 + plan.routes()[route].added_penalty(used);
        Some(joined)
    }

    /// Makes the exchange.
    pub(crate) fn apply(&self, plan: &mut LinkedPlan) {
        let extend = |customers: &mut Vec<Node>, end: usize| {
            let End { node, direction } = self.ends[end];
            let last = self.segments[end].far_end.map(|far| self.ends[far].node);
            for customer in plan.walk(node, 1 - direction) {
                customers.push(customer);
                if Some(customer) == last {
                    break;
                }
            }
        };
        let new_routes = self.routes[..self.route_count]
            .iter()
            .map(|&(start, route)| {
                let mut customers = Vec::new();
                extend(&mut customers, start);
                customers.reverse();
                self.joints(start)
                    .for_each(|end| extend(&mut customers, self.partner(end)));
                (route, customers)
            });
        for (route, customers) in Vec::from_iter(new_routes) {
            plan.set_route(route, &customers);
        }
    }
}
