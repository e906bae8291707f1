//! The depth-first loop as an [`Engine`].

mod backtracker;
mod descent;
mod stack;

use alloc::vec::Vec;

pub use self::backtracker::Backtracker;
use self::descent::{Descent, ValuesOf};
use self::stack::{Stack, Values};
use crate::cost::{checked_estimate, checked_step};
use crate::engine::{End, Engine, Listener, Pass, Report, Split};
use crate::{Cost, Error, Filter, Heuristic, Observer, Problem, Tree};

/// Searches a [`Problem`] depth-first within a bound: the engine behind IDA*, IDDFS and DLS.
///
/// [`Search`](crate::Search) sets one up for you. It is public so that it can be run by a
/// [`Driver`](crate::Driver) or wrapped in another engine. With `UNIT`, each move counts as one.
pub struct DepthFirst<'a, P: Problem, H: Heuristic<P>, F = Tree, O = (), const UNIT: bool = false> {
    problem: &'a P,
    heuristic: &'a H,
    start: P::State,
    filter: F,
    observer: O,
    stack: Stack<P::Move, P::Undo, P::Cost, H::Memo>,
}

impl<'a, P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>> DepthFirst<'a, P, H, F, O> {
    /// An engine for `problem` from `start`. Pass [`Tree`] and `()` for no filter and no observer.
    pub fn new(problem: &'a P, heuristic: &'a H, start: P::State, filter: F, observer: O) -> Self {
        Self {
            problem,
            heuristic,
            start,
            filter,
            observer,
            stack: Stack::new(),
        }
    }

    /// The same engine, counting moves instead of costs if `UNIT` is true.
    pub(crate) fn unit_costs<const UNIT: bool>(self) -> DepthFirst<'a, P, H, F, O, UNIT> {
        let Self {
            problem,
            heuristic,
            start,
            filter,
            observer,
            stack,
        } = self;
        DepthFirst {
            problem,
            heuristic,
            start,
            filter,
            observer,
            stack,
        }
    }
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>, const UNIT: bool>
    DepthFirst<'_, P, H, F, O, UNIT>
{
    /// Plays `prefix` from the start, putting each state on the filter's path.
    fn replay(&mut self, prefix: &[P::Move]) -> Result<(P::State, ValuesOf<P, H>), Error> {
        let mut state = self.start.clone();
        let mut values = Values::root(self.heuristic.evaluate(&state));
        values.h.cost = checked_estimate(values.h.cost)?;
        self.filter.force(self.problem, &state, values.g);
        for mv in prefix {
            let step = if UNIT {
                P::Cost::ONE
            } else {
                self.problem.cost(&state, mv)
            };
            values.g = values.g.plus(checked_step(step)?);
            let update = self.heuristic.update(&values.h, &state, mv);
            self.problem.make(&mut state, mv);
            values.h = update.unwrap_or_else(|| self.heuristic.evaluate(&state));
            values.h.cost = checked_estimate(values.h.cost)?;
            self.filter.force(self.problem, &state, values.g);
        }
        self.stack.prefix.clear();
        self.stack.prefix.extend_from_slice(prefix);
        Ok((state, values))
    }

    /// Searches below one prefix, under `pass.bound`, which a solution may lower.
    fn descend(
        &mut self,
        pass: &mut Pass<'_, P::Cost>,
        prefix: &[P::Move],
        frontier: Option<&mut Vec<P::Move>>,
        listener: &mut dyn Listener<P::Move, P::Cost>,
    ) -> Result<Report<P::Cost>, Error> {
        self.filter.begin(pass);
        let (mut state, root) = self.replay(prefix)?;
        let mut descent = Descent::<_, _, _, _, _, UNIT> {
            problem: self.problem,
            heuristic: self.heuristic,
            filter: &mut self.filter,
            observer: &mut self.observer,
            stack: &mut self.stack,
            meter: &mut pass.budget.meter(),
            on_goal: |_: &P::State, moves: &[P::Move], cost| listener.solution(moves, cost),
            frontier,
            bound: pass.bound,
            horizon: P::Cost::INFINITY,
            updates: true,
            report: Report::default(),
        };
        descent.run(&mut state, root)?;
        pass.bound = descent.bound;
        let report = descent.report;
        if let recalled @ 1.. = self.filter.recalled() {
            listener.tally(recalled);
        }
        Ok(report)
    }
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>, const UNIT: bool> Engine
    for DepthFirst<'_, P, H, F, O, UNIT>
{
    type Move = P::Move;
    type Cost = P::Cost;

    fn first_bound(&mut self) -> Result<P::Cost, Error> {
        self.filter = self.filter.fresh(usize::MAX, 1);
        checked_estimate(self.heuristic.evaluate(&self.start).cost)
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, P::Cost>,
        prefixes: &[Vec<P::Move>],
        listener: &mut dyn Listener<P::Move, P::Cost>,
    ) -> Result<Report<P::Cost>, Error> {
        self.observer.pass(pass.bound);
        let (mut pass, mut report) = (*pass, Report::default());
        for prefix in prefixes {
            report.merge(self.descend(&mut pass, prefix, None, listener)?);
            if report.end != End::Completed {
                break;
            }
        }
        Ok(report)
    }

    fn peak_memory(&self) -> usize {
        self.stack.memory(self.problem.heap_bytes(&self.start)) + self.filter.memory()
    }
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, const UNIT: bool> Split
    for DepthFirst<'_, P, H, F, (), UNIT>
{
    fn fork(&self) -> Self {
        let filter = self.filter.fresh(usize::MAX, 1);
        DepthFirst::new(self.problem, self.heuristic, self.start.clone(), filter, ()).unit_costs()
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, P::Cost>,
        prefix: &[P::Move],
        children: &mut Vec<P::Move>,
        listener: &mut dyn Listener<P::Move, P::Cost>,
    ) -> Result<Report<P::Cost>, Error> {
        self.descend(&mut { *pass }, prefix, Some(children), listener)
    }
}
