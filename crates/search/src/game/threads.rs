//! Starting the threads of a pass. How they divide its work is in [`sharing`](super::sharing).

use alloc::vec::Vec;

use super::Game;
use super::tree::{PassResult, Tree};

/// Runs the trees of a pass, of which the first is the calling thread's.
pub(super) type Runner<G> = fn(Vec<Tree<'_, G>>) -> Vec<PassResult<<G as Game>::Move>>;

pub(super) fn run_in_turn<G: Game>(trees: Vec<Tree<'_, G>>) -> Vec<PassResult<G::Move>> {
    trees.into_iter().map(Tree::run).collect()
}

#[cfg(feature = "std")]
pub(super) fn run_on_threads<G>(mut trees: Vec<Tree<'_, G>>) -> Vec<PassResult<G::Move>>
where
    G: Game<Move: Send + Sync> + Send,
{
    std::thread::scope(|scope| {
        // The pass needs no helper, so it goes on without any that the system refuses.
        let spawn = |tree: _| std::thread::Builder::new().spawn_scoped(scope, || Tree::run(tree));
        let helpers = Vec::from_iter(trees.drain(1..).flat_map(spawn));
        let mut results = run_in_turn(trees);
        for helper in helpers {
            results.push((helper.join()).unwrap_or_else(|cause| std::panic::resume_unwind(cause)));
        }
        results
    })
}

/// A helper thread's copy of the game, which shares no cache line with the next.
#[repr(align(128))]
#[cfg_attr(not(feature = "std"), allow(dead_code))]
pub(super) struct Replica<G>(pub(super) G);
