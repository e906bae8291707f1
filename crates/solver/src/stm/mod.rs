//! The automatic search in the single-tile metric: the vector kernel, with tables that are loaded
//! or built when they will pay.
//!
//! A board starts on the best tier that is already in memory, which at first is the Manhattan
//! distance. [`deepen_tables::deepen`] moves it to higher tiers between passes.
//!
//! | Module | Job |
//! |---|---|
//! | `tables` | the tiers of a goal, and their tables |
//! | `setup`, `spec` | a kernel with its direction, and the same as plain data |
//! | `fit` | chooses the partitions and the direction for one board |
//! | `probes` | looks for the solution in small parts of a pass |
//! | `beams` | looks for it with a beam search, before a long pass |
//! | `engine` | runs each pass with all of those |

mod beams;
mod engine;
mod fit;
mod probes;
mod setup;
#[cfg(feature = "checkpoint")]
mod spec;
mod tables;

use std::sync::Arc;

use deepen_board::{Board, Move, Size};
use deepen_heuristics::pdb::PatternDatabase;
use deepen_search::Cancel;
use deepen_simd::Simd;
use deepen_tables::policy::{History, Upgrade};
use deepen_tables::{Note, Store, TableError, TierEngine, Tiers};

use self::engine::AdaptiveEngine;
use self::fit::Fitter;
use self::setup::{Direction, Ends};
#[cfg(feature = "cluster")]
pub(crate) use self::spec::KernelSpec;
use self::tables::{HeuristicTiers, Price, TableRegistry, Tier};
use self::tables::{fixed_partition, standard_partition};
use crate::kernel::KernelHeuristic;
use crate::once_list::OnceList;
use crate::sharing::Sharing;
use crate::types::{Heuristic, Options};

/// What a solver keeps from one board to the next.
pub(crate) struct TileTables {
    registry: TableRegistry,
    tiers: OnceList<HeuristicTiers>,
}

/// Whether the kernel can read the tables of `heuristic`.
pub(crate) fn kernel_takes(size: Size, heuristic: &Heuristic) -> bool {
    match heuristic {
        Heuristic::Partition(partition) => {
            (partition.groups().iter()).all(|tiles| KernelHeuristic::takes(size, tiles.len()))
        }
        _ => true,
    }
}

impl TileTables {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self {
            registry: TableRegistry::new(store),
            tiers: OnceList::default(),
        }
    }

    /// The ways to search `board`, with the heuristic of `options`.
    pub(crate) fn search<'a>(
        &'a self,
        (board, goal): (&'a Board, &'a Board),
        options: &'a Options,
        simd: Simd,
        sharing: Sharing<'a>,
    ) -> Result<impl Tiers<Move = Move, Cost = u32> + 'a, TableError> {
        let ends = Ends { board, goal };
        ends.start(Direction::Forward)?;
        Ok(BoardTiers {
            tiers: self.tiers(goal, &options.heuristic)?,
            registry: &self.registry,
            ends,
            options,
            simd,
            sharing,
        })
    }

    /// The kernel that another process has for `board`.
    #[cfg(feature = "cluster")]
    pub(crate) fn kernel(
        &self,
        (board, goal): (&Board, &Board),
        spec: &KernelSpec,
        simd: Simd,
        cancel: &Cancel,
    ) -> Result<crate::kernel::Kernel, TableError> {
        Ok((spec.load(Ends { board, goal }, simd, &self.registry, cancel)?).kernel)
    }

    /// The tables that `heuristic` names, or else the standard ones, for the generic engines.
    pub(crate) fn database(
        &self,
        goal: &Board,
        heuristic: &Heuristic,
        cancel: &Cancel,
    ) -> Result<PatternDatabase, TableError> {
        let partition = match fixed_partition(goal, heuristic)? {
            Some(partition) => partition,
            None => standard_partition(goal)?,
        };
        self.load(
            &Tier::new(partition.patterns(goal)?, None, 1.0),
            goal,
            cancel,
        )?;
        PatternDatabase::with_tables(goal, &partition, |shape| self.registry.table(shape, cancel))
    }

    /// Stores every tier for `goal` that fits the memory. It is an error if not even the lowest does.
    pub(crate) fn prepare(&self, goal: &Board, cancel: &Cancel) -> Result<(), TableError> {
        let tiers = self.tiers(goal, &Heuristic::Auto)?.higher();
        for (tier, number) in tiers.iter().zip(1..) {
            match self.load(tier, goal, cancel) {
                Err(TableError::TooLarge { needed, limit }) if number > 1 => {
                    let what = format!("step {number} of {} for {}", tiers.len(), goal.size());
                    self.registry.store.note(&Note::Skipped {
                        what,
                        needed,
                        limit,
                    });
                }
                loaded => loaded?,
            }
        }
        Ok(())
    }

    fn load(&self, tier: &Tier, goal: &Board, cancel: &Cancel) -> Result<(), TableError> {
        (self.registry).load(&tier.items(goal, &self.registry.store), cancel)
    }

    fn tiers(&self, goal: &Board, heuristic: &Heuristic) -> Result<&HeuristicTiers, TableError> {
        let make = || HeuristicTiers::new(goal, heuristic);
        Ok((self.tiers).find_or_make(|tiers| tiers.serve(goal, heuristic), make)?)
    }
}

