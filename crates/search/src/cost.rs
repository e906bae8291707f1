//! What a move costs: the integers, `f32` and `f64`.

use core::fmt::{Debug, Display};

use crate::Error;

/// The cost of a move or of a path.
///
/// Implemented for the primitive integers and floats, so floats need no wrapper.
pub trait Cost: Copy + PartialOrd + Debug + Display + Send + Sync + 'static {
    /// The cost of the empty path.
    const ZERO: Self;
    /// The cost of a move, unless the problem says otherwise.
    const ONE: Self;
    /// More than any path may cost: infinity, or the largest integer.
    ///
    /// A heuristic returns it for a state from which no goal can be reached.
    const INFINITY: Self;

    /// The sum, or [`INFINITY`](Self::INFINITY) if that does not fit.
    #[must_use]
    fn plus(self, other: Self) -> Self;

    /// The sum, or anything at all if that does not fit. It may be quicker than
    /// [`plus`](Self::plus), and is used only where a wrong sum is caught later.
    #[inline]
    #[must_use]
    fn wrapping_plus(self, other: Self) -> Self {
        self.plus(other)
    }

    /// The greatest cost that is less than this one by more than a rounding error.
    #[must_use]
    fn just_below(self) -> Self;

    /// The greatest cost that ties with this one.
    ///
    /// For an integer that is the integer itself. Float sums depend on the order of their terms,
    /// so floats tie within a few units in the last place: 4 for `f32`, 256 for `f64`.
    #[must_use]
    fn last_tie(self) -> Self;

    /// The nearest `f64`. Used to choose bounds and to sort states, never to add up a path, so it
    /// must not fall as the cost rises.
    fn to_f64(self) -> f64;

    /// A cost near `value`, saturating at the ends of the type's range.
    fn from_f64(value: f64) -> Self;
}

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline]
fn rarely() {}

macro_rules! integer_costs {
    ($($integer:ty),*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const INFINITY: Self = Self::MAX;

            #[inline]
            fn plus(self, other: Self) -> Self {
                // A branch that is never taken is off the critical path; `saturating_add` is on it.
                self.checked_add(other).unwrap_or_else(|| {
                    rarely();
                    self.saturating_add(other)
                })
            }

            #[inline]
            fn wrapping_plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline]
            fn just_below(self) -> Self {
                self.saturating_sub(1)
            }

            #[inline]
            fn last_tie(self) -> Self {
                self
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}

macro_rules! float_costs {
    ($($float:ty, $ulps:literal);*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = <$float>::INFINITY;

            #[inline]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline]
            fn just_below(self) -> Self {
                (self * (1.0 - $ulps * Self::EPSILON)).next_down()
            }

            #[inline]
            fn last_tie(self) -> Self {
                self * (1.0 + $ulps * Self::EPSILON)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}

integer_costs!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
float_costs!(f32, 4.0; f64, 256.0);

/// The lesser of two costs, neither of which is NaN.
#[inline]
pub(crate) fn min<C: Cost>(a: C, b: C) -> C {
    if b < a { b } else { a }
}

/// The greater of two costs, neither of which is NaN.
#[inline]
pub(crate) fn max<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

/// Passes a move's cost if it is a number and not negative. Free for unsigned types.
#[inline]
pub(crate) fn checked_step<C: Cost>(cost: C) -> Result<C, Error> {
    if cost >= C::ZERO {
        Ok(cost)
    } else if cost < C::ZERO {
        Err(Error::NegativeCost)
    } else {
        Err(Error::NotANumber)
    }
}

/// Passes an estimate if it is a number. A negative one, such as a float updated move by move can
/// drift to, says no more than zero does.
#[inline]
pub(crate) fn checked_estimate<C: Cost>(estimate: C) -> Result<C, Error> {
    match checked_step(estimate) {
        Err(Error::NegativeCost) => Ok(C::ZERO),
        checked => checked,
    }
}
