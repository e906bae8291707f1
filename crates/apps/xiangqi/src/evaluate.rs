//! What a position is worth: a sum of [terms](crate::terms), whose weights come from self-play.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, dispatch};

use crate::attacks::Reach;
use crate::control::{Control, OFFICERS, origins};
use crate::lines::SliderAttacks;
use crate::square::{FLANKS, LAST_RANKS, PALACES, Squares, members, territory};
use crate::sum::Terms;
use crate::terms::*;
use crate::{Kind, Position, Side, Square};

/// The [`lateness`] at which a term has gained the whole of its second weight.
const LATE: i32 = 8;
/// The [`share`] of a lead that counts in full.
const WHOLE: i32 = 256;

/// The value of the position to the side to move.
pub(crate) fn evaluate(position: &Position) -> i32 {
    // Each pass meets many positions of the one before. A slot holds a lead, XORed with its key.
    static LEADS: [AtomicU64; 1 << 15] = [const { AtomicU64::new(0) }; _];
    let key = position.now.key;
    let slot = &LEADS[(key >> 32) as usize % LEADS.len()];
    let known = i16::try_from((slot.load(Relaxed) ^ key) as i64);
    let lead = known.map_or_else(|_| lead(position), i32::from);
    slot.store(i64::from(lead) as u64 ^ key, Relaxed);
    lead * share(position, lead) / WHOLE
}

/// Lists the weights of [`evaluate`], with how much each counts.
pub(crate) fn terms(position: &Position, mut add: impl FnMut(usize, f32)) {
    let mut pairs = Vec::new();
    for (square, piece) in Square::all().filter_map(|at| Some((at, position.piece_at(at)?))) {
        pairs.add_piece(piece.side, piece, square);
    }
    add_relations(position, &mut pairs);
    let share = share(position, lead(position)) as f32 / WHOLE as f32;
    let lateness = lateness(position) as f32 / LATE as f32;
    for (index, times) in pairs {
        add(index, share * times as f32);
        add(index + 1, share * times as f32 * lateness);
    }
}

/// By how much Red is ahead.
fn lead(position: &Position) -> i32 {
    let mut sum = position.now.placement;
    // Newer processors count and find bits in one instruction.
    dispatch!(Level::new(), _ => add_relations(position, &mut sum));
    sum.0 + sum.1 * lateness(position) / LATE
}

/// It runs from -7 with all the officers on the board to 9 with none.
fn lateness(position: &Position) -> i32 {
    9 - (force(position, Side::Red) + force(position, Side::Black)).min(16) as i32
}

/// A side's officers, with each chariot counted twice.
fn force(position: &Position, side: Side) -> usize {
    let count = |kind| position.count(side, kind);
    count(Kind::Horse) + count(Kind::Cannon) + 2 * count(Kind::Chariot)
}

/// How much of Red's lead counts for the side to move, out of [`WHOLE`].
fn share(position: &Position, lead: i32) -> i32 {
    let leader = if lead > 0 { Side::Red } else { Side::Black };
    // A soldier on the last rank can do little more.
    let soldiers = position.pieces(leader, Kind::Soldier) & !LAST_RANKS[leader as usize];
    let attack = 2 * force(position, leader) + count(soldiers, 5);
    let guards = position.count(!leader, Kind::Advisor) + position.count(!leader, Kind::Elephant);
    let defence = 4 * force(position, !leader) + guards;
    // A lead fades as the sixty-move draw nears, which urges the leader on.
    let share = WHOLE - position.now.quiet_plies.min(120) as i32;
    let share = match attack {
        0 => 0,
        // A small force seldom breaks through, and nor does a lone chariot against four guards.
        1..=6 if defence > 0 && defence + 2 >= 2 * attack => share / 3,
        4 if defence >= 4 && position.count(leader, Kind::Chariot) == 1 => share / 3,
        _ => share,
    };
    if position.turn() == Side::Red {
        share
    } else {
        -share
    }
}

/// The terms that depend on several pieces.
#[inline(always)]
fn add_relations(position: &Position, terms: &mut impl Terms) {
    terms.add(position.turn(), TEMPO, 0, 0, 1);
    let control = Control::of(position, |side, officer, moves| {
        terms.add(side, MOBILITY, officer, count(moves, 13), 1);
    });
    for side in Side::BOTH {
        let view = View {
            position,
            side,
            ours: &control[side as usize],
            theirs: &control[!side as usize],
        };
        view.add_threats(terms);
        let signs = view.add_forces(terms) + view.add_attack_on_general(terms);
        let guards = view.other(Kind::Advisor) + view.other(Kind::Elephant);
        terms.add(side, DANGER, view.turn(), signs.min(13), 1);
        terms.add(side, DANGER, 2 + guards, signs.min(13), 1);
    }
}

#[inline(always)]
fn count(set: Squares, most: usize) -> usize {
    (set.count_ones() as usize).min(most)
}

/// The position as one side sees it.
struct View<'a> {
    position: &'a Position,
    side: Side,
    ours: &'a Control,
    theirs: &'a Control,
}

