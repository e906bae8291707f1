//! Scores: estimates, and wins and losses at a known distance.

use core::fmt;
use core::ops::Neg;

/// What a position is worth to the player to move.
///
/// Any win is above any estimate, and a nearer win above a farther one. Distances are in plies,
/// the moves of either player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

impl Score {
    /// Estimates beyond this, either way, are clamped.
    pub const MAX_ESTIMATE: i32 = 1_000_000_000;
    /// The player to move has won.
    pub const WIN: Self = Self(Self::MAX_ESTIMATE + 1_000_000);
    /// The player to move has lost.
    pub const LOSS: Self = Self(-Self::WIN.0);
    /// A draw, which equals an estimate of zero.
    pub const DRAW: Self = Self(0);
    pub(super) const INFINITE: Self = Self(Self::WIN.0 + 1);

    /// A score that is neither a win nor a loss.
    #[inline]
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    /// A win after this many plies, up to 65,535.
    #[inline]
    pub fn win_in(plies: u32) -> Self {
        Self(Self::WIN.0 - plies.min(u16::MAX.into()) as i32)
    }

    /// A loss after this many plies, up to 65,535.
    #[inline]
    pub fn loss_in(plies: u32) -> Self {
        -Self::win_in(plies)
    }

    /// The value, unless this is a win or a loss.
    #[inline]
    pub fn as_estimate(self) -> Option<i32> {
        (self.0.abs() <= Self::MAX_ESTIMATE).then_some(self.0)
    }

    /// The distance, if this is a win.
    #[inline]
    pub fn plies_to_win(self) -> Option<u32> {
        self.is_win().then(|| Self::WIN.0.abs_diff(self.0))
    }

    /// The distance, if this is a loss.
    #[inline]
    pub fn plies_to_loss(self) -> Option<u32> {
        (-self).plies_to_win()
    }

    /// Whether the player to move can force a win.
    #[inline]
    pub fn is_win(self) -> bool {
        self.0 > Self::MAX_ESTIMATE
    }

    /// Whether the other player can force a win.
    #[inline]
    pub fn is_loss(self) -> bool {
        (-self).is_win()
    }

    /// The same result, with its distance counted from `plies` earlier.
    #[inline]
    pub(super) fn delayed(self, plies: i32) -> Self {
        match self.as_estimate() {
            Some(_) => self,
            None => Self(self.0 - self.0.signum() * plies),
        }
    }

    #[inline]
    pub(super) fn to_bits(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits as i32)
    }

    /// The next score up.
    #[inline]
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// `+35`, `win in 5` or `loss in 4`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.plies_to_win(), self.plies_to_loss()) {
            (Some(plies), _) => write!(f, "win in {plies}"),
            (_, Some(plies)) => write!(f, "loss in {plies}"),
            _ => write!(f, "{:+}", self.0),
        }
    }
}
