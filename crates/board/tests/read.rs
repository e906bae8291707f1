//! The reader, on boards as people write them.

use std::io::{self, BufReader, Read};

use deepen_board::{Board, Extra, Goal, RandomBoards, ReadCause, Reader, Size};
use proptest::{collection::vec, prelude::*, sample::select};

const EIGHT: &str = "1 2 3/4 0 6/7 5 8";
const OTHER: &str = "8 6 7/2 5 4/3 0 1";

fn describe(reader: Reader<impl io::BufRead>) -> Vec<String> {
    reader
        .map(|item| item.map_or_else(|error| error.to_string(), |ok| ok.board.to_string()))
        .collect()
}

fn read(text: &str) -> Vec<String> {
    describe(Reader::new(text.as_bytes()))
}

fn read_sized(text: &str, size: &str) -> Vec<String> {
    describe(Reader::new(text.as_bytes()).with_size(size.parse().ok()))
}

#[test]
fn every_spelling_of_a_board_reads_alike() {
    for text in [
        "123406758",
        "1234x6758",
        "1234.6758",
        "123/406/758",
        "123 406 758",
        "123\n4_6\n758",
        "1,2,3,4,X,6,7,5,8",
        "1,2,3,4,,6,7,5,8",
        "01 02 03 04 00 06 07 05 08",
        "[[1,2,3],[4,0,6],[7,5,8]]",
        "[[1, 2, 3],\n [4, 0, 6],\n [7, 5, 8]]",
        "[[1. 2. 3.]\n [4. 0. 6.]\n [7. 5. 8.]]",
        "(1, 2, 3, 4, 0, 6, 7, 5, 8)",
        "[1 2 3; 4 0 6; 7 5 8]",
        "1 2 3\r4 . 6\r7 5 8\r",
        "\u{feff}My 8-puzzle\r\n\r\n1;2;3\r\n;;\r\n4;;6\r\n7;5;8\r\n",
        "Puzzle 1,,,\n,1,2,3,\n,4,,6,\n,7,5,8,",
        "\"1\",\"2\",\"3\"\n\"4\",\"\",\"6\"\n\"7\",\"5\",\"8\"",
        "+---+---+---+\n| 1 | 2 | 3 |\n| 4 |   | 6 |\n| 7 | 5 | 8 |\n+---+---+---+",
        "# size, then rows\n3\n1 2 3 # top\n4 0 6\n7 5 8",
        "3,,\n1,2,3\n4,0,6\n7,5,8",
        "1\n1 2 3 4 0 6 7 5 8",
        "17 1 2 3 4 0 6 7 5 8 2",
        "easy: 123406758",
        "7,easy,1 2 3 4 0 6 7 5 8,2,checked",
        "```\n8 puzzle no 3 2024\n1 2 3\n4 0 6\n7 5 8\n```",
        "id,board,length\n1,\"1 2 3/4 0 6/7 5 8\",2",
        "1 2 3 4 0 6 7 5 8\t1",
        "1 2 3 4 0 6 7 5 8\t2.309524",
        "start = [[1, 2, 3],\n         [4, 0, 6],\n         [7, 5, 8]]",
        "import numpy as np\nb = np.array([[1,2,3],\n[4,0,6],\n[7,5,8]])",
        "int board[3][3] = {{1,2,3},{4,0,6},{7,5,8}};",
        "int[][] a = new int[][] {\n{1,2,3},\n{4,0,6},\n{7,5,8}\n};",
        "Row 1: 1 2 3\nRow 2: 4 0 6\nRow 3: 7 5 8",
        "start 1 2 3\n4 0 6\n7 5 8",
        "Puzzle #12: 1 2 3 4 0 6 7 5 8",
        "my first puzzle: 123/406/758",
        "Date: 05/01/24\nTime: 12:30:45\n1 2 3\n4 0 6\n7 5 8",
        "Puzzle 9 of 10\n1 2 3\n4 0 6\n7 5 8",
        "A,B,C\n1,2,3\n4,0,6\n7,5,8",
        "3 3\n1 2 3\n4 0 6\n7 5 8",
        "3x3\n1 2 3 4 0 6 7 5 8",
        "1 2 3\n4 9 6\n7 5 8",
        "123496758",
        "x = [[1,2,3],\n[4,0,6],\n[7,5,8]]",
        "b = np.array([1, 2, 3, 4, 0, 6, 7, 5, 8])",
        ",0,1,2\n0,1,2,3\n1,4,0,6\n2,7,5,8",
        ",0,1,2\n0,1,2.0,3\n1,4,,6\n2,7,5.0,8",
        "   0  1  2\n0  1  2  3\n1  4  0  6\n2  7  5  8",
        ",0,1,2,3,4,5,6,7,8\n0,1,2,3,4,0,6,7,5,8",
        "rows: 3\ncols: 3\n123406758",
        "size: 3\n123406758",
        "Board size = 9\n123406758",
        "15-puzzle, 3x3\n123406758",
        "15-puzzles and 8-puzzles\n123406758",
        "123406758,123456780",
        "Goal:\n1 2 3\n4 0 6\n7 5 8",
        "╔═╦═╦═╗\n║1║2║3║\n╠═╬═╬═╣\n║4║ ║6║\n║7║5║8║\n╚═╩═╩═╝",
    ] {
        assert_eq!(read(text), [EIGHT], "{text:?}");
    }
}