impl View<'_> {
    fn own(&self, kind: Kind) -> usize {
        self.position.count(self.side, kind)
    }

    /// The other side's pieces of a kind, of which a game has two at most.
    fn other(&self, kind: Kind) -> usize {
        self.position.count(!self.side, kind).min(2)
    }

    fn turn(&self) -> usize {
        usize::from(self.side == self.position.turn())
    }

    #[inline(always)]
    fn add_threats(&self, terms: &mut impl Terms) {
        let Self {
            position,
            side,
            ours,
            theirs,
        } = *self;
        let mut victims = position.occupied_by(!side);
        let [horses, cannons, chariots] = ours.officers;
        for (attacker, attacks) in [ours.light, horses, cannons, chariots]
            .into_iter()
            .enumerate()
        {
            for square in members(victims & attacks) {
                let victim = position
                    .piece_at(square)
                    .map_or(0, |piece| piece.kind as usize);
                let column = 2 * attacker + usize::from(theirs.all & square.bit() != 0);
                terms.add(side, THREAT, 2 * victim + self.turn(), column, 1);
            }
            victims &= !attacks;
        }
        for (officer, kind) in OFFICERS.into_iter().enumerate() {
            let loose = position.pieces(side, kind) & !ours.all;
            terms.add(side, UNPROTECTED, 0, officer, usize::from(loose != 0));
        }
        let linked = position.pieces(side, Kind::Soldier) & territory(!side) & ours.light;
        terms.add(side, LINKED, 0, 0, usize::from(linked != 0));
    }

    /// Returns the force that has crossed the river.
    #[inline(always)]
    fn add_forces(&self, terms: &mut impl Terms) -> usize {
        let Self { position, side, .. } = *self;
        let guards = [self.other(Kind::Advisor), 3 + self.other(Kind::Elephant)];
        let minors = self.own(Kind::Horse) + self.own(Kind::Cannon);
        terms.add(
            side,
            OFFICER_MIX,
            self.own(Kind::Chariot).min(2),
            minors.min(4),
            1,
        );
        for (row, kind) in [Kind::Horse, Kind::Cannon, Kind::Chariot, Kind::Soldier]
            .into_iter()
            .enumerate()
        {
            terms.add(side, GUARDS, row, guards[0], self.own(kind));
            terms.add(side, GUARDS, row, guards[1], self.own(kind));
        }
        let across = |side, kind| position.pieces(side, kind) & territory(!self.side);
        let heavy = |side| across(side, Kind::Horse) | across(side, Kind::Chariot);
        let attackers = heavy(side) | across(side, Kind::Cannon);
        let defenders = heavy(!side) | across(!side, Kind::Cannon);
        let force = count(attackers | across(side, Kind::Soldier), 8) + count(heavy(side), 8);
        terms.add(side, ACROSS_RIVER, guards[0], force.min(8), 1);
        terms.add(side, ACROSS_RIVER, guards[1], force.min(8), 1);
        for flank in FLANKS.into_iter().filter(|flank| attackers & flank != 0) {
            terms.add(
                side,
                FLANK,
                count(defenders & flank, 2),
                count(attackers & flank, 3),
                1,
            );
        }
        force
    }

    /// Returns how many signs of danger it found.
    #[inline(always)]
    fn add_attack_on_general(&self, terms: &mut impl Terms) -> usize {
        let Self {
            position,
            side,
            ours,
            theirs,
        } = *self;
        let (general, occupied) = (position.general(!side), position.occupied());
        let (reach, palace) = (Reach::of(general), PALACES[!side as usize]);
        let chariots = self.own(Kind::Chariot).min(2);
        let mut signs = count(ours.all & palace, 5);
        terms.add(side, PALACE, self.other(Kind::Advisor), signs, 1);

        let escapes = reach.general[!side as usize] & !position.occupied_by(!side) & !ours.all;
        terms.add(side, ESCAPES, chariots, count(escapes, 2), 1);
        let is_facing = SliderAttacks::from(position.general(side), occupied).open & palace != 0;
        terms.add(side, FACING, 0, chariots, is_facing.into());

        let safe = !position.occupied_by(side) & !theirs.all;
        for (officer, checks) in origins(general, occupied).into_iter().enumerate() {
            let has_check = checks & ours.moves[officer] & safe != 0;
            terms.add(side, CHECK, self.turn(), officer, has_check.into());
            signs += usize::from(has_check);
        }
        let cannons = position.pieces(side, Kind::Cannon);
        let sliders = cannons | position.pieces(side, Kind::Chariot);
        for (direction, ray) in reach.rays.into_iter().enumerate() {
            for from in members(ray & sliders) {
                let between = ray ^ Reach::of(from).rays[direction] ^ from.bit();
                let row = if cannons & from.bit() == 0 {
                    0
                } else {
                    1 + chariots
                };
                let screens = count(between & occupied, 3);
                terms.add(side, ALIGNED, row, 4 * (direction % 2) + screens, 1);
                signs += usize::from(screens < 2 + usize::from(row > 0));
            }
        }
        signs + usize::from(is_facing) + usize::from(escapes == 0)
    }
}
