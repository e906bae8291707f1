//! `deepen gomoku`, end to end.
#![cfg(feature = "gomoku")]

use assert_cmd::cargo::cargo_bin_cmd;

fn gomoku(args: &[&str], input: &str) -> String {
    let assert = cargo_bin_cmd!("deepen")
        .arg("gomoku")
        .args(args)
        .write_stdin(input)
        .assert()
        .success();
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

#[test]
fn it_speaks_the_protocol() {
    assert_eq!(gomoku(&[], "START 20\r\nBEGIN\r\nEND\r\n"), "OK\n10,10\n");
}

#[test]
fn undo_takes_back_a_move_and_its_answer() {
    let text = gomoku(
        &["--play", "--size", "5", "--timeout", "1ms"],
        "undo\nz9\nC3\nc3\nhint\nundo\nquit\n",
    );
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
fn a_size_out_of_range_is_bad_usage() {
    cargo_bin_cmd!("deepen")
        .args(["gomoku", "--play", "--size", "23"])
        .assert()
        .code(2);
}
