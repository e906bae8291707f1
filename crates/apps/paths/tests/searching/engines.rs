//! The engines on grids and networks.

use std::f64::consts::SQRT_2;

use deepen_paths::{
    Directions, Engine, Finder, Grid, GridFinder, Heuristic, Limits, Moves, Network, NetworkFinder,
    Node, Point, Settings, Status, Stop, Terrain, generate,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{check, settings};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn grid_steps(grid: &Grid, directions: Directions) -> impl Fn(Point) -> Vec<(Point, f64)> {
    let straight = |from, to| {
        matches!(
            (grid.terrain(from), grid.terrain(to)),
            (Terrain::Land | Terrain::Water, Terrain::Land) | (Terrain::Water, Terrain::Water)
        )
    };
    move |from| {
        let offsets = (-1..=1)
            .flat_map(|dx| (-1..=1).map(move |dy| (dx, dy)))
            .filter(|&offset| offset != (0, 0));
        let step = |(dx, dy)| {
            let to = Point::new(
                from.x.checked_add_signed(dx)?,
                from.y.checked_add_signed(dy)?,
            );
            if dx == 0 || dy == 0 {
                return straight(from, to).then_some((to, 1.0));
            }
            let sides = [Point::new(from.x, to.y), Point::new(to.x, from.y)];
            (directions == Directions::Eight
                && sides
                    .iter()
                    .all(|&side| straight(from, side) && straight(side, to)))
            .then_some((to, SQRT_2))
        };
        offsets.filter_map(step).collect()
    }
}

fn open_cells(grid: &Grid) -> Vec<Point> {
    let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Point::new(x, y)));
    cells
        .filter(|&point| grid.terrain(point) != Terrain::Wall)
        .collect()
}

/// Land with boxes of wall and water on it, from single cells to long bars.
fn grids(width: u32, height: u32) -> impl Strategy<Value = Grid> {
    let terrain = prop_oneof![4 => Just(Terrain::Wall), 1 => Just(Terrain::Water)];
    let side = || prop_oneof![4 => Just(1), 1 => 1..8u32];
    let boxes = vec(
        (0..width, 0..height, side(), side(), terrain),
        0..(width * height / 4) as usize,
    );
    (1..=width, 1..=height, boxes).prop_map(|(width, height, boxes)| {
        let cover = |point: Point| {
            boxes.iter().find(|&&(x, y, w, h, _)| {
                (x..x + w).contains(&point.x) && (y..y + h).contains(&point.y)
            })
        };
        Grid::from_fn(width, height, |point| {
            cover(point).map_or(Terrain::Land, |found| found.4)
        })
        .unwrap()
    })
}

fn check_grid(grid: &Grid, pick: usize, directions: Directions, moves: Moves, settings: Settings) {
    let cells = open_cells(grid);
    if !cells.is_empty() {
        let mut finder = GridFinder::with_moves(grid, directions, moves, settings).unwrap();
        finder.prepare(&[]);
        check(
            &finder,
            cells[pick % cells.len()],
            &cells,
            &grid_steps(grid, directions),
        );
    }
}

fn directions() -> impl Strategy<Value = Directions> {
    prop::sample::select(&[Directions::Four, Directions::Eight])
}

