//! `deepen gomoku`, end to end.

use crate::piped;

#[test]
fn it_speaks_the_protocol() {
    assert_eq!(
        piped(
            "gomoku --threads 1 --memory 1MiB",
            "START 20\r\nBEGIN\r\nEND\r\n"
        )
        .exits(0),
        "OK\n10,10\n"
    );
}

#[test]
fn undo_takes_back_a_move_and_its_answer() {
    let typed = "undo\nz9\nC3\nc3\nhint\nundo\nquit\n";
    let text = piped("gomoku --play --size 5 --max-nodes 100", typed).exits(0);
    for expected in [
        "nothing to undo",
        "from a1 to e5",
        "deepen plays ",
        "is taken",
        "Hint: ",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    let boards: Vec<_> = text.split("a b c d e").skip(1).step_by(2).collect();
    assert!(
        boards.len() == 3 && boards[0] == boards[2] && boards[1].contains('X'),
        "{text}"
    );
}

#[test]
fn bad_usage_names_its_cause() {
    for (args, cause) in [
        ("gomoku --play --size 300", "5 to 22"),
        ("gomoku --timeout 1s", "need --play"),
    ] {
        let run = piped(args, "");
        assert!(run.code == 2 && run.err.contains(cause), "{}", run.err);
    }
}
