//! The parts of the command that the Python package shares, so that both read the same input and
//! give the same results and pictures. They follow the command's needs, and may change in any release.

pub use crate::limits::{limit_name, parse_count, parse_duration, parse_share};
pub use crate::resources::{parse_memory, parse_threads};
pub use crate::trace::trace_nodes;

/// Sliding puzzles, as in `deepen solve` and `deepen random`.
#[cfg(feature = "tiles")]
pub mod tiles {
    pub use crate::commands::random::depth::AtDepth;
    pub use crate::tiles::args::parse_goal;
    pub use crate::tiles::json::report as json;
    pub use crate::tiles::report::BoardReport;
    pub use crate::tiles::solvers::{Request, Solvers, Unanswered, tile_trace};
    pub use crate::tiles::source::{Entries, Entry, Reading, entries};
    pub use crate::tiles::svg::animation;
    pub use crate::tiles::task::{Origin, Task};
}

/// Permutation puzzles, as in `deepen puzzle`.
#[cfg(feature = "puzzle")]
pub mod puzzle {
    pub use crate::commands::puzzle::json::report as json;
    pub use crate::commands::puzzle::source::{Entries, Entry, each_argument as entries};
}
