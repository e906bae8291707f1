//! Each customer's nearest neighbours, found with a k-d tree.

use rayon::prelude::*;

use crate::network::Node;
use crate::{Instance, Point};

/// For each customer, the `count` others closest to it, nearest first. The depot gets none.
pub(crate) fn nearest(instance: &Instance, count: usize) -> Vec<Vec<Node>> {
    let customers = instance.nodes.iter().map(|node| node.at).zip(0..).skip(1);
    let mut tree = Vec::from_iter(customers);
    build(&mut tree, 0);
    let mut lists = vec![Vec::new(); instance.nodes.len()];
    let found = (0..tree.len()).into_par_iter().map(|position| {
        let mut query = Query {
            tree: &tree,
            position,
            count,
            best: Vec::with_capacity(count + 1),
        };
        let node = tree[position].1;
        if instance.is_euclidean() {
            query.visit(0, tree.len(), 0);
        } else {
            (node + 1..=tree.len())
                .chain(1..node)
                .for_each(|other| query.offer(instance.length(node, other), other));
        }
        (node, query.best.iter().map(|&(_, other)| other).collect())
    });
    for (node, list) in found.collect::<Vec<_>>() {
        lists[node] = list;
    }
    lists
}

/// The coordinate that splits the tree at this depth.
fn coordinate(point: Point, depth: usize) -> f64 {
    [point.x, point.y][depth % 2]
}

/// Puts the median in the middle, and does the same for each half on the other axis.
fn build(tree: &mut [(Point, Node)], depth: usize) {
    if tree.len() > 1 {
        let (low, _, high) = tree.select_nth_unstable_by(tree.len() / 2, |a, b| {
            coordinate(a.0, depth).total_cmp(&coordinate(b.0, depth))
        });
        build(low, depth + 1);
        build(high, depth + 1);
    }
}

/// The search for the neighbours of the customer at `position` in the tree.
struct Query<'a> {
    tree: &'a [(Point, Node)],
    position: usize,
    count: usize,
    /// The closest so far, nearest first.
    best: Vec<(f64, Node)>,
}

impl Query<'_> {
    /// Ties lose, so that many customers at one address end each other's searches at once.
    fn would_take(&self, distance: f64) -> bool {
        self.best.len() < self.count
            || (self.best.last()).is_some_and(|farthest| distance < farthest.0)
    }

    fn offer(&mut self, distance: f64, customer: Node) {
        if self.would_take(distance) {
            let mut at = self.best.len();
            self.best.push((distance, customer));
            while at > 0 && self.best[at - 1].0 > distance {
                self.best[at] = self.best[at - 1];
                at -= 1;
            }
            self.best[at] = (distance, customer);
            self.best.truncate(self.count);
        }
    }

    /// The customer's own side comes first, so those at one address do not all choose the same few.
    fn visit(&mut self, start: usize, end: usize, depth: usize) {
        if start == end {
            return;
        }
        let middle = start + (end - start) / 2;
        let (at, (median, customer)) = (self.tree[self.position].0, self.tree[middle]);
        let gap = coordinate(at, depth) - coordinate(median, depth);
        let mut halves = [(start, middle), (middle + 1, end)];
        if gap > 0.0 || (gap == 0.0 && self.position > middle) {
            halves.reverse();
        }
        self.visit(halves[0].0, halves[0].1, depth + 1);
        if middle != self.position {
            self.offer(at.squared_distance(median), customer);
        }
        if self.would_take(gap * gap) {
            self.visit(halves[1].0, halves[1].1, depth + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::instance;

    #[test]
    fn the_neighbours_are_those_of_a_full_sort() {
        for seed in 0..10 {
            let instance = instance(seed);
            for (node, found) in nearest(&instance, 16).into_iter().enumerate().skip(1) {
                let mut others = Vec::from_iter((1..node).chain(node + 1..instance.nodes.len()));
                others.sort_by_key(|&other| instance.length(node, other).to_bits());
                assert_eq!(found, others[..16]);
            }
        }
    }
}
