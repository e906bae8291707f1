//! What the depth-first loop keeps in memory.

use alloc::vec::Vec;

use crate::{Cost, Estimate};

/// The storage of a descent with moves `M`, undo records `U`, costs `C` and memos `E`. It outlives
/// the descent, to be used again.
#[derive(Debug)]
pub(super) struct Stack<M, U, C, E> {
    /// The moves down to the root of the descent.
    pub(super) prefix: Vec<M>,
    /// The moves from there to the parent of the current node.
    pub(super) path: Vec<Frame<M, U>>,
    /// The younger siblings of the nodes on the path, the next to be tried on top.
    pub(super) waiting: Vec<Waiting<M, C, E>>,
    /// How many moves the root has.
    pub(super) root_moves: u32,
    solution: Vec<M>,
}

/// The cost to a node, and the estimate from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Values<C, E> {
    pub(super) g: C,
    pub(super) h: Estimate<C, E>,
    /// Which of its parent's moves leads to the node, counting from one.
    pub(super) rank: u32,
}

/// A move on the path.
#[derive(Debug)]
pub(super) struct Frame<M, U> {
    pub(super) mv: M,
    pub(super) undo: U,
    pub(super) rank: u32,
    /// How many moves there are from the node that it leads to.
    pub(super) moves: u32,
}

/// A move that is still to be tried.
#[derive(Debug)]
pub(super) struct Waiting<M, C, E> {
    pub(super) mv: M,
    pub(super) child: Values<C, E>,
    /// The length of the path to the node that it is made from.
    pub(super) depth: usize,
}

impl<C: Cost, E> Values<C, E> {
    pub(super) fn root(h: Estimate<C, E>) -> Self {
        Self {
            g: C::ZERO,
            h,
            rank: 0,
        }
    }

    #[inline(always)]
    pub(super) fn f(&self) -> C {
        self.g.plus(self.h.cost)
    }
}

impl<M, U, C, E> Stack<M, U, C, E> {
    pub(super) const fn new() -> Self {
        Self {
            prefix: Vec::new(),
            path: Vec::new(),
            waiting: Vec::new(),
            root_moves: 0,
            solution: Vec::new(),
        }
    }

    /// The most bytes held, if each undo record owns `heap_bytes` more.
    pub(super) fn memory(&self, heap_bytes: usize) -> usize {
        self.waiting.capacity() * size_of::<Waiting<M, C, E>>()
            + self.path.capacity() * (size_of::<Frame<M, U>>() + heap_bytes)
    }

    /// How many moves were listed after the ones on the path.
    pub(super) fn untried(&self) -> u64 {
        let parents = [self.root_moves]
            .into_iter()
            .chain(self.path.iter().map(|frame| frame.moves));
        parents
            .zip(&self.path)
            .map(|(moves, frame)| u64::from(moves.wrapping_sub(frame.rank)))
            .sum()
    }

    /// The moves from the start to the end of the path, and then `last`.
    #[cold]
    pub(super) fn spell(&mut self, last: Option<M>) -> &[M]
    where
        M: Clone,
    {
        let path = self.path.iter().map(|frame| &frame.mv);
        self.solution.clear();
        self.solution
            .extend(self.prefix.iter().chain(path).cloned().chain(last));
        &self.solution
    }
}
