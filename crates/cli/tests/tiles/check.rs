//! `deepen check`.

use crate::*;

#[test]
fn what_solve_prints_passes_in_each_notation() {
    for notation in ["blank", "tile", "numbers"] {
        let text = deepen(&["solve", HARDEST, "--notation", notation]).stdout;
        let (_, moves) = text.split_once("Moves:").unwrap();
        let run = deepen(&["check", HARDEST, moves.trim(), "--notation", notation]);
        assert!(run.code == 0 && run.stdout.contains("31 moves"), "{run:?}");
    }
}

#[test]
fn wrong_moves_fail_and_bad_input_is_an_error() {
    let cases = [
        ("D", 1, "end at 1 2 3/4 5 6/7 0 8"),
        ("DD", 1, "move 2"),
        ("", 1, "Not solved"),
        ("DQ", 2, "'Q'"),
    ];
    for (moves, code, message) in cases {
        let run = deepen(&["check", EASY, moves]);
        assert!(
            run.code == code && (run.stdout + &run.stderr).contains(message),
            "{moves}"
        );
    }
    let line = deepen(&["check", "1 1/2 0", "U", "--json"]).line(2);
    assert_eq!(line["status"], "invalid");
}

#[test]
fn a_solution_under_other_flags_is_pointed_out() {
    assert!(
        deepen(&["check", EASY, "UL"])
            .stdout
            .contains("a solution with --notation tile")
    );
    assert!(
        deepen(&["check", "1 0/2 3", "L"])
            .stdout
            .contains("a solution with --goal blank-first")
    );
}

#[test]
fn the_board_and_the_moves_may_come_from_files() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", "3\n1 2 3\n4 0 6\n7 5 8\n");
    sandbox.write("moves.txt", "down\r\nright\r\n");
    assert_eq!(
        sandbox
            .run(&["check", "board.txt", "moves.txt", "--json"])
            .line(0)["length"],
        2
    );
    assert_eq!(sandbox.pipe("DR\n", &["check", "board.txt", "-"]).code, 0);
}
