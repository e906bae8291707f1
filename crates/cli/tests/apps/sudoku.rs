//! `deepen sudoku`, end to end.

use serde_json::json;

use crate::{deepen, piped};

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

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
    let run = piped("sudoku --json --count", &lines.join("\n"));
    let records = run.records();
    assert_eq!(run.code, 2);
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
        deepen(&[], ["sudoku", PUZZLE, "--rate"]).exits(0),
        format!("{SOLUTION} unique, 0 guesses\n")
    );
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    assert_eq!(
        piped("sudoku", &PUZZLE.replacen('.', "1", 1)).exits(1),
        "no solution\n"
    );
    assert_eq!(piped("sudoku", "\n").exits(2), "");
    assert!(
        piped("sudoku --count --max-nodes 500", &".".repeat(81))
            .exits(3)
            .contains("stopped")
    );
}

#[test]
fn a_file_gets_the_same_answers_in_any_memory() {
    let puzzles = format!("{PUZZLE}\n").repeat(200);
    for memory in ["1KiB", "1GiB"] {
        let run = deepen(&[("p", &puzzles)], ["sudoku", "p", "--memory", memory]);
        assert_eq!(run.exits(0), format!("{SOLUTION} unique\n").repeat(200));
    }
}
