//! Definitions and positions in each format.

use super::{puzzle, solve, solver};
use crate::{Error, Metric, MoveSet, Puzzle, Want};

const SET: &str = "Name demo\nSet C 3 3\n";
/// One move, which takes each piece a slot on and twists the one that leaves the first slot.
const CLASSIC: &str = "Move A\nC\n3 1 2\n1 0 0\nEnd\n";

fn error(text: &str) -> String {
    text.parse::<Puzzle>().unwrap_err().to_string()
}

fn after(puzzle: &Puzzle, moves: &str) -> String {
    puzzle.format_position(&puzzle.scramble(moves).unwrap())
}

#[test]
fn twists_are_listed_by_the_slot_that_each_format_says() {
    assert_eq!(after(&puzzle(&format!("{SET}{CLASSIC}")), "A"), "3 1:1 2");
    let newer =
        format!("{SET}StartState\nC\n0 1 2\nEnd\nMoveTransformation A\nC\n2 0 1\n0 1 0\nEnd");
    assert_eq!(after(&puzzle(&newer), "A"), "2 0:1 1");
    let json = r#"{"orbits": [{"orbitName": "C", "numPieces": 3, "numOrientations": 3}],
        "defaultPattern": {"C": {"pieces": [0, 1, 2], "orientation": [0, 0, 0], "orientationMod": [0, 1, 0]}},
        "moves": {"A": {"C": {"permutation": [2, 0, 1], "orientationDelta": [0, 1, 1]}}},
        "derivedMoves": {"Q": "P'", "P": "(A)2"}}"#;
    assert_eq!(after(&puzzle(json), "A"), "2 0:1 1");
    assert_eq!(after(&puzzle(json), "A A Q"), "0 1 2");
}

#[test]
fn a_scramble_file_has_states_moves_and_lines() {
    let puzzle = puzzle(&format!("{SET}{CLASSIC}"));
    let file = "My scrambles\r\nScramble one\r\nC\r\n3 1 2\r\n0 1 0\r\nEnd\r\n\r\nScrambleState two\nC\n2 0 1\n0 1 0\nEnd\n\
                ScrambleAlg three\nA2\nA'\nEnd\nScramble bad\nC\n1 1 2\nEnd\n3,1:1,2 # a list\n[2, 0:1, 1]\n7. A\n";
    let read = Vec::from_iter(puzzle.positions(file.as_bytes()).map(|it| match it {
        Ok(scramble) => puzzle.format_position(&scramble.position),
        Err(error) => error.to_string(),
    }));
    let (good, bad) = (
        "3 1:1 2",
        "line 17: C has piece 1 more often than the goal does",
    );
    assert_eq!(read, [good, good, good, bad, good, good, good]);
    assert!(puzzle.positions(&b"A B\nA\n"[..]).next().unwrap().is_err());
}

#[test]
fn powers_are_named_and_rotations_are_not_searched() {
    let text = "Set P 5 1\nMove 2F\nP\n5 1 2 3 4\nEnd\nMove Uv\nP\n2 1 3 4 5\nEnd\nMoveSequence T Uv 2F Uv\nMoveAlias G 2F2";
    let names = |metric| {
        MoveSet::new(&puzzle(text), metric)
            .unwrap()
            .names()
            .join(" ")
    };
    assert_eq!(names(Metric::HalfTurn), "2F 2F2 2F2' 2F' T T2 T2' T'");
    assert_eq!(names(Metric::QuarterTurn), "2F 2F' T T'");
    assert_eq!(Vec::from_iter(puzzle(text).rotations()), ["Uv"]);
    assert_eq!(after(&puzzle(text), "G"), after(&puzzle(text), "2F2F"));
}

#[test]
fn generators_are_cycles_from_one_or_gathers_from_zero() {
    assert_eq!(
        after(&puzzle("Two rings\nx := (1,2,3)(4,5);\ny = (1 2)"), "x"),
        "3 1 2 5 4"
    );
    assert_eq!(
        after(
            &puzzle("'f0': [1, 2, 0],\n'f1': [0, 2, 1]\ngoal = A;A;B"),
            "-f0"
        ),
        "B A A"
    );
    assert_eq!(after(&puzzle("1 2 0\n1,0,2"), "a b"), "2 1 0");
}

#[test]
fn what_may_be_no_generator_is_not_taken_for_one() {
    for (text, cause) in [
        ("a = [[0,1,2],[3,4]]", "line 1: a move is one list"),
        ("a = (1,2,3)\n  (4,5)", "line 2: this could go on"),
        ("(1,2,3), (4,5)", "line 1: this could be several"),
        ("a = (1,2,3)\nstart = [2,1,0]", "line 2: this is named as a"),
    ] {
        assert!(error(text).starts_with(cause), "{text}");
    }
    for name in ["target", "solution_state"] {
        let puzzle = puzzle(&format!("a = (1,2,3)\n{name} = 3 2 1"));
        assert_eq!(after(&puzzle, ""), "3 2 1");
    }
}

