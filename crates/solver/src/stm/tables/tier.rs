//! One heuristic with its move pruning: what it needs, and its tables once they are loaded.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use deepen_board::{Board, Size};
use deepen_heuristics::pdb::{Cells, MAX_CELLS, Part, Pattern, Positions, Shape, View};
use deepen_search::Cancel;
use deepen_simd::Simd;
use deepen_tables::policy::History;
use deepen_tables::{Store, TableError};

use super::catalogue::{Catalogue, Pool};
use super::registry::{Item, Price, TableRegistry};
use crate::automaton::Automaton;
use crate::kernel::{Kernel, KernelHeuristic};

/// The heuristic and the pruning of a search.
#[derive(Default)]
pub(crate) struct Tier {
    /// The patterns of each view. With a pool, these serve until a board gets its own.
    pub(super) views: Vec<Vec<Pattern>>,
    /// The depth of the automaton, if there is one.
    pub(crate) depth: Option<u32>,
    pub(crate) pool: Option<Pool>,
    /// Its patterns are the halves of a 15-puzzle, and one more small table serves any goal.
    pub(super) is_halved: bool,
    /// Roughly how many times faster than the lowest tier it solves a board that needs it.
    pub(crate) speed: f64,
    pub(crate) history: History,
    loaded: OnceLock<LoadedTier>,
    /// The seconds that it would have taken to load, when that was first asked.
    price: OnceLock<f64>,
    /// Its tables do not fit the memory, or cannot be had for another reason.
    has_failed: AtomicBool,
}

/// The tables of a [`Tier`] in memory.
pub(crate) struct LoadedTier {
    simd: Simd,
    pub(crate) heuristic: Arc<KernelHeuristic>,
    automaton: Option<Arc<Automaton>>,
    /// For each cell that the blank may have in a goal, if the tier has a pool.
    catalogues: [OnceLock<Option<Catalogue>>; MAX_CELLS],
    /// Likewise, if it can search from the goal without one.
    reversals: [OnceLock<Option<Arc<KernelHeuristic>>>; MAX_CELLS],
}

impl LoadedTier {
    /// A kernel with this tier's automaton.
    pub(crate) fn kernel(&self, heuristic: Arc<KernelHeuristic>, start: Positions) -> Kernel {
        Kernel::new(self.simd, heuristic, self.automaton.clone(), start)
    }
}

impl Tier {
    pub(crate) fn new(views: Vec<Vec<Pattern>>, depth: Option<u32>, speed: f64) -> Self {
        Self {
            views,
            depth,
            speed,
            ..Self::default()
        }
    }

    pub(crate) fn loaded(&self) -> Option<&LoadedTier> {
        self.loaded.get()
    }

    /// The shapes of its own partitions.
    pub(super) fn fixed_shapes(&self) -> BTreeSet<Shape> {
        self.views.iter().flatten().map(Pattern::shape).collect()
    }

    /// Roughly the bytes of the largest of those.
    pub(super) fn largest_table(&self) -> u64 {
        let bytes = self.fixed_shapes().into_iter().map(Shape::rough_bytes);
        bytes.max().unwrap_or(0)
    }

    /// Seconds that its [`price`](Self::price) is taken to exceed. Listing the tables of a pool takes
    /// milliseconds, and this takes none.
    pub(crate) fn least_price(&self) -> f64 {
        match self.pool.is_some() && self.price.get().is_none() {
            true => Price::least_of_pool(self.largest_table()),
            false => 0.0,
        }
    }

    /// The seconds that it takes to load or build its tables, unless that has failed.
    pub(crate) fn price(&self, goal: &Board, registry: &TableRegistry) -> Option<f64> {
        let price = || registry.price(&self.items(goal, &registry.store)).seconds;
        match self.loaded() {
            Some(_) => Some(0.0),
            None if self.has_failed.load(Ordering::Relaxed) => None,
            None => Some(*self.price.get_or_init(price)),
        }
    }

