//! Seeded mazes, maps and road networks, for tests and benchmarks.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{Error, Grid, Network, Node, Point, Terrain};

/// A maze with corridors one cell wide and a room at every pair of even coordinates.
///
/// A random walk carves one way between any two rooms. Each wall left between rooms is then opened
/// with probability `loops`.
///
/// # Errors
/// If the size is zero or past the limits.
pub fn maze(width: u32, height: u32, loops: f64, seed: u64) -> Result<Grid, Error> {
    Grid::check_size(width.into(), height.into())?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let index = |Point { x, y }| (y * width + x) as usize;
    let mut carved = vec![false; (width * height) as usize];
    let mut walk = vec![Point::new(0, 0)];
    while let Some(&room) = walk.last() {
        carved[index(room)] = true;
        let beside = [(2, 0), (0, 2), (-2, 0), (0, -2)].map(|(dx, dy)| {
            Point::new(
                room.x.wrapping_add_signed(dx),
                room.y.wrapping_add_signed(dy),
            )
        });
        let new: Vec<_> = beside
            .into_iter()
            .filter(|&next| next.x < width && next.y < height && !carved[index(next)])
            .collect();
        if let Some(&next) = new.choose(&mut rng) {
            carved[index(Point::new(room.x.midpoint(next.x), room.y.midpoint(next.y)))] = true;
            walk.push(next);
        } else {
            walk.pop();
        }
    }
    Grid::from_fn(width, height, |point| {
        land_if(
            carved[index(point)] || ((point.x + point.y) % 2 == 1 && rng.random::<f64>() < loops),
        )
    })
}

/// A map on which each cell is a wall with probability `walls`.
///
/// # Errors
/// If the size is zero or past the limits.
pub fn scatter(width: u32, height: u32, walls: f64, seed: u64) -> Result<Grid, Error> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Grid::from_fn(width, height, |_| land_if(rng.random::<f64>() >= walls))
}

fn land_if(open: bool) -> Terrain {
    if open { Terrain::Land } else { Terrain::Wall }
}

/// A town of `side` by `side` junctions, about 100 apart, with coordinates.
///
/// One street in five is missing and one in ten is one-way. A street costs a whole number between
/// 0.9 and 1.5 times its length, so the plain straight line overestimates, as it does on real data.
///
/// # Errors
/// If the town is past the limits.
pub fn roads(side: u32, seed: u64) -> Result<Network, Error> {
    let nodes = side.saturating_mul(side);
    Network::check_size(nodes as usize, 0)?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut near = |line: u32| f64::from(line * 100 + rng.random_range(0..70));
    let positions: Vec<_> = (0..nodes)
        .map(|node| [near(node % side), near(node / side)])
        .collect();
    let across = (0..nodes)
        .filter(|node| node % side + 1 < side)
        .map(|node| (node, node + 1));
    let down = (side..nodes).map(|node| (node - side, node));
    let mut arcs = Vec::new();
    for (a, b) in across.chain(down) {
        let ([ax, ay], [bx, by]) = (positions[a as usize], positions[b as usize]);
        let cost =
            (((ax - bx).powi(2) + (ay - by).powi(2)).sqrt() * rng.random_range(0.9..1.5)).round();
        match rng.random_range(0..20) {
            0..4 => {}
            4 => arcs.push((a, b, cost)),
            5 => arcs.push((b, a, cost)),
            _ => arcs.extend([(a, b, cost), (b, a, cost)]),
        }
    }
    Network::numbered(nodes, arcs)?.with_coordinates(|node| Some(positions[node.index()]))
}

/// Pairs of cells of land, drawn uniformly. There are none if the grid has no land.
pub fn grid_queries(grid: &Grid, count: usize, seed: u64) -> Vec<(Point, Point)> {
    let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Point::new(x, y)));
    pairs(
        &cells
            .filter(|&point| grid.terrain(point) == Terrain::Land)
            .collect::<Vec<_>>(),
        count,
        seed,
    )
}

/// Pairs of places, drawn uniformly. There are none if the network has no places.
pub fn network_queries(network: &Network, count: usize, seed: u64) -> Vec<(Node, Node)> {
    pairs(&network.nodes().collect::<Vec<_>>(), count, seed)
}

fn pairs<P: Copy>(places: &[P], count: usize, seed: u64) -> Vec<(P, P)> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count)
        .map_while(|_| Some((*places.choose(&mut rng)?, *places.choose(&mut rng)?)))
        .collect()
}
