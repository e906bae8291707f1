//! A solution as an animated SVG picture.
//!
//! Each tile has one SMIL animation that lists only its own moves, so the file grows with the
//! solution and not with the board. A viewer that cannot animate shows the starting board.

use std::fmt::{self, Display, Formatter};

use deepen_board::{BLANK, Board, Moves};
use deepen_solver::{Metric, Report};

use super::text;
use crate::words::counted;

/// Browsers cope with this many moves; at a pace that the eye can follow, few people would.
const MAX_MOVES: usize = 50_000;

const CELL: usize = 64;
const GAP: usize = 3;
const MARGIN: usize = 10;
const CAPTION_HEIGHT: usize = 40;
/// The picture is scaled down to at most this many pixels a side.
const MAX_PIXELS: f64 = 900.0;
/// Turns' worth of stillness before the first move and after the last.
const PAUSE: f64 = 4.0;
/// The share of a turn in which tiles are in motion.
const MOTION: f64 = 0.7;

/// The picture of the report's solution, or why there is none.
pub(crate) fn picture(start: &Board, report: &Report, metric: Metric) -> Result<String, String> {
    let solution = report
        .solution
        .as_ref()
        .ok_or("there is no solution to draw")?;
    if solution.moves.len() > MAX_MOVES {
        return Err(format!(
            "a picture holds at most {}",
            counted(MAX_MOVES, "move")
        ));
    }
    let (goal, moves, caption) = (
        &report.goal,
        &solution.moves,
        &text::verdict(solution, metric),
    );
    Ok(Animation {
        start,
        goal,
        moves,
        metric,
        caption,
    }
    .to_string())
}

struct Animation<'a> {
    start: &'a Board,
    goal: &'a Board,
    moves: &'a Moves,
    metric: Metric,
    /// Written into the file as it is, so never a user's text.
    caption: &'a str,
}

/// A tile's change of cell, in a turn counted from 0.
#[derive(Clone, Copy)]
struct Hop {
    turn: usize,
    from: usize,
    to: usize,
}

