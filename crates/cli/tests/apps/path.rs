//! `deepen path`, as a user runs it.

use serde_json::json;

use crate::{Run, deepen};

const MAZE: &str = "S . . # .\n. # . # .\n. # . . .\n. . # # .\n. . . . E\n";
const MAP: &str = "type octile\r\nheight 3\r\nwidth 5\r\nmap\r\n...@.\r\n.T.@.\r\nG.S@.\r\n";
const GRAPH: &str = "p sp 4 4\na 1 2 4\na 2 3 1\na 1 3 7\na 4 1 1\n";

fn path(files: &[(&str, &str)], args: &str) -> Run {
    deepen(files, ["path"].into_iter().chain(args.split(' ')))
}

#[test]
fn a_maze_is_drawn_with_its_path() {
    let run = path(&[("m", "S.#\n#.#\n#.E\n")], "m");
    assert!(
        run.out
            .starts_with("S*#\n#*#\n#*E\n\n0,0 to 2,2: cost 4, 4 steps"),
        "{}",
        run.out
    );
    assert_eq!(run.code, 0);
}

#[test]
fn every_engine_solves_the_maze() {
    for engine in [
        "auto",
        "ida",
        "ida-cached",
        "fringe",
        "astar",
        "iddfs",
        "bfs",
    ] {
        let run = path(&[("m", MAZE)], &format!("m --json --engine {engine}"));
        assert_eq!(
            (run.field("status"), run.field("cost")),
            (json!(["solved"]), json!([8])),
            "{engine}"
        );
        assert_eq!(run.field("path")[0][8], json!([4, 4]));
    }
}

#[test]
fn the_picture_shows_the_cells_explored() {
    let run = path(&[("m", MAZE)], "m --svg m.svg");
    let svg = run.file("m.svg");
    assert!(
        svg.contains("cost 8; 8 explored") && svg.contains("<polyline"),
        "{svg}"
    );
}

#[test]
fn a_scenario_goes_on_after_a_bad_row() {
    let rows = "version 1\n\
        0\told/x.map\t5\t3\t0\t0\t1\t1\t2\n\
        0 x.map 5 3 0 0 2 2 4.00\n\
        0 x.map 5 3 0 0 4 0 0\n";
    let run = path(&[("m", MAP), ("s", rows)], "m --scen s --json");
    assert_eq!(
        run.field("status"),
        json!(["invalid", "solved", "unreachable"])
    );
    assert_eq!(run.field("error")[0], "s: line 2: the cell 1,1 is blocked");
    assert_eq!((run.field("cost"), run.code), (json!([null, 4, null]), 2));
}

#[test]
fn a_graph_answers_with_its_own_ids() {
    let run = path(&[("g", GRAPH), ("q", "1 3\n3 4\n")], "g --queries q --json");
    assert_eq!((run.field("path"), run.code), (json!([[1, 2, 3], null]), 1));
}

#[test]
fn named_places_can_be_joined_both_ways() {
    let files = [("r", "from,to,cost\nAsh,Elm,0.1\nElm,Oak,0.2\n")];
    assert_eq!(path(&files, "r --from Oak --to Ash").code, 1);
    let run = path(&files, "r --from oak --to Ash --both-ways");
    assert!(
        run.out
            .starts_with("Oak -> Elm -> Ash\nOak to Ash: cost 0.3, 2 steps"),
        "{}",
        run.out
    );
}

#[test]
fn names_that_differ_only_in_case_are_not_guessed_at() {
    let files = [("r", "Ash,Elm,1\nelm,Oak,2\n")];
    let run = path(&files, "r --from Ash --to Oak");
    assert!(
        run.code == 2 && run.err.contains("`Elm` and `elm`"),
        "{}",
        run.err
    );
    assert_eq!(path(&files, "r --from Ash --to Oak --exact-names").code, 1);
}

#[test]
fn a_limit_is_not_taken_for_no_path() {
    let run = path(&[("m", MAZE)], "m --json --moves steps --max-nodes 2");
    assert_eq!(
        (run.field("status"), run.field("lower_bound"), run.code),
        (json!(["stopped"]), json!([8]), 3)
    );
}

#[test]
fn bad_input_names_its_cause() {
    let files = [
        ("m", MAZE),
        ("map", MAP),
        ("g", GRAPH),
        ("neg", "a 1 2 3\na 2 3 -1\n"),
    ];
    for (args, cause) in [
        ("m --directions 8 --heuristic manhattan", "overestimates"),
        ("map", "--from X,Y"),
        ("map --from 0,0 --to 5,0", "outside the 5x3 grid"),
        ("g --from 1 --to 9", "no place `9`"),
        (
            "g --from 1 --to 2 --heuristic euclidean",
            "needs coordinates",
        ),
        ("neg --from 1 --to 2", "neg: line 2: the cost -1 is refused"),
    ] {
        let run = path(&files, args);
        assert!(
            run.code == 2 && run.err.contains(cause),
            "{args}: {}",
            run.err
        );
    }
}

#[test]
fn a_faulty_file_is_a_result_in_json() {
    let run = path(&[("-", "S.\n.X\n")], "- --json");
    assert_eq!((run.field("status"), run.code), (json!(["invalid"]), 2));
    assert!(run.out.contains("stdin: line 2: 'X'"), "{}", run.out);
}
