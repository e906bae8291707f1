//! Points, steps and distances on an empty grid.

use std::fmt;

use crate::graph::Units;

/// The cost of a straight step.
///
/// `DIAGONAL / STRAIGHT` is a continued-fraction convergent of √2 whose denominator exceeds the
/// number of cells in any grid. No fraction with a smaller denominator lies between the two, so
/// these whole numbers put any two paths in the same order as their true lengths.
pub(crate) const STRAIGHT: Units = 93_222_358;
/// The cost of a diagonal step.
pub(crate) const DIAGONAL: Units = 131_836_323;

/// A cell of a grid. It parses from and prints as `x,y`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column, from 0 at the left.
    pub x: u32,
    /// The row, from 0 at the top.
    pub y: u32,
}

impl Point {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// The longer and the shorter side of the box between two points.
    #[inline]
    fn sides(self, other: Self) -> (Units, Units) {
        let (dx, dy) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        (dx.max(dy).into(), dx.min(dy).into())
    }

    /// The straight-line distance, rounded down far enough to stay a lower bound.
    #[inline]
    pub(crate) fn euclidean(self, other: Self) -> Units {
        let (long, short) = self.sides(other);
        ((((long * long + short * short) as f64).sqrt() * STRAIGHT as f64) as Units)
            .saturating_sub(1)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The steps that a path on a grid may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Directions {
    /// Up, down, left and right, at a cost of 1.
    Four,
    /// Also diagonally, at a cost of √2, where both ways round the corner are open.
    Eight,
}

impl Directions {
    /// The cost of a shortest path with nothing in the way: Manhattan or octile distance.
    #[inline]
    pub(crate) fn distance(self, from: Point, to: Point) -> Units {
        let (long, short) = from.sides(to);
        let diagonal = match self {
            Self::Four => 2 * STRAIGHT,
            Self::Eight => DIAGONAL,
        };
        (long - short) * STRAIGHT + short * diagonal
    }

    /// One such path, as two runs of equal steps. In eight directions, the first run is the diagonal one.
    #[inline]
    pub(crate) fn runs(self, from: Point, to: Point) -> [Run; 2] {
        let (dx, dy) = (to.x as i32 - from.x as i32, to.y as i32 - from.y as i32);
        let (step, count) = match self {
            Self::Four => ([dx.signum(), 0], dx.abs()),
            Self::Eight => ([dx.signum(), dy.signum()], dx.abs().min(dy.abs())),
        };
        let first = Run { from, step, count };
        let (dx, dy) = (dx - count * step[0], dy - count * step[1]);
        let second = Run {
            from: first.after(count),
            step: [dx.signum(), dy.signum()],
            count: (dx + dy).abs(),
        };
        [first, second]
    }
}

/// Some equal steps in a row.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    from: Point,
    step: [i32; 2],
    pub(crate) count: i32,
}

impl Run {
    /// The cell after this many of the steps.
    #[inline]
    pub(crate) fn after(self, steps: i32) -> Point {
        let Point { x, y } = self.from;
        let [dx, dy] = self.step.map(|step| step * steps);
        Point::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn step_costs_are_a_convergent_of_root_two_beyond_any_path_length() {
        assert_eq!((DIAGONAL * DIAGONAL).abs_diff(2 * STRAIGHT * STRAIGHT), 1);
        const { assert!(STRAIGHT > crate::Grid::MAX_CELLS) };
    }

    #[test]
    fn points_parse_as_people_type_them() {
        for text in ["3,7", " 3, 7 ", "(3,7)", "[3, 7]", "3 7"] {
            assert_eq!(text.parse(), Ok(Point::new(3, 7)));
        }
        for text in ["3", "3,7,1", "-1,2", "a,b", ""] {
            assert!(text.parse::<Point>().is_err());
        }
    }
}
