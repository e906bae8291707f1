//! A query: the bidirectional search up a hierarchy, and the unpacking of its shortcuts.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::{BACKWARD, FORWARD, Hierarchy, Link, PathId};
use crate::best_first::{Context, Exit, Sides};
use crate::cost::min;
use crate::{Blind, Budget, Cost, Error, Limits, Outcome, Problem, Solution, Status, Workspace};

/// The storage of [`Hierarchy::find`]. Give the same one to query after query, and each takes time
/// only for the nodes that it reaches.
#[derive(Debug)]
pub struct HierarchyWorkspace<C> {
    sides: [Workspace<u32, Link<C>, C>; 2],
    ends: [Vec<Link<C>>; 2],
    /// The path, as far as it has been unpacked, and room for the next round of that.
    paths: [Vec<PathId>; 2],
    /// Each node's position on the path. An entry counts only if that node is there.
    positions: Vec<u32>,
}

impl<C> Default for HierarchyWorkspace<C> {
    fn default() -> Self {
        Self {
            sides: Default::default(),
            ends: Default::default(),
            paths: Default::default(),
            positions: Vec::new(),
        }
    }
}

impl<C: Cost> Hierarchy<C> {
    /// Finds a cheapest path from any of the `starts` to any of the `goals`. Each is a node, and a
    /// cost that is added for beginning or ending there.
    ///
    /// The solution's `start` is an index into `starts`, and its moves are the nodes after that
    /// one. No node comes twice.
    ///
    /// # Errors
    /// If a node is not in the graph, or a cost is negative, NaN or overflows.
    pub fn find(
        &self,
        starts: &[(u32, C)],
        goals: &[(u32, C)],
        workspace: &mut HierarchyWorkspace<C>,
        limits: &Limits,
    ) -> Result<Outcome<u32, C>, Error> {
        for (links, ends) in workspace.ends.iter_mut().zip([starts, goals]) {
            links.clear();
            for (&(node, cost), path) in ends.iter().zip(0..) {
                let end = *self.ranks.get(node as usize).ok_or(Error::UnknownNode)?;
                links.push(Link { end, path, cost });
            }
        }
        let budget = &Budget::start(limits);
        let [up, down] = [FORWARD, BACKWARD].map(|side| Upward {
            hierarchy: self,
            side,
            root: (self.ranks.len() + side) as u32,
            ends: &workspace.ends[side],
        });
        let [forward, backward] = &mut workspace.sides;
        let [mut on, mut back] =
            [(&up, forward), (&down, backward)].map(|(problem, workspace)| Context {
                problem,
                heuristic: &Blind,
                observer: (),
                workspace,
                budget,
            });
        let mut sides = Sides::new();
        let stop = match sides.search_upward(&mut on, &mut back, [&up.root, &down.root]) {
            Ok(()) => None,
            Err(Exit::Stopped(stop)) => Some(stop),
            Err(Exit::Error(error)) => return Err(error),
        };
        let stats = sides.stats(&on, back.workspace);
        let solution = sides.meeting.map(|(_, from_start, to_goal)| {
            // The first link of each side is from its root, and its `path` numbers an end.
            let [forward, backward] = &workspace.sides;
            let cost = forward.cost(from_start).plus(backward.cost(to_goal));
            let path = &mut workspace.paths[0];
            path.clear();
            path.extend(forward.moves_back(from_start).map(|link| link.path));
            path.reverse();
            let start = path[0] as usize;
            path[0] = starts[start].0;
            path.extend(backward.moves_back(to_goal).map(|link| link.path));
            path.pop();
            Solution {
                start,
                moves: self.unpack(workspace)[1..].to_vec(),
                cost,
                optimal: stop.is_none(),
            }
        });
        let [ahead, behind] = sides.radii();
        Ok(Outcome {
            status: match (stop, &solution) {
                (Some(stop), _) => Status::Stopped(stop),
                (None, Some(_)) => Status::Solved,
                (None, None) => Status::Exhausted,
            },
            solution,
            lower_bound: min(min(ahead, behind), sides.best()),
            count: 0,
            stats,
        })
    }

    /// Turns the path in the workspace into its nodes. Each round splits every shortcut in two,
    /// without a branch, so that the processor can fetch many at once.
    fn unpack<'w>(&self, workspace: &'w mut HierarchyWorkspace<C>) -> &'w [u32] {
        let ([path, next], nodes) = (&mut workspace.paths, self.ranks.len());
        while !self.shortcuts.is_empty() {
            next.resize(2 * path.len(), 0);
            let mut len = 0;
            for &id in path.iter() {
                let is_shortcut = id as usize >= nodes;
                let [first, second] = self.shortcuts[(id as usize).saturating_sub(nodes)].halves;
                next[len..len + 2]
                    .copy_from_slice(&[select_unpredictable(is_shortcut, first, id), second]);
                len += 1 + usize::from(is_shortcut);
            }
            if len == path.len() {
                break;
            }
            next.truncate(len);
            core::mem::swap(path, next);
            if len > nodes {
                self.drop_loops(path, &mut workspace.positions);
            }
        }
        self.drop_loops(path, &mut workspace.positions);
        path
    }

    /// Where arcs cost nothing, a cheapest path may come back to a node. This cuts out such loops.
    fn drop_loops(&self, path: &mut Vec<PathId>, positions: &mut Vec<u32>) {
        let head = |id: PathId| match (id as usize).checked_sub(self.ranks.len()) {
            Some(shortcut) => self.shortcuts[shortcut].head,
            None => id,
        };
        positions.resize(self.ranks.len(), 0);
        let mut len = 0;
        for at in 0..path.len() {
            let (id, node) = (path[at], head(path[at]));
            let earlier = positions[node as usize] as usize;
            if (earlier < len) & (head(path[earlier.min(at)]) == node) {
                len = earlier + 1;
            } else {
                (positions[node as usize], path[len]) = (len as u32, id);
                len += 1;
            }
        }
        path.truncate(len);
    }
}

/// The links of one side of the search. Its states are the ranks, and a root that leads to its ends.
struct Upward<'a, C> {
    hierarchy: &'a Hierarchy<C>,
    side: usize,
    root: u32,
    ends: &'a [Link<C>],
}

impl<C: Cost> Problem for Upward<'_, C> {
    type State = u32;
    type Move = Link<C>;
    type Cost = C;
    type Undo = u32;

    const TARGET: Option<fn(&Link<C>) -> &u32> = Some(|link| &link.end);

    #[inline]
    fn moves(&self, &rank: &u32, _: Option<&Link<C>>) -> impl Iterator<Item = Link<C>> {
        let list = 2 * rank as usize + self.side;
        let links = match self.hierarchy.first.get(list..list + 2) {
            Some(&[first, end]) => &self.hierarchy.links[first as usize..end as usize],
            _ if rank == self.root => self.ends,
            _ => &[],
        };
        links.iter().copied()
    }

    fn make(&self, rank: &mut u32, link: &Link<C>) -> u32 {
        core::mem::replace(rank, link.end)
    }

    fn unmake(&self, rank: &mut u32, _: &Link<C>, before: u32) {
        *rank = before;
    }

    fn is_goal(&self, _: &u32) -> bool {
        false
    }

    #[inline]
    fn cost(&self, _: &u32, link: &Link<C>) -> C {
        link.cost
    }

    #[inline]
    fn index(&self, &rank: &u32) -> Option<usize> {
        Some(rank as usize)
    }
}
