//! The tiers of one goal, from a search that needs no tables to the fastest.

use std::sync::OnceLock;

use deepen_board::Board;
use deepen_heuristics::pdb::{self, Partition, Pattern};

use super::catalogue::{Pool, rough_bytes};
use super::tier::Tier;
use crate::types::Heuristic;

/// No partition of an automatic tier is larger than this.
const LARGEST_PARTITION: u64 = 450 << 20;
/// About how many times faster a search is with one more tile in each pattern of its partition.
const TILE_GAIN: f64 = 5.0;
/// About the most bytes in a pool, and in one of seven-tile tables.
const POOL_BYTES: u64 = 2_500_000_000;
const SEVEN_TILE_POOL_BYTES: u64 = 4_000_000_000;
/// Boards of up to this many cells can go on to a pool of seven-tile tables, so their pool of
/// six-tile tables is kept to about this many bytes.
const SMALL_POOL_CELLS: usize = 21;
const SMALL_POOL_BYTES: u64 = 450_000_000;
/// About how many times faster a pool of seven-tile tables is than one of six. It is little, as the
/// tables are so large that there are few to choose from.
const SEVENTH_TILE_GAIN: f64 = 2.5;
/// Boards up to this size do best with one fixed partition: their searches are too short to repay
/// choosing one.
const FEW_CELLS: usize = 16;
/// Above this size, even tables of four tiles take long enough to build that those of three are
/// worth having, and a pool is always the better buy than one partition into larger patterns.
const MEDIUM_BOARD: usize = 25;

/// Tiers in rising order of cost and speed, numbered from 0.
pub(crate) struct HeuristicTiers {
    pub(crate) goal: Board,
    heuristic: Heuristic,
    first: Tier,
    /// Worked out when a search is first long enough to need them.
    higher: OnceLock<Vec<Tier>>,
}

impl HeuristicTiers {
    /// From the Manhattan distance to the best tables, or with a named `heuristic` throughout.
    pub(crate) fn new(goal: &Board, heuristic: &Heuristic) -> Result<Self, pdb::Error> {
        let views = fixed_partition(goal, heuristic)?.map(|partition| partition.patterns(goal));
        Ok(Self {
            goal: goal.clone(),
            heuristic: heuristic.clone(),
            first: Tier::new(views.transpose()?.unwrap_or_default(), None, 1.0),
            higher: OnceLock::new(),
        })
    }

    /// Tiles are known by their homes, so only a partition, which names them, tells apart two goals
    /// with the blank on one cell.
    pub(crate) fn serve(&self, goal: &Board, heuristic: &Heuristic) -> bool {
        self.heuristic == *heuristic
            && match heuristic {
                Heuristic::Partition(_) => self.goal == *goal,
                _ => (self.goal.size(), self.goal.blank()) == (goal.size(), goal.blank()),
            }
    }

    /// Whether the heuristic was chosen by name, so that only the automaton may change.
    pub(crate) fn is_fixed(&self) -> bool {
        self.heuristic != Heuristic::Auto
    }

    pub(crate) fn get(&self, number: usize) -> &Tier {
        number
            .checked_sub(1)
            .map_or(&self.first, |it| &self.higher()[it])
    }

    pub(crate) fn higher(&self) -> &[Tier] {
        self.higher.get_or_init(|| match self.is_fixed() {
            _ if self.goal.size().is_line() => Vec::new(),
            true => [(10, 1.25), (14, 1.7), (16, 2.0)]
                .map(|(depth, speed)| {
                    Tier::new(self.first.views.clone(), Some(self.depth(depth)), speed)
                })
                .into(),
            false => self.automatic(),
        })
    }

    /// Whether it is known that there is no tier above this one.
    pub(crate) fn is_highest(&self, number: usize) -> bool {
        self.higher
            .get()
            .is_some_and(|higher| number == higher.len())
    }

    /// The highest tier whose tables are in memory.
    pub(crate) fn highest_loaded(&self) -> usize {
        let higher = self.higher.get().map_or(&[][..], Vec::as_slice);
        (higher.iter().rposition(|tier| tier.loaded().is_some())).map_or(0, |place| place + 1)
    }

    /// A narrow board has fewer strings of each length, so its automaton can be deeper.
    fn depth(&self, on_a_wide_board: u32) -> u32 {
        match self.goal.size().shorter_side() {
            ..=2 => (on_a_wide_board * 3 / 2).min(30),
            3 => on_a_wide_board + 2,
            _ => on_a_wide_board,
        }
    }

