//! The incremental board and its tactics, against counting stones and trying every move.

use deepen_gomoku::{Board, Engine, Point, Rule, Stone};
use deepen_search::Limits;
use deepen_search::game::{Game, Moves, Score, zobrist};

const RULES: [Rule; 2] = [Rule::Freestyle, Rule::ExactlyFive];

fn points(board: &Board) -> impl Iterator<Item = Point> + use<> {
    let size = board.size();
    (0..size).flat_map(move |y| (0..size).filter_map(move |x| Point::new(x, y)))
}

fn free(board: &Board) -> Vec<Point> {
    points(board)
        .filter(|&point| board.stone_at(point).is_none())
        .collect()
}

fn makes_five(board: &Board, rule: Rule, point: Point, stone: Stone) -> bool {
    let run = |dx: i8, dy: i8| {
        let at = |n: i8| {
            Point::new(
                point.x().checked_add_signed(n * dx)?,
                point.y().checked_add_signed(n * dy)?,
            )
        };
        (1..)
            .take_while(|&n| at(n).and_then(|other| board.stone_at(other)) == Some(stone))
            .count()
    };
    let mut lengths = [(1, 0), (0, 1), (1, 1), (1, -1)]
        .into_iter()
        .map(|(dx, dy)| run(dx, dy) + 1 + run(-dx, -dy));
    lengths.any(|length| length == 5 || length > 5 && rule == Rule::Freestyle)
}

/// Shows `inspect` every position of a random game, then takes the game back.
fn random_game(size: u8, rule: Rule, seed: u32, mut inspect: impl FnMut(&mut Board)) {
    let mut board = Board::new(size, rule).unwrap();
    let mut earlier = Vec::new();
    while !board.is_over() {
        inspect(&mut board);
        earlier.push((board.key(), board.evaluate()));
        let (free, stone) = (free(&board), board.turn());
        let point = free[zobrist(seed << 9 | free.len() as u32) as usize % free.len()];
        let wins = makes_five(&board, rule, point, stone);
        board.play(point).unwrap();
        assert_eq!(board.winner(), wins.then_some(stone));
    }
    while board.undo().is_some() {
        assert_eq!(earlier.pop(), Some((board.key(), board.evaluate())));
    }
}

#[test]
fn the_evaluation_does_not_depend_on_the_order_of_play_or_on_a_rotation() {
    for (size, rule) in Board::SIZES.flat_map(|size| RULES.map(|rule| (size, rule))) {
        random_game(size, rule, size.into(), |board| {
            let turned = |point: Point| Point::new(size - 1 - point.y(), point.x());
            let stones: Vec<_> = points(board)
                .filter_map(|point| turned(point).zip(board.stone_at(point)))
                .collect();
            assert_eq!(
                Board::with_stones(size, rule, &stones, board.turn())
                    .unwrap()
                    .evaluate(),
                board.evaluate()
            );
        });
    }
}

fn after<T>(board: &mut Board, point: Point, look: impl FnOnce(&mut Board) -> T) -> T {
    board.play(point).unwrap();
    let seen = look(board);
    board.undo();
    seen
}

fn five(board: &Board, rule: Rule, stone: Stone) -> Option<Point> {
    (free(board).into_iter()).find(|&at| makes_five(board, rule, at, stone))
}

/// Whether the player to move has a move after which every reply loses to fours in three plies.
fn wins_in_five(board: &mut Board, rule: Rule) -> bool {
    let loses = |board: &mut Board, reply| {
        after(board, reply, |board| {
            !board.is_over() && wins_by_fours(board, rule, 3)
        })
    };
    free(board).into_iter().any(|fork| {
        after(board, fork, |board| {
            free(board).into_iter().all(|reply| loses(board, reply))
        })
    })
}

/// Whether the player to move wins in `plies` by nothing but fours.
fn wins_by_fours(board: &mut Board, rule: Rule, plies: u32) -> bool {
    let five = |board: &Board, stone| five(board, rule, stone);
    let us = board.turn();
    five(board, us).is_some()
        || plies >= 3
            && free(board).into_iter().any(|four| {
                after(board, four, |board| {
                    five(board, us).is_some_and(|block| {
                        five(board, !us).is_none()
                            && after(board, block, |board| wins_by_fours(board, rule, plies - 2))
                    })
                })
            })
}

#[test]
fn verdicts_are_true_and_moves_left_out_under_a_threat_lose() {
    let (mut wins, mut defences) = (0, 0);
    for (seed, rule) in (0..20).flat_map(|seed| RULES.map(|rule| (seed, rule))) {
        random_game(7, rule, seed, |board| {
            if let Some(plies) = board.verdict().and_then(Score::plies_to_win) {
                wins += 1;
                return assert!(
                    wins_by_fours(board, rule, plies) || plies == 5 && wins_in_five(board, rule)
                );
            }
            let mut moves = Moves::default();
            board.moves(&mut moves);
            let loses_soon = |board: &mut Board, point| {
                after(board, point, |board| wins_by_fours(board, rule, 3))
            };
            let left_out: Vec<_> = free(board)
                .into_iter()
                .filter(|point| moves.iter().all(|mv| mv != point))
                .collect();
            let lost = left_out
                .iter()
                .filter(|&&point| loses_soon(board, point))
                .count();
            assert!(lost == 0 || lost == left_out.len());
            defences += u32::from(lost > 0);
        });
    }
    assert!(
        wins > 5 && defences > 50,
        "{wins} wins and {defences} defences"
    );
}

#[test]
fn a_fork_wins_unless_a_four_can_answer_it() {
    let mut forks = 0;
    for (seed, rule) in (0..300).flat_map(|seed| RULES.map(|rule| (seed, rule))) {
        let stones = (0..8).filter_map(|stone| {
            let [x, y] = [0, 8].map(|axis| 1 + (zobrist(seed << 4 | axis | stone) % 6) as u8);
            Point::new(x, y).zip(Some(if stone < 5 {
                Stone::Black
            } else {
                Stone::White
            }))
        });
        if let Ok(mut board) = Board::with_stones(8, rule, &Vec::from_iter(stones), Stone::Black)
            && board.verdict() == Some(Score::win_in(5))
        {
            assert!(wins_in_five(&mut board, rule));
            forks += 1;
        }
    }
    assert!(forks > 10, "{forks}");
}

#[test]
fn the_engine_finds_every_win_by_continuous_fours_and_carries_it_out() {
    let mut long_wins = 0;
    for (seed, rule) in (0..12).flat_map(|seed| RULES.map(|rule| (seed, rule))) {
        random_game(9, rule, seed, |board| {
            if board
                .verdict()
                .is_some_and(|score| score >= Score::win_in(3))
                || !wins_by_fours(board, rule, 9)
            {
                return;
            }
            let (mut game, mut engine) = (board.clone(), Engine::new());
            while !game.is_over() {
                let analysis = engine.think(&mut game, &Limits::new().max_nodes(20_000));
                assert!(game.turn() != board.turn() || analysis.score.is_win());
                game.play(analysis.best_move().unwrap()).unwrap();
            }
            assert_eq!(game.winner(), Some(board.turn()));
            long_wins += 1;
        });
    }
    assert!(long_wins > 20, "{long_wins}");
}
