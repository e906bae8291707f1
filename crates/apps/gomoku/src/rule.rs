//! The rules on offer.

/// What wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// Five or more in a row.
    #[default]
    Freestyle,
    /// Five in a row, but not six or more.
    ExactlyFive,
}
