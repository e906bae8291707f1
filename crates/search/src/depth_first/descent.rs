//! The one depth-first loop, on an explicit stack.
//!
//! Expanding a node judges all its children at once, before any is made. Most exceed the bound and
//! leave no trace. The first of the rest is entered at once, and only the others are stacked, so
//! a run of forced moves touches nothing but the path.
//!
//! Every method is inlined, so that a [`Descent`] dissolves into the local variables of one loop.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::stack::{Frame, Stack, Values, Waiting};
use crate::cost::{checked_estimate, checked_step, max};
use crate::engine::{End, Report};
use crate::{Cost, Error, Estimate, Fate, Filter, Heuristic, Meter, Node, Observer, Problem};

pub(super) type ValuesOf<P, H> = Values<<P as Problem>::Cost, <H as Heuristic<P>>::Memo>;

/// Why the loop was left early.
enum Exit {
    End(End),
    Error(Error),
}

impl From<Error> for Exit {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// One search of one subtree. With `UNIT`, each move counts as one, whatever the problem charges.
pub(super) struct Descent<'d, 'b, P: Problem, H: Heuristic<P>, F, O, G, const UNIT: bool> {
    pub(super) problem: &'d P,
    pub(super) heuristic: &'d H,
    pub(super) filter: &'d mut F,
    pub(super) observer: &'d mut O,
    pub(super) stack: &'d mut Stack<P::Move, P::Undo, P::Cost, H::Memo>,
    pub(super) meter: &'d mut Meter<'b>,
    /// Takes a goal state, the moves to it and their cost, and answers as a listener does.
    pub(super) on_goal: G,
    /// If given, takes the moves to the root's children, which are then not searched.
    pub(super) frontier: Option<&'d mut Vec<P::Move>>,
    pub(super) bound: P::Cost,
    /// Past this cost plus estimate, a child neither fits the bound nor lowers the next one.
    pub(super) horizon: P::Cost,
    /// Whether the heuristic has judged every child so far without its move being made.
    pub(super) updates: bool,
    pub(super) report: Report<P::Cost>,
}

impl<P, H, F, O, G, const UNIT: bool> Descent<'_, '_, P, H, F, O, G, UNIT>
where
    P: Problem,
    H: Heuristic<P>,
    F: Filter<P>,
    O: Observer<P>,
    G: FnMut(&P::State, &[P::Move], P::Cost) -> ControlFlow<(), P::Cost>,
{
    /// Searches below `state`, which is on the filter's path already, and leaves it as it was.
    #[inline(always)]
    pub(super) fn run(&mut self, state: &mut P::State, root: ValuesOf<P, H>) -> Result<(), Error> {
        let before = self.meter.nodes();
        let exit = self.search(state, root).err();
        self.report.counts.generated += self.meter.nodes() - before;
        if !UNIT && matches!(exit, Some(Exit::End(End::Answered))) {
            // As IDA* is counted in the literature, the siblings after a solution were never generated.
            self.report.counts.generated -= self.stack.untried();
        }
        self.stack.waiting.clear();
        while !self.stack.path.is_empty() {
            self.retreat(state);
        }
        match exit {
            Some(Exit::Error(error)) => return Err(error),
            Some(Exit::End(end)) => self.report.end = end,
            None => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn search(&mut self, state: &mut P::State, mut node: ValuesOf<P, H>) -> Result<(), Exit> {
        let last = self.stack.prefix.last().cloned();
        if node.f() > self.bound {
            self.cut_off(state, None, node);
            return Ok(());
        } else if self.problem.is_goal(state) {
            return self.solved(state, None, node);
        }
        let mut eldest;
        self.show(state, None, node, Fate::Expanded);
        (eldest, self.stack.root_moves) = self.expand(state, last.as_ref(), 0, &mut node)?;
        while let Some(mv) = eldest.take().or_else(|| self.backtrack(state, &mut node)) {
            let (rank, undo) = (node.rank, self.problem.make(state, &mv));
            match self.visit(state, &mv, &mut node) {
                Ok((Some(child), moves)) => {
                    self.stack.path.push(Frame {
                        mv,
                        undo,
                        rank,
                        moves,
                    });
                    eldest = Some(child);
                }
                // Most nodes are leaves, and never go on the path.
                Ok((None, _)) => self.problem.unmake(state, &mv, undo),
                Err(exit) => {
                    self.stack.path.push(Frame {
                        mv,
                        undo,
                        rank,
                        moves: 0,
                    });
                    return Err(exit);
                }
            }
        }
        Ok(())
    }

    /// Deals with the node that `mv` has just led to, and answers as [`expand`](Self::expand) does.
    #[inline(always)]
    fn visit(
        &mut self,
        state: &P::State,
        mv: &P::Move,
        node: &mut ValuesOf<P, H>,
    ) -> Result<(Option<P::Move>, u32), Exit> {
        if !self.updates {
            node.h = self.heuristic.evaluate(state);
            node.h.cost = checked_estimate(node.h.cost)?;
        }
        if node.f() > self.bound {
            self.cut_off(state, Some(mv), *node);
            return Ok((None, 0));
        }
        // Once one path has been cut off, a node at the depth limit matters only as a goal.
        let is_last = UNIT && node.g.plus(P::Cost::ONE) > self.horizon && self.frontier.is_none();
        if is_last && !self.problem.is_goal(state) {
            return Ok((None, 0));
        }
        if !self.filter.enter(
            self.problem,
            state,
            node.g,
            &mut self.report.counts,
            self.meter.budget(),
        ) {
            self.show(state, Some(mv), *node, Fate::Duplicate);
            return Ok((None, 0));
        }
        if let Some(frontier) = &mut self.frontier {
            frontier.push(mv.clone());
            self.filter.defer();
        } else if self.problem.is_goal(state) {
            self.solved(state, Some(mv), *node)?;
        } else {
            self.show(state, Some(mv), *node, Fate::Expanded);
            let (eldest, moves) = self.expand(state, Some(mv), self.stack.path.len() + 1, node)?;
            if eldest.is_some() {
                return Ok((eldest, moves));
            }
        }
        self.filter.leave();
        Ok((None, 0))
    }

    /// Of the children that are not known to lie beyond the horizon, stacks all but the first, and
    /// puts that one's values in `node`. Returns the move to it, and the number of moves.
    #[inline(always)]
    fn expand(
        &mut self,
        state: &P::State,
        last: Option<&P::Move>,
        depth: usize,
        node: &mut ValuesOf<P, H>,
    ) -> Result<(Option<P::Move>, u32), Exit> {
        let Self {
            problem,
            heuristic,
            horizon,
            ..
        } = *self;
        let (parent, waiting, updates) = (*node, &mut self.stack.waiting, &mut self.updates);
        let (filter, may_skip) = (&*self.filter, !self.observer.is_watching());
        let (mut eldest, mut rank, mut stacked, mut error) = (None, 0_u32, 0, None);
        // `for_each`, unlike `next`, lets a problem unroll its moves.
        problem.moves(state, last).for_each(
            #[inline(always)]
            |mv| {
                rank = rank.wrapping_add(1);
                let target = P::TARGET.map(|target| target(&mv));
                if target.is_some_and(|target| may_skip && filter.is_parent(target)) {
                    return;
                }
                let step = if UNIT {
                    P::Cost::ONE
                } else {
                    problem.cost(state, &mv)
                };
                let update = heuristic.update(&parent.h, state, &mv);
                let update = update.or_else(|| target.map(|target| heuristic.evaluate(target)));
                *updates &= update.is_some();
                let Estimate { cost, memo } = update.unwrap_or(Estimate {
                    cost: P::Cost::ZERO,
                    ..parent.h
                });
                let (step, cost) = match (checked_step(step), checked_estimate(cost)) {
                    (Ok(step), Ok(cost)) => (step, cost),
                    (Err(cause), _) | (_, Err(cause)) => return error = Some(cause),
                };
                // A sum that overflows does lie beyond any horizon that its remains can exceed.
                if parent.g.wrapping_plus(step).wrapping_plus(cost) > horizon {
                    return;
                }
                let child = Values {
                    g: parent.g.plus(step),
                    h: Estimate { cost, memo },
                    rank,
                };
                if eldest.is_none() {
                    (eldest, *node) = (Some(mv), child);
                } else {
                    waiting.push(Waiting { mv, child, depth });
                    stacked += 1;
                }
            },
        );
        error.map_or(Ok(()), Err)?;
        if stacked > 1 {
            let first = waiting.len() - stacked;
            waiting[first..].reverse();
        }
        if UNIT && parent.g.plus(P::Cost::ONE) > self.bound {
            // This was only a look over the depth limit, which few such nodes take: do not count it.
            return Ok((eldest, rank));
        }
        self.report.counts.expanded += 1;
        if self.meter.is_due(rank.into()) {
            let memory = self.stack.memory(problem.heap_bytes(state)) + self.filter.memory();
            self.meter
                .poll(memory)
                .map_err(|stop| Exit::End(stop.into()))?;
        }
        Ok((eldest, rank))
    }

    /// Goes back to the parent of the next waiting child. Returns the move to that child, and puts
    /// its values in `node`.
    #[inline(always)]
    fn backtrack(&mut self, state: &mut P::State, node: &mut ValuesOf<P, H>) -> Option<P::Move> {
        let Waiting { mv, child, depth } = self.stack.waiting.pop()?;
        for _ in depth..self.stack.path.len() {
            self.filter.leave();
        }
        if P::UNDO_IS_SNAPSHOT {
            self.stack.path.truncate(depth + 1);
        }
        while self.stack.path.len() > depth {
            self.retreat(state);
        }
        *node = child;
        Some(mv)
    }

    /// Takes back the last move.
    #[inline(always)]
    fn retreat(&mut self, state: &mut P::State) {
        if let Some(Frame { mv, undo, .. }) = self.stack.path.pop() {
            self.problem.unmake(state, &mv, undo);
        }
    }

    #[inline(always)]
    fn lower_horizon(&mut self) {
        self.horizon = match self.report.next_bound {
            Some(next) if !self.observer.is_watching() => max(self.bound, next.just_below()),
            _ => P::Cost::INFINITY,
        };
    }

    #[inline(always)]
    fn cut_off(&mut self, state: &P::State, mv: Option<&P::Move>, node: ValuesOf<P, H>) {
        let lowers = self.report.next_bound.is_none_or(|next| node.f() < next);
        // A dead end or a duplicate is no reason for another pass.
        if lowers
            && node.h.cost < P::Cost::INFINITY
            && (mv.is_none() || !self.filter.refuses(state, node.g))
        {
            self.report.next_bound = Some(node.f());
        }
        self.show(state, mv, node, Fate::CutOff);
        self.lower_horizon();
    }

    #[inline(always)]
    fn solved(
        &mut self,
        state: &P::State,
        mv: Option<&P::Move>,
        node: ValuesOf<P, H>,
    ) -> Result<(), Exit> {
        self.show(state, mv, node, Fate::Goal);
        self.filter.solved();
        let verdict = (self.on_goal)(state, self.stack.spell(mv.cloned()), node.g);
        self.bound = verdict.continue_value().ok_or(Exit::End(End::Answered))?;
        self.lower_horizon();
        Ok(())
    }

    /// Tells the observer of the node that `mv` has just led to, or of the root.
    #[inline(always)]
    fn show(&mut self, state: &P::State, mv: Option<&P::Move>, node: ValuesOf<P, H>, fate: Fate) {
        if self.observer.is_watching() {
            let parent = mv.map(|_| self.stack.path.len());
            let (cost, estimate, slot) =
                (node.g, node.h.cost, parent.map_or(0, |parent| parent + 1));
            self.observer.node(&Node {
                state,
                mv,
                cost,
                estimate,
                fate,
                slot,
                parent,
            });
        }
    }
}
