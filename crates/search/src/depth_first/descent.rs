//! The one depth-first loop, on an explicit stack.
//!
//! Expanding a node judges all its children at once, before any is made, and keeps those that
//! matter without branching on the verdict. Whether a child fits the bound is a coin toss to the
//! processor, and a recursive IDA* spends most of its time on those mispredictions.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::cost::{checked_estimate, checked_step, max};
use crate::engine::{End, Report};
use crate::{Cost, Error, Estimate, Fate, Filter, Heuristic, Meter, Node, Observer, Problem};

/// The storage of a descent, which outlives it to be used again.
#[derive(Debug)]
pub(super) struct Stack<M, U, C, E> {
    /// The children of each node on the path, one node's after another's.
    children: Vec<Child<M, C, E>>,
    frames: Vec<Frame<M, U>>,
    /// The moves down to the root of the descent; a solution is spelled out after them.
    pub(super) prefix: Vec<M>,
}

impl<M, U, C, E> Stack<M, U, C, E> {
    pub(super) const fn new() -> Self {
        Self {
            children: Vec::new(),
            frames: Vec::new(),
            prefix: Vec::new(),
        }
    }

    /// The most bytes held, if each move and undo record owns `heap_bytes` more.
    pub(super) fn memory(&self, heap_bytes: usize) -> usize {
        self.children.capacity() * size_of::<Child<M, C, E>>()
            + self.frames.capacity() * (size_of::<Frame<M, U>>() + heap_bytes)
    }
}

/// The cost to a node, and the estimate from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Values<C, E> {
    pub(super) g: C,
    pub(super) h: Estimate<C, E>,
}

/// A node waiting for its turn.
#[derive(Debug)]
struct Child<M, C, E> {
    /// Taken when the turn comes.
    mv: Option<M>,
    values: Values<C, E>,
    /// Whether `values.h` is the child's own estimate, and not a stand-in.
    estimated: bool,
    /// How many of the parent's moves come up to and including this one.
    rank: u32,
}

/// A move on the path, and where to go on once it is taken back.
#[derive(Debug)]
struct Frame<M, U> {
    mv: M,
    undo: U,
    siblings: Siblings,
}

/// The children of one node that are still to be tried: `children[next..end]`.
#[derive(Clone, Copy, Debug)]
struct Siblings {
    next: usize,
    end: usize,
    /// The node's moves, kept or not.
    listed: u32,
}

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

/// Takes a goal state, the moves to it and their cost, and answers as a listener does.
pub(super) type OnGoal<'a, P> = dyn FnMut(
        &<P as Problem>::State,
        &[<P as Problem>::Move],
        <P as Problem>::Cost,
    ) -> ControlFlow<(), <P as Problem>::Cost>
    + 'a;

/// One search of one subtree.
pub(super) struct Descent<'d, 'b, P: Problem, H: Heuristic<P>, F, O> {
    pub(super) problem: &'d P,
    pub(super) heuristic: &'d H,
    pub(super) filter: &'d mut F,
    pub(super) observer: &'d mut O,
    pub(super) stack: &'d mut Stack<P::Move, P::Undo, P::Cost, H::Memo>,
    pub(super) meter: &'d mut Meter<'b>,
    pub(super) on_goal: &'d mut OnGoal<'d, P>,
    /// Counts each move as one, whatever the problem charges.
    pub(super) unit_costs: bool,
    pub(super) bound: P::Cost,
    pub(super) report: Report<P::Cost>,
}

impl<P: Problem, H: Heuristic<P>, F: Filter<P>, O: Observer<P>> Descent<'_, '_, P, H, F, O> {
    /// Searches below `state`, which is on the filter's path already, and leaves it as it was.
    /// Given a `frontier`, puts the children there instead of searching them.
    pub(super) fn run(
        &mut self,
        state: &mut P::State,
        root: Values<P::Cost, H::Memo>,
        frontier: Option<&mut Vec<P::Move>>,
    ) -> Result<(), Error> {
        let before = self.meter.nodes();
        let exit = self.search(state, root, frontier).err();
        self.report.counts.generated += self.meter.nodes() - before;
        let answered = matches!(exit, Some(Exit::End(End::Answered)));
        while let Some(Frame { mv, undo, siblings }) = self.stack.frames.pop() {
            self.problem.unmake(state, &mv, undo);
            if answered {
                // By convention, the siblings after a solution were never generated.
                let untried = siblings.listed - self.stack.children[siblings.next - 1].rank;
                self.report.counts.generated -= u64::from(untried);
            }
        }
        self.stack.children.clear();
        match exit {
            Some(Exit::Error(error)) => return Err(error),
            Some(Exit::End(end)) => self.report.end = end,
            None => {}
        }
        Ok(())
    }

    fn search(
        &mut self,
        state: &mut P::State,
        root: Values<P::Cost, H::Memo>,
        mut frontier: Option<&mut Vec<P::Move>>,
    ) -> Result<(), Exit> {
        if root.g.plus(root.h.cost) > self.bound {
            self.cut_off(state, root);
            return Ok(());
        }
        let mut horizon = self.horizon();
        let mut siblings = self.visit(state, root, &mut horizon)?;
        loop {
            while siblings.next == siblings.end {
                let Some(parent) = self.retreat(state) else {
                    return Ok(());
                };
                self.filter.leave();
                self.stack.children.truncate(parent.end);
                siblings = parent;
            }
            let values = self.advance(state, &mut siblings)?;
            if values.g.plus(values.h.cost) > self.bound {
                self.cut_off(state, values);
                horizon = self.horizon();
            } else if !self
                .filter
                .enter(self.problem, state, values.g, &mut self.report.counts)
            {
                self.show(state, values, Fate::Duplicate);
            } else if let Some(frontier) = &mut frontier {
                frontier.extend(self.stack.frames.last().map(|frame| frame.mv.clone()));
                self.filter.leave();
            } else {
                siblings = self.visit(state, values, &mut horizon)?;
                continue;
            }
            self.retreat(state);
        }
    }

