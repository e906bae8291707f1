//! deepen-paths against `pathfinding::astar`, on one thread, preprocessing included.
//!
//! By default criterion measures generated maps and roads. With `DEEPEN_PATHS_DATA` set to a folder,
//! each of its scenario files and DIMACS graphs is answered once by both, and the costs are compared.
//! `DEEPEN_PATHS_ONLY` then keeps the files whose name contains it.

use std::env;
use std::f64::consts::SQRT_2;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::time::Instant;

use criterion::Criterion;
use deepen_paths::{
    Directions, Finder, Grid, GridFinder, Network, NetworkFinder, Node, Point, Settings, Terrain,
    generate, read,
};
use pathfinding::prelude::astar;

/// A map with its queries.
enum Work {
    Grid(Grid, Vec<(Point, Point)>),
    Roads(Network, Vec<(Node, Node)>),
}

type Costs = Vec<Option<f64>>;

impl Work {
    fn grid(grid: Grid, queries: usize) -> Self {
        let queries = generate::grid_queries(&grid, queries, 1);
        Self::Grid(grid, queries)
    }

    fn roads(network: Network) -> Self {
        let queries = generate::network_queries(&network, 1000, 1);
        Self::Roads(network, queries)
    }

    fn deepen(&self) -> Costs {
        match self {
            Self::Grid(grid, queries) => answer_all(
                GridFinder::new(grid, Directions::Eight, Settings::default()).unwrap(),
                queries,
            ),
            Self::Roads(network, queries) => answer_all(
                NetworkFinder::new(network, Settings::default()).unwrap(),
                queries,
            ),
        }
    }

    fn pathfinding(&self) -> Costs {
        match self {
            Self::Grid(grid, queries) => astar_on_grid(grid, queries),
            Self::Roads(network, queries) => astar_on_roads(network, queries),
        }
    }
}

fn answer_all<F: Finder>(mut finder: F, queries: &[(F::Place, F::Place)]) -> Costs {
    finder.prepare(queries);
    queries
        .iter()
        .map(|&(from, to)| finder.find(from, to).unwrap().cost())
        .collect()
}

/// The peer at its best: whole-number costs, one-word states, and no allocation for successors.
fn astar_on_grid(grid: &Grid, queries: &[(Point, Point)]) -> Costs {
    const STRAIGHT: u64 = 1 << 30;
    const DIAGONAL: u64 = (STRAIGHT as f64 * SQRT_2) as u64;
    const STEPS: [(i32, i32); 8] = [
        (1, 0),
        (0, 1),
        (-1, 0),
        (0, -1),
        (1, 1),
        (-1, 1),
        (-1, -1),
        (1, -1),
    ];
    let stride = grid.width() as i32 + 2;
    let is_land = |cell: i32| {
        grid.terrain(Point::new(
            (cell % stride - 1) as u32,
            (cell / stride - 1) as u32,
        )) == Terrain::Land
    };
    let open: Vec<bool> = (0..stride * (grid.height() as i32 + 2))
        .map(is_land)
        .collect();
    let open = |cell: i32| open[cell as usize];
    let successors = |&cell: &i32| {
        let allowed = move |&(dx, dy): &(i32, i32)| {
            open(cell + dx + dy * stride) && open(cell + dx) && open(cell + dy * stride)
        };
        STEPS.into_iter().filter(allowed).map(move |(dx, dy)| {
            (
                cell + dx + dy * stride,
                if dx * dy == 0 { STRAIGHT } else { DIAGONAL },
            )
        })
    };
    let solve = |&(from, to): &(Point, Point)| {
        let [start, goal] =
            [from, to].map(|point| (point.y as i32 + 1) * stride + point.x as i32 + 1);
        let octile = |&cell: &i32| {
            let (dx, dy) = (
                (cell % stride - 1).abs_diff(to.x as i32),
                (cell / stride - 1).abs_diff(to.y as i32),
            );
            u64::from(dx.abs_diff(dy)) * STRAIGHT + u64::from(dx.min(dy)) * DIAGONAL
        };
        astar(&start, successors, octile, |&cell| cell == goal)
            .map(|(_, cost)| cost as f64 / STRAIGHT as f64)
    };
    queries.iter().map(solve).collect()
}