impl Animation<'_> {
    /// The hops of each tile, indexed by tile.
    fn hops(&self) -> Vec<Vec<Hop>> {
        let mut board = self.start.clone();
        let mut hops = vec![Vec::new(); board.size().cells()];
        for (turn, steps) in self.metric.turns(self.moves).enumerate() {
            for &step in steps {
                let to = board.blank();
                if let Some(tile) = board.step(step) {
                    hops[usize::from(tile)].push(Hop {
                        turn,
                        from: board.blank(),
                        to,
                    });
                }
            }
        }
        hops
    }

    fn corner(&self, cell: usize) -> String {
        let size = self.start.size();
        format!(
            "{} {}",
            MARGIN + CELL * size.column(cell),
            MARGIN + CELL * size.row(cell)
        )
    }

    fn tiles(&self, f: &mut Formatter<'_>, clock: Clock) -> fmt::Result {
        let (size, homes, hops) = (self.start.size(), self.goal.positions(), self.hops());
        let (side, middle) = (CELL - 2 * GAP, CELL / 2);
        let font = if size.cells() > 100 { 20 } else { 28 };
        writeln!(
            f,
            r##"<g font-size="{font}" font-weight="600" fill="#1f2430">"##
        )?;
        for (cell, &tile) in self
            .start
            .tiles()
            .iter()
            .enumerate()
            .filter(|&(_, &tile)| tile != BLANK)
        {
            // A colour for each row of the goal lets the eye watch the order emerge.
            let hue = (200 + 300 * size.row(homes[usize::from(tile)]) / size.height()) % 360;
            write!(f, r#"<g transform="translate({})">"#, self.corner(cell))?;
            write!(
                f,
                r#"<rect x="{GAP}" y="{GAP}" width="{side}" height="{side}" rx="8" fill="hsl({hue},75%,80%)"/>"#
            )?;
            write!(
                f,
                r#"<text x="{middle}" y="{middle}" dy=".35em">{tile}</text>"#
            )?;
            self.motion(f, &hops[usize::from(tile)], clock)?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</g>")
    }

    fn motion(&self, f: &mut Formatter<'_>, hops: &[Hop], clock: Clock) -> fmt::Result {
        let (Some(first), Some(last)) = (hops.first(), hops.last()) else {
            return Ok(());
        };
        write!(
            f,
            r#"<animateTransform attributeName="transform" type="translate" {clock} keyTimes="0;"#
        )?;
        for hop in hops {
            let turn = hop.turn as f64;
            write!(f, "{:.6};{:.6};", clock.at(turn), clock.at(turn + MOTION))?;
        }
        write!(f, r#"1" values="{};"#, self.corner(first.from))?;
        for hop in hops {
            write!(f, "{};{};", self.corner(hop.from), self.corner(hop.to))?;
        }
        write!(f, r#"{}"/>"#, self.corner(last.to))
    }

    /// The progress bar and the caption, below `top` in a picture this wide.
    fn footer(&self, f: &mut Formatter<'_>, width: usize, top: usize, clock: Clock) -> fmt::Result {
        let (x, length) = (MARGIN + GAP, width - 2 * (MARGIN + GAP));
        let (begin, end) = (clock.at(0.0), clock.at(clock.turns));
        let bar = format!(r#"x="{x}" y="{top}" height="4" rx="2""#);
        writeln!(
            f,
            r##"<rect {bar} width="{length}" fill="#454c5e"/><rect {bar} width="0" fill="#e8ebf2">"##
        )?;
        write!(
            f,
            r#"<animate attributeName="width" {clock} keyTimes="0;{begin:.6};{end:.6};1" "#
        )?;
        writeln!(f, r#"values="0;0;{length};{length}"/></rect>"#)?;
        let font = (length * 7 / 4 / self.caption.len().max(1)).min(15);
        let (x, y) = (width / 2, top + 26);
        writeln!(
            f,
            r##"<text x="{x}" y="{y}" font-size="{font}" fill="#e8ebf2">{}</text>"##,
            self.caption
        )
    }
}

impl Display for Animation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let size = self.start.size();
        let (width, top) = (
            CELL * size.width() + 2 * MARGIN,
            CELL * size.height() + 2 * MARGIN,
        );
        let height = top + CAPTION_HEIGHT;
        let scale = (MAX_PIXELS / width.max(height) as f64).min(1.0);
        let clock = Clock {
            turns: self.metric.turns(self.moves).count() as f64,
        };
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#
        )?;
        write!(
            f,
            r#"width="{:.0}" height="{:.0}" "#,
            width as f64 * scale,
            height as f64 * scale
        )?;
        writeln!(
            f,
            r#"role="img" font-family="system-ui, sans-serif" text-anchor="middle">"#
        )?;
        writeln!(
            f,
            "<title>A {size} sliding puzzle: {}</title>",
            self.caption
        )?;
        writeln!(
            f,
            r##"<rect width="{width}" height="{height}" rx="14" fill="#262b38"/>"##
        )?;
        self.tiles(f, clock)?;
        self.footer(f, width, top, clock)?;
        writeln!(f, "</svg>")
    }
}

/// The loop that all animations share. It prints as their timing attributes.
#[derive(Clone, Copy)]
struct Clock {
    turns: f64,
}

impl Clock {
    /// The share of the loop that has passed when `turn` begins.
    fn at(self, turn: f64) -> f64 {
        (PAUSE + turn) / (self.turns + 2.0 * PAUSE)
    }
}

impl Display for Clock {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Long solutions play faster.
        let turn_seconds = (60.0 / self.turns).clamp(0.03, 0.4);
        let seconds = turn_seconds * (self.turns + 2.0 * PAUSE);
        write!(f, r#"dur="{seconds:.2}s" repeatCount="indefinite""#)
    }
}
