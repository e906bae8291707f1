//! The solver. `space` numbers a puzzle's cells and tiles; `table`, `plan` and `estimate` make lower
//! bounds for it; and `problem` and `tiers` give those to the engines of `deepen-search`.

mod estimate;
mod options;
mod plan;
mod problem;
mod space;
mod table;
mod tiers;

use std::ops::ControlFlow;
use std::sync::Arc;

use deepen_board::{Moves, Slide};
use deepen_search::engine::Want;
use deepen_search::{Driver, Schedule, Stats, Status, Stop};
use deepen_tables::{CacheDir, Store};
use parking_lot::Mutex;

use self::estimate::Amount;
pub use self::options::{Costs, Error, Options, Report, Solution};
use self::space::Space;
use self::tiers::{SpaceTables, TieredSearch};
use crate::Puzzle;

/// The most cells that the blank of a puzzle may be able to reach.
pub const MAX_OPEN_CELLS: usize = 64;
/// How many listed solutions have their memory set aside at a time.
const LISTED_AT_ONCE: usize = 1024;
/// How many goals have their tables kept in memory.
const KEPT_SPACES: usize = 8;

/// Solves puzzles, and keeps the tables that those with one goal share. Use one for all threads.
pub struct Solver {
    store: Store,
    unweighted: Recent<u32>,
    weighted: Recent<f64>,
}

/// The tables of the spaces that were searched last, the latest first.
type Recent<C> = Mutex<Vec<Arc<SpaceTables<C>>>>;

impl Default for Solver {
    fn default() -> Self {
        Self::new(Store::new(CacheDir::Standard))
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

impl Solver {
    /// A solver that keeps within the memory cap of `store`, and saves its large tables there.
    pub fn new(store: Store) -> Self {
        Self {
            store,
            unweighted: Recent::default(),
            weighted: Recent::default(),
        }
    }

    /// Solves a puzzle. One that cannot be solved is reported at once, without search.
    ///
    /// # Errors
    /// If the puzzle is too large, or the weights do not fit it.
    pub fn solve(&self, puzzle: &Puzzle, options: &Options<'_>) -> Result<Report, Error> {
        if let Costs::Weights(weights) = &options.costs {
            weights.check(puzzle.board().cells())?;
        }
        space::open_cells(puzzle.board(), puzzle.blank())?;
        if !puzzle.is_solvable() {
            return Ok(Report {
                status: Status::Exhausted,
                solution: None,
                lower_bound: f64::INFINITY,
                count: 0,
                all: Vec::new(),
                stats: Stats::default(),
            });
        }
        let (space, start) = Space::new(puzzle, &options.costs)?;
        let report = if space.is_weighted() {
            let driver = Driver::new().schedule(Schedule::Budgeted);
            self.search(&tables_of(&self.weighted, space), &start, options, driver)
        } else {
            let driver = Driver::new().schedule(Schedule::LeastExceeded);
            let driver = driver.on_progress(|progress| {
                let is_exact = options.inflation() == 1.0;
                options
                    .on_progress
                    .filter(|_| is_exact)
                    .inspect(|hear| hear(progress));
            });
            self.search(&tables_of(&self.unweighted, space), &start, options, driver)
        }?;
        let mut solutions = report
            .solution
            .iter()
            .map(|it| &it.moves)
            .chain(&report.all);
        if report.status == Status::Exhausted || !solutions.all(|it| puzzle.is_solved_by(it)) {
            let board = puzzle.board();
            return Err(Error::Internal(format!(
                "the search missed the goal of {board}"
            )));
        }
        Ok(report)
    }

    fn search<C: Amount>(
        &self,
        tables: &SpaceTables<C>,
        start: &[u8],
        options: &Options<'_>,
        driver: Driver<'_, Slide, C>,
    ) -> Result<Report, Error> {
        let (mut all, store) = (Vec::new(), &self.store);
        let (mut reservations, mut is_full) = (Vec::new(), false);
        let driver = driver.max_cost(options.max_cost.map(C::from_f64));
        let mut driver = match options.want {
            Want::First => driver,
            Want::Count => driver.count(),
            Want::All => driver.all(|slides| {
                let moves = steps(slides);
                // A caller is likely to spell them all out, which takes several times as much again.
                let bytes = LISTED_AT_ONCE * (80 + 4 * moves.len());
                all.push(moves);
                if all.len() % LISTED_AT_ONCE == 0 {
                    let Ok(reservation) = store.reserve(bytes as u64) else {
                        is_full = true;
                        return ControlFlow::Break(());
                    };
                    reservations.push(reservation);
                }
                ControlFlow::Continue(())
            }),
        };
        let mut outcome = if start.len() <= 16 {
            TieredSearch::<C, 16>::new(tables, start, store, options).run(&mut driver)
        } else {
            TieredSearch::<C, MAX_OPEN_CELLS>::new(tables, start, store, options).run(&mut driver)
        }?;
        drop(driver);
        if is_full {
            outcome.status = Status::Stopped(Stop::Memory);
        }
        all.sort_unstable();
        let (factor, proved) = (options.inflation(), outcome.lower_bound.to_f64());
        let found = outcome.solution.as_ref().map(|it| it.cost.to_f64());
        let mut lower_bound = found.map_or(proved, |cost| cost.min(proved)) / factor;
        if !tables.space.is_weighted() {
            lower_bound = (lower_bound - 1e-9).ceil().abs();
        }
        Ok(Report {
            status: outcome.status,
            solution: outcome.solution.map(|it| Solution {
                moves: steps(&it.moves),
                cost: it.cost.to_f64(),
                optimal: it.cost.to_f64() <= lower_bound || it.optimal && factor == 1.0,
            }),
            lower_bound,
            count: outcome.count,
            all,
            stats: outcome.stats,
        })
    }
}

fn tables_of<C>(recent: &Recent<C>, space: Space) -> Arc<SpaceTables<C>> {
    let mut recent = recent.lock();
    let tables = match recent.iter().position(|known| known.space == space) {
        Some(at) => recent.remove(at),
        None => Arc::new(SpaceTables::new(space)),
    };
    recent.insert(0, Arc::clone(&tables));
    recent.truncate(KEPT_SPACES);
    tables
}

fn steps(slides: &[Slide]) -> Moves {
    slides.iter().flat_map(|slide| slide.steps()).collect()
}
