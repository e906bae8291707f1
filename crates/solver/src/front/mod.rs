//! The solver as its users see it: options in, a checked report out.

mod fallback;
mod reach;
mod report;
mod request;
mod route;
mod shortcut;

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use deepen_board::Board;
use deepen_heuristics::pdb::{self, MAX_CELLS};
#[cfg(feature = "checkpoint")]
use deepen_runs::Session;
use deepen_search::{Cancel, Limits, Status};
use deepen_simd::{Simd, SimdError};
use deepen_tables::{Store, TableError};

use self::fallback::{Fallback, time_for_proof};
use self::request::{Found, Request};
#[cfg(feature = "cluster")]
pub(crate) use self::route::Method;
#[cfg(feature = "checkpoint")]
use crate::checkpoint::{Checkpoint, with_query};
use crate::mtm::SlideTables;
use crate::sharing::Sharing;
use crate::stm::TileTables;
use crate::types::{Config, Error, Metric, Options, Progress, Report};

/// Up to this many cells, any board can be proved, and a search has no timeout by default.
const SMALL_BOARD: usize = 25;
/// What the proof for a larger board gets, unless the caller sets a timeout.
const LARGE_BOARD_TIMEOUT: Duration = Duration::from_secs(10);

/// Solves a board in the fewest moves, for the blank-last goal.
///
/// This is [`Solver::solve`] with default options, on a solver that the whole process shares.
///
/// # Errors
/// Only if the solver has a bug.
pub fn solve(board: &Board) -> Result<Report, Error> {
    static SHARED: LazyLock<Solver> = LazyLock::new(Solver::default);
    SHARED.solve(board, &Options::default())
}

/// Solves boards of any size and goal, and keeps the tables that they share.
///
/// Making one costs nothing: tables are loaded or built when they will pay for themselves. Use one
/// solver for all boards and all threads. Searches run on the current rayon pool.
pub struct Solver {
    memory: Option<u64>,
    pub(crate) simd: Result<Simd, SimdError>,
    pub(crate) store: Arc<Store>,
    pub(crate) tile_tables: TileTables,
    pub(crate) slide_tables: SlideTables,
    #[cfg(feature = "checkpoint")]
    checkpoint: Option<Checkpoint>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("memory", &self.memory)
            .field("simd", &self.simd)
            .finish_non_exhaustive()
    }
}

/// What surrounds one call of [`Solver::solve_with`].
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// Roughly how many other boards are yet to be solved. The more there are, the sooner tables
    /// pay. With none, the time to get tables counts towards this board's timeout.
    pub waiting: usize,
    /// Hears, on the calling thread, after each pass and often within a long one.
    pub on_progress: Option<&'a dyn Fn(&Progress)>,
}

impl Solver {
    /// A solver that keeps within `config`.
    pub fn new(config: Config) -> Self {
        let Config {
            cache,
            memory,
            simd,
            on_note,
        } = config;
        let store = Arc::new(Store::new(cache).with_memory(memory).with_notes(on_note));
        Self {
            memory,
            simd: simd.map_or_else(Simd::standard, Simd::checked),
            tile_tables: TileTables::new(store.clone()),
            slide_tables: SlideTables::new(store.clone()),
            store,
            #[cfg(feature = "checkpoint")]
            checkpoint: None,
        }
    }

    /// The same solver, resuming each board from `checkpoint` and keeping its progress there.
    /// A search that is traced does neither.
    #[cfg(feature = "checkpoint")]
    #[must_use]
    pub fn with_checkpoint(self, checkpoint: impl Into<Option<Checkpoint>>) -> Self {
        Self {
            checkpoint: checkpoint.into(),
            ..self
        }
    }

    /// Solves a board. One that cannot reach its goal is reported at once, without search.
    ///
    /// # Errors
    /// If the options do not go together, or do not fit the board.
    pub fn solve(&self, board: &Board, options: &Options) -> Result<Report, Error> {
        self.solve_with(board, options, Context::default())
    }

