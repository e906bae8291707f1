//! Sequences of moves as people type them: `R U R'`, `RUR'`, `(R U)3`, `[R, U]`, `[F: R2']`.

use deepen_text::excerpt;

use super::Permutation;
use crate::Error;
use crate::error::invalid;

/// The apostrophe, and what editors and keyboards put in its place.
const PRIMES: [char; 6] = ['\'', '’', '‘', '′', '`', '´'];
const BRACKETS: [char; 6] = ['(', ')', '[', ']', ',', ':'];
const MAX_NESTING: usize = 64;

/// A named permutation of a puzzle's stickers.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub(super) name: String,
    pub(super) role: Role,
    /// Empty while the sequence that defines it has not been worked out.
    pub(super) permutation: Permutation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Solutions may use it.
    Move,
    /// It turns the whole puzzle.
    Rotation,
    /// It is a name for scrambles only.
    Alias,
}

impl Role {
    /// No format marks its rotations, so they are known by their names.
    pub(super) fn by_name(name: &str) -> Self {
        let is_capitals = |axis: &str| {
            !axis.is_empty() && axis.bytes().all(|it| it.is_ascii_uppercase() || it == b'_')
        };
        if matches!(name, "x" | "y" | "z") || name.strip_suffix('v').is_some_and(is_capitals) {
            Self::Rotation
        } else {
            Self::Move
        }
    }
}

/// Refuses a name that could not be read back from a sequence.
pub(super) fn check_name(name: &str) -> Result<(), Error> {
    let is_reserved = |it: char| is_separator(it) || BRACKETS.contains(&it) || it == '^';
    let is_plain = deepen_text::escape(name) == name && !name.contains(is_reserved);
    (is_plain && (1..=40).contains(&name.len()))
        .then_some(())
        .ok_or_else(|| invalid!("\"{}\" cannot be the name of a move", excerpt(name)))
}

/// The name of a power of a turn: `R`, `R2`, `R2'` or `R'`.
pub(super) fn power_name(turns: &[Turn], turn: usize, power: i64) -> String {
    let (name, count) = (&turns[turn].name, power.unsigned_abs());
    let prime = if power < 0 { "'" } else { "" };
    let usual = match count {
        1 => format!("{name}{prime}"),
        _ => format!("{name}{count}{prime}"),
    };
    // With moves called f1 and f12, the square of the first needs another spelling.
    match single_move(turns, &usual) {
        Ok(read) if read == (turn, power) => usual,
        _ => format!("{name}^{power}"),
    }
}

/// The turn and the power that `text` names.
pub(super) fn single_move(turns: &[Turn], text: &str) -> Result<(usize, i64), Error> {
    let mut parser = Parser {
        turns,
        stickers: 0,
        text: text.trim(),
        rest: text.trim(),
    };
    let found = (parser.name()?, parser.amount()?);
    (parser.rest.is_empty().then_some(found))
        .ok_or_else(|| invalid!("\"{}\" is not a single move", excerpt(text)))
}

/// What the sequence in `text` does to the stickers.
pub(super) fn evaluate(turns: &[Turn], stickers: usize, text: &str) -> Result<Permutation, Error> {
    let text = text.split("//").next().unwrap_or(text);
    let mut parser = Parser {
        turns,
        stickers,
        text,
        rest: text,
    };
    let permutation = parser.sequence(0, true)?;
    match parser.rest.chars().next() {
        None => Ok(permutation),
        Some(stray) => Err(invalid!("the moves have a '{stray}' out of place")),
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, '.' | '*' | ';' | '"')
}

struct Parser<'a> {
    turns: &'a [Turn],
    stickers: usize,
    text: &'a str,
    /// The end of `text` that is yet to be read.
    rest: &'a str,
}

