//! Mean and quantiles of a stream of measurements, in bounded memory.

use std::collections::BTreeMap;

/// Clearing these bits of an `f64` leaves 11 significant ones.
const ROUNDING: u64 = (1 << 42) - 1;

/// A set of non-negative measurements.
///
/// The mean is exact. Quantiles come from a histogram: they are exact for
/// integers up to 2,048, and otherwise low by less than 0.1%.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    /// Keyed by a value's leading bits, which sort as non-negative floats do.
    histogram: BTreeMap<u64, u64>,
    count: u64,
    total: f64,
}

impl Distribution {
    /// Adds one measurement.
    pub fn add(&mut self, value: f64) {
        *self
            .histogram
            .entry(value.to_bits() & !ROUNDING)
            .or_default() += 1;
        self.count += 1;
        self.total += value;
    }

    /// The number of measurements.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their sum.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// Their mean, if there are any.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.total / self.count as f64)
    }

    /// The middle measurement, or the mean of the middle two.
    pub fn median(&self) -> Option<f64> {
        Some(
            self.at_rank(self.count.div_ceil(2))?
                .midpoint(self.at_rank(self.count / 2 + 1)?),
        )
    }

    /// The least measurement that 95% of all do not exceed.
    pub fn p95(&self) -> Option<f64> {
        self.at_rank((self.count * 95).div_ceil(100))
    }

    fn at_rank(&self, rank: u64) -> Option<f64> {
        let mut seen = 0;
        self.histogram.iter().find_map(|(&bits, count)| {
            seen += count;
            (seen >= rank).then(|| f64::from_bits(bits))
        })
    }
}

impl FromIterator<f64> for Distribution {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut distribution = Self::default();
        values.into_iter().for_each(|value| distribution.add(value));
        distribution
    }
}
