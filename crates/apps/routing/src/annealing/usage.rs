//! The two things that limit a route: its load and its duration.

use std::ops::{Add, Mul, Sub};

/// A number for the load and another for the duration, which is the length and the service times.
///
/// Arithmetic works on both at once. Sums of demands and of distances are whole numbers below 2^53,
/// so they are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub(crate) load: f64,
    pub(crate) duration: f64,
}

impl Usage {
    pub(crate) const ZERO: Self = Self::travel(0);

    /// What driving this far uses.
    #[inline]
    pub(crate) const fn travel(distance: i64) -> Self {
        Self {
            load: 0.0,
            duration: distance as f64,
        }
    }

    /// Changes the load and the duration alike.
    #[inline]
    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            load: change(self.load),
            duration: change(self.duration),
        }
    }

    /// Combines the loads, and the durations.
    #[inline]
    pub(crate) fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            load: combine(self.load, other.load),
            duration: combine(self.duration, other.duration),
        }
    }

    /// How far this is over `limit`.
    #[inline]
    pub(crate) fn over(self, limit: Self) -> Self {
        // This is one instruction, whereas `f64::max` has to allow for NaN.
        (self - limit).map(|excess| if excess > 0.0 { excess } else { 0.0 })
    }
}

impl Add for Usage {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Usage {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul for Usage {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f64::mul)
    }
}

impl Mul<f64> for Usage {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        self.map(|amount| amount * factor)
    }
}
