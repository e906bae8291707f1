//! Building a hierarchy: the order in which the nodes go, and the shortcuts that replace them.
//!
//! The next node is one whose removal adds few links for those that it takes away, and that has few
//! levels of removed nodes below it. A node's priority is brought up to date only when it comes to
//! the front of the queue.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::adjacency::Adjacency;
use super::witness::{Target, WitnessSearch};
use super::{BACKWARD, ContractionError, FORWARD, Hierarchy, Link, Shortcut};
use crate::cost::{checked_step, is_infinite, min};
use crate::{Budget, Cost, Error, Meter, Stop};

/// What a node's priority gains for each shortcut per link removed, and for each level. Each of its
/// links adds one.
const GROWTH: u64 = 60;
const LEVEL: u64 = 5;
/// A node is removed at once if its priority is at most this far behind that of the next.
const TOLERANCE: u64 = 10;
/// The most arcs that a witness search looks at, for each shortcut that it could save.
const WITNESS_EFFORT: usize = 100;

pub(super) struct Contraction<'b, C> {
    /// The graph that remains: each node's links out, and each node's links in.
    graph: [Adjacency<C>; 2],
    /// For each node, the length of the longest chain of removed nodes that leads up to it.
    levels: Vec<u32>,
    hierarchy: Hierarchy<C>,
    witnesses: WitnessSearch<C>,
    /// The links into and out of the node at hand that need a shortcut.
    needed: Vec<[Link<C>; 2]>,
    /// All its links out, and those that need a shortcut from one link in.
    exits: [Vec<Target<C>>; 2],
    meter: Meter<'b>,
}

impl<'b, C: Cost> Contraction<'b, C> {
    /// With its entries in the queue, the levels and the witness search.
    const BYTES_PER_NODE: usize = 2 * Adjacency::<C>::BYTES_PER_NODE + size_of::<C>() + 16;

    pub(super) fn new(
        nodes: u32,
        arcs: impl IntoIterator<Item = (u32, u32, C)>,
        budget: &'b Budget,
    ) -> Result<Self, ContractionError> {
        let count = nodes as usize;
        if count > budget.max_memory() / Self::BYTES_PER_NODE || nodes >= 1 << 31 {
            return Err(Stop::Memory.into());
        }
        budget.check()?;
        let mut contraction = Self {
            graph: [FORWARD, BACKWARD].map(|_| Adjacency::new(count)),
            levels: vec![0; count],
            hierarchy: Hierarchy {
                ranks: vec![0; count],
                links: Vec::new(),
                first: vec![0],
                shortcuts: Vec::new(),
            },
            witnesses: WitnessSearch::new(count),
            needed: Vec::new(),
            exits: Default::default(),
            meter: budget.meter(),
        };
        for (tail, end, cost) in arcs {
            if tail.max(end) >= nodes {
                return Err(Error::UnknownNode.into());
            } else if tail != end && !is_infinite(checked_step(cost)?) {
                let path = end;
                contraction.connect(tail, Link { end, path, cost })?;
            }
        }
        Ok(contraction)
    }

    pub(super) fn run(mut self) -> Result<Hierarchy<C>, ContractionError> {
        let at_worst = |node| {
            let [exits, entries] = self.links(node).map(<[_]>::len);
            Reverse(self.priority(node, exits.saturating_mul(entries.saturating_sub(1))))
        };
        let mut queue = BinaryHeap::from_iter((0..self.levels.len() as u32).map(at_worst));
        // The nodes that remained, and the work done, when the rest was last forecast.
        let mut last = (queue.len(), self.meter.nodes());
        while let Some(Reverse(key)) = queue.pop() {
            let node = key as u32;
            self.find_shortcuts(node)?;
            let key = self.priority(node, self.needed.len());
            if (queue.peek()).is_some_and(|next| key >> 32 > (next.0 >> 32) + TOLERANCE) {
                queue.push(Reverse(key));
                continue;
            }
            self.remove(node)?;
            if queue.len() < last.0 / 4 * 3 {
                let work = self.meter.nodes();
                // On most graphs, each quarter takes about as much work as the one before.
                let quarters = u64::from(queue.len().max(1).ilog2());
                if quarters * (work - last.1) > self.meter.budget().nodes_left() {
                    return Err(Stop::Nodes.into());
                }
                last = (queue.len(), work);
            }
        }
        let mut hierarchy = self.hierarchy;
        for link in &mut hierarchy.links {
            link.end = hierarchy.ranks[link.end as usize];
        }
        Ok(hierarchy)
    }

