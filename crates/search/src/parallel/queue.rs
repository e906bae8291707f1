//! The units of one pass, while threads and other processes take them.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::{End, Frontier, Pass, Report, Seek};
use crate::{Budget, Cost, Counts, Error, cost};

type OnEmpty<C> = Box<dyn Fn(usize, &Report<C>) + Send + Sync>;

/// The one queue from which the units of a pass are taken.
///
/// The threads of this process take units in order, in [`search`](Self::search). Units can also be
/// [lent](Self::lend) to other processes, which [hand in](Self::hand_in) their results. When none
/// are left, the threads take back those that are still out, so a slow borrower delays nothing. A
/// checkpoint hears of each unit that held no solution, [`on_empty`](Self::on_empty).
pub struct UnitQueue<M, C> {
    /// It is the queue's own, so halting it ends no more than this pass.
    pub(super) budget: Budget,
    pub(super) seek: Seek<C>,
    pub(super) threads: usize,
    pub(super) prefixes: Vec<Vec<M>>,
    on_empty: Option<OnEmpty<C>>,
    state: Mutex<State<M, C>>,
}

/// What a unit has found, on its way to the listener.
pub(super) enum Found<M, C> {
    Solution(Vec<M>, C),
    /// Solutions that were only counted.
    Tally(u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum UnitStatus {
    Waiting,
    Lent,
    /// A thread of this process is searching it.
    Taken,
    Finished,
}

struct State<M, C> {
    statuses: Vec<UnitStatus>,
    /// The first unit that is waiting.
    next: usize,
    /// The units that were lent, in that order.
    lent: Vec<usize>,
    finished: usize,
    /// The bound for the next unit, which branch and bound lowers.
    bound: C,
    report: Report<C>,
    error: Option<Error>,
    /// What borrowers have found, until the listener hears it.
    handed_in: Vec<Found<M, C>>,
    is_closed: bool,
}

impl<M, C: Cost> State<M, C> {
    fn is_over(&self) -> bool {
        self.is_closed
            || self.report.end != End::Completed
            || self.error.is_some()
            || self.finished == self.statuses.len()
    }
}

impl<M: Clone, C: Cost> UnitQueue<M, C> {
    /// A loan has at most about this many nodes, unless one unit has more...
    const LOAN_NODES: u64 = 10_000_000;
    /// ...and at most this many units, which keeps its message short.
    const LOAN_UNITS: usize = 48;
    /// Loans shrink towards the end, so that this many are left for each borrower.
    const LOANS_AHEAD: usize = 8;
    /// Making a loan takes as long as searching this many nodes. With loans smaller than that for
    /// each borrower, the borrowers would queue for them.
    const LENDING_NODES: u64 = 5000;

    /// A queue of the units of `frontier`, for up to this many `threads` of this process.
    pub fn new(pass: &Pass<'_, C>, frontier: Frontier<M, C>, threads: usize) -> Self {
        let threads = threads.max(1);
        Self {
            budget: pass.budget.portion(u64::MAX).shared_by(threads),
            seek: pass.seek,
            threads,
            on_empty: None,
            state: Mutex::new(State {
                statuses: vec![UnitStatus::Waiting; frontier.prefixes.len()],
                next: 0,
                lent: Vec::new(),
                finished: 0,
                bound: pass.bound,
                report: frontier.report,
                error: None,
                handed_in: Vec::new(),
                is_closed: false,
            }),
            prefixes: frontier.prefixes,
        }
    }

    /// Calls `callback` with the number and the report of each unit that was searched to its end and
    /// held no solution. It is never called after [`search`](Self::search) has returned.
    #[must_use]
    pub fn on_empty(self, callback: impl Fn(usize, &Report<C>) + Send + Sync + 'static) -> Self {
        Self {
            on_empty: Some(Box::new(callback)),
            ..self
        }
    }

    /// Lends the next units, by their numbers, to one of this many `borrowers`. They are to be
    /// searched under the bound that the pass began with.
    pub fn lend(&self, borrowers: usize) -> Range<usize> {
        let state = &mut *self.state();
        let left = self.prefixes.len() - state.next;
        let unit_nodes = state.report.counts.generated / state.finished.max(1) as u64;
        let units_with =
            |nodes: u64| (nodes / unit_nodes.max(1)).min(state.finished as u64) as usize;
        let wanted = (left / (Self::LOANS_AHEAD * borrowers).max(1))
            .min(units_with(Self::LOAN_NODES))
            .max(units_with(Self::LENDING_NODES * borrowers as u64));
        let count = if state.is_over() { 0 } else { left };
        let units = state.next..state.next + count.min(wanted.clamp(1, Self::LOAN_UNITS));
        state.next = units.end;
        state.statuses[units.clone()].fill(UnitStatus::Lent);
        state.lent.extend(units.clone());
        units
    }

    /// Takes the result of a lent unit that was searched to its end, or to the solution that ends
    /// the pass: its report, its solutions with their costs, and how many more were only counted.
    pub fn hand_in(&self, unit: usize, report: Report<C>, solutions: Vec<(Vec<M>, C)>, tally: u64) {
        let state = &mut *self.state();
        let is_empty = solutions.is_empty() && tally == 0;
        match state.statuses.get(unit) {
            _ if state.is_over() => return,
            Some(UnitStatus::Lent) => {}
            // The thread that took the unit back may have listed some of its solutions already.
            Some(UnitStatus::Taken) if is_empty || !self.seek.keeps_ties() => {}
            _ => return,
        }
        let solutions = solutions.into_iter();
        (state.handed_in).extend(solutions.map(|(moves, cost)| Found::Solution(moves, cost)));
        state
            .handed_in
            .extend((tally > 0).then_some(Found::Tally(tally)));
        self.budget.charge(report.counts.generated);
        self.record(state, unit, Ok(report), is_empty);
    }

    /// A unit for a thread of this process, and the bound to search it under.
    pub(super) fn take(&self) -> Option<(usize, C)> {
        let state = &mut *self.state();
        let unit = if state.is_over() {
            return None;
        } else if state.next < self.prefixes.len() {
            state.next += 1;
            state.next - 1
        } else {
            // The last to be lent is the least likely to have been begun.
            core::iter::from_fn(|| state.lent.pop())
                .find(|&unit| state.statuses[unit] == UnitStatus::Lent)?
        };
        state.statuses[unit] = UnitStatus::Taken;
        Some((unit, state.bound))
    }

    /// Takes the result of a unit from the thread that [took](Self::take) it.
    pub(super) fn finish(&self, unit: usize, result: Result<Report<C>, Error>, is_empty: bool) {
        let state = &mut *self.state();
        if state.statuses[unit] != UnitStatus::Finished {
            self.record(state, unit, result, is_empty);
        }
    }

    fn record(
        &self,
        state: &mut State<M, C>,
        unit: usize,
        result: Result<Report<C>, Error>,
        is_empty: bool,
    ) {
        match result {
            Ok(report) if report.end == End::Completed => {
                state.statuses[unit] = UnitStatus::Finished;
                state.finished += 1;
                state.report.merge(report);
                if let (Some(callback), true) = (&self.on_empty, is_empty) {
                    callback(unit, &report);
                }
            }
            Ok(report) => state.report.merge(report),
            Err(error) => state.error = Some(error),
        }
        // Units can be too short for their meters ever to look at the limits.
        if let (false, Err(stop)) = (state.is_over(), self.budget.check()) {
            state.report.merge(stop.into());
        }
        if state.is_over() {
            self.budget.halt();
        }
    }

    /// Makes what follows a solution, a lower bound or the end of the pass, hold for every thread.
    pub(super) fn apply(&self, next: ControlFlow<(), C>) -> ControlFlow<(), C> {
        let mut state = self.state();
        match next {
            ControlFlow::Continue(bound) => state.bound = cost::min(state.bound, bound),
            ControlFlow::Break(()) => {
                state.report.end = End::Answered;
                self.budget.halt();
            }
        }
        next.map_continue(|_| state.bound)
    }

    /// What borrowers have found since the last call, the units finished, and the counts so far.
    pub(super) fn take_updates(&self) -> (Vec<Found<M, C>>, usize, Counts) {
        let state = &mut *self.state();
        let found = core::mem::take(&mut state.handed_in);
        (found, state.finished, state.report.counts)
    }

    /// Accepts no more results.
    pub(super) fn close(&self) {
        self.state().is_closed = true;
    }

    pub(super) fn result(&self) -> Result<Report<C>, Error> {
        let state = self.state();
        state.error.map_or(Ok(state.report), Err)
    }

    /// A panic is passed on by the threads' scope; until then the state is good enough to end with.
    fn state(&self) -> MutexGuard<'_, State<M, C>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
