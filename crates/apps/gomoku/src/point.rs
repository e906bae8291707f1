//! The points of the board, and sets of them.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The most points a side.
pub(crate) const MAX_SIZE: u8 = 22;
/// The distance between rows in an index.
pub(crate) const STRIDE: usize = MAX_SIZE as usize;
pub(crate) const POINTS: usize = STRIDE * STRIDE;

/// A point, counted from 0 at the top left, and written `x,y` as in the Gomocup protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point(u16);

impl Point {
    /// The point in column `x` and row `y`, if the largest board has one.
    pub fn new(x: u8, y: u8) -> Option<Self> {
        let (x, y) = (usize::from(x), usize::from(y));
        (x < STRIDE && y < STRIDE).then(|| Self::at(y * STRIDE + x))
    }

    /// Its column.
    pub fn x(self) -> u8 {
        (self.index() % STRIDE) as u8
    }

    /// Its row.
    pub fn y(self) -> u8 {
        (self.index() / STRIDE) as u8
    }

    /// Whether one row of five could hold both points.
    pub(crate) fn is_in_reach_of(self, other: Self) -> bool {
        let (across, down) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        across.max(down) <= 4 && (across == down || across.min(down) == 0)
    }

    pub(crate) fn at(index: usize) -> Self {
        Self(index as u16)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x(), self.y())
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse().ok();
        let point = text
            .split_once(',')
            .and_then(|(x, y)| Self::new(number(x)?, number(y)?));
        point.ok_or_else(|| Error::Notation(deepen_text::excerpt(text)))
    }
}

/// A set of points, one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Points([u64; POINTS.div_ceil(64)]);

impl Points {
    #[inline(always)]
    pub(crate) fn set(&mut self, point: Point, is_member: bool) {
        let (word, bit) = (&mut self.0[point.index() / 64], point.index() % 64);
        *word = *word & !(1 << bit) | u64::from(is_member) << bit;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(crate) fn intersection(mut self, other: &Self) -> Self {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(word, other)| *word &= other);
        self
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Point> {
        let (mut words, mut at) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(at)? == 0 {
                at += 1;
            }
            let bit = words[at].trailing_zeros() as usize;
            words[at] &= words[at] - 1;
            Some(Point::at(64 * at + bit))
        })
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        for point in points {
            set.set(point, true);
        }
        set
    }
}
