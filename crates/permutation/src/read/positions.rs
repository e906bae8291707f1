//! Positions as text: moves, pieces or facelets, one a line or in the blocks of a `.scr` file.

use std::collections::BTreeSet;
use std::io::BufRead;

use deepen_text::{Lines, excerpt, is_markup, names_goal};

use super::tws::Block;
use super::{kpuzzle, list, number, trimmed};
use crate::error::invalid;
use crate::{Error, Piece, Position, Puzzle};

impl Puzzle {
    /// Reads one position: moves from the goal, a list of pieces as
    /// [`format_position`](Self::format_position) writes it, a KPuzzle pattern, or the facelet
    /// letters of a built-in cube. Numbered pieces may count from 0 or from 1.
    ///
    /// # Errors
    /// If the text is none of these.
    pub fn parse_position(&self, text: &str) -> Result<Position, Error> {
        if text.trim_start().starts_with('{') {
            return kpuzzle::position(self, text);
        }
        let is_piece = |word: &str| match self.labels.is_empty() {
            true => word.bytes().all(|it| it.is_ascii_digit() || it == b':'),
            false => self.labels.iter().any(|label| label == word),
        };
        if 2 * list(text).filter(|word| is_piece(word)).count() > list(text).count() {
            return (self.parse_pieces(text))
                .or_else(|error| self.scramble(text).map_err(|_| error));
        }
        let Some(cube) = self.cube() else {
            return self.scramble(text);
        };
        // Face letters are moves too, so a long run of them with no amounts is taken for facelets.
        let letters: Vec<_> = list(text)
            .flat_map(str::chars)
            .map(|it| it.to_ascii_uppercase())
            .collect();
        let facelets = 6 * cube.size() * cube.size();
        let has_facelets = text
            .chars()
            .all(|it| it.is_alphabetic() || it.is_whitespace() || ",;/|\"".contains(it));
        // It may also be some of the faces, with the others left out or on other lines.
        let has_faces = letters.len() >= facelets / 6
            && list(text).all(|word| word.len() > 2)
            && BTreeSet::from_iter(&letters).len() <= 6;
        if has_facelets && (has_faces || letters.len().abs_diff(facelets) <= cube.size()) {
            let is_spaced = list(text).all(|word| word.len() == 1);
            cube.read(&letters)
                .or_else(|error| self.scramble(text).ok().filter(|_| is_spaced).ok_or(error))
        } else {
            self.scramble(text)
        }
    }

    fn parse_pieces(&self, text: &str) -> Result<Position, Error> {
        let piece = |word: &str| match self.labels.iter().position(|label| label == word) {
            Some(id) => Ok(Piece::from(id as u32)),
            None if !self.labels.is_empty() => {
                Err(invalid!("the goal has no piece {}", excerpt(word)))
            }
            None => {
                let (id, twist) = word.split_once(':').unwrap_or((word, "0"));
                Ok(Piece {
                    twist: number(twist)?,
                    ..number::<u32>(id)?.into()
                })
            }
        };
        let mut pieces = list(text).map(piece).collect::<Result<Vec<_>, Error>>()?;
        // The least number tells whether the list counts from 0 or from 1.
        let least = self.colours.iter().map(|piece| piece.id).min();
        if pieces.iter().map(|piece| piece.id).min() > least {
            pieces.iter_mut().for_each(|piece| piece.id -= 1);
        }
        self.position(&pieces)
    }

    /// Reads positions from a file: one a line, in any form of
    /// [`parse_position`](Self::parse_position), or in the blocks of twsearch's `.scr` format.
    pub fn positions<R: BufRead>(&self, input: R) -> Positions<'_, R> {
        Positions {
            puzzle: self,
            lines: Lines::new(input),
            has_begun: false,
        }
    }
}

/// A position from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scramble {
    /// The label or number before it, or the name of its block in a `.scr` file.
    pub name: Option<String>,
    /// The position.
    pub position: Position,
}

/// The positions of a file, from [`Puzzle::positions`]. Reading goes on after a bad one.
#[derive(Debug)]
pub struct Positions<'a, R> {
    puzzle: &'a Puzzle,
    lines: Lines<R>,
    has_begun: bool,
}

