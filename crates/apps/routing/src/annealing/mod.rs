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
mod parts;
mod penalty;
mod plan;
mod recreate;
mod rounds;
mod ruin;
mod start;
mod sweep;
mod task;
mod usage;

pub(crate) use rounds::Rounds;
pub(crate) use start::Start;
