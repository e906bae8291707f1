//! Why a search can give no answer.

/// Why a search could give no answer. Reaching a limit is not an error: see
/// [`Status::Stopped`](crate::Status::Stopped).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Error {
    /// A move cost less than zero.
    #[error("a move has a negative cost")]
    NegativeCost,
    /// A cost, an estimate or a bound was NaN.
    #[error("a cost, an estimate or a bound is NaN")]
    NotANumber,
    /// Every solution, if there is one, costs more than the cost type can hold.
    #[error("the cost of a path overflows its type")]
    Overflow,
    /// A function that takes no limits could not store any more states. A
    /// [`Search`](crate::Search) reports that as [`Stop::Memory`](crate::Stop::Memory).
    #[error("there is no room for more states")]
    OutOfMemory,
    /// A bidirectional search was given a predecessor of a state, but no move leads from the one
    /// to the other.
    #[error("a state is not among the successors of its predecessor")]
    NotAPredecessor,
    /// A [`Hierarchy`](crate::Hierarchy) was given a node that its graph does not have.
    #[error("a node is not in the graph")]
    UnknownNode,
    /// A cycle leaves the question without an answer: one of negative cost for
    /// [`bellman_ford`](crate::bellman_ford), or any on the way to a goal for
    /// [`count_paths`](crate::count_paths).
    #[error("a path can go round a cycle without end")]
    Cycle,
}

/// Why a [`Search::fallible`](crate::Search::fallible) could give no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FallibleError<E> {
    /// The successors of a state could not be listed.
    #[error(transparent)]
    Successors(E),
    /// The search itself failed.
    #[error(transparent)]
    Search(#[from] Error),
}
