//! The algorithms that remember only a path and a bounded cache.

use super::call::{Call, OutcomeOf, PausedDepthFirst};
use super::starts::{EachStart, StartCursor};
use super::{Callbacks, ProblemSource, Search};
use crate::depth_first::Suspended;
use crate::engine::{DepthFirst, Engine};
use crate::{Blind, Cost, Driver, Error, Filter, Heuristic, Observer, Problem, Run, Status};

/// Whether an algorithm counts each move as one.
pub(super) const MOVES: bool = true;
pub(super) const COSTS: bool = false;

/// How a depth-first search begins.
#[expect(
    clippy::large_enum_variant,
    reason = "it is used at once, and never stored"
)]
pub(super) enum Begin<P: Problem> {
    /// With passes under a rising bound.
    Deepening,
    /// With its only pass, down to this depth.
    Limited(usize),
    /// With a run that is under way.
    Continuing(Run<P::Move, P::Cost>),
}

impl<P, H, F, O, K, B> Search<'_, P, H, F, O, K, B>
where
    P: Problem,
    H: Heuristic<P>,
    F: Filter<P>,
    O: Observer<P>,
    K: Callbacks<P::Move, P::Cost>,
    B: ProblemSource<P>,
{
    /// IDA*: a cheapest solution, in memory that grows only with its length (and the cache).
    ///
    /// # Errors
    /// If a cost is negative or NaN, or overflows. The same holds for every algorithm.
    pub fn ida(&mut self) -> Result<OutcomeOf<P>, B::Error> {
        self.call(
            |paused| &mut paused.ida,
            |call, paused| {
                let begin =
                    |call: &Call<'_, P, H, F, O>| (call.new_filter(None, 1), Begin::Deepening);
                call.depth_first::<COSTS, _, _>(call.heuristic, paused, begin)
            },
        )
    }

    /// Iterative-deepening depth-first search: a solution of the fewest moves.
    ///
    /// It ignores the heuristic, and its bounds count moves. Only the solution's
    /// [`cost`](crate::Solution::cost) is in the problem's own costs.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn iddfs(&mut self) -> Result<OutcomeOf<P>, B::Error> {
        self.call(
            |paused| &mut paused.iddfs,
            |call, paused| call.by_depth(paused, None),
        )
    }

    /// Depth-limited search: the first solution of at most `max_depth` moves, shortest or not.
    /// With [`all`](Self::all) or [`count`](Self::count), every such solution.
    ///
    /// Without one, the status is [`Stop::Ceiling`](crate::Stop::Ceiling) if some path was cut
    /// off at the limit, and [`Status::Exhausted`] if none was.
    ///
    /// # Errors
    /// As for [`ida`](Self::ida).
    pub fn dls(&mut self, max_depth: usize) -> Result<OutcomeOf<P>, B::Error> {
        self.call(
            |paused| &mut paused.dls,
            |call, paused| call.by_depth(paused, Some(max_depth)),
        )
    }
}

impl<P: Problem> Begin<P> {
    pub(super) fn to_depth(max_depth: Option<usize>) -> Self {
        max_depth.map_or(Self::Deepening, Self::Limited)
    }

    pub(super) fn run(
        self,
        driver: &Driver<'_, P::Move, P::Cost>,
        engine: &mut dyn Engine<Move = P::Move, Cost = P::Cost>,
    ) -> Result<Run<P::Move, P::Cost>, Error> {
        match self {
            Self::Deepening => driver.start(engine),
            Self::Limited(depth) => driver.start_once(engine, P::Cost::from_f64(depth as f64)),
            Self::Continuing(run) => Ok(run),
        }
    }
}

impl<P: Problem, H, F: Filter<P>, O: Observer<P>> Call<'_, P, H, F, O> {
    /// DLS or, without a depth, IDDFS.
    fn by_depth(
        &mut self,
        paused: &mut Option<PausedDepthFirst<P, (), F>>,
        max_depth: Option<usize>,
    ) -> Result<OutcomeOf<P>, Error> {
        let begin = |call: &Self| (call.new_filter(max_depth, 1), Begin::to_depth(max_depth));
        self.depth_first::<MOVES, _, _>(&Blind, paused, begin)
    }

    /// An empty filter for one of `threads` threads, within the memory limit. DLS lists longer
    /// solutions too, which a table would prune, so then it has none.
    pub(super) fn new_filter(&self, max_depth: Option<usize>, threads: usize) -> F {
        if max_depth.is_some() && self.driver.wants_more_than_one() {
            self.filter.fresh(0, 1)
        } else {
            self.filter.fresh(self.budget.max_memory(), threads)
        }
    }
}

impl<P: Problem, H, F, O: Observer<P>> Call<'_, P, H, F, O> {
    /// Goes on with the `paused` search, or else with the one that `begin` describes.
    pub(super) fn depth_first<const UNIT: bool, G: Heuristic<P>, T: Filter<P>>(
        &mut self,
        heuristic: &G,
        paused: &mut Option<PausedDepthFirst<P, G::Memo, T>>,
        begin: impl FnOnce(&Self) -> (T, Begin<P>),
    ) -> Result<OutcomeOf<P>, Error> {
        let (problem, starts) = (self.problem, self.starts);
        let (engine, begin, cursor) = match paused.take() {
            Some(PausedDepthFirst {
                run,
                engine,
                cursor,
            }) => (engine, Begin::Continuing(run), cursor),
            None => {
                let (filter, begin) = begin(self);
                (
                    Suspended::new(starts.first.clone(), filter),
                    begin,
                    StartCursor::default(),
                )
            }
        };
        let engine = DepthFirst::<_, _, _, _, UNIT>::from_suspended(
            problem,
            heuristic,
            &mut *self.observer,
            engine,
        );
        let mut each = EachStart {
            engine,
            starts,
            cursor,
        };
        let mut run = begin.run(&self.driver, &mut each)?;
        let status = self.driver.run_on(&mut run, &mut each, self.budget)?;
        let outcome = if let Status::Stopped(_) = status {
            let (engine, cursor) = (each.engine.suspend(), each.cursor);
            paused
                .insert(PausedDepthFirst {
                    run,
                    engine,
                    cursor,
                })
                .run
                .outcome(status)
        } else {
            run.into_outcome(status)
        };
        self.priced::<UNIT>(outcome)
    }

    /// If moves were counted, replaces their number in the solution by what they cost.
    pub(super) fn priced<const UNIT: bool>(
        &self,
        mut outcome: OutcomeOf<P>,
    ) -> Result<OutcomeOf<P>, Error> {
        if let Some(solution) = outcome.solution.as_mut().filter(|_| UNIT) {
            solution.price(self.problem, self.starts.get(solution.start))?;
        }
        Ok(outcome)
    }
}
