//! How a search ended.

use alloc::vec::Vec;
use core::iter;

use crate::cost::checked_step;
use crate::{Cost, Error, Problem, Stats, Stop};

/// The result of a search with moves `M` and costs `C`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Outcome<M, C> {
    /// How the search ended.
    pub status: Status,
    /// The best solution found. A stopped search may have one too.
    pub solution: Option<Solution<M, C>>,
    /// Proved: no solution costs less. [`Cost::INFINITY`](crate::Cost::INFINITY) if there is none.
    pub lower_bound: C,
    /// How many solutions were listed or counted, if that was asked for; otherwise zero. It is the
    /// full number only when the status is not [`Status::Stopped`], and saturates at `u64::MAX`.
    pub count: u64,
    /// The work done.
    pub stats: Stats,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Status {
    /// It found what it was asked for.
    Solved,
    /// It proved that there is no solution.
    Exhausted,
    /// It reached a limit first.
    Stopped(Stop),
}

impl Status {
    /// The limit that was reached, if one was.
    pub fn stop(self) -> Option<Stop> {
        match self {
            Self::Stopped(stop) => Some(stop),
            Self::Solved | Self::Exhausted => None,
        }
    }
}

/// A path from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solution<M, C> {
    /// Which start it leaves from: 0, or `n` for the `n`th that was given to
    /// [`Search::also_from`](crate::Search::also_from).
    pub start: usize,
    /// The moves, in order.
    pub moves: Vec<M>,
    /// The sum of their costs.
    pub cost: C,
    /// Whether it is proved that no solution is better: cheaper or, for the algorithms that count
    /// moves (IDDFS, BFS, DLS and DFS), shorter.
    pub optimal: bool,
}

impl<M, C> Solution<M, C> {
    /// A solution from the first start, which is not known to be optimal.
    pub fn new(moves: Vec<M>, cost: C) -> Self {
        Self {
            start: 0,
            moves,
            cost,
            optimal: false,
        }
    }

    /// The states along the path, from `start` to the goal.
    pub fn states<P>(&self, problem: &P, start: P::State) -> impl Iterator<Item = P::State>
    where
        P: Problem<Move = M>,
    {
        let mut moves = self.moves.iter();
        iter::successors(Some(start), move |state| {
            let mv = moves.next()?;
            let mut next = state.clone();
            problem.make(&mut next, mv);
            Some(next)
        })
    }
}

impl<M, C: Cost> Solution<M, C> {
    /// Sets the cost to what `problem` charges for the moves from `start`.
    pub(crate) fn price<P>(&mut self, problem: &P, start: &P::State) -> Result<(), Error>
    where
        P: Problem<Move = M, Cost = C>,
    {
        let mut state = start.clone();
        self.cost = C::ZERO;
        for mv in &self.moves {
            self.cost = self.cost.plus(checked_step(problem.cost(&state, mv))?);
            problem.make(&mut state, mv);
        }
        if self.cost == C::INFINITY {
            return Err(Error::Overflow);
        }
        Ok(())
    }
}

/// A path from a start to any state; see [`Search::path_to`](crate::Search::path_to).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Path<S, M, C> {
    /// The states along it, with both ends.
    pub states: Vec<S>,
    /// The moves between them.
    pub moves: Vec<M>,
    /// The sum of their costs.
    pub cost: C,
}
