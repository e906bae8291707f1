//! The moves that tie with the one that each record keeps.

use alloc::vec::Vec;

use super::slots::Id;
use super::workspace::NONE;
use crate::Cost;

/// What a search that [keeps ties](super::OpenList::KEEPS_TIES) notes beside its records.
pub(super) struct Ties<C> {
    pub(super) arcs: Vec<Tie<C>>,
    pub(super) goals: Vec<Id>,
}

/// Another way to `child`, through `parent`, at the total cost `g`.
#[derive(Clone, Copy)]
pub(super) struct Tie<C> {
    pub(super) child: Id,
    pub(super) parent: Id,
    pub(super) g: C,
}

impl<C: Cost> Ties<C> {
    pub(super) fn new() -> Self {
        Self {
            arcs: Vec::new(),
            goals: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.arcs[..]) + size_of_val(&self.goals[..])
    }

    /// Given a new and a known way to `child`, each a parent and a cost, keeps the one that the
    /// record will not keep, if they tie.
    #[inline(always)]
    pub(super) fn note(&mut self, child: Id, new: (Id, C), known: (Id, C)) {
        let (kept, (parent, g)) = if new.1 < known.1 {
            (new, known)
        } else {
            (known, new)
        };
        if g <= kept.1.last_tie() && parent != NONE {
            self.arcs.push(Tie { child, parent, g });
        }
    }
}
