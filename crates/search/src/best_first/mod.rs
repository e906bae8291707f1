//! The searches that remember every state.
//!
//! A [`Workspace`] holds the states, and [`BestFirst`] takes them from an open list and expands
//! them. The open list decides which algorithm that is. Bidirectional search and the k shortest
//! paths are built from two or more such searches.
//!
//! A search borrows nothing. Each call lends it a [`Context`], so it can be paused between any
//! two expansions.

mod bidirectional;
mod expansion;
mod k_shortest;
mod open;
mod optimal_paths;
mod run;
mod sides;
mod slots;
mod ties;
mod workspace;

pub(crate) use self::bidirectional::Bidirectional;
pub(crate) use self::expansion::{BestFirst, Context, Exit};
pub(crate) use self::k_shortest::KShortest;
pub(crate) use self::open::{Beam, Cheapest, Fringe, OpenList, Queue, Stack, Weighted};
pub(crate) use self::sides::Sides;
pub(crate) use self::slots::{Id, Numbering};
pub use self::workspace::Workspace;
