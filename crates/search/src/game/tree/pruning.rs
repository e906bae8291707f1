//! What a selective search leaves out. Each rule does nothing unless the game has asked for it.

use super::{Frame, Tree};
use crate::Stop;
use crate::game::history::MoveHash;
use crate::game::node::Node;
use crate::game::ordering::Picked;
use crate::game::table::Entry;
use crate::game::{Game, Score};

impl<G: Game> Tree<'_, G> {
    /// Notes the evaluation, and gives a likely score if the game's margin or a pass shows that the
    /// position is good enough.
    pub(super) fn prune(
        &mut self,
        node: Node,
        entry: Option<Entry>,
    ) -> Result<Option<Score>, Stop> {
        let value = self.game.evaluate();
        self.frames[node.ply].value = Some(value);
        let Some(beta) = node.beta.as_estimate().filter(|_| node.is_scout()) else {
            return Ok(None);
        };
        let value = entry
            .and_then(|entry| corrected(value, entry))
            .unwrap_or(value);
        if value < beta {
            return Ok(None);
        }
        if let Some(margin) = self.game.margin(node.depth) {
            let margin = margin - i32::from(self.is_improving(node.ply)) * (margin / 4);
            let floor = value.saturating_sub(margin);
            if floor >= beta {
                self.estimates += 1;
                return Ok(Some(Score::estimate(floor)));
            }
        }
        let first = entry.map_or(MoveHash::NONE, |entry| entry.best);
        Ok(self.holds_after_pass(node, first)?.then_some(node.beta))
    }

    /// Whether the position still reaches `beta` if the other player moves twice.
    fn holds_after_pass(&mut self, node: Node, first: MoveHash) -> Result<bool, Stop> {
        if node.depth < 2 || !self.game.pass() {
            return Ok(false);
        }
        self.frames[node.ply].played = MoveHash::NONE;
        let reply = node.child(4 + node.depth / 3);
        let score = self.search(reply);
        self.game.unpass();
        self.estimates += 1;
        // A shallow search of the real moves catches positions where having to move is what loses.
        let depth = reply.depth;
        Ok(-score? >= node.beta
            && (depth == 0 || self.expand(Node { depth, ..node }, first)?.0 >= node.beta))
    }

    /// Whether a position with no known best move should get a ply less, to find one cheaply.
    pub(super) fn is_cheaper_first(&self, node: Node) -> bool {
        node.depth >= 4
            && (node.expects_cutoff || !node.is_scout())
            && self.game.reduction(node.depth, node.depth) > 0
    }

    /// By how many plies the game would shorten the search of a move that is not the first.
    #[inline]
    pub(super) fn reduction(&self, node: Node, picked: Picked<G::Move>) -> u32 {
        if picked.is_urgent() {
            return 0;
        }
        let mut tried = picked.rank as u32;
        if node.is_scout() && !self.is_improving(node.ply) {
            tried += tried / 2;
        }
        let extra = self.game.extra_reduction(node.depth, picked.priority);
        self.game
            .reduction(node.depth, tried)
            .saturating_add_signed(extra)
    }

    /// The most that a move can be expected to score, if that does not beat `alpha`.
    #[inline]
    pub(super) fn futile_score(&mut self, node: Node, value: i32, mv: G::Move) -> Option<Score> {
        let alpha = node.alpha.as_estimate()?;
        if value >= alpha || !self.pass.scope.is_selective {
            return None;
        }
        let ceiling = value.saturating_add(self.game.gain(mv, node.depth)?);
        self.estimates += u64::from(ceiling <= alpha);
        (ceiling <= alpha).then(|| Score::estimate(ceiling))
    }

    /// Whether the player stands better than at its last turn, or may do.
    #[inline]
    fn is_improving(&self, ply: usize) -> bool {
        self.frames[ply].value > self.earlier(ply, 2).and_then(|frame| frame.value)
    }

    /// The frame of the position that lies `back` plies before the one at `ply`.
    #[inline]
    pub(super) fn earlier(&self, ply: usize, back: usize) -> Option<&Frame<G::Move>> {
        self.frames.get(ply.wrapping_sub(back))
    }
}

/// The score of an earlier search, if it shows the evaluation to be too high or too low.
fn corrected(value: i32, entry: Entry) -> Option<i32> {
    entry.score.as_estimate().filter(|&score| {
        if score > value {
            entry.is_lower_bound()
        } else {
            entry.is_upper_bound()
        }
    })
}

impl Node {
    /// The reduction to use for one that the game gave: less on the principal variation, more where
    /// an earlier move should already have refuted the position, and never the whole depth.
    #[inline]
    pub(super) fn adjusted(self, reduction: u32) -> u32 {
        let reduction = reduction.min(self.depth);
        let more = u32::from(reduction > 0 && self.expects_cutoff);
        let less = u32::from(!self.is_scout());
        (reduction + more)
            .saturating_sub(less)
            .min(self.depth.saturating_sub(2))
    }
}
