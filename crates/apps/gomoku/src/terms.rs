//! What each weight of the evaluation and of the priorities of moves is for.
//!
//! Most of both comes from the shapes that stones would make on the free points. A shape is worth
//! more or less with its owner's *role*: to move or waiting, and then the same two while the player
//! to move must prevent an unstoppable four.

use deepen_search::game::WeightTable;
use strum::VariantArray;

use crate::shape::Shape;
use crate::threat::Threat;

type Table = WeightTable;

pub(crate) const ROLES: usize = 4;
const SHAPES: usize = Shape::VARIANTS.len();
pub(crate) const THREATS: usize = Threat::VARIANTS.len();
/// Moves that lie further apart than this are taken to be this far.
pub(crate) const FAR: usize = 5;

// The rows of the first three tables are the roles for the evaluation, then those for priorities.
pub(crate) const SHAPE: Table = Table::first("A shape, by role", 2 * ROLES, SHAPES);
pub(crate) const BEST_PAIR: Table = SHAPE.then(
    "A point's two best shapes, by role",
    2 * ROLES,
    pairs(SHAPES),
);
pub(crate) const NEXT_PAIR: Table =
    BEST_PAIR.then("Its second and third, by role", 2 * ROLES, pairs(SHAPES));
pub(crate) const THREAT_COUNT: Table = NEXT_PAIR.then(
    "From none to three points with a threat, by role and threat",
    ROLES,
    4 * COUNTED.len(),
);
pub(crate) const STRONGEST: Table =
    THREAT_COUNT.then("The strongest threat of each player", THREATS, THREATS);
pub(crate) const BOTH_THREATS: Table = STRONGEST.then(
    "Order: by the danger on the board, and each player's threat at the point",
    3 * THREATS,
    THREATS,
);
pub(crate) const DISTANCE: Table = BOTH_THREATS.then(
    "Order: the way from the last move, and from the one before",
    2,
    pairs(FAR + 1),
);

/// How many weights there are.
pub(crate) const COUNT: usize = DISTANCE.indices().end;

/// The threats whose number has terms, the weakest first.
pub(crate) const COUNTED: [Threat; 7] = {
    use Threat::*;
    [
        Three,
        ThreePlus,
        DoubleThree,
        Four,
        FourPlus,
        FourThree,
        Unstoppable,
    ]
};

/// The unordered pairs of numbers below `n`. The pair of `a` and a `b` no greater is `pairs(a) + b`.
pub(crate) const fn pairs(n: usize) -> usize {
    n * (n + 1) / 2
}

/// The terms of a point with these shapes, the strongest first.
pub(crate) fn shape_terms(shapes: [Shape; 4], row: usize, mut add: impl FnMut(usize)) {
    if shapes[0] >= Shape::Two {
        let [best, second, third, _] = shapes.map(|shape| shape as usize);
        add(BEST_PAIR.at(row, pairs(best) + second));
        add(NEXT_PAIR.at(row, pairs(second) + third));
        for shape in shapes.into_iter().filter(|&shape| shape > Shape::Dead) {
            add(SHAPE.at(row, shape as usize));
        }
    }
}
