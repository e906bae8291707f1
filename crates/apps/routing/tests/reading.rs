//! `.vrp` files, and the checks on solutions.

use deepen_routing::{Instance, Solution, SolutionError, Solver};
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
        format!("Deliveries for Monday\n\n{FILE}Checked twice"),
    ] {
        assert_eq!(text.parse(), Ok(instance()), "{text}");
    }
}

#[test]
fn what_cannot_be_solved_is_refused_by_name() {
    for (from, to, message) in [
        ("CVRP", "VRPTW", "line 3: TYPE VRPTW is not supported"),
        (
            "EUC_2D",
            "EXPLICIT",
            "line 5: EDGE_WEIGHT_TYPE EXPLICIT is not supported",
        ),
        ("CAPACITY", "DISTANCE : 50\nCAPACITY", "line 6: DISTANCE"),
        ("NAME", "VEHICLES : 2\nNAME", "line 1: VEHICLES"),
        (
            "EOF",
            "TIME_WINDOW_SECTION",
            "line 20: TIME_WINDOW_SECTION is not supported",
        ),
        (
            "1\n-1",
            "1\n3\n-1",
            "line 19: a depot at node 3 is not supported",
        ),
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
fn a_solution_is_costed_with_rounded_legs_and_shown() {
    let solution = Solution::new(&instance(), vec![vec![1, 2], vec![], vec![3]]).unwrap();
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
            let report = Solver::new().solve(&instance, &Limits::new().max_nodes(50)).unwrap();
            prop_assert_eq!(report.solution.svg(&instance).matches("<circle").count(), instance.customers().len());
        }
    }
}