#[test]
fn rows_give_the_size() {
    for (text, board) in [
        ("[[1,2,3],[0,4,5]]", "1 2 3/0 4 5"),
        ("1 2 3;0 4 5", "1 2 3/0 4 5"),
        ("1 2 3\n4 5 0\n\n6 7 8", "1 2 3/4 5 0/6 7 8"),
        ("1 2 3 0\n4 5 6 7", "1 2 3 0/4 5 6 7"),
        ("4 5 6 7\n1 2 3 0", "4 5 6 7/1 2 3 0"),
        ("\t1\t2\n3\t4\t5", "0 1 2/3 4 5"),
        ("1,2\n3,", "1 2/3 0"),
        ("2,\n1,3", "2 0/1 3"),
        ("2,\n1,0\n3,2", "1 0/3 2"),
        ("[[2,3,1,0]]", "2 3 1 0/"),
        ("1/0/2", "1/0/2"),
        ("board = [[4,1,2],[0,5,3]]", "4 1 2/0 5 3"),
        ("2 3\n4 1 2\n0 5 3", "4 1 2/0 5 3"),
        ("3 2\n4 1\n2 0\n5 3", "4 1/2 0/5 3"),
        ("2 3\n4 1\n0 5", "2 3/4 1/0 5"),
        (
            "┌───┬───┐\n│ 1 │ 2 │\n├───┼───┤\n│ 0 │ 3 │\n└───┴───┘",
            "1 2/0 3",
        ),
        ("123456789abcde0f", "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15"),
    ] {
        assert_eq!(read(text), [board], "{text:?}");
    }
    assert_eq!(read_sized("2 3 1 0", "4x1"), ["2 3 1 0/"]);
    assert_eq!(read_sized("123450", "2x3"), ["1 2/3 4/5 0"]);
    assert_eq!(read_sized("1\n2\n0\n0\n1\n2", "1x3"), ["1/2/0", "0/1/2"]);
}

