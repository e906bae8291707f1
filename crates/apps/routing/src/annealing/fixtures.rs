//! Plans for the unit tests.

use super::network::{AnnealingNetwork, Cost};
use super::penalty::PenaltySchedule;
use super::plan::LinkedPlan;
use crate::savings;

pub(crate) fn network(seed: u64) -> AnnealingNetwork {
    AnnealingNetwork::new(crate::fixtures::network(seed))
}

/// The savings routes and one empty route, with penalties that differ from route to route.
pub(crate) fn plan(network: &AnnealingNetwork) -> LinkedPlan<'_> {
    let routes = savings::radial_routes(&network.base);
    let mut plan = LinkedPlan::new(network, &routes, routes.len() + 1);
    let schedule = PenaltySchedule::new(network.limit, network.route_usage(&[1]), 1e8, 10, 8, 100);
    plan.adjust_penalties(|route, penalty, _| *penalty = schedule.first(1e6 * route as f64));
    plan
}

/// Checks that every customer is on one route, and that the running totals equal fresh ones.
pub(crate) fn assert_consistent(plan: &LinkedPlan) {
    let (network, routes) = (plan.network, plan.to_routes());
    let mut customers = routes.concat();
    customers.sort_unstable();
    assert_eq!(customers, Vec::from_iter(network.customers()));
    assert_eq!(
        plan.distance(),
        routes
            .iter()
            .map(|route| network.length(route))
            .sum::<Cost>()
    );
    for route in &routes {
        assert_eq!(
            plan.routes()[plan.visit(route[0]).route()].used,
            network.route_usage(route)
        );
    }
    let is_feasible = routes
        .iter()
        .all(|route| network.allows(network.route_usage(route)));
    assert_eq!(plan.is_feasible(), is_feasible);
}
