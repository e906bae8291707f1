//! What to ask of a search.

use deepen_board::Goal;
use deepen_search::engine::Want;
use deepen_search::{Limits, Schedule};

use super::{Engine, Heuristic, Metric};

/// How to solve a board. The default is one optimal solution for the blank-last goal, found in
/// the fastest way.
///
/// ```
/// use deepen_solver::{Goal, Limits, Options, Want};
/// use std::time::Duration;
///
/// let options = Options {
///     goal: Goal::Snail,
///     want: Want::Count,
///     limits: Limits::new().timeout(Duration::from_secs(5)),
///     ..Options::default()
/// };
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    /// The arrangement to reach.
    pub goal: Goal,
    /// What counts as one move.
    pub metric: Metric,
    /// One optimal solution, all of them, or their number.
    pub want: Want,
    /// Gives a short solution at once, without proving that it is the shortest. With a timeout,
    /// it uses all that time to shorten the solution.
    pub fast: bool,
    /// Ends as solved once a solution is proved to exceed the optimum by at most this share of it,
    /// such as 0.1 for a tenth.
    pub within: Option<f64>,
    /// What the search may spend. Without a timeout, a board of more than 25 cells gets ten seconds.
    pub limits: Limits,
    /// Looks for no solution longer than this. [`Engine::Dls`] needs it.
    pub max_depth: Option<u32>,
    /// The search algorithm.
    pub engine: Engine,
    /// The lower bound that guides it. Engines that search blindly ignore it.
    pub heuristic: Heuristic,
    /// How the bound of a deepening engine rises.
    pub schedule: Schedule,
    /// Whether large passes are shared among the threads of the current rayon pool (the default).
    /// Without that, node counts and the choice among optimal solutions are repeatable.
    pub parallel: bool,
    /// Whether a named engine packs boards into integers where they fit (the default), or keeps
    /// them as arrays.
    pub packed: bool,
    /// Whether a search that a limit stops goes on to find some short solution (the default). A
    /// part of any timeout is kept for that.
    pub best_effort: bool,
    /// Records the start of the search tree in [`Report::trace`](crate::Report::trace): on one
    /// thread, with [`Engine::Ida`] for [`Engine::Auto`], and with no tables unless they are named.
    /// A search that outgrows its trace is begun again without.
    pub trace: Option<Trace>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::default(),
            metric: Metric::default(),
            want: Want::default(),
            fast: false,
            within: None,
            limits: Limits::default(),
            max_depth: None,
            engine: Engine::default(),
            heuristic: Heuristic::default(),
            schedule: Schedule::LeastExceeded,
            parallel: true,
            packed: true,
            best_effort: true,
            trace: None,
        }
    }
}

impl Options {
    /// Checks that the options agree with each other, as every solve does.
    ///
    /// # Errors
    /// Names two that do not.
    pub fn validate(&self) -> Result<(), OptionsError> {
        let lists = self.want != Want::First;
        let needs_proof = lists || self.engine != Engine::Auto || self.trace.is_some();
        let is_share = |share: f64| share.is_finite() && share >= 0.0;
        if self.fast && needs_proof {
            Err(OptionsError::Fast)
        } else if (self.within).is_some_and(|share| needs_proof || self.fast || !is_share(share)) {
            Err(OptionsError::Within)
        } else if self.engine == Engine::Dls && self.max_depth.is_none() {
            Err(OptionsError::NoDepth)
        } else if lists && !self.engine.is_optimal() {
            Err(OptionsError::NotOptimal(self.engine))
        } else if self.metric == Metric::MultiTile {
            self.validate_for_slides()
        } else {
            Ok(())
        }
    }

    fn validate_for_slides(&self) -> Result<(), OptionsError> {
        match &self.heuristic {
            Heuristic::Auto | Heuristic::None => Ok(()),
            Heuristic::Pdb if self.engine == Engine::Auto && self.trace.is_none() => Ok(()),
            Heuristic::Pdb => Err(OptionsError::NoSlideTables),
            other => Err(OptionsError::Unsound(other.clone())),
        }
    }
}

/// Why some [`Options`] cannot be read or do not go together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// The text names none of the choices.
    #[error("{text:?} is none of {choices}")]
    Unknown {
        /// What was given.
        text: String,
        /// What could have been.
        choices: String,
    },
    /// The tiles after `pdb:` are not a partition.
    #[error("{0}")]
    Partition(String),
    /// Depth-limited search has no limit.
    #[error("the dls engine needs a depth limit (--max-depth)")]
    NoDepth,
    /// Optimal solutions are wanted of an engine that cannot tell them from others.
    #[error("the {0} engine does not look for optimal solutions, so it cannot list or count them")]
    NotOptimal(Engine),
    /// A fast solve was given options that belong to a proof.
    #[error(
        "a fast solve has a search of its own: it takes no engine, and cannot list, count or trace"
    )]
    Fast,
    /// A solve within a share of the optimum has no such share, or options that it cannot obey.
    #[error(
        "a solve within a share of the optimum needs a share of zero or more: it takes no engine, and cannot be fast, list, count or trace"
    )]
    Within,
    /// The heuristic would overestimate in this metric.
    #[error("the {0} heuristic counts single tiles, so it would overestimate slides")]
    Unsound(Heuristic),
    /// Tables of slides are wanted of a search that cannot read them.
    #[error("only the auto engine, untraced, has tables of slides")]
    NoSlideTables,
    /// A heuristic of the caller's was given options that it cannot serve.
    #[error(
        "a heuristic function finds one solution in the stm metric: it cannot be fast, stop within a share, list or count"
    )]
    OwnHeuristic,
}

/// The form in which to record a search tree, and the most nodes to record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trace {
    /// A line for each node, indented by its depth.
    Log(usize),
    /// Graphviz's DOT language, with a cluster for each pass.
    Graphviz(usize),
    /// A picture of the same.
    Svg(usize),
}
