//! Conversations with a Gomocup manager.

use std::io::BufRead;

use deepen_gomoku::serve;

/// The replies to commands that are separated by semicolons.
fn replies(script: &str) -> Vec<String> {
    let mut output = Vec::new();
    serve(
        format!("INFO max_node 500;{script}")
            .replace(';', "\r\n")
            .as_bytes(),
        &mut output,
    )
    .unwrap();
    output.lines().map(Result::unwrap).collect()
}

#[test]
fn a_game_starts_restarts_and_ends() {
    assert_eq!(
        replies("START 15;BEGIN;;restart;INFO folder C:\\a b;begin;END;BEGIN"),
        ["OK", "7,7", "OK", "7,7"]
    );
    assert!(replies("ABOUT")[0].starts_with("name=\"deepen\", version=\""));
}

#[test]
fn a_stone_taken_back_frees_its_point() {
    assert_eq!(
        replies("START 5;BEGIN;TAKEBACK 2,2;BEGIN"),
        ["OK", "2,2", "OK", "2,2"]
    );
}

#[test]
fn six_in_a_row_wins_only_in_freestyle() {
    let board = "BOARD;0,0,1;1,0,1;2,0,1;4,0,1;5,0,1;0,9,2;1,9,2;2,9,2;3,9,2;DONE";
    assert_eq!(
        replies(&format!("START 15;{board};INFO rule 1;{board}")),
        ["OK", "3,0", "4,9"]
    );
}

#[test]
fn with_no_time_or_memory_it_still_blocks_a_four() {
    let script =
        "START 22;INFO timeout_turn 0;INFO max_memory 1;BOARD;21,21,2;20,20,2;19,19,2;18,18,2;DONE";
    assert_eq!(replies(script), ["OK", "17,17"]);
}

#[test]
fn renju_and_caro_are_refused_when_a_move_is_due() {
    for rule in [2, 4, 8, 9] {
        let lines = replies(&format!(
            "START 15;INFO rule {rule};TURN 7,7;INFO rule 0;BEGIN"
        ));
        assert!(lines[1].starts_with("ERROR rule"));
        assert_eq!(lines[2], "7,7");
    }
}

#[test]
fn a_bad_command_gets_one_reply_and_changes_nothing() {
    let sizes = ["START 4", "START 23", "START", "RECTSTART 9,8"];
    let points = [
        "TURN 15,0",
        "TURN -1,2",
        "TURN 7",
        "TAKEBACK 1,1",
        "INFO timeout_turn soon",
    ];
    let boards = [
        "BOARD;1,1,1;1,1,2;DONE",
        "BOARD;1,1;2,2,2;DONE",
        "BOARD;1,1,3;DONE",
    ];
    for command in [&sizes[..], &points, &boards].concat() {
        let lines = replies(&format!("START 15;{command};BEGIN"));
        assert!(lines[1].starts_with("ERROR "), "{command}: {lines:?}");
        assert_eq!(lines[2..], ["7,7"]);
    }
    assert_eq!(
        replies("SWAP2;BEGIN"),
        ["UNKNOWN command SWAP2", "ERROR START must come first"]
    );
}
