//! Files that are faulty, ambiguous or over a limit.

use std::io::{self, BufReader, Read};

use deepen_paths::read::{self, Options};
use deepen_paths::{Limits, Stop};

use crate::solve;

#[test]
fn faults_are_named_with_their_line() {
    for (text, message) in [
        ("", "the file is empty"),
        ("S..\n..\n..E", "line 2: this row has 2 cells, not 3"),
        (
            "S..\r\n\r\n.k.\r\n..E",
            "line 3: 'K' at 1,1 is not a maze cell",
        ),
        ("S..\nhello\n..E", "line 2: expected a row"),
        ("S.S\n..E", "line 1: S appears twice"),
        (
            "type octile\nheight 3\nwidth 2\nmap\n..\n",
            "the header promises 3 rows, but the file holds 1",
        ),
        (
            "type octile\nheight 1\nwidth 2\nmap\n..\n..",
            "line 6: the header promises 1 rows",
        ),
        (
            "type octile\nheight 99999\nwidth 99999\nmap\n",
            "line 3: a grid of 99999x99999 is not supported",
        ),
        (
            "p sp 4000000000 1\na 1 2 3",
            "line 1: the network is too large",
        ),
        (
            "p sp 30000000 1\na 1 2 3",
            "line 1: the header promises 30000000 nodes",
        ),
        (
            "p sp 9 60000000\na 1 2 3",
            "the header promises 60000000 arcs, but the file holds 1",
        ),
        ("p sp 2 1\na 1 3 1", "line 2: node 3 is beyond"),
        ("a 1 2\na 2 3 1", "line 1: expected `a FROM TO COST`"),
        ("a 1 2 x\na 2 3 1", "line 1: `x` is not a number"),
        ("A,B,1\nB,C,-2", "line 2: the cost -2 is refused"),
        ("A,B,1\nB,C,NaN", "line 2: the cost NaN is refused"),
        ("A,B,one\nB,C,2", "line 1: `one` is not a number"),
        ("A,B,1,5\nB,C,2", "line 1: expected `from,to,cost`"),
        ("A;B;1,234", "line 1: `1,234` could be 1234 or 1.234"),
        (
            "A;B;2.000\nB;C;1,5",
            "line 1: `2.000` could be 2000 or 2.0000",
        ),
        ("Dear reader and friend,\nhello", "expected a maze"),
    ] {
        let error = read::any(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = read::any(BufReader::new(b"S".chain(io::repeat(b'.')))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 1: the line is longer than 1024 KiB"
    );
}

#[test]
fn a_file_that_only_goes_with_a_map_is_named() {
    for (text, kind) in [
        ("version 1\n0 m 5 5 0 0 1 0 1", "scenario"),
        ("p aux sp co 1\nv 1 0 0", "coordinates"),
    ] {
        assert!(read::any(text.as_bytes()).unwrap_err().cause.contains(kind));
    }
}

#[test]
fn what_has_two_readings_is_refused() {
    let cases = [
        (
            "4 3 1\n1 2 5\n2 3 5\n3 4 5\n",
            "line 1: is this an arc, or the counts",
        ),
        ("3 2\n1 2\n2 3\n", "line 1: is this an arc, or the counts"),
        (
            "3 5\n1 2 5\n2 3 5\n",
            "line 1: this is neither an arc nor the counts",
        ),
        (
            "from,to,lanes,speed\n1,2,3,4",
            "line 1: which column is the cost?",
        ),
        (
            "7,1,2,5\n8,2,3,5",
            "line 1: expected `from,to,cost`; --from-column",
        ),
        (
            "0 1 3\n1 0 1\n3 1 0",
            "line 1: is this an adjacency matrix?",
        ),
        (
            "A,B,C\n0,1,3\n1,0,1\n3,1,0",
            "line 2: is this an adjacency matrix?",
        ),
        (
            "3 3\n1 2\n2 3\n3 1\n1 3",
            "line 1: is this an arc, or the counts",
        ),
        (
            "\tsource\ttarget\n0\t1\t3\n1\t3\t2",
            "line 2: is the column with no name",
        ),
        (
            "from,to,fee\n1,2,$5\n2,3,$5",
            "line 2: `$5` is not a number",
        ),
        (
            "from,to,cost,direction\n1,2,5,2",
            "line 2: expected forward, backward or both in column 4",
        ),
        (
            "1 2 4\n2 1 3\n3 2 4\n4 1 3",
            "line 1: is this an adjacency list",
        ),
        (
            "node,a,b\n1,2,3\n2,3,1\n3,1,2",
            "line 2: is this an adjacency list",
        ),
        ("1: 2 3\n2: 4 5", "line 1: is this an adjacency list"),
        ("from,to,w\n1,2,\n2,3,5", "line 2: expected 3 columns"),
        ("SOE\n.O.\n...", "line 1: 'O' at 1,0 is not a maze cell"),
        (
            "rows: 4\ncols: 3\nS.#\n..#\n#.E",
            "line 1: this is not the size",
        ),
        (
            "# 1 = open, 0 = wall\nS 1 1\n0 1 1\n0 0 E",
            "line 1: this gives the symbols",
        ),
        ("1,2,5\nNaN,3,5", "line 2: expected two places"),
        ("1 2 5\n2 3 5\n1 3", "line 3: expected 3 columns"),
        (
            "<FIRST THRU NODE> 2\n1 2 5",
            "line 1: paths cannot be kept out of zones",
        ),
        (
            "##S##\n## ##\n\n## ##\n##E##",
            "line 3: is this empty line a row",
        ),
        (
            "#####\n#S*E#\n#####",
            "line 2: '*' at 2,1 is not a maze cell; --wall",
        ),
        (
            "#####\n#S  E#\n#####",
            "line 1: this row has 5 cells, but line 2 has 6",
        ),
        ("4 4\nS.#\n#.E", "line 1: this is not the size of the maze"),
        ("#key#\n#S E#\n#####", "line 1: expected a row"),
        ("S.\x1b\n..E", "line 1: '\\u{1b}' at 2,0"),
    ];
    let found = cases.map(|(text, message)| (text, message, solve(text, &Options::default())));
    let wrong = Vec::from_iter(found.iter().filter(|(_, message, found)| {
        !found
            .as_ref()
            .is_err_and(|error| error.starts_with(message))
    }));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn reading_keeps_to_its_limits() {
    let texts = [
        "S..\n".to_owned() + &"...\n".repeat(999),
        "a 1 2 3\n".repeat(999),
        "A,B,3\n".repeat(999),
    ];
    for text in texts {
        for (limits, stop) in [
            (Limits::new().max_memory(5000), Stop::Memory),
            (
                Limits::new().timeout(std::time::Duration::ZERO),
                Stop::Timeout,
            ),
        ] {
            let error = read::load(
                text.as_bytes(),
                &Options {
                    limits,
                    ..Options::default()
                },
            )
            .unwrap_err();
            assert_eq!(error.stop, Some(stop));
        }
    }
}