    /// Loads or builds all that it needs.
    pub(crate) fn load(
        &self,
        goal: &Board,
        simd: Simd,
        registry: &TableRegistry,
        cancel: &Cancel,
    ) -> Result<&LoadedTier, TableError> {
        let loaded = registry.load(&self.items(goal, &registry.store), cancel);
        if !matches!(loaded, Ok(()) | Err(TableError::Cancelled)) {
            self.has_failed.store(true, Ordering::Relaxed);
        }
        loaded?;
        let automaton = (self.depth).map(|depth| registry.automaton(goal.size(), depth, cancel));
        let loaded = LoadedTier {
            simd,
            heuristic: heuristic(goal, &self.views, registry)?,
            automaton: automaton.transpose()?,
            catalogues: [const { OnceLock::new() }; MAX_CELLS],
            reversals: [const { OnceLock::new() }; MAX_CELLS],
        };
        Ok(self.loaded.get_or_init(|| loaded))
    }

    /// Its heuristic for a search from the goal to `board`, if it has the tables for one.
    pub(crate) fn reversal(
        &self,
        board: &Board,
        registry: &TableRegistry,
    ) -> Option<&Arc<KernelHeuristic>> {
        let make = || {
            heuristic(
                board,
                &self.reversed(board.size(), board.blank())?,
                registry,
            )
            .ok()
        };
        let reversal = self.loaded()?.reversals.get(board.blank())?;
        reversal.get_or_init(make).as_ref()
    }

    /// The partitions that its pool has for a goal whose blank is on `blank`.
    pub(crate) fn catalogue(&self, blank: usize, registry: &TableRegistry) -> Option<&Catalogue> {
        let table = |shape| registry.loaded_table(shape);
        let catalogue = self.loaded()?.catalogues.get(blank)?;
        (catalogue.get_or_init(|| self.pool.as_ref()?.catalogue(blank, table))).as_ref()
    }

    /// The patterns of each view for a search from the goal to a board whose blank is on `blank`,
    /// if the tier is reversible.
    fn reversed(&self, size: Size, blank: usize) -> Option<Vec<Vec<Pattern>>> {
        if self.views.iter().all(Vec::is_empty) {
            return Some(Vec::new());
        }
        self.is_halved.then_some(())?;
        let view = |line: fn(Size, usize) -> usize| {
            let near: Cells = (0..size.cells())
                .filter(|&cell| line(size, cell) / 2 == line(size, blank) / 2)
                .collect();
            let halves = [near - Cells::only(blank), Cells::all(size) - near];
            halves
                .into_iter()
                .map(|homes| Pattern::new(size, homes, blank).ok())
                .collect()
        };
        [view(Size::row), view(Size::column)].into_iter().collect()
    }

    /// What it needs, within the memory limit of `store`.
    pub(crate) fn items(&self, goal: &Board, store: &Store) -> BTreeSet<Item> {
        let pool = self
            .pool
            .as_ref()
            .map(|pool| pool.shapes(|| store.memory()));
        let reversed: Vec<_> = (0..goal.size().cells())
            .filter_map(|blank| self.reversed(goal.size(), blank))
            .flatten()
            .collect();
        let shapes = self
            .views
            .iter()
            .chain(&reversed)
            .flatten()
            .map(Pattern::shape)
            .chain(pool.into_iter().flatten().copied());
        shapes
            .map(Item::Table)
            .chain(self.depth.map(|depth| Item::Automaton(goal.size(), depth)))
            .collect()
    }
}

/// The heuristic with these `views` for a search towards `goal`, from tables that are loaded.
fn heuristic(
    goal: &Board,
    views: &[Vec<Pattern>],
    registry: &TableRegistry,
) -> Result<Arc<KernelHeuristic>, TableError> {
    let part = |&pattern: &Pattern| {
        let table = registry.loaded_table(pattern.shape());
        let table = table.ok_or_else(|| TableError::invalid("a table is not loaded"))?;
        Ok(Part::new(pattern, table)?)
    };
    let view = |patterns: &Vec<Pattern>| {
        let parts: Result<_, TableError> = patterns.iter().map(part).collect();
        Ok(View::new(parts?)?)
    };
    let views: Result<Vec<_>, TableError> = views.iter().map(view).collect();
    Ok(KernelHeuristic::new(goal.size(), goal.blank(), views?).into())
}
