//! A solution as an animated SVG picture.

use deepen_board::{BLANK, Board, Moves};
use deepen_solver::Metric;
use deepen_variants::Cell;

use super::report::BoardReport;
use super::task::Task;
use super::text;
use crate::draw::animation::{Animation, Hop, Piece};
use crate::words::counted;

/// Browsers cope with this many moves; at a pace that the eye can follow, few people would.
const MAX_MOVES: usize = 50_000;
const WALL_COLOUR: &str = "#596175";

/// The picture of the report's solution, or why there is none.
pub(crate) fn picture(task: &Task, report: &BoardReport, metric: Metric) -> Result<String, String> {
    let solution = report
        .solution
        .as_ref()
        .ok_or("there is no solution to draw")?;
    let caption = text::verdict(solution, report, metric);
    animation(task, &report.goal, &solution.moves, metric, &caption)
}

/// The picture of `moves`, with each tile coloured by its row in `goal`, or why there is none.
/// The goal has the size of the task's board, and the caption is written as SVG.
pub fn animation(
    task: &Task,
    goal: &Board,
    moves: &Moves,
    metric: Metric,
    caption: &str,
) -> Result<String, String> {
    if moves.len() > MAX_MOVES {
        return Err(format!(
            "a picture holds at most {}",
            counted(MAX_MOVES, "move")
        ));
    }
    let animation = Animation {
        width: task.board.size().width(),
        height: task.board.size().height(),
        pieces: pieces(task, goal, moves, metric),
        turns: metric.turns(moves).count(),
        caption,
    };
    Ok(animation.to_string())
}

fn pieces(task: &Task, goal: &Board, moves: &Moves, metric: Metric) -> Vec<Piece> {
    let start = &task.board;
    let (size, homes, mut board) = (start.size(), goal.positions(), start.clone());
    let mut hops = vec![Vec::new(); size.cells()];
    for (turn, steps) in metric.turns(moves).enumerate() {
        for &step in steps {
            let to = board.blank();
            if let Some(tile) = board.step(step) {
                let from = board.blank();
                hops[usize::from(tile)].push(Hop { turn, from, to });
            }
        }
    }
    let tiles = start.tiles().iter().enumerate();
    let piece = |(cell, &tile)| {
        // A colour for each row of the goal lets the eye watch the order emerge.
        let hue = (200 + 300 * size.row(homes[usize::from(tile)]) / size.height()) % 360;
        // A label is letters and digits, so it needs no escaping.
        let (name, fill) = match task.face(tile).as_ref() {
            Cell::Wall => (String::new(), WALL_COLOUR.into()),
            face => (face.to_string(), format!("hsl({hue},75%,80%)")),
        };
        Piece {
            name,
            fill,
            cells: vec![cell],
            hops: std::mem::take(&mut hops[usize::from(tile)]),
        }
    };
    tiles
        .filter(|&(_, &tile)| tile != BLANK)
        .map(piece)
        .collect()
}
