//! The cells at which a shortest path over land may have to turn, and the links between them.
//!
//! A corner is a cell that touches a wall diagonally and could walk round it either way. Every
//! shortest path can be cut at corners into legs that are as short as on an empty grid, and whose
//! ends span a parallelogram (a rectangle, in four directions) with no wall or other corner in it.
//! Those legs are the links. This is the simple subgoal graph of Uras, Koenig and Hernández (2013),
//! except that links are found on demand by scanning bitsets, so one query needs no preparation.
//!
//! The steps of a link can be taken in any order. So a shortest path can go on from one link to the
//! next only if no step of the one turns too sharply into any step of the other. That rules out
//! most of a corner's links, as jump point search (Harabor and Grastien 2011) rules out neighbours.

use std::num::NonZeroU8;

use super::Grid;
use super::cell_set::{CellSet, NumberedSet};
use crate::geometry::{DIAGONAL, Directions, Point, STRAIGHT};
use crate::graph::{Arc, Units};

#[derive(Debug)]
pub(super) struct Corners<'g> {
    grid: &'g Grid,
    directions: Directions,
    numbers: NumberedSet,
    points: Vec<[u16; 2]>,
    /// For each corner, the diagonal directions in which it has no land.
    walls: Vec<u8>,
    /// The cells that end a scan: all but plain land.
    stops: CellSet,
    /// The same cells numbered column by column, so that a vertical scan also reads whole words.
    stops_by_column: CellSet,
}

/// What a step adds to x and to y, in each of the eight directions clockwise from the right.
/// Direction `k` is bit `k` of a set of directions.
const DX: [i32; 8] = [1, 1, 0, -1, -1, -1, 0, 1];
const DY: [i32; 8] = [0, 1, 1, 1, 0, -1, -1, -1];

/// The cost of a way from the cell whose links are wanted, and the directions of its steps.
type Way = (Units, u8);

/// A cell, numbered row by row and column by column.
#[derive(Clone, Copy)]
struct CellIndex {
    by_row: i32,
    by_column: i32,
}

impl<'g> Corners<'g> {
    pub(super) fn new(grid: &'g Grid, directions: Directions) -> Self {
        let corners = CellSet::from_words(
            (0..grid.land.words().len()).map(|word| corners_in_word(grid, word)),
        );
        let words = grid.land.words().iter().zip(corners.words());
        let stops = CellSet::from_words(words.map(|(land, corner)| !land | corner));
        let (mut stops_by_column, stride) = (CellSet::empty(grid.cell_count()), grid.stride());
        for cell in (stops.iter()).take_while(|&cell| (cell as usize) < grid.cell_count()) {
            stops_by_column.insert_if(cell % stride * (grid.height + 2) + cell / stride, true);
        }
        let points = corners.iter().map(|cell| grid.point(cell));
        let points = points.map(|Point { x, y }| [x as u16, y as u16]).collect();
        let walls_of = |cell: u32| {
            let beside = |k: usize| cell.wrapping_add_signed(DY[k] * stride as i32 + DX[k]);
            let wall = |k| u8::from(!grid.land.contains(beside(k))) << k;
            wall(1) | wall(3) | wall(5) | wall(7)
        };
        Self {
            grid,
            directions,
            walls: corners.iter().map(walls_of).collect(),
            numbers: NumberedSet::new(corners),
            points,
            stops,
            stops_by_column,
        }
    }

    #[inline]
    pub(super) fn count(&self) -> u32 {
        self.points.len() as u32
    }

    #[inline]
    pub(super) fn point(&self, corner: u32) -> Point {
        let [x, y] = self.points[corner as usize];
        Point::new(x.into(), y.into())
    }

    pub(super) fn at(&self, point: Point) -> Option<u32> {
        self.numbers.number_of(self.grid.cell(point))
    }

    /// Adds to `found` the links of any cell of land, but only those whose steps are all in the
    /// `onward` directions. Each can be walked both ways.
    pub(super) fn links(&self, from: Point, onward: u8, found: &mut Vec<Arc>) {
        let origin = CellIndex {
            by_row: self.grid.cell(from) as i32,
            by_column: ((from.x + 1) * (self.grid.height + 2) + from.y + 1) as i32,
        };
        let reach = |k: u8| if onward >> k & 1 == 1 { u32::MAX } else { 0 };
        let down = self.cast::<2>(origin, (0, 0), reach(2), found);
        let up = self.cast::<6>(origin, (0, 0), reach(6), found);
        if self.directions == Directions::Four {
            self.sweep::<0, 2, 6>(origin, onward, [down, up], found);
            return self.sweep::<4, 2, 6>(origin, onward, [down, up], found);
        }
        let right = self.cast::<0>(origin, (0, 0), reach(0), found);
        let left = self.cast::<4>(origin, (0, 0), reach(4), found);
        self.sweep::<1, 0, 2>(origin, onward, [right, down], found);
        self.sweep::<3, 4, 2>(origin, onward, [left, down], found);
        self.sweep::<5, 4, 6>(origin, onward, [left, up], found);
        self.sweep::<7, 0, 6>(origin, onward, [right, up], found);
    }

