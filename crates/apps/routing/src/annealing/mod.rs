//! The search for large instances with long routes: simulated annealing over ruin and recreate.
//!
//! The genetic algorithm pays for whole routes in every child, which is too slow here. An annealing
//! step touches about ten customers, however long their routes are.

mod cooling;
mod deepening;
mod exchange;
#[cfg(test)]
mod fixtures;
mod network;
mod penalty;
mod plan;
mod recreate;
mod rounds;
mod ruin;
mod sweep;
mod usage;

pub(crate) use rounds::Rounds;
