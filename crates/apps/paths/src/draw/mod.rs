//! Pictures of an answer, as text and as SVG.

mod grid;
mod network;

use std::fmt::{self, Display, Formatter};

use crate::{QueryResult, Status};

const BACKGROUND: &str = "#f1f5f9";
const WALL: &str = "#334155";
const EXPLORED: &str = "#fcd34d";
const ROUTE: &str = "#dc2626";
const START: &str = "#16a34a";
const END: &str = "#2563eb";
/// The longer side of a picture, in pixels, unless its cells would be huge.
const PIXELS: f64 = 900.0;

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
    pub answer: &'a QueryResult<P>,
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
            (Status::Unproved, _) => "A path that may not be shortest".to_owned(),
            _ => "A search that was stopped".to_owned(),
        };
        writeln!(
            f,
            "<title>{result}; {} explored</title>",
            self.answer.explored.len()
        )?;
        writeln!(
            f,
            r#"<rect width="{width}" height="{height}" fill="{BACKGROUND}"/>"#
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

/// An SVG document that a function opens and fills.
struct Document<F>(F);

impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Document<F> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0(f)?;
        writeln!(f, "</svg>")
    }
}