/// The tiers of a goal, for one board.
struct BoardTiers<'a> {
    tiers: &'a HeuristicTiers,
    registry: &'a TableRegistry,
    ends: Ends<'a>,
    options: &'a Options,
    simd: Simd,
    sharing: Sharing<'a>,
}

impl Tiers for BoardTiers<'_> {
    type Move = Move;
    type Cost = u32;

    fn first(&self) -> usize {
        match self.tiers.is_fixed() {
            true => 0,
            false => self.tiers.highest_loaded(),
        }
    }

    fn count(&self) -> usize {
        1 + self.tiers.higher().len()
    }

    fn node_seconds(&self, tier: usize) -> f64 {
        let slowness = match self.simd {
            // The nodes of a named heuristic must not depend on the machine.
            _ if self.tiers.is_fixed() => 1.0,
            Simd::Avx512 => 1.0,
            Simd::Avx2 | Simd::Neon => 1.5,
            // In a browser, building tables is several times slower too.
            Simd::Scalar if cfg!(target_feature = "simd128") => 2.5,
            Simd::Scalar => 8.0,
        };
        let loaded = self.tiers.get(tier).loaded();
        loaded.map_or(0.0, |loaded| loaded.heuristic.node_seconds() * slowness)
    }

    fn history(&self, tier: usize) -> Option<&History> {
        let may_change = !self.tiers.is_fixed() && !self.tiers.is_highest(tier);
        may_change.then(|| &self.tiers.get(tier).history)
    }

    fn upgrade(&self, from: usize, to: usize, least_seconds: f64) -> Option<Upgrade> {
        let (goal, tier) = (&self.tiers.goal, self.tiers.get(to));
        let seconds = match self.tiers.is_fixed() {
            true => Price::of_automata(&tier.items(goal, &self.registry.store)),
            false if least_seconds < tier.least_price() => return None,
            false => tier.price(goal, self.registry)?,
        };
        let speedup = tier.speed / self.tiers.get(from).speed;
        Some(Upgrade { seconds, speedup })
    }

    fn load(&self, tier: usize, cancel: &Cancel) -> Result<(), TableError> {
        let tier = self.tiers.get(tier);
        (tier.load(&self.tiers.goal, self.simd, self.registry, cancel)).map(drop)
    }

    fn engine(&self, tier: usize) -> Option<TierEngine<'_, Move, u32>> {
        let fitter = Fitter::new(self.ends, self.tiers.get(tier), self.registry)?;
        Some(Box::new(AdaptiveEngine::new(
            fitter,
            self.options,
            self.sharing,
        )?))
    }
}
