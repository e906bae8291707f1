//! `deepen xiangqi`.

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use deepen_search::Limits;
use deepen_search::game::{AlphaBeta, Table};
use deepen_xiangqi::{Move, Piece, Position, Side, Square};

use super::play::{self, PlayArgs, TerminalGame};
use crate::exit::{Exit, bad_input};

/// Play Xiangqi (Chinese chess), in the terminal or under a UCI or UCCI interface
///
/// Without --play, it reads UCI or UCCI on standard input. Ranks are 0 to 9 in both.
/// By default it has a table of 64 MiB, and one thread unless it plays in the terminal by the clock.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    play: PlayArgs,
    /// Start from this position
    #[arg(long, requires = "play")]
    fen: Option<String>,
    /// Show the pieces as Chinese characters
    #[arg(long, requires = "play")]
    chinese: bool,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    if !args.play.play {
        return play::serve("UCI or UCCI", &args.play, deepen_xiangqi::serve_on_threads);
    }
    let position = args.fen.map(|fen| fen.parse::<Position>()).transpose();
    let position = position.map_err(bad_input)?.unwrap_or_default();
    let near_side = if args.play.second {
        !position.turn()
    } else {
        position.turn()
    };
    play::run(
        &mut Xiangqi {
            position,
            table: Table::new(),
            threads: args.play.threads(),
            near_side,
            chinese: args.chinese,
        },
        &args.play,
    )
}

struct Xiangqi {
    position: Position,
    table: Table<Move>,
    threads: usize,
    /// The side at the bottom of the picture.
    near_side: Side,
    chinese: bool,
}

/// The lines below each row of points, from the top.
const GAPS: [&str; 9] = {
    const PLAIN: &str = "│   │   │   │   │   │   │   │   │";
    const OUTWARD: &str = "│   │   │   │ ╱ │ ╲ │   │   │   │";
    const INWARD: &str = "│   │   │   │ ╲ │ ╱ │   │   │   │";
    const RIVER: &str = "│ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ │";
    [
        INWARD, OUTWARD, PLAIN, PLAIN, RIVER, PLAIN, PLAIN, INWARD, OUTWARD,
    ]
};
const GRID: Style = Style::new().dimmed();

impl Xiangqi {
    /// The file and the rank drawn at a column and a row.
    fn coordinates(&self, column: i8, row: i8) -> (i8, i8) {
        match self.near_side {
            Side::Red => (column, 9 - row),
            Side::Black => (8 - column, row),
        }
    }

    /// A point in four columns, with brackets at both ends of the last move.
    fn cell(&self, column: i8, row: i8) -> String {
        let (file, rank) = self.coordinates(column, row);
        let square = Square::new(file, rank);
        let is_marked = self
            .position
            .last_move()
            .is_some_and(|mv| [Some(mv.from), Some(mv.to)].contains(&square));
        let [left, right] = [0, 8].map(|edge| if column == edge { ' ' } else { '─' });
        let Some(piece) = square.and_then(|square| self.position.piece_at(square)) else {
            let point = if is_marked {
                "[ ]".to_owned()
            } else {
                format!("{left}{}{right}", crossing(column, row))
            };
            return format!("{GRID}{point}{right}{GRID:#}");
        };
        let style = if piece.side == Side::Red {
            AnsiColor::Red.on_default().bold()
        } else {
            Style::new().bold()
        };
        let (open, close) = if is_marked { ('[', ']') } else { (' ', ' ') };
        if self.chinese {
            format!("{open}{style}{}{style:#}{close}", character(piece))
        } else {
            format!(
                "{open}{style}{}{style:#}{close}{GRID}{right}{GRID:#}",
                piece.letter()
            )
        }
    }
}

fn crossing(column: i8, row: i8) -> char {
    let [left, middle, right] = match row {
        0 => ['┌', '┬', '┐'],
        4 => ['├', '┴', '┤'],
        5 => ['├', '┬', '┤'],
        9 => ['└', '┴', '┘'],
        _ => ['├', '┼', '┤'],
    };
    match column {
        0 => left,
        8 => right,
        _ => middle,
    }
}

fn character(Piece { side, kind }: Piece) -> char {
    let red = ['帥', '仕', '相', '傌', '俥', '炮', '兵'];
    let black = ['將', '士', '象', '馬', '車', '砲', '卒'];
    [red, black][side as usize][kind as usize]
}

impl TerminalGame for Xiangqi {
    fn picture(&self) -> String {
        let mut picture = String::new();
        for row in 0..10 {
            let cells: String = (0..9).map(|column| self.cell(column, row)).collect();
            picture += &format!(" {} {cells}\n", self.coordinates(0, row).1);
            picture.extend(
                GAPS.get(row as usize)
                    .map(|gap| format!("    {GRID}{gap}{GRID:#}\n")),
            );
        }
        let letter = |column| char::from(b'a' + self.coordinates(column, 0).0 as u8);
        let letters: String = (0..9)
            .map(|column| format!("   {}", letter(column)))
            .collect();
        format!("{picture} {letters}\n")
    }

    fn legend(&self) -> String {
        let pieces = "K general, A advisor, B elephant, N horse, R chariot, C cannon, P soldier.\nCapitals are Red. ";
        format!(
            "{}Type a move like h2e2",
            if self.chinese { "" } else { pieces }
        )
    }

    fn prompt(&self) -> String {
        format!(
            "{:?}{}",
            self.position.turn(),
            if self.position.in_check() {
                ", in check"
            } else {
                ""
            }
        )
    }

    fn result(&self) -> Option<String> {
        self.position.ending().map(|ending| ending.to_string())
    }

    fn play(&mut self, mv: &str) -> Result<()> {
        Ok(self.position.play(mv.parse()?)?)
    }

    fn undo(&mut self) {
        self.position.undo();
    }

    fn suggest(&mut self, limits: Limits) -> Option<String> {
        let analysis = AlphaBeta::new(&mut self.position)
            .table(&mut self.table)
            .limits(limits)
            .threads(self.threads)
            .run();
        analysis.best_move().map(|mv| mv.to_string())
    }
}
