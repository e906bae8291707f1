//! Ordinary local search.
//!
//! Every move cuts two legs and links a customer to one of its neighbours across the cuts. What
//! lies beyond the cuts then changes places: a few customers (relocation, swap, cross-exchange) or
//! the whole tails (2-opt between routes). Within one route the moves are 2-opt and Or-opt.

use deepen_search::Budget;

use crate::network::{Cost, DEPOT, Load, Node};
use crate::plan::Plan;

/// The longest string of customers that moves as one.
const STRING: usize = 2;
/// How often the clock is read.
const MOVES_PER_CHECK: u32 = 64;

/// Applies improving moves until no queued customer has any, or the budget is spent.
pub(crate) fn improve(plan: &mut Plan, budget: &Budget) {
    let mut moves = 0_u32;
    while let Some(customer) = plan.dequeue() {
        if let Some(found) = first_improvement(plan, customer) {
            found.apply(plan);
            plan.enqueue(customer);
            moves = moves.wrapping_add(1);
            if moves.is_multiple_of(MOVES_PER_CHECK) && budget.check().is_err() {
                return;
            }
        }
    }
}

/// A leg of a route, seen while travelling the route one way or the other.
#[derive(Clone, Copy)]
struct Cut {
    route: usize,
    forward: bool,
    /// How many customers lie beyond the cut.
    remaining: usize,
    /// The node before the cut and then those beyond it, padded with the depot.
    nodes: [Node; STRING + 2],
    /// The demands of the first 0, 1, 2... customers beyond the cut.
    loads: [Load; STRING + 1],
    /// The demands of all the customers beyond the cut.
    tail_load: Load,
}

impl Cut {
    /// The leg that leaves `customer`.
    #[inline(always)]
    fn after(plan: &Plan, customer: Node, forward: bool) -> Self {
        let visit = plan.visit(customer);
        let route = &plan.routes()[visit.route];
        let (remaining, tail_load) = if forward {
            (
                route.customers.len() - 1 - visit.index,
                route.load - visit.load,
            )
        } else {
            (visit.index, visit.load - plan.network.demand(customer))
        };
        let mut nodes = [customer; STRING + 2];
        for i in 1..nodes.len() {
            nodes[i] = step(plan, nodes[i - 1], forward);
        }
        let mut loads = [0; STRING + 1];
        for i in 1..loads.len() {
            loads[i] = loads[i - 1] + plan.network.demand(nodes[i]);
        }
        Self {
            route: visit.route,
            forward,
            remaining,
            nodes,
            loads,
            tail_load,
        }
    }

    /// The leg that reaches `customer`.
    #[inline]
    fn before(plan: &Plan, customer: Node, forward: bool) -> Self {
        let mut cut = Self::after(plan, customer, forward);
        let demand = plan.network.demand(customer);
        cut.nodes.rotate_right(1);
        cut.nodes[0] = step(plan, customer, !forward);
        cut.loads = std::array::from_fn(|i| if i == 0 { 0 } else { demand + cut.loads[i - 1] });
        cut.remaining += 1;
        cut.tail_load += demand;
        cut
    }

    /// The only leg of an unused vehicle.
    fn spare(plan: &Plan) -> Self {
        let (nodes, loads) = ([DEPOT; STRING + 2], [0; STRING + 1]);
        Self {
            route: plan.spare_route(),
            forward: true,
            remaining: 0,
            nodes,
            loads,
            tail_load: 0,
        }
    }

    /// The route's customers in the order of travel, and how many come before the cut.
    fn unrolled(&self, plan: &Plan) -> (Vec<Node>, usize) {
        let mut customers = plan.routes()[self.route].customers.clone();
        if !self.forward {
            customers.reverse();
        }
        let head = customers.len() - self.remaining;
        (customers, head)
    }
}

/// The next node in the direction of travel. The depot's visit leads to the depot.
#[inline]
fn step(plan: &Plan, node: Node, forward: bool) -> Node {
    let visit = plan.visit(node);
    if forward { visit.next } else { visit.previous }
}

/// A move that links the first customer beyond `from` to the node before `to`.
struct Move {
    from: Cut,
    to: Cut,
    kind: Kind,
}

