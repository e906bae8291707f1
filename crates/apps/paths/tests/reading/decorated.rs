//! Titles, comments and labels never change an answer.

use deepen_paths::read::{self, Options};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::solve;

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
