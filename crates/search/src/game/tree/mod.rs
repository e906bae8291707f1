//! One thread's search: fail-soft negamax with a principal variation search (Marsland and Campbell
//! 1982).
//!
//! The first move of a position is searched with the whole window. Each later one gets a window of
//! no width, which only asks whether it is better, and is searched again if it is.
//!
//! Within the tree, distances to a win count from the root; in the table, from the position itself.

mod expansion;
mod pruning;
mod root;

use alloc::vec::Vec;
use core::mem;

pub(super) use root::{Pass, PassResult, Scope};

use super::history::{History, MoveHash};
use super::node::Node;
use super::table::{Bound, Entry};
use super::{Game, Moves, Score};
use crate::{Counts, Meter, Stop};

/// The depth of the deepest pass. With extensions, a line may be twice as long.
pub(super) const MAX_DEPTH: u32 = 125;
const MAX_PLY: usize = 2 * MAX_DEPTH as usize;

/// What the search keeps for one ply of the line that it is on.
struct Frame<M> {
    moves: Moves<M>,
    /// The best line from here.
    line: Vec<M>,
    /// The move being searched.
    played: MoveHash,
    /// The last two moves that refuted a position at this ply.
    killers: [MoveHash; 2],
    /// The evaluation, if this position's moves may be pruned.
    value: Option<i32>,
}

/// A [`Frame`] for each ply, which a thread keeps from pass to pass.
pub(super) struct Stack<M>(Vec<Frame<M>>);

impl<M> Default for Stack<M> {
    fn default() -> Self {
        let frame = |_| Frame {
            moves: Moves::default(),
            line: Vec::new(),
            played: MoveHash::NONE,
            killers: [MoveHash::NONE; 2],
            value: None,
        };
        Self((0..=MAX_PLY).map(frame).collect())
    }
}

/// One thread's part in one pass.
pub(super) struct Tree<'a, G: Game> {
    game: &'a mut G,
    frames: &'a mut [Frame<G::Move>],
    history: &'a mut History,
    pass: &'a Pass<'a, G::Move>,
    meter: Meter<'a>,
    /// The root's best move so far.
    root_move: Option<G::Move>,
    /// The score of the root's line, which is known before the pass ends.
    root_score: Score,
    counts: Counts,
    /// How often a score was only estimated. A search that adds none to this is certain.
    estimates: u64,
    /// How often a score came from the path and not the position, and the last such score.
    by_history: (u64, Score),
}

impl<'a, G: Game> Tree<'a, G> {
    pub(super) fn new(
        game: &'a mut G,
        stack: &'a mut Stack<G::Move>,
        history: &'a mut History,
        pass: &'a Pass<'a, G::Move>,
    ) -> Self {
        Self {
            game,
            frames: &mut stack.0,
            history,
            pass,
            meter: pass.budget.meter(),
            root_move: pass.previous,
            root_score: Score::DRAW,
            counts: Counts::default(),
            estimates: 0,
            by_history: (0, Score::DRAW),
        }
    }

    fn search(&mut self, mut node: Node) -> Result<Score, Stop> {
        self.meter.tick(1)?;
        self.counts.generated += 1;
        self.frames[node.ply].line.clear();
        self.frames[node.ply].value = None;
        if let Some(score) = self.immediate_score(node) {
            return Ok(score);
        }
        let is_forced = self.game.is_forced();
        node.depth += u32::from(is_forced && node.depth > 0);
        match (node.depth, is_forced) {
            (0, false) => self.quiesce(node),
            (0, true) => Ok(self.expand(node, MoveHash::NONE)?.0),
            _ => self.search_with_table(node, is_forced),
        }
    }

