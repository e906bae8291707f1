//! Which search a job goes to.

use std::time::Instant;

use deepen_board::Board;
use deepen_heuristics::pdb;
use deepen_search::{Cancel, Stats, Status, Stop};

use super::{Engine, Error, Found, Heuristic, Job, MAX_TUNED_CELLS, Metric, Options, Solver};
use crate::TableError;
use crate::named::{Guide, Named};
use crate::tuned::Workshop;

impl Solver {
    /// Builds and stores all the tables that long work towards `goal` would, so that no later
    /// solve has to.
    ///
    /// # Errors
    /// If the goal has more than 25 cells, the system refuses memory, or `cancel` is used.
    pub fn prepare(&self, goal: &Board, metric: Metric, cancel: &Cancel) -> Result<(), Error> {
        if goal.size().cells() > MAX_TUNED_CELLS {
            return Err(TableError::from(pdb::Error::BoardTooLarge(goal.size())).into());
        }
        match metric {
            Metric::SingleTile => self.workshop(&|| self.memory())?.prepare(goal, cancel)?,
            Metric::MultiTile => self
                .mtm
                .prepare(goal, &self.store, &|| self.memory(), cancel)?,
        }
        Ok(())
    }

    pub(super) fn search(&self, job: &Job<'_>) -> Result<Found, Error> {
        if job.options.trace.is_none() {
            return self.route(job);
        }
        // Tracing is slow, so a search that outgrows its trace is begun again without.
        let traced = self.route(job)?;
        let is_cancelled = job.limits.cancel.as_ref().is_some_and(Cancel::is_cancelled);
        if traced.status != Status::Stopped(Stop::Cancelled) || is_cancelled {
            return Ok(traced);
        }
        let options = &Options {
            trace: None,
            ..job.options.clone()
        };
        let spent = Stats {
            elapsed: traced.stats.elapsed,
            ..Stats::default()
        };
        let limits = &job.limits.after(&spent);
        let mut found = self.route(&Job {
            options,
            limits,
            ..*job
        })?;
        found.stats += spent;
        Ok(found)
    }

    fn route(&self, job: &Job<'_>) -> Result<Found, Error> {
        let options = job.options;
        let is_auto = options.engine == Engine::Auto && options.trace.is_none();
        let is_small = job.board.size().cells() <= MAX_TUNED_CELLS;
        let named = |guide| self.named(job).search(guide);
        match (options.metric, &options.heuristic) {
            _ if !options.engine.is_informed() => self.named(job).search_blindly(),
            (_, Heuristic::None) => self.named(job).search_blindly(),
            (Metric::MultiTile, _) if is_auto => {
                self.mtm.search(job, &self.store, &|| self.memory())
            }
            (Metric::MultiTile, _) => self.named(job).search_slides(),
            (_, Heuristic::Misplaced) => named(Guide::Misplaced),
            (_, Heuristic::LinearConflict) => named(Guide::LinearConflict),
            _ if is_auto && is_small && Workshop::takes(job) => self.tuned_search(job),
            (_, Heuristic::Manhattan) => named(Guide::Manhattan),
            (_, Heuristic::Auto) if is_small && options.trace.is_none() => {
                self.with_tables_if_long(job)
            }
            (_, Heuristic::Auto) => named(Guide::LinearConflict),
            (_, Heuristic::Pdb | Heuristic::Partition(_)) => self.with_tables(job),
        }
    }

    pub(crate) fn workshop<'a>(
        &'a self,
        memory: &'a dyn Fn() -> u64,
    ) -> Result<Workshop<'a>, Error> {
        Ok(Workshop {
            tuned: &self.tuned,
            store: &self.store,
            simd: self.simd.clone()?,
            memory,
        })
    }

    fn tuned_search(&self, job: &Job<'_>) -> Result<Found, Error> {
        let start = Instant::now();
        match self.workshop(&|| self.memory())?.search(job) {
            Err(Error::Tables(TableError::Cancelled)) => self.without_tables(job, start),
            found => found,
        }
    }

    /// A named engine with tables.
    fn with_tables(&self, job: &Job<'_>) -> Result<Found, Error> {
        let start = Instant::now();
        match self.workshop(&|| self.memory())?.database(job) {
            Ok(tables) => self.named(job).search(Guide::Tables(&tables)),
            Err(TableError::Cancelled) => self.without_tables(job, start),
            Err(error) => Err(error.into()),
        }
    }

    /// For a job whose tables a limit has cut short. The same limit stops this search, which then
    /// has the bound of its first node.
    fn without_tables(&self, job: &Job<'_>, start: Instant) -> Result<Found, Error> {
        let limits = &job.limits.after(&Stats {
            elapsed: start.elapsed(),
            ..Stats::default()
        });
        self.named(&Job { limits, ..*job })
            .search(Guide::LinearConflict)
    }

    /// A named engine with linear conflict, and again with tables if that takes about as long as
    /// building them would.
    fn with_tables_if_long(&self, job: &Job<'_>) -> Result<Found, Error> {
        let patience = if job.board.size().cells() <= 16 {
            1 << 20
        } else {
            1 << 24
        };
        if job.limits.max_nodes.is_some_and(|nodes| nodes <= patience) {
            return self.named(job).search(Guide::LinearConflict);
        }
        let limits = &job.limits.clone().max_nodes(patience);
        let first = self
            .named(&Job { limits, ..*job })
            .search(Guide::LinearConflict)?;
        if !matches!(first.status, Status::Stopped(Stop::Nodes | Stop::Memory)) {
            return Ok(first);
        }
        let rest = Job {
            limits: &job.limits.after(&first.stats),
            ..*job
        };
        let second = match self.with_tables(&rest) {
            Err(Error::Tables(TableError::TooLarge { .. })) => {
                self.named(&rest).search(Guide::LinearConflict)
            }
            found => found,
        }?;
        Ok(in_turn(&first, second))
    }

    fn named<'a>(&self, job: &'a Job<'a>) -> Named<'a> {
        // On a pool's thread, each of the others may be running a search too.
        let sharers = rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads());
        let share = || usize::try_from(self.memory()).unwrap_or(usize::MAX) / sharers;
        Named {
            job,
            memory: job.limits.max_memory.unwrap_or_else(share),
        }
    }
}

/// What two searches of one board have found, the second begun when the first was stopped.
fn in_turn(first: &Found, mut second: Found) -> Found {
    second.stats += first.stats;
    second.lower_bound = second.lower_bound.max(first.lower_bound);
    second.solution = second.solution.or_else(|| first.solution.clone());
    second
}
