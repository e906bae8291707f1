//! Optimal solutions in the multi-tile metric, where a slide of several tiles is one move.
//!
//! Sums over tiles overestimate here, so the bounds are of another kind: `crossings` needs no
//! table, and `lookups` solves the puzzle exactly with its tiles reduced to a few colours. A search
//! starts without tables, and takes larger ones when they will pay.

mod blocks;
mod build;
mod crossings;
mod entry;
mod lookups;
mod rank;
mod slides;
mod space;
mod table;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use deepen_board::{Board, Size, Slide, Unpacked};
use deepen_search::engine::DepthFirst;
use deepen_search::{Cancel, Tree};
use deepen_tables::policy::{History, Upgrade};
use deepen_tables::{Note, OnceMap, Store, TableError, TierEngine, Tiers};

use self::blocks::TableSlides;
pub(crate) use self::crossings::Crossings;
use self::lookups::{Lookups, Symmetry};
pub(crate) use self::slides::Slides;
use self::table::{Plan, Table};
use crate::once_list::OnceList;
use crate::sharing::Sharing;

/// The most lines of the tables of each tier: about 0.1 s, 10 s and a minute to build on one thread.
const TIERS: [u64; 3] = [2_000_000, 160_000_000, 800_000_000];
/// Lines that are built in a second on one thread, and bytes that are loaded.
const LINES_A_SECOND: f64 = 20e6;
const STORED_BYTES_A_SECOND: f64 = 8e9;
/// About how many times faster the first tables make a hard search.
const FIRST_SPEEDUP: f64 = 30.0;
/// Beyond those, the speed grows as this power of the number of lines.
const SPEEDUP_EXPONENT: f64 = 0.8;
/// About four times the time of a node on one thread. Passes grow slowly in this metric, so
/// more of them lie ahead of a long search than the policy for tables assumes.
const WEIGHTED_NODE_SECONDS: f64 = 80e-9;
/// Tables smaller than this are built without asking how much memory is free.
const TINY_BYTES: u64 = 1 << 16;
/// Colours take at least two bits a cell, and ranks three pieces of eight tiles.
const MAX_TABLE_CELLS: usize = 25;

/// What a solver keeps from one board to the next.
pub(crate) struct SlideTables {
    store: Arc<Store>,
    tables: OnceMap<Plan, Table>,
    goals: OnceList<GoalTiers>,
}

/// A tier's plans by rows and by columns, and its tables.
type HigherTier = ([Plan; 2], OnceLock<[Arc<Table>; 2]>);

/// The tiers for the goals of one size and cell of the blank. Tier 0 has no tables.
struct GoalTiers {
    key: (Size, usize),
    /// The higher tiers that fit the memory.
    higher: Vec<HigherTier>,
    histories: [History; TIERS.len() + 1],
}

impl SlideTables {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self {
            store,
            tables: OnceMap::default(),
            goals: OnceList::default(),
        }
    }

    /// The ways to search `board`.
    pub(crate) fn search<'a>(
        &'a self,
        (board, goal): (&'a Board, &'a Board),
        sharing: Sharing<'a>,
    ) -> impl Tiers<Move = Slide, Cost = u32> + 'a {
        let key = (goal.size(), goal.blank());
        let make = || {
            let plans = plans(goal, || self.store.memory()).into_iter();
            Ok::<_, Infallible>(GoalTiers {
                key,
                higher: plans.map(|plans| (plans, OnceLock::new())).collect(),
                histories: Default::default(),
            })
        };
        let Ok(tiers) = self.goals.find_or_make(|tiers| tiers.key == key, make);
        SlideTiers {
            tables: self,
            tiers,
            board,
            goal,
            sharing,
            slides: Slides::new(goal),
            crossings: Crossings::new(goal),
            lookups: Default::default(),
        }
    }

    /// Loads or builds all tables that a search for `goal` could take. A short search is quicker
    /// with a smaller table, which loads sooner.
    pub(crate) fn prepare(&self, goal: &Board, cancel: &Cancel) -> Result<(), TableError> {
        if goal.size().cells() > MAX_TABLE_CELLS {
            return Err(TableError::invalid(format!(
                "multi-tile tables are for boards of up to {MAX_TABLE_CELLS} cells, and {} has {}",
                goal.size(),
                goal.size().cells()
            )));
        }
        let (limit, best) = (self.store.memory(), plans(goal, || u64::MAX).pop());
        let fitting = plans(goal, || limit);
        if let Some(best) = best.filter(|best| Some(best) != fitting.last()) {
            self.store.note(&Note::Skipped {
                what: format!("the largest multi-tile tables for {}", goal.size()),
                needed: peak_bytes(&best),
                limit,
            });
        }
        let Some((&largest, smaller)) = fitting.split_last() else {
            return Ok(());
        };
        // These are only stored, which leaves all the memory to the largest.
        for &plan in smaller.as_flattened() {
            Table::new(plan, &self.store, cancel)?;
        }
        self.load(largest, cancel).map(drop)
    }

    fn load(&self, plans: [Plan; 2], cancel: &Cancel) -> Result<[Arc<Table>; 2], TableError> {
        let bytes = peak_bytes(&plans);
        if bytes >= TINY_BYTES && plans.iter().any(|plan| self.tables.get(plan).is_none()) {
            self.store.check_room(bytes)?;
        }
        let make = |plan| Table::new(plan, &self.store, cancel);
        let table = |plan| self.tables.get_or_make(plan, cancel, || make(plan));
        Ok([table(plans[0])?, table(plans[1])?])
    }
}

