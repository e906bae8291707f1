//! Suites of sliding-tile puzzles.

mod contender;
mod error;
mod referee;
mod set;
mod suite;

pub use contender::{Answer, Contender, Label, Task};
pub use error::Error;
pub use set::Set;
pub use suite::{Row, Suite};
