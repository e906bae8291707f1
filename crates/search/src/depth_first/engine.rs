//! The depth-first loop as an [`Engine`].

use alloc::vec::Vec;

use super::stack::{Bounds, Stack, Values};
use super::traversal::Traversal;
use crate::cost::{checked_estimate, checked_step};
use crate::engine::{End, Engine, Listener, Pass, Report, SetStart, Split};
use crate::filter::sealed::Mode;
use crate::{Cost, Counts, Error, Filter, Heuristic, Observer, Problem, Tree};

/// Searches a [`Problem`] depth-first within a bound: the engine behind IDA*, IDDFS and DLS.
///
/// [`Search`](crate::Search) sets one up for you. It is public so that it can be run by a
/// [`Driver`](crate::Driver) or wrapped in another engine. With `UNIT`, each move counts as one.
/// When a limit stops a pass, the engine keeps its place and can [continue](Engine::continue_pass) it.
pub struct DepthFirst<'a, P: Problem, H: Heuristic<P>, F = Tree, O = (), const UNIT: bool = false> {
    problem: &'a P,
    heuristic: &'a H,
    observer: O,
    own: Suspended<P, H::Memo, F>,
}

/// The part of a [`DepthFirst`] that borrows nothing, for a heuristic whose memos are `E`.
pub(crate) struct Suspended<P: Problem, E, F> {
    start: P::State,
    filter: F,
    stack: Stack<P::Move, P::Undo, P::Cost, E>,
    /// Where a limit stopped the last pass.
    paused: Option<Place<P, E>>,
}

impl<P: Problem, E, F> Suspended<P, E, F> {
    /// That of an engine that has not begun.
    #[inline]
    pub(crate) fn new(start: P::State, filter: F) -> Self {
        Self {
            start,
            filter,
            stack: Stack::new(),
            paused: None,
        }
    }
}

/// What a traversal did, and where it ended.
type Ending<P, E> = (Report<<P as Problem>::Cost>, Place<P, E>);

/// With the stack, all that a traversal needs to begin or go on.
struct Place<P: Problem, E> {
    /// The state at the end of the stack's path.
    state: P::State,
    root: Values<P::Cost, E>,
    bounds: Bounds<P::Cost>,
    has_begun: bool,
}

impl<'a, P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>> DepthFirst<'a, P, H, F, O> {
    /// An engine for `problem` from `start`. Pass [`Tree`] and `()` for no filter and no observer.
    #[inline]
    pub fn new(problem: &'a P, heuristic: &'a H, start: P::State, filter: F, observer: O) -> Self {
        Self::from_suspended(problem, heuristic, observer, Suspended::new(start, filter))
    }

    /// The same engine, counting moves instead of costs if `UNIT` is true. With
    /// [`Blind`](crate::Blind), that is IDDFS or DLS, which generate no node past the depth limit.
    #[inline]
    pub fn unit_costs<const UNIT: bool>(self) -> DepthFirst<'a, P, H, F, O, UNIT> {
        DepthFirst::from_suspended(self.problem, self.heuristic, self.observer, self.own)
    }
}

