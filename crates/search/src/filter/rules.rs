//! Guesses which move strings are redundant, by trying strings from states that a search meets.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::hash::Hash;

use crate::cost::is_infinite;
use crate::hashing::{HashMap, new_map};
use crate::pruning::word::{Alphabet, Word};
use crate::{Cost, Problem};

/// Moves are numbered as they are met. Any after this many are in no rule.
const MAX_MOVES: usize = 256;
const MAX_RULES: usize = 1 << 14;
pub(super) const ALPHABET: Alphabet = Alphabet::new(MAX_MOVES);

/// Strings of moves `M`, each with a better one that did the same from some state.
#[derive(Debug)]
pub(super) struct Rules<M> {
    /// Whether two moves, perhaps from different states, are the same move.
    pub(super) same: fn(&M, &M) -> bool,
    pub(super) moves: Vec<M>,
    better: HashMap<Word, Word>,
    longest: u32,
}

impl<M: Clone> Rules<M> {
    pub(super) fn new(same: fn(&M, &M) -> bool) -> Self {
        Self {
            same,
            moves: Vec::new(),
            better: new_map(),
            longest: 0,
        }
    }

    /// `word` followed by `mv`, without its first move if it is full. After a move that has no
    /// number, the string begins again.
    #[inline]
    pub(super) fn extend(&self, word: Word, mv: &M) -> Word {
        let kept = ALPHABET.len(word).min(ALPHABET.max_len() - 1);
        let number = self.moves.iter().position(|known| (self.same)(known, mv));
        number.map_or(Word::EMPTY, |it| {
            ALPHABET.push(ALPHABET.suffix(word, kept), it)
        })
    }

    /// Each suffix of `word` that has a rule, with the better string.
    #[inline]
    pub(super) fn matching(&self, word: Word) -> impl Iterator<Item = (Word, Word)> {
        let lengths = 1..ALPHABET.len(word).min(self.longest) + 1;
        let suffixes = lengths.map(move |len| ALPHABET.suffix(word, len));
        suffixes.filter_map(|suffix| Some((suffix, *self.better.get(&suffix)?)))
    }

    /// Notes that two strings did the same. The moves that they begin with in common are left out.
    fn add(&mut self, worse: Word, better: Word) {
        let pairs = ALPHABET.moves(worse).zip(ALPHABET.moves(better));
        let shared = pairs.take_while(|(a, b)| a == b).count() as u32;
        let rest = |word| ALPHABET.suffix(word, ALPHABET.len(word) - shared);
        if self.better.len() < MAX_RULES && rest(worse) != Word::EMPTY {
            self.longest = self.longest.max(ALPHABET.len(rest(worse)));
            self.better.insert(rest(worse), rest(better));
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.better.allocation_size() + size_of_val(&self.moves[..])
    }
}

/// A breadth-first search from one state `S`, which makes a rule of each state that it reaches twice.
#[derive(Debug)]
pub(super) struct Sample<S, C> {
    queue: VecDeque<(S, Word, C)>,
    best: HashMap<S, (Word, C)>,
    strings_left: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> Sample<S, C> {
    /// About the bytes that each string takes, if a state owns `heap_bytes`.
    pub(super) fn string_bytes(heap_bytes: usize) -> usize {
        4 * size_of::<(S, Word, C)>() + 2 * heap_bytes
    }

    pub(super) fn new(state: &S, strings: usize) -> Self {
        let mut best = new_map();
        best.insert(state.clone(), (Word::EMPTY, C::ZERO));
        Self {
            queue: [(state.clone(), Word::EMPTY, C::ZERO)].into(),
            best,
            strings_left: strings,
        }
    }

    /// Expands one state. Returns whether there is more to do.
    pub(super) fn step<P: Problem<State = S, Cost = C>>(
        &mut self,
        problem: &P,
        counts_moves: bool,
        rules: &mut Rules<P::Move>,
    ) -> bool {
        let Some((state, word, cost)) = self.queue.pop_front() else {
            return false;
        };
        for mv in problem.moves(&state, None) {
            if rules.extend(word, &mv) == Word::EMPTY && rules.moves.len() < MAX_MOVES {
                rules.moves.push(mv.clone());
            }
            let (word, step) = (rules.extend(word, &mv), problem.cost(&state, &mv));
            let is_known = word == Word::EMPTY || rules.matching(word).next().is_some();
            if is_known || is_infinite(step) || self.strings_left == 0 {
                continue;
            }
            self.strings_left -= 1;
            let cost = cost.plus(if counts_moves { C::ONE } else { step });
            let mut child = state.clone();
            problem.make(&mut child, &mv);
            match self.best.get(&child) {
                Some(&(other, least)) if least <= cost => {
                    rules.add(word, other);
                    continue;
                }
                Some(&(other, _)) => rules.add(other, word),
                None => {}
            }
            if ALPHABET.len(word) < ALPHABET.max_len() && !problem.is_goal(&child) {
                self.queue.push_back((child.clone(), word, cost));
            }
            self.best.insert(child, (word, cost));
        }
        self.strings_left > 0
    }
}
