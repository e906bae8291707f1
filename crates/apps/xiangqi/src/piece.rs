//! Sides and pieces.

use std::ops::Not;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first, from ranks 0 to 4.
    Red,
    /// Moves second, from ranks 5 to 9.
    Black,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Red, Self::Black];
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Red => Self::Black,
            Self::Black => Self::Red,
        }
    }
}

/// What a piece is, whoever owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Steps along a line in the palace, and may not face the other general.
    General,
    /// Steps diagonally in the palace.
    Advisor,
    /// Goes two points diagonally, unless the first is taken, and never crosses the river.
    Elephant,
    /// Goes one point along a line, which must be free, then one diagonally outward.
    Horse,
    /// Slides along a line.
    Chariot,
    /// Slides along a line, but captures by jumping exactly one piece.
    Cannon,
    /// Steps forward, and also sideways once across the river.
    Soldier,
}

/// A piece of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its owner.
    pub side: Side,
    /// What it is.
    pub kind: Kind,
}

impl Piece {
    /// Reads a FEN letter. Elephants are `B` or `E`, horses `N` or `H`; capitals are Red.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let kind = match letter.to_ascii_uppercase() {
            'K' => Kind::General,
            'A' => Kind::Advisor,
            'B' | 'E' => Kind::Elephant,
            'N' | 'H' => Kind::Horse,
            'R' => Kind::Chariot,
            'C' => Kind::Cannon,
            'P' => Kind::Soldier,
            _ => return None,
        };
        let side = if letter.is_ascii_uppercase() {
            Side::Red
        } else {
            Side::Black
        };
        Some(Self { side, kind })
    }

    /// Its FEN letter: one of `KABNRCP`, in lower case for Black.
    pub fn letter(self) -> char {
        let letter = ['K', 'A', 'B', 'N', 'R', 'C', 'P'][self.kind as usize];
        match self.side {
            Side::Red => letter,
            Side::Black => letter.to_ascii_lowercase(),
        }
    }
}
