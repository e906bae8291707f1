//! What a stone would make along one line.
//!
//! That depends only on the five points to each side of it, each of which is friendly, free or
//! blocked. All 3^10 cases are worked out from the rule alone: a four is one move short of a five,
//! a three one move short of a four, and so on.

use std::sync::OnceLock;

use crate::Rule;

/// The bit of the stone itself in a window on a line.
pub(crate) const CENTRE: u32 = 5;
pub(crate) const WINDOW: u32 = (1 << (2 * CENTRE + 1)) - 1;

/// A row of stones. An open one leads to an open four, which has two ways to become five.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub(crate) enum Shape {
    Dead,
    One,
    OpenOne,
    Two,
    OpenTwo,
    /// An open two that has three or more ways to become an open three.
    WideTwo,
    Three,
    OpenThree,
    /// An open three that can become an open four at either end.
    WideThree,
    Four,
    OpenFour,
    Five,
}

impl Shape {
    /// The shape that can become `best`, and nothing better, by `ways` different moves.
    fn leading_to(best: Self, ways: usize) -> Self {
        use Shape::*;
        match (best, ways) {
            (Five, 1) => Four,
            (Five, _) => OpenFour,
            (OpenFour, 1) => OpenThree,
            (OpenFour, _) => WideThree,
            (Four, _) => Three,
            (WideThree, 2..) => WideTwo,
            (WideThree | OpenThree, _) => OpenTwo,
            (Three, _) => Two,
            (WideTwo | OpenTwo, _) => OpenOne,
            (Two, _) => One,
            (OpenOne | One | Dead, _) => Dead,
        }
    }
}

/// The shape of every window, under one rule.
#[derive(Debug)]
pub(crate) struct Shapes {
    /// How far away a stone can change a shape. The fifth point matters only if six do not win.
    pub(crate) reach: u32,
    /// The bits of a window, less the centre, read as digits in base 3.
    ternary: [u16; WINDOW as usize + 1],
    /// Any 16-bit number is an index, so that none needs checking.
    shapes: Box<[Shape; 1 << 16]>,
}

impl Shapes {
    pub(crate) fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Shapes>; 2] = [const { OnceLock::new() }; 2];
        TABLES[rule as usize].get_or_init(|| Self::new(rule))
    }

    /// The shape made at the centre of a window with these friendly and free points.
    #[inline]
    pub(crate) fn get(&self, own: u32, free: u32) -> Shape {
        self.shapes[self.case(own, free)]
    }

    #[inline]
    fn case(&self, own: u32, free: u32) -> usize {
        let digits = |bits| self.ternary[(bits & WINDOW) as usize];
        usize::from(2 * digits(own) + digits(free))
    }

    fn new(rule: Rule) -> Self {
        let places = || (0..=2 * CENTRE).filter(|&bit| bit != CENTRE);
        let ternary =
            std::array::from_fn(|bits| places().fold(0, |n, bit| 3 * n + (bits >> bit & 1) as u16));
        let reach = if rule == Rule::Freestyle {
            CENTRE - 1
        } else {
            CENTRE
        };
        let mut table = Self {
            reach,
            ternary,
            shapes: Box::new([Shape::Dead; _]),
        };
        // Adding a stone gives a larger number, so downward order meets each case after its successors.
        let windows = || (0..=WINDOW).rev().filter(|bits| bits >> CENTRE & 1 == 0);
        for own in windows() {
            for free in windows().filter(|free| free & own == 0) {
                let case = table.case(own, free);
                table.shapes[case] = table.classify(rule, own, free);
            }
        }
        table
    }

    fn classify(&self, rule: Rule, own: u32, free: u32) -> Shape {
        let run = (own >> (CENTRE + 1)).trailing_ones() + 1 + (own << (32 - CENTRE)).leading_ones();
        if run == 5 || run > 5 && rule == Rule::Freestyle {
            return Shape::Five;
        }
        let moves = (1..2 * CENTRE)
            .map(|bit| 1 << bit)
            .filter(|stone| free & stone != 0);
        let successors = moves.map(|stone| self.get(own | stone, free ^ stone));
        let best = successors.clone().max().unwrap_or(Shape::Dead);
        Shape::leading_to(best, successors.filter(|&shape| shape == best).count())
    }
}
