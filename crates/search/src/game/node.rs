//! What the search asks about one position.

use super::Score;

/// A position to search: how deep, and the scores between which the exact one matters.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) ply: usize,
    pub(super) depth: u32,
    pub(super) alpha: Score,
    pub(super) beta: Score,
    /// Whether the move that led here is expected to be refuted.
    pub(super) expects_cutoff: bool,
}

impl Node {
    pub(super) fn root(depth: u32) -> Self {
        Self {
            ply: 0,
            depth,
            alpha: -Score::INFINITE,
            beta: Score::INFINITE,
            expects_cutoff: false,
        }
    }

    /// The position after a move, searched `plies` less deep.
    #[inline]
    pub(super) fn child(self, plies: u32) -> Self {
        Self {
            ply: self.ply + 1,
            depth: self.depth.saturating_sub(plies),
            alpha: -self.beta,
            beta: -self.alpha,
            expects_cutoff: self.is_scout() && !self.expects_cutoff,
        }
    }

    /// The same position, asked only whether it beats `alpha`, which it is not expected to.
    #[inline]
    pub(super) fn scout(self) -> Self {
        Self {
            beta: self.alpha.next(),
            expects_cutoff: false,
            ..self
        }
    }

    #[inline]
    pub(super) fn is_scout(self) -> bool {
        self.beta == self.alpha.next()
    }

    /// A score of this position, with its distance counted from the root.
    #[inline]
    pub(super) fn at_root(self, score: Score) -> Score {
        score.delayed(self.ply as i32)
    }
}
