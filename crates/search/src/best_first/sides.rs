//! Dijkstra's algorithm from both ends at once.
//!
//! Each side, on settling a state, looks it up among the states that the other has reached. Of the
//! two ends of an arc, the one that is settled later is found that way. So once the two radii add
//! up to the cost of the best meeting, no cheaper path can be left.
//!
//! In a contraction hierarchy the sides follow different arcs, and meet only at the highest state
//! of a path. There, each radius by itself must reach the cost of the best meeting.

use core::hash::Hash;

use super::expansion::{BestFirst, Context, Exit};
use super::open::{Cheapest, OpenList};
use super::slots::Id;
use super::workspace::{Phase, Workspace};
use crate::cost::{self, min};
use crate::{Blind, Cost, Error, Meter, Observer, Problem, Stats, Stop};

type Side<M, C> = BestFirst<M, C, (), Cheapest<C>>;

/// A forward search with moves `M`, and a backward one with moves `N`.
pub(crate) struct Sides<M, N, C> {
    forward: Side<M, C>,
    backward: Side<N, C>,
    /// The cheapest path so far: its cost, and the two records of a state on it.
    pub(crate) meeting: Option<(C, Id, Id)>,
    /// Whether a side has settled every state that it can reach.
    pub(super) is_exhausted: bool,
}

impl<M: Clone, N: Clone, C: Cost> Sides<M, N, C> {
    pub(crate) fn new() -> Self {
        Self {
            forward: Side::new(Cheapest::new(), C::INFINITY),
            backward: Side::new(Cheapest::new(), C::INFINITY),
            meeting: None,
            is_exhausted: false,
        }
    }

    /// The cost of the best meeting, or infinity.
    #[inline]
    pub(crate) fn best(&self) -> C {
        self.meeting.map_or(C::INFINITY, |(cost, ..)| cost)
    }

    /// Each side has settled every state that it can reach for less than this.
    #[inline]
    pub(crate) fn radii(&self) -> [C; 2] {
        [&self.forward.open, &self.backward.open].map(OpenList::lower_bound)
    }

    /// Begins the search unless it has begun, and runs it until no path within `ceiling` can be
    /// cheaper than the best meeting.
    pub(super) fn search<'t, P, Q>(
        &mut self,
        on: &mut Context<'_, P, Blind, impl Observer<P>>,
        back: &mut Context<'_, Q, Blind, ()>,
        starts: impl Iterator<Item = &'t P::State>,
        goals: &[P::State],
        ceiling: C,
    ) -> Result<(), Exit>
    where
        P: Problem<State: Eq + Hash + 't, Move = M, Cost = C>,
        Q: Problem<State = P::State, Move = N, Cost = C>,
    {
        if self.forward.stats.passes == 0 {
            cost::checked_estimate(ceiling)?;
            on.begin(&mut self.forward, starts)?;
            back.begin(&mut self.backward, goals.iter())?;
            on.budget.check()?;
        }
        let mut meter = on.budget.meter();
        loop {
            let is_forward = on.workspace.records.len() <= back.workspace.records.len();
            let Some(generated) = self.step::<false, _, _>(on, back, is_forward)? else {
                // States that overflow are never opened, and the goal may lie behind them.
                let ending = if is_forward {
                    self.forward.without_solution(on.workspace)
                } else {
                    self.backward.without_solution(back.workspace)
                };
                self.is_exhausted = ending.is_ok();
                return Ok(());
            };
            let [ahead, behind] = self.radii();
            if ahead.plus(behind) >= self.best() || ahead.plus(behind) > ceiling.last_tie() {
                return Ok(());
            }
            self.charge(&mut meter, generated, on.workspace, back.workspace)?;
        }
    }

    /// Searches a contraction hierarchy between two `roots`. The moves of both problems lead upward,
    /// and hold their targets.
    pub(crate) fn search_upward<P, Q>(
        &mut self,
        on: &mut Context<'_, P, Blind, ()>,
        back: &mut Context<'_, Q, Blind, ()>,
        roots: [&P::State; 2],
    ) -> Result<(), Exit>
    where
        P: Problem<State: Eq + Hash, Move = M, Cost = C>,
        Q: Problem<State = P::State, Move = N, Cost = C>,
    {
        on.begin(&mut self.forward, roots[..1].iter().copied())?;
        back.begin(&mut self.backward, roots[1..].iter().copied())?;
        on.budget.check()?;
        let mut meter = on.budget.meter();
        while let [ahead, behind] = self.radii()
            && min(ahead, behind) < self.best()
        {
            let generated = self.step::<true, _, _>(on, back, ahead <= behind)?;
            self.charge(
                &mut meter,
                generated.unwrap_or(0),
                on.workspace,
                back.workspace,
            )?;
        }
        if self.best() == C::INFINITY {
            self.forward.without_solution(on.workspace)?;
            self.backward.without_solution(back.workspace)?;
            self.meeting.map_or(Ok(()), |_| Err(Error::Overflow))?;
        }
        Ok(())
    }

    /// Settles the next state of one side, if it has one, and returns the nodes generated.
    #[inline(always)]
    fn step<const UPWARD: bool, P, Q>(
        &mut self,
        on: &mut Context<'_, P, Blind, impl Observer<P>>,
        back: &mut Context<'_, Q, Blind, ()>,
        is_forward: bool,
    ) -> Result<Option<u64>, Exit>
    where
        P: Problem<State: Eq + Hash, Move = M, Cost = C>,
        Q: Problem<State = P::State, Move = N, Cost = C>,
    {
        let before = self.forward.counts.generated + self.backward.counts.generated;
        let met = if is_forward {
            let settled = settle::<UPWARD, _, _>(on, &mut self.forward, back)?;
            settled.map(|(own, other)| Some(own).zip(other))
        } else {
            let settled = settle::<UPWARD, _, _>(back, &mut self.backward, on)?;
            settled.map(|(own, other)| other.zip(Some(own)))
        };
        if let Some((from_start, to_goal)) = met.flatten() {
            let cost = (on.workspace.cost(from_start)).plus(back.workspace.cost(to_goal));
            if self.meeting.is_none_or(|(best, ..)| cost < best) {
                self.meeting = Some((cost, from_start, to_goal));
                if UPWARD {
                    (self.forward.bound, self.backward.bound) = (cost, cost);
                }
            }
        }
        Ok(met.map(|_| self.forward.counts.generated + self.backward.counts.generated - before))
    }

    #[inline(always)]
    fn charge<S>(
        &self,
        meter: &mut Meter<'_>,
        generated: u64,
        forward: &Workspace<S, M, C>,
        backward: &Workspace<S, N, C>,
    ) -> Result<(), Stop> {
        let limit = meter.budget().max_memory();
        if limit < usize::MAX && self.memory(forward, backward) > limit {
            return Err(Stop::Memory);
        }
        meter.tick(generated)
    }

    #[inline]
    fn memory<S>(&self, forward: &Workspace<S, M, C>, backward: &Workspace<S, N, C>) -> usize {
        self.forward.memory(forward) + self.backward.memory(backward)
    }

    /// The work so far. Call it once for each budget.
    pub(crate) fn stats<P: Problem<Move = M, Cost = C>>(
        &mut self,
        on: &Context<'_, P, Blind, impl Observer<P>>,
        backward: &Workspace<P::State, N, C>,
    ) -> Stats {
        self.forward.stats.elapsed += on.budget.elapsed();
        let mut stats = self.forward.stats;
        stats.counts += self.forward.counts;
        stats.counts += self.backward.counts;
        stats.peak_memory = self.memory(on.workspace, backward);
        stats
    }
}