impl Parser<'_> {
    /// Reads up to a closing bracket. Between square brackets, a comma ends it too.
    fn sequence(&mut self, nesting: usize, skips_commas: bool) -> Result<Permutation, Error> {
        if nesting > MAX_NESTING {
            return Err(invalid!("brackets are nested over {MAX_NESTING} deep"));
        }
        let mut product = Permutation::identity(self.stickers);
        loop {
            let is_skipped = |it| is_separator(it) || (skips_commas && it == ',');
            self.rest = self.rest.trim_start_matches(is_skipped);
            if self.rest.is_empty() || self.rest.starts_with([')', ']', ',', ':']) {
                return Ok(product);
            }
            // Kaggle's Santa 2023 writes an inverse as -f0.
            let is_negated = self.longest_name(self.rest).is_none() && self.take('-');
            let factor = self.factor(nesting)?;
            product = match self.amount()? * if is_negated { -1 } else { 1 } {
                1 => product.then(&factor),
                amount => product.then(&factor.power(amount)),
            };
        }
    }

    /// Reads a move, a group, a commutator or a conjugate.
    fn factor(&mut self, nesting: usize) -> Result<Permutation, Error> {
        if self.take('(') {
            let group = self.sequence(nesting + 1, true)?;
            return self.close(')').map(|()| group);
        }
        if self.take('[') {
            let mut product = self.sequence(nesting + 1, false)?;
            let is_commutator = self.take(',');
            if is_commutator || self.take(':') {
                let second = self.sequence(nesting + 1, false)?;
                product = product.then(&second).then(&product.inverse());
                if is_commutator {
                    product = product.then(&second.inverse());
                }
            }
            return self.close(']').map(|()| product);
        }
        let turn = &self.turns[self.name()?];
        (turn.permutation.len() == self.stickers)
            .then(|| turn.permutation.clone())
            .ok_or_else(|| invalid!("{} is undefined, or defined by itself", turn.name))
    }

    fn name(&mut self) -> Result<usize, Error> {
        let turn = self.longest_name(self.rest).ok_or_else(|| {
            let read = &self.text[..self.text.len() - self.rest.len()];
            let start = read.trim_end_matches(char::is_alphabetic).len();
            let word = self.text[start..]
                .split_whitespace()
                .next()
                .unwrap_or_default();
            let mut names: Vec<_> = self.turns.iter().map(|it| &*it.name).take(25).collect();
            names.extend((self.turns.len() > names.len()).then_some("..."));
            let (word, names) = (excerpt(word), names.join(" "));
            invalid!("\"{word}\" is not a move; the moves are {names}")
        })?;
        self.rest = &self.rest[self.turns[turn].name.len()..];
        Ok(turn)
    }

    /// The turn with the longest name that `text` begins with. Letter case counts only in a puzzle
    /// that has two names which differ in nothing else.
    fn longest_name(&self, text: &str) -> Option<usize> {
        let longest = |is_same: fn(&str, &str) -> bool| {
            let name = |turn: usize| &self.turns[turn].name;
            (0..self.turns.len())
                .filter(|&it| {
                    text.get(..name(it).len())
                        .is_some_and(|t| is_same(t, name(it)))
                })
                .max_by_key(|&it| name(it).len())
        };
        longest(str::eq).or_else(|| {
            let found = longest(str::eq_ignore_ascii_case)?;
            let names = self.turns.iter().map(|turn| turn.name.to_ascii_lowercase());
            (std::collections::BTreeSet::from_iter(names).len() == self.turns.len())
                .then_some(found)
        })
    }

    /// Reads what may follow a move or a bracket: `2`, `'`, `2'`, `'2` or `^-2`.
    fn amount(&mut self) -> Result<i64, Error> {
        let has_caret = self.take('^');
        let mut is_inverse = if has_caret {
            self.take('-')
        } else {
            self.take_prime()
        };
        let after = self.rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - after.len()];
        // Without spaces, the digits may begin the next name, as in 2F3F.
        let begin_a_name = !has_caret && self.longest_name(self.rest).is_some();
        if begin_a_name && !digits.is_empty() && self.longest_name(after).is_some() {
            let text = excerpt(self.rest);
            return Err(invalid!(
                "\"{text}\" reads in two ways; put spaces between the moves"
            ));
        }
        let mut amount = 1;
        if has_caret || !(digits.is_empty() || begin_a_name) {
            let unreadable = |_| invalid!("\"{}\" is not a number of turns", excerpt(self.rest));
            (amount, self.rest) = (digits.parse().map_err(unreadable)?, after);
            is_inverse = is_inverse || self.take_prime();
        }
        Ok(if is_inverse { -amount } else { amount })
    }

    fn take(&mut self, wanted: char) -> bool {
        let rest = self.rest.strip_prefix(wanted);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn take_prime(&mut self) -> bool {
        PRIMES.into_iter().any(|prime| self.take(prime))
    }

    fn close(&mut self, bracket: char) -> Result<(), Error> {
        (self.take(bracket).then_some(())).ok_or_else(|| invalid!("the moves lack a '{bracket}'"))
    }
}
