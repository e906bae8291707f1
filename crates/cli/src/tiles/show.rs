//! A solution as boards side by side in the terminal.

use anyhow::Result;
use console::{Style, Term};
use deepen_board::{BLANK, Board, Move, Notation, Tile};

use crate::output::Output;

/// The most cells that are drawn for one solution.
pub(crate) const MAX_CELLS: usize = 2_000_000;
const GUTTER: &str = "    ";

/// One board of the sequence.
struct Frame {
    title: String,
    board: Board,
    moved: Vec<Tile>,
}

/// Prints the board before the solution and after each of its turns.
pub(crate) fn print<'a>(
    output: &Output,
    start: &Board,
    goal: &Board,
    turns: impl Iterator<Item = &'a [Move]>,
    notation: Notation,
) -> Result<()> {
    let mut board = start.clone();
    let mut frames = vec![Frame {
        title: "start".into(),
        board: board.clone(),
        moved: Vec::new(),
    }];
    for (number, steps) in (1..).zip(turns) {
        let title = format!("{number}. {}", notation.format(&board, steps)?);
        let moved = steps.iter().filter_map(|&step| board.step(step)).collect();
        frames.push(Frame {
            title,
            board: board.clone(),
            moved,
        });
    }
    let digits = (start.size().cells() - 1).to_string().len();
    let grid_width = start.size().width() * (digits + 1) - 1;
    let width = frames
        .iter()
        .map(|frame| frame.title.len())
        .fold(grid_width, usize::max);
    let columns = Term::stdout()
        .size_checked()
        .map_or(80, |(_, columns)| usize::from(columns));
    for band in frames.chunks(((columns + GUTTER.len()) / (width + GUTTER.len())).max(1)) {
        let line = |part: &dyn Fn(&Frame) -> String| {
            output.line(
                band.iter()
                    .map(part)
                    .collect::<Vec<_>>()
                    .join(GUTTER)
                    .trim_end(),
            )
        };
        output.line("")?;
        line(&|frame| format!("{:width$}", frame.title))?;
        for row in 0..start.size().height() {
            line(&|frame| frame.row(row, goal, digits) + &" ".repeat(width - grid_width))?;
        }
    }
    Ok(())
}

impl Frame {
    /// Tiles that have just moved stand out, and those at home are green.
    fn row(&self, row: usize, goal: &Board, digits: usize) -> String {
        let size = self.board.size();
        let draw = |cell: usize| {
            let tile = self.board.tiles()[cell];
            if tile == BLANK {
                return format!("{:>digits$}", ".");
            }
            let mut style = Style::new();
            if tile == goal.tiles()[cell] {
                style = style.green();
            }
            if self.moved.contains(&tile) {
                style = style.bold().reverse();
            }
            style.apply_to(format!("{tile:>digits$}")).to_string()
        };
        (0..size.width())
            .map(|column| draw(size.cell(row, column)))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
