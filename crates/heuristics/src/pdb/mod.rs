//! Additive, zero-aware pattern databases, at one bit an entry.
//!
//! A *pattern* is a few of the tiles. Its table knows how many moves of those tiles alone it takes
//! to bring them home, wherever they and the blank are. Patterns that share no tile never count the
//! same move, so their distances add up to a lower bound (Korf and Felner 2002). Keeping track of
//! the blank's region makes each move change one distance by exactly one, so that a single bit says
//! which way (Clausecker and Reinefeld 2019).
//!
//! Divide the tiles with a [`Partition`], and build a [`PatternDatabase`] from that. For other
//! problems than sliding tiles, see `deepen_tables::pattern`.

// Each module uses only those in the groups above its own.
mod cells;
mod order;

mod error;
mod index;

mod shape;

mod partition;
mod table;

mod build;
mod downhill;

mod view;

mod database;

pub use self::cells::MAX_CELLS;
pub use self::database::{Memo, PatternDatabase};
pub use self::error::Error;
pub use self::order::MAX_TILES;
pub use self::partition::Partition;
// `deepen-solver` stores the tables and reads them in its own loops. These may change in any release.
#[doc(hidden)]
pub use self::{
    build::Builder,
    cells::{Cells, Grid},
    index::{BINOMIAL, Cohorts, Index},
    shape::{Pattern, Shape},
    table::Table,
    view::{Detours, Part, Positions, View},
};
