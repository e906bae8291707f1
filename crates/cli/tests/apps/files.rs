//! What all commands promise about the files that they write, the text that they quote, and the
//! name that they are called by.

use crate::deepen;

const MAZE: &str = "S..\n.#.\n..E\n";
const SEARCHES: [&str; 4] = [
    "path maze.txt --svg",
    "knight 5x5 --svg",
    "solve 123406758 --svg",
    "solve 123406758 --trace",
];

#[test]
fn an_output_leaves_a_file_of_another_kind_as_it_was() {
    let others = [
        MAZE,
        "1 2 x/4 0 6/7 5 8\n",
        "{\"format\":1}\n",
        "digraph {}",
    ];
    for search in SEARCHES.into_iter().chain(["route maze.txt --svg"]) {
        for old in others {
            let run = deepen(&[("maze.txt", old)], search.split(' ').chain(["maze.txt"]));
            assert!(
                run.code == 2 && run.err.contains("write over"),
                "{search}: {}",
                run.err
            );
            assert_eq!(run.file("maze.txt"), old);
        }
    }
}

#[test]
fn an_output_replaces_an_empty_file_or_its_own_kind() {
    for search in SEARCHES {
        let args = || search.split(' ').chain(["out"]);
        let first = deepen(&[("maze.txt", MAZE), ("out", "")], args()).file("out");
        let older = format!("{first}older");
        let run = deepen(&[("maze.txt", MAZE), ("out", &older)], args());
        assert_eq!((run.code, run.file("out")), (0, first));
    }
}

#[test]
fn a_dash_sends_an_output_to_stdout() {
    for search in SEARCHES {
        let args = |file| search.split(' ').chain([file]);
        let saved = deepen(&[("maze.txt", MAZE)], args("out")).file("out");
        let printed = deepen(&[("maze.txt", MAZE)], args("-")).exits(0);
        assert!(printed.contains(&saved), "{search}");
    }
}

#[test]
fn a_copy_named_as_an_engine_acts_as_one() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for (name, greeting, reply) in [
        ("pbrain-deepen", "START 15\n", "OK\n"),
        ("PBRAIN-DEEPEN.EXE", "START 15\n", "OK\n"),
        ("deepen-xiangqi.exe", "isready\n", "readyok\n"),
    ] {
        let engine = folder.path().join(name);
        std::fs::hard_link(env!("CARGO_BIN_EXE_deepen"), &engine).unwrap();
        let mut command = assert_cmd::Command::new(engine);
        command
            .write_stdin(greeting)
            .assert()
            .success()
            .stdout(reply);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    const TEXT: &str = "a\x1b[2J\x07\u{9b}\rb";
    for command in [
        "solve", "path", "route", "sudoku", "knight", "gomoku", "xiangqi", TEXT,
    ] {
        for args in [
            &[command][..],
            &[command, TEXT],
            &[command, "bad"],
            &[command, "--play"],
        ] {
            let run = deepen(&[("-", TEXT), ("bad", TEXT)], args.iter().copied());
            let printed = run.out + &run.err;
            assert!(
                !printed.contains(|c: char| c.is_control() && c != '\n'),
                "{printed:?}"
            );
        }
    }
}