impl<'a, P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>, const UNIT: bool>
    DepthFirst<'a, P, H, F, O, UNIT>
{
    /// The engine that `own` was [taken from](Self::suspend).
    #[inline]
    pub(crate) fn from_suspended(
        problem: &'a P,
        heuristic: &'a H,
        observer: O,
        own: Suspended<P, H::Memo, F>,
    ) -> Self {
        Self {
            problem,
            heuristic,
            observer,
            own,
        }
    }

    /// Gives up the borrows, and keeps the place.
    #[inline]
    pub(crate) fn suspend(self) -> Suspended<P, H::Memo, F> {
        self.own
    }

    /// Plays `prefix` from the start, putting each state on the filter's path.
    fn replay(
        &mut self,
        pass: &Pass<'_, P::Cost>,
        prefix: &[P::Move],
    ) -> Result<Place<P, H::Memo>, Error> {
        let (problem, filter) = (self.problem, &mut self.own.filter);
        let mode = Mode {
            counts_moves: UNIT,
            is_watched: self.observer.is_watching(),
        };
        filter.begin(pass, mode);
        let mut state = self.own.start.clone();
        let mut root = Values::root(self.heuristic.evaluate(&state));
        root.h.cost = checked_estimate(root.h.cost)?;
        filter.force(problem, &state, None, root.g);
        for mv in prefix {
            let step = match UNIT {
                true => P::Cost::ONE,
                false => checked_step(problem.cost(&state, mv))?,
            };
            root.g = root.g.plus(step);
            let update = self.heuristic.update(&root.h, &state, mv);
            problem.make(&mut state, mv);
            root.h = update.unwrap_or_else(|| self.heuristic.evaluate(&state));
            root.h.cost = checked_estimate(root.h.cost)?;
            filter.force(problem, &state, Some(mv), root.g);
        }
        self.own.stack.reset(prefix);
        self.own.paused = None;
        Ok(Place {
            state,
            root,
            bounds: Bounds::new(pass.bound),
            has_begun: false,
        })
    }

    /// Searches on from `place`, and returns where the search ended.
    fn traverse(
        &mut self,
        pass: &Pass<'_, P::Cost>,
        place: Place<P, H::Memo>,
        frontier: Option<&mut Vec<P::Move>>,
        listener: &mut dyn Listener<P::Move, P::Cost>,
    ) -> Result<Ending<P, H::Memo>, Error> {
        // As a local variable, a small state can stay in registers.
        let mut state = place.state;
        let mut traversal = Traversal::<_, _, _, _, _, UNIT> {
            problem: self.problem,
            heuristic: self.heuristic,
            filter: &mut self.own.filter,
            observer: &mut self.observer,
            stack: &mut self.own.stack,
            meter: &mut pass.budget.meter(),
            on_goal: |_: &P::State, moves: &[P::Move], cost| listener.solution(moves, cost),
            frontier,
            bounds: place.bounds,
            counts: Counts::default(),
        };
        let report = traversal.run(&mut state, place.root, place.has_begun)?;
        let place = Place {
            state,
            root: place.root,
            bounds: traversal.bounds,
            has_begun: true,
        };
        if let recalled @ 1.. = self.own.filter.take_recalled() {
            listener.tally(recalled);
        }
        Ok((report, place))
    }
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>, const UNIT: bool> Engine
    for DepthFirst<'_, P, H, F, O, UNIT>
{
    type Move = P::Move;
    type Cost = P::Cost;

    fn first_bound(&mut self) -> Result<P::Cost, Error> {
        self.own.paused = None;
        self.own.filter.clear();
        checked_estimate(self.heuristic.evaluate(&self.own.start).cost)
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
            let root = self.replay(&pass, prefix)?;
            let (unit, place) = self.traverse(&pass, root, None, listener)?;
            report.merge(unit);
            pass.bound = place.bounds.current;
            if report.end != End::Completed {
                if report.end != End::Answered && prefixes.len() == 1 {
                    self.own.paused = Some(place);
                }
                break;
            }
        }
        Ok(report)
    }

    fn continue_pass(
        &mut self,
        pass: &Pass<'_, P::Cost>,
        listener: &mut dyn Listener<P::Move, P::Cost>,
    ) -> Result<Option<Report<P::Cost>>, Error> {
        let Some(place) = self.own.paused.take() else {
            return Ok(None);
        };
        // Upkeep that was due or under way comes first, as it would have without the pause.
        let (report, place) = match self.own.filter.upkeep(self.problem, pass.budget) {
            Ok(()) => self.traverse(pass, place, None, listener)?,
            Err(stop) => (stop.into(), place),
        };
        self.own.paused = matches!(report.end, End::Stopped(_)).then_some(place);
        Ok(Some(report))
    }

    fn peak_memory(&self) -> usize {
        let heap_bytes = self.problem.heap_bytes(&self.own.start);
        self.own.stack.memory::<P>(heap_bytes) + self.own.filter.memory()
    }
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>, const UNIT: bool> SetStart
    for DepthFirst<'_, P, H, F, O, UNIT>
{
    type State = P::State;

    fn set_start(&mut self, start: &P::State) {
        self.own.start.clone_from(start);
    }
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, const UNIT: bool> Split
    for DepthFirst<'_, P, H, F, (), UNIT>
{
    fn fork(&self) -> Self {
        let (start, filter) = (self.own.start.clone(), self.own.filter.fresh(usize::MAX, 1));
        DepthFirst::new(self.problem, self.heuristic, start, filter, ()).unit_costs()
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, P::Cost>,
        prefix: &[P::Move],
        children: &mut Vec<P::Move>,
        listener: &mut dyn Listener<P::Move, P::Cost>,
    ) -> Result<Report<P::Cost>, Error> {
        let root = self.replay(pass, prefix)?;
        Ok(self.traverse(pass, root, Some(children), listener)?.0)
    }
}
