//! Partial goals, equal tiles, letters, walls and weights.

use crate::*;

#[test]
fn what_solve_prints_for_a_variant_passes_check() {
    let cases = [
        ("R A T/E 0 Y", "A T ?/? ? ?"),
        ("rat/e0y", "ATY/RE0"),
        ("1 1 2/2 0 1", "1 1 1/2 2 0"),
        ("1 2 3/4 0 5/6 7 @", "blank-last"),
        (HARDEST, "first-row"),
        (UNSOLVABLE, "fringe"),
    ];
    for (board, goal) in cases {
        for metric in ["stm", "mtm"] {
            let flags = ["--goal", goal, "--metric", metric, "--json"];
            let line = deepen(&[&["solve", board], &flags[..]].concat()).line(0);
            let moves = line["moves"].as_str().unwrap();
            let verdict = deepen(&[&["check", board, moves], &flags[..]].concat()).line(0);
            assert_eq!(verdict["optimal"], true, "{board}");
            assert_eq!(verdict["optimum"], line["length"], "{board}");
        }
    }
}

#[test]
fn labels_and_walls_are_drawn_as_written() {
    let sandbox = Sandbox::new();
    let puzzle = ["solve", "A B @/0 C D", "--goal", "A B @/C D 0"];
    let flags = ["--show", "--svg", "a.svg", "--notation", "numbers"];
    let text = sandbox.run(&[&puzzle[..], &flags].concat()).stdout;
    assert!(
        text.contains("Moves:    C D\n") && text.contains(". C D"),
        "{text}"
    );
    assert!(sandbox.read("a.svg").contains(">D</text>"));
    assert!(
        deepen(&["check", "1 @/0 2", "RU"])
            .stdout
            .contains("move 2 runs into a wall")
    );
}

#[test]
fn impossible_and_wrong_variants_are_told_apart() {
    // In a ring the tiles can only rotate.
    assert_eq!(
        solve_json(&["2 3 1/4 @ 5/6 7 0"]).line(1)["status"],
        "unsolvable"
    );
    let cases: [(&[&str], _); 5] = [
        (&["1 1 2/2 0 1"], "needs a --goal"),
        (
            &["1 2 @/3 0 4", "--goal", "1 2 3/4 0 @"],
            "wall in only one",
        ),
        (&["A B/C 0", "--goal", "A A/? 0"], "2 of A"),
        (
            &[EASY, "--goal", "fringe", "--engine", "bfs"],
            "--engine works only",
        ),
        (&[EASY, "--weights", "t-1"], "tile 1 would weigh 0"),
    ];
    for (args, cause) in cases {
        let line = solve_json(args).line(2);
        assert!(line["error"].as_str().unwrap().contains(cause), "{line}");
    }
}

#[test]
fn files_of_variants_keep_their_labels() {
    let text = "# toys\nfirst: A A B/B 0 A\r\nsecond,a a a/b 0 b\n\nThird puzzle\nA,A,A\n0,B,B\n";
    let run = Sandbox::new().pipe(text, &["solve", "--json", "--goal", "AAA/BB0"]);
    let lines = run.lines();
    let labels = Vec::from_iter(lines.iter().map(|line| line["label"].as_str().unwrap()));
    assert_eq!(labels, ["first", "second", "Third puzzle"]);
    assert_eq!(
        (&lines[1]["length"], &lines[2]["length"]),
        (&1.into(), &2.into())
    );
}

#[test]
fn the_first_boards_of_a_file_show_that_it_has_variants() {
    let partial = "1 2 ?/? ? ?/? ? ?";
    for (text, goal, code) in [
        ("1 2 3\n4 0 5\n6 7 @\n", "blank-last", 0),
        ("1 2 3/4 0 A/6 7 B\n", partial, 0),
        ("positions of each tile:\n1 2 3\n4 0 5\n6 7 8\n", partial, 2),
    ] {
        let run = Sandbox::new().pipe(text, &["solve", "--goal", goal]);
        assert_eq!(run.code, code, "{text}: {}", run.stderr);
    }
}

#[test]
fn weights_are_summed_in_each_of_their_forms() {
    for weights in ["t/2", "5=2.5,8=4", "1,1,1,1,2.5,1,1,4"] {
        let line = solve_json(&[EASY, "--weights", weights]).line(0);
        assert_eq!((&line["cost"], &line["length"]), (&6.5.into(), &2.into()));
    }
}

#[test]
fn within_proves_its_share() {
    let board = "10 4 1 12 21/6 2 11 3 7/14 9 24 15 5/0 23 17 8 20/16 13 22 19 18";
    let line = solve_json(&[board, "--within", "60%", "--goal", "first-row"]).line(0);
    let [length, bound] = ["length", "lower_bound"].map(|it| line[it].as_f64().unwrap());
    assert!(bound <= length && length <= 1.6 * bound, "{line}");

    // So few nodes prove the share, but not the optimum of 31.
    let line = solve_json(&[HARDEST, "--within", "300%", "--max-nodes", "400"]).line(0);
    assert!(
        line["optimal"] == false && replays(&line, &line["moves"]),
        "{line}"
    );
    assert_eq!(
        solve_json(&[HARDEST, "--within", "0%"]).line(0)["length"],
        31
    );
    assert_eq!(solve_json(&[HARDEST, "--within", "10"]).code, 2);
}
