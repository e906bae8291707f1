//! Optimal solutions in the multi-tile metric, where a slide of several tiles is one move.
//!
//! Sums over tiles overestimate here, so the bounds are of another kind: `crossings` needs no
//! table, and `lookups` solves the puzzle exactly with its tiles reduced to a few colours. A search
//! starts without tables, and takes larger ones once it has done a part of the work of making them.

mod blocks;
mod build;
mod crossings;
mod lookups;
mod rank;
mod slides;
mod space;
mod table;
#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use deepen_board::{Board, Size, Slide};
use deepen_search::{
    Cancel, Driver, Outcome, Stats, Status, Stop, Tree,
    engine::{DepthFirst, Parallel},
};

use self::{
    blocks::Blocks,
    lookups::{Lookups, Symmetry},
    table::{Plan, Table},
};
pub(crate) use self::{crossings::Crossings, slides::Slides};
use crate::{
    Error,
    cache::{Shelf, Store, TableError},
    front::{Found, Job, Turn},
};

/// The most lines of the tables of each tier: about 0.1 s and 8 s to build on one thread.
const TIERS: [u64; 2] = [2_000_000, 160_000_000];
/// Tables are taken after one node of search for this many of their lines, or this many if they
/// need only be loaded. That is a twentieth of the time that they will take, and each
/// tier makes a hard search tens of times faster.
const LINES_PER_NODE: u64 = 8;
const STORED_LINES_PER_NODE: u64 = 2000;
/// Colours take two bits a cell, and ranks three pieces of eight tiles.
const MAX_TABLE_CELLS: usize = 25;

/// The tables that all searches share.
#[derive(Default)]
pub(crate) struct Mtm {
    tables: Shelf<Plan, Table>,
    ledger: Mutex<HashMap<(Size, usize), Account>>,
}

/// What is known of the boards of one size and goal cell of the blank.
#[derive(Clone, Default)]
struct Account {
    /// The tiers that fit in memory, smallest first.
    tiers: Arc<[[Plan; 2]]>,
    /// How many of them have been taken, or passed over, and the tables of the last.
    taken: usize,
    tables: Option<[Arc<Table>; 2]>,
    /// The nodes generated since.
    spent: u64,
}

impl Mtm {
    /// Solves the job optimally, with tables of at most `memory()` bytes.
    pub(crate) fn search(
        &self,
        job: &Job<'_>,
        store: &Store,
        memory: &dyn Fn() -> u64,
    ) -> Result<Found, Error> {
        let (mut proved, mut stats) = (0, Stats::default());
        loop {
            let account = self.account(job.goal, memory, |account| account.clone());
            let limits = job.limits_after(&stats);
            let allowance = account
                .allowance(store, job.waiting)
                .filter(|&nodes| limits.max_nodes.is_none_or(|left| nodes < left));
            let nodes = allowance.or(limits.max_nodes);
            let driver = job.driver().limits(limits.max_nodes(nodes)).proved(proved);
            let outcome = deepen(job, driver, account.tables.as_ref())?;
            self.account(job.goal, memory, |account| {
                account.spent += outcome.stats.counts.generated
            });
            stats += outcome.stats;
            proved = outcome.lower_bound;
            let status = match outcome.status {
                Status::Stopped(Stop::Nodes) if allowance.is_some() => {
                    match self.advance(job, store, &account) {
                        Ok(()) => continue,
                        Err(TableError::Cancelled) => Status::Stopped(Stop::Cancelled),
                        Err(error) => return Err(error.into()),
                    }
                }
                status => status,
            };
            return Ok(Slide::found(Outcome {
                status,
                stats,
                ..outcome
            }));
        }
    }

    /// Loads or builds the largest tables that a search for `goal` could take.
    pub(crate) fn prepare(
        &self,
        goal: &Board,
        store: &Store,
        memory: &dyn Fn() -> u64,
        cancel: &Cancel,
    ) -> Result<(), TableError> {
        tiers(goal, memory)
            .pop()
            .map_or(Ok(()), |plans| self.fetch(plans, store, cancel).map(drop))
    }

