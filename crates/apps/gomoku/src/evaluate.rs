//! The value of a position and the priorities of moves: sums of [terms](crate::terms).

use deepen_search::game::{Tunable, WeightTable};

use crate::terms::*;
use crate::threat::Threat;
use crate::weights::WEIGHTS;
use crate::{Board, Point};

impl Board {
    /// The role of the player to move. The other's is one more.
    #[inline]
    fn role(&self) -> usize {
        2 * usize::from(self.is_threatened())
    }

    /// The value of the position to the player to move.
    pub(crate) fn value(&self) -> i32 {
        let (us, role) = (self.turn(), self.role());
        let shapes = self
            .sums(us)
            .value(role)
            .wrapping_add(self.sums(!us).value(role + 1));
        let mut value = i32::from(shapes);
        self.threat_terms(|index| value += i32::from(WEIGHTS[index]));
        value
    }

    #[inline(always)]
    fn threat_terms(&self, mut add: impl FnMut(usize)) {
        let (role, mut strongest) = (self.role(), [0; 2]);
        for (waits, stone) in [self.turn(), !self.turn()].into_iter().enumerate() {
            for (column, threat) in COUNTED.into_iter().enumerate() {
                let count = self.sums(stone).count(threat);
                add(THREAT_COUNT.at(role + waits, 4 * column + count.min(3)));
                strongest[waits] = if count > 0 {
                    threat as usize
                } else {
                    strongest[waits]
                };
            }
        }
        add(STRONGEST.at(strongest[0], strongest[1]));
    }

    /// A function that gives the priority of a free point.
    #[inline]
    pub(crate) fn priorities(&self) -> impl Fn(Point) -> i32 {
        let (us, role, context_terms) = (self.turn(), self.role(), self.context_terms());
        move |point| {
            let context = context_terms(point).map(|index| i32::from(WEIGHTS[index]));
            self.point_value(point, us).priority(role)
                + self.point_value(point, !us).priority(role + 1)
                + context.iter().sum::<i32>()
        }
    }

    /// A function that gives the terms of a point's priority, other than those of its shapes.
    #[inline(always)]
    fn context_terms(&self) -> impl Fn(Point) -> [usize; 3] {
        let us = self.turn();
        let is_pressed = self.has(!us, Threat::FourThree) || self.has(!us, Threat::DoubleThree);
        let danger = if self.is_threatened() {
            2
        } else {
            usize::from(is_pressed)
        };
        let earlier = [0, 1].map(|back| {
            let far_away = [u8::MAX; 2];
            self.earlier_move(back)
                .map_or(far_away, |point| [point.x(), point.y()])
        });
        move |point| {
            let distance = |back: usize| {
                let [x, y] = earlier[back];
                let [across, down] = [point.x().abs_diff(x), point.y().abs_diff(y)]
                    .map(|steps| FAR.min(steps.into()));
                DISTANCE.at(back, pairs(across.max(down)) + across.min(down))
            };
            let [own, other] = [us, !us].map(|stone| self.shapes_at(point, stone).level());
            [
                BOTH_THREATS.at(danger * THREATS + own, other),
                distance(0),
                distance(1),
            ]
        }
    }

    /// The terms of a free point's shapes for both players, from the rows that begin at `first_row`.
    fn point_terms(&self, point: Point, first_row: usize, mut add: impl FnMut(usize)) {
        for (waits, stone) in [self.turn(), !self.turn()].into_iter().enumerate() {
            let shapes = self.shapes_at(point, stone).sorted_shapes();
            shape_terms(shapes, first_row + self.role() + waits, &mut add);
        }
    }
}

impl Tunable for Board {
    const WEIGHTS: &'static [i16] = &WEIGHTS;
    const TABLES: &'static [WeightTable] = &[
        SHAPE,
        BEST_PAIR,
        NEXT_PAIR,
        THREAT_COUNT,
        STRONGEST,
        BOTH_THREATS,
        DISTANCE,
    ];
    const SCALE: i32 = 500;

    fn value_terms(&self, mut add: impl FnMut(usize, f32)) {
        for point in self
            .points()
            .filter(|&point| self.stone_at(point).is_none())
        {
            self.point_terms(point, 0, |index| add(index, 1.0));
        }
        self.threat_terms(|index| add(index, 1.0));
    }

    fn priority_terms(&self, point: Point, mut add: impl FnMut(usize, i32)) {
        self.point_terms(point, ROLES, |index| add(index, 1));
        self.context_terms()(point)
            .into_iter()
            .for_each(|index| add(index, 1));
    }
}
