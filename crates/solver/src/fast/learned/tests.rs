use deepen_board::{Board, Goal, RandomBoards};
use deepen_search::{Budget, Limits};

use super::estimator::Scorer;
use super::levels::start;
use super::*;

/// A random board and a random goal.
fn puzzle(size: &str, seed: u64) -> [Board; 2] {
    let goal = Goal::BlankLast.board(size.parse().unwrap()).unwrap();
    let mut boards = RandomBoards::uniform(&goal, seed);
    [(); 2].map(|()| boards.next().unwrap())
}

#[test]
fn updated_scores_are_the_sums_of_the_features() {
    for size in ["4x4", "7x5", "6x7", "8x7"] {
        let [board, goal] = puzzle(size, 1);
        let estimator = Estimator::new(&trained_weights(), board.size());
        let scorer = Scorer::new(&estimator, goal.blank());
        let (mut beam, budget) = (
            start(&estimator, goal.blank()),
            Budget::start(&Limits::new()),
        );
        beam.restart(&homes(&WorkingBoard::new(&board, &goal)));
        for _ in 0..25 {
            assert!(beam.advance(40, &mut budget.meter()));
            for (score, homes) in beam.states() {
                assert_eq!(score, scorer.score(&homes));
            }
        }
    }
}

#[test]
fn every_shape_is_solved_in_few_moves() {
    for (size, seed) in ["4x4", "5x4", "4x7", "5x5", "6x5", "6x6", "7x7"]
        .into_iter()
        .zip(1..)
    {
        let [board, goal] = puzzle(size, seed);
        let estimator = Estimator::new(&trained_weights(), board.size());
        let (working, budget) = (
            WorkingBoard::new(&board, &goal),
            Budget::start(&Limits::new()),
        );
        let work_left = |spent| 300_000_u64.saturating_sub(spent);
        let moves = search(
            &estimator,
            &working,
            usize::MAX,
            &work_left,
            &mut budget.meter(),
        )
        .unwrap();
        assert!(board.is_solved_by(&moves, &goal), "{size}");
        assert!(2 * moves.len() <= 3 * working.distance() + 20, "{size}");
    }
}
