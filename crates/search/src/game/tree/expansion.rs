//! The loop over the moves of one position.

use alloc::collections::VecDeque;
use core::mem;

use super::Tree;
use crate::Stop;
use crate::game::history::{Context, MoveHash};
use crate::game::node::Node;
use crate::game::ordering::Picked;
use crate::game::{Game, Moves, Score};

/// What the latest killer move of a ply, and the one before it, add to their priorities.
const KILLER_BONUSES: [i32; 2] = [150, 100];

impl<G: Game> Tree<'_, G> {
    /// Searches the moves in order. Returns the best score, and its move if that beat `alpha`.
    pub(super) fn expand(
        &mut self,
        mut node: Node,
        first: MoveHash,
    ) -> Result<(Score, MoveHash), Stop> {
        self.counts.expanded += 1;
        let mut moves = self.list_moves(node.ply, first);
        let (mut best, mut best_move) = (-Score::INFINITE, MoveHash::NONE);
        let sharing = &self.pass.sharing;
        let shared_key = sharing.shares(node.depth).then(|| self.game.key());
        // The moves that another thread was searching when their turn came.
        let mut deferred = VecDeque::new();
        loop {
            let fresh = self.next_move(node, &mut moves, &mut best);
            let Some((picked, reduction)) = fresh.or_else(|| deferred.pop_front()) else {
                break;
            };
            let claim = (shared_key.filter(|_| picked.rank > 0))
                .map(|key| sharing.claim(key, MoveHash::of(picked.mv)));
            if fresh.is_some() && matches!(claim, Some(None)) {
                deferred.push_back((picked, reduction));
                continue;
            }
            self.make(node.ply, picked.mv);
            let score = self.after_move(node, picked.rank == 0, reduction);
            self.game.unmake(picked.mv);
            best = best.max(score?);
            if best > node.alpha {
                (node.alpha, best_move) = (best, MoveHash::of(picked.mv));
                self.extend_line(node.ply, picked.mv, best);
            }
            if best >= node.beta {
                self.record_cutoff(node, &moves, picked);
                break;
            }
        }
        self.frames[node.ply].moves = moves;
        if best == -Score::INFINITE {
            best = node.at_root(self.game.without_moves());
        }
        Ok((best, best_move))
    }

    pub(super) fn list_moves(&mut self, ply: usize, first: MoveHash) -> Moves<G::Move> {
        let mut moves = mem::take(&mut self.frames[ply].moves);
        moves.clear();
        self.game.moves(&mut moves);
        if let (0, Some(among)) = (ply, self.pass.scope.among) {
            moves.retain(|mv| among.contains(mv));
        }
        if let (0, Some(best)) = (ply, self.root_move) {
            moves.promote(|&mv| mv == best);
        } else if first != MoveHash::NONE {
            moves.promote(|mv| MoveHash::of(mv) == first);
        }
        moves
    }

    /// The next move that is worth a search, and by how many plies to reduce it. A move that is
    /// passed over may raise `best`, so that it stays an upper bound.
    #[inline]
    fn next_move(
        &mut self,
        node: Node,
        moves: &mut Moves<G::Move>,
        best: &mut Score,
    ) -> Option<(Picked<G::Move>, u32)> {
        loop {
            let picked = moves.pick(self.bonuses(node.ply))?;
            let Some(value) = self.frames[node.ply].value.filter(|_| picked.rank > 0) else {
                return Some((picked, 0));
            };
            let reduction = self.reduction(node, picked);
            if node.ply > 0 && !best.is_loss() {
                if reduction >= node.depth {
                    self.estimates += 1;
                    moves.skip_rest();
                    return None;
                }
                let depth = node.depth - reduction;
                if let Some(ceiling) = self.futile_score(Node { depth, ..node }, value, picked.mv) {
                    *best = ceiling.max(*best);
                    continue;
                }
            }
            return Some((picked, node.adjusted(reduction)));
        }
    }

    /// The score of the move just made, from as cheap a search as settles it.
    fn after_move(&mut self, node: Node, is_first: bool, reduction: u32) -> Result<Score, Stop> {
        if is_first {
            return Ok(-self.search(node.child(1))?);
        }
        if reduction > 0 {
            let score = -self.search(node.scout().child(reduction + 1))?;
            if score <= node.alpha {
                return Ok(score);
            }
        }
        let score = -self.search(node.scout().child(1))?;
        if node.alpha < score && score < node.beta {
            Ok(-self.search(node.child(1))?)
        } else {
            Ok(score)
        }
    }

    #[inline]
    fn context(&self, ply: usize) -> Context {
        let played = |back| self.earlier(ply, back).map(|frame| frame.played);
        Context::new(
            ply,
            played(1).unwrap_or_default(),
            played(2).unwrap_or_default(),
        )
    }

    /// What the killer and history records add to the priority of a move at this ply.
    #[inline]
    fn bonuses(&self, ply: usize) -> impl Fn(G::Move) -> i32 {
        let (context, [latest, older]) = (self.context(ply), self.frames[ply].killers);
        move |mv| {
            let mv = MoveHash::of(mv);
            self.history.bonus(context, mv)
                + i32::from(mv == latest) * KILLER_BONUSES[0]
                + i32::from(mv == older) * KILLER_BONUSES[1]
        }
    }

    /// Records that a move refuted its position, and that the earlier ones did not.
    fn record_cutoff(&mut self, node: Node, moves: &Moves<G::Move>, picked: Picked<G::Move>) {
        if picked.is_urgent() || node.depth == 0 {
            return;
        }
        let (context, refutation) = (self.context(node.ply), MoveHash::of(picked.mv));
        let killers = &mut self.frames[node.ply].killers;
        if killers[0] != refutation {
            *killers = [refutation, killers[0]];
        }
        self.history.update(context, refutation, node.depth, true);
        for mv in moves.ordinary_before(picked.rank).map(MoveHash::of) {
            self.history.update(context, mv, node.depth, false);
        }
    }

    fn extend_line(&mut self, ply: usize, mv: G::Move, score: Score) {
        if let [here, next, ..] = &mut self.frames[ply..] {
            here.line.clear();
            here.line.push(mv);
            here.line.extend_from_slice(&next.line);
        }
        if ply == 0 {
            self.root_score = score;
        }
    }
}
