//! Pictures of an answer, as text and as SVG.

use std::fmt::{self, Display, Formatter};

use bitvec::bitvec;
use bitvec::vec::BitVec;

use crate::{Answer, Grid, Label, Network, Node, Point, Status, Terrain};

const GROUND: &str = "#f1f5f9";
const WALL: &str = "#334155";
const WATER: &str = "#93c5fd";
const STREET: &str = "#cbd5e1";
const EXPLORED: &str = "#fcd34d";
const ROUTE: &str = "#dc2626";
const START: &str = "#16a34a";
const END: &str = "#2563eb";
/// The longer side of a picture, in pixels, unless its cells would be huge.
const PIXELS: f64 = 900.0;
/// Places are named in a network of at most this many.
const MAX_LABELLED: usize = 60;

/// A query and its answer on a map, ready to be drawn.
#[derive(Debug)]
pub struct Picture<'a, M, P> {
    /// The grid or network.
    pub map: &'a M,
    /// Where the query starts.
    pub from: P,
    /// Where it ends.
    pub to: P,
    /// What was found.
    pub answer: &'a Answer<P>,
}

impl<M, P> Picture<'_, M, P> {
    fn route(&self) -> &[P] {
        self.answer
            .route
            .as_ref()
            .map_or(&[], |route| &route.places)
    }

    /// Opens the document, with `size` units shown at `zoom` pixels each.
    fn open(&self, f: &mut Formatter, [width, height]: [f64; 2], zoom: f64) -> fmt::Result {
        let (across, down) = ((width * zoom).ceil(), (height * zoom).ceil());
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" fill="none" "#)?;
        writeln!(
            f,
            r#"width="{across}" height="{down}" viewBox="0 0 {width} {height}">"#
        )?;
        let result = match (self.answer.status, self.answer.cost()) {
            (_, Some(cost)) => format!("A shortest path, of cost {cost}"),
            (Status::Unreachable, _) => "No path".to_owned(),
            _ => "A search that was stopped".to_owned(),
        };
        writeln!(
            f,
            "<title>{result}; {} explored</title>",
            self.answer.explored.len()
        )?;
        writeln!(
            f,
            r#"<rect width="{width}" height="{height}" fill="{GROUND}"/>"#
        )
    }

    /// Draws the route, and a dot at each end.
    fn mark(
        &self,
        f: &mut Formatter,
        thickness: f64,
        position: impl Fn(&P) -> [f64; 2],
    ) -> fmt::Result {
        write!(f, r#"<polyline class="route" stroke="{ROUTE}" "#)?;
        write!(
            f,
            r#"stroke-width="{thickness:.2}" stroke-linejoin="round" points=""#
        )?;
        for [x, y] in self.route().iter().map(&position) {
            write!(f, "{x:.1},{y:.1} ")?;
        }
        writeln!(f, r#""/>"#)?;
        for (class, [x, y], colour) in [
            ("start", position(&self.from), START),
            ("end", position(&self.to), END),
        ] {
            writeln!(
                f,
                r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{:.2}" fill="{colour}"/>"#,
                thickness * 1.8
            )?;
        }
        Ok(())
    }
}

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

impl Picture<'_, Network, Node> {
    /// The arcs, those that leave the places explored, and the route, as an SVG document. Places
    /// with no coordinates are put on a circle.
    pub fn svg(&self) -> String {
        Document(|f: &mut Formatter| {
            let (size, positions) = self.layout();
            self.open(f, size, 1.0)?;
            let is_small = self.map.node_count() <= MAX_LABELLED;
            let thickness = if is_small { 2.0 } else { 1.0 };
            let style = |class, colour| {
                format!(r#"class="{class}" stroke="{colour}" stroke-width="{thickness}""#)
            };
            let explored = self.answer.explored.iter().copied();
            self.streets(f, &style("arcs", STREET), &positions, self.map.nodes())?;
            self.streets(f, &style("explored", EXPLORED), &positions, explored)?;
            self.mark(f, thickness + 2.0, |node| positions[node.index()])?;
            if is_small {
                self.names(f, &positions)
            } else {
                Ok(())
            }
        })
        .to_string()
    }

    /// The picture's size, and each place's position in it, with north up.
    fn layout(&self) -> ([f64; 2], Vec<[f64; 2]>) {
        const MARGIN: f64 = 90.0;
        let on_circle = |node: Node| {
            (node.index() as f64 * std::f64::consts::TAU / self.map.node_count() as f64)
                .sin_cos()
                .into()
        };
        let raw: Vec<[f64; 2]> = self
            .map
            .nodes()
            .map(|node| {
                self.map
                    .coordinates
                    .get(node.index())
                    .copied()
                    .unwrap_or_else(|| on_circle(node))
            })
            .collect();
        let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
            raw.iter()
                .map(|position| position[axis])
                .fold(f64::NAN, pick)
        };
        let (left, top) = (extreme(0, f64::min), extreme(1, f64::max));
        let span = [extreme(0, f64::max) - left, top - extreme(1, f64::min)];
        let zoom = (PIXELS - 2.0 * MARGIN) / span[0].max(span[1]);
        // `max` also puts a place with no position, or the only place, at the margin.
        let scaled = |length: f64| (length * zoom).max(0.0) + MARGIN;
        (
            span.map(|span| (scaled(span) + MARGIN).ceil()),
            raw.iter()
                .map(|[x, y]| [scaled(x - left), scaled(top - y)])
                .collect(),
        )
    }

    fn names(&self, f: &mut Formatter, positions: &[[f64; 2]]) -> fmt::Result {
        writeln!(
            f,
            r#"<g fill="{WALL}" font-family="sans-serif" font-size="16" text-anchor="middle">"#
        )?;
        for (node, [x, y]) in self.map.nodes().zip(positions) {
            let name = escape(self.map.label(node));
            writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" dy="-11">{name}</text>"#)?;
        }
        writeln!(f, "</g>")
    }

    fn streets(
        &self,
        f: &mut Formatter,
        style: &str,
        positions: &[[f64; 2]],
        tails: impl Iterator<Item = Node>,
    ) -> fmt::Result {
        // Viewers refuse very long attributes, and very many elements.
        const TAILS_PER_PATH: usize = 1000;
        writeln!(f, "<g {style}>")?;
        for tails in tails.collect::<Vec<_>>().chunks(TAILS_PER_PATH) {
            write!(f, r#"<path d=""#)?;
            for &tail in tails {
                for (head, _) in self.map.arcs_from(tail) {
                    let ([x, y], [to_x, to_y]) = (positions[tail.index()], positions[head.index()]);
                    write!(f, "M{x:.1} {y:.1} {to_x:.1} {to_y:.1}")?;
                }
            }
            writeln!(f, r#""/>"#)?;
        }
        writeln!(f, "</g>")
    }
}

/// A name as the text of an XML element.
fn escape(label: Label) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    label
        .to_string()
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_forbidden, " ")
}

/// An SVG document that a function opens and fills.
struct Document<F>(F);

impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Document<F> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0(f)?;
        writeln!(f, "</svg>")
    }
}
