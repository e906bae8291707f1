//! `deepen sudoku`, end to end.
#![cfg(feature = "sudoku")]

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn sudoku(args: &[&str], input: &str, code: i32) -> String {
    let run = cargo_bin_cmd!("deepen")
        .arg("sudoku")
        .args(args)
        .write_stdin(input)
        .assert()
        .code(code);
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

#[test]
fn a_batch_is_answered_in_order_despite_bad_puzzles() {
    // With every 1 and 2 erased, they can at least be exchanged.
    let ambiguous = SOLUTION.replace(['1', '2'], "0");
    let lines = [
        PUZZLE,
        &PUZZLE.replacen('.', "5", 1),
        &PUZZLE.replacen('.', "1", 1),
        &ambiguous,
    ];
    let output = sudoku(&["--json", "--count"], &lines.join("\n"), 2);
    let records: Vec<Value> = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        records[0],
        json!({ "status": "solved", "solution": SOLUTION, "unique": true, "solutions": 1 })
    );
    assert_eq!(records[1]["status"], "invalid");
    assert!(
        records[1]["error"]
            .as_str()
            .unwrap()
            .starts_with("stdin: line 2: conflicting clues")
    );
    assert_eq!(
        records[2],
        json!({ "status": "unsolvable", "solutions": 0 })
    );
    assert_eq!(records[3]["unique"], false);
}

#[test]
fn a_puzzle_may_be_the_argument() {
    assert_eq!(
        sudoku(&[PUZZLE, "--rate"], "", 0),
        format!("{SOLUTION} unique, 0 guesses\n")
    );
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    assert_eq!(
        sudoku(&[], &PUZZLE.replacen('.', "1", 1), 1),
        "no solution\n"
    );
    assert_eq!(sudoku(&[], "\n", 2), "");
    assert!(sudoku(&["--count", "--max-nodes", "500"], &".".repeat(81), 3).contains("stopped"));
}
