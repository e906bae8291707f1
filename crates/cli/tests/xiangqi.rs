//! `deepen xiangqi`, end to end.
#![cfg(feature = "xiangqi")]

use assert_cmd::cargo::cargo_bin_cmd;

fn xiangqi(args: &[&str], input: &str) -> String {
    let assert = cargo_bin_cmd!("deepen")
        .arg("xiangqi")
        .args(args)
        .write_stdin(input)
        .assert()
        .success();
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

#[test]
fn it_counts_moves() {
    assert!(
        xiangqi(&[], "uci\nposition startpos\ngo perft 2\nquit\n")
            .ends_with("\nNodes searched: 1920\n")
    );
}

#[test]
fn a_won_game_can_be_taken_back() {
    let text = xiangqi(
        &["--play", "--fen", "4k4/R8/1R7/9/9/9/9/9/9/3K5 w"],
        "a8b7\nb7b9\nhint\nundo\nb7b9\n",
    );
    assert!(
        text.contains("a8b7 is not legal") && text.contains("The game is over"),
        "{text}"
    );
    assert_eq!(text.matches("Red wins by checkmate.").count(), 2);
}

#[test]
fn a_bad_fen_is_bad_usage() {
    cargo_bin_cmd!("deepen")
        .args(["xiangqi", "--play", "--fen", "9/9"])
        .assert()
        .code(2);
}