    /// Makes the move of the next sibling.
    #[inline(always)]
    fn advance(
        &mut self,
        state: &mut P::State,
        siblings: &mut Siblings,
    ) -> Result<Values<P::Cost, H::Memo>, Error> {
        let child = &mut self.stack.children[siblings.next];
        siblings.next += 1;
        let (mut values, estimated) = (child.values, child.estimated);
        let mv = child.mv.take().expect("each child has one turn");
        let undo = self.problem.make(state, &mv);
        self.stack.frames.push(Frame {
            mv,
            undo,
            siblings: *siblings,
        });
        if !estimated {
            values.h = self.heuristic.evaluate(state);
            values.h.cost = checked_estimate(values.h.cost)?;
        }
        Ok(values)
    }

    /// Takes back the last move, if there is one.
    #[inline(always)]
    fn retreat(&mut self, state: &mut P::State) -> Option<Siblings> {
        let Frame { mv, undo, siblings } = self.stack.frames.pop()?;
        self.problem.unmake(state, &mv, undo);
        Some(siblings)
    }

    /// Reports a node within the bound if it is a goal, and otherwise expands it.
    #[inline(always)]
    fn visit(
        &mut self,
        state: &P::State,
        values: Values<P::Cost, H::Memo>,
        horizon: &mut P::Cost,
    ) -> Result<Siblings, Exit> {
        let next = self.stack.children.len();
        let mut listed = 0;
        if self.problem.is_goal(state) {
            self.solved(state, values)?;
            *horizon = self.horizon();
        } else {
            self.show(state, values, Fate::Expanded);
            listed = self.expand(state, values, *horizon)?;
            self.report.counts.expanded += 1;
            if self.meter.is_due(listed.into()) {
                let memory =
                    self.stack.memory(self.problem.heap_bytes(state)) + self.filter.memory();
                self.meter
                    .poll(memory)
                    .map_err(|stop| Exit::End(stop.into()))?;
            }
        }
        Ok(Siblings {
            next,
            end: self.stack.children.len(),
            listed,
        })
    }

    /// Stacks the children that are not known to lie beyond `horizon`, and counts them all.
    #[inline(always)]
    fn expand(
        &mut self,
        state: &P::State,
        parent: Values<P::Cost, H::Memo>,
        horizon: P::Cost,
    ) -> Result<u32, Error> {
        let Stack {
            children,
            frames,
            prefix,
        } = &mut *self.stack;
        let last = frames.last().map(|frame| &frame.mv).or(prefix.last());
        let mut rank = 0;
        self.problem.moves(state, last).try_for_each(|mv| {
            rank += 1;
            let step = if self.unit_costs {
                P::Cost::ONE
            } else {
                checked_step(self.problem.cost(state, &mv))?
            };
            let update = self.heuristic.update(&parent.h, state, &mv);
            let mut h = update.unwrap_or(Estimate {
                cost: P::Cost::ZERO,
                memo: parent.h.memo,
            });
            h.cost = checked_estimate(h.cost)?;
            let values = Values {
                g: parent.g.plus(step),
                h,
            };
            let kept = children.len() + usize::from(values.g.plus(h.cost) <= horizon);
            children.push(Child {
                mv: Some(mv),
                values,
                estimated: update.is_some(),
                rank,
            });
            children.truncate(kept);
            Ok(())
        })?;
        Ok(rank)
    }

    /// Past this cost plus estimate, a child neither fits the bound nor lowers the next one.
    #[inline]
    fn horizon(&self) -> P::Cost {
        match self.report.next_bound {
            Some(next) if !self.observer.is_watching() => max(self.bound, next.just_below()),
            _ => P::Cost::INFINITY,
        }
    }

    #[inline]
    fn cut_off(&mut self, state: &P::State, values: Values<P::Cost, H::Memo>) {
        let f = values.g.plus(values.h.cost);
        let lowers = self.report.next_bound.is_none_or(|next| f < next);
        // A dead end or a duplicate is no reason for another pass.
        let is_root = self.stack.frames.is_empty();
        if lowers
            && values.h.cost < P::Cost::INFINITY
            && (is_root || !self.filter.refuses(state, values.g))
        {
            self.report.next_bound = Some(f);
        }
        self.show(state, values, Fate::CutOff);
    }

    #[cold]
    fn solved(&mut self, state: &P::State, values: Values<P::Cost, H::Memo>) -> Result<(), Exit> {
        self.show(state, values, Fate::Goal);
        let Stack { frames, prefix, .. } = &mut *self.stack;
        let depth = prefix.len();
        prefix.extend(frames.iter().map(|frame| frame.mv.clone()));
        let verdict = (self.on_goal)(state, prefix, values.g);
        prefix.truncate(depth);
        self.bound = verdict.continue_value().ok_or(Exit::End(End::Answered))?;
        Ok(())
    }

    #[inline]
    fn show(&mut self, state: &P::State, values: Values<P::Cost, H::Memo>, fate: Fate) {
        if self.observer.is_watching() {
            let slot = self.stack.frames.len();
            let mv = self.stack.frames.last().map(|frame| &frame.mv);
            let (cost, estimate, parent) = (values.g, values.h.cost, slot.checked_sub(1));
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
