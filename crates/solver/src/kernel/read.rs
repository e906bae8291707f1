//! Reads the table entries of a block.
//!
//! These loops wait for memory, so each makes one kind of access and does little else: the shorter
//! its body, the more accesses the processor has under way. They take the surviving nodes in groups
//! that read one table, and are not inlined, which leaves them all the registers.

use deepen_heuristics::pdb::{Cohorts, Part, View};
use deepen_search::blocks::prefetch;
use fearless_simd::prelude::*;

use super::block::Block;
use super::lanes::{Aligned, BITS, BLOCK, Lanes, NUMBERS, Plane, WIDEST, vectors};
use super::locate::Addresses;

/// The nodes in a group. The last node of a part is repeated to fill one.
const GROUP: usize = 8;
const GROUPS: usize = BLOCK / GROUP + View::MAX_PARTS;

/// The tables of a view, with no pointer to follow on the way.
pub(super) struct Sources<'a> {
    by_part: [Source<'a>; View::MAX_PARTS],
    parts: u8,
    last_region: u8,
    /// The bytes that have been asked for, group by group.
    requests: [[&'a u8; GROUP]; GROUPS],
}

#[derive(Clone, Copy, Default)]
struct Source<'a> {
    by_rank: &'a [Cohorts],
    bytes: &'a [u8],
    line_bytes: usize,
}

impl<'a> Sources<'a> {
    pub(super) fn new(view: &'a View) -> Self {
        let source = |part: &'a Part| Source {
            by_rank: part.table().index().by_rank(),
            bytes: part.table().bytes(),
            line_bytes: part.table().index().line_bytes(),
        };
        Self {
            by_part: std::array::from_fn(|n| view.parts().get(n).map(source).unwrap_or_default()),
            parts: view.parts().len() as u8,
            last_region: (view.parts().first()).map_or(0, |it| it.table().index().last_region()),
            requests: [[&0; GROUP]; GROUPS],
        }
    }
}

/// The entries of one view: located, asked for, and then read.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) addresses: Addresses,
    /// The survivors, part by part.
    nodes: Aligned<u8, { GROUPS * GROUP + WIDEST }>,
    groups: usize,
    // The rest have an entry for each node.
    cohorts: Aligned<Cohorts, BLOCK>,
    /// The place of its byte in its line.
    offsets: Aligned<u64, BLOCK>,
    /// The place of its bit in that byte, in the lowest three bits.
    places: Plane,
    bytes: Plane,
}

impl Reader {
    /// Asks for the entries of the survivors, so that memory fetches them side by side.
    #[inline(always)]
    pub(super) fn request<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        sources: &mut Sources<'_>,
        block: &Block,
    ) {
        self.group::<S, V>(simd, sources.parts, block);
        self.find_cohorts(sources);
        for at in vectors::<S, V>(block.len) {
            place(
                &self.cohorts[at..][..V::LEN],
                &self.addresses.fields[at..][..V::LEN],
                sources.last_region,
                &mut self.offsets[at..][..V::LEN],
                &mut self.places[at..][..V::LEN],
            );
        }
        self.fetch(sources);
    }

    /// Lists the survivors by the tables that they read.
    #[inline(always)]
    fn group<S: Simd, V: Lanes<S>>(&mut self, simd: S, parts: u8, block: &Block) {
        let mut listed = 0;
        for part in 0..parts {
            for at in vectors::<S, V>(block.len) {
                let is_this = V::load(simd, &self.addresses.parts, at).simd_eq(part);
                let reads = is_this & V::load(simd, &block.caps, at).simd_ne(0);
                V::load(simd, &NUMBERS, at)
                    .compress(reads)
                    .store(&mut self.nodes, listed);
                listed += reads.to_bitmask().count_ones() as usize;
            }
            let last = self.nodes[listed.saturating_sub(1)];
            self.nodes[listed..][..GROUP].fill(last);
            listed = listed.next_multiple_of(GROUP);
        }
        self.groups = listed / GROUP;
    }

    #[inline(never)]
    fn find_cohorts(&mut self, sources: &Sources<'_>) {
        for group in &self.nodes.as_chunks::<GROUP>().0[..self.groups] {
            let by_rank = sources.by_part[self.addresses.part(group[0])].by_rank;
            for &node in group {
                let node = usize::from(node);
                self.cohorts[node] = by_rank[self.addresses.ranks[node] as usize];
            }
        }
    }

    #[inline(never)]
    fn fetch(&self, sources: &mut Sources<'_>) {
        let groups = &self.nodes.as_chunks::<GROUP>().0[..self.groups];
        for (group, requests) in groups.iter().zip(&mut sources.requests) {
            let source = sources.by_part[self.addresses.part(group[0])];
            for (&node, request) in group.iter().zip(requests) {
                let node = usize::from(node);
                let line = usize::from(self.addresses.lines[node]) * source.line_bytes;
                *request = &source.bytes[line + self.offsets[node] as usize];
                prefetch(*request);
            }
        }
    }

    /// Reads what was asked for.
    #[inline(never)]
    pub(super) fn read(&mut self, sources: &Sources<'_>) {
        let groups = &self.nodes.as_chunks::<GROUP>().0[..self.groups];
        for (group, requests) in groups.iter().zip(&sources.requests) {
            for (&node, &&byte) in group.iter().zip(requests) {
                self.bytes[usize::from(node)] = byte;
            }
        }
    }

    /// Which nodes of one vector have read an even number of detours.
    #[inline(always)]
    pub(super) fn is_even<S: Simd, V: Lanes<S>>(&self, simd: S, at: usize) -> V::Mask {
        let bit = (V::load(simd, &self.places, at) & 7).look_up::<8>(&BITS);
        (V::load(simd, &self.bytes, at) & bit).simd_eq(0)
    }
}

/// The compiler vectorises this by itself, as it sees that the slices are apart.
#[inline(always)]
fn place(
    cohorts: &[Cohorts],
    fields: &[u8],
    last_region: u8,
    offsets: &mut [u64],
    places: &mut [u8],
) {
    for node in 0..cohorts.len() {
        let cohort = cohorts[node].cohort(fields[node], last_region);
        (offsets[node], places[node]) = (cohort as u64 / 8, cohort as u8);
    }
}
