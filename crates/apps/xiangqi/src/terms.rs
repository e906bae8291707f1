//! What each weight of the evaluation and of the order of moves is for.
//!
//! Kinds of piece come in the order of [`Kind`](crate::Kind), and officers in that of
//! [`OFFICERS`](crate::control::OFFICERS). Ranks count from a piece's own side, and files from the
//! centre. Each term of the evaluation is a pair of weights: its worth in the middle game, and what
//! it gains as the officers leave the board.

use deepen_search::game::WeightTable;

type Table = WeightTable;

pub(crate) const TEMPO: Table = Table::first("Having the move", 1, 2);
pub(crate) const MATERIAL: Table = TEMPO.then("A piece, by kind", 1, 2 * 7);
pub(crate) const RANK: Table = MATERIAL.then("A piece, by kind and rank", 7, 2 * 10);
pub(crate) const FILE: Table = RANK.then("A piece, by kind and file", 7, 2 * 5);
pub(crate) const POINT: Table = FILE.then("A piece, by kind and point", 7 * 5, 2 * 10);
pub(crate) const MOBILITY: Table = POINT.then("An officer, by its safe moves", 3, 2 * 14);
pub(crate) const UNPROTECTED: Table = MOBILITY.then("An officer that is not protected", 1, 2 * 3);
pub(crate) const THREAT: Table = UNPROTECTED.then(
    "A threat, by victim, turn, cheapest attacker and protection",
    7 * 2,
    2 * 8,
);
pub(crate) const OFFICER_MIX: Table =
    THREAT.then("A side, by its chariots and other officers", 3, 2 * 5);
pub(crate) const GUARDS: Table = OFFICER_MIX.then(
    "An officer or soldier, by the other side's advisors, then elephants",
    4,
    2 * 6,
);
pub(crate) const ACROSS_RIVER: Table = GUARDS.then(
    "The force across the river, by the other side's advisors, then elephants",
    6,
    2 * 9,
);
pub(crate) const FLANK: Table = ACROSS_RIVER.then(
    "A flank across the river, by the officers that defend and attack it",
    3,
    2 * 4,
);
pub(crate) const PALACE: Table = FLANK.then(
    "The other palace, by its advisors and the points attacked",
    3,
    2 * 6,
);
pub(crate) const CHECK: Table = PALACE.then("A safe check, by turn and officer", 2, 2 * 3);
pub(crate) const ALIGNED: Table = CHECK.then(
    "On the other general's rank or file, by the pieces between: a chariot; a cannon with 0 to 2 chariots",
    4, 2 * 8);
pub(crate) const ESCAPES: Table = ALIGNED.then(
    "The other general, by our chariots and his safe moves",
    3,
    2 * 3,
);
pub(crate) const FACING: Table = ESCAPES.then(
    "A general who sees into the other palace, by our chariots",
    1,
    2 * 3,
);
pub(crate) const LINKED: Table =
    FACING.then("A soldier across the river that another protects", 1, 2);

pub(crate) const DANGER: Table = LINKED.then(
    "All the signs of an attack together, by turn, then by the other side's guards",
    2 + 5,
    2 * 14,
);

pub(crate) const PLACEMENT: Table = DANGER.then(
    "Order: the point reached, less the point left, by kind",
    7 * 5,
    10,
);
pub(crate) const LEAVING: Table =
    PLACEMENT.then("Order: by kind, and the danger at the point left", 7, 4);
pub(crate) const ENTERING: Table =
    LEAVING.then("Order: by kind, and the danger at the point reached", 7, 4);
pub(crate) const ATTACKING: Table = ENTERING.then(
    "Order: an officer that checks, then one that threatens, by danger",
    6,
    4,
);
pub(crate) const SACRIFICE: Table = ATTACKING.then("Order: a losing capture, by victim", 1, 7);

/// How many weights there are.
pub(crate) const COUNT: usize = SACRIFICE.indices().end;