    /// The cell that lies so many `steps` away in direction `K`.
    #[inline(always)]
    fn shift<const K: usize>(&self, from: CellIndex, steps: i32) -> CellIndex {
        CellIndex {
            by_row: from.by_row + steps * (DY[K] * self.grid.stride() as i32 + DX[K]),
            by_column: from.by_column + steps * (DX[K] * (self.grid.height as i32 + 2) + DY[K]),
        }
    }

    /// Walks in direction `K` to the first stop, if that direction is `onward`. From each cell on
    /// the way it casts rays in directions `A` and `B`.
    #[inline(always)]
    fn sweep<const K: usize, const A: usize, const B: usize>(
        &self,
        mut at: CellIndex,
        onward: u8,
        mut reaches: [u32; 2],
        found: &mut Vec<Arc>,
    ) {
        let is_land = |cell: CellIndex| self.grid.land.contains(cell.by_row as u32);
        let has_room = |at| is_land(self.shift::<A>(at, 1)) && is_land(self.shift::<B>(at, 1));
        let (is_diagonal, mut way) = (K % 2 == 1, (0, 1 << K));
        while onward >> K & 1 == 1 && (!is_diagonal || has_room(at)) {
            at = self.shift::<K>(at, 1);
            way.0 += if is_diagonal { DIAGONAL } else { STRAIGHT };
            if self.stops.contains(at.by_row as u32) {
                return self.add_if_corner(at, way, found);
            }
            reaches[0] = self.cast::<A>(at, way, reaches[0], found);
            reaches[1] = self.cast::<B>(at, way, reaches[1], found);
        }
    }

    /// Finds the first stop in direction `K`. `reach` is how far a corner may lie without being
    /// hidden, and the result is the reach of the next ray beside this one.
    #[inline(always)]
    fn cast<const K: usize>(
        &self,
        from: CellIndex,
        way: Way,
        reach: u32,
        found: &mut Vec<Arc>,
    ) -> u32 {
        let gap = match K {
            _ if reach == 0 => return 0,
            0 => self.stops.gap_above(from.by_row as u32),
            4 => self.stops.gap_below(from.by_row as u32),
            2 => self.stops_by_column.gap_above(from.by_column as u32),
            _ => self.stops_by_column.gap_below(from.by_column as u32),
        };
        if gap <= reach {
            let way = (way.0 + Units::from(gap) * STRAIGHT, way.1 | 1 << K);
            self.add_if_corner(self.shift::<K>(from, gap as i32), way, found);
        }
        reach.min(gap - 1)
    }

    #[inline(always)]
    fn add_if_corner(&self, cell: CellIndex, (cost, steps): Way, found: &mut Vec<Arc>) {
        if let Some(head) = self.numbers.number_of(cell.by_row as u32) {
            let onward = onward(steps, self.walls[head as usize], self.directions);
            let onward = NonZeroU8::new(onward).expect("a path may go straight on");
            found.push(Arc {
                head,
                cost,
                steps,
                onward,
            });
        }
    }
}

/// The directions in which a shortest path may leave a corner with these `walls`, if it may have
/// come there by any of these `steps`.
#[inline(always)]
fn onward(steps: u8, walls: u8, directions: Directions) -> u8 {
    const STRAIGHTS: u8 = 0b0101_0101;
    if directions == Directions::Four {
        return !steps.rotate_left(4);
    }
    // A right angle is a detour, unless it is between straight steps and has a wall inside it.
    let after = |step: u8| {
        let clockwise = step.rotate_left(2) & walls.rotate_right(1);
        let anticlockwise = step.rotate_right(2) & walls.rotate_left(1);
        let allowed = step | step.rotate_left(1) | step.rotate_right(1) | clockwise | anticlockwise;
        if step == 0 { u8::MAX } else { allowed }
    };
    after(steps & STRAIGHTS) & after(steps & !STRAIGHTS)
}

fn corners_in_word(grid: &Grid, word: usize) -> u64 {
    let land = |offset| grid.land.shifted_word(word, offset);
    let stride = grid.stride() as i32;
    let diagonals = [(-1, -stride), (1, -stride), (-1, stride), (1, stride)];
    land(0)
        & diagonals.iter().fold(0, |found, &(across, down)| {
            found | land(across) & land(down) & !land(across + down)
        })
}
