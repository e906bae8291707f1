//! Games that an engine plays against itself, one a line.
//!
//! A line lists the moves. One that the search chose is followed by its score, as in `h2e2=35`,
//! and one without a score was chosen at random.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result};
use deepen_search::Limits;
use deepen_search::game::{AlphaBeta, Game, Moves, Score, Table};
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

/// The score that is written for a forced win.
const WIN: i32 = 100_000;
const MAX_PLIES: usize = 200;
/// A search meets many positions that follow a poor move, so the games must have some too.
const RANDOM_SHARE: f64 = 0.02;

/// What self-play needs to know about a game.
pub(crate) trait SelfPlay: Game<Move: Display + FromStr> {
    /// A game ends once a search estimates this lead.
    const DECISIVE: i32;

    /// The position in which every game begins.
    fn start() -> Self;

    /// Random moves from the start.
    fn opening(rng: &mut ChaCha8Rng) -> Vec<Self::Move>;

    /// Plays a move, unless the rules forbid it.
    fn try_move(&mut self, mv: Self::Move) -> Result<()>;
}

/// One of the moves that the game lists.
pub(crate) fn random_move<G: Game>(game: &G, rng: &mut ChaCha8Rng) -> Option<G::Move> {
    let mut moves = Moves::default();
    game.moves(&mut moves);
    moves.iter().copied().choose(rng)
}

/// Plays the game with this seed, at so many nodes a move, and returns its line.
pub(crate) fn play<G: SelfPlay>(seed: u64, nodes: u64) -> String {
    let (mut game, mut tables) = (G::start(), [Table::new(), Table::new()]);
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut opening = G::opening(rng);
    opening.retain(|&mv| game.try_move(mv).is_ok());
    let mut words = Vec::from_iter(opening.iter().map(G::Move::to_string));
    while words.len() < MAX_PLIES && game.by_history().is_none() && game.verdict().is_none() {
        let search = AlphaBeta::new(&mut game).table(&mut tables[words.len() % 2]);
        let analysis = search.limits(Limits::new().max_nodes(nodes)).run();
        let Some(best) = analysis.best_move() else {
            break;
        };
        let sign = if analysis.score > Score::DRAW { 1 } else { -1 };
        let score = analysis.score.as_estimate().unwrap_or(sign * WIN);
        words.push(format!("{best}={score}"));
        game.make(best);
        if score.abs() >= G::DECISIVE {
            break;
        }
        if rng.random_bool(RANDOM_SHARE)
            && game.verdict().is_none()
            && let Some(mv) = random_move(&game, rng)
        {
            words.push(mv.to_string());
            game.make(mv);
        }
    }
    words.join(" ")
}

/// The moves of a line, each with its score if the search chose it.
pub(crate) fn read<G: SelfPlay>(line: &str) -> Result<Vec<(G::Move, Option<i32>)>> {
    let read_word = |word: &str| match word.split_once('=') {
        Some((mv, score)) => Some((mv.parse().ok()?, Some(score.parse().ok()?))),
        None => Some((word.parse().ok()?, None)),
    };
    line.split_whitespace()
        .map(|word| read_word(word).with_context(|| format!("`{word}` is not MOVE or MOVE=SCORE")))
        .collect()
}