const ENGINES: [Engine; 7] = [
    Engine::Hierarchy,
    Engine::AStar,
    Engine::Fringe,
    Engine::Ida,
    Engine::IdaCached,
    Engine::Iddfs,
    Engine::Bfs,
];

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn jumps_match_on_grids_wider_or_taller_than_a_word(
        grid in prop_oneof![grids(24, 24), grids(80, 6), grids(6, 80)],
        pick: usize,
        directions in directions(),
    ) {
        for heuristic in [Heuristic::Auto, Heuristic::Landmarks] {
            check_grid(&grid, pick, directions, Moves::Jumps, settings(Engine::Auto, heuristic));
        }
        for engine in [Engine::Hierarchy, Engine::Fringe] {
            check_grid(&grid, pick, directions, Moves::Jumps, settings(engine, Heuristic::Auto));
        }
    }

    #[test]
    fn every_heuristic_matches_in_steps(grid in grids(12, 12), pick: usize, directions in directions()) {
        for heuristic in [Heuristic::None, Heuristic::Auto, Heuristic::Octile, Heuristic::Euclidean] {
            check_grid(&grid, pick, directions, Moves::Steps, settings(Engine::AStar, heuristic));
        }
    }

    #[test]
    fn every_engine_matches_on_grids(grid in grids(6, 5), pick: usize, directions in directions()) {
        for engine in ENGINES {
            for moves in [Moves::Steps, Moves::Jumps] {
                check_grid(&grid, pick, directions, moves, settings(engine, Heuristic::Auto));
            }
        }
    }

    /// With parallel arcs, self-loops, free cycles, decimal costs and meaningless coordinates.
    #[test]
    fn every_engine_matches_on_networks(
        arcs in vec((0..12u32, 0..12u32, prop_oneof![1 => Just(0), 9 => 0..300u32]), 0..36),
        coordinates in vec([0..50i32, 0..50i32], 12),
        pick in 0..12usize,
    ) {
        let in_tenths = |&(from, to, tenths): &(_, _, u32)| (from, to, f64::from(tenths) / 10.0);
        let arcs: Vec<_> = arcs.iter().map(in_tenths).collect();
        let position = |node: Node| Some(coordinates[node.index()].map(f64::from));
        let network = Network::numbered(12, arcs.clone()).unwrap();
        let network = network.with_coordinates(position).unwrap();
        let nodes: Vec<_> = network.nodes().collect();
        let steps = |node: Node| {
            let leaving = arcs.iter().filter(|arc| arc.0 as usize == node.index());
            leaving.map(|arc| (nodes[arc.1 as usize], arc.2)).collect()
        };
        for engine in ENGINES {
            for heuristic in [Heuristic::Auto, Heuristic::Landmarks] {
                let mut finder = NetworkFinder::new(&network, settings(engine, heuristic)).unwrap();
                finder.prepare(&[]);
                check(&finder, nodes[pick], &nodes, &steps);
            }
        }
    }
}

#[test]
fn the_straight_line_is_safe_and_useful_where_arcs_are_shorter_than_it() {
    let town = generate::roads(25, 1).unwrap();
    let nodes: Vec<_> = town.nodes().collect();
    let [none, euclidean, landmarks] =
        [Heuristic::None, Heuristic::Euclidean, Heuristic::Landmarks].map(|heuristic| {
            let mut finder = NetworkFinder::new(&town, settings(Engine::AStar, heuristic)).unwrap();
            finder.prepare(&[]);
            check(&finder, nodes[312], &nodes, &|node| {
                town.arcs_from(node).collect()
            });
            nodes
                .iter()
                .map(|&to| finder.find(nodes[312], to).unwrap().stats.counts.expanded)
                .sum::<u64>()
        });
    assert!(
        landmarks < euclidean && euclidean < none,
        "{landmarks} {euclidean} {none}"
    );
}

#[test]
fn cached_ida_finishes_long_paths_with_many_distinct_costs() {
    let maze = generate::maze(201, 201, 0.0, 4).unwrap();
    let scatter = generate::scatter(64, 64, 0.2, 5).unwrap();
    for (grid, moves) in [
        (&maze, Moves::Steps),
        (&maze, Moves::Jumps),
        (&scatter, Moves::Jumps),
    ] {
        let [astar, ida] = [Engine::AStar, Engine::IdaCached].map(|engine| {
            let finder = GridFinder::with_moves(
                grid,
                Directions::Eight,
                moves,
                settings(engine, Heuristic::Auto),
            )
            .unwrap();
            generate::grid_queries(grid, 4, 6)
                .iter()
                .map(|&(from, to)| finder.find(from, to).unwrap().cost())
                .collect::<Vec<_>>()
        });
        assert_eq!(astar, ida);
    }
}

#[test]
fn a_stopped_search_gives_a_true_lower_bound() {
    let maze = generate::maze(41, 41, 0.1, 7).unwrap();
    let find = |settings| {
        GridFinder::new(&maze, Directions::Four, settings)
            .unwrap()
            .find(Point::new(0, 0), Point::new(40, 40))
            .unwrap()
    };
    let least = find(Settings::default()).cost().unwrap();
    for engine in ENGINES {
        let answer = find(Settings {
            engine,
            limits: Limits::new().max_nodes(30),
            ..Settings::default()
        });
        assert_eq!(
            (answer.status, answer.cost()),
            (Status::Stopped(Stop::Nodes), None)
        );
        assert!(
            answer.lower_bound > 0.0 && answer.lower_bound <= least,
            "{engine:?}: {}",
            answer.lower_bound
        );
    }
}
