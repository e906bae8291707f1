//! A query on a grid, cell by cell.

use super::Grid;
use crate::geometry::{DIAGONAL, Directions, Point, STRAIGHT};
use crate::graph::{Arc, Units};
use crate::space::Space;
use crate::{Error, Heuristic};

/// A heuristic that looks at nothing but two points.
#[derive(Debug, Clone, Copy)]
pub(super) enum GridHeuristic {
    Zero,
    Euclidean,
    EmptyGrid(Directions),
}

impl GridHeuristic {
    pub(super) fn new(heuristic: Heuristic, directions: Directions) -> Result<Self, Error> {
        Ok(match (heuristic, directions) {
            (Heuristic::Manhattan, Directions::Eight) => {
                return Err(Error::Settings(
                    "Manhattan distance overestimates in eight directions: use octile",
                ));
            }
            (Heuristic::Given, _) => return Err(Error::Settings("h values are for networks")),
            (Heuristic::None, _) => Self::Zero,
            (Heuristic::Euclidean, _) => Self::Euclidean,
            (Heuristic::Octile, _) => Self::EmptyGrid(Directions::Eight),
            (Heuristic::Auto | Heuristic::Manhattan | Heuristic::Landmarks, _) => {
                Self::EmptyGrid(directions)
            }
        })
    }

    #[inline]
    pub(super) fn distance(self, from: Point, to: Point) -> Units {
        match self {
            Self::Zero => 0,
            Self::Euclidean => from.euclidean(to),
            Self::EmptyGrid(directions) => directions.distance(from, to),
        }
    }
}

/// The nodes are the grid's cell numbers.
pub(super) struct Steps<'g> {
    pub(super) grid: &'g Grid,
    pub(super) directions: Directions,
    pub(super) heuristic: GridHeuristic,
    pub(super) to: Point,
}

impl Space for Steps<'_> {
    #[inline]
    fn arcs(&self, cell: u32, _: u8) -> impl Iterator<Item = Arc> {
        let stride = self.grid.stride() as i32;
        let arc = |offset: i32, cost| Arc::new(cell.wrapping_add_signed(offset), cost);
        let (mut arcs, mut count) = ([arc(0, 0); 8], 0);
        for offset in [1, stride, -1, -stride] {
            arcs[count] = arc(offset, STRAIGHT);
            count += usize::from(self.grid.can_step(cell, arcs[count].head));
        }
        if self.directions == Directions::Eight {
            for (across, down) in [(1, stride), (-1, stride), (-1, -stride), (1, -stride)] {
                arcs[count] = arc(across + down, DIAGONAL);
                count += usize::from(self.grid.can_cross(cell, across, down));
            }
        }
        arcs.into_iter().take(count)
    }

    #[inline]
    fn estimate(&self, cell: u32) -> Units {
        self.heuristic.distance(self.grid.point(cell), self.to)
    }

    fn step_cost(&self) -> Option<Units> {
        (self.directions == Directions::Four).then_some(STRAIGHT)
    }
}
