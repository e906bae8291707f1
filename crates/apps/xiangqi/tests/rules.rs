//! The rules, against published counts and a slow, plain statement of them.

use deepen_search::Limits;
use deepen_search::game::{AlphaBeta, Game, Score, zobrist};
use deepen_xiangqi::{Ending, Kind, Move, Piece, Position, Side, Square};

fn played(fen: &str, moves: &str) -> Position {
    let mut position: Position = fen.parse().unwrap();
    moves
        .split_whitespace()
        .for_each(|mv| position.play(mv.parse().unwrap()).unwrap());
    position
}

#[test]
fn perft_matches_the_chess_programming_wiki() {
    let mut start = Position::default();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|depth| start.perft(depth)),
        [1, 44, 1920, 79_666, 3_290_240]
    );
}

fn squares() -> impl Iterator<Item = Square> {
    (0..90).filter_map(|index| Square::new(index % 9, index / 9))
}

/// Whether the piece on `from` can go to `to`, whatever becomes of its general.
fn reaches(board: &impl Fn(Square) -> Option<Piece>, from: Square, to: Square) -> bool {
    let Some(Piece { side, kind }) = board(from) else {
        return false;
    };
    let (x, y) = (to.file() - from.file(), to.rank() - from.rank());
    let is_free =
        |dx, dy| board(Square::new(from.file() + dx, from.rank() + dy).unwrap()).is_none();
    let between = || {
        (1..x.abs() + y.abs())
            .filter(|n| !is_free(n * x.signum(), n * y.signum()))
            .count()
    };
    let rank = |square: Square| {
        if side == Side::Red {
            square.rank()
        } else {
            9 - square.rank()
        }
    };
    let in_palace = rank(to) < 3 && (3..6).contains(&to.file());
    let (is_straight, steps) = (x * y == 0, x.abs() + y.abs());
    board(to).is_none_or(|piece| piece.side != side)
        && match kind {
            Kind::General if board(to).is_some_and(|piece| piece.kind == kind) => {
                x == 0 && between() == 0
            }
            Kind::General => in_palace && steps == 1,
            Kind::Advisor => in_palace && (x * y).abs() == 1,
            Kind::Elephant => rank(to) < 5 && x.abs() == 2 && y.abs() == 2 && is_free(x / 2, y / 2),
            Kind::Horse => (x * y).abs() == 2 && is_free(x / 2, y / 2),
            Kind::Chariot => is_straight && between() == 0,
            Kind::Cannon => is_straight && between() == usize::from(board(to).is_some()),
            Kind::Soldier => steps == 1 && (rank(to) > rank(from) || y == 0 && rank(from) >= 5),
        }
}

fn is_legal(position: &Position, Move { from, to }: Move) -> bool {
    let side = position.turn();
    let before = |at| position.piece_at(at);
    let after = |at| {
        if at == to {
            before(from)
        } else {
            before(at).filter(|_| at != from)
        }
    };
    before(from).is_some_and(|piece| piece.side == side) && reaches(&before, from, to) && {
        let general = squares()
            .find(|&at| {
                after(at)
                    == Some(Piece {
                        side,
                        kind: Kind::General,
                    })
            })
            .unwrap();
        !squares().any(|at| reaches(&after, at, general))
    }
}

#[test]
fn random_games_obey_the_plain_rules_and_undo_cleanly() {
    for game in 0..30 {
        let mut position = Position::default();
        for ply in 0..200 {
            let mut moves = position.legal_moves();
            moves.sort_by_key(|mv| [mv.from, mv.to].map(|at| (at.rank(), at.file())));
            let every = squares().flat_map(|from| squares().map(move |to| Move { from, to }));
            assert_eq!(
                moves,
                every
                    .filter(|&mv| is_legal(&position, mv))
                    .collect::<Vec<_>>(),
                "{position}"
            );
            let fresh: Position = position.to_string().parse().unwrap();
            assert_eq!(
                (fresh.key(), fresh.evaluate(), fresh.in_check()),
                (position.key(), position.evaluate(), position.in_check())
            );
            let Some(&mv) = moves.get(zobrist(game << 8 | ply) as usize % moves.len().max(1))
            else {
                break;
            };
            position.play(mv).unwrap();
        }
        while position.undo().is_some() {}
        assert_eq!(position.to_string(), Position::default().to_string());
    }
}