fn astar_on_roads(network: &Network, queries: &[(Node, Node)]) -> Costs {
    let whole = |node| {
        network
            .arcs_from(node)
            .map(|(head, cost)| (head, cost as u64))
            .collect()
    };
    let arcs: Vec<Vec<(Node, u64)>> = network.nodes().map(whole).collect();
    let solve = |&(from, to): &(Node, Node)| {
        astar(
            &from,
            |node| arcs[node.index()].iter().copied(),
            |_| 0,
            |&node| node == to,
        )
    };
    queries
        .iter()
        .map(solve)
        .map(|found| found.map(|(_, cost)| cost as f64))
        .collect()
}

fn generated() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, work) in [
        (
            "maze",
            Work::grid(generate::maze(129, 129, 0.02, 1).unwrap(), 200),
        ),
        (
            "scatter",
            Work::grid(generate::scatter(128, 128, 0.15, 1).unwrap(), 200),
        ),
        ("roads", Work::roads(generate::roads(60, 1).unwrap())),
    ] {
        let mut group = criterion.benchmark_group(format!("paths/{name}"));
        group.bench_function("deepen", |b| b.iter(|| work.deepen()));
        group.bench_function("pathfinding", |b| b.iter(|| work.pathfinding()));
    }
    criterion.final_summary();
}

/// A graph with random queries, or a scenario with the map whose name begins its own.
fn load(file: &Path, files: &[impl AsRef<Path>]) -> Option<Work> {
    let open = |path: &Path| BufReader::new(File::open(path).unwrap());
    if file.extension()? == "gr" {
        return Some(Work::roads(read::dimacs(open(file)).unwrap()));
    }
    let name = file.to_str()?.strip_suffix(".scen")?;
    let map = files.iter().map(AsRef::as_ref).find(|map| {
        map.to_str()
            .and_then(|map| map.strip_suffix(".map"))
            .is_some_and(|stem| name.starts_with(stem))
    })?;
    let grid = read::map(open(map)).unwrap();
    let rows = read::grid_queries(open(file), &grid).unwrap();
    Some(Work::Grid(
        grid,
        rows.iter()
            .flatten()
            .map(|query| (query.from, query.to))
            .collect(),
    ))
}

fn whole_files(folder: &Path) {
    let only = env::var("DEEPEN_PATHS_ONLY").unwrap_or_default();
    let mut files: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    println!(
        "{:28} {:>8} {:>12} {:>15} {:>8}",
        "file", "queries", "deepen (s)", "pathfinding (s)", "ratio"
    );
    for file in &files {
        let name = file.file_name().unwrap().to_string_lossy();
        let Some(work) = name.contains(&only).then(|| load(file, &files)).flatten() else {
            continue;
        };
        let [(ours, our_time), (theirs, their_time)] =
            [Work::deepen, Work::pathfinding].map(|solve| {
                let start = Instant::now();
                (solve(&work), start.elapsed().as_secs_f64())
            });
        let agree = |(a, b): (&Option<f64>, &Option<f64>)| {
            a == b || a.zip(*b).is_some_and(|(a, b)| (a - b).abs() < 1e-4)
        };
        assert!(
            ours.iter().zip(&theirs).all(agree),
            "{name}: the costs differ"
        );
        println!(
            "{name:28} {:8} {our_time:12.4} {their_time:15.4} {:8.1}",
            ours.len(),
            their_time / our_time
        );
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .unwrap();
    match env::var_os("DEEPEN_PATHS_DATA") {
        Some(folder) => whole_files(Path::new(&folder)),
        None => generated(),
    }
}