/// Expands the next state of one side, if it has one. Returns its record there, and any record
/// that the other side has of it.
#[inline(always)]
fn settle<const UPWARD: bool, P, Q>(
    on: &mut Context<'_, P, Blind, impl Observer<P>>,
    side: &mut Side<P::Move, P::Cost>,
    other: &Context<'_, Q, Blind, impl Observer<Q>>,
) -> Result<Option<(Id, Option<Id>)>, Exit>
where
    P: Problem<State: Eq + Hash>,
    Q: Problem<State = P::State, Cost = P::Cost>,
{
    on.workspace.make_room(on.budget)?;
    let Some(id) = side.pop(on.workspace) else {
        side.open.next_pass(side.counts, |_| true);
        return Ok(None);
    };
    // Rounding could make a state on the only way up look cheaper from above.
    let is_exact = P::Cost::ONE.last_tie() == P::Cost::ONE;
    if UPWARD && is_exact && is_reached_from_above(on, id, other.problem) {
        on.workspace.records[id as usize].phase = Phase::Closed;
        return Ok(Some((id, None)));
    }
    on.expand(side, id, |_| true)?;
    let state = on.workspace.state(id, P::TARGET);
    Ok(Some((id, other.workspace.find(other.problem, state).ok())))
}

/// Whether a state is cheaper to reach by coming down from a higher one, in which case no cheapest
/// path rises through it ("stall on demand"). The moves of `reverse` lead to those higher states.
#[inline(always)]
fn is_reached_from_above<P: Problem<State: Eq + Hash>, Q>(
    on: &Context<'_, P, Blind, impl Observer<P>>,
    id: Id,
    reverse: &Q,
) -> bool
where
    Q: Problem<State = P::State, Cost = P::Cost>,
{
    let (state, cost) = (on.workspace.state(id, P::TARGET), on.workspace.cost(id));
    let mut least = cost;
    for mv in reverse.moves(state, None) {
        let target = Q::TARGET.expect("the moves hold their targets")(&mv);
        let above = on.workspace.cost_so_far(on.problem, target);
        least = min(least, above.plus(reverse.cost(state, &mv)));
    }
    least < cost
}
