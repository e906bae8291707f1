//! The tables of the single-tile search: which there are, what they cost, and those in memory.

mod catalogue;
mod registry;
mod tier;
mod tiers;
mod tilings;

pub(super) use self::catalogue::Catalogue;
#[cfg(test)]
pub(super) use self::catalogue::Pool;
pub(super) use self::registry::{Price, TableRegistry};
pub(super) use self::tier::{LoadedTier, Tier};
pub(super) use self::tiers::{HeuristicTiers, fixed_partition, standard_partition};
pub(super) use self::tilings::{Cover, Tilings};
