//! Watching a search node by node.

use crate::Problem;

/// Hears of every node of a search. `()` is the observer that costs nothing.
///
/// This observer counts the nodes that each pass expands. To print or draw the whole search tree,
/// use a [`Trace`](crate::Trace).
///
/// ```
/// use deepen_search::{Fate, Node, Observer, Problem, Search};
///
/// struct ExpandedByPass(Vec<u32>);
///
/// impl<P: Problem> Observer<P> for ExpandedByPass {
///     fn pass(&mut self, _bound: P::Cost) {
///         self.0.push(0);
///     }
///     fn node(&mut self, node: &Node<'_, P>) {
///         if let (Fate::Expanded, Some(count)) = (node.fate, self.0.last_mut()) {
///             *count += 1;
///         }
///     }
/// }
///
/// // A binary tree, whose last node at depth 3 is the goal.
/// let children = |&n: &u32| [(2 * n, 1), (2 * n + 1, 1)];
/// let mut expanded = ExpandedByPass(Vec::new());
/// Search::new(1, children, |_| 0, |&n| n == 15).observer(&mut expanded).iddfs()?;
/// assert_eq!(expanded.0, [0, 1, 3, 7]);
/// # Ok::<(), deepen_search::Error>(())
/// ```
pub trait Observer<P: Problem> {
    /// Whether to go on being told. While this is true the engine makes every move, even those
    /// that it could have ruled out beforehand.
    #[inline]
    fn is_watching(&self) -> bool {
        true
    }

    /// A pass begins, from the start. A*, BFS, DFS and fringe search have only one.
    fn pass(&mut self, _bound: P::Cost) {}

    /// The engine has decided what to do with a node.
    fn node(&mut self, node: &Node<'_, P>);

    /// A*, BFS, DFS or fringe search has put a node in its frontier, in the place of any dearer one
    /// in the same slot. Its `fate` means nothing yet: [`node`](Self::node) follows if it is taken.
    fn opened(&mut self, _node: &Node<'_, P>) {}
}

/// A node, as an [`Observer`] sees it.
#[non_exhaustive]
pub struct Node<'a, P: Problem> {
    /// Its state.
    pub state: &'a P::State,
    /// The move that led here; `None` at the start.
    pub mv: Option<&'a P::Move>,
    /// The cost of the path to here, g.
    pub cost: P::Cost,
    /// The estimate from here, h.
    pub estimate: P::Cost,
    /// What became of it.
    pub fate: Fate,
    /// Where the engine keeps the node, until a later one takes its place. In a depth-first
    /// search, this is its depth.
    pub slot: usize,
    /// The slot of its parent.
    pub parent: Option<usize>,
}

/// What became of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Its moves were listed.
    Expanded,
    /// It exceeded the bound, or lies at the depth limit of IDDFS or DLS.
    CutOff,
    /// Its state was on the path already or had been reached as cheaply, or its moves were pruned.
    Duplicate,
    /// It ends a solution.
    Goal,
}

impl<P: Problem> Observer<P> for () {
    #[inline]
    fn is_watching(&self) -> bool {
        false
    }

    #[inline]
    fn node(&mut self, _: &Node<'_, P>) {}
}

impl<P: Problem, O: Observer<P> + ?Sized> Observer<P> for &mut O {
    #[inline]
    fn is_watching(&self) -> bool {
        O::is_watching(self)
    }

    fn pass(&mut self, bound: P::Cost) {
        O::pass(self, bound);
    }

    #[inline]
    fn node(&mut self, node: &Node<'_, P>) {
        O::node(self, node);
    }

    #[inline]
    fn opened(&mut self, node: &Node<'_, P>) {
        O::opened(self, node);
    }
}
