//! A finished tour, and its two pictures.

use std::fmt;

use crate::{Board, Square};

/// A knight's path that visits every square of a board once.
///
/// It displays as a grid of move numbers, from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tour {
    pub(crate) board: Board,
    pub(crate) squares: Vec<Square>,
}

impl Tour {
    /// The tour through `squares`, or `None` if they are not one.
    pub fn new(board: Board, squares: Vec<Square>) -> Option<Self> {
        let mut seen = vec![false; board.area()];
        let mut is_new = |square| {
            board.contains(square) && !std::mem::replace(&mut seen[board.index(square)], true)
        };
        let valid = squares.len() == board.area()
            && squares.iter().all(|&square| is_new(square))
            && squares.windows(2).all(|pair| pair[0].attacks(pair[1]));
        valid.then_some(Self { board, squares })
    }

    /// The board that is toured.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The squares in order. A closed tour does not repeat its start.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// Whether one more move leads back to the start.
    pub fn is_closed(&self) -> bool {
        self.squares[0].attacks(self.squares[self.squares.len() - 1])
    }

    /// The tour as an SVG document: a line on a chequered board, from a green dot to a red one.
    pub fn svg(&self) -> impl fmt::Display {
        Svg(self)
    }
}

impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = vec![0u32; self.squares.len()];
        for (&square, number) in self.squares.iter().zip(1..) {
            numbers[self.board.index(square)] = number;
        }
        let digits = self.squares.len().to_string().len();
        for (square, number) in self.board.squares().zip(numbers) {
            let before = match square {
                Square { x: 0, y: 0 } => "",
                Square { x: 0, .. } => "\n",
                _ => " ",
            };
            write!(f, "{before}{number:digits$}")?;
        }
        Ok(())
    }
}

struct Svg<'a>(&'a Tour);

impl Svg<'_> {
    /// The line is drawn in pieces of this many moves, as XML parsers limit an attribute's length.
    const PIECE: usize = 1000;
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tour {
            board: Board { width, height },
            squares,
        } = self.0;
        let pixels = (800 / width.max(height)).clamp(4, 64);
        let (first, last) = (squares[0], squares[squares.len() - 1]);
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}">
<title>A knight's tour of a {width}x{height} board from {first}</title>
<pattern id="chequers" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M0 0h2v2H0z" fill="#f4ead5"/><path d="M1 0h1v1H0v1h1z" fill="#d8c3a0"/></pattern>
<rect width="{width}" height="{height}" fill="url(#chequers)"/>
<g transform="translate(.5 .5)" fill="none" stroke="#1d3557" stroke-width=".07" stroke-linejoin="round" stroke-linecap="round">"##,
            width * pixels,
            height * pixels,
        )?;
        for start in (0..squares.len()).step_by(Self::PIECE) {
            f.write_str(r#"<polyline points=""#)?;
            squares[start..]
                .iter()
                .take(Self::PIECE + 1)
                .try_for_each(|square| write!(f, "{square} "))?;
            writeln!(f, r#""/>"#)?;
        }
        if self.0.is_closed() {
            writeln!(
                f,
                r#"<polyline points="{last} {first}" stroke-dasharray=".1 .15"/>"#
            )?;
        }
        for (Square { x, y }, colour) in [(last, "#d62828"), (first, "#2a9d4a")] {
            writeln!(
                f,
                r#"<circle cx="{x}" cy="{y}" r=".2" fill="{colour}" stroke="none"/>"#
            )?;
        }
        writeln!(f, "</g>\n</svg>")
    }
}
