//! Which points a side attacks, as the evaluation and the order of moves need to know. Pins are
//! ignored.

use crate::attacks::{Reach, leaps};
use crate::lines::SliderAttacks;
use crate::square::{Squares, members};
use crate::{Kind, Piece, Position, Side, Square};

/// The pieces that can go anywhere on the board, the cheapest first.
pub(crate) const OFFICERS: [Kind; 3] = [Kind::Horse, Kind::Cannon, Kind::Chariot];

/// The points that one side attacks or protects.
#[derive(Clone, Copy, Default)]
pub(crate) struct Control {
    /// By soldiers, advisors and elephants.
    pub(crate) light: Squares,
    /// By each of the [`OFFICERS`].
    pub(crate) officers: [Squares; 3],
    /// Where each of the officers can move.
    pub(crate) moves: [Squares; 3],
    pub(crate) all: Squares,
    pub(crate) twice: Squares,
}

impl Control {
    /// The control of Red and of Black. `visit` hears of each officer, by its place in
    /// [`OFFICERS`], and of where it can move without being taken by a light piece.
    #[inline(always)]
    pub(crate) fn of(
        position: &Position,
        mut visit: impl FnMut(Side, usize, Squares),
    ) -> [Self; 2] {
        let occupied = position.occupied();
        let mut both = [Self::default(); 2];
        for side in Side::BOTH {
            let control = &mut both[side as usize];
            control.add_all(position, side, Kind::Soldier);
            control.add_all(position, side, Kind::Advisor);
            control.add_all(position, side, Kind::Elephant);
            control.light = control.all;
            control.add_all(position, side, Kind::General);
        }
        for side in Side::BOTH {
            let barred = position.occupied_by(side) | both[!side as usize].light;
            let control = &mut both[side as usize];
            let mut note = |officer: usize, attacks: Squares, moves: Squares| {
                control.add(attacks);
                control.officers[officer] |= attacks;
                control.moves[officer] |= moves;
                visit(side, officer, moves & !barred);
            };
            for from in members(position.pieces(side, Kind::Horse)) {
                let leaps = leaps(&Reach::of(from).horse, occupied);
                note(0, leaps, leaps);
            }
            for from in members(position.pieces(side, Kind::Cannon)) {
                let line = SliderAttacks::from(from, occupied);
                note(1, line.screened, line.open & !occupied);
            }
            for from in members(position.pieces(side, Kind::Chariot)) {
                let open = SliderAttacks::from(from, occupied).open;
                note(2, open, open);
            }
        }
        both
    }

    #[inline(always)]
    fn add_all(&mut self, position: &Position, side: Side, kind: Kind) {
        for from in members(position.pieces(side, kind)) {
            self.add(Reach::of(from).targets(Piece { side, kind }, position.occupied()));
        }
    }

    #[inline(always)]
    fn add(&mut self, attacks: Squares) {
        self.twice |= self.all & attacks;
        self.all |= attacks;
    }
}

/// For each of the [`OFFICERS`], the points from which it would attack `target`.
#[inline(always)]
pub(crate) fn origins(target: Square, occupied: Squares) -> [Squares; 3] {
    let line = SliderAttacks::from(target, occupied);
    let horse = leaps(&Reach::of(target).horse_origins, occupied);
    [horse, line.screened, line.open]
}
