//! Numbers the sequences that have given counts of up to five colours.
//!
//! A sequence is cut into three pieces, each short enough to look up. The colour counts of the
//! first two pieces choose a block of numbers, and each piece's rank among those with the same
//! counts is one digit of the place within the block.

use std::collections::BTreeMap;

/// How many tiles have each colour.
pub(super) type Counts = [u8; 5];

/// The bits that a colour takes. Colours that do not occur must come last.
pub(super) fn colour_bits(counts: Counts) -> u32 {
    if counts[4] > 0 { 3 } else { 2 }
}

/// All the values of one piece, grouped by their counts.
#[derive(Debug)]
struct Piece {
    shift: u32,
    /// For each value, its group and its rank there.
    places: Vec<(u16, u16)>,
    groups: Vec<(Counts, Vec<u16>)>,
}

impl Piece {
    fn new([start, end]: [u32; 2], bits: u32) -> Self {
        let mut places = vec![(0, 0); 1 << (end - start)];
        let mut groups = BTreeMap::<Counts, Vec<u16>>::new();
        for value in 0..places.len() {
            let mut counts = [0; 8];
            let shifts = (0..end - start).step_by(bits as usize);
            shifts.for_each(|shift| counts[value >> shift & ((1 << bits) - 1)] += 1);
            if let [counts @ .., 0, 0, 0] = counts {
                groups.entry(counts).or_default().push(value as u16);
            }
        }
        for (group, values) in (0..).zip(groups.values()) {
            (0..)
                .zip(values)
                .for_each(|(rank, &value)| places[usize::from(value)] = (group, rank));
        }
        Self {
            shift: start,
            places,
            groups: groups.into_iter().collect(),
        }
    }

    #[inline(always)]
    fn place(&self, sequence: u64, [start, end]: [u32; 2]) -> (usize, u32) {
        let value = sequence >> start & ((1 << (end - start)) - 1);
        let (group, rank) = self.places[value as usize];
        (group.into(), rank.into())
    }
}

/// The sequences whose pieces fall in the same groups.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    first: u32,
    /// What a unit of the first and of the second piece's rank is worth.
    strides: [u32; 2],
    groups: [u8; 3],
}

/// A numbering of sequences of up to 24 colours of two bits, or 15 of three.
#[derive(Debug)]
pub(super) struct Ranking {
    pieces: [Piece; 3],
    /// Indexed by the groups of the first two pieces. Blocks that cannot occur are empty.
    blocks: Vec<Block>,
    len: u32,
}

impl Ranking {
    /// The caller keeps [`sequences`] of `counts` below 2^32.
    pub(super) fn new(counts: Counts) -> Self {
        let length = u32::from(counts.iter().sum::<u8>());
        let bits = colour_bits(counts);
        let pieces = [0, 1, 2].map(|piece| Piece::new(ends(length, bits, piece), bits));
        let (mut blocks, mut len) = (Vec::new(), 0);
        for (low, (low_counts, lows)) in (0..).zip(&pieces[0].groups) {
            for (middle, (middle_counts, middles)) in (0..).zip(&pieces[1].groups) {
                let rest = [0, 1, 2, 3, 4]
                    .map(|at| counts[at].wrapping_sub(low_counts[at] + middle_counts[at]));
                let high = pieces[2]
                    .groups
                    .binary_search_by_key(&rest, |group| group.0);
                let highs = high.map_or(0, |high| pieces[2].groups[high].1.len()) as u32;
                let strides = [middles.len() as u32 * highs, highs];
                blocks.push(Block {
                    first: len,
                    strides,
                    groups: [low, middle, high.unwrap_or(0) as u8],
                });
                len += lows.len() as u32 * strides[0];
            }
        }
        Self {
            pieces,
            blocks,
            len,
        }
    }

    pub(super) fn len(&self) -> u32 {
        self.len
    }

    /// `length` and `bits` are the same for every sequence. The caller may have them as constants.
    #[inline(always)]
    pub(super) fn rank(&self, sequence: u64, length: u32, bits: u32) -> u32 {
        let place =
            |piece: u32| self.pieces[piece as usize].place(sequence, ends(length, bits, piece));
        let ((low_group, low), (middle_group, middle)) = (place(0), place(1));
        let block = &self.blocks[low_group * self.pieces[1].groups.len() + middle_group];
        block.first + low * block.strides[0] + middle * block.strides[1] + place(2).1
    }

    /// The sequence of this rank. `hint` keeps the last block, for ranks that come in order.
    #[inline]
    pub(super) fn unrank(&self, rank: u32, hint: &mut usize) -> u64 {
        let end = self
            .blocks
            .get(*hint + 1)
            .map_or(self.len, |next| next.first);
        if !(self.blocks[*hint].first..end).contains(&rank) {
            *hint = self.blocks.partition_point(|block| block.first <= rank) - 1;
        }
        let Block {
            first,
            strides: [outer, inner],
            groups,
        } = self.blocks[*hint];
        let place = rank - first;
        let ranks = [place / outer, place % outer / inner, place % outer % inner];
        let value = |at: usize| {
            let piece = &self.pieces[at];
            u64::from(piece.groups[usize::from(groups[at])].1[ranks[at] as usize]) << piece.shift
        };
        value(0) | value(1) | value(2)
    }
}

/// The bits at which a piece of a sequence of this length starts and ends.
#[inline(always)]
fn ends(length: u32, bits: u32, piece: u32) -> [u32; 2] {
    [length * piece / 3 * bits, length * (piece + 1) / 3 * bits]
}

/// How many sequences have these counts.
pub(super) fn sequences(counts: Counts) -> u64 {
    let ordinals = counts.into_iter().flat_map(|count| 1..=u64::from(count));
    (1..).zip(ordinals).fold(1, |sequences, (length, ordinal)| {
        sequences * length / ordinal
    })
}
