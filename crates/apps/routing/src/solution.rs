//! Routes that have been checked against their instance.

use std::fmt;

use thiserror::Error;

use crate::Instance;

/// Why some routes do not solve an instance. Routes and customers are numbered from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolutionError {
    /// A route names a customer that the instance lacks.
    #[error("there is no customer {0}")]
    Unknown(usize),
    /// A customer is visited more than once.
    #[error("customer {0} is visited twice")]
    Repeated(usize),
    /// A customer is on no route.
    #[error("customer {0} is not visited")]
    Unvisited(usize),
    /// A route's demands do not fit in a vehicle.
    #[error("route {route} carries {load}, over the capacity")]
    Overloaded {
        /// The route's number.
        route: usize,
        /// The sum of its demands.
        load: u64,
    },
}

/// Routes that visit every customer once, within the capacity.
///
/// It displays as a CVRPLIB `.sol` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    routes: Vec<Vec<usize>>,
    cost: u64,
}

impl Solution {
    /// Checks the routes and computes their cost from the coordinates. Empty routes are dropped.
    pub fn new(instance: &Instance, mut routes: Vec<Vec<usize>>) -> Result<Self, SolutionError> {
        check_visits(instance, &routes)?;
        let mut cost = 0;
        for (route, number) in routes.iter().zip(1..) {
            let load = route
                .iter()
                .map(|&c| u64::from(instance.nodes()[c].demand))
                .sum();
            if load > u64::from(instance.capacity()) {
                return Err(SolutionError::Overloaded {
                    route: number,
                    load,
                });
            }
            let legs = instance
                .itinerary(route)
                .zip(instance.itinerary(route).skip(1));
            cost += legs.map(|(from, to)| from.distance(to) as u64).sum::<u64>();
        }
        routes.retain(|route| !route.is_empty());
        Ok(Self { routes, cost })
    }

    /// Each vehicle's customers in visiting order, without the depot.
    pub fn routes(&self) -> &[Vec<usize>] {
        &self.routes
    }

    /// The total distance, with each leg rounded to the nearest integer.
    pub fn cost(&self) -> u64 {
        self.cost
    }
}

fn check_visits(instance: &Instance, routes: &[Vec<usize>]) -> Result<(), SolutionError> {
    let mut visited = vec![false; instance.customers().len()];
    for &customer in routes.iter().flatten() {
        match visited.get_mut(customer.wrapping_sub(1)) {
            None => return Err(SolutionError::Unknown(customer)),
            Some(true) => return Err(SolutionError::Repeated(customer)),
            Some(seen) => *seen = true,
        }
    }
    match visited.iter().position(|seen| !seen) {
        Some(index) => Err(SolutionError::Unvisited(index + 1)),
        None => Ok(()),
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (route, number) in self.routes.iter().zip(1..) {
            write!(f, "Route #{number}:")?;
            for customer in route {
                write!(f, " {customer}")?;
            }
            writeln!(f)?;
        }
        write!(f, "Cost {}", self.cost)
    }
}
