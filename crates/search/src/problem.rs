//! The space to search.

use crate::Cost;

/// Reads from a move the state that it leads to.
pub(crate) type Target<M, S> = fn(&M) -> &S;

/// A state space: which moves a state has, what they do and cost, and where to stop.
///
/// The depth-first engines keep one state and change it in place, so a state may be large. The
/// start is not part of the problem; it is given to the [`Search`](crate::Search).
///
/// This problem measures four litres with a jug of three litres and a jug of five:
///
/// ```
/// use deepen_search::{Problem, Search};
///
/// const SIZES: [u8; 2] = [3, 5];
///
/// #[derive(Clone, Copy)]
/// enum Step {
///     Fill(usize),
///     Empty(usize),
///     PourFrom(usize),
/// }
///
/// struct Jugs;
///
/// impl Problem for Jugs {
///     type State = [u8; 2]; // the litres in each jug
///     type Move = Step;
///     type Cost = u32;
///     type Undo = [u8; 2]; // the litres before the move
///
///     fn moves(&self, _: &[u8; 2], _: Option<&Step>) -> impl Iterator<Item = Step> {
///         (0..2).flat_map(|jug| [Step::Fill(jug), Step::Empty(jug), Step::PourFrom(jug)])
///     }
///     fn make(&self, litres: &mut [u8; 2], &step: &Step) -> [u8; 2] {
///         let before = *litres;
///         match step {
///             Step::Fill(jug) => litres[jug] = SIZES[jug],
///             Step::Empty(jug) => litres[jug] = 0,
///             Step::PourFrom(jug) => {
///                 let poured = litres[jug].min(SIZES[1 - jug] - litres[1 - jug]);
///                 litres[jug] -= poured;
///                 litres[1 - jug] += poured;
///             }
///         }
///         before
///     }
///     fn unmake(&self, litres: &mut [u8; 2], _: &Step, before: [u8; 2]) {
///         *litres = before;
///     }
///     fn is_goal(&self, litres: &[u8; 2]) -> bool {
///         litres.contains(&4)
///     }
/// }
///
/// let outcome = Search::graph(&Jugs, [0, 0]).iddfs()?;
/// assert_eq!(outcome.solution.unwrap().moves.len(), 6);
/// # Ok::<(), deepen_search::Error>(())
/// ```
pub trait Problem {
    /// A position in the space.
    type State: Clone;
    /// A step from one state to another. Solutions are lists of these.
    type Move: Clone;
    /// What moves cost: an integer, a float or any other [`Cost`].
    type Cost: Cost;
    /// Whatever [`unmake`](Self::unmake) needs beside the move; often `()`.
    type Undo;

    /// Whether an [`Undo`](Self::Undo) is a copy of the whole state. If so, the engine takes back
    /// a run of moves by unmaking only the first.
    const UNDO_IS_SNAPSHOT: bool = false;

    /// How to read from a move the state that it leads to, if moves hold that, as an arc holds its
    /// end: `Some(|arc| &arc.to)`. The engines can then judge a state without making the move.
    const TARGET: Option<Target<Self::Move, Self::State>> = None;

    /// The moves from `state`, in the order in which to try them.
    ///
    /// `last` is the move that led here, so that its reverse can be left out. Leaving out other
    /// moves on account of `last` is sound only in a [`Search::tree`](crate::Search::tree), and
    /// only with the depth-first engines. A* and fringe search may also do without any move that
    /// follows `last` on no cheapest path.
    fn moves(
        &self,
        state: &Self::State,
        last: Option<&Self::Move>,
    ) -> impl Iterator<Item = Self::Move>;

    /// Plays `mv` on `state`.
    fn make(&self, state: &mut Self::State, mv: &Self::Move) -> Self::Undo;

    /// Takes back `mv`, the last move made on `state`.
    fn unmake(&self, state: &mut Self::State, mv: &Self::Move, undo: Self::Undo);

    /// Whether `state` is a goal. A solution ends at the first goal on its way.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// What `mv` costs from `state`, before it is made: one, unless overridden. A move that
    /// costs [`Cost::INFINITY`] is never made.
    #[inline]
    fn cost(&self, _state: &Self::State, _mv: &Self::Move) -> Self::Cost {
        Self::Cost::ONE
    }

    /// The number of `state`, if the states are numbered densely from zero, as the cells of a grid
    /// or the nodes of a graph are. A*, fringe search and BFS then use an array in place of a hash
    /// table. Either every state has a number of its own, or none has.
    #[inline]
    fn index(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// The bytes that a clone of `state` owns on the heap, so that memory limits can count them.
    /// If this is zero, a search that hashes states estimates it from what their `Hash` reads.
    #[inline]
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}
