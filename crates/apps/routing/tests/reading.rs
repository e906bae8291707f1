//! `.vrp` files, and the checks on solutions.

use deepen_routing::{Distances, Instance, Solution, SolutionError, Solver};
use deepen_search::Limits;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const FILE: &str = "NAME : tiny-n4-k1
COMMENT : (a right triangle, and one more)
TYPE : CVRP
DIMENSION : 4
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 10
NODE_COORD_SECTION
1 0 0
2 3 0
3 3 4
4 -1.5 2
DEMAND_SECTION
1 0
2 4
3 6
4 7
DEPOT_SECTION
1
-1
EOF
";

fn instance() -> Instance {
    FILE.parse().unwrap()
}

#[test]
fn every_spelling_gives_the_same_instance() {
    for text in [
        FILE.to_lowercase(),
        format!("\u{feff}{}", &FILE[FILE.find("DIMENSION").unwrap()..]),
        FILE.replace(' ', "\t").replace('\n', "\t\r\n\r\n"),
        FILE.replace('\n', "\r"),
        FILE.replace(" : ", ":").replace(' ', ";"),
        FILE.replace("_SECTION", "_SECTION :")
            .replace("3 6", "3, 6.0 # kilos"),
        FILE.replace("2 3 0\n3 3 4", "3 3 4\n2 3e0 0"),
        FILE.replace("DEPOT_SECTION\n1\n-1\nEOF\n", ""),
        format!("Route plan for week 11\n# Max route length 11\n{FILE}"),
        format!("Vehicles for Monday\n\n{FILE}Checked twice"),
    ] {
        assert_eq!(text.parse(), Ok(instance()), "{text}");
    }
}