enum Kind {
    /// So many customers beyond `from` change places with so many beyond `to`, on another route.
    Exchange { sent: usize, returned: usize },
    /// So many customers beyond `from` go elsewhere on their own route.
    Shift(usize),
    /// The customers between the cuts are visited backwards.
    Reverse,
}

impl Move {
    fn apply(&self, plan: &mut Plan) {
        let (mut source, i) = self.from.unrolled(plan);
        let (mut target, j) = self.to.unrolled(plan);
        match self.kind {
            Kind::Exchange { sent, returned } => {
                let back: Vec<Node> = target
                    .splice(j..j + returned, source[i..i + sent].iter().copied())
                    .collect();
                source.splice(i..i + sent, back);
                plan.set_route(self.from.route, source);
            }
            Kind::Shift(length) => {
                let string = &source[i..i + length];
                let j = j - target[..j]
                    .iter()
                    .filter(|&customer| string.contains(customer))
                    .count();
                target.retain(|customer| !string.contains(customer));
                target.splice(j..j, string.iter().copied());
            }
            Kind::Reverse => {
                let i = self.from.remaining;
                target[i.min(j)..i.max(j)].reverse();
            }
        }
        plan.set_route(self.to.route, target);
    }
}

fn first_improvement(plan: &Plan, customer: Node) -> Option<Move> {
    let network = plan.network;
    let visit = plan.visit(customer);
    let penalty = plan.route_penalty(visit.route);
    let longest_leg = |node| {
        let visit = plan.visit(node);
        network
            .distance(node, visit.previous)
            .max(network.distance(node, visit.next))
    };
    let own_leg = longest_leg(customer);
    let arriving = [true, false].map(|forward| Cut::before(plan, customer, forward));
    for &neighbour in network.neighbours(customer) {
        // Lin and Kernighan's gain criterion: the new leg must be shorter than one that is cut,
        // unless the move may also lower a penalty.
        let route = plan.visit(neighbour).route;
        let relief = if route == visit.route {
            0
        } else {
            penalty + plan.route_penalty(route)
        };
        let needed = network.distance(customer, neighbour) - relief;
        if needed >= own_leg.max(longest_leg(neighbour)) {
            continue;
        }
        for forward in [true, false] {
            let to = Cut::after(plan, neighbour, forward);
            let found = arriving
                .iter()
                .find_map(|from| link(plan, from, &to, needed));
            if found.is_some() {
                return found;
            }
        }
    }
    let spare = (plan.free_vehicles() > 0).then(|| Cut::spare(plan))?;
    arriving
        .iter()
        .find_map(|from| link(plan, from, &spare, -penalty))
}

/// An improving move across two cuts, if either cut leg is longer than `needed`.
#[inline]
fn link(plan: &Plan, from: &Cut, to: &Cut, needed: Cost) -> Option<Move> {
    let distance = |a, b| plan.network.distance(a, b);
    let ([a, b, ..], [c, d, ..]) = (from.nodes, to.nodes);
    let (first, second) = (distance(a, b), distance(c, d));
    if first.max(second) <= needed {
        return None;
    }
    let gain = first + second - distance(c, b) - distance(a, d);
    let kind = if from.route == to.route {
        within_route(plan, from, to, gain)
    } else {
        between_routes(plan, from, to, gain)
    };
    kind.map(|kind| Move {
        from: *from,
        to: *to,
        kind,
    })
}

/// The distance saved at the far ends of two strings that change places.
#[inline(always)]
fn far_gain(plan: &Plan, from: &Cut, sent: usize, to: &Cut, returned: usize) -> Cost {
    let distance = |a, b| plan.network.distance(a, b);
    let (a, b) = (from.nodes[sent], from.nodes[sent + 1]);
    let c = if returned == 0 {
        from.nodes[0]
    } else {
        to.nodes[returned]
    };
    let d = to.nodes[returned + 1];
    distance(a, b) + distance(c, d) - distance(a, d) - distance(c, b)
}

