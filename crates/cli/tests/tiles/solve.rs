//! `deepen solve`: answers, formats and files.

use std::collections::HashSet;

use serde_json::json;

use crate::*;

#[test]
fn json_has_the_promised_fields() {
    let line = solve_json(&[EASY]).line(0);
    let expected = json!({
        "status": "solved", "board": EASY, "goal": "1 2 3/4 5 6/7 8 0",
        "length": 2, "moves": "DR", "optimal": true, "lower_bound": 2,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&line[field], value, "{field}");
    }
    assert!(line["generated"].is_u64() && line["expanded"].is_u64() && line["seconds"].is_f64());
}

#[test]
fn text_names_the_goal_and_the_notation() {
    for (notation, moves) in [("blank", "RR"), ("tile", "L2"), ("numbers", "7 8")] {
        let text = deepen(&["solve", "1 2 3/4 5 6/0 7 8", "--notation", notation]).stdout;
        assert!(text.starts_with(&format!(
            "Goal:     blank-last (1 2 3/4 5 6/7 8 0)\nNotation: {notation}"
        )));
        assert!(
            text.contains("2 moves, optimal") && text.ends_with(&format!("Moves:    {moves}\n")),
            "{text}"
        );
    }
}

#[test]
fn typed_boards_need_no_format_flag() {
    let unquoted: Vec<_> = "1 2 3 4 0 6 7 5 8".split(' ').collect();
    for args in [
        &["123406758"],
        &["1,2,3,4,x,6,7,5,8"],
        &["[[1,2,3],[4,0,6],[7,5,8]]"],
        &unquoted[..],
        &["1 2 3", "4 0 6", "7 5 8"],
    ] {
        assert_eq!(solve_json(args).line(0)["board"], EASY);
    }
}

#[test]
fn a_slip_in_an_unquoted_board_is_one_error() {
    let line = solve_json(&["1", "2", "3/4", "7", "6/7", "5", "0"]).line(2);
    assert_eq!(
        line["error"],
        "argument 1: tile 7 appears twice; 8 is missing"
    );
}

#[test]
fn a_goal_may_be_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("goal.txt", "3\n1 2 3\n4 5 6\n7 0 8\n");
    assert_eq!(
        sandbox
            .run(&["solve", "--json", EASY, "--goal", "goal.txt"])
            .line(0)["moves"],
        "D"
    );
}

#[test]
fn utf16_files_are_read() {
    let sandbox = Sandbox::new();
    let text = "\u{feff}1\t2\t3\r\n4\t\t6\r\n7\t5\t8\r\n";
    sandbox.write(
        "sheet.txt",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        sandbox.run(&["solve", "--json", "sheet.txt"]).line(0)["board"],
        EASY
    );
}

#[test]
fn a_batch_keeps_its_order_and_survives_bad_boards() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "boards.txt",
        format!("{HARDEST}\n1 2 3/4 7 6/7 5 0\n{UNSOLVABLE}\n"),
    );
    for threads in ["1", "3"] {
        let run = sandbox.pipe(
            EASY,
            &[
                "solve",
                "--json",
                "--threads",
                threads,
                "boards.txt",
                "absent.txt",
                "-",
            ],
        );
        let lines = run.lines();
        let statuses: Vec<_> = lines.iter().map(|line| &line["status"]).collect();
        assert_eq!(
            statuses,
            ["solved", "invalid", "unsolvable", "invalid", "solved"]
        );
        assert_eq!(
            lines[1]["error"],
            "boards.txt, line 2: tile 7 appears twice; 8 is missing"
        );
        assert!(
            lines[3]["error"]
                .as_str()
                .unwrap()
                .contains("cannot open absent.txt")
        );
        assert_eq!(run.code, 2);
    }
}

#[test]
fn empty_input_is_an_error() {
    assert_eq!(solve_json(&[]).line(2)["status"], "invalid");
}

#[test]
fn an_unsolvable_board_names_the_goal_that_it_can_reach() {
    let board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
    let run = deepen(&["solve", board]);
    assert!(
        run.code == 1 && run.stdout.contains("solvable with --goal blank-first"),
        "{run:?}"
    );
    assert_eq!(solve_json(&[board]).line(1)["generated"], 0);
}

