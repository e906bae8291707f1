//! What a route pays for being near or over its limits.
//!
//! Good solutions fill their vehicles, so a search that kept to the limits could hardly move a
//! customer. The limits are therefore relaxed, by the method of multipliers (an augmented
//! Lagrangian). Each route pays for the square of what it uses beyond a point somewhat below its
//! limit. That margin widens while the route is over the limit and narrows while it is under, so
//! the route hovers around its limit, and a move between two full routes costs next to nothing.
//!
//! Hovering routes are seldom all feasible at once. So the last part of an annealing also puts a
//! price on every unit over a limit, and raises it until they are.

use super::usage::Usage;

/// What one customer's worth of excess costs at the start, in typical legs, on a route of one
/// customer. Longer routes pay less.
const STIFFNESS: f64 = 0.6;
/// The factor on that by the end.
const STIFFENING: f64 = 6.0;
/// The share of a route's excess that joins its margin in an iteration, times the number of routes.
const MARGIN_RATE: f64 = 1.5;
/// The most that this share can be.
const MAX_MARGIN_RATE: f64 = 0.2;
/// The progress of the annealing at which prices begin.
const PRICES_BEGIN: f64 = 0.65;
/// The least and the greatest price of one customer's worth of excess, in typical legs.
const PRICES: [f64; 2] = [0.2, 1e20];
/// The logarithm of the whole rise in price for a route that stays over its limit.
const PRICE_RISE: f64 = 90.0;
/// The pace of that rise for the other routes meanwhile, and for all while none is over a limit.
const OTHER_PACES: [f64; 2] = [0.35, -0.1];

/// One route's penalty, as a function of what it uses.
#[derive(Clone, Copy, Default)]
pub(crate) struct RoutePenalty {
    limit: Usage,
    /// The quadratic term starts this far below the limit.
    margin: Usage,
    /// The factor of the quadratic term.
    stiffness: Usage,
    /// The price of each unit over the limit.
    price: Usage,
}

impl RoutePenalty {
    #[inline]
    pub(crate) fn of(&self, used: Usage) -> f64 {
        let near = (used + self.margin).over(self.limit);
        let both = self.stiffness * near * near + self.price * used.over(self.limit);
        both.load + both.duration
    }
}

/// How the penalties change in the course of one annealing.
pub(crate) struct PenaltySchedule {
    first: RoutePenalty,
    /// The price at which one customer's worth of excess costs a typical leg.
    unit_price: Usage,
    margin_rate: f64,
    /// The factor on the stiffness in each iteration.
    stiffening: f64,
    /// The factors on prices in each iteration: for a route over its limit, and at the other paces.
    price_factors: [f64; 3],
}

impl PenaltySchedule {
    /// `average` is what a route uses for each of its customers, and `leg` is a typical leg's length.
    pub(crate) fn new(
        limit: Usage,
        average: Usage,
        leg: f64,
        routes: usize,
        route_size: usize,
        iterations: u64,
    ) -> Self {
        let per_unit = average.map(|amount| 1.0 / amount.max(1.0));
        let rise = PRICE_RISE / ((1.0 - PRICES_BEGIN) * iterations as f64);
        let stiffness =
            per_unit * per_unit * (leg * STIFFNESS / (route_size.min(100) as f64).powf(0.7));
        Self {
            first: RoutePenalty {
                limit,
                stiffness,
                ..RoutePenalty::default()
            },
            unit_price: per_unit * leg,
            margin_rate: (MARGIN_RATE / routes as f64).min(MAX_MARGIN_RATE),
            stiffening: STIFFENING.powf(1.0 / iterations as f64),
            price_factors: [1.0, OTHER_PACES[0], OTHER_PACES[1]].map(|pace| (pace * rise).exp()),
        }
    }

    /// The first penalty for a route that goes as far as `reach` from the depot.
    ///
    /// At the limit, a unit of load then costs about its share of the way there and back.
    pub(crate) fn first(&self, reach: f64) -> RoutePenalty {
        let mut penalty = self.first;
        penalty.margin.load = 0.8 * reach / (penalty.limit.load.max(1.0) * penalty.stiffness.load);
        penalty
    }

    /// The penalty that is free within the limits, and lets no route go over one.
    pub(crate) fn prohibitive(&self) -> RoutePenalty {
        RoutePenalty {
            limit: self.first.limit,
            price: self.unit_price * PRICES[1],
            ..RoutePenalty::default()
        }
    }

    /// Moves a route's penalty on by one iteration. `progress` runs from 0 to 1.
    pub(crate) fn advance(
        &self,
        penalty: &mut RoutePenalty,
        used: Usage,
        progress: f64,
        is_plan_feasible: bool,
    ) {
        // The multiplier is the stiffness times the margin, and stiffening leaves it as it is.
        penalty.stiffness = penalty.stiffness * self.stiffening;
        let margin = penalty.margin * self.stiffening.recip();
        penalty.margin = (margin + (used - penalty.limit) * self.margin_rate).over(Usage::ZERO);
        if progress >= PRICES_BEGIN {
            let [over, within] =
                [0, 1 + usize::from(is_plan_feasible)].map(|pace| self.price_factors[pace]);
            let factor = used.zip(
                penalty.limit,
                |used, limit| if used > limit { over } else { within },
            );
            let clamp = |price: f64, unit| price.clamp(PRICES[0] * unit, PRICES[1] * unit);
            penalty.price = (penalty.price * factor).zip(self.unit_price, clamp);
        }
    }
}
