//! What games of self-play say that the evaluation and the order of moves should be.

use anyhow::Result;
use deepen_search::game::{Moves, Tunable};

use super::fit::{Choices, logistic};
use super::self_play::{SelfPlay, read};

/// A position should be worth what the searches after it found. Each counts this much as the one
/// before it, as in TD(lambda) (Sutton 1988), and the last stands for all that would have followed.
const LAMBDA: f32 = 0.9;
/// Where the chance of winning is below this, the choice of move says little.
const HOPELESS: f32 = 0.02;

/// The choices that some games hold.
#[derive(Default)]
pub(crate) struct Samples {
    /// Between winning and losing, for each quiet position.
    pub(crate) results: Choices,
    /// Among the moves that are not urgent, wherever one of them was best.
    pub(crate) moves: Choices,
}

impl Samples {
    /// Adds the positions of a line of self-play.
    pub(crate) fn add_game<G: SelfPlay + Tunable>(&mut self, line: &str) -> Result<()> {
        let played = read::<G>(line)?;
        let mut wins = Vec::from_iter(
            (played.iter())
                .map(|(_, score)| score.map(|score| logistic(score as f32 / G::SCALE as f32))),
        );
        for ply in (1..wins.len()).rev() {
            if let [Some(win), Some(reply)] = &mut wins[ply - 1..=ply] {
                *win += LAMBDA * (1.0 - *reply - *win);
            }
        }
        let mut game = G::start();
        for ((mv, _), win) in played.into_iter().zip(wins) {
            if let Some(win) = win.filter(|_| !game.is_forced() && game.verdict().is_none()) {
                self.add_result(&game, mv, win);
                if win > HOPELESS {
                    self.add_move(&game, mv);
                }
            }
            game.try_move(mv)?;
        }
        Ok(())
    }

    fn add_result<G: Tunable>(&mut self, game: &G, best: G::Move, win: f32) {
        let (mut noisy, mut terms) = (Moves::default(), Vec::new());
        game.noisy_moves(&mut noisy);
        // The search sees for itself what a noisy move gains.
        if noisy.iter().all(|&mv| mv != best) {
            game.value_terms(|index, times| terms.push((index, times)));
            self.results.push([(terms, win), (Vec::new(), 1.0 - win)]);
        }
    }

    fn add_move<G: Tunable>(&mut self, game: &G, best: G::Move) {
        let mut moves = Moves::default();
        game.moves(&mut moves);
        let ordinary = moves.ordinary().map(|(mv, _)| mv);
        if ordinary.clone().any(|mv| mv == best) {
            self.moves.push(ordinary.map(|mv| {
                let mut terms = Vec::new();
                game.priority_terms(mv, |index, sign| terms.push((index, sign as f32)));
                (terms, f32::from(mv == best))
            }));
        }
    }
}