#[test]
fn a_goal_may_be_a_board_and_gives_the_size() {
    let line = solve_json(&["1 2 3 4 0 5", "--goal", "1 2/3 4/5 0"]).line(0);
    assert_eq!(
        (&line["board"], &line["moves"]),
        (&json!("1 2/3 4/0 5"), &json!("R"))
    );
    assert_eq!(
        solve_json(&[EASY, "--goal", "1 2/3 0"]).line(2)["status"],
        "invalid"
    );
}

#[test]
fn every_engine_solves() {
    for engine in [
        "auto",
        "ida",
        "ida-cached",
        "iddfs",
        "iddfs-cached",
        "astar",
        "bfs",
        "dls",
        "dfs",
    ] {
        let line = solve_json(&[ELEVEN, "--engine", engine, "--max-depth", "40"]).line(0);
        assert!(replays(&line, &line["moves"]), "{engine}");
        if line["optimal"] == true {
            assert_eq!(line["length"], 11, "{engine}");
        } else {
            assert!(["dls", "dfs"].contains(&engine));
        }
    }
}

#[test]
fn one_thread_generates_the_nodes_that_korf_published() {
    let twelfth = [
        "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15",
        "--goal",
        "blank-first",
    ];
    let flags = [
        "--engine",
        "ida",
        "--heuristic",
        "manhattan",
        "--threads",
        "1",
    ];
    assert_eq!(
        solve_json(&[&twelfth[..], &flags].concat()).line(0)["generated"],
        546_344
    );
}

#[test]
fn all_lists_and_count_counts() {
    assert_eq!(solve_json(&[HARDEST, "--count"]).line(0)["solutions"], 40);
    let line = solve_json(&[HARDEST, "--all"]).line(0);
    let all: HashSet<_> = line["all"].as_array().unwrap().iter().collect();
    assert_eq!(all.len(), 40);
    assert!(
        all.iter()
            .all(|moves| moves.as_str().unwrap().len() == 31 && replays(&line, moves))
    );
}

#[test]
fn the_multi_tile_metric_counts_slides() {
    let line = solve_json(&["1 2 3/4 5 6/0 7 8", "--metric", "mtm"]).line(0);
    assert_eq!(
        (&line["length"], &line["moves"], &line["optimal"]),
        (&json!(1), &json!("RR"), &json!(true))
    );
}

#[test]
fn a_stopped_search_gives_a_bound_and_a_solution() {
    for limit in [["--max-nodes", "1e3"], ["--timeout", "20ms"]] {
        let line = solve_json(&[&ENDLESS[..], &limit].concat()).line(3);
        assert_eq!(
            (&line["status"], &line["optimal"]),
            (&json!("stopped"), &json!(false))
        );
        assert!(line["lower_bound"].as_u64().unwrap() < 80 && replays(&line, &line["moves"]));
    }
}

#[test]
fn a_proof_that_is_out_of_reach_is_reported_as_such() {
    let board = deepen(&["random", "--size", "7x7", "--seed", "1"]).stdout;
    let line = solve_json(&[&board, "--timeout", "2s"]).line(3);
    assert!(line["out_of_reach"] == true && replays(&line, &line["moves"]));
    assert!(solve_json(&[ELEVEN]).line(0)["out_of_reach"].is_null());
}

#[test]
fn a_depth_limit_is_a_stop_and_no_proof() {
    for engine in ["auto", "dls", "bfs"] {
        let line = solve_json(&[ELEVEN, "--engine", engine, "--max-depth", "10"]).line(3);
        assert!(
            line["status"] == "stopped" && line["moves"].is_null(),
            "{line}"
        );
    }
}

#[test]
fn little_memory_stops_breadth_first_search() {
    assert_eq!(
        solve_json(&[HARDEST, "--engine", "bfs", "--memory", "100KiB"]).line(3)["limit"],
        "memory"
    );
}

