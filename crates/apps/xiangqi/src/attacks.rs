//! Where each piece reaches from each point.

use std::sync::LazyLock;

use crate::lines::SliderAttacks;
use crate::square::Squares;
use crate::{Kind, Piece, Side, Square};

/// Along a rank and along a file, in turn.
const LINES: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONALS: [(i8, i8); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// Points that are reached only while `via` is free.
#[derive(Clone, Copy)]
pub(crate) struct Leap {
    pub(crate) via: Squares,
    pub(crate) to: Squares,
}

/// The geometry of one point.
pub(crate) struct Reach {
    from: Square,
    pub(crate) rays: [Squares; 4],
    /// Where a horse that attacks this point stands.
    pub(crate) horse_origins: [Leap; 4],
    /// For each side, where a soldier that attacks this point stands.
    pub(crate) soldier_origins: [Squares; 2],
    /// Only a move from or to one of these points can change what checks a general here.
    pub(crate) sensitive: Squares,
    pub(crate) horse: [Leap; 4],
    elephant: [[Leap; 4]; 2],
    pub(crate) general: [Squares; 2],
    advisor: [Squares; 2],
    soldier: [Squares; 2],
}

static REACH: LazyLock<Vec<Reach>> = LazyLock::new(|| Square::all().map(Reach::new).collect());

impl Reach {
    #[inline]
    pub(crate) fn of(square: Square) -> &'static Self {
        &REACH[square.index()]
    }

    fn new(from: Square) -> Self {
        let sides = Side::BOTH;
        let in_palace = |side, steps| points(from, steps, |to| to.is_in_palace(side));
        let leap = |via, ends: [(i8, i8); 2]| Leap {
            via: anywhere(from, [via]),
            to: anywhere(from, ends),
        };
        Self {
            from,
            sensitive: Square::all()
                .filter(|at| {
                    let (x, y) = (at.file() - from.file(), at.rank() - from.rank());
                    (x * y).abs() <= 2
                })
                .fold(0, |set, at| set | at.bit()),
            rays: LINES.map(|(x, y)| anywhere(from, (1..10).map(|n| (n * x, n * y)))),
            horse: LINES
                .map(|(x, y)| leap((x, y), [(2 * x + y, 2 * y + x), (2 * x - y, 2 * y - x)])),
            horse_origins: DIAGONALS.map(|(x, y)| leap((x, y), [(2 * x, y), (x, 2 * y)])),
            elephant: sides.map(|side| {
                DIAGONALS.map(|(x, y)| Leap {
                    via: anywhere(from, [(x, y)]),
                    to: points(from, [(2 * x, 2 * y)], |to| !to.is_across_river(side)),
                })
            }),
            general: sides.map(|side| in_palace(side, LINES)),
            advisor: sides.map(|side| in_palace(side, DIAGONALS)),
            soldier: sides.map(|side| soldier_steps(side, from)),
            soldier_origins: sides.map(|side| {
                points(from, LINES, |origin| {
                    soldier_steps(side, origin) & from.bit() != 0
                })
            }),
        }
    }

    /// Where a piece here may go, if the pieces that it would land on are the enemy's.
    #[inline(always)]
    pub(crate) fn targets(&self, piece: Piece, occupied: Squares) -> Squares {
        let side = piece.side as usize;
        match piece.kind {
            Kind::General => self.general[side],
            Kind::Advisor => self.advisor[side],
            Kind::Elephant => leaps(&self.elephant[side], occupied),
            Kind::Horse => leaps(&self.horse, occupied),
            Kind::Chariot => SliderAttacks::from(self.from, occupied).open,
            Kind::Cannon => {
                let line = SliderAttacks::from(self.from, occupied);
                line.open & !occupied | line.screened & occupied
            }
            Kind::Soldier => self.soldier[side],
        }
    }
}

#[inline]
pub(crate) fn leaps(leaps: &[Leap; 4], occupied: Squares) -> Squares {
    let open = |leap: &Leap| if leap.via & occupied == 0 { leap.to } else { 0 };
    leaps.iter().fold(0, |all, leap| all | open(leap))
}

fn soldier_steps(side: Side, from: Square) -> Squares {
    points(from, LINES, |to| {
        to.rank_from(side) > from.rank_from(side)
            || to.rank() == from.rank() && from.is_across_river(side)
    })
}

fn anywhere(from: Square, steps: impl IntoIterator<Item = (i8, i8)>) -> Squares {
    points(from, steps, |_| true)
}

fn points(
    from: Square,
    steps: impl IntoIterator<Item = (i8, i8)>,
    allowed: impl Fn(Square) -> bool,
) -> Squares {
    let ends = steps.into_iter().filter_map(|step| from.offset(step));
    ends.filter(|&to| allowed(to))
        .fold(0, |set, to| set | to.bit())
}
