//! The generic engines of `deepen-search` on sliding puzzles. Among them, `Auto` means `Ida`.

mod instance;
mod own_heuristic;
mod puzzles;
mod trace;

use std::cell::{OnceCell, RefCell};

use deepen_board::{Board, Move, Slide};
use deepen_heuristics::pdb::MAX_CELLS;
use deepen_search::{Cancel, Driver, Graph, Limits, Outcome, Status, Stop};
use deepen_tables::policy::{History, Upgrade, wait_for_tables};
use deepen_tables::{Demand, Reservation, Store, TableError, TierEngine, Tiers, deepen};
use web_time::Instant;

use self::instance::AnyInstance;
pub use self::own_heuristic::solve_with_heuristic;
use self::puzzles::Estimator;
use crate::sharing::Sharing;
use crate::stm::TileTables;
use crate::types::{Engine, Error, Heuristic, MetricMove, Options};

/// About the time of a node with linear conflict, and how many times faster tables are.
const NODE_SECONDS: f64 = 30e-9;
const TABLE_SPEEDUP: f64 = 50.0;
/// The allocator may keep the blocks that a search's arrays have outgrown, which add up to as much
/// as the arrays themselves. It gives large blocks back, so it keeps no more bytes than this.
const MOST_OUTGROWN: u64 = 256 << 20;

type Load<'a, M> = dyn Fn(usize, &Cancel) -> Result<Box<dyn AnyInstance<M> + 'a>, TableError> + 'a;

/// One board's search by a named engine, with moves `M`.
///
/// With the heuristic `auto` it has two tiers: linear conflict, and the standard tables.
pub(crate) struct NamedSearch<'a, M> {
    options: &'a Options,
    store: &'a Store,
    sharing: Sharing<'a>,
    load: Box<Load<'a, M>>,
    tiers: Vec<OnceCell<Box<dyn AnyInstance<M> + 'a>>>,
    /// The nodes on the first tier that take about as long as building the tables of the second.
    /// They are the same on every machine, so that node counts are too.
    nodes_for_tables: u64,
    /// The part of the memory limit that the engine's own lists and tables may take.
    memory: RefCell<Option<Reservation>>,
}

impl<'a> NamedSearch<'a, Move> {
    /// In the single-tile metric.
    pub(crate) fn of_steps(
        (board, goal): (&'a Board, &'a Board),
        options: &'a Options,
        (store, tables): (&'a Store, &'a TileTables),
        sharing: Sharing<'a>,
    ) -> Self {
        let load = move |tier, cancel: &Cancel| {
            let estimator = match &options.heuristic {
                _ if !options.engine.is_informed() => Estimator::Blind,
                Heuristic::None => Estimator::Blind,
                Heuristic::Misplaced => Estimator::Misplaced,
                Heuristic::Manhattan => Estimator::Manhattan,
                Heuristic::LinearConflict => Estimator::LinearConflict,
                Heuristic::Auto if tier == 0 => Estimator::LinearConflict,
                heuristic => Estimator::Tables(tables.database(goal, heuristic, cancel)?.into()),
            };
            puzzles::of_steps(board, goal, options.packed, estimator).map_err(TableError::invalid)
        };
        let mut search = Self::new(options, store, sharing, Box::new(load));
        let cells = board.size().cells();
        search.nodes_for_tables = if cells <= 16 { 1 << 20 } else { 1 << 24 };
        if options.heuristic == Heuristic::Auto
            && options.engine.is_informed()
            && options.trace.is_none()
            && cells <= MAX_CELLS
            && (options.limits.max_nodes).is_none_or(|nodes| nodes > search.nodes_for_tables)
        {
            search.tiers.push(OnceCell::new());
        }
        search
    }
}

impl<'a> NamedSearch<'a, Slide> {
    /// In the multi-tile metric, with the bound that needs no tables.
    pub(crate) fn of_slides(
        (board, goal): (&'a Board, &'a Board),
        options: &'a Options,
        store: &'a Store,
        sharing: Sharing<'a>,
    ) -> Self {
        let is_blind = !options.engine.is_informed() || options.heuristic == Heuristic::None;
        let load = move |_, _: &Cancel| Ok(puzzles::of_slides(board, goal, is_blind));
        Self::new(options, store, sharing, Box::new(load))
    }
}

impl<'a, M: MetricMove> NamedSearch<'a, M> {
    fn new(
        options: &'a Options,
        store: &'a Store,
        sharing: Sharing<'a>,
        load: Box<Load<'a, M>>,
    ) -> Self {
        let search = Self {
            options,
            store,
            sharing,
            load,
            tiers: vec![OnceCell::new()],
            nodes_for_tables: 0,
            memory: RefCell::default(),
        };
        if !matches!(options.heuristic, Heuristic::Pdb | Heuristic::Partition(_)) {
            // There is nothing to wait for. If it fails, it does so again when it is needed.
            let _ = search.load(0, &Cancel::new());
        }
        search
    }

