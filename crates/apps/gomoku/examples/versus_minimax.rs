//! The engine against plain minimax with the same evaluation and moves, at equal time.
//!
//! `cargo run --release -p deepen-gomoku --example versus_minimax -- [OPENINGS] [MILLISECONDS]`

use std::error::Error;
use std::time::{Duration, Instant};

use deepen_gomoku::{Board, Engine, Point, Rule, Stone};
use deepen_search::Limits;
use deepen_search::game::{Game, Moves, zobrist};

const WIN: i32 = 1_000_000;

/// The value of the position and its best move, or nothing once the deadline has passed.
fn minimax(board: &mut Board, depth: i32, deadline: Instant) -> Option<(i32, Option<Point>)> {
    if board.is_over() {
        return Some((board.winner().map_or(0, |_| -WIN - depth), None));
    } else if depth == 0 {
        return Some((board.evaluate(), None));
    } else if Instant::now() > deadline {
        return None;
    }
    let (mut moves, mut best) = (Moves::default(), (i32::MIN, None));
    board.moves(&mut moves);
    for &point in moves.iter() {
        board.make(point);
        let reply = minimax(board, depth - 1, deadline);
        board.unmake(point);
        if -reply?.0 > best.0 {
            best = (-reply?.0, Some(point));
        }
    }
    Some(best)
}

/// The move of the deepest minimax that fits in the time.
fn plain_move(board: &mut Board, time: Duration) -> Option<Point> {
    let deadline = Instant::now() + time;
    (1..40)
        .map_while(|depth| minimax(board, depth, deadline))
        .last()?
        .1
}

/// Four stones scattered near the centre.
fn opening(seed: u32) -> Result<Board, deepen_gomoku::Error> {
    let mut board = Board::new(15, Rule::Freestyle)?;
    let coordinate = |draw| 4 + (zobrist(seed << 8 | draw) % 7) as u8;
    let points =
        (0..100).filter_map(|draw| Point::new(coordinate(2 * draw), coordinate(2 * draw + 1)));
    points.filter(|&point| board.play(point).is_ok()).nth(3);
    Ok(board)
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default| {
        std::env::args()
            .nth(index)
            .map_or(Ok(default), |text| text.parse::<u32>())
    };
    let (openings, time) = (
        argument(1, 50)?,
        Duration::from_millis(argument(2, 20)?.into()),
    );
    let mut winners = Vec::new();
    for (seed, side) in (0..openings).flat_map(|seed| [(seed, Stone::Black), (seed, Stone::White)])
    {
        let (mut board, mut engine) = (opening(seed)?, Engine::new());
        while !board.is_over() {
            let point = if board.turn() == side {
                engine
                    .think(&mut board, &Limits::new().timeout(time))
                    .best_move()
            } else {
                plain_move(&mut board, time)
            };
            board.play(point.ok_or("no move in the time")?)?;
        }
        winners.push(board.winner().map(|winner| winner == side));
    }
    let [won, lost, drawn] = [Some(true), Some(false), None]
        .map(|result| winners.iter().filter(|&&w| w == result).count());
    println!("The engine won {won}, lost {lost} and drew {drawn}.");
    Ok(())
}
