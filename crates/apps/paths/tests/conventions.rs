//! Mazes, lists of arcs and queries as courses and other programs write them.

use deepen_paths::read::{self, Columns, Input, Options, Symbols};
use deepen_paths::{Directions, Finder, GridFinder, Limits, NetworkFinder, Point, Settings, Stop};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// The cost across a maze, or from `1` to `3` in a network, and then what was assumed.
fn solve(text: &str, options: &Options) -> Result<(Option<f64>, String), String> {
    let loaded = read::load(text.as_bytes(), options).map_err(|error| error.to_string())?;
    let cost = match &loaded.input {
        Input::Maze(read::Maze {
            grid, start, end, ..
        }) => {
            let corner = Point::new(grid.width() - 1, grid.height() - 1);
            let finder = GridFinder::new(grid, Directions::Four, Settings::default()).unwrap();
            finder
                .find(start.unwrap_or(Point::new(0, 0)), end.unwrap_or(corner))
                .map(|found| found.cost())
        }
        Input::Network(network) => {
            let finder = NetworkFinder::new(network, Settings::default()).unwrap();
            network
                .node("1")
                .and_then(|from| Ok(finder.find(from, network.node("3")?)?.cost()))
        }
        Input::Map(_) => return Err("read as a map".into()),
    };
    Ok((
        cost.map_err(|error| error.to_string())?,
        loaded.assumptions.join("; "),
    ))
}

