//! Pattern databases for your own problem.
//!
//! An *abstraction* forgets part of a state: most of a puzzle's pieces, say. That leaves a space
//! small enough to search whole, and a *pattern database* holds the distance from each of its
//! states to the goal. A real solution also solves the abstract problem, so that distance never
//! overestimates (Culberson and Schaeffer 1998).
//!
//! ```
//! use deepen_tables::pattern::Builder;
//!
//! // A knight heads for (0, 0) on a board whose top joins its bottom. The table knows only its column.
//! let jumps = |&(x, y): &(i8, i8)| {
//!     [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
//!         .map(|(dx, dy)| ((x + dx, (y + dy).rem_euclid(8)), 1_u32))
//!         .into_iter()
//!         .filter(|((x, _), _)| (0..8).contains(x))
//! };
//! let columns = Builder::new([(0, 0)], jumps).build(|&(x, _)| x)?;
//! assert_eq!(columns.cost(&(7, 3)), 4);
//! # Ok::<(), deepen_tables::TableError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | build from a [`Problem`](deepen_search::Problem) | [`Builder::of`] |
//! | take a byte an entry, and build several times faster | [`Builder::build_numbered`], or [`Builder::build_ranked`] |
//! | keep a table between runs | [`Builder::saved`] |
//! | have moves that cannot be undone | nothing more, or [`Builder::starts`] |
//! | add tables up | [`Sum`], with [`Builder::costs`] |
//! | guide a search | any table, [`Max`] or [`Sum`] as its [`Heuristic`](deepen_search::Heuristic) |
//!
//! # What you must see to
//!
//! - **Give every goal**, or at least one with each abstract state that a goal can have.
//! - **Keep in the abstract state whatever decides which moves there are**, such as the blank of a
//!   sliding puzzle. The builder expands only the first state that it finds for each abstract
//!   state. If forgotten pieces can be in the way, as in the Towers of Hanoi, give it moves that
//!   ignore them.
//! - **Costs are integers.**
//!
//! Each table is tried on random walks from the goals and any starts, and refused if it
//! overestimates a step. That finds a mistake that is common in the space, but it is not a proof.

mod abstraction;
mod builder;
mod check;
mod combine;
mod database;
mod entries;
mod fingerprint;
mod frontier;
mod moves;
mod one_way;
mod outward;
mod program;
mod space;
mod sweep;

pub use self::abstraction::{Abstraction, Hashed, Numbered};
pub use self::builder::Builder;
pub use self::combine::{Max, Sum, Tables};
pub use self::database::PatternDatabase;
pub use self::moves::{ClosureMoves, IntegerCost, Moves, ProblemMoves};
pub use self::program::set_program_file;
use crate::TableError;

/// Why a problem and its abstraction give no pattern database. It comes inside
/// [`TableError::Invalid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The list of goals is empty.
    #[error("a pattern database needs at least one goal")]
    NoGoal,
    /// A move's cost is negative, or a distance is too large.
    #[error("costs must not be negative, and distances must fit both 32 bits and the cost type")]
    Cost,
    /// The numbering went past its stated length.
    #[error("a state has the number {number}, but there were to be only {len}")]
    Number {
        /// The state's number.
        number: usize,
        /// The stated length.
        len: usize,
    },
    /// States with one abstract state differ in their moves.
    #[error(
        "the table would overestimate: states with the same abstract state must have the same moves, so keep in it whatever decides them"
    )]
    Abstraction,
    /// A goal of the problem is not among those that were given.
    #[error("the problem has a goal that the table was not given")]
    MissingGoal,
    /// The tables of a [`Sum`] count a move more than once.
    #[error("the sum would overestimate: split each move's cost among the tables")]
    CostsNotSplit,
    /// A table was to be saved, with nothing to tell when the problem's data changes.
    #[error(
        "the problem or the abstraction holds data, so a saved table needs that data as its inputs"
    )]
    NoInputs,
}

impl From<Refusal> for TableError {
    fn from(refusal: Refusal) -> Self {
        Self::invalid(refusal)
    }
}
