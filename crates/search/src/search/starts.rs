//! Several starts, and how the depth-first engines take them in turn.

use alloc::vec::Vec;
use core::iter;

use crate::engine::{End, Engine, Listener, Pass, Report, SetStart};
use crate::{Cost, Error, cost};

/// One start or more. The first is kept apart, so that a single one needs no allocation.
pub(super) struct Starts<S> {
    pub(super) first: S,
    pub(super) others: Vec<S>,
}

impl<S> Starts<S> {
    pub(super) fn new(first: S) -> Self {
        Self {
            first,
            others: Vec::new(),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &S> + Clone {
        iter::once(&self.first).chain(&self.others)
    }

    /// The start with this number, or the first if there is none.
    pub(super) fn get(&self, start: usize) -> &S {
        self.others
            .get(start.wrapping_sub(1))
            .unwrap_or(&self.first)
    }
}

/// How far a pass has come through the starts.
#[derive(Clone, Copy, Default)]
pub(super) struct StartCursor {
    start: usize,
    /// Whether the engine holds a stopped search from that start.
    is_begun: bool,
}

/// Runs each pass of `engine` from each of the `starts`. They share its transposition table.
pub(super) struct EachStart<'s, E: SetStart> {
    pub(super) engine: E,
    pub(super) starts: &'s Starts<E::State>,
    pub(super) cursor: StartCursor,
}

impl<E: SetStart> Engine for EachStart<'_, E> {
    type Move = E::Move;
    type Cost = E::Cost;

    fn first_bound(&mut self) -> Result<E::Cost, Error> {
        self.starts
            .iter()
            .try_fold(E::Cost::INFINITY, |least, start| {
                self.engine.set_start(start);
                Ok(cost::min(least, self.engine.first_bound()?))
            })
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        prefixes: &[Vec<E::Move>],
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Report<E::Cost>, Error> {
        self.cursor = StartCursor::default();
        self.finish_pass(pass, prefixes, listener)
    }

    fn continue_pass(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Option<Report<E::Cost>>, Error> {
        self.finish_pass(pass, &[Vec::new()], listener).map(Some)
    }

    fn peak_memory(&self) -> usize {
        self.engine.peak_memory()
    }
}

impl<E: SetStart> EachStart<'_, E> {
    fn finish_pass(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        prefixes: &[Vec<E::Move>],
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Report<E::Cost>, Error> {
        let mut report = Report::default();
        loop {
            let StartCursor { start, is_begun } = self.cursor;
            let continued = if is_begun {
                self.engine.continue_pass(pass, listener)?
            } else {
                None
            };
            self.cursor.is_begun = true;
            report.merge(match continued {
                Some(report) => report,
                None => {
                    self.engine.set_start(self.starts.get(start));
                    listener.start(start);
                    self.engine.pass(pass, prefixes, listener)?
                }
            });
            if report.end != End::Completed || start == self.starts.others.len() {
                return Ok(report);
            }
            self.cursor = StartCursor {
                start: start + 1,
                is_begun: false,
            };
            // The search from one start may be too short ever to look at the limits.
            if let Err(stop) = pass.budget.check() {
                report.end = stop.into();
                return Ok(report);
            }
        }
    }
}
