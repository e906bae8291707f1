//! Where a board's own thread shares the units of a sweep with its helpers.
//!
//! The board's thread never waits. When every unit has been dealt, it searches those that are still
//! out, and whoever finishes one first settles it. So a helper that is slow, or is still building
//! its tables, holds nothing up.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use deepen_board::Move;
use deepen_search::engine::{End, Engine, Listener, Pass, Report};
use deepen_search::{Budget, Cancel, Counts, Error, Limits};

use super::message::{Brief, Yield};
use super::rank::Signal;
use crate::checkpoint::{Journal, Letters};
use crate::kernel::Kernel;
use crate::tuned::Sheet;
use crate::{Progress, lock};

/// A lot has at most about this many nodes, unless one unit has more...
const LOT_NODES: u64 = 10_000_000;
/// ...and at most this many units, which keeps its message short.
const LOT_UNITS: usize = 48;
/// Lots shrink towards the end, so that this many are left for each helper.
const LOTS_AHEAD: usize = 8;
/// Dealing a lot takes as long as searching this many nodes. With lots smaller than that for each
/// helper, the helpers would queue for them.
const DEALING_NODES: u64 = 5000;

/// What a board's thread and its rank's messenger have in common.
pub(crate) struct Desk {
    pub(super) board: usize,
    pub(super) journal: Option<Journal>,
    pub(super) progress: Mutex<Option<Progress>>,
    pub(super) helpers: AtomicUsize,
    pub(super) signals: Sender<Signal>,
}

impl Desk {
    pub(crate) fn helpers(&self) -> usize {
        self.helpers.load(Ordering::Relaxed)
    }

    /// Searches the units of `sheet`. The report is complete only if every one of them is.
    pub(crate) fn share(
        &self,
        kernel: Kernel,
        brief: Brief,
        sheet: Sheet,
        terms: (&Pass<'_, u32>, &Limits),
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let round = Arc::new(Round::new(brief, sheet));
        let _ = self
            .signals
            .send(Signal::Round(self.board, Some(round.clone())));
        let report = round.lead(kernel, terms, listener);
        lock(&round.state).is_over = true;
        let _ = self.signals.send(Signal::Round(self.board, None));
        report
    }
}

/// The units of one sheet, while they are being dealt and settled.
pub(super) struct Round {
    pub(super) brief: Brief,
    sheet: Sheet,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The units before this have been dealt.
    dealt: usize,
    /// Once all have been, those from this one on are settled.
    unsettled_end: usize,
    settled: Vec<bool>,
    done: usize,
    generated: u64,
    /// Settled, and not yet seen by the board's thread.
    fresh: Vec<Yield>,
    /// The unit that the board's thread is searching, and what calls it away.
    own: Option<(usize, Cancel)>,
    is_over: bool,
}

impl Round {
    fn new(brief: Brief, sheet: Sheet) -> Self {
        let state = Mutex::new(State {
            settled: vec![false; sheet.prefixes.len()],
            unsettled_end: sheet.prefixes.len(),
            ..State::default()
        });
        Self {
            brief,
            sheet,
            state,
        }
    }

    /// The next units, for one of this many `helpers`.
    pub(super) fn deal(&self, helpers: usize) -> Vec<(usize, Letters)> {
        let mut state = lock(&self.state);
        let left = self.sheet.prefixes.len() - state.dealt;
        let units_with = |nodes: u64| (nodes * state.done as u64 / state.generated.max(1)) as usize;
        let wanted = (left / (LOTS_AHEAD * helpers).max(1))
            .min(units_with(LOT_NODES))
            .max(units_with(DEALING_NODES * helpers as u64));
        let count = if state.is_over { 0 } else { left };
        let units = state.dealt..state.dealt + count.min(wanted.clamp(1, LOT_UNITS));
        state.dealt = units.end;
        let numbered = |unit: usize| (unit, Letters(self.sheet.prefixes[unit].clone()));
        units.map(numbered).collect()
    }

    /// Takes the result of a unit, unless another has come first.
    pub(super) fn settle(&self, result: Yield) {
        let mut state = lock(&self.state);
        if state.is_over || state.settled.get(result.unit) != Some(&false) {
            return;
        }
        let counts = Counts::from(result.nodes);
        state.settled[result.unit] = true;
        state.done += 1;
        state.generated += counts.generated;
        let is_barren = result.solutions.is_empty() && result.tally == 0;
        if is_barren {
            self.sheet.barren(result.unit, counts);
        }
        let is_answer = !is_barren && !self.brief.seek.keeps_ties();
        if let Some((_, cancel)) =
            (state.own.as_ref()).filter(|own| is_answer || own.0 == result.unit)
        {
            cancel.cancel();
        }
        state.fresh.push(result);
    }