impl<R: BufRead> Iterator for Positions<'_, R> {
    type Item = Result<Scramble, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = match self.lines.next_line()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error.into())),
            };
            let (at, text) = (line.number, trimmed(line.text));
            if list(text).next().is_none() || text.starts_with("//") || is_markup(text) {
                continue;
            }
            let is_first = !std::mem::replace(&mut self.has_begun, true);
            let (keyword, name) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let is = |word: &str| keyword.eq_ignore_ascii_case(word);
            // Alone and in other letters, the word is the heading of a column.
            let opens_a_block =
                (is("ScrambleAlg") || is("Scramble") || is("ScrambleState") || is("StartState"))
                    && (!name.is_empty() || !is("Scramble") || keyword == "Scramble")
                    && !name.contains(": ");
            let mut name = opens_a_block.then(|| name.trim().to_owned());
            let position = if opens_a_block && is("ScrambleAlg") {
                self.moves_block()
            } else if opens_a_block {
                let first_id = u32::from(is("Scramble"));
                self.pieces_block(first_id)
            } else if text.starts_with('{') {
                let text = text.to_owned();
                self.json_object(text)
            } else {
                let read = self.puzzle.parse_position(text).or_else(|error| {
                    // `F: R U` may be a conjugate without its brackets.
                    let is_label = |it: &(&str, &str)| self.puzzle.scramble(it.0).is_err();
                    let (label, rest) = split_label(text).filter(is_label).ok_or(error)?;
                    if names_goal(label) {
                        return Err(invalid!(
                            "give the goal with --goal, not among the positions"
                        ));
                    }
                    name = Some(label.trim().trim_matches('"').to_owned());
                    self.puzzle.parse_position(rest)
                });
                match read {
                    Err(_) if is_first && is_title(self.puzzle, text) => continue,
                    position => position,
                }
            };
            let scramble = position.map(|position| Scramble { name, position });
            return Some(scramble.map_err(|error| error.at(at)));
        }
    }
}

/// Splits `1. R U F2`, as speedcubers' timers write it, `Sune: R U R'`, or a table's row of two fields.
fn split_label(line: &str) -> Option<(&str, &str)> {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let numbered = line
        .split_once(['.', ')'])
        .filter(|(number, rest)| number.parse::<u64>().is_ok() && rest.starts_with([' ', '\t']));
    let row = (line.split_once(SEPARATORS))
        .filter(|(label, rest)| !label.contains(' ') && !rest.contains(SEPARATORS));
    let (label, rest) = numbered.or(line.split_once(": ")).or(row)?;
    (!label.contains(['[', '(']) && list(rest).next().is_some()).then_some((label, rest))
}

/// Whether a line that is not a position has nothing of one in it either.
fn is_title(puzzle: &Puzzle, line: &str) -> bool {
    let could_be_part = |word: &str| {
        word.len() > 20
            || puzzle.scramble(word).is_ok()
            || puzzle.labels.iter().any(|it| it == word)
    };
    let (words, parts) = (
        list(line).count(),
        list(line).filter(|word| could_be_part(word)).count(),
    );
    let is_a_word = |word: &str| word.len() > 3 && word.chars().skip(1).all(char::is_lowercase);
    let has_words = list(line).any(|word| is_a_word(word.trim_end_matches(':')));
    has_words && 3 * parts < words && !deepen_text::could_be_data(line)
}

impl<R: BufRead> Positions<'_, R> {
    /// Hands `take` each line up to and including `End`. After an error it skips to there.
    fn block(&mut self, mut take: impl FnMut(&str) -> Result<(), Error>) -> Result<(), Error> {
        let mut result = Ok(());
        while let Some(line) = self.lines.next_line() {
            let line = line?;
            let text = trimmed(line.text);
            if !text.is_empty() {
                result = result.and_then(|()| take(text).map_err(|error| error.at(line.number)));
            }
            if text.eq_ignore_ascii_case("end") {
                return result;
            }
        }
        result.and(Err(invalid!("the block has no End")))
    }

    fn moves_block(&mut self) -> Result<Position, Error> {
        let mut moves = String::new();
        self.block(|line| match line.eq_ignore_ascii_case("end") {
            true => Ok(()),
            false => append(&mut moves, line.split("//").next().unwrap_or(line)),
        })?;
        self.puzzle.scramble(&moves)
    }

    fn pieces_block(&mut self, first_id: u32) -> Result<Position, Error> {
        let puzzle = self.puzzle;
        let mut block = Block::new(&puzzle.sets, first_id);
        self.block(|line| block.push(&puzzle.sets, line).map(drop))?;
        puzzle.position(&block.pieces(puzzle.pieces(puzzle.goal())))
    }

    /// Reads on until the braces that `text` opens are closed.
    fn json_object(&mut self, mut text: String) -> Result<Position, Error> {
        let opened =
            |text: &str| text.matches('{').count() as i64 - text.matches('}').count() as i64;
        let mut open = opened(&text);
        while open > 0
            && let Some(line) = self.lines.next_line()
        {
            let line = line?.text;
            open += opened(line);
            append(&mut text, line)?;
        }
        kpuzzle::position(self.puzzle, &text)
    }
}

fn append(text: &mut String, line: &str) -> Result<(), Error> {
    if text.len() > 1 << 20 {
        return Err(invalid!(
            "\"{}\" goes on for more than 1 MiB",
            excerpt(text)
        ));
    }
    text.extend([line, " "]);
    Ok(())
}
