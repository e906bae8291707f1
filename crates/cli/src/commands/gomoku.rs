//! `deepen gomoku`.

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use deepen_gomoku::{Board, Engine, Point, Rule, Stone};
use deepen_search::Limits;

use super::play::{self, PlayArgs, TerminalGame};
use crate::exit::{Exit, bad_input};

/// Play Gomoku (five in a row), in the terminal or under a Gomocup manager
///
/// Without --play, it reads the Gomocup protocol on standard input.
/// By default it has a table of 64 MiB, and one thread unless it plays in the terminal by the clock.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    play: PlayArgs,
    /// The points along a side of the board, 5 to 22
    #[arg(long, requires = "play", value_name = "N", default_value_t = 15)]
    size: u32,
    /// Six or more in a row do not win
    #[arg(long, requires = "play")]
    exactly_five: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    if !args.play.play {
        return play::serve(
            "the Gomocup protocol",
            &args.play,
            deepen_gomoku::serve_on_threads,
        );
    }
    let rule = if args.exactly_five {
        Rule::ExactlyFive
    } else {
        Rule::Freestyle
    };
    let board = Board::new(args.size.try_into().unwrap_or(u8::MAX), rule).map_err(bad_input)?;
    let mut engine = Engine::new();
    engine.set_threads(args.play.threads());
    play::run(&mut Gomoku { board, engine }, &args.play)
}

/// People name a point by a column letter and a row number, from `a1` at the bottom left.
struct Gomoku {
    board: Board,
    engine: Engine,
}

impl Gomoku {
    fn name(&self, point: Point) -> String {
        format!("{}{}", column(point.x()), self.board.size() - point.y())
    }

    fn point(&self, name: &str) -> Option<Point> {
        let (letter, number) = name.split_at_checked(1)?;
        let y = self.board.size().checked_sub(number.trim().parse().ok()?)?;
        Point::new(letter.as_bytes()[0].checked_sub(b'a')?, y)
    }

    fn row(&self, y: u8) -> String {
        let last = self
            .board
            .last_move()
            .filter(|last| last.y() == y)
            .map(Point::x);
        let gap = |x| match last {
            Some(last) if x == last => '[',
            Some(last) if x == last + 1 => ']',
            _ => ' ',
        };
        let cell = |x| {
            let (style, symbol) =
                match Point::new(x, y).and_then(|point| self.board.stone_at(point)) {
                    Some(Stone::Black) => (AnsiColor::Blue.on_default().bold(), 'X'),
                    Some(Stone::White) => (AnsiColor::Red.on_default().bold(), 'O'),
                    None => (Style::new().dimmed(), '.'),
                };
            format!("{}{style}{symbol}{style:#}", gap(x))
        };
        let size = self.board.size();
        let (number, cells): (_, String) = (size - y, (0..size).map(cell).collect());
        format!("{number:>3}{cells}{}{number}\n", gap(size))
    }
}

fn column(x: u8) -> char {
    char::from(b'a' + x)
}

fn player(stone: Stone) -> &'static str {
    match stone {
        Stone::Black => "Black (X)",
        Stone::White => "White (O)",
    }
}

impl TerminalGame for Gomoku {
    fn picture(&self) -> String {
        let size = self.board.size();
        let letters: String = (0..size).flat_map(|x| [' ', column(x)]).collect();
        let rows: String = (0..size).map(|y| self.row(y)).collect();
        format!("   {letters}\n{rows}   {letters}\n")
    }

    fn legend(&self) -> String {
        "Five in a row wins.\nType a point like c4".to_owned()
    }

    fn prompt(&self) -> String {
        player(self.board.turn()).to_owned()
    }

    fn result(&self) -> Option<String> {
        let win = self
            .board
            .winner()
            .map(|winner| format!("{} wins", player(winner)));
        win.or_else(|| {
            self.board
                .is_over()
                .then(|| "Drawn: the board is full".to_owned())
        })
    }

    fn play(&mut self, mv: &str) -> Result<()> {
        let size = self.board.size();
        let point = self.point(mv).with_context(|| {
            format!(
                "`{mv}` is not a point from a1 to {}{size}",
                column(size - 1)
            )
        })?;
        Ok(self.board.play(point)?)
    }

    fn undo(&mut self) {
        self.board.undo();
    }

    fn suggest(&mut self, limits: Limits) -> Option<String> {
        let point = self.engine.think(&mut self.board, &limits).best_move()?;
        Some(self.name(point))
    }
}
