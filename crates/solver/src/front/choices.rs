//! The metrics, engines and heuristics, and their names.

use std::fmt;
use std::str::FromStr;

use deepen_board::Move;
use deepen_heuristics::pdb::Partition;

use super::OptionsError;

/// Gives an enum a name for each variant, to print and to parse.
macro_rules! names {
    ($type:ident { $($variant:ident = $name:literal,)* }) => {
        impl $type {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, as it prints and parses.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $type {
            type Err = OptionsError;

            fn from_str(text: &str) -> Result<Self, OptionsError> {
                find(Self::ALL, text)
            }
        }
    };
}

fn find<T: Clone + fmt::Display>(choices: &[T], text: &str) -> Result<T, OptionsError> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    match names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text))
    {
        Some(place) => Ok(choices[place].clone()),
        None => Err(OptionsError::Unknown {
            text: text.into(),
            choices: names.join(", "),
        }),
    }
}

/// What counts as one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Metric {
    /// `stm`: each tile that slides.
    #[default]
    SingleTile,
    /// `mtm`: a slide of any number of tiles in one direction.
    MultiTile,
}

names!(Metric { SingleTile = "stm", MultiTile = "mtm", });

impl Metric {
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest: up to 25 cells, IDA* on vector instructions with a move automaton.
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

names!(Engine {
    Auto = "auto",
    Ida = "ida",
    IdaCached = "ida-cached",
    Iddfs = "iddfs",
    IddfsCached = "iddfs-cached",
    Dls = "dls",
    Astar = "astar",
    Bfs = "bfs",
    Dfs = "dfs",
});

impl Engine {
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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

impl fmt::Display for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::None => "none",
            Self::Misplaced => "misplaced",
            Self::Manhattan => "manhattan",
            Self::LinearConflict => "linear-conflict",
            Self::Pdb => "pdb",
            Self::Partition(groups) => return f.pad(&format!("pdb:{groups}")),
        })
    }
}

impl FromStr for Heuristic {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let text = text.trim().to_ascii_lowercase().replace('_', "-");
        let Some(groups) = text.strip_prefix("pdb:") else {
            return find(Self::NAMED, &text);
        };
        let partition = groups.parse::<Partition>();
        partition
            .map(Self::Partition)
            .map_err(|error| OptionsError::Partition(error.to_string()))
    }
}
