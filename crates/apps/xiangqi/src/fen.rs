//! Positions as text, in Forsyth-Edwards notation.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Kind, Piece, Position, Side, Square};

const START: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1";

impl Default for Position {
    fn default() -> Self {
        START.parse().expect("the starting position is valid")
    }
}

impl FromStr for Position {
    type Err = Error;

    /// Reads FEN. Everything after the pieces may be left out; Red is `w` or `r`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut fields = text.split_whitespace();
        let pieces = read_pieces(fields.next().unwrap_or_default())?;
        let turn = match fields.next() {
            None | Some("w" | "W" | "r" | "R") => Side::Red,
            Some("b" | "B") => Side::Black,
            Some(other) => {
                return Err(invalid(format!(
                    "the side to move is w, r or b, not `{other}`"
                )));
            }
        };
        let mut counters = fields.filter(|&field| field != "-").map(|field| {
            field
                .parse::<u16>()
                .map_err(|_| invalid(format!("`{field}` is not a move counter")))
        });
        let mut position = Self::unchecked(&pieces, turn);
        validate(&position)?;
        position.now.in_check = position.is_exposed(turn);
        position.now.quiet_plies = counters.next().unwrap_or(Ok(0))?.into();
        let moves_done = counters.next().unwrap_or(Ok(1))?.saturating_sub(1);
        position.now.plies = 2 * u32::from(moves_done) + turn as u32;
        Ok(position)
    }
}

fn read_pieces(text: &str) -> Result<Vec<(Square, Piece)>, Error> {
    let ranks = text.split('/').count();
    if ranks != 10 {
        return Err(invalid(format!("a board has 10 ranks, not {ranks}")));
    }
    let mut pieces = Vec::new();
    for (rank, row) in (0..10).rev().zip(text.split('/')) {
        let wrong_width = || invalid(format!("rank {rank} (`{row}`) does not have 9 points"));
        let mut file = 0_i8;
        for letter in row.chars() {
            if let Some(gap) = letter.to_digit(10) {
                file = file.saturating_add(gap as i8);
                continue;
            }
            let piece = Piece::from_letter(letter)
                .ok_or_else(|| invalid(format!("`{letter}` is not a piece")))?;
            pieces.push((Square::new(file, rank).ok_or_else(wrong_width)?, piece));
            file += 1;
        }
        if file != 9 {
            return Err(wrong_width());
        }
    }
    Ok(pieces)
}

fn validate(position: &Position) -> Result<(), Error> {
    for side in Side::BOTH {
        let generals = position.pieces(side, Kind::General).count_ones();
        if generals != 1 || !position.general(side).is_in_palace(side) {
            return Err(invalid(format!(
                "{side:?} needs one general, in the palace"
            )));
        }
    }
    let waiting = !position.turn();
    if position.is_exposed(waiting) {
        return Err(invalid(format!("{waiting:?} is in check, but not to move")));
    }
    Ok(())
}

fn invalid(cause: String) -> Error {
    Error::Fen(deepen_text::escape(&cause).into_owned())
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in (0..10).rev() {
            let row: Vec<_> = (0..9)
                .map(|file| self.piece_at(Square::new(file, rank)?))
                .collect();
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    Some(piece) => write!(f, "{}", piece.letter())?,
                    None => write!(f, "{}", run.len())?,
                }
            }
            f.write_str(if rank > 0 { "/" } else { " " })?;
        }
        let turn = ['w', 'b'][self.turn() as usize];
        write!(
            f,
            "{turn} - - {} {}",
            self.now.quiet_plies,
            self.now.plies / 2 + 1
        )
    }
}
