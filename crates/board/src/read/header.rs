//! A number alone on a line: the size of the next board, or the number of boards.
//!
//! Rows show their own size, so the number is never needed to read them. It is a claim to check.

use super::{ReadCause, ReadError, error::excerpt, line::Line};
use crate::Size;

#[derive(Debug)]
pub(super) struct Header {
    line: u64,
    text: String,
    value: usize,
    boards: usize,
    /// Whether the claim has been met as a size, or a fault reported already.
    settled: bool,
}

impl Header {
    pub(super) fn new(line: &Line) -> Option<Self> {
        let token = line.only()?;
        let (value, text) = (token.number()? as usize, excerpt(token.text(&line.text)));
        Some(Self {
            line: line.number,
            text,
            value,
            boards: 0,
            settled: false,
        })
    }

    pub(super) fn is_unused(&self) -> bool {
        self.boards == 0
    }

    /// Counts an instance, with its size if it is valid. `is_last` tells that no other follows.
    ///
    /// A lone board of another size than declared is refused, as it may have been cut short.
    pub(super) fn admit(
        &mut self,
        size: Option<Size>,
        is_last: impl FnOnce() -> bool,
    ) -> Result<(), ReadError> {
        self.boards += 1;
        if self.boards > 1 {
            return Ok(());
        }
        self.settled = size.is_none_or(|size| size.is_square() && size.width() == self.value);
        match size {
            Some(size) if !self.settled && self.value != 1 && is_last() => {
                self.settled = true;
                Err(self.unmet(format!("one {size} board follows")))
            }
            _ => Ok(()),
        }
    }

    /// What is wrong, if anything, now that no more boards follow.
    pub(super) fn close(self) -> Option<ReadError> {
        let found = match self.boards {
            boards if self.settled || boards == self.value => return None,
            0 => "no board follows".into(),
            boards => format!("{boards} boards follow"),
        };
        Some(self.unmet(found))
    }

    fn unmet(&self, found: String) -> ReadError {
        ReadCause::Declared {
            declared: self.text.clone(),
            found,
        }
        .at(self.line)
    }
}