/// `gain` is the distance saved by crossing over at the two cuts.
#[inline]
fn within_route(plan: &Plan, from: &Cut, to: &Cut, gain: Cost) -> Option<Kind> {
    if from.forward != to.forward && gain > 0 && from.nodes[1] != to.nodes[1] {
        return Some(Kind::Reverse);
    }
    (1..from.remaining.min(STRING) + 1)
        .take_while(|&length| {
            from.nodes[length] != to.nodes[0] && from.nodes[length] != to.nodes[1]
        })
        .find(|&length| gain + far_gain(plan, from, length, to, 0) > 0)
        .map(Kind::Shift)
}

/// `gain` is the distance saved by crossing over at the two cuts.
#[inline]
fn between_routes(plan: &Plan, from: &Cut, to: &Cut, gain: Cost) -> Option<Kind> {
    let (source, target) = (&plan.routes()[from.route], &plan.routes()[to.route]);
    let penalty =
        |moved| plan.load_penalty(source.load - moved) + plan.load_penalty(target.load + moved);
    let gain = gain + plan.route_penalty(from.route) + plan.route_penalty(to.route);
    let net = gain - penalty(from.tail_load - to.tail_load);
    if net > 0 && net > overtime_penalty(plan, (from, from.remaining), (to, to.remaining)) {
        return Some(Kind::Exchange {
            sent: from.remaining,
            returned: to.remaining,
        });
    }
    // Fixed ranges unroll, and the one branch in them is rarely taken.
    for sent in 1..STRING + 1 {
        for returned in 0..STRING + 1 {
            let gain = gain + far_gain(plan, from, sent, to, returned);
            let exists = (sent <= from.remaining) & (returned <= to.remaining);
            let net = gain - penalty(from.loads[sent] - to.loads[returned]);
            if exists & (net > 0) && net > overtime_penalty(plan, (from, sent), (to, returned)) {
                return Some(Kind::Exchange { sent, returned });
            }
        }
    }
    None
}

/// What two routes would pay for their durations after exchanging so many customers beyond each cut.
#[cold]
fn overtime_penalty(plan: &Plan, one: (&Cut, usize), other: (&Cut, usize)) -> Cost {
    if plan.network.max_duration.is_none() {
        return 0;
    }
    // The last of the customers that leave, and the node after them.
    let far_end = |(cut, count): (&Cut, usize)| {
        let customers = &plan.routes()[cut.route].customers;
        let last = if cut.forward {
            customers.last()
        } else {
            customers.first()
        };
        match last {
            Some(&last) if count == cut.remaining => (last, DEPOT),
            _ => (cut.nodes[count], cut.nodes[count + 1]),
        }
    };
    let duration = |(cut, leaving): (&Cut, usize), (source, arriving): (&Cut, usize)| {
        let (mut at, rejoined) = (cut.nodes[0], far_end((cut, leaving)).1);
        let mut time = plan.elapsed(at, cut.forward) + plan.elapsed(rejoined, !cut.forward);
        if arriving > 0 {
            let (first, last) = (source.nodes[1], far_end((source, arriving)).0);
            time += plan.network.distance(at, first) + plan.network.service_time(first);
            time += plan.elapsed(last, source.forward) - plan.elapsed(first, source.forward);
            at = last;
        }
        time + plan.network.distance(at, rejoined)
    };
    plan.duration_penalty(duration(one, other)) + plan.duration_penalty(duration(other, one))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{assert_complete, network};
    use crate::penalty::Penalty;

    #[test]
    fn every_move_lowers_the_cost() {
        let cost = |plan: &Plan| {
            let penalties: Cost = (0..plan.routes().len())
                .map(|route| plan.route_penalty(route))
                .sum();
            plan.distance() + penalties
        };
        for seed in 0..20 {
            let network = network(seed);
            let customers = Vec::from_iter(network.customers());
            let mut plan = Plan::new(
                &network,
                Penalty::new(&network),
                customers.chunks(1 + 4 * seed as usize),
            );
            let first = cost(&plan);
            while let Some(found) = network
                .customers()
                .find_map(|customer| first_improvement(&plan, customer))
            {
                let before = cost(&plan);
                found.apply(&mut plan);
                assert!(cost(&plan) < before);
                assert_complete(&plan);
            }
            assert!(cost(&plan) < first);
        }
    }
}
