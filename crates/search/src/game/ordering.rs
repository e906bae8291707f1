//! The order in which moves are tried. Alpha-beta gains the most when the best comes first.

use alloc::vec::Vec;

/// The moves of one position, each with the game's guess at how early it should be tried.
///
/// The search adds what it has learnt to each priority: up to 300 either way for the move's
/// history, and up to 150 more if it refuted a neighbouring position. That suits priorities in which
/// a move that is e times as likely to be best has 100 more. The best move of an earlier pass goes
/// before all others.
#[derive(Debug)]
pub struct Moves<M> {
    /// Those that have been picked come first, in that order.
    list: Vec<(M, i32)>,
    picked: usize,
    /// Whether the next pick is already in its place.
    is_promoted: bool,
    has_bonuses: bool,
}

impl<M> Default for Moves<M> {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            picked: 0,
            is_promoted: false,
            has_bonuses: false,
        }
    }
}

impl<M> Moves<M> {
    /// A move with this priority or more, such as a good capture, keeps its place: it is never
    /// reduced, and the killer and history records ignore it.
    pub const URGENT: i32 = 1 << 20;

    /// Adds a move with priority zero.
    #[inline]
    pub fn push(&mut self, mv: M) {
        self.push_with(mv, 0);
    }

    /// Adds a move; the higher its priority, the earlier it is tried.
    #[inline]
    pub fn push_with(&mut self, mv: M, priority: i32) {
        self.list.push((mv, priority));
    }

    /// The moves, as they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &M> {
        self.list.iter().map(|(mv, _)| mv)
    }

    /// Shifts all priorities alike, so that the highest is zero. It is for lists without urgent moves.
    pub fn make_relative_to_best(&mut self) {
        let best = self.list.iter().map(|&(_, priority)| priority).max();
        for (_, priority) in &mut self.list {
            *priority = priority.saturating_sub(best.unwrap_or_default());
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&M) -> bool) {
        self.list.retain(|(mv, _)| keep(mv));
    }

    pub(super) fn clear(&mut self) {
        self.list.clear();
        (self.picked, self.is_promoted, self.has_bonuses) = (0, false, false);
    }
}

/// A move whose turn has come.
#[derive(Clone, Copy)]
pub(super) struct Picked<M> {
    pub(super) mv: M,
    pub(super) priority: i32,
    /// How many moves were picked before it.
    pub(super) rank: usize,
}

impl<M> Picked<M> {
    pub(super) fn is_urgent(&self) -> bool {
        self.priority >= Moves::<M>::URGENT
    }
}

impl<M: Copy> Moves<M> {
    /// The moves that are not [urgent](Self::URGENT), with their priorities.
    pub fn ordinary(&self) -> impl Iterator<Item = (M, i32)> + Clone {
        let moves = self.list.iter().copied();
        moves.filter(|&(_, priority)| priority < Self::URGENT)
    }

    /// Has the first move that `is_best` picked before all others.
    #[inline]
    pub(super) fn promote(&mut self, is_best: impl Fn(&M) -> bool) {
        if let Some(at) = self.list.iter().position(|(mv, _)| is_best(mv)) {
            self.list.swap(0, at);
            self.is_promoted = true;
        }
    }

    /// The best of the moves not yet picked. Most positions are refuted early, so the list is never
    /// sorted, and each move's `bonus` is added only once the urgent moves have run out.
    #[inline]
    pub(super) fn pick(&mut self, bonus: impl Fn(M) -> i32) -> Option<Picked<M>> {
        let rank = self.picked;
        let rest = &mut self.list[rank..];
        if !core::mem::take(&mut self.is_promoted) {
            let mut best = highest(rest)?;
            if !self.has_bonuses && rest[best].1 < Self::URGENT {
                for (mv, priority) in &mut *rest {
                    *priority = priority.saturating_add(bonus(*mv)).min(Self::URGENT - 1);
                }
                (best, self.has_bonuses) = (highest(rest)?, true);
            }
            rest.swap(0, best);
        }
        self.picked += 1;
        let (mv, priority) = rest[0];
        Some(Picked { mv, priority, rank })
    }

    /// Gives up the moves not yet picked.
    pub(super) fn skip_rest(&mut self) {
        self.list.truncate(self.picked);
    }

    /// The moves that were picked before the one of this `rank`, less the urgent ones.
    pub(super) fn ordinary_before(&self, rank: usize) -> impl Iterator<Item = M> {
        let earlier = self.list[..rank].iter();
        earlier.filter_map(|&(mv, priority)| (priority < Self::URGENT).then_some(mv))
    }
}

/// The place of the first move with the highest priority.
#[inline]
fn highest<M>(moves: &[(M, i32)]) -> Option<usize> {
    // With the place in the low half of a number, the loop has no branch to mispredict.
    let keys = moves.iter().enumerate();
    let keys = keys.map(|(at, &(_, priority))| i64::from(priority) << 32 | i64::from(!(at as u32)));
    keys.max().map(|key| !(key as u32) as usize)
}

impl<M> Extend<M> for Moves<M> {
    fn extend<I: IntoIterator<Item = M>>(&mut self, moves: I) {
        self.list.extend(moves.into_iter().map(|mv| (mv, 0)));
    }
}
