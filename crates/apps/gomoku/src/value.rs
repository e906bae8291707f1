//! What a free point is worth to one player, given the shapes that a stone there would make.

use std::sync::LazyLock;

use strum::VariantArray;

use crate::shape::Shape;
use crate::terms::{ROLES, shape_terms};
use crate::threat::Threat;
use crate::weights::WEIGHTS;

/// A free point as one player sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PointShapes {
    /// The shapes along its four lines, four bits for each.
    shapes: u16,
    /// Its [`Threat`], above the place of its [`PointValue`] in the table.
    class: u16,
}

const PLACE_BITS: u32 = 11;

impl PointShapes {
    /// Its shapes, the strongest first.
    pub(crate) fn sorted_shapes(self) -> [Shape; 4] {
        let shape = |shift: u16| Shape::VARIANTS[usize::from(self.shapes >> shift & 15)];
        let mut shapes = [0, 4, 8, 12].map(shape);
        shapes.sort_unstable_by(|a, b| b.cmp(a));
        shapes
    }

    pub(crate) fn makes_four(self, direction: usize) -> bool {
        self.shapes >> (4 * direction) & 15 >= Shape::Four as u16
    }

    /// Its [`Threat`], as a number.
    #[inline]
    pub(crate) fn level(self) -> usize {
        usize::from(self.class >> PLACE_BITS)
    }

    #[inline]
    pub(crate) fn is_at_least(self, threat: Threat) -> bool {
        self.class >= (threat as u16) << PLACE_BITS
    }
}

/// What a point adds to the evaluation, to its priority and to the counts of threats, or the sum of
/// that over many points. It is one array so that a sum takes a vector instruction or two.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct PointValue([i16; 16]);

impl PointValue {
    /// The lane that counts a threat, from [`Threat::Three`] up.
    const fn lane(threat: Threat) -> usize {
        2 * ROLES + threat as usize - Threat::Three as usize
    }

    fn of(shapes: [Shape; 4], threat: Threat) -> Self {
        let mut lanes = [0; 16];
        for (row, lane) in lanes[..2 * ROLES].iter_mut().enumerate() {
            shape_terms(shapes, row, |index| *lane += WEIGHTS[index]);
        }
        if threat >= Threat::Three {
            lanes[Self::lane(threat)] = 1;
        }
        Self(lanes)
    }

    /// The value in one of the [`ROLES`].
    #[inline]
    pub(crate) fn value(&self, role: usize) -> i16 {
        self.0[role]
    }

    /// The priority in one of the [`ROLES`].
    #[inline]
    pub(crate) fn priority(&self, role: usize) -> i32 {
        self.0[ROLES + role].into()
    }

    /// The points that make this threat, which is a three or more.
    #[inline]
    pub(crate) fn count(&self, threat: Threat) -> usize {
        self.0[Self::lane(threat)] as usize
    }

    /// Takes one point's worth out of a sum and puts another's in. The sum of the priorities is of
    /// no use, and may wrap.
    #[inline(always)]
    pub(crate) fn replace(&mut self, old: &Self, new: &Self) {
        for ((sum, old), new) in self.0.iter_mut().zip(old.0).zip(new.0) {
            *sum = sum.wrapping_add(new).wrapping_sub(old);
        }
    }
}

/// The threat and the worth of every combination of shapes.
#[derive(Debug)]
pub(crate) struct ShapeTable {
    classes: Box<[u16; 1 << 16]>,
    /// One for each of the 1,365 combinations, whatever their order.
    values: Box<[PointValue; 1 << PLACE_BITS]>,
}

impl ShapeTable {
    pub(crate) fn shared() -> &'static Self {
        static TABLE: LazyLock<ShapeTable> = LazyLock::new(ShapeTable::new);
        &TABLE
    }

    fn new() -> Self {
        let mut table = Self {
            classes: Box::new([0; _]),
            values: Box::new([PointValue::default(); _]),
        };
        let is_shape = |digit: u16| usize::from(digit & 15) < Shape::VARIANTS.len();
        let all = (0..=u16::MAX).filter(|shapes| (0..4).all(|line| is_shape(shapes >> (4 * line))));
        let mut places = 0;
        // Of all the orders of the same shapes, the sorted one is the least number, and comes first.
        for shapes in all {
            let sorted = PointShapes { shapes, class: 0 }.sorted_shapes();
            let least = sorted.iter().rfold(0, |n, &shape| n << 4 | shape as u16);
            if least == shapes {
                let threat = Threat::of(sorted);
                table.values[usize::from(places)] = PointValue::of(sorted, threat);
                table.classes[usize::from(shapes)] = (threat as u16) << PLACE_BITS | places;
                places += 1;
            }
            table.classes[usize::from(shapes)] = table.classes[usize::from(least)];
        }
        table
    }

    /// The same point with another shape along one line.
    #[inline(always)]
    pub(crate) fn with(&self, old: PointShapes, direction: usize, shape: Shape) -> PointShapes {
        let shapes = old.shapes & !(15 << (4 * direction)) | (shape as u16) << (4 * direction);
        let class = self.classes[usize::from(shapes)];
        PointShapes { shapes, class }
    }

    #[inline(always)]
    pub(crate) fn point_value(&self, shapes: PointShapes) -> &PointValue {
        &self.values[usize::from(shapes.class) % (1 << PLACE_BITS)]
    }
}
