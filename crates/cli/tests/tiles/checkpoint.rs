//! `--checkpoint`.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::*;

fn solve(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["solve", "--json", "--checkpoint", "run"], args].concat())
}

/// What the checkpoint knows of the board whose tiles start like this.
fn known(sandbox: &Sandbox, start: &str) -> Value {
    let text = std::fs::read_to_string(sandbox.path().join("run")).unwrap_or_default();
    let line = text.lines().find(|line| line.contains(start));
    line.map_or(Value::Null, |line| {
        line.parse::<Value>().unwrap()["known"].take()
    })
}

/// The lower bound, and the nodes that are safe in the open pass.
fn headway(known: &Value) -> (u64, u64) {
    let sweeps = known["pass"]["sweeps"].as_array().into_iter().flatten();
    let nodes = sweeps.filter_map(|sweep| sweep["nodes"]["generated"].as_u64());
    (known["lower_bound"].as_u64().unwrap_or(0), nodes.sum())
}

#[test]
fn a_killed_run_keeps_its_boards_and_the_middle_of_its_pass() {
    let sandbox = Sandbox::new();
    // Board 2 of Korf (1985), and then one that the Manhattan distance will not finish.
    let boards = format!("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n{}\n", ENDLESS[0]);
    sandbox.write("boards.txt", boards);
    let args = [
        "boards.txt",
        "--goal",
        "blank-first",
        "--heuristic",
        "manhattan",
    ];
    let mut command = sandbox.command(&["solve", "--checkpoint", "run", "--threads", "1"]);
    let mut child = command.args(args).stdout(Stdio::null()).spawn().unwrap();
    // One thread begins the second board only when the first is finished.
    let (start, endless) = (Instant::now(), || known(&sandbox, "15 10 8 12/"));
    while start.elapsed() < Duration::from_secs(600) && headway(&endless()).1 == 0 {
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let saved = endless();

    let more = ["--max-nodes", "20000", "--threads", "3"];
    let resumed = solve(&sandbox, &[&args[..], &more].concat());
    let lines = resumed.lines();
    assert_eq!((resumed.code, &lines[0]["length"]), (3, &55.into()));
    assert!(lines[0]["optimal"] == true && replays(&lines[0], &lines[0]["moves"]));
    assert!(lines[1]["status"] == "stopped" && lines[1]["optimal"] == false);
    assert!(lines[1]["generated"].as_u64() > saved["nodes"]["generated"].as_u64());
    assert!(lines[1]["lower_bound"].as_u64() >= Some(headway(&saved).0));
    assert!(headway(&endless()) >= headway(&saved));
}

#[test]
fn a_finished_batch_is_printed_again_without_search() {
    let sandbox = Sandbox::new();
    let boards = [HARDEST, UNSOLVABLE, "1 1 1/1 1 1/1 1 0", ELEVEN, HARDEST];
    let first = solve(&sandbox, &[&boards[..], &["--all"]].concat());
    let again = solve(
        &sandbox,
        &[&boards[..], &["--all", "--max-nodes", "0"]].concat(),
    );
    assert_eq!((first.code, again.code, again.lines().len()), (2, 2, 5));
    for (first, again) in first.lines().iter().zip(again.lines()) {
        for field in ["status", "length", "optimal", "solutions", "all"] {
            assert_eq!(first[field], again[field]);
        }
    }
}

#[test]
fn other_input_damage_and_other_files_are_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    solve(&sandbox, &[ELEVEN]).line(0);
    let good = sandbox.read("run");
    for (file, args, cause) in [
        (&good[..], &[EASY][..], "other boards"),
        (&good, &[ELEVEN, EASY], "a batch of 1, not 2"),
        (&good, &[ELEVEN, "--goal", "snail"], "the goal blank-last"),
        (
            &good,
            &[ELEVEN, "--metric", "mtm"],
            "metric or puzzle (stm)",
        ),
        (&good.replace(":11", ":13"), &[ELEVEN], "damaged"),
        (&good[..good.len() / 2], &[ELEVEN], "damaged"),
        (ELEVEN, &["run"], "not a checkpoint"),
    ] {
        sandbox.write("run", file);
        let run = solve(&sandbox, args);
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{run:?}"
        );
        assert_eq!(sandbox.read("run"), file);
    }
}

#[test]
fn a_checkpoint_is_not_begun_where_it_is_of_no_use() {
    let sandbox = Sandbox::new();
    assert_eq!(solve(&sandbox, &["mistyped.txt"]).code, 2);
    assert!(!sandbox.path().join("run").exists());
    let run = sandbox.run(&["solve", EASY, "--checkpoint", "no/such/folder"]);
    assert!(run.code == 4 && run.stdout.is_empty(), "{run:?}");
}
