//! Where the units of a parallel pass come from, and who hears that they are finished.

use alloc::vec::Vec;
use core::ops::Range;

use crate::engine::{Pass, Report};

/// Deals the units of a pass to the threads of a [`Parallel`](super::Parallel).
///
/// This is the place for a checkpoint, which skips the units that an earlier run finished, or for
/// a cluster, where other machines draw from the same list. Its methods are called under a lock.
pub trait Dealer<M, C>: Send {
    /// A pass has been split into these units.
    fn open(&mut self, pass: &Pass<'_, C>, prefixes: &[Vec<M>]);

    /// The index of the next unit to search here, or `None` when there are no more.
    fn deal(&mut self) -> Option<usize>;

    /// A unit that was dealt has ended, completed or not.
    fn finished(&mut self, _unit: usize, _report: &Report<C>) {}

    /// The threads have stopped. Returns the report on the units that were never dealt here
    /// because they were searched earlier or elsewhere.
    fn close(&mut self) -> Report<C> {
        Report::default()
    }
}

/// Deals every unit, first to last.
#[derive(Clone, Debug, Default)]
pub struct InOrder(Range<usize>);

impl<M, C> Dealer<M, C> for InOrder {
    fn open(&mut self, _: &Pass<'_, C>, prefixes: &[Vec<M>]) {
        self.0 = 0..prefixes.len();
    }

    fn deal(&mut self) -> Option<usize> {
        self.0.next()
    }
}