    /// Searches with a new driver from `driver`. Also returns the trace, if one was asked for.
    pub(crate) fn run<'d>(
        &self,
        driver: &dyn Fn() -> Driver<'d, M, u32>,
        demand: Demand<'_>,
    ) -> Result<(Outcome<M, u32>, Option<String>), Error> {
        let options = self.options;
        let is_deepening = !matches!(
            options.engine,
            Engine::Astar | Engine::Bfs | Engine::Dfs | Engine::Dls
        );
        if is_deepening && options.trace.is_none() {
            return Ok((deepen::<_, Error>(self, &mut driver(), demand)?, None));
        }
        let (instance, limits) = self.wait_for(0, demand.limits, demand.waiting)?;
        Ok(match (options.trace, self.engine_for_dls()) {
            (Some(form), _) => {
                let (searched, trace) =
                    instance.traced(options, driver(), &self.capped(limits), form);
                (searched?, Some(trace))
            }
            (None, Some(mut engine)) => (driver().limits(limits).run_once(&mut *engine)?, None),
            (None, None) => (
                self.best_first(instance, driver, limits, demand.waiting)?,
                None,
            ),
        })
    }

    fn engine_for_dls(&self) -> Option<TierEngine<'_, M, u32>> {
        (self.options.engine == Engine::Dls).then(|| self.engine(0))?
    }

    /// A search that remembers every board has no passes to change its heuristic between. If it
    /// outgrows the `first` tier, it is begun again on the second.
    fn best_first<'d>(
        &self,
        first: &dyn AnyInstance<M>,
        driver: &dyn Fn() -> Driver<'d, M, u32>,
        limits: Limits,
        waiting: usize,
    ) -> Result<Outcome<M, u32>, Error> {
        let run = |instance: &dyn AnyInstance<M>, limits| {
            instance.best_first(self.options, driver().limits(self.capped(limits)))
        };
        if self.count() == 1 {
            return Ok(run(first, limits)?);
        }
        let trial = run(first, limits.clone().max_nodes(self.nodes_for_tables))?;
        if !matches!(trial.status, Status::Stopped(Stop::Nodes | Stop::Memory)) {
            return Ok(trial);
        }
        self.memory.take();
        let (left, start) = (limits.after(&trial.stats), Instant::now());
        let mut outcome = match self.wait_for(1, &left, waiting) {
            Ok((second, limits)) => run(second, limits)?,
            Err(_) => run(first, left.less_time(start.elapsed()))?,
        };
        outcome.stats += trial.stats;
        outcome.lower_bound = outcome.lower_bound.max(trial.lower_bound);
        Ok(outcome)
    }

    /// A tier, and what is left of `limits` once its tables are loaded.
    fn wait_for(
        &self,
        tier: usize,
        limits: &Limits,
        waiting: usize,
    ) -> Result<(&dyn AnyInstance<M>, Limits), TableError> {
        if let Some(instance) = self.tiers[tier].get() {
            return Ok((&**instance, limits.clone()));
        }
        let (instance, time) = wait_for_tables(limits, waiting, |cancel| (self.load)(tier, cancel));
        let instance = instance?;
        Ok((
            &**self.tiers[tier].get_or_init(|| instance),
            limits.less_time(time),
        ))
    }

    /// `limits`, with this search's share of the memory unless they have a limit of their own.
    fn capped(&self, limits: Limits) -> Limits {
        let bytes = limits
            .max_memory
            .unwrap_or_else(|| self.reserve(usize::MAX, 1));
        limits.max_memory(bytes)
    }

    /// Sets aside one of this many `parts` of this search's share of what the tables leave of the
    /// memory limit, but at `most` this many bytes.
    fn reserve(&self, most: usize, parts: usize) -> usize {
        self.memory.take();
        // On a pool's thread, each of the others may be running a search too.
        let searches = rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads());
        let share = self.store.spare_memory() / (searches * parts) as u64;
        let reservation = (self.store).reserve_up_to(share.min((most as u64).saturating_mul(2)));
        let reserved = self.memory.borrow_mut().insert(reservation).bytes();
        most.min((reserved - MOST_OUTGROWN.min(reserved / 2)) as usize)
    }
}

impl<M: MetricMove> Tiers for NamedSearch<'_, M> {
    type Move = M;
    type Cost = u32;

    fn first(&self) -> usize {
        0
    }

    fn count(&self) -> usize {
        self.tiers.len()
    }

    fn node_seconds(&self, _: usize) -> f64 {
        NODE_SECONDS
    }

    fn history(&self, _: usize) -> Option<&History> {
        None
    }

    fn upgrade(&self, _: usize, _: usize, _: f64) -> Option<Upgrade> {
        Some(Upgrade {
            seconds: self.nodes_for_tables as f64 * NODE_SECONDS,
            speedup: TABLE_SPEEDUP,
        })
    }

    fn load(&self, tier: usize, cancel: &Cancel) -> Result<(), TableError> {
        if let Some(place) = self.tiers.get(tier) {
            let _ = place.set((self.load)(tier, cancel)?);
        }
        Ok(())
    }

    fn engine(&self, tier: usize) -> Option<TierEngine<'_, M, u32>> {
        let (instance, options) = (self.tiers.get(tier)?.get()?, self.options);
        let cache = matches!(options.engine, Engine::IdaCached | Engine::IddfsCached).then(|| {
            let most = Graph::<(), u32>::DEFAULT_CACHE;
            // A lower tier leaves room for the tables of the next.
            let share = || self.reserve(most, self.count() - tier);
            (options.limits.max_memory).map_or_else(share, |bytes| bytes.min(most))
        });
        let sharing = match options.engine {
            // Its pass proves no bound, and must not take the place of a saved one that does.
            Engine::Dls => Sharing::local(self.sharing.parallel),
            _ => self.sharing,
        };
        Some(instance.depth_first(options, cache, sharing, tier))
    }
}
