//! Turns decimal costs into whole numbers, so that searches add and compare them exactly.

use crate::Error;
use crate::graph::{Arc, Graph, Units};

/// The largest total in the user's unit: every whole number up to here is an `f64`.
const MAX_TOTAL: f64 = (1u64 << 53) as f64;
/// The largest total in units, which leaves room to add bounds and estimates to a path's cost.
const MAX_UNITS: f64 = (1u64 << 59) as f64;
/// A cost that has to be rounded keeps at least six digits.
const MIN_ROUNDED_UNITS: f64 = 1e5;

pub(crate) fn check_cost(cost: f64) -> Result<f64, Error> {
    if cost.is_finite() && cost >= 0.0 {
        Ok(cost)
    } else {
        Err(Error::Cost(cost))
    }
}

/// The least power of ten that makes every cost whole, or else the largest that cannot overflow.
pub(super) fn choose_scale(costs: impl Iterator<Item = f64> + Clone) -> Result<f64, Error> {
    let total = costs.clone().map(check_cost).sum::<Result<f64, _>>()?;
    if total >= MAX_TOTAL {
        return Err(Error::CostsTooLarge);
    }
    let mut scale = 1.0;
    for cost in costs {
        let is_whole = |scale: f64| (cost * scale).round() / scale == cost;
        while !is_whole(scale) && total * (scale * 10.0) <= MAX_UNITS {
            scale *= 10.0;
        }
        if !is_whole(scale) && cost * scale < MIN_ROUNDED_UNITS {
            return Err(Error::CostTooSmall(cost));
        }
    }
    Ok(scale)
}

/// The graph of arcs `(tail, head, cost)`, and the greatest share of any cost that is lost by
/// rounding it to units.
pub(super) fn in_units(
    nodes: usize,
    arcs: impl Iterator<Item = (u32, u32, f64)> + Clone,
    scale: f64,
) -> (Graph, f64) {
    let lost = |(_, _, cost): (u32, u32, f64)| ((cost * scale).round() / scale - cost).abs() / cost;
    // `max` passes over the NaN of a cost of zero.
    let error = arcs.clone().map(lost).fold(0.0, f64::max);
    let arcs = arcs.map(|(tail, head, cost)| {
        let cost = (cost * scale).round() as Units;
        (tail, Arc::new(head, cost))
    });
    (Graph::new(nodes, arcs), error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(costs: &[f64]) -> Result<f64, Error> {
        choose_scale(costs.iter().copied())
    }

    #[test]
    fn the_scale_is_the_least_that_makes_costs_whole() {
        assert_eq!(scale(&[0.0, 3.0, 4e9]), Ok(1.0));
        assert_eq!(scale(&[0.1, 2.0, 0.275]), Ok(1000.0));
    }

    #[test]
    fn long_decimals_keep_as_many_digits_as_fit() {
        assert_eq!(scale(&[1e6, std::f64::consts::PI]), Ok(1e11));
    }

    #[test]
    fn costs_that_cannot_be_summed_accurately_are_refused() {
        assert_eq!(scale(&[1.0, -1.0]), Err(Error::Cost(-1.0)));
        assert_eq!(scale(&[5e15, 5e15]), Err(Error::CostsTooLarge));
        assert_eq!(scale(&[1e15, 1e-9]), Err(Error::CostTooSmall(1e-9)));
    }
}
