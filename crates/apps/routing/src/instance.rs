//! A routing problem: a depot, customers and the capacity of a vehicle.

use thiserror::Error;

/// A place in the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// The horizontal coordinate.
    pub x: f64,
    /// The vertical coordinate.
    pub y: f64,
}

impl Point {
    /// The straight-line distance, rounded to the nearest integer as CVRPLIB does.
    #[inline]
    pub(crate) fn distance(self, other: Self) -> i32 {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        ((dx * dx + dy * dy).sqrt() + 0.5) as i32
    }

    fn is_in_range(self) -> bool {
        self.x.abs() <= Instance::MAX_COORDINATE && self.y.abs() <= Instance::MAX_COORDINATE
    }
}

/// A place that one vehicle must visit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Customer {
    /// Where the customer is.
    pub at: Point,
    /// How much of a vehicle's capacity the visit uses.
    pub demand: u32,
}

/// Why a depot and customers do not make an [`Instance`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstanceError {
    /// There are more than [`Instance::MAX_CUSTOMERS`].
    #[error("{0} customers are too many; the limit is {max}", max = Instance::MAX_CUSTOMERS)]
    TooManyCustomers(usize),
    /// No vehicle could serve this customer.
    #[error("customer {customer} (node {}) has demand {demand}, over the capacity of {capacity}", customer + 1)]
    DemandOverCapacity {
        /// The customer's number, from 1.
        customer: usize,
        /// Its demand.
        demand: u32,
        /// The capacity of a vehicle.
        capacity: u32,
    },
    /// A coordinate of this node (1 is the depot) is not a number, or is too large.
    #[error("the coordinates of node {0} must be numbers between -{max} and {max}", max = Instance::MAX_COORDINATE)]
    Coordinate(usize),
}

/// A capacitated vehicle routing problem with any number of identical vehicles.
///
/// Customers are numbered from 1. An instance always has a solution, since every demand fits in a
/// vehicle. [`str::parse`] reads one from the text of a CVRPLIB `.vrp` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// The depot, with no demand, and then the customers.
    nodes: Vec<Customer>,
    capacity: u32,
}

impl Instance {
    /// The most customers.
    pub const MAX_CUSTOMERS: usize = 10_000;
    /// The largest magnitude of a coordinate.
    pub const MAX_COORDINATE: f64 = 1e8;

    /// Checks the limits above, and that every demand fits in a vehicle.
    pub fn new(depot: Point, customers: &[Customer], capacity: u32) -> Result<Self, InstanceError> {
        if customers.len() > Self::MAX_CUSTOMERS {
            return Err(InstanceError::TooManyCustomers(customers.len()));
        }
        let nodes = [
            &[Customer {
                at: depot,
                demand: 0,
            }],
            customers,
        ]
        .concat();
        for (customer, &Customer { at, demand }) in nodes.iter().enumerate() {
            if !at.is_in_range() {
                return Err(InstanceError::Coordinate(customer + 1));
            }
            if demand > capacity {
                return Err(InstanceError::DemandOverCapacity {
                    customer,
                    demand,
                    capacity,
                });
            }
        }
        Ok(Self { nodes, capacity })
    }

    /// Where every route starts and ends.
    pub fn depot(&self) -> Point {
        self.nodes[0].at
    }

    /// The customers; number 1 comes first.
    pub fn customers(&self) -> &[Customer] {
        &self.nodes[1..]
    }

    /// The most that one vehicle carries.
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The depot and the customers, indexed by customer number.
    pub(crate) fn nodes(&self) -> &[Customer] {
        &self.nodes
    }

    /// The instance that has only these customers, numbered from 1 in this order.
    pub(crate) fn part(&self, customers: &[usize]) -> Self {
        let nodes = [0].iter().chain(customers).map(|&node| self.nodes[node]);
        Self {
            nodes: nodes.collect(),
            capacity: self.capacity,
        }
    }

    /// The places that a route passes, with the depot at both ends.
    pub(crate) fn itinerary(&self, route: &[usize]) -> impl Iterator<Item = Point> {
        [0].iter()
            .chain(route)
            .chain(&[0])
            .map(|&node| self.nodes[node].at)
    }
}
