//! Pictures of a grid.

use std::fmt::{self, Formatter};

use bitvec::bitvec;
use bitvec::vec::BitVec;

use super::{Document, EXPLORED, PIXELS, Picture, WALL};
use crate::{Grid, Point, Terrain};

const WATER: &str = "#93c5fd";

impl Picture<'_, Grid, Point> {
    /// The grid with `#` for walls, `~` for water, and the route as `*` from `S` to `E`.
    pub fn text(&self, spaced: bool) -> String {
        let (route, mut text) = (self.cell_set(self.route()), String::new());
        for y in 0..self.map.height() {
            for point in (0..self.map.width()).map(|x| Point::new(x, y)) {
                text.extend((spaced && point.x > 0).then_some(' '));
                text.push(match self.map.terrain(point) {
                    _ if point == self.from => 'S',
                    _ if point == self.to => 'E',
                    _ if route[self.index(point)] => '*',
                    Terrain::Land => '.',
                    Terrain::Water => '~',
                    Terrain::Wall => '#',
                });
            }
            text.push('\n');
        }
        text
    }

    /// The grid, the cells explored and the route, as an SVG document.
    pub fn svg(&self) -> String {
        Document(|f: &mut Formatter| {
            let size = [self.map.width(), self.map.height()].map(f64::from);
            let zoom = (PIXELS / size[0].max(size[1])).floor().clamp(1.0, 48.0);
            self.open(f, size, zoom)?;
            let explored = self.cell_set(&self.answer.explored);
            self.fill(f, "water", WATER, |point| {
                self.map.terrain(point) == Terrain::Water
            })?;
            self.fill(f, "explored", EXPLORED, |point| explored[self.index(point)])?;
            self.fill(f, "wall", WALL, |point| {
                self.map.terrain(point) == Terrain::Wall
            })?;
            let thickness = (size[0].max(size[1]) / 300.0).max(0.2);
            self.mark(f, thickness, |point| {
                [point.x, point.y].map(|at| f64::from(at) + 0.5)
            })
        })
        .to_string()
    }

    fn index(&self, point: Point) -> usize {
        point.y as usize * self.map.width() as usize + point.x as usize
    }

    fn cell_set(&self, points: &[Point]) -> BitVec {
        let mut set = bitvec![0; self.map.width() as usize * self.map.height() as usize];
        for &point in points
            .iter()
            .filter(|&&point| self.map.terrain(point) != Terrain::Wall)
        {
            set.set(self.index(point), true);
        }
        set
    }

    /// Paints some of the cells, with one stroke for each run of them in a row.
    fn fill(
        &self,
        f: &mut Formatter,
        class: &str,
        colour: &str,
        is_filled: impl Fn(Point) -> bool,
    ) -> fmt::Result {
        writeln!(
            f,
            r#"<g class="{class}" stroke="{colour}" shape-rendering="crispEdges">"#
        )?;
        for y in 0..self.map.height() {
            let row: Vec<bool> = (0..self.map.width())
                .map(|x| is_filled(Point::new(x, y)))
                .collect();
            if row.contains(&true) {
                write!(f, r#"<path d="M0 {y}.5"#)?;
                for run in row.chunk_by(bool::eq) {
                    if run[0] {
                        write!(f, "h{}", run.len())?
                    } else {
                        write!(f, "m{} 0", run.len())?
                    }
                }
                writeln!(f, r#""/>"#)?;
            }
        }
        writeln!(f, "</g>")
    }
}
