//! The metrics, engines and heuristics, and their names.

use std::str::FromStr;

use deepen_board::Move;
use deepen_heuristics::pdb::Partition;
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use super::OptionsError;

/// The error for a `text` that names none of the choices `T`.
fn unknown<T: VariantNames>(text: &str) -> OptionsError {
    OptionsError::Unknown {
        text: text.into(),
        choices: T::VARIANTS.join(", "),
    }
}

/// What counts as one move.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = OptionsError, parse_err_fn = unknown::<Metric>)]
pub enum Metric {
    /// `stm`: each tile that slides.
    #[default]
    #[strum(serialize = "stm")]
    SingleTile,
    /// `mtm`: a slide of any number of tiles in one direction.
    #[strum(serialize = "mtm")]
    MultiTile,
}

impl Metric {
    /// Every choice.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// Its name, as it prints and parses.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Splits steps of the blank into the moves that this metric counts.
    pub fn turns(self, steps: &[Move]) -> impl Iterator<Item = &[Move]> {
        steps.chunk_by(move |a, b| self == Self::MultiTile && a == b)
    }

    /// How many moves these steps are.
    pub fn length(self, steps: &[Move]) -> u32 {
        match self {
            Self::SingleTile => steps.len() as u32,
            Self::MultiTile => self.turns(steps).count() as u32,
        }
    }
}

/// A search algorithm. All but `Auto` are the generic ones of `deepen-search`, and are here for
/// comparison and teaching.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = OptionsError, parse_err_fn = unknown::<Engine>)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest: up to 64 cells, IDA* on vector instructions with a move automaton.
    #[default]
    Auto,
    /// IDA*, pruning only the reverse of the last move.
    Ida,
    /// IDA* with a transposition table.
    IdaCached,
    /// Iterative-deepening depth-first search.
    Iddfs,
    /// The same with a transposition table.
    IddfsCached,
    /// Depth-limited search: the first solution within [`Options::max_depth`](crate::Options::max_depth).
    Dls,
    /// A*.
    Astar,
    /// Breadth-first search.
    Bfs,
    /// Depth-first search that visits no board twice: some solution, often a very long one.
    Dfs,
}

impl Engine {
    /// Every choice.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// Its name, as it prints and parses.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether its solutions are always the shortest.
    pub const fn is_optimal(self) -> bool {
        !matches!(self, Self::Dls | Self::Dfs)
    }

    /// Whether it uses a heuristic.
    pub const fn is_informed(self) -> bool {
        matches!(self, Self::Auto | Self::Ida | Self::IdaCached | Self::Astar)
    }
}

/// A lower bound on the moves that remain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Heuristic {
    /// Begins with a bound that costs nothing, and turns to tables when they will pay.
    #[default]
    Auto,
    /// Zero everywhere.
    None,
    /// The number of tiles that are not at home.
    Misplaced,
    /// The rows and columns between each tile and its home.
    Manhattan,
    /// Manhattan distance, plus the detours that tiles must make to pass each other.
    LinearConflict,
    /// Pattern databases, over a partition that the solver chooses.
    Pdb,
    /// Pattern databases over these groups of tiles: `pdb:1,2,3/4,5,6/7,8`.
    #[strum(to_string = "pdb:{0}")]
    Partition(Partition),
}

impl Heuristic {
    /// Every choice but [`Partition`](Self::Partition).
    pub const NAMED: &[Self] = &[
        Self::Auto,
        Self::None,
        Self::Misplaced,
        Self::Manhattan,
        Self::LinearConflict,
        Self::Pdb,
    ];
}

impl FromStr for Heuristic {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let text = text.trim().to_ascii_lowercase().replace('_', "-");
        let Some(groups) = text.strip_prefix("pdb:") else {
            let names = Vec::from_iter(Self::NAMED.iter().map(Self::to_string));
            let choices = names.join(", ");
            let place = names.iter().position(|name| *name == text);
            let place = place.ok_or(OptionsError::Unknown { text, choices })?;
            return Ok(Self::NAMED[place].clone());
        };
        let partition = groups.parse::<Partition>();
        partition
            .map(Self::Partition)
            .map_err(|error| OptionsError::Partition(error.to_string()))
    }
}
