//! Conversations with a Gomocup manager.

use std::io::BufRead;

use deepen_gomoku::{Point, serve};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// The replies to commands that are separated by semicolons.
fn replies(script: &str) -> Vec<String> {
    let mut output = Vec::new();
    serve(
        format!("INFO max_node 500;{script}")
            .replace(';', "\r\n")
            .as_bytes(),
        &mut output,
        None,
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
fn the_manager_sets_the_threads() {
    let lines = replies("START 15;INFO thread_num 3;INFO max_node 20000;TURN 7,7");
    assert!(lines[1].parse::<Point>().is_ok(), "{lines:?}");
    assert!(replies("START 15;INFO thread_num many;BEGIN")[1].starts_with("ERROR"));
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
        &format!("TURN 1,1{}", " ".repeat(3 << 20)),
    ];
    let boards = [
        "BOARD;1,1,1;1,1,2;DONE",
        "BOARD;1,1;2,2,2;DONE",
        "BOARD;1,1,3;DONE",
        "SWAP2BOARD;7,7;8,7;9,9;DONE",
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

#[test]
fn a_bad_info_value_waits_for_the_next_request_for_a_move() {
    assert_eq!(
        replies("INFO timeout_turn soon;INFO;START 15;BEGIN;BEGIN"),
        ["OK", "ERROR INFO timeout_turn needs a whole number", "7,7"]
    );
    let folder = "x".repeat(3 << 20);
    assert_eq!(
        replies(&format!(
            "START 15;INFO rule x;INFO rule 1;INFO folder {folder};BEGIN"
        )),
        ["OK", "7,7"]
    );
}

const LINES: &str = "START 5|START 6|START 255|START -1|RECTSTART 5,5|RECTSTART ,|RESTART|BEGIN|BEGIN|\
    TURN 0,0|TURN 1,1|TURN 4,5|TURN 21,21|TURN 999,é|TAKEBACK 2,2|TAKEBACK|BOARD|0,1,1|3,3,2|0,0,9|,,|DONE|\
    INFO|INFO rule 1|INFO timeout_turn 0|INFO timeout_turn 9223372036854775807|INFO time_left -9|\
    INFO timeout_match 9223372036854775807|INFO max_memory 9223372036854775807|INFO max_depth 4294967295|é";

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn after_any_lines_the_replies_are_well_formed_and_a_game_can_start(
        lines in vec(select(Vec::from_iter(LINES.split('|'))), 0..30),
    ) {
        let replies = replies(&format!("START 5;{};DONE;START 9;BEGIN", lines.join(";")));
        for reply in &replies {
            let is_word = ["OK", "ERROR ", "UNKNOWN "].iter().any(|word| reply.starts_with(word));
            prop_assert!(is_word || reply.parse::<Point>().is_ok(), "{reply}");
        }
        prop_assert_eq!(&replies[replies.len() - 2..], ["OK", "4,4"]);
    }
}
