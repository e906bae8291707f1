//! The points of the board, sets of them, and moves between them.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Side};

/// One of the 90 points, from `a0` at Red's left to `i9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(u8);

impl Square {
    pub(crate) const COUNT: usize = 90;

    /// The point on a file (0 to 8) and a rank (0 to 9), if there is one.
    pub fn new(file: i8, rank: i8) -> Option<Self> {
        ((0..9).contains(&file) && (0..10).contains(&rank)).then(|| Self((rank * 9 + file) as u8))
    }

    /// Its file, from 0 at Red's left.
    pub fn file(self) -> i8 {
        (self.0 % 9) as i8
    }

    /// Its rank, from 0 at Red's edge.
    pub fn rank(self) -> i8 {
        (self.0 / 9) as i8
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(crate) fn bit(self) -> Squares {
        // A load is quicker than a shift of 128 bits.
        static BITS: [Squares; 128] = {
            let (mut bits, mut index) = ([0; 128], 0);
            while index < 128 {
                bits[index] = 1 << index;
                index += 1;
            }
            bits
        };
        BITS[self.index() % 128]
    }

    pub(crate) fn offset(self, (files, ranks): (i8, i8)) -> Option<Self> {
        Self::new(self.file() + files, self.rank() + ranks)
    }

    /// Its rank, counted from the edge of `side`.
    pub(crate) fn rank_from(self, side: Side) -> i8 {
        match side {
            Side::Red => self.rank(),
            Side::Black => 9 - self.rank(),
        }
    }

    /// Its file, counted from the centre, and its rank, counted from the edge of `side`.
    #[inline]
    pub(crate) fn folded(self, side: Side) -> (usize, usize) {
        (
            self.file().abs_diff(4).into(),
            self.rank_from(side) as usize,
        )
    }

    pub(crate) fn is_across_river(self, side: Side) -> bool {
        self.bit() & territory(side) == 0
    }

    pub(crate) fn is_in_palace(self, side: Side) -> bool {
        self.bit() & PALACES[side as usize] != 0
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file() as u8), self.rank())
    }
}

/// A set of points, one bit for each.
pub(crate) type Squares = u128;

/// The points of file `a`. In octal, a rank is three digits.
const FIRST_FILE: Squares = 0o001_001_001_001_001_001_001_001_001_001;
/// The four files on each side of the centre.
pub(crate) const FLANKS: [Squares; 2] = [FIRST_FILE * 0o017, FIRST_FILE * 0o740];
/// The rank furthest from each [`Side`].
pub(crate) const LAST_RANKS: [Squares; 2] = [0o777 << 81, 0o777];
/// The palace of each [`Side`].
pub(crate) const PALACES: [Squares; 2] = [0o070_070_070, 0o070_070_070 << 63];

/// The points on a side's own bank of the river.
#[inline]
pub(crate) fn territory(side: Side) -> Squares {
    const RED: Squares = (1 << 45) - 1;
    [RED, RED << 45][side as usize]
}

/// The lowest member of a set that is not empty.
pub(crate) fn lowest(set: Squares) -> Square {
    Square(set.trailing_zeros() as u8)
}

/// The members of a set, lowest first.
pub(crate) fn members(mut set: Squares) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| lowest(set))?;
        set &= set - 1;
        Some(square)
    })
}

/// A move, written in ICCS coordinates: `h2e2`. Capitals and a hyphen (`H2-E2`) are read too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it goes.
    pub to: Square,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from, self.to)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let square = |file: u8, rank: u8| {
            Square::new(file.wrapping_sub(b'a') as i8, rank.wrapping_sub(b'0') as i8)
        };
        let ends = match *text.to_ascii_lowercase().as_bytes() {
            [a, b, c, d] | [a, b, b'-' | b' ', c, d] => square(a, b).zip(square(c, d)),
            _ => None,
        };
        let (from, to) = ends.ok_or_else(|| Error::Notation(deepen_text::excerpt(text)))?;
        Ok(Self { from, to })
    }
}