#[test]
fn what_cannot_be_solved_is_refused_by_name() {
    for (from, to, message) in [
        (
            "CVRP",
            "VRPTW",
            "line 3: TYPE VRPTW (time windows) is not supported",
        ),
        (
            "EUC_2D",
            "EUC_3D",
            "line 5: EDGE_WEIGHT_TYPE EUC_3D is not supported",
        ),
        ("EUC_2D", "EXPLICIT", "EDGE_WEIGHT_FORMAT is missing"),
        (
            "CAPACITY",
            "DISTANCE : 9\nCAPACITY",
            "customer 2 (node 3) is too far",
        ),
        (
            "NAME",
            "VEHICLES : 1\nNAME",
            "the demands do not fit in a fleet of 1",
        ),
        (
            "NAME",
            "MAXSTOPS : 2\nNAME",
            "line 1: MAXSTOPS is not supported",
        ),
        (
            "NAME",
            "Maxstops: 2\nNAME",
            "line 1: MAXSTOPS is not supported",
        ),
        (
            "NAME",
            "Route #1: 2 3\nNAME",
            "line 1: a route belongs in a .sol file",
        ),
        ("NAME", "5 1 1\nNAME", "line 1: expected a keyword"),
        (
            "NAME",
            "CAPACITY 20\nNAME",
            "line 7: CAPACITY is given twice",
        ),
        (
            "NAME",
            "C101\n\nVEHICLE\n",
            "line 3: Solomon's format, which has time windows",
        ),
        ("TYPE : CVRP", "TYPE : \x1b[2J", "line 3: TYPE \\u{1b}"),
        (
            "EOF",
            "TIME_WINDOW_SECTION",
            "line 20: TIME_WINDOW_SECTION (time windows)",
        ),
        (
            "1\n-1",
            "1\n3\n-1",
            "line 19: a second depot is not supported",
        ),
        ("1\n-1", "3\n-1", "node 3 is the depot, but has a demand"),
        (
            "4 7",
            "4 11",
            "customer 3 (node 4) has demand 11, over the capacity of 10",
        ),
        ("4 7", "4 -7", "line 16: expected a whole number"),
        ("4 7", "3 7", "line 16: node 3 is listed twice"),
        (
            "4 7",
            "5 7",
            "line 16: expected a node from 1 to 4, found `5`",
        ),
        ("4 7\n", "", "node 4 of DEMAND_SECTION is missing"),
        ("-1.5", "-1,5", "line 11: expected a node, x and y"),
        ("-1.5", "nan", "the coordinates of node 4"),
        ("CAPACITY : 10\n", "", "CAPACITY is missing"),
        (
            "DIMENSION : 4",
            "DIMENSION : 30001",
            "30000 customers are too many",
        ),
        ("EOF", "EOF\nDIMENSION : 2", "line 21: a second instance"),
    ] {
        let error = FILE
            .replace(from, to)
            .parse::<Instance>()
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_sentence_that_could_state_a_limit_is_not_skipped() {
    for line in [
        "Max route length 11",
        "Trucks 3",
        "Use at most 2 vans",
        "no tour over 11km",
    ] {
        for text in [format!("{line}\n{FILE}"), format!("{FILE}{line}")] {
            let error = text.parse::<Instance>().unwrap_err().to_string();
            assert!(
                error.contains(&format!("`{line}` could state a limit")),
                "{error}"
            );
        }
    }
}

#[test]
fn a_solution_is_costed_with_rounded_legs_and_shown() {
    let routes = vec![vec![1, 2], vec![], vec![3]];
    assert_eq!(
        Solution::new(&instance(), routes.clone())
            .unwrap()
            .distance(),
        17.0
    );
    let rounded = instance().with_distances(Distances::Rounded).unwrap();
    let solution = Solution::new(&rounded, routes).unwrap();
    assert_eq!(solution.length(), 17.0);
    // 3 + 4 + 5, and twice 2.5 rounded up.
    assert_eq!(solution.to_string(), "Route #1: 1 2\nRoute #2: 3\nCost 18");
    assert_eq!(solution.svg(&instance()).matches("<circle").count(), 3);
}

#[test]
fn faulty_routes_are_not_a_solution() {
    for (routes, error) in [
        (vec![vec![1, 2]], SolutionError::Unvisited(3)),
        (vec![vec![1, 2], vec![3, 2]], SolutionError::Repeated(2)),
        (vec![vec![0, 1, 2], vec![3]], SolutionError::Unknown(0)),
        (vec![vec![1, 2], vec![4]], SolutionError::Unknown(4)),
        (
            vec![vec![2], vec![1, 3]],
            SolutionError::Overloaded { route: 2, load: 11 },
        ),
    ] {
        assert_eq!(Solution::new(&instance(), routes), Err(error));
    }
}

fn solved(text: &str) -> Solution {
    let instance = text
        .parse()
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    Solver::new()
        .solve(&instance, &Limits::new().max_nodes(100))
        .unwrap()
        .solution
}

#[test]
fn distances_are_exact_if_the_file_has_decimals_or_says_so() {
    let whole = FILE.replace("-1.5", "-1");
    for (text, distances) in [
        (whole.clone(), Distances::Rounded),
        (whole.replace("EUC_2D", "EXACT_2D"), Distances::Exact),
        (whole.replace("3 3 4", "3 3.000 4.000"), Distances::Exact),
    ] {
        assert_eq!(text.parse::<Instance>().unwrap().distances(), distances);
    }
}

#[test]
fn a_matrix_reads_the_same_in_every_layout() {
    let header = &FILE[..FILE.find("NODE_COORD").unwrap()].replace("EUC_2D", "EXPLICIT");
    let file = |format: &str, weights: &str| {
        let demands = &FILE[FILE.find("DEMAND").unwrap()..];
        format!("{header}EDGE_WEIGHT_FORMAT: {format}\nEDGE_WEIGHT_SECTION\n{weights}\n{demands}")
    };
    let full = "9999 3 5 2.5\n3 0 4 6\n5 4 0 7\n2.5 6 7 0";
    for (format, weights) in [
        ("FULL_MATRIX", full),
        ("LOWER_ROW", "3 5 4 2.5\n6 7"),
        ("LOWER_DIAG_ROW", "0 3 0 5 4 0 2.5 6 7 0"),
        ("UPPER_ROW", "3 5 2.5 4 6 7"),
        ("UPPER_DIAG_ROW", "0 3 5 2.5 0 4 6 0 7 0"),
    ] {
        assert_eq!(solved(&file(format, weights)).distance(), 17.0, "{format}");
    }
    let error = |text: String| text.parse::<Instance>().unwrap_err().to_string();
    assert!(error(file("LOWER_ROW", full)).contains("has 16 numbers"));
    assert!(error(file("FULL_MATRIX", &full.replace("5 4", "5 1"))).contains("same both ways"));
}

#[test]
fn customers_keep_their_numbers_wherever_the_depot_is() {
    let moved = FILE
        .replace("1 0\n2 4\n3 6", "1 6\n2 4\n3 0")
        .replace("1\n-1", "3\n-1");
    let mut routes = solved(&moved).routes().to_vec();
    routes.iter_mut().for_each(|route| route.sort_unstable());
    routes.sort();
    assert_eq!(routes, [vec![0, 1], vec![3]]);
}

#[test]
fn service_times_count_towards_a_routes_length_but_not_the_cost() {
    let cost = |lines: &str| solved(&format!("{lines}\n{FILE}")).distance();
    assert_eq!(cost("DISTANCE : 14\nSERVICE_TIME : 1"), 17.0);
    assert_eq!(cost("DISTANCE : 14\nSERVICE_TIME : 1.1"), 21.0);
    assert_eq!(
        cost("DISTANCE : 14\nSERVICE_TIME_SECTION\n1 0\n2 3\n3 0\n4 0"),
        21.0
    );
}

#[test]
fn a_tsp_is_one_route() {
    // Two routes would be as short, since node 1 lies between the others.
    let line = "TYPE: TSP\nDIMENSION: 3\nNODE_COORD_SECTION\n1 0 0\n2 0 1\n3 0 -1\n";
    assert_eq!((solved(line).routes().len(), solved(line).cost()), (1, 4));
    // A degree is 111.3 km, and each leg is rounded up.
    assert_eq!(
        solved(&format!("EDGE_WEIGHT_TYPE: GEO\n{line}")).cost(),
        112 + 223 + 112
    );
}

const DECORATIONS: [&str; 12] = [
    "",
    "# note 1 2",
    "Monday",
    "Set 2",
    "Vehicles for the north",
    "4",
    "4 10",
    "id x y",
    "Total: 17",
    "---",
    ",,",
    "COMMENT : 3 trucks",
];

const PIECES: &str =
    "|0|-1| 1e8 | 4294967295 |1e400|nan|\n|\r|,|#|é|EOF\n|DIMENSION 1\n|\nCAPACITY 4294967295\n";

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_solved(
        edits in vec((0..FILE.len(), 0..4usize, select(Vec::from_iter(PIECES.split('|')))), 1..3),
    ) {
        let mut text = FILE.as_bytes().to_vec();
        for (at, cut, piece) in edits {
            text.splice(at.min(text.len())..(at + cut).min(text.len()), piece.bytes());
        }
        if let Ok(instance) = String::from_utf8_lossy(&text).parse::<Instance>() {
            let report = Solver::new().solve(&instance, &Limits::new().max_nodes(20)).unwrap();
            prop_assert_eq!(report.solution.svg(&instance).matches("<circle").count(), instance.customers().len());
        }
    }

    #[test]
    fn a_decorated_file_is_the_same_instance_or_is_refused(
        additions in vec((0..=20usize, select(&DECORATIONS)), 1..4),
    ) {
        let mut lines = Vec::from_iter(FILE.lines());
        for (at, line) in additions {
            lines.insert(at, line);
        }
        if let Ok(decorated) = lines.join("\n").parse::<Instance>() {
            prop_assert_eq!(decorated, instance());
        }
    }
}

#[test]
fn a_matrix_is_kept_within_the_memory_limit() {
    let text = "TYPE: TSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: ATT\nNODE_COORD_SECTION\n1 0 0\n2 3 4";
    let read = |bytes| Instance::read_within(text.as_bytes(), bytes).err();
    assert_eq!(
        [read(31), read(32)],
        [Some(deepen_routing::ParseError::Memory(32)), None]
    );
}
