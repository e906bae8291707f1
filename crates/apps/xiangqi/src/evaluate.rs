//! What a position is worth, in units of which a soldier across the river has about 100.

use crate::attacks::Reach;
use crate::square::members;
use crate::{Kind, Piece, Position, Side, Square};

const ATTACKERS: [Kind; 4] = [Kind::Chariot, Kind::Cannon, Kind::Horse, Kind::Soldier];
const TEMPO: i32 = 10;

pub(crate) fn material(kind: Kind) -> i32 {
    match kind {
        Kind::General => 0,
        Kind::Advisor | Kind::Elephant => 120,
        Kind::Horse => 400,
        Kind::Cannon => 450,
        Kind::Chariot => 950,
        Kind::Soldier => 50,
    }
}

/// What a piece gains by where it stands.
pub(crate) fn placement(Piece { side, kind }: Piece, square: Square) -> i32 {
    let rank = square.rank_from(side) as usize;
    // Files are counted from the centre.
    let file = usize::from((square.file() - 4).unsigned_abs());
    match kind {
        Kind::General => [15, 0, 0, 0, 0][file] - 25 * rank as i32,
        Kind::Advisor => [0, 10, -5, 0, 0, 0, 0, 0, 0, 0][rank],
        Kind::Elephant => [20, 0, 0, 0, -10][file],
        // In front of its own general, a horse shuts in the advisors.
        Kind::Horse if (file, rank) == (0, 1) => -45,
        Kind::Horse => [-20, -10, 5, 10, 25, 35, 50, 50, 45, 0][rank] + [5, 10, 12, 0, -15][file],
        Kind::Chariot => [-15, 0, 0, 5, 20, 22, 25, 15, 20, 15][rank] + [15, 18, 5, 8, -8][file],
        Kind::Cannon if rank == 9 => [-25, -20, -5, 10, 15][file],
        Kind::Cannon => [25, 8, 5, 0, 0][file] - if rank >= 7 { 10 } else { 0 },
        Kind::Soldier if rank < 5 => [20, 0, if rank == 4 { 15 } else { 0 }, 0, 0][file],
        Kind::Soldier if rank == 9 => [25, 20, 10, 0, 0][file],
        Kind::Soldier => {
            [40, 60, 65, 65][rank - 5] + [12, 11, 7, 3, 0][file] * [3, 4, 6, 8][rank - 5]
        }
    }
}

/// The value of the position to the side to move.
pub(crate) fn evaluate(position: &Position) -> i32 {
    let side = position.turn();
    let value = strength(position, side) - strength(position, !side) + TEMPO;
    let leader = if value > 0 { side } else { !side };
    if ATTACKERS
        .iter()
        .all(|&kind| position.pieces(leader, kind) == 0)
    {
        return 0;
    }
    // A lead fades as the sixty-move draw nears, which urges the leader on.
    value * (256 - position.now.quiet_plies.min(120) as i32) / 256
}

fn strength(position: &Position, side: Side) -> i32 {
    let occupied = position.occupied();
    // Horses gain room, and cannons lose screens, as the board empties.
    let captured = 32 - occupied.count_ones() as i32;
    let (mut total, mut invaders) = (0, 0);
    for square in members(position.army(side)) {
        let Some(piece) = position.piece_at(square) else {
            continue;
        };
        let room = || {
            (Reach::of(square).targets(piece, occupied) & !position.army(side)).count_ones()
                as usize
        };
        let (activity, menace) = match piece.kind {
            Kind::Chariot => (5 * room() as i32 - 35, 3),
            Kind::Horse => (
                [-60, -35, -15, 0, 10, 18, 24, 28, 30][room()] + 2 * captured,
                3,
            ),
            Kind::Cannon => (-captured, 2),
            Kind::Soldier => (captured, 1),
            _ => (0, 0),
        };
        total += material(piece.kind) + placement(piece, square) + activity;
        invaders += if square.is_across_river(side) {
            menace
        } else {
            0
        };
    }
    total + pressure(position, side, invaders.min(10))
}

/// What `side` gains from the danger to the other general.
fn pressure(position: &Position, side: Side, invaders: i32) -> i32 {
    let missing = |kind| 2 - position.pieces(!side, kind).count_ones().min(2) as i32;
    let siege = invaders * (invaders + 6 * missing(Kind::Advisor) + 4 * missing(Kind::Elephant));

    let (palace, occupied) = (Reach::of(position.general(!side)), position.occupied());
    let cannons = position.pieces(side, Kind::Cannon);
    // A cannon with nothing between it and the general: any piece that steps in gives check.
    let is_bare = palace.slides(occupied) & cannons & (palace.rays[1] | palace.rays[3]) != 0;
    let has_support = position.pieces(side, Kind::Chariot) != 0 || cannons.count_ones() > 1;
    siege + if is_bare && has_support { 130 } else { 0 }
}