    fn search_with_table(&mut self, mut node: Node, is_forced: bool) -> Result<Score, Stop> {
        if self.pass.sharing.is_finished() {
            return Err(Stop::Cancelled);
        }
        let key = self.game.key();
        let entry = self.pass.entries.get(key);
        if let Some(score) = entry.and_then(|entry| self.stored_score(node, entry)) {
            return Ok(score);
        }
        let first = entry.map_or(MoveHash::NONE, |entry| entry.best);
        if self.pass.scope.is_selective && !is_forced {
            if let Some(score) = self.prune(node, entry)? {
                return Ok(score);
            }
            node.depth -= u32::from(first == MoveHash::NONE && self.is_cheaper_first(node));
        }
        let before = (self.estimates, self.by_history.0);
        let (score, best) = self.expand(node, first)?;
        self.store(node, key, score, best, before);
        Ok(score)
    }

    /// The score, if no move need be looked at.
    fn immediate_score(&mut self, node: Node) -> Option<Score> {
        if let Some(score) = self.game.by_history() {
            self.estimates += 1;
            self.by_history = (self.by_history.0 + 1, node.at_root(score));
            return Some(node.at_root(score));
        }
        // Once a win is known, no line that is already as long can improve on it.
        let (worst, best) = (node.at_root(Score::LOSS), node.at_root(Score::WIN));
        if worst >= node.beta {
            Some(worst)
        } else if best <= node.alpha {
            Some(best)
        } else if let Some(verdict) = self.game.verdict() {
            Some(node.at_root(verdict))
        } else {
            (node.ply == MAX_PLY).then(|| Score::estimate(self.estimate()))
        }
    }

    fn estimate(&mut self) -> i32 {
        self.estimates += 1;
        self.game.evaluate()
    }

    /// Follows noisy moves until the player would rather stop.
    fn quiesce(&mut self, mut node: Node) -> Result<Score, Stop> {
        let value = self.estimate();
        let mut best = Score::estimate(value);
        if best >= node.beta {
            return Ok(best);
        }
        let mut moves = mem::take(&mut self.frames[node.ply].moves);
        moves.clear();
        self.game.noisy_moves(&mut moves);
        while best < node.beta
            && let Some(picked) = moves.pick(|_| 0)
        {
            node.alpha = node.alpha.max(best);
            if let Some(ceiling) = self.futile_score(node, value, picked.mv) {
                best = best.max(ceiling);
                continue;
            }
            self.make(node.ply, picked.mv);
            let reply = self.search(node.child(0));
            self.game.unmake(picked.mv);
            best = best.max(-reply?);
        }
        self.frames[node.ply].moves = moves;
        Ok(best)
    }

    #[inline]
    fn make(&mut self, ply: usize, mv: G::Move) {
        self.frames[ply].played = MoveHash::of(mv);
        self.game.make(mv);
    }

    /// The entry's score, if it answers the node's question. The principal variation is always
    /// searched, so that it comes out whole.
    fn stored_score(&mut self, node: Node, entry: Entry) -> Option<Score> {
        let score = node.at_root(entry.score);
        let (answers, is_proof) = if score >= node.beta {
            (entry.is_lower_bound(), score.is_win())
        } else {
            (entry.is_upper_bound(), score.is_loss())
        };
        let is_certain = entry.is_certain || is_proof;
        let is_usable =
            node.is_scout() && answers && (is_certain || u32::from(entry.depth) >= node.depth);
        self.estimates += u64::from(is_usable && !is_certain);
        self.counts.cache_hits += u64::from(is_usable);
        is_usable.then_some(score)
    }

    fn store(&mut self, node: Node, key: u64, score: Score, best: MoveHash, before: (u64, u64)) {
        let (repetitions, repeated) = self.by_history;
        let bound = if repetitions != before.1 && (score == repeated || score == -repeated) {
            Bound::Unknown
        } else if score >= node.beta {
            Bound::Lower
        } else if score > node.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        };
        let entry = Entry {
            best,
            score: score.delayed(-(node.ply as i32)),
            bound,
            depth: node.depth as u8,
            is_certain: self.estimates == before.0,
        };
        self.pass.entries.insert(key, entry);
    }
}
