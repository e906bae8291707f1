//! Finds the redundant move strings, by breadth-first search over their effects.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
#[cfg(feature = "rayon")]
use rayon::prelude::*;

use super::word::{Alphabet, Word};
use super::{Automaton, MoveSet};
use crate::Cancel;
use crate::hashing::HASHER;

/// The settings of an [`Automaton`]: see [`Automaton::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct AutomatonBuilder {
    depth: u32,
    max_strings: usize,
    keep_ties: bool,
    cancel: Option<Cancel>,
}

impl Automaton {
    /// Starts from settings that compare strings of up to three moves, and keep one of equals.
    pub fn builder() -> AutomatonBuilder {
        AutomatonBuilder {
            depth: 3,
            max_strings: usize::MAX,
            keep_ties: false,
            cancel: None,
        }
    }
}

impl AutomatonBuilder {
    /// Compares strings of up to `depth` moves, or as many as fit in 63 bits.
    pub fn depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Stops short of the depth at which more than this many strings would be compared in one
    /// context. The time and memory of a build are in proportion to that number.
    pub fn max_strings(self, max_strings: usize) -> Self {
        Self {
            max_strings,
            ..self
        }
    }

    /// Rejects a string only for a shorter one, so that every optimal solution survives, as it
    /// must when they are listed or counted.
    pub fn keep_ties(self, keep_ties: bool) -> Self {
        Self { keep_ties, ..self }
    }

    /// Gives the build up when `cancel` is cancelled.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        let cancel = Some(cancel.clone());
        Self { cancel, ..self }
    }

    /// Builds the automaton, or returns `None` if the build is cancelled. Several contexts are
    /// searched side by side on the current rayon pool.
    pub fn build(&self, set: &impl MoveSet) -> Option<Automaton> {
        let depth = self.depth.min(Alphabet::new(set.moves()).max_len());
        let redundant = self.redundant(set, depth)?;
        Some(Automaton::rejecting(set, &redundant))
    }

    /// For each context, the redundant strings of up to `depth` moves that have no redundant part.
    fn redundant(&self, set: &impl MoveSet, depth: u32) -> Option<Vec<Vec<Word>>> {
        if depth == 0 {
            return Some(vec![Vec::new(); set.contexts()]);
        }
        // The short ones cost next to nothing to find, and spare the search most of its repeats.
        let short = self.redundant(set, depth.div_ceil(2).min(depth - 1))?;
        let shallow = Automaton::rejecting(set, &short);
        let repeats = each_context(set, |context| self.repeats(set, &shallow, context, depth))?;
        let alphabet = Alphabet::new(set.moves());
        each_context(set, |context| {
            let is_minimal = |word: &&Word| {
                let (first, rest) = alphabet.split_first(**word);
                let next = set.context_after(context, first);
                next.is_some_and(|next| repeats[next].binary_search(&rest).is_err())
            };
            let long = repeats[context].iter().filter(is_minimal);
            Some(short[context].iter().chain(long).copied().collect())
        })
    }

    /// In order, the strings from `start` that `shallow` allows, and whose last move is the first
    /// to repeat the effect of an earlier string.
    fn repeats(
        &self,
        set: &impl MoveSet,
        shallow: &Automaton,
        start: usize,
        depth: u32,
    ) -> Option<Vec<Word>> {
        let alphabet = Alphabet::new(set.moves());
        let mut seen = HashSet::with_hasher(HASHER);
        seen.insert(set.identity(start));
        let mut level = vec![(set.identity(start), Word::EMPTY, start as u32, start as u32)];
        let (mut repeats, mut compared) = (Vec::new(), 0);
        for length in 1..=depth {
            let children = level.iter().map(|it| shallow.transitions(it.3).len()).sum();
            compared += children;
            if compared > self.max_strings {
                break;
            }
            seen.reserve(children);
            for (effect, word, context, state) in core::mem::take(&mut level) {
                if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
                    return None;
                }
                for transition in shallow.transitions(state) {
                    let (mv, context) = (transition.mv as usize, context as usize);
                    let (effect, word) = (set.apply(&effect, context, mv), alphabet.push(word, mv));
                    let is_new = match self.keep_ties {
                        true => !seen.contains(&effect),
                        false => seen.insert(effect.clone()),
                    };
                    if !is_new {
                        repeats.push(word);
                    } else if length < depth {
                        let next = set.context_after(context, mv).unwrap_or(context);
                        level.push((effect, word, next as u32, transition.state));
                    }
                }
            }
            if self.keep_ties {
                seen.extend(level.iter().map(|it| it.0.clone()));
            }
        }
        Some(repeats)
    }
}

/// The words that `find` gives for each context, unless it gives up on one.
fn each_context(
    set: &impl MoveSet,
    find: impl Fn(usize) -> Option<Vec<Word>> + Send + Sync,
) -> Option<Vec<Vec<Word>>> {
    #[cfg(feature = "rayon")]
    if set.contexts() > 1 {
        let contexts = (0..set.contexts()).into_par_iter();
        return contexts.with_max_len(1).map(find).collect();
    }
    (0..set.contexts()).map(find).collect()
}