#[test]
fn both_sets_of_letters_are_read() {
    let position = played(
        "rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR r",
        "H2-E2",
    );
    assert_eq!(
        position.to_string(),
        "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C2C4/9/RNBAKABNR b - - 1 1"
    );
}

#[test]
fn a_bad_fen_names_its_fault() {
    for (fen, cause) in [
        ("4k4/9/3K5", "10 ranks"),
        ("4k4/9/9/9/9/9/9/9/8/3K5", "rank 1"),
        ("4k4/9/9/9/9/9/9/9/9R/3K5", "rank 1"),
        ("4k4/9/9/9/9/9/9/9/Q8/3K5", "`Q`"),
        ("4k4/9/9/9/9/9/9/9/9/9", "Red needs one general"),
        ("k8/9/9/9/9/9/9/9/9/3K5", "Black needs one general"),
        ("4k4/9/9/9/9/9/9/9/9/4K4", "in check"),
        ("4k4/9/9/9/9/9/9/9/9/3K5 x", "side to move"),
        ("4k4/9/9/9/9/9/9/9/9/3K5 w - - x", "counter"),
    ] {
        let message = fen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

const LONE_CHARIOT: &str = "4k4/R8/9/9/9/9/9/9/9/3K5 w";

#[test]
fn every_ending_is_recognised() {
    let checks = "a8a9 e9e8 a9a8 e8e9 ";
    let shuffle = "a8a7 e9e8 a7a6 e8e9 a6a7 e9e8 a7a6 e8e9 a6a7";
    for (fen, moves, ending) in [
        (
            "4k4/R8/1R7/9/9/9/9/9/9/3K5 w",
            "b7b9",
            Some(Ending::Checkmated(Side::Black)),
        ),
        (
            "3k5/R8/9/9/9/9/9/9/9/4K4 b",
            "",
            Some(Ending::Stalemated(Side::Black)),
        ),
        (LONE_CHARIOT, checks, None),
        (
            LONE_CHARIOT,
            &checks.repeat(2),
            Some(Ending::PerpetualCheck(Side::Red)),
        ),
        (
            LONE_CHARIOT,
            &(checks.repeat(2) + "a8a9"),
            Some(Ending::PerpetualCheck(Side::Red)),
        ),
        (LONE_CHARIOT, shuffle, Some(Ending::Repetition)),
        (
            "4k4/R8/9/9/9/9/9/9/9/3K5 w - - 119 80",
            "a8a7",
            Some(Ending::SixtyMoves),
        ),
    ] {
        assert_eq!(played(fen, moves).ending(), ending, "{fen} {moves}");
    }
}

#[test]
fn the_search_wins_by_stalemate() {
    let mut position = played("3k5/9/2P6/9/9/9/9/9/9/4K4 w", "");
    let analysis = AlphaBeta::new(&mut position).run();
    assert_eq!((analysis.score, analysis.stop), (Score::win_in(1), None));
    position.play(analysis.line[0]).unwrap();
    assert_eq!(position.ending(), Some(Ending::Stalemated(Side::Black)));
}

#[test]
fn a_losing_side_does_not_hope_to_draw_by_perpetual_check() {
    let mut position = played("4k4/R8/9/9/9/9/7rr/9/9/3K5 w", "a8a9 e9e8 a9a8 e8e9");
    let analysis = AlphaBeta::new(&mut position)
        .limits(Limits::new().max_nodes(50_000))
        .run();
    assert!(analysis.score < Score::estimate(-500), "{}", analysis.score);
}
