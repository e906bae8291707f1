//! The cheapest path between given states, by a search from both ends.

use core::hash::Hash;

use super::expansion::{Context, Exit};
use super::sides::Sides;
use super::slots::Id;
use super::workspace::Workspace;
use crate::cost::min;
use crate::{Blind, Cost, Error, Observer, Outcome, Problem, Solution, Status, Step, Stop};

/// A bidirectional search. The forward side keeps its states in the caller's workspace.
pub(crate) struct Bidirectional<S, M, C> {
    sides: Sides<M, Step<S, C>, C>,
    backward_states: Workspace<S, Step<S, C>, C>,
    ceiling: C,
}

impl<S: Clone + Eq + Hash, M: Clone, C: Cost> Bidirectional<S, M, C> {
    pub(crate) fn new(ceiling: C) -> Self {
        Self {
            sides: Sides::new(),
            backward_states: Workspace::new(),
            ceiling,
        }
    }

    /// Begins the search unless it has begun, and runs it to its end or to a limit. The moves of
    /// `reverse` lead from a state to its predecessors.
    pub(crate) fn run<'t, P: Problem<State = S, Move = M, Cost = C>>(
        &mut self,
        on: &mut Context<'_, P, Blind, impl Observer<P>>,
        reverse: &impl Problem<State = S, Move = Step<S, C>, Cost = C>,
        mut starts: impl Iterator<Item = &'t S> + Clone,
        goals: &[S],
    ) -> Result<Outcome<M, C>, Error>
    where
        S: 't,
    {
        let back = &mut Context {
            problem: reverse,
            heuristic: &Blind,
            observer: (),
            workspace: &mut self.backward_states,
            budget: on.budget,
        };
        let stop = match (self.sides).search(on, back, starts.clone(), goals, self.ceiling) {
            Ok(()) => None,
            Err(Exit::Stopped(stop)) => Some(stop),
            Err(Exit::Error(error)) => return Err(error),
        };
        let (best, [ahead, behind]) = (self.sides.best(), self.sides.radii());
        let mut lower_bound = min(ahead.plus(behind), best);
        let is_within = best < C::INFINITY && best <= self.ceiling.last_tie();
        let status = match stop {
            Some(stop) => Status::Stopped(stop),
            None if is_within => Status::Solved,
            None if self.sides.meeting.is_none() && self.sides.is_exhausted => Status::Exhausted,
            None if lower_bound == C::INFINITY && self.ceiling == C::INFINITY => {
                return Err(Error::Overflow);
            }
            None => Status::Stopped(Stop::Ceiling),
        };
        let mut solution = None;
        if let Some((_, forward, backward)) = self.sides.meeting.filter(|_| is_within) {
            let (start, mut path) = on.workspace.solution(forward);
            path.start = starts.position(|other| other == start).unwrap_or(0);
            self.extend(on.problem, &mut path, backward)?;
            path.price(on.problem, start)?;
            path.optimal = stop.is_none();
            lower_bound = if path.optimal { path.cost } else { lower_bound };
            solution = Some(path);
        }
        on.workspace.settled = Some(min(ahead, self.ceiling));
        Ok(Outcome {
            status,
            solution,
            lower_bound,
            count: 0,
            stats: self.sides.stats(on, &self.backward_states),
        })
    }

    /// Adds to `path` the moves from a backward record to its goal.
    fn extend<P>(&self, problem: &P, path: &mut Solution<M, C>, id: Id) -> Result<(), Error>
    where
        P: Problem<State = S, Move = M, Cost = C>,
    {
        let states = || self.backward_states.ancestors(id);
        for (from, to) in states().zip(states().skip(1)) {
            let leads_there = |mv: &M| {
                let mut state = from.clone();
                problem.make(&mut state, mv);
                state == *to
            };
            let cheaper = |a, b| {
                if problem.cost(from, &b) < problem.cost(from, &a) {
                    b
                } else {
                    a
                }
            };
            let mv = problem
                .moves(from, None)
                .filter(leads_there)
                .reduce(cheaper);
            path.moves.push(mv.ok_or(Error::NotAPredecessor)?);
        }
        Ok(())
    }
}
