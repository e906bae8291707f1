//! Boards, goals and weights as people write them.

use deepen_variants::{Goal, Label, Layout, Puzzle, Reader, Weights};

#[test]
fn a_layout_reads_the_same_in_each_form() {
    for text in [
        "r a t/e _ y",
        "RAT/E0Y",
        "[[R,A,T],[E,0,Y]]",
        "R;A;T\r\nE;.;Y\r\n",
    ] {
        assert_eq!(text.parse::<Layout>().unwrap().to_string(), "R A T/E 0 Y");
    }
    for text in ["", "/", "A B/C", "A B C", "A B/C <b>", "A B/C DEFG"] {
        assert!(text.parse::<Layout>().is_err(), "{text}");
    }
}

#[test]
fn named_goals_pass_over_walls() {
    let cases = [
        ("blank-last", "1 @ 2/3 4 5/6 7 0"),
        ("blank-first", "0 @ 1/2 3 4/5 6 7"),
        ("snail", "1 @ 2/7 0 3/6 5 4"),
        ("First_Row", "1 @ 2/? ? ?/? ? ?"),
        ("fringe", "1 @ 2/3 ? ?/6 ? ?"),
    ];
    for (name, drawn) in cases {
        let goal = Goal::parse(name, None).unwrap();
        let puzzle = Puzzle::new("7 @ 6/5 0 4/3 2 1".parse().unwrap(), &goal).unwrap();
        assert_eq!(puzzle.goal().to_string(), drawn);
    }
}

#[test]
fn a_faulty_board_is_one_error_with_its_line() {
    let text = "Some puzzles\na: A B/C 0\nA B/C\n\nA B\n0 C\nA0/BC # last\n";
    let read = Reader::new(text.as_bytes(), "2x2".parse().ok());
    let lines = Vec::from_iter(read.map(|(line, entry)| (line, entry.is_ok())));
    assert_eq!(lines, [(2, true), (3, false), (5, true), (7, true)]);
}

#[test]
fn nothing_that_could_be_data_is_skipped() {
    for (text, size, cause) in [
        ("RATEYOURMINDP0L\nRATEYOURMINDPA0L", "4x4", "do not make"),
        ("RATE0Y\nRATEY\nRATEY0", "3x2", "line 2: \"RATEY\" is not"),
        ("RATE0Y\nRATEY", "3x2", "line 2: \"RATEY\" is not"),
        ("@ 2 3\n4 0 1\n?? ?? 7", "", "\"??\" is not a cell"),
        ("4x4 board\n1 2 3 4\n5 0 6 @", "", "but a 4x2 board"),
        ("1 @/0 2\ngoal: 0 @/1 2", "", "line 1: line 2 names a goal"),
    ] {
        let read = Reader::new(text.as_bytes(), size.parse().ok());
        let mut errors = read.filter_map(|(line, it)| Some(format!("line {line}: {}", it.err()?)));
        assert!(errors.any(|error| error.contains(cause)), "{text}");
    }
}

#[test]
fn an_empty_line_ends_a_grid_only_before_a_second_blank() {
    let text = "```\n1 2\n\n0 @\n\n3 4\n\n4 3\n2 1\n@ 0\n```";
    let read = Reader::new(text.as_bytes(), None).map(|it| it.1.unwrap().layout.to_string());
    assert_eq!(Vec::from_iter(read), ["1 2/0 @/3 4", "4 3/2 1/@ 0"]);
}

#[test]
fn a_goal_may_have_comments_and_a_label() {
    for text in ["# mine\nA T ? # top\n? ? ?\n", "Goal:\rAT?\r???"] {
        assert_eq!(Goal::parse(text, None).unwrap().to_string(), "A T ?/? ? ?");
    }
}

#[test]
fn weights_follow_the_rules_of_arithmetic() {
    let cases = [
        ("1 + 1/(1+T)", 1.25),
        ("10-t-2", 5.0),
        ("2^t^2 / 2 * 3", 768.0),
        ("2.5", 2.5),
        ("7=2, 3=4", 4.0),
        ("7=2", 1.0),
        ("5 6 7", 7.0),
        ("weight,tile\n3,1\n2,3", 2.0),
        ("```\ntile,weight\n3,6\n```", 6.0),
        ("tile,weight\r1\t9\r3\t8\r", 8.0),
    ];
    for (text, weight) in cases {
        let weights: Weights = text.parse().unwrap();
        assert_eq!(weights.of(&Label::Number(3)), Ok(weight), "{text}");
    }
    for text in [
        "",
        "t+",
        "(t",
        "2t",
        "7=",
        "0=1",
        "heavy",
        "5;2,5\n8;4",
        "7=2,5,8=1,5",
    ] {
        assert!(text.parse::<Weights>().is_err(), "{text}");
    }
}
