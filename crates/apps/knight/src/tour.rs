//! A finished tour, and its two pictures.

use std::fmt;

use crate::board::JUMPS;
use crate::walk::Jump;
use crate::{Board, Square};

/// What a square has in place of a move, if it is the last or not yet on the path.
const NOWHERE: Jump = Jump::MAX;

/// A knight's path that visits every square of a board once. It takes a byte for each.
///
/// It displays as a grid of move numbers, from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tour {
    board: Board,
    first: Square,
    last: Square,
    /// The move that leaves each square.
    exits: Vec<Jump>,
}

impl Tour {
    /// What a tour takes for each square, with the numbers that displaying it needs.
    pub(crate) const BYTES_PER_SQUARE: usize = size_of::<Jump>() + size_of::<u32>();

    /// The tour through `squares`, or `None` if they are not one.
    pub fn new(board: Board, squares: impl IntoIterator<Item = Square>) -> Option<Self> {
        let squares = Vec::from_iter(squares.into_iter().take(board.area() + 1));
        let mut seen = vec![false; board.area()];
        let mut is_new = |square| {
            board.contains(square) && !std::mem::replace(&mut seen[board.index(square)], true)
        };
        let valid = squares.len() == board.area()
            && squares.iter().all(|&square| is_new(square))
            && squares.windows(2).all(|pair| pair[0].attacks(pair[1]));
        valid.then(|| Self::along(board, &squares))
    }

    /// A path, which the caller must [`link`](Self::link) to any squares that it leaves out.
    pub(crate) fn along(board: Board, squares: &[Square]) -> Self {
        let mut tour = Self {
            board,
            first: squares[0],
            last: squares[squares.len() - 1],
            exits: vec![NOWHERE; board.area()],
        };
        tour.link(squares);
        tour
    }

    /// Makes each of these squares lead to the next.
    pub(crate) fn link(&mut self, squares: &[Square]) {
        for pair in squares.windows(2) {
            let jump = JUMPS.iter().position(|&jump| pair[0].jump(jump) == pair[1]);
            self.exits[self.board.index(pair[0])] = jump.map_or(NOWHERE, |jump| jump as Jump);
        }
    }

    #[inline]
    pub(crate) fn after(&self, square: Square) -> Option<Square> {
        let exit = self.exits[self.board.index(square)];
        JUMPS.get(usize::from(exit)).map(|&jump| square.jump(jump))
    }

    /// The same closed tour, begun at `start`.
    pub(crate) fn begun_at(mut self, start: Square) -> Self {
        self.link(&[self.last, self.first]);
        let mut neighbours = self.board.neighbours(start);
        let last = neighbours.find(|&square| self.after(square) == Some(start));
        (self.first, self.last) = (start, last.unwrap_or(self.last));
        self.exits[self.board.index(self.last)] = NOWHERE;
        self
    }

    /// The board that is toured.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The squares in order. A closed tour does not repeat its start.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        std::iter::successors(Some(self.first), |&square| self.after(square))
    }

    /// Whether one more move leads back to the start.
    pub fn is_closed(&self) -> bool {
        self.first.attacks(self.last)
    }

    /// The tour as an SVG document: a line on a chequered board, from a green dot to a red one.
    pub fn svg(&self) -> impl fmt::Display {
        Svg(self)
    }
}

impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = vec![0u32; self.board.area()];
        for (square, number) in self.squares().zip(1..) {
            numbers[self.board.index(square)] = number;
        }
        let digits = self.board.area().to_string().len();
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

    fn line(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"<polyline points=""#)?;
        for (step, square) in self.0.squares().enumerate() {
            if step > 0 && step % Self::PIECE == 0 {
                write!(f, "{square}\"/>\n<polyline points=\"")?;
            }
            write!(f, "{square} ")?;
        }
        writeln!(f, r#""/>"#)
    }
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tour {
            board: Board { width, height },
            first,
            last,
            ..
        } = *self.0;
        let pixels = (800 / width.max(height)).clamp(4, 64);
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
        self.line(f)?;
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
