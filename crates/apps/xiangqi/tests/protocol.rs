//! Conversations in UCI and UCCI.

use std::io::{BufRead, BufReader, Write, pipe};
use std::thread;

use deepen_search::Limits;
use deepen_search::game::AlphaBeta;
use deepen_xiangqi::{Position, serve};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const MATE_IN_ONE: &str = "position fen 4k4/R8/1R7/9/9/9/9/9/9/3K5 w - - 0 1";

fn replies(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut output = Vec::new();
    serve(script.as_ref(), &mut output, Some(1 << 20)).unwrap();
    output.lines().map(Result::unwrap).collect()
}

fn is_opening_move(reply: &str) -> bool {
    reply
        .strip_prefix("bestmove ")
        .is_some_and(|mv| Position::default().play(mv.parse().unwrap()).is_ok())
}

#[test]
fn uci_reports_a_mate() {
    let lines = replies(format!(
        "uci\r\nsetoption name Hash value 1\r\nisready\r\n{MATE_IN_ONE}\r\ngo depth 4\r\n"
    ));
    assert!(lines.windows(2).any(|pair| pair == ["uciok", "readyok"]));
    assert!(
        lines[lines.len() - 2].contains("score mate 1 "),
        "{lines:?}"
    );
    assert_eq!(
        replies(format!("{MATE_IN_ONE} moves b7b9\ngo depth 1"))
            .pop()
            .unwrap(),
        "bestmove (none)"
    );
}

#[test]
fn threads_are_an_option() {
    let lines = replies("setoption name Threads value 3\nuci\ngo nodes 20000\n");
    assert!(lines.contains(&"option name Threads type spin default 3 min 1 max 256".to_owned()));
    assert!(is_opening_move(lines.last().unwrap()), "{lines:?}");
    assert!(replies("setoption name Threads value many")[0].contains("needs a whole number"));
}

#[test]
fn ucci_has_its_own_words() {
    let lines = replies(format!(
        "ucci\nsetoption hashsize 1\n{MATE_IN_ONE} moves b7b9\ngo time 100 opptime 100\nquit\n"
    ));
    assert!(lines.contains(&"ucciok".to_owned()));
    assert_eq!(lines[lines.len() - 2..], ["nobestmove", "bye"]);
}

#[test]
fn the_choice_of_moves_can_be_narrowed() {
    assert_eq!(
        replies("banmoves a0a1\ngo searchmoves a0a1 e0e1 depth 3")
            .pop()
            .unwrap(),
        "bestmove e0e1"
    );
}

#[test]
fn perft_outlasts_quit() {
    assert_eq!(
        replies("position startpos\ngo perft 3\nquit\n")
            .pop()
            .unwrap(),
        "Nodes searched: 79666"
    );
}

#[test]
fn any_limit_gives_a_legal_move() {
    for limit in [
        "nodes 0",
        "movetime 0",
        "depth 0",
        "wtime -5 btime 9",
        "time 1 movestogo 0",
        "infinite",
        "ponder",
        "movetime 5 foo 1",
        "depth x",
        "",
    ] {
        assert!(
            is_opening_move(&replies(format!("go {limit}")).pop().unwrap()),
            "{limit}"
        );
    }
}

#[test]
fn a_malformed_line_gets_an_error_and_changes_nothing() {
    for line in [
        &b"nonsense"[..],
        b"x\xff\xfe",
        &[b'x'; 3 << 20],
        b"go depth nodes 1",
        b"go perft 99",
        b"setoption name Hash value x",
    ] {
        let lines = replies([line, b"\ngo perft 1\n"].concat());
        assert!(lines[0].starts_with("info string error: "), "{lines:?}");
        assert_eq!(lines.last().unwrap(), "Nodes searched: 44");
    }
}

#[test]
fn after_a_refused_position_there_is_no_move() {
    for rest in [
        "",
        "fen 9/9",
        "startpos moves h2e2 a0a5",
        "startpos moves h2e2 h9g",
        &format!("startpos moves {}", "a0a1 a9a8 a1a0 a8a9 ".repeat(60_000)),
    ] {
        let lines = replies(format!(
            "position {rest}\ngo perft 1\nd\ngo depth 1\nposition startpos\ngo depth 1"
        ));
        assert!(
            lines[..4]
                .iter()
                .all(|line| line.starts_with("info string error: ")),
            "{lines:?}"
        );
        assert_eq!(lines[4], "bestmove (none)");
        assert!(is_opening_move(lines.last().unwrap()));
    }
}

#[test]
fn a_flood_of_commands_ends_a_search_that_would_hold_them_up() {
    let lines = replies(format!("go infinite\n{}", "d\n".repeat(3000)));
    assert!(is_opening_move(&lines[lines.len() - 3001]));
}