    /// Like [`solve`](Self::solve), for a board that is one of many or that someone is watching.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_with(
        &self,
        board: &Board,
        options: &Options,
        context: Context<'_>,
    ) -> Result<Report, Error> {
        #[cfg(feature = "checkpoint")]
        if let Some(session) = self.session(board, options) {
            return self.solve_in(session, board, options, context);
        }
        self.solve_shared(Sharing::local(options.parallel), board, options, context)
    }

    /// Builds and stores all the tables that long work towards `goal` would, so that no later
    /// solve has to.
    ///
    /// # Errors
    /// If the goal has more than 64 cells, or 25 in the multi-tile metric; if the system refuses
    /// memory; or if `cancel` is used.
    pub fn prepare(&self, goal: &Board, metric: Metric, cancel: &Cancel) -> Result<(), Error> {
        Ok(match metric {
            Metric::SingleTile if goal.size().cells() > MAX_CELLS => {
                Err(TableError::from(pdb::Error::BoardTooLarge(goal.size())))
            }
            Metric::SingleTile => self.tile_tables.prepare(goal, cancel),
            Metric::MultiTile => self.slide_tables.prepare(goal, cancel),
        }?)
    }

    /// The board's part of the checkpoint, if there is one.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn session(&self, board: &Board, options: &Options) -> Option<Session> {
        self.checkpoint.as_ref()?.session(board, options)
    }

    /// Solves a board with a record in a checkpoint, or with helpers on other ranks.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn solve_in(
        &self,
        session: Session,
        board: &Board,
        options: &Options,
        context: Context<'_>,
    ) -> Result<Report, Error> {
        let session = session
            .with_store(self.store.clone())
            .parallel(options.parallel);
        let sharing = Sharing {
            parallel: options.parallel,
            session: Some(&session),
        };
        self.solve_shared(sharing, board, options, context)
    }

    fn solve_shared(
        &self,
        sharing: Sharing<'_>,
        board: &Board,
        options: &Options,
        context: Context<'_>,
    ) -> Result<Report, Error> {
        options.validate()?;
        let goal = options.goal.board(board.size())?;
        if !board.can_reach(&goal) {
            return Ok(Report::unsolvable(goal, options.want));
        }
        let found = self.answer(&Request {
            board,
            goal: &goal,
            options,
            limits: &limits_for(board, options),
            waiting: context.waiting,
            on_progress: context.on_progress,
            sharing,
        })?;
        Ok(report::of(found, goal, options))
    }

    /// Searches, unless the checkpoint has the answer. Checks the answer, and tells the checkpoint.
    fn answer(&self, request: &Request<'_>) -> Result<Found, Error> {
        let checked = |found: Found| {
            self.store.confirm()?;
            report::replay(request, &found).map(|()| found)
        };
        let search = || match request.options.within {
            Some(share) => checked(self.within(request, share)?),
            None if request.options.fast => checked(self.shortcut(request)?),
            None => checked(self.prove(request)?),
        };
        #[cfg(feature = "checkpoint")]
        if let Some(session) = request.sharing.session {
            return with_query(request.options, |query| {
                if let Some((outcome, listed)) = session.recall(query) {
                    return checked(Found {
                        outcome,
                        out_of_reach: false,
                        listed: listed.into_iter().map(Into::into).collect(),
                        trace: None,
                        by_fast_search: false,
                    });
                }
                let mut found = search()?;
                let listed = found.listed.iter().map(|moves| &moves[..]);
                session.conclude(query, &mut found.outcome, listed);
                // The bound may now be that of an earlier run.
                checked(found)
            });
        }
        search()
    }

    /// Searches for a proof, and for a short solution in its stead if a limit stops that.
    fn prove(&self, request: &Request<'_>) -> Result<Found, Error> {
        let Request { board, limits, .. } = *request;
        let fallback = RefCell::new(Fallback::new(request, self.beam_memory(request)));
        let on_progress = |progress: &Progress| {
            let progress = fallback.borrow_mut().progress(progress);
            request.on_progress.inspect(|hear| hear(&progress));
        };
        let listens = request.on_progress.is_some() || reach::may_give_up(request);
        let shorter = (limits.timeout.filter(|_| request.options.best_effort)).map(|timeout| {
            limits
                .clone()
                .timeout(time_for_proof(board.size(), timeout))
        });
        let mut found = self.search(&Request {
            limits: shorter.as_ref().unwrap_or(limits),
            on_progress: listens.then_some(&on_progress),
            ..*request
        })?;
        found.out_of_reach = fallback.borrow().is_out_of_reach();
        fallback.into_inner().conclude(&mut found);
        found.out_of_reach &= found.outcome.status != Status::Solved;
        Ok(found)
    }

    /// The limit on the search for a short solution, which takes too little to need a default.
    fn beam_memory(&self, request: &Request<'_>) -> Option<usize> {
        let spare = self.memory.map(|_| self.store.spare_memory());
        (request.limits.max_memory).or(spare.and_then(|bytes| bytes.try_into().ok()))
    }
}

fn limits_for<'a>(board: &Board, options: &'a Options) -> Cow<'a, Limits> {
    let limits = &options.limits;
    if !options.fast && limits.timeout.is_none() && board.size().cells() > SMALL_BOARD {
        Cow::Owned(limits.clone().timeout(LARGE_BOARD_TIMEOUT))
    } else {
        Cow::Borrowed(limits)
    }
}