#[test]
fn several_grids_need_no_separator() {
    let (first, second) = (EIGHT.replace('/', "\n"), OTHER.replace('/', "\n"));
    for text in [
        format!("{first}\n{second}"),
        format!("2\n{first}\n{second}\n"),
        format!("3\n{first}\n3\n{second}\n0\n"),
        format!("2\n3\n{first}\n3\n{second}"),
        format!("Easy\n{first}\n\nHard\n{second}"),
        format!("{first}\n{second}").replace(' ', ""),
    ] {
        assert_eq!(read(&text), [EIGHT, OTHER], "{text:?}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, message) in [
        (
            "1 2 3/4 0 6/7 5 7",
            "line 1: tile 7 appears twice; 8 is missing",
        ),
        (
            "123456788",
            "line 1: tile 8 appears twice; the blank is missing",
        ),
        (
            "\n1 2 3\n4 0 6\n7 5 9",
            "line 4: tile 9 does not fit a 3x3 board",
        ),
        (
            "1 2 3\n4 0\n7 5 8",
            "line 2: row 2 has 2 cells, but row 1 has 3",
        ),
        ("1 2 3\n4 5 0\n7 8", "line 3: row 3 has 2 cells"),
        ("1 2 3/4 5 0/7", "line 1: row 3 has"),
        ("1 2 3\n4 o 6\n7 5 8", "line 2: \"o\" is not a tile"),
        ("1 2 3 4 -1 6 7 5 8", "line 1: \"-1\" is not a tile"),
        ("1 2 3 4 5 0", "give --size 3x2 or --size 2x3"),
        (
            "1 2 3 4 5 6 7 8 0 9",
            "(--size 5x2 or --size 2x5) or a 3x3 board",
        ),
        (
            "1 2 3 4 0 6 7 5 8 1",
            "(--extra index) or 1 2 3/4 0 6/7 5 8 and a length",
        ),
        ("4\n1 2 3 4\n5 6 7 0", "line 1: 4 should be the size"),
        ("NaN,7,8\n1,2,3\n4,5,0", "line 1: \"NaN\" is not a tile"),
        ("#REF!,2,3,4,0,6,7,5,8", "line 1: \"#REF!\" is not a tile"),
        ("#N/A,2,3,4,0,6,7,5,8", "line 1: "),
        (r#"{"board":"1 2/0 3","goal":"0 1/2 3"}"#, "this is JSON"),
        ("#N/A,6,7\n2,5,4\n3,0,1", "line 1: \"#N/A\" is not a tile"),
        (
            "NA,NA,NA\n2,5,4\n3,0,1",
            "line 1: \"NA,NA,NA\" could be a row",
        ),
        ("2 5 4\n3 0 1\n? ? 7", "line 3: \"? ? 7\" could be a row"),
        ("the top row is 8 6 7 here\n2 5 4\n3 0 1", "row 1 has 8"),
        ("1 2 3\n4 5 6", "the blank is missing"),
        (
            "4 4\n1 2 3 4\n5 6 7 0",
            "line 1: the header says 4x4, but a 4x2",
        ),
        ("size 2x8\n123456789abcde0f", "line 1: the header says 2x8"),
        ("start: 123406758 goal: 123456780", "line 1: "),
        (
            r#"[{"init": [1,0,2,3], "goal": [0,1,2,3]}]"#,
            "this is JSON",
        ),
        ("\x1b[2J", r"\u{1b}[2J"),
        (
            "rows=2 cols=8\n123456789abcde0f",
            "line 1: the header says 2x8",
        ),
        (
            "rows: 2\ncols: 8\n123456789abcde0f",
            "line 1: the header says 2x8",
        ),
        ("size: 4\n1 2 3 4\n5 6 7 0", "says \"size: 4\", but a 4x2"),
        ("A 15-Puzzle\n1 2 3 4\n5 6 7 0", "line 1: the title says"),
        ("width = 4\n123406758", "line 1: the header says 4x3"),
        ("283164705 123804765", "more than one board"),
        ("1234\n5670\n89ab", "line 3: \"89ab\" could be a row"),
        (r#"{"board":[1,2,3,4,0,6,7,5,8]}"#, "this is JSON"),
        ("1234567", "7 numbers do not make a square board"),
        ("PK\u{3}\0\n1230\n", "line 1: this is not a text file"),
        ("100", "but no board follows"),
        ("1\n2\n3\n0", "give --size"),
        ("hello", "line 1: \"hello\" is not a board"),
    ] {
        let found = read(text);
        assert!(
            found.len() == 1 && found[0].contains(message),
            "{text:?} gave {found:?}"
        );
    }
    assert_eq!(
        read_sized(EIGHT, "4x4"),
        ["line 1: the board is 3x3, but --size or --goal asks for 4x4"]
    );
}

#[test]
fn boards_after_a_fault_are_still_read() {
    for bad in [
        "1 2 3 4 0 6 7 7 8",
        "1 2 3",
        "not a board",
        "123456788",
        "11 12 13 14",
    ] {
        let found = read(&format!("1 2 3 4 0 6 7 5 8\n{bad}\n8 6 7 2 5 4 3 0 1"));
        assert!(
            found.len() == 3 && found[1].starts_with("line 2"),
            "{bad:?} gave {found:?}"
        );
        assert_eq!([&found[0], &found[2]], [EIGHT, OTHER]);
    }
    let found = read("3\n1 2 3\n4 4 6\n7 5 0\n8 6 7\n2 5 4\n3 0 1");
    assert_eq!(found, ["line 3: tile 4 appears twice; 8 is missing", OTHER]);
    let found = read(&format!("5\n{EIGHT}\n{OTHER}"));
    assert!(
        found.len() == 3 && found[2].ends_with("but 2 boards follow"),
        "{found:?}"
    );
}

#[test]
fn other_lines_tell_an_index_from_a_length() {
    let both = "1 8 6 7 2 5 4 3 0 1";
    assert_eq!(
        read(&format!("{both}\n2 1 2 3 4 0 6 7 5 8")),
        [OTHER, EIGHT]
    );
    assert_eq!(
        read(&format!("1 2 3 4 0 6 7 5 8 2\n{both}")),
        [EIGHT, "1 8 6/7 2 5/4 3 0"]
    );
    assert_eq!(
        describe(Reader::new(both.as_bytes()).with_extra(Some(Extra::Index))),
        [OTHER]
    );

    let mistyped = read("2 1 2 3 4 0 6 7 5 8\n3 1 2 3 4 0 6 7 5 8\n8 1 2 3 4 0 6 7 5 5");
    assert_eq!(mistyped[2], "line 3: tile 5 appears twice; 8 is missing");

    let instance = Reader::new(&b"\n7 8 6 7 2 5 4 3 0 1 31"[..])
        .next()
        .unwrap()
        .unwrap();
    assert_eq!((instance.line, instance.known_length), (2, Some(31)));
}

#[test]
fn a_faulty_first_board_is_not_taken_for_a_title() {
    for bad in [
        "1234o6758",
        "easy: 123456788",
        "123456789abcde0g",
        r#"{"id":"a"}"#,
    ] {
        let found = read(&format!("{bad}\n{OTHER}"));
        assert!(
            found.len() == 2 && found[0].starts_with("line 1"),
            "{bad:?} gave {found:?}"
        );
    }
}

#[test]
fn a_title_that_changes_the_meaning_is_not_ignored() {
    let found = read(&format!("start = {EIGHT}\ngoal_state = {OTHER}"));
    assert!(
        found[1].starts_with("line 2: this board is named as a goal"),
        "{found:?}"
    );
    let text = "3 3\nstarting positions for each tile:\n7\n8\n5\n0\n6\n4\n1\n3\n2";
    let found = read_sized(text, "3x3");
    assert!(
        found.len() == 1 && found[0].contains("the position of each tile"),
        "{found:?}"
    );
}

#[test]
fn no_board_is_given_out_beside_a_goal_or_as_the_rest_of_another() {
    for text in [
        "2 8 3\n1 6 4\n7 0 5\nThe goal is:\n1 2 3\n8 0 4\n7 6 5",
        "a = 283164705\nb = 283164075\nself.goal = 123804765",
        "283164705\nGoal\n123804765",
        "283164705\n283164075\n203184765\ngoal: 123804765",
        "# start\n2 8 3\n1 6 4\n7 0 5\n\n# goal state\n1 2 3\n8 0 4\n7 6 5",
        "start = 283164705\nend = 123804765",
        "goal = 123804765\n283164705\n283164075",
        ",a,b,c\n0,8,6,7\n1,2,5,4\n2,3,0,1",
    ] {
        let found = Vec::from_iter(Reader::new(text.as_bytes()));
        assert!(
            found.len() > 1 && found.iter().all(Result::is_err),
            "{found:?}"
        );
    }
    let found = read("1 2 3\n4 0 6\n7 5 8\n1 2 3\n4 5 0");
    assert!(found[0] == EIGHT && found[1].starts_with("line 4: this could be part"));
    assert_eq!(
        read("1 2 3\n4 0 6\n7 5 8\n\n1 2 3\n4 5 0")[1],
        "1 2 3/4 5 0"
    );
}

#[test]
fn grids_that_arrive_one_by_one_are_not_held_back() {
    let grid = &b"1 2 3\n4 0 6\n7 5 8\n"[..];
    let mut input = BufReader::new(grid.chain(grid).chain(grid));
    assert!(Reader::new(&mut input).next().unwrap().is_ok());
    assert_eq!(input.get_ref().get_ref().1, &grid);
}

#[test]
fn labels_are_kept() {
    for (text, label) in [
        ("1 2 3 4 0 6 7 5 8", None),
        ("[[1,2,3],[4,0,6],[7,5,8]]", None),
        ("id,board\n\"1 2 3 4 0 6 7 5 8\"", None),
        ("17 1 2 3 4 0 6 7 5 8 2", Some("17")),
        ("Puzzle 2: 123406758", Some("Puzzle 2")),
        ("Puzzle 12 1 2 3 4 0 6 7 5 8", Some("Puzzle 12")),
        ("Ann Lee,\"1 2 3/4 0 6/7 5 8\",2", Some("Ann Lee")),
        ("1 2 3 4 0 6 7 5 8 easy", Some("easy")),
        (
            "start = np.array([[1,2,3],\n[4,0,6],\n[7,5,8]])",
            Some("start"),
        ),
        ("Week 3:\n1 2 3\n4 0 6\n7 5 8", Some("Week 3")),
    ] {
        let instance = Reader::new(text.as_bytes()).next().unwrap().expect(text);
        assert_eq!(instance.label.as_deref(), label, "{text:?}");
    }
}

#[test]
fn oversized_input_is_refused() {
    let row = |row: usize| {
        (0..101)
            .map(|column| format!("{} ", row * 101 + column))
            .collect::<String>()
    };
    for separator in ["\n", " "] {
        let rows: Vec<_> = (0..101).map(row).collect();
        let found = read(&format!("101\n{}\n{EIGHT}", rows.join(separator)));
        assert_eq!(
            found,
            [
                "line 2: the board is too large: the limit is 100x100",
                EIGHT
            ]
        );
    }
    let found = read(&format!("{}\n{EIGHT}", "1 ".repeat(200_000)));
    assert_eq!(
        found,
        [
            "line 1: the line is longer than any board up to 100x100",
            EIGHT
        ]
    );

    let endless: Vec<_> = Reader::new(BufReader::new(io::repeat(b'1'))).collect();
    assert!(matches!(&endless[..], [_, Err(error)] if matches!(error.cause, ReadCause::Endless)));
}

#[test]
fn a_writer_that_waits_gets_its_board() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would block")
        }
    }
    let input = BufReader::new(b"1 2 3 4 0 6 7 5 8\r\n".chain(Silent));
    assert_eq!(
        Reader::new(input)
            .next()
            .unwrap()
            .unwrap()
            .board
            .to_string(),
        EIGHT
    );
}

