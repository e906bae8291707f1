//! The graph that remains during contraction, in one direction.
//!
//! Contraction keeps looking for the link between two given nodes. Most lists are short, and are
//! scanned. The rest of a long list is indexed, so that a node of huge degree costs no more.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::Link;
use crate::Cost;
use crate::hashing::{HashMap, new_map};

/// How many links at the front of each list are not indexed.
const SCANNED: usize = 32;

/// Most nodes have only a few links.
type Links<C> = SmallVec<[Link<C>; 3]>;

/// Each node's links out, or each node's links in. No two of a node's links have the same end.
pub(super) struct Adjacency<C> {
    lists: Vec<Links<C>>,
    /// The position of each link past the first [`SCANNED`] of its list, by its node and its end.
    positions: HashMap<(u32, u32), u32>,
    /// How many links the lists have room for on the heap.
    capacity: usize,
}

impl<C: Cost> Adjacency<C> {
    pub(super) const BYTES_PER_NODE: usize = size_of::<Links<C>>();

    pub(super) fn new(nodes: usize) -> Self {
        Self {
            lists: Vec::from_iter((0..nodes).map(|_| Links::new())),
            positions: new_map(),
            capacity: 0,
        }
    }

    #[inline]
    pub(super) fn of(&self, node: u32) -> &[Link<C>] {
        &self.lists[node as usize]
    }

    /// The work of finding one of the links of `node`, in arcs looked at.
    #[inline]
    pub(super) fn lookup_work(&self, node: u32) -> usize {
        self.of(node).len().min(SCANNED) / 4
    }

    /// The bytes that it holds beyond [`BYTES_PER_NODE`](Self::BYTES_PER_NODE).
    pub(super) fn link_bytes(&self) -> usize {
        self.capacity * size_of::<Link<C>>() + self.positions.allocation_size()
    }

    /// Gives `node` this link, unless it has one as cheap to the same end.
    #[inline]
    pub(super) fn insert(&mut self, node: u32, link: Link<C>) -> bool {
        let position = self.position(node, link.end);
        let links = &mut self.lists[node as usize];
        match position {
            Some(at) if links[at].cost <= link.cost => return false,
            Some(at) => links[at] = link,
            None => {
                if links.len() >= SCANNED {
                    self.positions.insert((node, link.end), links.len() as u32);
                }
                self.capacity -= on_heap(links);
                links.push(link);
                self.capacity += on_heap(links);
            }
        }
        true
    }

    /// Removes the link of `node` to `end`, and returns the work of finding it.
    #[inline]
    pub(super) fn remove(&mut self, node: u32, end: u32) -> usize {
        let at = (self.position(node, end)).expect("each link is listed at both ends");
        let links = &mut self.lists[node as usize];
        if let Some(last) = links.last().filter(|_| links.len() > SCANNED) {
            // The last link is about to move into the gap.
            match at >= SCANNED {
                true => self.positions.insert((node, last.end), at as u32),
                false => self.positions.remove(&(node, last.end)),
            };
            self.positions.remove(&(node, end));
        }
        links.swap_remove(at);
        at.min(SCANNED) / 4
    }

    /// Takes all the links of `node` away.
    #[inline]
    pub(super) fn take(&mut self, node: u32) -> Links<C> {
        let links = core::mem::take(&mut self.lists[node as usize]);
        for link in links.iter().skip(SCANNED) {
            self.positions.remove(&(node, link.end));
        }
        self.capacity -= on_heap(&links);
        links
    }

    #[inline]
    fn position(&self, node: u32, end: u32) -> Option<usize> {
        let links = self.of(node);
        let (front, rest) = links.split_at(links.len().min(SCANNED));
        match front.iter().position(|link| link.end == end) {
            None if !rest.is_empty() => self.positions.get(&(node, end)).map(|&at| at as usize),
            found => found,
        }
    }
}

#[inline]
fn on_heap<C>(links: &Links<C>) -> usize {
    if links.spilled() { links.capacity() } else { 0 }
}
