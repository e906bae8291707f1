//! Reads the table entries of a block. These loops are scalar, and each memory access in them
//! counts, so the nodes are first sorted by the table that they read.

use deepen_heuristics::pdb::View;
use fearless_simd::prelude::*;

use super::guide::Guide;
use super::lanes::{Aligned, BLOCK, Lanes, NUMBERS, Plane, WIDEST, prefetch, vectors};
use super::locate::Addresses;

/// The entries of one view: asked for, and then read.
#[derive(Default)]
pub(super) struct Reader {
    /// For each node, its entry in the lowest bit.
    pub(super) bits: Plane,
    /// The place of a bit in its table, and in the lowest byte the node that wants it.
    requests: Aligned<u64, BLOCK>,
    /// Where the requests of each part end.
    ends: [usize; Guide::MAX_PARTS],
    nodes: Aligned<u8, { BLOCK + WIDEST }>,
}

impl Reader {
    /// Asks for the entries of the nodes whose `caps` are not zero, so that memory fetches them
    /// side by side.
    #[inline(always)]
    pub(super) fn request<S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        view: &View,
        addresses: &Addresses,
        caps: &Plane,
        nodes: usize,
    ) {
        let mut wanted = 0;
        for (end, number) in self.ends.iter_mut().zip(0..view.parts().len() as u8) {
            for at in vectors::<S, V>(nodes) {
                let is_this = V::load(simd, &addresses.parts, at).simd_eq(number);
                let wants = is_this & V::load(simd, caps, at).simd_ne(0);
                V::load(simd, &NUMBERS, at)
                    .compress(wants)
                    .store(&mut self.nodes, wanted);
                wanted += wants.to_bitmask().count_ones() as usize;
            }
            *end = wanted;
        }
        let mut start = 0;
        for (part, &end) in view.parts().iter().zip(&self.ends) {
            let (index, bytes) = (part.table().index(), part.table().bytes());
            let (by_rank, line_bits) = (index.by_rank(), 8 * index.line_bytes() as u64);
            for (&node, request) in self.nodes[start..end]
                .iter()
                .zip(&mut self.requests[start..end])
            {
                let (rank, field, line) = addresses.of(node);
                let bit = line * line_bits + by_rank[rank].cohort(field) as u64;
                prefetch(bytes, (bit / 8) as usize);
                *request = bit << 8 | u64::from(node);
            }
            start = end;
        }
    }

    /// Reads what was asked for into [`bits`](Self::bits).
    #[inline(always)]
    pub(super) fn read(&mut self, view: &View) {
        let mut start = 0;
        for (part, &end) in view.parts().iter().zip(&self.ends) {
            let bytes = part.table().bytes();
            for &request in &self.requests[start..end] {
                let byte = u32::from(bytes[(request >> 11) as usize]);
                self.bits[usize::from(request as u8)] = (byte >> (request >> 8 & 7)) as u8;
            }
            start = end;
        }
    }
}
