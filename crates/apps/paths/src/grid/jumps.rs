//! A query on a grid, from corner to corner.

use super::Point;
use super::corners::Corners;
use super::steps::GridHeuristic;
use crate::graph::{Arc, Graph, Units};
use crate::landmarks::Bounds;
use crate::preparation::Preparation;
use crate::space::Space;

/// Every corner's links, unless they need more than `memory` bytes or the time runs out.
pub(super) fn all_links(
    corners: &Corners,
    memory: usize,
    preparation: &Preparation,
) -> Option<Graph> {
    const CORNERS_PER_CHECK: u32 = 1024;
    let (mut links, mut own) = (Graph::empty(), Vec::new());
    for corner in 0..corners.count() {
        own.clear();
        corners.links(corners.point(corner), u8::MAX, &mut own);
        own.sort_unstable_by_key(|link| link.steps);
        links.push_node(&own);
        if links.bytes() > memory || (corner % CORNERS_PER_CHECK == 0 && preparation.is_over()) {
            return None;
        }
    }
    Some(links)
}

/// The corners through which a path can leave or reach a cell, in order, each with its cost.
pub(super) fn entrances(corners: &Corners, point: Point) -> Vec<(u32, Units)> {
    let mut links = Vec::with_capacity(32);
    match corners.at(point) {
        Some(corner) => links.push(Arc::new(corner, 0)),
        None => corners.links(point, u8::MAX, &mut links),
    }
    let mut entrances = Vec::from_iter(links.into_iter().map(|link| (link.head, link.cost)));
    entrances.sort_unstable_by_key(|&(corner, _)| corner);
    entrances
}

/// The nodes are the corners, then the start, then the goal. An end that is a corner is that node.
///
/// The start has no link straight to the goal, so try that way first.
pub(super) struct Jumps<'a> {
    pub(super) corners: &'a Corners<'a>,
    pub(super) tables: Option<(&'a Graph, Bounds<'a>)>,
    pub(super) heuristic: GridHeuristic,
    pub(super) from: Point,
    pub(super) to: Point,
    /// The [`entrances`] of the goal.
    pub(super) exits: &'a [(u32, Units)],
}

impl Jumps<'_> {
    /// The nodes of the start and the goal.
    pub(super) fn ends(&self) -> [u32; 2] {
        let count = self.corners.count();
        let [start, goal] = [self.from, self.to].map(|point| self.corners.at(point));
        [start.unwrap_or(count), goal.unwrap_or(count + 1)]
    }

    #[inline]
    pub(super) fn point(&self, node: u32) -> Point {
        match node.checked_sub(self.corners.count()) {
            None => self.corners.point(node),
            Some(0) => self.from,
            Some(_) => self.to,
        }
    }

    #[inline]
    fn exit_from(&self, node: u32) -> Option<Arc> {
        let span = self.exits.first()?.0..=self.exits.last()?.0;
        let search = || self.exits.binary_search_by_key(&node, |exit| exit.0).ok();
        let (_, cost) = self.exits[span.contains(&node).then(search)??];
        Some(Arc::new(self.corners.count() + 1, cost))
    }
}

impl Space for Jumps<'_> {
    #[inline(always)]
    fn arcs(&self, node: u32, onward: u8) -> impl Iterator<Item = Arc> {
        let (mut stored, mut found) = ([].iter(), Vec::new());
        match self.tables {
            Some((links, _)) if node < self.corners.count() => {
                stored = links.arcs_toward(node, onward).iter();
            }
            _ => {
                found.reserve(32);
                self.corners.links(self.point(node), onward, &mut found);
            }
        }
        let (mut found, mut exit) = (found.into_iter(), self.exit_from(node));
        std::iter::from_fn(move || {
            let link = stored.find(|link| link.steps & !onward == 0).copied();
            link.or_else(|| found.next()).or_else(|| exit.take())
        })
    }

    #[inline]
    fn estimate(&self, node: u32) -> Units {
        let by_landmarks = self
            .tables
            .as_ref()
            .map_or(0, |(_, bounds)| bounds.from(node));
        self.heuristic
            .distance(self.point(node), self.to)
            .max(by_landmarks)
    }
}
