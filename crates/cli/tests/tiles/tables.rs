//! `deepen tables`, and how `solve` copes with the state of their folder.

use std::fs;

use crate::*;

const WITH_TABLES: [&str; 5] = [
    "solve",
    "--json",
    HARDEST,
    "--heuristic",
    "pdb:1,2,3,4/5,6,7,8",
];

fn paths(sandbox: &Sandbox) -> Vec<String> {
    let tables = sandbox.run(&["tables", "list", "--json"]).lines();
    tables
        .iter()
        .map(|table| table["path"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn an_easy_board_leaves_the_disk_alone() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["solve", ELEVEN]).code, 0);
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 0);
}

#[test]
fn after_a_build_solve_builds_nothing_and_clear_spares_other_files() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["tables", "build", "--size", "5x2"]).code, 0);
    let built = paths(&sandbox);
    assert!(!built.is_empty());
    let boards = sandbox
        .run(&["random", "--size", "5x2", "--count", "300", "--seed", "1"])
        .stdout;
    assert_eq!(sandbox.pipe(&boards, &["solve"]).code, 0);
    assert_eq!(paths(&sandbox), built);

    sandbox.write("cache/thesis.table", "mine");
    assert_eq!(sandbox.run(&["tables", "clear"]).code, 0);
    assert_eq!(
        (
            paths(&sandbox).len(),
            sandbox.read("cache/thesis.table").as_str()
        ),
        (0, "mine")
    );
}

#[test]
fn a_damaged_table_is_found_and_rebuilt() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&WITH_TABLES).line(0)["length"], 31);
    let path = &paths(&sandbox)[0];
    let mut bytes = fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::remove_file(path).unwrap();
    fs::write(path, bytes).unwrap();
    assert_eq!(sandbox.run(&["tables", "verify"]).code, 4);

    let run = sandbox.run(&WITH_TABLES);
    assert!(
        run.line(0)["length"] == 31 && run.stderr.contains("rebuilding"),
        "{run:?}"
    );
    assert_eq!(sandbox.run(&["tables", "verify"]).code, 0);
}

#[test]
fn without_a_usable_folder_solve_goes_on_and_build_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("cache", "a file where the folder should be");
    let run = sandbox.run(&WITH_TABLES);
    assert!(
        run.line(0)["length"] == 31 && run.stderr.contains("cannot save"),
        "{run:?}"
    );
    assert_eq!(sandbox.run(&["tables", "build", "--size", "5x2"]).code, 4);
}

#[test]
fn large_boards_have_no_tables() {
    let run = deepen(&["tables", "build", "--size", "9x8"]);
    assert!(run.code == 2 && run.stderr.contains("64 cells"), "{run:?}");
}

#[test]
fn the_instruction_set_can_be_forced() {
    let sandbox = Sandbox::new();
    for (name, code) in [("scalar", 0), ("mmx", 2)] {
        let mut command = sandbox.command(&["solve", HARDEST]);
        command.env("DEEPEN_SIMD", name);
        assert_eq!(Run::of(command, "").code, code);
    }
}

#[test]
fn a_timeout_ends_the_build_for_a_lone_board_but_not_for_a_batch() {
    let sandbox = Sandbox::new();
    let board = "1 2 3 4/5 6 7 8/9 10 11 12/13 0 14 15";
    let solve = ["solve", "--json", "--heuristic", "pdb:1,2,3,4,5,6,7"];
    let lone = sandbox.run(&[&solve[..], &[board, "--timeout", "1ms"]].concat());
    assert_eq!((lone.lines().len(), paths(&sandbox).len()), (1, 0));
    sandbox.run(&[&solve[..], &[board, board, "--timeout", "1ms"]].concat());
    assert_eq!(paths(&sandbox).len(), 1);
}

#[test]
fn a_build_that_has_no_room_for_any_table_says_so() {
    let run = deepen(&["tables", "build", "--size", "4x4", "--memory", "1KiB"]);
    assert!(
        run.code > 0 && run.stderr.contains("memory limit"),
        "{}",
        run.stderr
    );
}
