//! What the transposition table keeps of one state.

use core::hash::Hash;
use core::num::NonZeroU32;

use crate::Cost;
use crate::hashing::HASHER;

/// Hashes with fixed keys, so that evictions, and with them node counts, repeat from run to run.
#[inline]
pub(super) fn hash(value: &impl Hash) -> u64 {
    HASHER.hash_one(value)
}

/// The hash of the [extra](Mark::is_extra) entry for cost `g`, given that of its state.
pub(super) fn extra_hash(state_hash: u64, g: impl Cost) -> u64 {
    hash(&(state_hash, g.to_f64().to_bits()))
}

#[derive(Debug)]
pub(super) struct Entry<S, C> {
    pub(super) state: S,
    pub(super) g: C,
    pub(super) mark: Mark,
}

impl<S: Hash, C: Cost> Entry<S, C> {
    pub(super) fn hash(&self) -> u64 {
        match self.mark.is_extra() {
            true => extra_hash(hash(&self.state), self.g),
            false => hash(&self.state),
        }
    }

    /// Whether a node of this state at cost `g` adds nothing to the pass.
    #[inline]
    pub(super) fn outranks(&self, g: C, pass: Mark, keep_ties: bool) -> bool {
        if keep_ties {
            g > self.g.last_tie()
        } else {
            g > self.g || (g == self.g && self.mark == pass)
        }
    }
}

/// The last pass to search below a state at the entry's cost, or the [`Solutions`] that a listing
/// pass found there. It is packed into 32 bits, so that entries stay small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark(NonZeroU32);

/// A number of solutions.
#[derive(Clone, Copy, Debug)]
pub(super) enum Solutions {
    /// The number itself, which is below [`Mark::LIMIT`].
    Small(u32),
    /// Its index in the table's list of large numbers.
    Large(u32),
}

impl Mark {
    pub(super) const LIMIT: u32 = 1 << 29;
    const LARGE: u32 = 1 << 29;
    const EXTRA: u32 = 1 << 30;
    const FINISHED: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

    #[inline]
    pub(super) fn pass(number: u64) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number as u32 % (Self::LIMIT / 2)))
    }

    pub(super) fn finished(solutions: Solutions, is_extra: bool) -> Self {
        let bits = match solutions {
            Solutions::Small(number) => number,
            Solutions::Large(index) => Self::LARGE | index,
        };
        Self(Self::FINISHED | bits | if is_extra { Self::EXTRA } else { 0 })
    }

    /// The mark of the same kind of entry, with no number of solutions.
    pub(super) fn unfinished(self) -> Self {
        Self(NonZeroU32::MIN | self.0.get() & Self::EXTRA)
    }

    pub(super) fn solutions(self) -> Option<Solutions> {
        let bits = self.0.get().checked_sub(Self::FINISHED.get())?;
        Some(match bits & Self::LARGE {
            0 => Solutions::Small(bits % Self::LIMIT),
            _ => Solutions::Large(bits % Self::LIMIT),
        })
    }

    /// Whether the entry is for a float cost that ties with the state's least, but differs from it.
    /// Fewer solutions may fit the bound from there, so their number is kept apart. Taking one
    /// number for both would let the tolerance add up along a path.
    #[inline]
    pub(super) fn is_extra(self) -> bool {
        self.0.get() & Self::EXTRA != 0
    }
}
