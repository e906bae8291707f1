//! How self-play begins and ends in each game.

use anyhow::Result;
use deepen_gomoku::{Board, Point, Rule};
use deepen_search::game::Game;
use deepen_xiangqi::{Move, Position};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::self_play::{SelfPlay, random_move};

impl SelfPlay for Position {
    const DECISIVE: i32 = 1200;

    fn start() -> Self {
        Self::default()
    }

    fn opening(rng: &mut ChaCha8Rng) -> Vec<Move> {
        let mut position = Self::start();
        (0..rng.random_range(2..=7))
            .map_while(|_| random_move(&position, rng).inspect(|&mv| position.make(mv)))
            .collect()
    }

    fn try_move(&mut self, mv: Move) -> Result<()> {
        Ok(self.play(mv)?)
    }
}

impl SelfPlay for Board {
    /// The evaluation has much to learn from the last moves before a five.
    const DECISIVE: i32 = i32::MAX;

    fn start() -> Self {
        Self::new(20, Rule::Freestyle).expect("the size is allowed")
    }

    /// A few stones in a square of six points a side, which may touch the edge.
    fn opening(rng: &mut ChaCha8Rng) -> Vec<Point> {
        let [left, top] = [(); 2].map(|()| rng.random_range(0..15));
        (0..rng.random_range(3..=7))
            .filter_map(|_| Point::new(left + rng.random_range(0..6), top + rng.random_range(0..6)))
            .collect()
    }

    fn try_move(&mut self, point: Point) -> Result<()> {
        Ok(self.play(point)?)
    }
}

#[cfg(test)]
mod tests {
    use deepen_search::game::{Moves, Tunable};

    use super::super::self_play::{play, read};
    use super::*;

    /// The tuner fits the terms, and the search uses sums that are kept up to date move by move.
    fn check_terms<G: SelfPlay + Tunable>() {
        let tables = G::TABLES.iter().flat_map(|table| table.indices());
        assert!(tables.eq(0..G::WEIGHTS.len()));
        for seed in 0..4 {
            let (mut game, played) = (G::start(), read::<G>(&play::<G>(seed, 100)).unwrap());
            assert!(played.len() > 5);
            for (mv, _) in played {
                let mut value = 0.0;
                game.value_terms(|index, times| value += times * f32::from(G::WEIGHTS[index]));
                assert!((value - game.evaluate() as f32).abs() < 2.0);
                assert!(game.is_forced() || priority_offsets(&game).is_sorted_by(|a, b| a == b));
                game.try_move(mv).unwrap();
            }
        }
    }

    /// For each move that is not urgent, its priority less the sum of its terms.
    fn priority_offsets<G: Tunable>(game: &G) -> Vec<i32> {
        let mut moves = Moves::default();
        game.moves(&mut moves);
        let offset = |(mv, mut priority)| {
            game.priority_terms(mv, |index, sign| {
                priority -= sign * i32::from(G::WEIGHTS[index])
            });
            priority
        };
        moves.ordinary().map(offset).collect()
    }

    #[test]
    fn the_terms_add_up_to_the_evaluation_and_the_priorities() {
        check_terms::<Board>();
        check_terms::<Position>();
    }
}
