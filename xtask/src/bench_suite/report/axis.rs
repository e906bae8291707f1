//! Linear and logarithmic axes that end on round numbers.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::Unit;

/// What an axis shows.
pub(crate) struct Axis {
    pub title: &'static str,
    unit: Unit,
    log: bool,
}

impl Axis {
    pub(crate) fn linear(title: &'static str, unit: Unit) -> Self {
        Self {
            title,
            unit,
            log: false,
        }
    }

    pub(crate) fn log(title: &'static str, unit: Unit) -> Self {
        Self {
            title,
            unit,
            log: true,
        }
    }

    /// Whether `value` has a place on the axis.
    pub(super) fn admits(&self, value: f64) -> bool {
        value.is_finite() && (!self.log || value > 0.0)
    }

    /// A scale that covers `values`, with at most about `ticks` labels.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>, ticks: u32) -> Scale {
        let mut scale = Scale {
            unit: self.unit,
            log: self.log,
            low: 0.0,
            high: 0.0,
            step: 1.0,
        };
        let (low, high) = values
            .map(|value| scale.position(value))
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| {
                (low.min(x), high.max(x))
            });
        let least_step = ((high - low) / f64::from(ticks)).max(1.0);
        let decade = 10f64.powf(least_step.log10().floor());
        let round = [1.0, 2.0, 5.0]
            .map(|n| n * decade)
            .into_iter()
            .find(|&n| n >= least_step);
        scale.step = if self.log {
            least_step.ceil()
        } else {
            round.unwrap_or(10.0 * decade)
        };
        let grain = if self.log { 1.0 } else { scale.step };
        scale.low = (low / grain).floor() * grain;
        scale.high = ((high / grain).ceil() * grain).max(scale.low + scale.step);
        scale
    }
}

/// An axis fitted to data. On a logarithmic one, the ends and the step are in decades.
pub(super) struct Scale {
    unit: Unit,
    log: bool,
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    fn position(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    fn value(&self, position: f64) -> f64 {
        if self.log {
            10f64.powf(position)
        } else {
            position
        }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let share = (self.position(*value) - self.low) / (self.high - self.low);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = (0..).map(|i| self.low + f64::from(i) * self.step);
        let ticks = ticks
            .take_while(|&tick| tick <= self.high)
            .take(hint.max_num_points());
        ticks.map(|tick| self.value(tick)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.value(self.low)..self.value(self.high)
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        self.unit.round(*value)
    }
}
