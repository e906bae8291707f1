//! Lists of arcs as courses and other programs write them.

use deepen_paths::draw::Picture;
use deepen_paths::read::{self, Columns, Options};
use deepen_paths::{Finder, Network, NetworkFinder, Settings};

use crate::{MAZE, assert_costs, cost, grid, network};

#[test]
fn a_list_of_arcs_reads_the_same_however_it_is_saved() {
    for text in [
        "New York,B,1.5\nB,C,2\n",
        "NetworkQuery in 2024\n\nfrom, to, cost\nNew York, B, 1.5\n# closed\nB, C, 2\n,,\n",
        "Von;Nach;km\r\nNew York;B;1,5\r\nB;C;2\r\n",
        "\"New York\"  B  1.5\nB C 2e0",
        ",Weight,Target,Source,note\n0,1.5,B,\"New York\",\"a, b\"\n1,2,C,B,\n",
        "##########\nNew York\tB\t1.5\nB\tC\t2\n",
    ] {
        assert_eq!(cost(&network(text), "new york", "C"), Some(3.5), "{text}");
    }
    assert_eq!(cost(&network("A;B;2.125\nB;C;0.5"), "A", "C"), Some(2.625));
    assert_eq!(cost(&network("S,E,4"), "S", "E"), Some(4.0));
}

#[test]
fn dimacs_ids_may_start_anywhere() {
    assert_eq!(
        cost(
            &network("c hello\np sp 3 3\na 0 1 5\na 0 1 2\na 1 2 0\n"),
            "0",
            "2"
        ),
        Some(2.0)
    );
    assert_eq!(
        cost(
            &network("A title\na 7 9000000000 5\na 7 7 1\n"),
            "7",
            "9000000000"
        ),
        Some(5.0)
    );
    assert_eq!(cost(&network("p sp 3 1\na 1 2 5\n"), "1", "3"), None);
    assert!(network("p sp 3 1\na 1 2 5\n").node("0").is_err());
}

#[test]
fn coordinates_must_cover_every_place_that_has_arcs() {
    let read = |text: &str| read::coordinates(text.as_bytes(), network("p sp 3 1\na 1 2 5\n"));
    assert!(
        read("c x\np aux sp co 3\nv 1 -73530767 41085396\nv 2 -73530538 41086098\n")
            .unwrap()
            .has_coordinates()
    );
    assert_eq!(
        read("v 1 0 0\n").unwrap_err().to_string(),
        "the place `2` has no coordinates"
    );
}

#[test]
fn names_stay_text_in_a_picture() {
    let map = Network::named([("<script>", "A&B", 1.0)]).unwrap();
    let (from, to) = (map.node("<script>").unwrap(), map.node("A&B").unwrap());
    let answer = NetworkFinder::new(&map, Settings::default())
        .unwrap()
        .find(from, to)
        .unwrap();
    let svg = Picture {
        map: &map,
        from,
        to,
        answer: &answer,
    }
    .svg();
    assert!(
        svg.contains(">&lt;script&gt;</text>") && svg.contains(">A&amp;B</text>"),
        "{svg}"
    );
}

#[test]
fn a_spreadsheets_error_is_not_a_comment() {
    let error = read::any("Ash,Elm,1\n#REF!,Oak,2".as_bytes()).unwrap_err();
    assert_eq!(error.line, Some(2));
    let rows = read::grid_queries("#N/A,0,4,2\n# note\n1,0,4,2".as_bytes(), &grid(MAZE)).unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(Result::is_ok)),
        [false, true]
    );
}

#[test]
fn names_are_found_however_they_are_typed_unless_two_look_alike() {
    let towns = Network::named([("São Paulo", "Rio", 1.0)]).unwrap();
    assert_eq!(towns.node("SA\u{303}O\u{a0}paulo"), towns.node("São Paulo"));
    assert_eq!(towns.lookalikes(), None);
    let twins = Network::named([("a", "Rio", 1.0), ("RIO", "A", 1.0)]).unwrap();
    assert_eq!(
        twins.lookalikes().unwrap().map(|name| name.to_string()),
        ["a", "A"]
    );
    assert!(twins.node("RIO").is_ok() && twins.node("rio").is_err());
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
