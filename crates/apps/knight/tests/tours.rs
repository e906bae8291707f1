//! Tours are replayed, and counts are compared with a naive enumeration and published figures.

use deepen_knight::{Answer, Board, BoardError, Count, Impossible, Method, Solver, Square, Tour};
use deepen_search::{Cancel, Limits, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn board(width: u32, height: u32) -> Board {
    Board::new(width, height).unwrap()
}

fn boards_up_to(side: u32) -> impl Iterator<Item = Board> {
    (1..=side).flat_map(move |width| (1..=side).map(move |height| board(width, height)))
}

/// Whether there is a tour; one that is returned must replay.
fn has_tour(board: Board, start: Square, closed: bool) -> bool {
    match Solver::new(board)
        .start(start)
        .unwrap()
        .closed(closed)
        .solve()
    {
        Answer::Found(tour) => {
            assert!(
                Tour::new(board, tour.squares()).is_some(),
                "{board} from {start}"
            );
            assert_eq!(tour.squares().next(), Some(start));
            assert!(tour.is_closed() || !closed, "{board} from {start}");
            true
        }
        Answer::Impossible(_) => false,
        Answer::Stopped(stop) => panic!("{board} from {start}: {stop}"),
    }
}

/// Every tour that extends `path`, with no pruning at all.
fn enumerate(board: Board, path: &mut Vec<Square>) -> u64 {
    let mut tours = u64::from(path.len() == board.area());
    for next in board.squares() {
        if path[path.len() - 1].attacks(next) && !path.contains(&next) {
            path.push(next);
            tours += enumerate(board, path);
            path.pop();
        }
    }
    tours
}

fn counted(solver: Solver) -> u64 {
    match solver.count() {
        Count::Exactly(count) => count,
        Count::Impossible(_) => 0,
        Count::AtLeast(_, stop) => panic!("{stop}"),
    }
}

/// Whether an open tour exists, on a board of more than 24 squares.
fn is_possible(board: Board, Square { x, y }: Square) -> bool {
    let allows = |side, line| side > 2 && (side != 4 || line % 3 == 0);
    allows(board.width(), x)
        && allows(board.height(), y)
        && (board.area() * (x + y) as usize).is_multiple_of(2)
}

/// Schwenk's theorem.
fn has_closed_tour(board: Board) -> bool {
    let (m, n) = (
        board.width().min(board.height()),
        board.width().max(board.height()),
    );
    m * n % 2 == 0 && ![1, 2, 4].contains(&m) && !(m == 3 && [4, 6, 8].contains(&n))
}

#[test]
fn small_boards_agree_with_naive_enumeration() {
    for board in boards_up_to(12).filter(|board| board.area() <= 24) {
        let mut total = 0;
        for start in board.squares() {
            let tours = enumerate(board, &mut vec![start]);
            assert_eq!(
                counted(Solver::new(board).start(start).unwrap()),
                tours,
                "{board} from {start}"
            );
            assert_eq!(
                has_tour(board, start, false),
                tours > 0,
                "{board} from {start}"
            );
            total += tours;
        }
        assert_eq!(counted(Solver::new(board)), total, "{board}");
    }
}

#[test]
fn every_start_on_larger_boards_has_a_tour_unless_colours_forbid_it() {
    for board in boards_up_to(14).filter(|board| board.area() > 24) {
        for start in board.squares() {
            assert_eq!(
                has_tour(board, start, false),
                is_possible(board, start),
                "{board} from {start}"
            );
        }
    }
}

#[test]
fn closed_tours_follow_schwenks_theorem() {
    for board in boards_up_to(24).chain([board(100, 100), board(3, 1000), board(1001, 6)]) {
        let start = Square {
            x: board.width() / 2,
            y: board.height() / 3,
        };
        assert_eq!(
            has_tour(board, start, true),
            has_closed_tour(board),
            "{board}"
        );
    }
}

#[test]
fn every_square_board_from_5_to_200_has_a_tour() {
    assert!((5..=200).all(|side| has_tour(board(side, side), Square::default(), false)));
}

#[test]
fn boards_too_large_for_one_search_have_tours_from_anywhere() {
    for width in (3..14).chain([100, 257, 9001, 16_384]) {
        let board = board(width, 65_536 / width + 1);
        let start = Square {
            x: width * 5 / 6,
            y: board.height() / 3,
        };
        assert_eq!(
            has_tour(board, start, false),
            is_possible(board, start),
            "{board}"
        );
    }
}

#[test]
fn counts_match_published_figures() {
    // OEIS A165134, and twice the undirected closed tours of 5x6 and 3x10.
    assert_eq!(counted(Solver::new(board(5, 5))), 1728);
    assert_eq!(counted(Solver::new(board(5, 6)).closed(true)), 2 * 8);
    assert_eq!(counted(Solver::new(board(10, 3)).closed(true)), 2 * 16);
}

#[test]
fn impossible_cases_give_their_reason_without_searching() {
    for (size, start, closed, reason) in [
        ("2x1000", "0,0", false, Impossible::TooNarrow),
        ("4x4", "0,0", false, Impossible::TooSmall),
        ("999x999", "1,0", false, Impossible::WrongColour),
        ("4x1000", "2,7", false, Impossible::InnerLine),
        ("999x999", "0,0", true, Impossible::OddClosed),
        ("1000x4", "0,0", true, Impossible::FourClosed),
        ("8x3", "0,0", true, Impossible::ThreeByEightClosed),
    ] {
        let solver = Solver::new(size.parse().unwrap())
            .start(start.parse().unwrap())
            .unwrap();
        let solver = solver.closed(closed).limits(Limits::new().max_nodes(0));
        assert_eq!(solver.solve(), Answer::Impossible(reason));
    }
}

#[test]
fn a_limit_is_never_taken_for_impossibility() {
    let limited = Solver::new(board(30, 30)).limits(Limits::new().max_nodes(10));
    assert_eq!(limited.solve(), Answer::Stopped(Stop::Nodes));
    assert_eq!(limited.count(), Count::AtLeast(0, Stop::Nodes));
    assert_eq!(limited.closed(true).solve(), Answer::Stopped(Stop::Nodes));
    let cancel = Cancel::new();
    cancel.cancel();
    let cancelled = Solver::new(board(8, 8)).limits(Limits::new().cancel(cancel));
    assert_eq!(cancelled.solve(), Answer::Stopped(Stop::Cancelled));
}

#[test]
fn a_tour_needs_five_bytes_a_square() {
    let within = |bytes| Solver::new(board(200, 200)).limits(Limits::new().max_memory(bytes));
    assert_eq!(within(199_999).solve(), Answer::Stopped(Stop::Memory));
    assert_eq!(within(199_999).count(), Count::AtLeast(0, Stop::Memory));
    let Answer::Found(tour) = within(200_000).solve() else {
        panic!("blocks need no deep stack");
    };
    assert_eq!(
        Tour::new(board(200, 200), tour.squares()).as_ref(),
        Some(&tour)
    );
}

#[test]
fn deepening_finds_the_same_tour_at_a_higher_cost() {
    let solver = Solver::new(board(5, 5));
    let [direct, deepened] =
        [Method::Warnsdorff, Method::WarnsdorffIddfs].map(|method| solver.trial(method));
    assert!(matches!(direct.answer, Answer::Found(_)));
    assert_eq!(direct.answer, deepened.answer);
    assert!(deepened.stats.counts.generated > 100 * direct.stats.counts.generated);
}

#[test]
fn sizes_and_squares_are_read_as_typed() {
    assert_eq!(" 5 X 6 ".parse(), Ok(board(5, 6)));
    assert_eq!("8".parse(), Ok(board(8, 8)));
    assert_eq!("(2, 3)".parse(), Ok(Square { x: 2, y: 3 }));
    for size in ["0x5", "4097x4096", "99999999999x2"] {
        assert_eq!(size.parse::<Board>(), Err(BoardError::Size));
    }
    assert!(
        Solver::new(board(5, 6))
            .start(Square { x: 5, y: 0 })
            .is_err()
    );
}

#[test]
fn a_tour_is_checked_and_shown_as_a_grid() {
    let path = [
        (0, 0),
        (2, 1),
        (0, 2),
        (1, 0),
        (3, 1),
        (1, 2),
        (2, 0),
        (3, 2),
        (1, 1),
        (3, 0),
        (2, 2),
        (0, 1),
    ];
    let mut squares = path.map(|(x, y)| Square { x, y }).to_vec();
    let tour = Tour::new(board(4, 3), squares.clone()).unwrap();
    assert_eq!(tour.to_string(), " 1  4  7 10\n12  9  2  5\n 3  6 11  8");
    assert!(tour.svg().to_string().contains(r#"points="0,0 2,1 0,2 "#));
    squares.swap(3, 4);
    assert_eq!(Tour::new(board(4, 3), squares.clone()), None);
    assert_eq!(Tour::new(board(4, 3), squares[..3].to_vec()), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_size_or_square_that_is_read_prints_as_one(text in "[0-9]{0,11}[ xX×,;(]{0,2}[0-9]{0,11}.?") {
        if let Ok(board) = text.parse::<Board>() {
            prop_assert_eq!(board.to_string().parse(), Ok(board));
        }
        if let Ok(square) = text.parse::<Square>() {
            prop_assert_eq!(square.to_string().parse(), Ok(square));
        }
    }

    #[test]
    fn narrow_boards_have_tours_from_anywhere(short in 3..8u32, long in 9..400u32, upright: bool, x: u32, y: u32) {
        let board = if upright { board(short, long) } else { board(long, short) };
        let start = Square { x: x % board.width(), y: y % board.height() };
        prop_assert_eq!(has_tour(board, start, false), is_possible(board, start));
    }
}
