//! `deepen xiangqi`, end to end.

use crate::{deepen, piped};

#[test]
fn it_counts_moves() {
    assert!(
        piped("xiangqi", "uci\nposition startpos\ngo perft 2\nquit\n")
            .exits(0)
            .ends_with("\nNodes searched: 1920\n")
    );
}

#[test]
fn a_won_game_can_be_taken_back() {
    let args = ["xiangqi", "--play", "--fen", "4k4/R8/1R7/9/9/9/9/9/9/3K5 w"];
    let text = deepen(&[("-", "a8b7\nb7b9\nhint\nundo\nb7b9\n")], args).exits(0);
    assert!(
        text.contains("a8b7 is not legal") && text.contains("The game is over"),
        "{text}"
    );
    assert_eq!(text.matches("Red wins by checkmate.").count(), 2);
}

#[test]
fn a_bad_fen_is_bad_usage() {
    piped("xiangqi --play --fen 9/9", "").exits(2);
}
