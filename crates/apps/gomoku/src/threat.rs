//! What a stone would threaten, given its shapes along all four lines.

use crate::shape::Shape;

/// How pressing a stone on a point would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub(crate) enum Threat {
    /// It works with too few other stones to matter.
    None,
    /// It makes an open two, a closed three or two closed twos.
    Building,
    /// It makes an open three, which threatens an unstoppable four.
    Three,
    /// It makes an open three, and an open two or a closed three.
    ThreePlus,
    /// It makes two open threes.
    DoubleThree,
    /// It makes a four, which must be blocked.
    Four,
    /// It makes a four, and an open two or a closed three.
    FourPlus,
    /// It makes a four and an open three.
    FourThree,
    /// It makes an open four or two fours, which cannot be blocked.
    Unstoppable,
    /// It wins.
    Five,
}

impl Threat {
    pub(crate) fn of([best, second, ..]: [Shape; 4]) -> Self {
        use Shape::*;
        let (is_open_three, is_useful) = (second >= OpenThree, second >= OpenTwo);
        match best {
            Five => Self::Five,
            OpenFour => Self::Unstoppable,
            Four if second == Four => Self::Unstoppable,
            Four if is_open_three => Self::FourThree,
            Four if is_useful => Self::FourPlus,
            Four => Self::Four,
            OpenThree | WideThree if is_open_three => Self::DoubleThree,
            OpenThree | WideThree if is_useful => Self::ThreePlus,
            OpenThree | WideThree => Self::Three,
            _ if best >= OpenTwo || second == Two => Self::Building,
            _ => Self::None,
        }
    }
}
