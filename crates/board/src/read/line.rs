//! A line with something on it, and what kind of line it could be.

use super::{
    flat::{Flat, Reading},
    token::{Gap, Token, Value, fill, is_permutation, tokenize},
};
use crate::Size;

#[derive(Debug)]
pub(super) struct Line {
    pub(super) number: u64,
    /// The text before any comment.
    pub(super) text: String,
    /// The words and numbers.
    pub(super) tokens: Vec<Token>,
    /// The same with the empty cells among them, if there are any; else nothing.
    pub(super) fields: Vec<Token>,
    /// The gap after the last token.
    pub(super) end: Gap,
    /// Whether a blank line or a comment comes just before.
    pub(super) set_apart: bool,
    /// Whether `tokens` are the characters of one word: a row such as `406`.
    pub(super) spelled: bool,
    /// The boards that the line could be on its own.
    pub(super) readings: Vec<Reading>,
}

impl Line {
    /// Nothing if the line is blank, a comment or the rule of a table.
    pub(super) fn new(number: u64, text: &str, size: Option<Size>) -> Option<Self> {
        let text = without_comment(text);
        let (mut tokens, end) = tokenize(text);
        let is_rule = |token: &Token| token.text(text).bytes().all(|byte| b"-+=`".contains(&byte));
        if tokens.iter().all(is_rule) {
            return None;
        }
        let mut fields = Vec::new();
        if tokens.iter().any(|token| token.value == Value::Empty) {
            fields = tokens;
            tokens = fill(&fields, None);
        }
        let (text, readings) = (text.to_owned(), Vec::new());
        let mut line = Self {
            number,
            text,
            tokens,
            fields,
            end,
            set_apart: false,
            spelled: false,
            readings,
        };
        line.readings = Flat::new(&line, size).readings();
        Some(line)
    }

    pub(super) fn is_board(&self) -> bool {
        !self.readings.is_empty()
    }

    /// Whether this is prose or column names, rather than a board with a slip in it.
    pub(super) fn is_text(&self) -> bool {
        !self.is_board() && 2 * self.words() >= self.tokens.len()
    }

    /// Whether this could be a title such as `Set 2, 2024`, or else a short row with a slip in it.
    pub(super) fn could_be_text(&self) -> bool {
        let words = self.words();
        !self.is_board() && words > 0 && self.tokens.len() - words < 4
    }

    fn words(&self) -> usize {
        self.tokens
            .iter()
            .filter(|token| token.value == Value::Word)
            .count()
    }

    /// The token, if there is just one.
    pub(super) fn only(&self) -> Option<&Token> {
        self.tokens.first().filter(|_| self.tokens.len() == 1)
    }

    /// The length of the line's only word, if that could be a row such as `406`.
    pub(super) fn spelled_width(&self) -> Option<usize> {
        let word = self.only().filter(|word| word.is_spelled(&self.text))?;
        Some(word.span.len()).filter(|&width| width <= 5)
    }

    /// Takes the line's only word as a row.
    pub(super) fn spell(&mut self) {
        self.tokens = self.tokens[0].spell(&self.text, Gap::Space).collect();
        self.spelled = true;
    }

    /// Whether the line has rows of its own or a board in one word, and so is no grid's row.
    pub(super) fn is_whole(&self, size: Option<Size>) -> bool {
        self.tokens[1..].iter().any(|token| token.gap == Gap::Row)
            || self.board_word(size).is_some()
    }

    /// Where a board in one word stands, such as `123406758`. Shorter words could be counts.
    pub(super) fn board_word(&self, size: Option<Size>) -> Option<usize> {
        let is_board = |word: &Token| {
            let cells = word.span.len();
            let is_valid =
                || is_permutation(&word.spell(&self.text, Gap::Space).collect::<Vec<_>>());
            word.is_spelled(&self.text)
                && (cells >= 8
                    || ((cells >= 4 || size.is_some_and(|s| s.cells() == cells)) && is_valid()))
        };
        if self.tokens.len() <= 3 {
            self.tokens.iter().position(is_board)
        } else {
            None
        }
    }
}

/// A spreadsheet's `#REF!` or `#N/A` starts no comment, or its board would vanish unremarked.
fn without_comment(text: &str) -> &str {
    const ERRORS: [&str; 7] = [
        "#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!",
    ];
    let is_comment = |&at: &usize| !ERRORS.iter().any(|error| text[at..].starts_with(error));
    let comment = text.match_indices('#').map(|(at, _)| at).find(is_comment);
    &text[..comment.unwrap_or(text.len())]
}