#[test]
fn unknown_words_are_ignored() {
    let plain = format!("isready\n{MATE_IN_ONE} moves a8a7 e9e8\nd\nbanmoves a7a8\ngo depth 2");
    let wordy = format!(
        "joho isready\nsetoption joho name Hash value 1 joho\njoho {MATE_IN_ONE} joho moves a8a7 joho e9e8\n\
         d\nbanmoves joho a7a8\ngo foo 1 depth 2 bar"
    );
    let [plain, wordy] = [plain, wordy].map(|script| {
        Vec::from_iter(
            replies(script)
                .into_iter()
                .filter(|line| !line.starts_with("info depth")),
        )
    });
    assert_eq!((plain.len(), plain), (3, wordy));
}

#[test]
fn after_ponderhit_the_search_runs_to_its_limit() {
    let lines = replies("setoption name Ponder value true\ngo ponder depth 7\nponderhit");
    assert!(
        lines[lines.len() - 2].starts_with("info depth 7 "),
        "{lines:?}"
    );
    assert!(lines[lines.len() - 1].contains(" ponder "), "{lines:?}");
}

#[test]
fn an_infinite_or_pondering_search_holds_its_move_and_answers_isready() {
    let ((commands, mut sender), (receiver, output)) = (pipe().unwrap(), pipe().unwrap());
    let engine = thread::spawn(|| serve(BufReader::new(commands), output, None));
    let mut lines = BufReader::new(receiver)
        .lines()
        .map(Result::unwrap)
        .filter(|line| !line.starts_with("info"));
    for (go, end) in [
        ("infinite", "stop"),
        ("ponder movetime 1", "ponderhit"),
        ("ponder depth 1", "ponderhit"),
        ("ponder movetime 99999", "stop"),
    ] {
        writeln!(sender, "go {go}").unwrap();
        thread::sleep(std::time::Duration::from_millis(30));
        writeln!(sender, "isready").unwrap();
        assert_eq!(lines.next().unwrap(), "readyok");
        writeln!(sender, "{end}").unwrap();
        assert!(is_opening_move(&lines.next().unwrap()));
    }
    writeln!(sender, "quit").unwrap();
    engine.join().unwrap().unwrap();
}

#[test]
fn go_mate_ends_whether_or_not_there_is_one() {
    let lines = replies(format!("go mate 2\n{MATE_IN_ONE}\ngo mate 2"));
    assert_eq!(
        lines
            .iter()
            .filter(|line| line.starts_with("bestmove"))
            .count(),
        2
    );
    assert!(
        lines[3].starts_with("info depth 4 score cp") && lines[lines.len() - 2].contains("mate 1"),
        "{lines:?}"
    );
}

const WORDS: &str = "\nuci|\nucci|\nisready|\nucinewgame|\nstop|\nd|\nposition|\nposition startpos moves|\
    \nsetoption|\nsetoption usemillisec false|\nsetoption hashsize|\nbanmoves|\ngo nodes 99 depth|\ngo nodes 99 mate|\
    \ngo nodes 99 time|\ngo nodes 99|wtime|increment|movestogo|movetime|searchmoves|infinite|ponder|ponderhit|fen|name|value|\
    h2e2|h9g7|z9z9|0|1|-1|4294967295|9223372036854775807|18446744073709551615|é";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_engine_goes_on_after_any_words(words in vec(select(Vec::from_iter(WORDS.split('|'))), 0..16)) {
        let script = format!("{}\nstop\nposition startpos\ngo perft 1", words.join(" "));
        prop_assert_eq!(replies(script).pop().unwrap(), "Nodes searched: 44");
    }

    /// Pieces may stand where no game could bring them.
    #[test]
    fn a_damaged_fen_is_refused_or_can_be_written_and_searched(
        edits in vec((0..64usize, prop_oneof![9 => "[kabnrcpKABNRCP]", 1 => "[0-9/ wé]{0,6}"]), 1..4),
    ) {
        let mut text = Position::default().to_string().into_bytes();
        for (at, piece) in edits {
            text.splice(at..=at, piece.bytes());
        }
        if let Ok(mut position) = String::from_utf8_lossy(&text).parse::<Position>() {
            let fen = position.to_string();
            prop_assert_eq!(&fen.parse::<Position>().unwrap().to_string(), &fen);
            let best = AlphaBeta::new(&mut position).limits(Limits::new().max_nodes(500)).run().best_move();
            prop_assert_eq!(position.to_string(), fen);
            let has_moves = !position.legal_moves().is_empty();
            prop_assert_eq!(best.map(|mv| position.play(mv)), has_moves.then_some(Ok(())));
        }
    }
}
