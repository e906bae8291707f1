//! A setup as plain data, and back: for a checkpoint, or for another process.

use deepen_heuristics::pdb::{self, Cells, Part, Partition, Pattern, View};
use deepen_search::Cancel;
use deepen_simd::Simd;
use deepen_tables::{Note, TableError};
use serde::{Deserialize, Serialize};

use super::setup::{Direction, Ends, Setup};
use super::tables::{TableRegistry, Tier};

/// Deeper than any automaton that is ever built.
const DEEPEST_AUTOMATON: u32 = 40;

/// All that any process needs to make the same kernel. It is the `route` of a checkpoint's open
/// pass, field for field.
#[derive(Serialize, Deserialize)]
pub(crate) struct KernelSpec {
    /// From the goal to the board.
    backward: bool,
    /// The patterns of each view, as the cells that their tiles have at the far end.
    views: Vec<Vec<Vec<u8>>>,
    /// The depth of the automaton, if there is one.
    automaton: Option<u32>,
}

impl KernelSpec {
    /// That of `setup`, whose automaton has this depth.
    pub(super) fn of(setup: &Setup, automaton: Option<u32>) -> Self {
        let cells = |part: &Part| Vec::from_iter(part.pattern().homes().iter().map(|it| it as u8));
        let patterns = |view: &View| view.parts().iter().map(cells).collect();
        Self {
            backward: setup.direction == Direction::Backward,
            views: setup.kernel.views().iter().map(patterns).collect(),
            automaton,
        }
    }

    fn direction(&self) -> Direction {
        match self.backward {
            true => Direction::Backward,
            false => Direction::Forward,
        }
    }

    /// The setup that it describes. This loads or builds just the tables for that.
    pub(super) fn load(
        &self,
        ends: Ends<'_>,
        simd: Simd,
        registry: &TableRegistry,
        cancel: &Cancel,
    ) -> Result<Setup, TableError> {
        let target = ends.target(self.direction());
        let pattern = |cells: &Vec<u8>| {
            let homes: Cells = cells.iter().map(|&cell| usize::from(cell)).collect();
            Pattern::new(target.size(), homes, target.blank())
        };
        let patterns = |view: &Vec<Vec<u8>>| view.iter().map(pattern).collect();
        let views: Result<_, pdb::Error> = self.views.iter().map(patterns).collect();
        let depth = self.automaton.map(|depth| depth.min(DEEPEST_AUTOMATON));
        self.setup_with(&Tier::new(views?, depth, 1.0), ends, simd, registry, cancel)
    }

    /// The same if its tables fit the memory limit, and otherwise a setup from the same end with
    /// the best tables that do. A pass's finished units stand under any heuristic and automaton.
    pub(super) fn load_within_memory(
        &self,
        ends: Ends<'_>,
        simd: Simd,
        registry: &TableRegistry,
        cancel: &Cancel,
    ) -> Result<Setup, TableError> {
        let mut loaded = self.load(ends, simd, registry, cancel);
        if let Err(TableError::TooLarge { needed, limit }) = loaded {
            registry
                .store
                .note(&Note::ResumedWithLess { needed, limit });
        }
        let target = ends.target(self.direction());
        for (tiles, depth) in [
            (6, Some(12)),
            (5, Some(10)),
            (4, Some(8)),
            (3, Some(6)),
            (1, None),
        ] {
            // A large board cannot have the larger patterns.
            if let Err(TableError::TooLarge { .. }) = loaded
                && let Ok(views) = Partition::compact(target, tiles)?.patterns(target)
            {
                loaded =
                    self.setup_with(&Tier::new(views, depth, 1.0), ends, simd, registry, cancel);
            }
        }
        loaded
    }

    fn setup_with(
        &self,
        tier: &Tier,
        ends: Ends<'_>,
        simd: Simd,
        registry: &TableRegistry,
        cancel: &Cancel,
    ) -> Result<Setup, TableError> {
        let direction = self.direction();
        let loaded = tier.load(ends.target(direction), simd, registry, cancel)?;
        let kernel = loaded.kernel(loaded.heuristic.clone(), ends.start(direction)?);
        Ok(Setup { kernel, direction })
    }
}
