//! The units of a sweep, and the note that is made of each when it is finished.

use std::ops::ControlFlow;

use deepen_board::Move;
use deepen_search::engine::{End, Engine, Listener, Pass, Report, Split};
use deepen_search::{Counts, Error};

use crate::checkpoint::{Journal, Mark, Sweep};
use crate::kernel::Kernel;

/// Where a sweep is recorded: in the open pass of a journal, under its margins.
#[derive(Clone)]
pub(super) struct Page {
    pub(super) journal: Journal,
    pub(super) margins: Vec<u8>,
}

impl Page {
    pub(super) fn with<T>(&self, edit: impl FnOnce(&mut Sweep) -> T) -> Option<T> {
        let mut record = self.journal.record();
        let sweeps = &mut record.pass.as_mut()?.sweeps;
        let is_this = |sweep: &Sweep| sweep.margins == self.margins;
        if !sweeps.iter().any(is_this) {
            sweeps.push(Sweep {
                margins: self.margins.clone(),
                ..Sweep::default()
            });
        }
        sweeps.iter_mut().find(|sweep| is_this(sweep)).map(edit)
    }
}

/// All that is left to search between two marks.
pub(crate) struct Sheet {
    /// In dictionary order.
    pub(crate) prefixes: Vec<Vec<Move>>,
    pub(super) from: Mark,
    pub(super) to: Mark,
    pub(super) page: Option<Page>,
}

impl Sheet {
    /// Records that a unit was searched to its end and held no solution. One that held any is
    /// never recorded, so that a resumed run finds them again.
    ///
    /// What lies between one unit and the next was cut off or searched before, and goes with it.
    pub(crate) fn barren(&self, unit: usize, counts: Counts) {
        let Some(page) = &self.page else {
            return;
        };
        let start = |unit: usize| match self.prefixes.get(unit) {
            _ if unit == 0 => self.from.clone(),
            Some(prefix) => Mark::before(prefix),
            None => self.to.clone(),
        };
        page.with(|sweep| {
            sweep.barren.insert(start(unit), start(unit + 1));
            sweep.nodes = sweep.nodes.plus(counts);
        });
    }
}

/// A kernel that ticks off its units on a sheet.
#[derive(Clone)]
pub(super) struct Ticking<'a>(pub(super) Kernel, pub(super) &'a Sheet);

impl Engine for Ticking<'_> {
    type Move = Move;
    type Cost = u32;

    fn first_bound(&mut self) -> Result<u32, Error> {
        self.0.first_bound()
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, u32>,
        prefixes: &[Vec<Move>],
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let Self(kernel, sheet) = self;
        let mut witness = Witness(listener, false);
        let report = kernel.pass(pass, prefixes, &mut witness)?;
        if let ([prefix], End::Completed, false) = (prefixes, report.end, witness.1)
            && let Ok(unit) = sheet.prefixes.binary_search(prefix)
        {
            sheet.barren(unit, report.counts);
        }
        Ok(report)
    }

    fn peak_memory(&self) -> usize {
        self.0.peak_memory()
    }
}

impl Split for Ticking<'_> {
    fn fork(&self) -> Self {
        self.clone()
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, u32>,
        prefix: &[Move],
        children: &mut Vec<Move>,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        self.0.branch(pass, prefix, children, listener)
    }
}

/// Passes solutions on, and remembers whether there were any.
struct Witness<'a>(&'a mut dyn Listener<Move, u32>, bool);

impl Listener<Move, u32> for Witness<'_> {
    fn solution(&mut self, moves: &[Move], cost: u32) -> ControlFlow<(), u32> {
        self.1 = true;
        self.0.solution(moves, cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.1 = true;
        self.0.tally(solutions);
    }
}
