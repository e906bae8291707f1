//! Each customer's nearest neighbours, found without measuring every pair.

use std::collections::BinaryHeap;

use rayon::prelude::*;

use crate::Point;
use crate::network::Node;

/// For each node, the `count` customers closest to it, nearest first.
pub(crate) fn nearest(points: &[Point], count: usize) -> Vec<Vec<Node>> {
    let mut by_x = Vec::from_iter((1..points.len()).map(|customer| (points[customer], customer)));
    by_x.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let nodes = (0..points.len()).into_par_iter();
    nodes
        .map(|node| nearest_to(node, points[node], &by_x, count))
        .collect()
}

/// Looks left and right until the distance in x alone is too great.
///
/// Ties go to the numbers that follow `node`, so that many customers at one address do not all
/// choose the same few.
fn nearest_to(node: Node, at: Point, by_x: &[(Point, Node)], count: usize) -> Vec<Node> {
    let (left, right) = by_x.split_at(by_x.partition_point(|(other, _)| other.x < at.x));
    let (mut best, mut reach) = (BinaryHeap::with_capacity(count + 1), i32::MAX);
    let mut look = |&(point, other): &(Point, Node)| {
        let distance = at.distance(point);
        if other != node && distance <= reach {
            best.push((distance, other.wrapping_sub(node), other));
            if best.len() > count {
                best.pop();
                reach = best.peek().map_or(reach, |&(farthest, ..)| farthest);
            }
        }
        (at.x - point.x).abs() <= f64::from(reach) + 0.5
    };
    right.iter().all(&mut look);
    left.iter().rev().all(&mut look);
    best.into_sorted_vec()
        .iter()
        .map(|&(.., other)| other)
        .collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Random;

    #[test]
    fn the_neighbours_are_those_of_a_full_sort() {
        let mut random = Random::seed_from_u64(1);
        for (count, side) in [(1, 1.0), (9, 100.0), (300, 4.0), (300, 1000.0)] {
            let points = Vec::from_iter((0..count).map(|_| Point {
                x: random.random_range(0.0..side),
                y: random.random_range(0.0..side),
            }));
            for (node, found) in nearest(&points, 16).into_iter().enumerate() {
                let mut others = Vec::from_iter((node + 1..count).chain(1..node));
                others.sort_by_key(|&other| points[node].distance(points[other]));
                others.truncate(16);
                assert_eq!(found, others);
            }
        }
    }
}