#[test]
fn fast_solves_a_large_board_without_a_proof() {
    let board = deepen(&["random", "--size", "12x9", "--seed", "1"]).stdout;
    let line = solve_json(&[&board, "--fast", "--timeout", "1m", "--max-nodes", "2e6"]).line(0);
    assert!(
        line["status"] == "solved" && line["optimal"] == false && replays(&line, &line["moves"])
    );
    assert!(line["lower_bound"].as_u64() < line["length"].as_u64());
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    let cases: [(&[&str], &str); 7] = [
        (&["--engine", "dls"], "--max-depth"),
        (&["--engine", "dfs", "--count"], "optimal"),
        (
            &["--metric", "mtm", "--heuristic", "manhattan"],
            "overestimate",
        ),
        (&["--heuristic", "pdb:1,2/2,3"], "2"),
        (&["--goal", "spiral"], "snail"),
        (&["--timeout", "soon"], "500ms"),
        (&["--memory", "512"], "unit"),
    ];
    for (flags, cause) in cases {
        let run = deepen(&[&["solve", EASY], flags].concat());
        assert!(
            run.code == 2 && run.stderr.contains(cause),
            "{flags:?}: {run:?}"
        );
    }
}

#[test]
fn show_draws_each_board() {
    let boards = "\
start    1. D     2. R
1 2 3    1 2 3    1 2 3
4 . 6    4 5 6    4 5 6
7 5 8    7 . 8    7 8 .
";
    assert!(deepen(&["solve", EASY, "--show"]).stdout.ends_with(boards));
}

#[test]
fn pictures_and_traces_are_written() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run(&["solve", EASY, "--svg", "a.svg", "--trace", "a.dot"])
            .code,
        0
    );
    assert_eq!(
        sandbox.read("a.svg").matches("<animateTransform").count(),
        2,
        "tiles 5 and 8 move"
    );
    assert!(sandbox.read("a.dot").starts_with("digraph"));
    assert_eq!(
        sandbox
            .run(&["solve", EASY, "--engine", "bfs", "--trace", "a.log"])
            .code,
        0
    );
    assert!(
        sandbox
            .read("a.log")
            .lines()
            .any(|line| line.contains("4 5 6/7 8 0") && line.ends_with("goal"))
    );
}

#[test]
fn a_file_that_cannot_be_written_does_not_lose_the_answer() {
    let run = solve_json(&[EASY, "--svg", "no/such/folder.svg"]);
    assert!(run.line(4)["moves"] == "DR" && run.stderr.contains("no/such/folder.svg"));
}

#[test]
fn random_boards_repeat_and_can_be_solved() {
    let puzzle = ["--size", "3x2", "--goal", "snail"];
    let random =
        |seed| deepen(&[&["random", "--count", "50", "--seed", seed], &puzzle[..]].concat()).stdout;
    assert!(random("1") == random("1") && random("1") != random("2"));
    let run = Sandbox::new().pipe(&random("1"), &["solve", "--json", "--goal", "snail"]);
    assert_eq!((run.code, run.lines().len()), (0, 50));
}

#[test]
fn completions_know_the_engines() {
    assert!(
        deepen(&["completions", "bash"])
            .stdout
            .contains("iddfs-cached")
    );
}

#[test]
fn the_overview_describes_each_command() {
    for args in [&[][..], &["--help"], &["help"]] {
        let run = deepen(args);
        assert!(
            (run.stdout + &run.stderr).contains("Replay moves"),
            "{args:?}"
        );
    }
}

#[test]
fn no_output_replaces_boards_or_another_output() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", EASY);
    sandbox.write("b.txt", "1 1/2 0");
    for args in [
        &["--trace", "a.txt", ELEVEN][..],
        &["b.txt", "--svg", "./b.txt"],
        &[EASY, "--svg", "x", "--trace", "x"],
        &[EASY, "--svg", "x", "--checkpoint", "x"],
    ] {
        let run = sandbox.run(&[&["solve"], args].concat());
        assert!(
            run.code == 2 && run.stderr.contains("write over"),
            "{run:?}"
        );
    }
    assert_eq!(
        [sandbox.read("a.txt"), sandbox.read("b.txt")],
        [EASY, "1 1/2 0"]
    );
    for name in ["t.log", "t.dot", "t.log", "t.dot"] {
        assert_eq!(sandbox.run(&["solve", EASY, "--trace", name]).code, 0);
    }
}

#[test]
fn a_search_that_outgrows_its_trace_goes_on_without() {
    let run = solve_json(&[HARDEST, "--all", "--trace", "-", "--trace-nodes", "5"]);
    let (line, log) = run.stdout.split_once('\n').unwrap();
    let line: Value = line.parse().unwrap();
    assert_eq!((run.code, line["all"].as_array().unwrap().len()), (0, 40));
    assert!(log.contains("only the first 5 nodes"), "{log}");
}