    /// Fills `needed` for the removal of `node`.
    fn find_shortcuts(&mut self, node: u32) -> Result<(), Stop> {
        self.needed.clear();
        let [exits, entries] = self.graph.each_ref().map(|side| side.of(node));
        // Shortcuts over a node on a plain road cannot outnumber the links that they replace.
        let (searches, mut work) = (exits.len() * entries.len() > 4, 0);
        self.exits[0].clear();
        for &link in exits {
            let mut last_step = C::ZERO;
            // Finding the cheapest other way in must not cost more than the searches that it prunes.
            let others = searches.then(|| self.graph[BACKWARD].of(link.end));
            if let Some(others) = others.filter(|all| all.len() <= WITNESS_EFFORT * entries.len()) {
                work += others.len();
                let others = others.iter().filter(|other| other.end != node);
                last_step = others.map(|other| other.cost).fold(C::INFINITY, min);
            }
            self.exits[0].push(Target { link, last_step });
        }
        for at in 0..entries.len() {
            let (entry, [all, exits]) = (self.graph[BACKWARD].of(node)[at], &mut self.exits);
            exits.clear();
            exits.extend(all.iter().filter(|exit| exit.link.end != entry.end));
            work += all.len();
            if searches {
                let effort = WITNESS_EFFORT * exits.len();
                work += (self.witnesses).run(&self.graph[FORWARD], (entry, node), exits, effort);
            }
            (self.needed).extend(exits.iter().map(|exit| [entry, exit.link]));
            self.charge(core::mem::take(&mut work))?;
        }
        Ok(())
    }

    /// Gives `node` the next rank, and puts the `needed` shortcuts in its place.
    fn remove(&mut self, node: u32) -> Result<(), ContractionError> {
        let lists = (self.graph.each_mut()).map(|side| side.take(node));
        let level = self.levels[node as usize] + 1;
        self.hierarchy.ranks[node as usize] = (self.hierarchy.first.len() / 2) as u32;
        for (list, opposite) in lists.into_iter().zip([BACKWARD, FORWARD]) {
            for link in &list {
                let neighbour = link.end as usize;
                self.levels[neighbour] = self.levels[neighbour].max(level);
                let work = self.graph[opposite].remove(link.end, node);
                self.charge(work)?;
            }
            self.hierarchy.links.extend_from_slice(&list);
            let len = u32::try_from(self.hierarchy.links.len()).map_err(|_| Stop::Memory)?;
            self.hierarchy.first.push(len);
        }
        for at in 0..self.needed.len() {
            let [entry, exit] = self.needed[at];
            let path = self.levels.len() + self.hierarchy.shortcuts.len();
            let link = Link {
                end: exit.end,
                path: u32::try_from(path).map_err(|_| Stop::Memory)?,
                cost: entry.cost.plus(exit.cost),
            };
            if link.cost == C::INFINITY {
                return Err(Error::Overflow.into());
            } else if self.connect(entry.end, link)? {
                self.hierarchy.shortcuts.push(Shortcut {
                    head: exit.end,
                    halves: [entry.path, exit.path],
                });
            }
        }
        Ok(())
    }

    /// Adds a link from `tail` at both of its ends, unless one as cheap is there already.
    fn connect(&mut self, tail: u32, link: Link<C>) -> Result<bool, Stop> {
        let reverse = Link { end: tail, ..link };
        for (node, side, link) in [(tail, FORWARD, link), (link.end, BACKWARD, reverse)] {
            let work = 1 + self.graph[side].lookup_work(node);
            if !self.graph[side].insert(node, link) {
                return Ok(false);
            }
            self.charge(work)?;
        }
        Ok(true)
    }

    #[inline]
    fn charge(&mut self, work: usize) -> Result<(), Stop> {
        if self.meter.is_due(work as u64) {
            let links: usize = self.graph.iter().map(Adjacency::link_bytes).sum();
            let graph =
                self.levels.len() * Self::BYTES_PER_NODE + links + size_of_val(&*self.needed);
            self.meter.poll(graph + self.hierarchy.bytes())?;
        }
        Ok(())
    }

    #[inline]
    fn links(&self, node: u32) -> [&[Link<C>]; 2] {
        self.graph.each_ref().map(|side| side.of(node))
    }

    /// The key in the queue, if removing `node` would add so many `shortcuts`: the least goes
    /// first. The low half is the node's number.
    fn priority(&self, node: u32, shortcuts: usize) -> u64 {
        let removed = self.links(node).map(<[_]>::len).iter().sum::<usize>();
        let growth = (shortcuts as u64).saturating_mul(GROWTH) / removed.max(1) as u64;
        let priority =
            growth.saturating_add(LEVEL * u64::from(self.levels[node as usize]) + removed as u64);
        priority.min(u32::MAX.into()) << 32 | u64::from(node)
    }
}