#[track_caller]
fn assert_costs(options: &Options, cases: &[(&str, f64, &str)]) {
    let is_wrong = |&&(text, cost, said): &&(&str, f64, &str)| {
        !solve(text, options).is_ok_and(|found| found.0 == Some(cost) && found.1.contains(said))
    };
    let wrong = Vec::from_iter(
        cases
            .iter()
            .filter(is_wrong)
            .map(|case| (case, solve(case.0, options))),
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn mazes_in_the_usual_symbols() {
    assert_costs(
        &Options::default(),
        &[
            ("##S##\n## ##\n     \n## ##\n##E##\n", 4.0, "open blank"),
            ("S,,#\n,,\n#,,E\n", 4.0, "3x3"),
            ("S#   \n # # \n   #E\n", 10.0, "5x3"),
            ("S#\n # #\n   #E\n", 10.0, "5x3"),
            ("S#E\n # \n   \n", 6.0, "3x3"),
            ("sep=,\nS,,#\n \n,,\n\n#,,E\n", 4.0, "3x3"),
            ("# 2 by 3\nS.#\n#.E", 3.0, ""),
            ("2x1 rooms\n#####\n#S E#\n#####", 2.0, ""),
            ("1 = wall, 0 = open\n0 0 1 1\n1 0 0 0", 4.0, ""),
            ("S.#\n#.G\n", 3.0, "end `G`"),
            ("0,0,1,1\n1,0,0,0\n", 4.0, "walls `1`, open `0`"),
            ("3 3\n0 1 0\n0 0 0\n1 1 0\n", 4.0, ""),
            ("0011\n1000\n", 4.0, ""),
            ("maze = [\n  [0, 0, 1, 1],\n  [1, 0, 0, 0],\n]\n", 4.0, ""),
            ("[[0,0,1,1],[1,0,0,0]]", 4.0, ""),
            ("[[0 0 1 1]\n [1 0 0 0]]", 4.0, ""),
            (
                "grid = [['S', ' ', '#'],\n        ['#', ' ', 'E']]",
                3.0,
                "",
            ),
            (
                "maze = [\n    \"#####\",\n    \"#S  #\",\n    \"###E#\",\n]",
                3.0,
                "",
            ),
            ("%%%%%\n%S E%\n%%%%%\n", 2.0, "walls `%`"),
            ("%%%%%\n%. P%\n%%%%%\n", 2.0, "start `P`, end `.`"),
            ("#####\n#S  #\n### #\n#E\n#####\n", 6.0, ""),
            ("##B#\n## #\nA  #\n####", 4.0, "start `A`, end `B`"),
            ("****\n*S *\n**E*", 2.0, "walls `*`"),
            ("xxxx\nxs.x\nxxex", 2.0, "walls `X`"),
            ("SOX\nXOE", 3.0, "open `O`"),
            ("████\n█S █\n██E█", 2.0, "walls `█`"),
            ("+--+--+\n|S    |\n+--+  +\n|E    |\n+--+--+", 8.0, "7x5"),
            ("# # # #\n# S   #\n# # E #", 2.0, "4x3"),
            ("S\t\t#\n\t\t\n#\t\tE\n", 4.0, "3x3"),
            ("   #####  \n   #S E#  \n   #####  \n  \n", 2.0, "5x3"),
            ("#####\n\n#S E#\n\n#####\n", 2.0, "5x3"),
            (
                "# Level one\n=======\n3x5\n#####\n#S E#\n#####\nS is the start",
                2.0,
                "5x3",
            ),
        ],
    );
}

#[test]
fn options_name_other_symbols() {
    let with = |wall: Option<&str>, open: Option<&str>, marks: Option<(char, char)>| {
        let (wall, open, (start, end)) =
            (wall.map(Into::into), open.map(Into::into), marks.unzip());
        Options {
            symbols: Symbols {
                wall,
                open,
                start,
                end,
            },
            ..Options::default()
        }
    };
    assert_costs(
        &with(None, Some("1"), None),
        &[("1 1 0\n0 1 1", 3.0, "walls `0`")],
    );
    assert_costs(
        &with(Some("%"), None, None),
        &[("%%%%%\n%P-.%\n%%%%%", 2.0, "open `-`")],
    );
    assert_costs(
        &with(Some("t~"), None, Some(('r', '$'))),
        &[("~~~~\nRtg$\nggg~", 5.0, "end `$`")],
    );
    assert_costs(
        &with(Some("1"), Some("0"), Some(('2', '3'))),
        &[("2 0 1\n1 0 3", 3.0, "start `2`")],
    );
}

#[test]
fn lists_of_arcs_as_other_programs_write_them() {
    assert_costs(
        &Options::default(),
        &[
            (
                "id,source,target,cost,reverse_cost\n1,3,2,1,1\n2,2,1,-1,1\n3,1,3,9,9\n4,2,3,1,-1",
                2.0,
                "`reverse_cost`",
            ),
            ("u,v,key\n1,2,0\n2,3,0\n", 2.0, "unweighted"),
            (
                "u,v,key,osmid,oneway,length\n1,2,0,55,True,10.5\n3,2,0,56,False,20\n",
                30.5,
                "`length`",
            ),
            (
                "<NUMBER OF NODES> 3\n<NUMBER OF LINKS> 2\n<END OF METADATA>\n\n~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time\t;\n\t1\t2\t900\t1.5\t2\t;\n\t2\t3\t900\t2.5\t3\t;\n",
                4.0,
                "`length`",
            ),
            ("3 2\n1 2 5\n2 3 5\n", 10.0, "line 1 counts"),
            ("3\n2\n1 2 5\n2 3 5\n", 10.0, "counts"),
            ("3 2 1 3\n1 2 5\n2 3 5\n", 10.0, "counts"),
            ("1 2\n2 3\n", 2.0, "unweighted"),
            ("1,New York\nNew York,3\n", 2.0, "unweighted"),
            (
                "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n",
                2.0,
                "`FromNodeId`",
            ),
            ("# cost to from\n5 2 1\n6 3 2\n", 11.0, ""),
            ("% a comment\n1 2 5\n2 3 5\n", 10.0, ""),
            (
                "Source,Target,Type,Id,Label,Weight\n2,1,Undirected,0,,1.5\n2,3,Directed,1,,2\n",
                3.5,
                "`Type`",
            ),
            ("node1,node2,distance (km)\n1,2,4\n2,3,5", 9.0, ""),
            ("from,to,cost\n1,2.0,4\n2,3.0,5", 9.0, ""),
            ("1 2 {'weight': 4}\n2 3 {'weight': 5.5}", 9.5, ""),
            ("1 2 {}\n2 3 {}", 2.0, "unweighted"),
            ("1 -> 2 4\n2 -> 3 5", 9.0, ""),
            (
                "from_stop_id,to_stop_id,start_time,price\n1,2,900,4\n2,3,930,5",
                9.0,
                "`price`",
            ),
            (
                "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 4\n3 2 5",
                9.0,
                "counts",
            ),
            ("undirected\n2 1 5\n2 3 5\n1 3 99", 10.0, "both ways"),
            (
                "# Undirected graph\n2 1 5\n2 3 5\n1 3 99",
                10.0,
                "both ways",
            ),
            ("directed: false\n2 1 5\n2 3 5\n1 3 99", 10.0, "both ways"),
            (
                "from,to,cost,is_bidirectional\n2,1,5,1\n2,3,5,0",
                10.0,
                "back",
            ),
            (
                "from,to,cost,direction\n2,1,5,Two-way\n3,2,5,backward\n3,1,1,forward",
                10.0,
                "`direction`",
            ),
            (
                "from,to,Travel Dir,cost\n2,1,<->,5\n3,2,TF,5\n1,3,<-,1",
                10.0,
                "back as",
            ),
            (
                "u,v,length,oneway_flag\n2,1,5,no\n3,2,5,-1\n3,1,1,yes",
                10.0,
                "back as",
            ),
            (
                "u,v,cost,reverse_cost,oneway\n2,1,5,6,no\n2,3,5,5,\n3,1,1,1,yes",
                11.0,
                "back as",
            ),
            ("2,1,5,both\n2,3,5,one-way\n3,1,1,one-way", 10.0, "column 4"),
            (
                "from,to,cost,direction\n1,2,5,N\n2,3,5,east\n3,1,1,SW",
                10.0,
                "`cost` (",
            ),
            ("1 2 3\n2 3 4", 7.0, "not a place and two neighbours"),
            ("from,to,cost\n1,2,3\n2,3,1\n3,1,2", 4.0, ""),
            ("0,1,2\n1,3,5", 5.0, "not the header"),
            ("weight,a,b\n4,1,2\n5,2,3", 9.0, ""),
            ("id,a,b\n7,1,2\n8,2,3", 2.0, "unweighted"),
            ("from,to,road_id\n1,2,7\n2,3,8", 2.0, "unweighted"),
            ("from,to,street\n1,2,High\n2,3,Low", 2.0, "unweighted"),
            ("from,to,toll\n1,2,7\n2,3,8", 15.0, "`toll`"),
            (
                "\"from\" \"to\" \"weight\"\n\"7\" 1 2 4\n\"8\" 2 3 5",
                9.0,
                "",
            ),
            (
                "| from | to | cost |\n|---|---|---|\n| 1 | 2 | 4 |\n| 2 | 3 | 5 |",
                9.0,
                "",
            ),
            ("from,to,cost\n1,2,4\nfrom,to,cost\n2,3,5", 9.0, ""),
        ],
    );
}

#[test]
fn options_name_other_columns() {
    let with = |names: [Option<&str>; 3], unweighted| {
        let [from, to, cost] = names.map(|name| name.map(Into::into));
        Options {
            columns: Columns {
                from,
                to,
                cost,
                unweighted,
            },
            ..Options::default()
        }
    };
    let table = "a,b,km,Free Flow\n1,2,10,1\n2,3,20,2";
    assert_costs(
        &with([Some("a"), Some("b"), Some("free_flow")], false),
        &[(table, 3.0, "`Free Flow`")],
    );
    assert_costs(
        &with([Some("2"), Some("3"), Some("1")], false),
        &[("5 1 2 0\n6 2 3 0", 11.0, "column 1")],
    );
    assert_costs(
        &with([None; 3], true),
        &[("1 2 5\n2 3 5", 2.0, "unweighted")],
    );
    let doubtful = "3 2 1\n1 2 5\n2 3 5";
    assert_costs(
        &with([Some("1"), None, None], false),
        &[(doubtful, 10.0, "")],
    );
    assert_costs(
        &Options {
            skip_lines: 1,
            ..Options::default()
        },
        &[(doubtful, 10.0, "")],
    );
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

/// Files in which dropping or adding a line would change the cost.
const FILES: [&str; 10] = [
    "S.#.\n#.#.\n#...\n###E",
    "##S##\n## ##\n     \n## ##\n##E##",
    "S#   \n # # \n   #E",
    "S,,#\n,,\n#,,E",
    "0 0 1 1\n1 0 1 1\n1 0 0 0",
    "1 2 5\n2 4 5\n4 3 5\n1 3 99",
    "to,from,cost\n2,1,5\n3,2,5\n3,1,99",
    "1,2\n2,4\n4,3",
    "p sp 3 3\na 1 2 5\na 2 3 5\na 1 3 99",
    "a 1 2 5\na 2 3 5\na 1 3 99",
];
const LINES: [&str; 14] = [
    "",
    "```",
    "Exercise",
    "Exercise 7",
    "My map of the town",
    "# a comment",
    "# drawn in 2024",
    "// note",
    "=========",
    "3",
    "4",
    "12 40",
    "Size: 4 x 4",
    "Total length 15",
];
const LABELS: [&str; 5] = ["row: ", "first = ", "1. ", "7) ", "> "];

/// Puts lines anywhere in a text, and perhaps a label before one of its own.
fn decorated(text: &'static str) -> impl Strategy<Value = String> {
    let count = text.lines().count();
    (
        vec((0..=count, select(&LINES)), 0..3),
        0..4 * count,
        select(&LABELS),
    )
        .prop_map(move |(additions, labelled, label)| {
            let mut lines = Vec::from_iter(text.lines().map(String::from));
            lines
                .iter_mut()
                .skip(labelled)
                .take(1)
                .for_each(|line| line.insert_str(0, label));
            additions
                .into_iter()
                .for_each(|(at, line)| lines.insert(at, line.into()));
            lines.join("\n")
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_decorated_map_gives_the_same_cost_or_is_refused(
        (plain, text) in select(&FILES).prop_flat_map(|plain| (Just(plain), decorated(plain))),
    ) {
        if let Ok((cost, _)) = solve(&text, &Options::default()) {
            prop_assert_eq!(cost, solve(plain, &Options::default()).unwrap().0, "{}", text);
        }
    }

    #[test]
    fn decorated_queries_are_all_asked_or_one_is_refused(
        on_grid in decorated("y1,x1,y2,x2\n0,0,1,1\n1,1,2,3"),
        on_network in decorated("to from\n1 2\n3 1"),
    ) {
        let grid = read::maze(FILES[0].as_bytes()).unwrap().grid;
        if let Ok(Ok(rows)) = read::grid_queries(on_grid.as_bytes(), &grid).map(Result::<Vec<_>, _>::from_iter) {
            let ends = rows.iter().map(|row| format!("{} {}", row.from, row.to));
            prop_assert_eq!(Vec::from_iter(ends), ["0,0 1,1", "1,1 3,2"], "{}", on_grid);
        }
        let network = read::dimacs(FILES[8].as_bytes()).unwrap();
        if let Ok(Ok(rows)) = read::network_queries(on_network.as_bytes(), &network).map(Result::<Vec<_>, _>::from_iter) {
            let ends = rows.iter().map(|row| (row.from.index(), row.to.index()));
            prop_assert_eq!(Vec::from_iter(ends), [(1, 0), (0, 2)], "{}", on_network);
        }
    }
}
