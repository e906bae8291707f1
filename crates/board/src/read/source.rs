//! The lines that have something on them, with look-ahead.

use std::{collections::VecDeque, io::BufRead, sync::Arc};

use deepen_text::{LineCause, Lines};

use super::{ReadCause, ReadError, line::TokenLine};
use crate::Size;

/// Twice what the largest board takes with every tile quoted and padded.
const LONGEST_LINE: usize = 256 << 10;

#[derive(Debug)]
pub(super) struct Source<R> {
    lines: Lines<R>,
    pub(super) size: Option<Size>,
    ahead: VecDeque<Result<TokenLine, ReadError>>,
    after_blank: bool,
    /// The number that the next row of a data frame begins with, while one is being read.
    row_number: Option<u32>,
    ended: bool,
}

impl<R: BufRead> Source<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input).with_limit(LONGEST_LINE),
            size: None,
            ahead: VecDeque::new(),
            after_blank: false,
            row_number: None,
            ended: false,
        }
    }

    pub(super) fn next(&mut self) -> Option<Result<TokenLine, ReadError>> {
        self.peek(0);
        self.ahead.pop_front()
    }

    /// The next line, if `wanted` accepts it. `wanted` may change it.
    pub(super) fn next_if(
        &mut self,
        wanted: impl FnOnce(&mut TokenLine) -> bool,
    ) -> Option<TokenLine> {
        self.peek(0)?;
        let line = self.ahead.front_mut()?.as_mut().ok()?;
        if wanted(line) {
            self.ahead.pop_front()?.ok()
        } else {
            None
        }
    }

    /// The line after `skip` others, unless it could not be read.
    pub(super) fn peek(&mut self, skip: usize) -> Option<&TokenLine> {
        while self.ahead.len() <= skip && !self.ended {
            self.load();
        }
        self.ahead.get(skip)?.as_ref().ok()
    }

    /// Whether the writer has sent nothing more, and may be waiting for an answer.
    pub(super) fn is_paused(&mut self) -> bool {
        while self.ahead.is_empty() && !self.ended && !self.lines.is_paused() {
            self.load();
        }
        self.ahead.is_empty()
    }

    /// Whether the writer has kept the reader waiting.
    pub(super) fn has_resumed(&self) -> bool {
        self.lines.has_resumed()
    }

    /// Takes the numbers 0, 1, 2... off the starts of the next lines, for as long as they go on.
    pub(super) fn drop_row_numbers(&mut self) {
        self.row_number = Some(0);
        for line in std::mem::take(&mut self.ahead) {
            let line = line.map(|line| self.without_row_number(line));
            self.ahead.push_back(line);
        }
    }

    fn without_row_number(&mut self, line: TokenLine) -> TokenLine {
        let first = &line.tokens[0];
        let number = self.row_number.filter(|&at| first.number() == Some(at));
        self.row_number = number.map(|at| at.saturating_add(1));
        let rest = || TokenLine::new(line.number, &line.text[first.span.end..], self.size);
        number.and_then(|_| rest()).unwrap_or(line)
    }

    pub(super) fn stop(&mut self) {
        self.ended = true;
        self.ahead.clear();
    }

    fn load(&mut self) {
        match self.lines.next_line() {
            None => self.ended = true,
            Some(Ok(text)) => {
                let line = TokenLine::new(text.number, text.text, self.size);
                let set_apart = std::mem::replace(&mut self.after_blank, line.is_none());
                if let Some(mut line) = line {
                    if self.row_number.is_some() {
                        line = self.without_row_number(line);
                    }
                    self.ahead.push_back(Ok(TokenLine { set_apart, ..line }));
                }
            }
            Some(Err(error)) => {
                let cause = match error.cause {
                    LineCause::TooLong(_) => ReadCause::LongLine,
                    LineCause::Endless => ReadCause::Endless,
                    LineCause::Binary => ReadCause::Binary,
                    LineCause::Io(error) => ReadCause::Io(Arc::new(error)),
                };
                self.ahead.push_back(Err(cause.at(error.line)));
            }
        }
    }
}