    fn fetch(
        &self,
        [rows, columns]: [Plan; 2],
        store: &Store,
        cancel: &Cancel,
    ) -> Result<[Arc<Table>; 2], TableError> {
        let table = |plan| {
            self.tables
                .get_or_make(plan, cancel, || Table::new(plan, store, cancel))
        };
        Ok([table(rows)?, table(columns)?])
    }

    fn ledger(&self) -> MutexGuard<'_, HashMap<(Size, usize), Account>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn account<T>(
        &self,
        goal: &Board,
        memory: &dyn Fn() -> u64,
        visit: impl FnOnce(&mut Account) -> T,
    ) -> T {
        let open = || Account {
            tiers: tiers(goal, memory).into(),
            ..Account::default()
        };
        visit(
            self.ledger()
                .entry((goal.size(), goal.blank()))
                .or_insert_with(open),
        )
    }

    /// Takes the tier after that of `account`, or a later one that need only be loaded.
    fn advance(&self, job: &Job<'_>, store: &Store, account: &Account) -> Result<(), TableError> {
        let tier = account.next_tier(store);
        let cancel = job.limits.cancel.clone().unwrap_or_default();
        let tables = Some(self.fetch(account.tiers[tier], store, &cancel)?);
        let next = Account {
            taken: tier + 1,
            tables,
            spent: 0,
            tiers: account.tiers.clone(),
        };
        let mut ledger = self.ledger();
        let current = ledger
            .entry((job.goal.size(), job.goal.blank()))
            .or_default();
        if current.taken < next.taken {
            *current = next;
        }
        Ok(())
    }
}

impl Account {
    fn next_tier(&self, store: &Store) -> usize {
        let is_stored = |&tier: &usize| self.tiers[tier].iter().all(|plan| plan.is_stored(store));
        (self.taken..self.tiers.len())
            .rfind(is_stored)
            .unwrap_or(self.taken)
    }

    /// The nodes that a board may take before larger tables are due, if there are any.
    fn allowance(&self, store: &Store, waiting: usize) -> Option<u64> {
        let [rows, columns] = self.tiers.get(self.next_tier(store))?;
        let cost = |plan: &Plan| {
            plan.lines()
                / if plan.is_stored(store) {
                    STORED_LINES_PER_NODE
                } else {
                    LINES_PER_NODE
                }
        };
        let due = cost(rows) + if columns == rows { 0 } else { cost(columns) };
        // One hard board says something of those behind it, but not much.
        Some(due.saturating_sub(self.spent) / (1 + waiting.min(7) as u64))
    }
}

/// The plans of each tier that is worth having. Saving a table briefly takes twice its size.
fn tiers(goal: &Board, memory: &dyn Fn() -> u64) -> Vec<[Plan; 2]> {
    if goal.size().is_line() || goal.size().cells() > MAX_TABLE_CELLS {
        return Vec::new();
    }
    let plans = |lines| Symmetry::pair(goal).map(|symmetry| symmetry.plan(goal, lines));
    let fits = |[rows, columns]: &[Plan; 2]| {
        let bytes = 2 * rows.bytes() + if columns == rows { 0 } else { columns.bytes() };
        bytes < 1 << 16 || bytes <= memory()
    };
    let largest_that_fits =
        |lines: u64| (0..16).map(|halvings| plans(lines >> halvings)).find(fits);
    let mut tiers: Vec<_> = TIERS.into_iter().filter_map(largest_that_fits).collect();
    tiers.dedup_by(|later, earlier| later[0].lines() <= earlier[0].lines());
    tiers
}

fn deepen(
    job: &Job<'_>,
    mut driver: Driver<'_, Slide, u32>,
    tables: Option<&[Arc<Table>; 2]>,
) -> Result<Outcome<Slide, u32>, deepen_search::Error> {
    let (board, goal, parallel) = (job.board, job.goal, job.options.parallel);
    if let Some(tables) = tables {
        let lookups = Lookups::new(goal, tables);
        let mut engine = Blocks::new(&lookups, board, goal);
        return if parallel {
            driver.run(&mut Parallel::new(engine))
        } else {
            driver.run(&mut engine)
        };
    }
    let (slides, crossings) = (Slides::new(goal), Crossings::new(goal));
    let mut engine = DepthFirst::new(&slides, &crossings, board.into(), Tree, ());
    if parallel {
        driver.run(&mut Parallel::new(engine))
    } else {
        driver.run(&mut engine)
    }
}
