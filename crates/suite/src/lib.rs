#![doc = include_str!("../README.md")]

mod batch;
mod contender;
mod error;
mod referee;
mod run;
mod set;
mod stats;
mod suite;

pub use batch::{Batch, Done, Place};
pub use contender::{Answer, Contender, Label, Task};
pub use error::Error;
pub use run::Run;
pub use set::Set;
pub use stats::{Comparison, Distribution, Ratio, Scoreboard, Summary};
pub use suite::{Row, Suite};