/// The tiers of a goal, for one board.
struct SlideTiers<'a> {
    tables: &'a SlideTables,
    tiers: &'a GoalTiers,
    board: &'a Board,
    goal: &'a Board,
    sharing: Sharing<'a>,
    slides: Slides,
    crossings: Crossings,
    lookups: [OnceCell<Lookups<'a>>; TIERS.len()],
}

impl Tiers for SlideTiers<'_> {
    type Move = Slide;
    type Cost = u32;

    fn first(&self) -> usize {
        let loaded = self
            .tiers
            .higher
            .iter()
            .rposition(|it| it.1.get().is_some());
        loaded.map_or(0, |place| place + 1)
    }

    fn count(&self) -> usize {
        1 + self.tiers.higher.len()
    }

    fn node_seconds(&self, _: usize) -> f64 {
        WEIGHTED_NODE_SECONDS
    }

    fn history(&self, tier: usize) -> Option<&History> {
        self.tiers.histories[..self.count() - 1].get(tier)
    }

    fn upgrade(&self, from: usize, to: usize, _: f64) -> Option<Upgrade> {
        let [rows, columns] = &self.tiers.higher[to - 1].0;
        let seconds = |plan: &Plan| match plan.is_stored(&self.tables.store) {
            _ if self.tables.tables.get(plan).is_some() => 0.0,
            true => plan.bytes() as f64 / STORED_BYTES_A_SECOND,
            false => plan.lines() as f64 / LINES_A_SECOND / rayon::current_num_threads() as f64,
        };
        let lines = |higher: usize| self.tiers.higher[higher].0[0].lines() as f64;
        let speed = |tier: usize| match tier {
            0 => 1.0,
            _ => FIRST_SPEEDUP * (lines(tier - 1) / lines(0)).powf(SPEEDUP_EXPONENT),
        };
        Some(Upgrade {
            seconds: seconds(rows)
                + if columns == rows {
                    0.0
                } else {
                    seconds(columns)
                },
            speedup: speed(to) / speed(from),
        })
    }

    fn load(&self, tier: usize, cancel: &Cancel) -> Result<(), TableError> {
        if let Some((plans, tables)) = self.tiers.higher.get(tier.wrapping_sub(1)) {
            let _ = tables.set(self.tables.load(*plans, cancel)?);
        }
        Ok(())
    }

    fn engine(&self, tier: usize) -> Option<TierEngine<'_, Slide, u32>> {
        let Some(higher) = tier.checked_sub(1) else {
            let start = Unpacked::from(self.board);
            let engine = DepthFirst::new(&self.slides, &self.crossings, start, Tree, ());
            return Some(self.sharing.engine(engine, tier));
        };
        let tables = self.tiers.higher.get(higher)?.1.get()?;
        let lookups = self.lookups[higher].get_or_init(|| Lookups::new(self.goal, tables));
        let engine = TableSlides::engine(lookups, self.board, self.goal);
        Some(self.sharing.engine(engine, tier))
    }
}

/// Saving a table briefly takes twice its size.
fn peak_bytes([rows, columns]: &[Plan; 2]) -> u64 {
    2 * rows.bytes() + if columns == rows { 0 } else { columns.bytes() }
}

/// The plans of each tier that is worth having.
fn plans(goal: &Board, memory: impl Fn() -> u64) -> Vec<[Plan; 2]> {
    if goal.size().is_line() || goal.size().cells() > MAX_TABLE_CELLS {
        return Vec::new();
    }
    let plans = |lines| Symmetry::pair(goal).map(|symmetry| symmetry.plan(goal, lines));
    let fits = |plans: &[Plan; 2]| peak_bytes(plans) < TINY_BYTES || peak_bytes(plans) <= memory();
    let largest_that_fits =
        |lines: u64| (0..16).map(|halvings| plans(lines >> halvings)).find(fits);
    let mut tiers: Vec<_> = TIERS.into_iter().filter_map(largest_that_fits).collect();
    tiers.dedup_by(|later, earlier| later[0].lines() <= earlier[0].lines());
    tiers
}