    /// Calls the board's thread away from its unit, to look at its limits.
    pub(super) fn recall(&self) {
        if let Some((_, cancel)) = &lock(&self.state).own {
            cancel.cancel();
        }
    }

    /// A unit for the board's thread, unless it has results to look at first.
    fn take(&self) -> Option<(usize, Cancel)> {
        let state = &mut *lock(&self.state);
        let unit = if !state.fresh.is_empty() {
            return None;
        } else if state.dealt < state.settled.len() {
            state.dealt += 1;
            state.dealt - 1
        } else {
            // The last to be dealt is the least likely to have been begun.
            let open = &state.settled[..state.unsettled_end];
            state.unsettled_end = open.iter().rposition(|settled| !settled)? + 1;
            state.unsettled_end - 1
        };
        state.own = Some((unit, Cancel::new()));
        state.own.clone()
    }

    fn lead(
        &self,
        mut kernel: Kernel,
        (pass, limits): (&Pass<'_, u32>, &Limits),
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let (mut report, mut done) = (Report::default(), 0);
        let total = self.sheet.prefixes.len();
        loop {
            let fresh = std::mem::take(&mut lock(&self.state).fresh);
            done += fresh.len();
            for result in fresh {
                spend(&mut report, pass, result.nodes.into());
                if report.end == End::Completed && result.tell(listener).is_break() {
                    report.end = End::Answered;
                }
            }
            if report.end != End::Completed || done == total {
                return Ok(report);
            } else if let Err(stop) = pass.budget.check() {
                report.end = stop.into();
                return Ok(report);
            }
            listener.advanced(done, total, report.counts);
            let Some((unit, cancel)) = self.take() else {
                continue;
            };
            let budget = &Budget::start(&left_of(limits, pass.budget).cancel(cancel.clone()));
            let own = Pass { budget, ..*pass };
            match search(&mut kernel, &own, unit, &self.sheet.prefixes[unit])? {
                Ok(result) => self.settle(result),
                Err(counts) if !cancel.is_cancelled() => spend(&mut report, pass, counts),
                Err(_) => {}
            }
        }
    }
}

fn spend(report: &mut Report<u32>, pass: &Pass<'_, u32>, counts: Counts) {
    report.counts += counts;
    // The budget is checked once all the results in hand are counted.
    let _ = pass.budget.meter().tick(counts.generated);
}

/// What `budget` has left of the `limits` that it started with.
fn left_of(limits: &Limits, budget: &Budget) -> Limits {
    let time = limits
        .timeout
        .map(|time| time.saturating_sub(budget.elapsed()));
    let nodes = limits
        .max_nodes
        .map(|nodes| nodes.saturating_sub(budget.spent()));
    Limits::new().timeout(time).max_nodes(nodes)
}

/// Searches one unit. If a limit stops it, there are only its counts.
pub(super) fn search(
    kernel: &mut Kernel,
    pass: &Pass<'_, u32>,
    unit: usize,
    prefix: &[Move],
) -> Result<Result<Yield, Counts>, Error> {
    let mut gleaner = Gleaner(pass, Yield::default());
    let report = kernel.pass(pass, &[prefix.to_vec()], &mut gleaner)?;
    Ok(match report.end {
        End::Stopped(_) => Err(report.counts),
        End::Completed | End::Answered => Ok(Yield {
            unit,
            nodes: report.counts.into(),
            ..gleaner.1
        }),
    })
}

impl Yield {
    fn tell(&self, listener: &mut dyn Listener<Move, u32>) -> ControlFlow<()> {
        for Letters(moves) in &self.solutions {
            listener.solution(moves, moves.len() as u32)?;
        }
        listener.tally(self.tally);
        ControlFlow::Continue(())
    }
}

/// Gathers the solutions of a unit.
struct Gleaner<'a>(&'a Pass<'a, u32>, Yield);

impl Listener<Move, u32> for Gleaner<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        self.1.solutions.push(Letters(moves.to_vec()));
        self.0.after(cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.1.tally += solutions;
    }
}