#[test]
fn a_position_may_have_a_label() {
    let cube = puzzle("3x3x3");
    let file = "No.,Scramble\n1,R U\nScramble 2: R U\n3. R U\nX,R,U\ngoal: R U\nF: R U";
    let names = Vec::from_iter(cube.positions(file.as_bytes()).map(|read| {
        let read = read.ok()?;
        assert_eq!(Ok(read.position), cube.scramble("R U"));
        read.name
    }));
    let names = Vec::from_iter(names.iter().map(|name| name.as_deref().unwrap_or("error")));
    assert_eq!(names, ["1", "Scramble 2", "3", "error", "error", "error"]);
}

#[test]
fn a_slip_in_a_list_of_pieces_is_named() {
    let pancakes = puzzle("pancake:4");
    let mut read = pancakes.positions(&b"```\n3,1,NA,2\n```"[..]);
    let error = read.next().unwrap().unwrap_err().to_string();
    assert!(error.starts_with("line 2: \"NA\" is not a whole number"));
    assert!(read.next().is_none());
}

#[test]
fn some_of_the_faces_are_no_scramble() {
    let cube = puzzle("3x3x3");
    for faces in ["UUFUUFUUF", "UUFUUFUUF RRRRRRRRR FFDFFDFFD"] {
        let error = cube.parse_position(faces).unwrap_err().to_string();
        assert!(error.contains("facelets are given"), "{error}");
    }
    assert!(cube.parse_position("Rw Uw Rw Uw Rw").is_ok());
}

#[test]
fn what_cannot_be_used_is_refused_by_name() {
    assert!(
        error(&format!("{SET}{CLASSIC}Illegal C 1 2"))
            .starts_with("line 8: Illegal is not supported")
    );
    assert_eq!(
        error(&format!("{SET}Move A\nC\n1 1 2\nEnd")),
        "line 3: A on C must name each of 3 slots once"
    );
    assert_eq!(
        error(&format!("{SET}Move A\nC\n1 2\nEnd")),
        "line 5: C needs 3 numbers on this line"
    );
    assert_eq!(
        error(&format!("{SET}MoveSequence A B\nMoveSequence B A")),
        "in A: B is undefined, or defined by itself"
    );
    assert_eq!(
        error("a = (1,2)(2,3)"),
        "line 1: the cycles of a repeat a slot or leave the set"
    );
    assert_eq!(
        "pancake:257".parse::<Puzzle>().unwrap_err(),
        Error::TooManyStickers
    );
    let pancakes = puzzle("pancake:256");
    let goals = vec![pancakes.goal().clone(); 1001];
    assert!(pancakes.with_goals(goals).is_err());
}

#[test]
fn scrambles_are_read_as_people_type_them() {
    let cube = puzzle("3x3x3");
    let same = [
        ("RUR’U′", "R U R' U'"),
        ("[R, U]", "R U R' U'"),
        ("[F: [R,U]]", "F R U R' U' F'"),
        ("(R U)2' R2' // note", "U' R' U' R' R2"),
        ("R3, U'2", "R' U2"),
        ("x U x'", "F"),
        ("y R y'", "B"),
        ("r U r'", "L F L'"),
        ("M2 U M2", "R2 L2 D R2 L2"),
    ];
    for (typed, plain) in same {
        assert_eq!(after(&cube, typed), after(&cube, plain), "{typed}");
    }
    assert_eq!(
        after(&puzzle("2x2x2"), "L D B"),
        after(&puzzle("2x2x2"), "R x' U y' F z'")
    );
    for bad in [
        "R U X",
        "(R U",
        "R U)",
        "[R, U, F]",
        "R99999999999999999999",
        &"(".repeat(100),
    ] {
        assert!(cube.scramble(bad).is_err(), "{bad}");
    }
}

#[test]
fn facelets_are_in_the_usual_order_and_may_be_any_letters() {
    let cube = puzzle("3x3x3");
    assert_eq!(
        after(&cube, "R"),
        "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB"
    );
    assert_eq!(
        after(&cube, "F"),
        "UUUUUULLLURRURRURRFFFFFFFFFRRRDDDDDDLLDLLDLLDBBBBBBBBB"
    );
    for cube in [cube, puzzle("2x2x2")] {
        let position = cube.scramble("R U2 F' L D B2 U'").unwrap();
        let colour = |face| char::from(b"wrgyob"["URFDLB".find(face).unwrap()]);
        let colours: String = cube
            .format_position(&position)
            .chars()
            .map(colour)
            .collect();
        assert_eq!(cube.parse_position(&colours), Ok(position));
        assert!(
            cube.parse_position(&colours[1..])
                .unwrap_err()
                .to_string()
                .contains("facelets are given")
        );
    }
}

#[test]
fn slices_can_be_the_moves_and_any_orientation_the_goal() {
    let slices = puzzle("3x3x3").with_moves(["M", "U"]).unwrap();
    let position = slices.scramble("M U M'").unwrap();
    assert_eq!(
        solve(&solver(&slices, Metric::HalfTurn), &position, Want::Optimal).length(),
        Some(3)
    );
    let ring = puzzle("Set P 4 1\nMove S\nP\n2 1 3 4\nEnd\nMove x\nP\n4 1 2 3\nEnd")
        .in_any_orientation()
        .unwrap();
    let position = ring.scramble("x S").unwrap();
    assert_eq!(
        solve(&solver(&ring, Metric::HalfTurn), &position, Want::Optimal).length(),
        Some(1)
    );
}
