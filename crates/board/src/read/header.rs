//! What a file declares before its boards: their size or their number.
//!
//! Rows show their own size, so a header is never needed to read them. It is a claim to check.

use deepen_text::{excerpt, fields, has_sides, stated_sides};

use super::{ReadCause, ReadError, line::TokenLine};
use crate::Size;

/// One side or both, as in `2 3`, `4x4 boards` or `rows: 2`.
#[derive(Debug, Default)]
pub(super) struct Dimensions {
    line: u64,
    sides: Vec<usize>,
    is_used: bool,
    /// A title that gives the next board's size as one number, with its line and that number.
    scale: Option<(u64, String, usize)>,
}

impl Dimensions {
    /// Takes the sides that a line states. One side completes another that no board has followed.
    pub(super) fn state(&mut self, line: u64, sides: &[usize]) {
        if sides.len() == 1 && self.sides.len() == 1 && !self.is_used {
            self.sides.extend(sides);
        } else if !sides.is_empty() {
            (self.line, self.sides, self.is_used) = (line, sides.into(), false);
        }
    }

    pub(super) fn read_title(&mut self, title: &TokenLine) {
        let text = title.whole_text();
        self.state(title.number, &stated_sides(&text));
        if let Some(number) = stated_scale(&text) {
            self.scale = Some((title.number, excerpt(&text), number));
        }
    }

    /// Checks a board's size. After the first board, one with more or fewer cells is taken to lie
    /// outside the header's section.
    pub(super) fn admit(&mut self, found: Size) -> Result<(), ReadError> {
        let was_used = std::mem::replace(&mut self.is_used, true);
        // The number may be the side, the tiles or the cells. Stated sides say more than it does.
        if let Some((line, title, number)) = self.scale.take()
            && (was_used || self.sides.is_empty())
            && !(found.is_square() && found.width() == number)
            && ![found.cells() - 1, found.cells()].contains(&number)
        {
            return Err(ReadCause::TitleSize { title, found }.at(line));
        }
        if has_sides(found.width(), found.height(), &self.sides) {
            return Ok(());
        }
        let second = self.sides.get(1).copied().unwrap_or(found.height());
        match Size::new(self.sides[0], second) {
            Ok(declared) if !was_used || declared.cells() == found.cells() => {
                Err(ReadCause::DeclaredSize { declared, found }.at(self.line))
            }
            _ => Ok(()),
        }
    }
}

/// The number in a title such as `size: 4` or `Korf's 15-puzzles`, unless it names several.
fn stated_scale(title: &str) -> Option<usize> {
    let title = title.to_ascii_lowercase();
    let words = Vec::from_iter(fields(&title).map(|field| field.text));
    if let ["size", number] | ["board" | "grid" | "puzzle", "size", number] = words[..] {
        return number.parse().ok();
    }
    let mut named = (words.iter()).filter_map(|word| word.split_once("-puzzle")?.0.parse().ok());
    named.next().filter(|_| named.next().is_none())
}

/// A number alone on a line: the side of the next board, or the number of boards.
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
    pub(super) fn new(line: &TokenLine) -> Option<Self> {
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
