//! Files as people really save them, and files that must be refused.

mod arc_lists;
mod damaged;
mod decorated;
mod mazes;
mod queries;
mod refusals;

use deepen_paths::read::{self, Input, Options};
use deepen_paths::{Directions, Finder, Grid, GridFinder, Network, NetworkFinder, Point, Settings};

const MAZE: &str = "S . . # .\n. # . # .\n. # . . .\n. . # # .\n. . . . E\n";

fn grid(text: &str) -> Grid {
    match read::any(text.as_bytes()).unwrap() {
        Input::Maze(maze) => maze.grid,
        Input::Map(grid) => grid,
        Input::Network(_) => panic!("read as a network: {text}"),
    }
}

fn network(text: &str) -> Network {
    match read::any(text.as_bytes()) {
        Ok(Input::Network(network)) => network,
        other => panic!("{text}: {other:?}"),
    }
}

fn cost(network: &Network, from: &str, to: &str) -> Option<f64> {
    let finder = NetworkFinder::new(network, Settings::default()).unwrap();
    finder
        .find(network.node(from).unwrap(), network.node(to).unwrap())
        .unwrap()
        .cost()
}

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
