//! The block-wise loop.

use alloc::vec::Vec;
use core::ops::Range;

use super::BlockProblem;
use crate::engine::{End, Engine, Listener, Pass, Report, Split};
use crate::{Error, Meter};

/// The [`Engine`] for a [`BlockProblem`]. Run it with a [`Driver`](crate::Driver). When a limit
/// stops a pass, the engine keeps its place and can [continue](Engine::continue_pass) it.
pub struct BlockSearch<B: BlockProblem> {
    problem: B,
    pub(crate) stack: BlockStack<B::Node, B::Move, B::Cost>,
}

/// What a [`BlockSearch`] keeps of its nodes `N`, with moves `M` and costs `C`.
pub(crate) struct BlockStack<N, M, C> {
    /// The first level has the roots, and each other the children of one block of the level above.
    levels: Vec<Level<N>>,
    /// Where a limit stopped the last pass.
    paused: Option<Place<M, C>>,
}

/// With the levels, all that a unit needs to go on.
struct Place<M, C> {
    prefix: Vec<M>,
    depth: usize,
    bound: C,
}

struct Level<N> {
    nodes: Vec<N>,
    /// The nodes whose children are in the next level. Those after them are still to be expanded.
    block: Range<usize>,
}

/// The search below one prefix.
struct Unit<'u, 'b, M, C> {
    prefix: &'u [M],
    /// The pass's bound, or a lower one once there is a solution to beat.
    bound: C,
    report: Report<C>,
    meter: Meter<'b>,
    listener: &'u mut dyn Listener<M, C>,
}

type UnitOf<'u, 'b, B> = Unit<'u, 'b, <B as BlockProblem>::Move, <B as BlockProblem>::Cost>;

impl<'u, 'b, M, C: Copy> Unit<'u, 'b, M, C> {
    fn new(pass: &Pass<'b, C>, prefix: &'u [M], listener: &'u mut dyn Listener<M, C>) -> Self {
        Self {
            prefix,
            bound: pass.bound,
            report: Report::default(),
            meter: pass.budget.meter(),
            listener,
        }
    }

    fn goes_on(&self) -> bool {
        self.report.end == End::Completed
    }
}

impl<B: BlockProblem> BlockSearch<B> {
    /// An engine for `problem`.
    pub fn new(problem: B) -> Self {
        let (levels, paused) = (Vec::new(), None);
        let stack = BlockStack { levels, paused };
        Self { problem, stack }
    }

    /// The problem.
    pub fn problem(&self) -> &B {
        &self.problem
    }

    /// The problem, to be changed between passes: to give it larger tables, for example.
    pub fn problem_mut(&mut self) -> &mut B {
        self.stack.paused = None;
        &mut self.problem
    }

    /// Empties the level at `depth`, making it if it is the first so deep.
    fn clear(&mut self, depth: usize) {
        if depth == self.stack.levels.len() {
            let (nodes, block) = (Vec::new(), 0..0);
            self.stack.levels.push(Level { nodes, block });
        }
        self.stack.levels[depth].nodes.clear();
        self.stack.levels[depth].block = 0..0;
    }

    /// Puts the end of the prefix in the first level, unless it is a goal.
    fn open(
        &mut self,
        pass: &Pass<'_, B::Cost>,
        unit: &mut UnitOf<'_, '_, B>,
    ) -> Result<(), Error> {
        self.clear(0);
        self.stack.paused = None;
        let roots = &mut self.stack.levels[0].nodes;
        self.problem.roots(pass, unit.prefix, roots)?;
        let goal = roots.iter().position(|it| self.problem.may_be_goal(it));
        if goal.is_some_and(|at| self.offer(0, at, unit)) {
            self.clear(0);
        }
        Ok(())
    }

    /// Searches on from the level at `depth`, until the unit is finished or ends early.
    fn search(&mut self, mut depth: usize, unit: &mut UnitOf<'_, '_, B>) -> Result<(), Error> {
        while unit.goes_on() {
            if self.has_block(depth) {
                self.expand(depth, unit)?;
                depth += 1;
                self.take_solutions(depth, unit);
            } else if depth > 0 {
                depth -= 1;
            } else {
                break;
            }
        }
        self.stack.paused = matches!(unit.report.end, End::Stopped(_)).then(|| Place {
            prefix: unit.prefix.to_vec(),
            depth,
            bound: unit.bound,
        });
        Ok(())
    }

    fn has_block(&self, depth: usize) -> bool {
        self.stack.levels[depth].block.end < self.stack.levels[depth].nodes.len()
    }

