//! Random instances and plans for the unit tests.

use rand::{RngExt, SeedableRng};

use crate::network::{Network, Penalty};
use crate::plan::Plan;
use crate::{Customer, Instance, Point, Random, descent, savings};

/// 80 customers, of whom a vehicle serves from 3 to 10, depending on the seed.
pub(crate) fn network(seed: u64) -> Network {
    let mut random = Random::seed_from_u64(seed);
    let customers = [(); 80].map(|()| Customer {
        at: Point {
            x: random.random_range(0.0..500.0),
            y: random.random_range(0.0..500.0),
        },
        demand: random.random_range(1..20),
    });
    let instance = Instance::new(
        Point { x: 200.0, y: 100.0 },
        &customers,
        random.random_range(30..100),
    );
    Network::new(&instance.unwrap(), usize::MAX)
}

/// A feasible plan after local search.
pub(crate) fn local_optimum(network: &Network, seed: u64) -> Plan<'_> {
    let mut plan = savings::plan(
        network,
        Penalty::new(network).prohibitive(),
        &mut Random::seed_from_u64(seed),
    );
    descent::descend(&mut plan);
    plan
}

/// Checks that every customer is on exactly one route, where its stop says.
pub(crate) fn assert_complete(plan: &Plan) {
    let visits: usize = plan
        .routes()
        .iter()
        .map(|route| route.customers.len())
        .sum();
    assert_eq!(visits, plan.network.customers().len());
    for customer in plan.network.customers() {
        let stop = plan.stop(customer);
        assert_eq!(plan.routes()[stop.route].customers[stop.index], customer);
    }
}
