//! A pass from the root, in an aspiration window: a narrow range around the expected score, which
//! prunes more, and is widened if the score falls outside it.

use alloc::vec::Vec;

use super::Tree;
use crate::game::history::MoveHash;
use crate::game::node::Node;
use crate::game::sharing::Sharing;
use crate::game::table::Entries;
use crate::game::{Game, Score};
use crate::{Budget, Counts, Stop};

/// Which moves a search looks at.
#[derive(Clone, Copy)]
pub(in crate::game) struct Scope<'a, M> {
    /// The moves that the root may choose from, if not all.
    pub(in crate::game) among: Option<&'a [M]>,
    /// Whether the game may reduce and prune.
    pub(in crate::game) is_selective: bool,
}

/// What all the threads of a pass are given.
pub(in crate::game) struct Pass<'a, M> {
    pub(in crate::game) depth: u32,
    /// The best move of the pass before.
    pub(in crate::game) previous: Option<M>,
    /// The expected score, and by how much it may be wrong.
    pub(in crate::game) aspiration: Option<(i32, i32)>,
    pub(in crate::game) scope: Scope<'a, M>,
    pub(in crate::game) entries: &'a Entries,
    pub(in crate::game) budget: &'a Budget,
    pub(in crate::game) sharing: Sharing,
}

impl<'a, M> Pass<'a, M> {
    /// A pass of no depth, which knows of no earlier one.
    pub(in crate::game) fn new(
        scope: Scope<'a, M>,
        entries: &'a Entries,
        budget: &'a Budget,
        threads: usize,
    ) -> Self {
        Self {
            depth: 0,
            previous: None,
            aspiration: None,
            scope,
            entries,
            budget,
            sharing: Sharing::new(threads),
        }
    }
}

/// What one thread made of a pass.
pub(in crate::game) struct PassResult<M> {
    /// Whether the score is certain, or else why the pass was not finished.
    pub(in crate::game) outcome: Result<bool, Stop>,
    /// The score and its line. An unfinished pass has them if it bettered the last one's move.
    pub(in crate::game) best: Option<(Score, Vec<M>)>,
    pub(in crate::game) counts: Counts,
}

impl<G: Game> Tree<'_, G> {
    /// A score and a move with no search at all; no move if the game is over.
    pub(in crate::game) fn static_choice(mut self) -> (Score, Option<G::Move>) {
        let verdict = self.game.verdict();
        if let Some(result @ (Score::WIN | Score::DRAW | Score::LOSS)) = verdict {
            return (result, None);
        }
        let entry = self.pass.entries.get(self.game.key());
        let known = entry.map_or(MoveHash::NONE, |entry| entry.best);
        match self.list_moves(0, known).pick(|_| 0) {
            Some(picked) => (Score::estimate(self.game.evaluate()), Some(picked.mv)),
            None => (verdict.unwrap_or_else(|| self.game.without_moves()), None),
        }
    }

    /// Searches until the pass is finished, by this thread or another, or a limit is reached.
    pub(in crate::game) fn run(mut self) -> PassResult<G::Move> {
        let may_prune = self.pass.scope.is_selective && !self.game.is_forced();
        self.frames[0].value = may_prune.then(|| self.game.evaluate());
        let mut best = None;
        let outcome = self.search_in_window(&mut best);
        self.pass.sharing.finish();
        PassResult {
            outcome,
            best,
            counts: self.counts,
        }
    }

    /// Searches the root until its score lies inside the window, and says whether it is certain.
    fn search_in_window(&mut self, best: &mut Option<(Score, Vec<G::Move>)>) -> Result<bool, Stop> {
        let (mut root, mut width) = (Node::root(self.pass.depth), 0);
        if let Some((expected, error)) = self.pass.aspiration {
            let expected = Score::estimate(expected);
            (root.alpha, root.beta) = (-above(-expected, error), above(expected, error));
            width = error;
        }
        loop {
            let estimates = self.estimates;
            self.frames[0].line.clear();
            let result = self.expand(root, MoveHash::NONE);
            let (line, score) = (&self.frames[0].line, self.root_score);
            // A move that wins, or overtakes the last choice, counts even in an unfinished pass.
            if let Some(&mv) = line.first()
                && (result.is_ok()
                    || score.is_win()
                    || Some(mv) != self.root_move && !score.is_loss())
            {
                (*best, self.root_move) = (Some((score, line.clone())), Some(mv));
            }
            width = width.saturating_mul(2);
            match result?.0 {
                score if score <= root.alpha => root.alpha = -above(-score, width),
                score if score >= root.beta => root.beta = above(score, width),
                _ => return Ok(self.estimates == estimates),
            }
        }
    }
}

/// The upper edge of a window that reaches `width` beyond a score. It has none near a win or a loss.
fn above(score: Score, width: i32) -> Score {
    let edge = score.as_estimate().map(|value| value.saturating_add(width));
    let edge = edge.filter(|&edge| edge < Score::MAX_ESTIMATE);
    edge.map_or(Score::INFINITE, Score::estimate)
}
