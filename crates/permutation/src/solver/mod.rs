//! The way in: a solver for one puzzle, which keeps its tables from position to position.

mod cluster;
mod instance;
mod options;
mod search;

use std::sync::Arc;

pub use cluster::ClusterJob;
use deepen_runs::{Checkpoint, Session};
use deepen_search::{Budget, Cancel, Limits, Stats, Stop};
use deepen_simd::Simd;
use deepen_tables::{Store, within};
use fearless_simd::Level;
pub use options::{Census, Options, Report, SolveError, Status, Want};

use self::search::Search;
use crate::fast::Fast;
use crate::group::{Parity, arrangements};
use crate::reach::Reach;
use crate::space::Space;
use crate::tiers::Tables;
use crate::{Metric, MoveSet, Position, Puzzle, Unreachable};

/// Solves the positions of one puzzle. Threads may share it, and so share its tables.
pub struct Solver {
    puzzle: Puzzle,
    moves: MoveSet,
    tables: Tables,
    reach: Reach,
    parity: Option<Parity>,
    fast: Fast,
}

impl Solver {
    /// A solver that keeps its large tables in the standard cache folder, within the default cap on
    /// memory. No table is built until a search needs it.
    ///
    /// # Errors
    /// As for [`with_store`](Self::with_store).
    pub fn new(puzzle: Puzzle, metric: Metric) -> Result<Self, SolveError> {
        Self::with_store(puzzle, metric, Arc::default())
    }

    /// A solver whose cache folder and memory cap are those of `store`.
    ///
    /// # Errors
    /// If the puzzle has too many moves in this metric, or `DEEPEN_SIMD` cannot be obeyed.
    pub fn with_store(
        puzzle: Puzzle,
        metric: Metric,
        store: Arc<Store>,
    ) -> Result<Self, SolveError> {
        let level = Simd::standard()?.level().unwrap_or_else(Level::baseline);
        let moves = MoveSet::new(&puzzle, metric)?;
        let goals = Vec::from_iter(puzzle.goals.iter().map(|goal| goal.0.clone()));
        let space = Arc::new(Space::new(&puzzle.sets, &goals, &moves.permutations));
        let reach = Reach::new(&space);
        let colourings: f64 = (0..space.sets.len())
            .map(|set| arrangements(&space, set, &space.goals[0]))
            .product();
        // The arrangements of over 170 pieces overflow.
        let states = (colourings.min(reach.chain.order()) * goals.len() as f64).min(f64::MAX);
        Ok(Self {
            puzzle,
            moves,
            parity: Parity::find(&space),
            tables: Tables::new(space, states, store, level),
            reach,
            fast: Fast::default(),
        })
    }

    #[cfg(test)]
    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The moves that solutions are made of.
    pub fn moves(&self) -> &MoveSet {
        &self.moves
    }

    /// The number of elements in the group that the moves generate, to about 15 digits.
    pub fn group_order(&self) -> f64 {
        self.reach.chain.order()
    }

    /// The number of symmetries that were found from the moves, up to 128.
    pub fn symmetries(&self) -> usize {
        self.tables.symmetries.len()
    }

    /// Finds one optimal solution, however long that takes.
    ///
    /// # Errors
    /// As for [`solve_with`](Self::solve_with).
    pub fn solve(&self, position: &Position) -> Result<Report, SolveError> {
        self.solve_with(position, &Options::default())
    }

    /// Searches on the terms of `options`.
    ///
    /// # Errors
    /// If the position is of another puzzle, or a table was changed on disk during the search.
    pub fn solve_with(
        &self,
        position: &Position,
        options: &Options<'_>,
    ) -> Result<Report, SolveError> {
        self.solve_in(
            self.session(position, options.checkpoint),
            position,
            options,
        )
    }

    /// A name for the moves and the goals, which differs for any puzzle with other answers. Give it
    /// to a checkpoint's `Input` as the metric.
    pub fn fingerprint(&self) -> String {
        let goals = self.puzzle.goals.iter().map(|goal| &goal.0[..]);
        let details = Vec::from_iter(goals.chain(self.moves.permutations.iter().map(|mv| &mv[..])));
        format!("puzzle {:032x}", self.tables.space.fingerprint(&details))
    }

    fn session(&self, position: &Position, checkpoint: Option<&Checkpoint>) -> Session {
        checkpoint.map_or_else(Session::default, |it| {
            it.session(&serde_json::json!({ "puzzle": self.fingerprint(), "position": position }))
        })
    }

    /// The state of a position of this puzzle, unless it is proved to have no solution.
    fn state(&self, position: &Position) -> Result<Vec<u8>, Unreachable> {
        let state = self
            .tables
            .space
            .state(&position.0)
            .ok_or(Unreachable::Misplaced)?;
        self.reach
            .obstacle(&self.tables.space, &state)
            .map_or(Ok(state), Err)
    }

    /// Whether the solutions of `state` have an odd length, if they all agree in that.
    fn parity(&self, state: &[u8]) -> Option<bool> {
        self.parity
            .as_ref()
            .map(|it| it.is_odd(&self.tables.space, state))
    }

    fn solve_in(
        &self,
        session: Session,
        position: &Position,
        options: &Options<'_>,
    ) -> Result<Report, SolveError> {
        self.puzzle.check(position)?;
        let session = &session
            .with_store(self.tables.store.clone())
            .parallel(!options.single_threaded);
        let mut report = Report {
            status: Status::Solved,
            solution: None,
            lower_bound: 0,
            count: None,
            all: Vec::new(),
            stats: Stats::default(),
        };
        match self.state(position) {
            Ok(state) => Search::new(self, &state, session, options, &mut report).run()?,
            Err(reason) => report.status = Status::Unsolvable(reason),
        }
        self.tables.store.confirm()?;
        Ok(report)
    }

    /// Counts the positions at each distance from the goals, up to `max_depth`. It holds one
    /// position of each symmetry class in memory, and stops at the store's cap.
    pub fn census(&self, max_depth: Option<u32>, limits: &Limits) -> Census {
        let mut levels = self.tables.levels();
        let grow = |cancel: &Cancel| {
            while !levels.is_complete {
                if max_depth.is_some_and(|most| levels.depth() >= most as usize) {
                    return Err(Stop::Ceiling);
                } else if limits
                    .max_nodes
                    .is_some_and(|most| levels.counts.iter().sum::<u64>() >= most)
                {
                    return Err(Stop::Nodes);
                }
                levels.grow(&self.tables.store, cancel)?;
            }
            Ok(())
        };
        let budget = Budget::start(limits);
        let stop = within(limits, grow).err();
        Census {
            counts: levels.counts,
            stop: stop.map(|stop| {
                budget
                    .check()
                    .err()
                    .filter(|_| stop == Stop::Cancelled)
                    .unwrap_or(stop)
            }),
        }
    }

    /// Builds and stores now the tables that long searches would build when they came to pay.
    ///
    /// # Errors
    /// If `cancel` is used, or the system refuses the memory.
    pub fn build_tables(&self, cancel: &Cancel) -> Result<(), SolveError> {
        Ok(self.tables.build_all(cancel)?)
    }
}