    /// Fills the next level with those children of this level's next block that fit the bound.
    fn expand(&mut self, depth: usize, unit: &mut UnitOf<'_, '_, B>) -> Result<(), Error> {
        self.clear(depth + 1);
        let (above, below) = self.stack.levels.split_at_mut(depth + 1);
        let (Level { nodes, block }, children) = (&mut above[depth], &mut below[0].nodes);
        let size = match depth {
            0 => 1,
            _ => self.problem.block_size().max(1),
        };
        *block = block.end..nodes.len().min(block.end.saturating_add(size));
        let (parents, moves) = (&nodes[block.clone()], unit.prefix.len() + depth);
        let expansion = self.problem.expand(parents, moves, unit.bound, children)?;
        unit.report.counts.expanded += parents.len() as u64;
        unit.report.counts.generated += expansion.generated;
        if let Some(f) = expansion.next_bound {
            unit.report.exceeded(f);
        }
        if unit.meter.is_due(expansion.generated)
            && let Err(stop) = unit.meter.poll(self.peak_memory())
        {
            unit.report.end = stop.into();
        }
        Ok(())
    }

    /// Hands the goals in a level to the listener, and takes them out of it.
    fn take_solutions(&mut self, depth: usize, unit: &mut UnitOf<'_, '_, B>) {
        let mut from = 0;
        while unit.report.end != End::Answered
            && let rest = &self.stack.levels[depth].nodes[from..]
            && let Some(at) = rest.iter().position(|it| self.problem.may_be_goal(it))
        {
            from += at;
            if self.offer(depth, from, unit) {
                self.stack.levels[depth].nodes.remove(from);
            } else {
                from += 1;
            }
        }
    }

    /// Says whether a node is a goal. If it is, and fits the bound, the listener hears of it.
    #[cold]
    fn offer(&self, depth: usize, at: usize, unit: &mut UnitOf<'_, '_, B>) -> bool {
        let mut path = self.path(unit.prefix, depth, at);
        let node = &self.stack.levels[depth].nodes[at];
        let Some(cost) = self.problem.solution_cost(node, &mut path) else {
            return false;
        };
        if cost > unit.bound {
            unit.report.exceeded(cost);
        } else if let Some(bound) = unit.listener.solution(&path, cost).continue_value() {
            unit.bound = bound;
        } else {
            unit.report.end = End::Answered;
        }
        true
    }

    /// The moves from the start to the node at index `at` of a level.
    fn path(&self, prefix: &[B::Move], depth: usize, at: usize) -> Vec<B::Move> {
        let (mut path, mut child) = (prefix.to_vec(), &self.stack.levels[depth].nodes[at]);
        for level in self.stack.levels[..depth].iter().rev() {
            let parent = &level.nodes[level.block.start + self.problem.parent(child)];
            path.push(self.problem.move_between(parent, child));
            child = parent;
        }
        path[prefix.len()..].reverse();
        path
    }
}

impl<B: BlockProblem> Engine for BlockSearch<B> {
    type Move = B::Move;
    type Cost = B::Cost;

    fn first_bound(&mut self) -> Result<B::Cost, Error> {
        self.problem_mut().first_bound()
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, B::Cost>,
        prefixes: &[Vec<B::Move>],
        listener: &mut dyn Listener<B::Move, B::Cost>,
    ) -> Result<Report<B::Cost>, Error> {
        let mut unit = Unit::new(pass, &[], listener);
        for prefix in prefixes {
            if unit.goes_on() {
                unit.prefix = prefix;
                self.open(pass, &mut unit)?;
                self.search(0, &mut unit)?;
            }
        }
        self.stack.paused.take_if(|_| prefixes.len() > 1);
        Ok(unit.report)
    }

    fn continue_pass(
        &mut self,
        pass: &Pass<'_, B::Cost>,
        listener: &mut dyn Listener<B::Move, B::Cost>,
    ) -> Result<Option<Report<B::Cost>>, Error> {
        let Some(place) = self.stack.paused.take() else {
            return Ok(None);
        };
        let mut unit = Unit::new(pass, &place.prefix, listener);
        unit.bound = place.bound;
        self.search(place.depth, &mut unit)?;
        Ok(Some(unit.report))
    }

    fn peak_memory(&self) -> usize {
        let nodes = self.stack.levels.iter().map(|level| level.nodes.capacity());
        nodes.sum::<usize>() * self.problem.node_bytes() + size_of_val(&self.stack.levels[..])
    }
}

impl<B: BlockProblem + Clone> Split for BlockSearch<B> {
    fn fork(&self) -> Self {
        Self::new(self.problem.clone())
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, B::Cost>,
        prefix: &[B::Move],
        children: &mut Vec<B::Move>,
        listener: &mut dyn Listener<B::Move, B::Cost>,
    ) -> Result<Report<B::Cost>, Error> {
        let mut unit = Unit::new(pass, prefix, listener);
        self.open(pass, &mut unit)?;
        while unit.goes_on() && self.has_block(0) {
            self.expand(0, &mut unit)?;
            let root = &self.stack.levels[0].nodes[self.stack.levels[0].block.start];
            let nodes = self.stack.levels[1].nodes.iter();
            children.extend(nodes.map(|child| self.problem.move_between(root, child)));
        }
        Ok(unit.report)
    }
}
