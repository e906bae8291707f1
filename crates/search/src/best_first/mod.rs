//! The searches that remember every state: one loop, and an open list for each.

mod open;
mod radix;
mod slots;
mod sweep;
mod workspace;

use core::hash::Hash;

pub(crate) use self::open::{Cheapest, Fringe, Newest, OpenList, Queue};
use self::sweep::Sweep;
pub use self::workspace::Workspace;
use crate::cost::checked_estimate;
use crate::{Budget, Driver, Error, Heuristic, Observer, Outcome, Problem};

/// What a best-first search works on.
pub(crate) struct BestFirst<'s, 'a, P: Problem, H, O> {
    pub(crate) problem: &'s P,
    pub(crate) heuristic: &'s H,
    pub(crate) observer: &'s mut O,
    pub(crate) workspace: &'s mut Workspace<P::State, P::Move, P::Cost>,
    /// Supplies the ceiling and the progress callback.
    pub(crate) driver: &'s mut Driver<'a, P::Move, P::Cost>,
    pub(crate) budget: &'s Budget,
}

impl<P: Problem<State: Eq + Hash>, H: Heuristic<P>, O: Observer<P>> BestFirst<'_, '_, P, H, O> {
    pub(crate) fn run(
        self,
        start: &P::State,
        open: impl OpenList<P::Cost>,
    ) -> Result<Outcome<P::Move, P::Cost>, Error> {
        checked_estimate(self.driver.ceiling)?;
        self.workspace.clear(P::TARGET);
        self.observer.pass(self.driver.ceiling);
        Sweep::run(self, start, open)
    }
}
