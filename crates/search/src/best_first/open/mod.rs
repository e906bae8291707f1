//! The open lists, which are all that tells one best-first algorithm from another.

mod beam;
mod cheapest;
mod fringe;
mod radix;
mod uninformed;
mod weighted;

use core::cmp::Ordering;

pub(crate) use self::beam::Beam;
pub(crate) use self::cheapest::Cheapest;
pub(crate) use self::fringe::Fringe;
pub(crate) use self::uninformed::{Queue, Stack};
pub(crate) use self::weighted::Weighted;
use super::slots::Id;
use super::workspace::Phase;
use crate::{Cost, Counts};

/// A state that waits to be expanded. A state that is reached again more cheaply gets a second
/// entry, and whichever is taken later is ignored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<C> {
    /// The cost of the path plus the estimate.
    pub(super) f: C,
    pub(super) h: C,
    pub(super) id: Id,
}

/// The order in which to expand states.
pub(crate) trait OpenList<C: Cost> {
    /// Whether the search ends at its first solution, optimal or not.
    const TAKES_FIRST: bool = false;
    /// Whether the first path to a state is always a cheapest, so a goal counts once it is seen.
    const FIRST_IS_BEST: bool = false;
    /// Whether a state is never taken while a cheaper path to it is pending.
    const IS_ORDERED: bool = false;
    /// Whether each move counts as one, whatever the problem charges.
    const COUNTS_MOVES: bool = false;
    /// Whether the search finds every cheapest path, and not only one.
    const KEEPS_TIES: bool = false;

    fn push(&mut self, entry: Entry<C>);

    /// Adds a state that has been expanded before, by a dearer path.
    #[inline]
    fn reopen(&mut self, entry: Entry<C>) {
        self.push(entry);
    }

    /// The next state of this pass.
    fn pop(&mut self) -> Option<Id>;

    /// Starts another pass, given the counts of the last. Returns its bound, or `None` if the
    /// search is over.
    fn next_pass(&mut self, _last: Counts, _is_open: impl Fn(Id) -> bool) -> Option<C> {
        None
    }

    /// Hears of a solution that is cheaper than any before it.
    fn solved(&mut self, _cost: C) {}

    /// No solution that has yet to be found costs less than this.
    fn lower_bound(&self) -> C;

    /// The best such bound to report when the search is stopped. Working it out must not change
    /// how the search goes on.
    fn bound_when_stopped(&mut self, _is_open: impl Fn(Id) -> bool) -> C {
        self.lower_bound()
    }

    /// Whether a path of cost `g` replaces the known one, of cost `known`.
    ///
    /// Floats are compared exactly. A gain too small to matter on one move can add up over many.
    #[inline]
    fn prefers(g: C, known: C, _phase: Phase) -> bool {
        g < known
    }

    /// The bytes held.
    fn memory(&self) -> usize;
}

/// The better entry is the greater: the cheaper, and then the nearer to a goal.
impl<C: Cost> Ord for Entry<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        // Costs are checked, so none is NaN.
        (other.f, other.h)
            .partial_cmp(&(self.f, self.h))
            .unwrap_or(Ordering::Equal)
    }
}

impl<C: Cost> PartialOrd for Entry<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// The comparison that the heap makes, written so that it needs no branch.
    #[inline]
    fn le(&self, other: &Self) -> bool {
        (self.f > other.f) | ((self.f == other.f) & (self.h >= other.h))
    }
}

impl<C: Cost> PartialEq for Entry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost> Eq for Entry<C> {}
