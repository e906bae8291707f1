//! What one line of text holds.

use crate::Cause;

/// A line with fewer cells than this is taken for a row of a grid, even if it is a faulty one.
const ROW_LIKE: usize = 18;

#[derive(Debug)]
pub(crate) enum Line {
    /// Nothing but spaces and separators.
    Empty,
    /// A comment, or a rule between rows.
    Decoration,
    /// Words, which may be a title.
    Words,
    /// One row of a grid, with a mark for each empty cell.
    Row(Result<[u8; 9], Cause>),
    /// A spreadsheet's row, with an empty field for some empty cell.
    Fields([u8; 9]),
    /// A whole puzzle.
    Puzzle(Result<[u8; 81], Cause>),
}

impl Line {
    /// Nine empty fields: an empty row of a grid, or a spreadsheet's empty line.
    pub(crate) fn is_bare(&self) -> bool {
        matches!(self, Self::Fields([0, 0, 0, 0, 0, 0, 0, 0, 0]))
    }

    pub(crate) fn is_row(&self) -> bool {
        matches!(self, Self::Row(_) | Self::Fields(_))
    }

    pub(crate) fn parse(text: &str) -> Self {
        let text = text.trim_start_matches(['\u{feff}', ' ', '"']);
        if let Some(cells) = leading_puzzle(text.as_bytes()) {
            return Self::Puzzle(Ok(cells));
        }
        let text = text
            .split([':', '#'])
            .next()
            .unwrap_or_default()
            .trim_end_matches(['\r', '\n']);
        if let Some(row) = spreadsheet_row(text) {
            return Self::Fields(row);
        }
        Self::loose(text)
    }

    /// Any mixture of cells, separators and rules.
    fn loose(text: &str) -> Self {
        let symbols: Vec<char> = text.chars().filter(|&c| !is_separator(c)).collect();
        let is_rule = |&c: &char| "-=+*'~`".contains(c) || is_box_drawing(c);
        // Some programs draw the corners of a rule with dots.
        let has_dashes = symbols.contains(&'-');
        if text
            .chars()
            .all(|c| c.is_whitespace() || c == ',' || c == ';')
        {
            return Self::Empty;
        } else if symbols
            .iter()
            .all(|c| is_rule(c) || (has_dashes && *c == '.'))
        {
            return Self::Decoration;
        }
        let cells: Vec<u8> = symbols
            .iter()
            .filter_map(|&c| cell(c.try_into().ok()?))
            .collect();
        let stray = symbols
            .iter()
            .copied()
            .find(|&c| u8::try_from(c).ok().and_then(cell).is_none());
        let is_word = |letters: &[char]| {
            letters
                .iter()
                .all(|&c| c.is_alphabetic() && !"xX".contains(c))
        };
        let fault = |expected| {
            stray.map_or(
                Cause::Cells {
                    found: cells.len(),
                    expected,
                },
                Cause::Character,
            )
        };
        if symbols.windows(2).any(is_word) && cells.len() < 2 * ROW_LIKE {
            Self::Words
        } else if cells.len() < ROW_LIKE {
            Self::Row(
                cells[..]
                    .try_into()
                    .ok()
                    .filter(|_| stray.is_none())
                    .ok_or_else(|| fault(9)),
            )
        } else {
            Self::Puzzle(
                cells[..]
                    .try_into()
                    .ok()
                    .filter(|_| stray.is_none())
                    .ok_or_else(|| fault(81)),
            )
        }
    }
}

/// The digit that a character stands for, with 0 for an empty cell.
#[inline]
fn cell(byte: u8) -> Option<u8> {
    const NOT_A_CELL: u8 = u8::MAX;
    const DIGITS: [u8; 256] = {
        let mut digits = [NOT_A_CELL; 256];
        let (mut i, blanks) = (0, b"0.-_*xX?\xb7");
        while i < 9 {
            (digits[b'1' as usize + i], digits[blanks[i] as usize]) = (i as u8 + 1, 0);
            i += 1;
        }
        digits
    };
    Some(DIGITS[usize::from(byte)]).filter(|&digit| digit != NOT_A_CELL)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "|!,;\"[]{}()/│┃║".contains(c)
}

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// 81 cells in a row, and then the end of the line or another field, such as the solution.
#[inline]
fn leading_puzzle(bytes: &[u8]) -> Option<[u8; 81]> {
    let (puzzle, rest) = bytes.split_first_chunk::<81>()?;
    let cells = puzzle.map(|byte| cell(byte).unwrap_or(u8::MAX));
    let ends = rest
        .first()
        .is_none_or(|byte| b":,;\"#| \t\r\n".contains(byte));
    (ends && cells.into_iter().max() <= Some(9)).then_some(cells)
}

/// Nine fields, of which at least one is empty.
fn spreadsheet_row(text: &str) -> Option<[u8; 9]> {
    let fields: Vec<&str> = text
        .split([',', ';', '\t'])
        .map(|field| field.trim_matches([' ', '"']))
        .collect();
    let cells = fields.iter().map(|field| match *field.as_bytes() {
        [] => Some(0),
        [byte] => cell(byte),
        _ => None,
    });
    cells
        .collect::<Option<Vec<u8>>>()
        .filter(|_| fields.contains(&""))?
        .try_into()
        .ok()
}
