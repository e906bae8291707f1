//! No text makes a reader panic, and what is drawn reads back.

use deepen_paths::draw::Picture;
use deepen_paths::read::{self, Input};
use deepen_paths::{Directions, Finder, GridFinder, NetworkFinder, Point, Settings};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{MAZE, grid, network};

/// A sound file of each kind.
const SAMPLES: [&str; 7] = [
    MAZE,
    "#####\n#S  #\n# #E#\n#####\n",
    "type octile\nheight 2\nwidth 3\nmap\n.W@\nGW.\n",
    "p sp 3 3\na 1 2 4\na 2 3 0.5\na 3 1 0\n",
    "from;to;cost\nAsh;Elm;1,5\n\"Elm\";Oak;2\n",
    "version 1\n0 m.map 5 5 0 0 4 4 8\n",
    "x1,y1,x2,y2\n0,0,4,4\n",
];

/// Reads the text as every kind of file, and asks a query of what is accepted.
fn read_and_search(text: &[u8]) {
    match read::any(text) {
        Ok(Input::Maze(read::Maze { grid, .. }) | Input::Map(grid)) => {
            let finder = GridFinder::new(&grid, Directions::Eight, Settings::default()).unwrap();
            for (from, to) in deepen_paths::generate::grid_queries(&grid, 2, 0) {
                finder.find(from, to).unwrap();
            }
        }
        Ok(Input::Network(network)) => {
            let finder = NetworkFinder::new(&network, Settings::default()).unwrap();
            for (from, to) in deepen_paths::generate::network_queries(&network, 2, 0) {
                finder.find(from, to).unwrap();
            }
        }
        Err(error) => assert!(error.line.is_none_or(|line| line <= text.len())),
    }
    let graph = network("a 1 2 5");
    let _ = read::grid_queries(text, &grid(MAZE));
    let _ = read::network_queries(text, &graph);
    let _ = read::coordinates(text, graph);
}

/// The pieces that the formats are made of, and some that they are not.
const PIECES: &str = "a |p sp |v |q |0 |1 |2 |-1 |1e400 |99999999999999999999 |\n|\n|\r|,|;|\"|\
    S|E|#|.|é|height 1\n|width 2\n|map\n|from,|to,";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_makes_a_reader_panic(
        words in vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..24),
    ) {
        read_and_search(words.concat().as_bytes());
    }

    #[test]
    fn no_damage_to_a_sound_file_makes_a_reader_panic(
        sample in select(&SAMPLES),
        edits in vec((0..60usize, 0..3usize, select(PIECES.split('|').collect::<Vec<_>>())), 1..4),
    ) {
        let mut text = sample.as_bytes().to_vec();
        for (at, cut, piece) in edits {
            text.splice(at.min(text.len())..(at + cut).min(text.len()), piece.bytes());
        }
        read_and_search(&text);
    }

    #[test]
    fn a_drawn_maze_reads_back(width in 2..70u32, height in 1..9u32, seed: u64, spaced: bool) {
        let map = deepen_paths::generate::maze(width, height, 0.2, seed).unwrap();
        let start = Point::new(0, 0);
        let finder = GridFinder::new(&map, Directions::Four, Settings::default()).unwrap();
        let answer = finder.find(start, start).unwrap();
        let text = Picture { map: &map, from: start, to: start, answer: &answer }.text(spaced);
        let maze = read::maze(text.as_bytes()).unwrap();
        prop_assert_eq!((maze.grid, maze.start, maze.spaced), (map, Some(start), spaced));
    }
}
