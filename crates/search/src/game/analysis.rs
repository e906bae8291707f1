//! What a search reports.

use alloc::vec::Vec;

use super::Score;
use super::tree::PassResult;
use crate::{Stats, Stop};

/// What a search has found, after a pass or at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The principal variation: the best play by both sides. However early the search was
    /// stopped, it is empty only if the game is over.
    pub line: Vec<M>,
    /// What the position is worth to the player to move.
    pub score: Score,
    /// The depth of the last finished pass.
    pub depth: u32,
    /// The work done.
    pub stats: Stats,
    /// The limit that ended the search. A search that ends with none has solved the position.
    pub stop: Option<Stop>,
}

impl<M: Copy> Analysis<M> {
    /// The move to play, unless the game is over.
    pub fn best_move(&self) -> Option<M> {
        self.line.first().copied()
    }

    /// Takes in what the threads made of a pass, and says whether its score is certain.
    pub(super) fn update(&mut self, depth: u32, results: Vec<PassResult<M>>) -> Result<bool, Stop> {
        self.stats.passes += 1;
        for result in &results {
            self.stats.counts += result.counts;
        }
        // A thread that another has stopped reports a cancellation, which is not the real cause.
        let stops = results.iter().filter_map(|result| result.outcome.err());
        let stop = stops.min_by_key(|&stop| stop == Stop::Cancelled);
        let furthest = (results.into_iter())
            .min_by_key(|result| (result.outcome.is_err(), result.best.is_none()));
        let (outcome, best) = furthest.map(|result| (result.outcome, result.best)).unzip();
        if let Some(best) = best.flatten() {
            (self.score, self.line) = best;
        }
        let Some(Ok(is_certain)) = outcome else {
            return Err(stop.unwrap_or(Stop::Cancelled));
        };
        (self.depth, self.stats.completed) = (depth, self.stats.counts);
        Ok(is_certain)
    }
}
