//! Mazes and maps as courses and other programs write them.

use deepen_paths::read::{self, Input, Options, Symbols};
use deepen_paths::{Directions, Finder, GridFinder, Point, Settings};

use crate::{MAZE, assert_costs, grid};

#[test]
fn a_maze_reads_the_same_however_it_is_saved() {
    for text in [
        MAZE.replace(' ', ""),
        MAZE.replace(' ', "\t").replace('\n', "\r\n"),
        MAZE.replace(' ', ";").replace('\n', "\r"),
        MAZE.to_lowercase().replace('\n', "  \n\n"),
        format!("\u{feff}Maze number 1\n5 5\n{MAZE}\nCosts 8 to walk"),
    ] {
        let Ok(Input::Maze(maze)) = read::any(text.as_bytes()) else {
            panic!("{text}")
        };
        assert_eq!(
            (maze.grid, maze.start, maze.end),
            (grid(MAZE), Some(Point::new(0, 0)), Some(Point::new(4, 4)))
        );
    }
}

#[test]
fn water_is_entered_only_from_water() {
    let lake = grid("type octile\nheight 3\nwidth 4\nmap\n.WW.\nGWWS\n.T..\n");
    let finder = GridFinder::new(&lake, Directions::Eight, Settings::default()).unwrap();
    let cost = |from: &str, to: &str| {
        finder
            .find(from.parse().unwrap(), to.parse().unwrap())
            .unwrap()
            .cost()
    };
    assert_eq!([cost("0,0", "1,0"), cost("0,0", "3,0")], [None, None]);
    assert_eq!(
        [cost("1,0", "2,1"), cost("1,0", "3,0")],
        [Some(std::f64::consts::SQRT_2), Some(2.0)]
    );
}

#[test]
fn spaces_are_open_cells_where_the_rows_need_them() {
    let drawn = "# ####\n#S   #\n## #E#\n######";
    assert_eq!(grid(drawn), grid(&drawn.replace(' ', ".")));
    assert!(read::any("S . #\n.   #\n. . E".as_bytes()).is_err());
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