    fn automatic(&self) -> Vec<Tier> {
        let cells = self.goal.size().cells();
        if cells <= 9 {
            // One table holds the true distance of every board.
            let exact = self.partition(cells - 1);
            return Vec::from_iter(exact.map(|views| Tier::new(views, None, 4.0)));
        }
        let fixed = |tiles| self.fixed(tiles);
        let mut tiers = match cells {
            ..=MEDIUM_BOARD => {
                let largest = [8, 7].into_iter().find_map(fixed);
                Vec::from_iter((4..=6).filter_map(fixed).chain(largest))
            }
            _ => Vec::from_iter(fixed(3)),
        };
        let pooled = match cells {
            _ if cells > MEDIUM_BOARD => &[3, 4, 5, 6][..],
            _ if cells > FEW_CELLS => &[4, 5, 6, 7],
            _ => &[],
        };
        tiers.extend(pooled.iter().filter_map(|&tiles| self.pooled(tiles)));
        tiers.sort_by(|a, b| a.speed.total_cmp(&b.speed));
        tiers
    }

    /// The views of a compact partition into patterns of up to this many `tiles`.
    fn partition(&self, tiles: usize) -> Option<Vec<Vec<Pattern>>> {
        let partition = Partition::compact(&self.goal, tiles).ok()?;
        partition.patterns(&self.goal).ok()
    }

    /// The tier with one partition for every board.
    fn fixed(&self, tiles: usize) -> Option<Tier> {
        let (size, depth) = (self.goal.size(), self.depth((2 * tiles as u32).min(14)));
        let speed = TILE_GAIN.powi(tiles as i32 - 3).max(3.0);
        let mut tier = Tier::new(self.partition(tiles)?, Some(depth), speed);
        tier.is_halved = (size.cells(), tiles) == (16, 8) && size.is_square();
        (rough_bytes(&tier.fixed_shapes()) <= LARGEST_PARTITION).then_some(tier)
    }

    /// The tier that chooses partitions for each board.
    fn pooled(&self, tiles: usize) -> Option<Tier> {
        let size = self.goal.size();
        // What a choice gains over one partition into fours, and then for each further tile. A
        // narrow board has few partitions to choose from.
        let (choice, tile) = match size.shorter_side() {
            ..=2 => (5.0, 2.0 * TILE_GAIN),
            3 => (8.0, TILE_GAIN),
            _ => (15.0, 3.0),
        };
        let seventh = if tiles < 7 { 1.0 } else { SEVENTH_TILE_GAIN };
        let speed = TILE_GAIN * choice * f64::powi(tile, tiles.min(6) as i32 - 4) * seventh;
        let (bytes, depth) = match tiles {
            7.. => (SEVEN_TILE_POOL_BYTES, 16),
            6 if size.cells() <= SMALL_POOL_CELLS => (SMALL_POOL_BYTES, 14),
            6 if size.cells() <= MEDIUM_BOARD => (POOL_BYTES, 16),
            _ => (POOL_BYTES, 2 * tiles as u32 + 2),
        };
        let mut tier = Tier::new(self.partition(tiles)?, Some(self.depth(depth)), speed);
        let pool = Pool::new(size, tiles, bytes)?;
        // The more patterns a partition has, the more tables it takes to have a choice.
        let fewest_tables = (pool.parts_each().pow(3) / 10).max(16) as u64;
        tier.pool = Some(pool);
        (fewest_tables * tier.largest_table() <= bytes).then_some(tier)
    }
}

/// The partition that `heuristic` fixes. The Manhattan distance is that of no patterns.
pub(crate) fn fixed_partition(
    goal: &Board,
    heuristic: &Heuristic,
) -> Result<Option<Partition>, pdb::Error> {
    match heuristic {
        Heuristic::Auto => Ok(None),
        Heuristic::Pdb => standard_partition(goal).map(Some),
        Heuristic::Partition(partition) => Ok(Some(partition.clone())),
        _ => Partition::new([]).map(Some),
    }
}

/// At least two patterns, whose tables take under a second to build.
pub(crate) fn standard_partition(goal: &Board) -> Result<Partition, pdb::Error> {
    let tiles = match goal.size().cells() {
        cells if cells <= MEDIUM_BOARD => (cells / 2).min(6),
        cells if cells <= 32 => 5,
        cells if cells <= 49 => 4,
        _ => 3,
    };
    Partition::compact(goal, tiles)
}