fn boards(sides: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Board>> {
    (sides.clone(), sides, 0..3usize, 0..400usize, any::<u64>()).prop_filter_map(
        "too small",
        |(width, height, goal, depth, seed)| {
            let goal = Goal::NAMED[goal]
                .board(Size::new(width, height).ok()?)
                .ok()?;
            Some(
                RandomBoards::scrambled(&goal, depth * depth / 100, seed)
                    .take(3)
                    .collect(),
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printed_lines_read_back(boards in boards(1..12)) {
        let lines: Vec<_> = boards.iter().map(Board::to_string).collect();
        prop_assert_eq!(read(&lines.join("\n")), lines);
    }

    #[test]
    fn printed_grids_read_back(
        boards in boards(2..12),
        delimiter in prop::sample::select(vec![" ", ",", ";", "\t"]),
        ending in prop::sample::select(vec!["\n", "\r\n", "\n\n"]),
        empty_blank: bool,
    ) {
        let cell = |&tile: &u16| match tile {
            0 if empty_blank && delimiter != " " => String::new(),
            _ => tile.to_string(),
        };
        let rows = boards.iter().flat_map(Board::rows);
        let text: String = rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(delimiter) + ending).collect();
        prop_assert_eq!(read(&text), boards.iter().map(Board::to_string).collect::<Vec<_>>());
        prop_assert_eq!(&format!("{:#}", boards[0]).parse::<Board>()?, &boards[0]);
    }

    /// Whatever stands around the boards, each is read as it is, or something is refused.
    #[test]
    fn decoration_never_changes_a_board(
        boards in boards(3..5),
        as_grid: bool,
        delimiter in select(&[" ", ",", ";", "\t", " | "]),
        header in select(&["", "3\n", "Boards for week 7\n", "count = 3\n", "a,b,c\n", "# 1 2 3\n"]),
        titles in vec(select(&["", "", "\n", "Puzzle 6\n", "Case 12:\n", "Set 2, 2024\n", "-----\n"]), 3),
        labels in vec(select(&["", "", "", "", "start = ", "b=", "easy: ", "Puzzle #7: ", "hard ", "one of the hard ones ", "a "]), 12),
        notes in vec(select(&["", "", "", "", " # 4 5", " ok", " is the last of them"]), 12),
    ) {
        let mut text = header.to_owned();
        let mut decorations = labels.iter().zip(&notes);
        for (board, title) in boards.iter().zip(titles) {
            text += title;
            let rows = board.rows().map(|row| Vec::from_iter(row.iter().map(u16::to_string)).join(delimiter));
            let lines = Vec::from_iter(rows).join(if as_grid { "\n" } else { "/" });
            for (line, (label, note)) in lines.lines().zip(&mut decorations) {
                text += &format!("{label}{line}{note}\n");
            }
        }
        let found = read(&text);
        let expected = Vec::from_iter(boards.iter().map(Board::to_string));
        let is_refusal = |item: &String| item.starts_with("line");
        prop_assert!(found == expected || found.iter().any(is_refusal), "{}gave {:?}", text, found);
    }

    #[test]
    fn no_input_panics(
        bytes in prop::collection::vec(
            prop_oneof![9 => prop::sample::select(&b"0011223345678  ,,;\t/[]x.#:=Nab\"\n\n\n\r"[..]), 1 => any::<u8>()],
            0..60,
        ),
        size in (0..4usize, 0..4usize),
    ) {
        let reader = Reader::new(&bytes[..]).with_size(Size::new(size.0, size.1).ok());
        prop_assert!(describe(reader).len() <= bytes.len());
    }
}

/// Damage to a real file reaches further into the reader than random bytes do.
#[test]
fn no_slip_in_a_file_panics_or_loses_a_distant_board() {
    let lists = [
        "3\n1 2 3\n4 0 6\n7 5 8",
        "1,\"123/406/758\",2",
        "[[1,2],[0,3]]",
        ",1,2,\n,,3,",
        "123\n4x6\n758",
    ];
    for list in lists {
        let places = (0..list.len()).flat_map(|at| [at..at, at..at + 1]);
        for place in places {
            for slip in [
                "",
                "0",
                "7",
                " ",
                ",",
                "/",
                "\n",
                "]",
                "#",
                "x",
                "é",
                "99999999999",
            ] {
                let mut text = list.to_owned();
                text.replace_range(place.clone(), slip);
                let found = read(&format!("{text}\n\n{EIGHT}\n{OTHER}\n"));
                assert!(
                    found.iter().any(|board| board == OTHER),
                    "{text:?} gave {found:?}"
                );
            }
        }
    }
}
