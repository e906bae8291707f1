//! Line and scatter charts, as SVG.

use anyhow::Result;
use deepen_suite::Ratio;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Axis;

/// Plotters rounds to whole units, so charts are drawn at twice the size shown.
const FONT: u32 = 32;
const LEGEND_ROW: i32 = 40;
const BANDS: f64 = 9.0;
const INK: RGBColor = RGBColor(0x33, 0x38, 0x40);
const GREY: RGBColor = RGBColor(0xa0, 0xa6, 0xad);
const GRID: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);
/// Okabe and Ito's colours, which colour-blind readers can tell apart, then darker spares.
const COLOURS: [u32; 10] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x222222, 0x6a3d9a, 0x8c6d31,
    0x999999,
];

type Point = (f64, f64);
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(crate) struct Chart {
    /// The stem of its file's name.
    pub name: String,
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    /// Coloured by position, so an empty series keeps the others' colours steady between charts.
    pub series: Vec<Series>,
}

pub(crate) struct Series {
    name: String,
    line: Vec<Point>,
    dots: Vec<Point>,
    colour: Option<RGBColor>,
}

impl Series {
    /// A grey line through `points`, to measure the others against.
    pub(crate) fn reference(name: &str, points: Vec<Point>) -> Self {
        Self {
            colour: Some(GREY),
            ..Self::line(name.into(), points)
        }
    }

    fn line(name: String, line: Vec<Point>) -> Self {
        Self {
            name,
            line,
            dots: vec![],
            colour: None,
        }
    }

    /// Dots, and a line through their geometric mean in each of a few bands of x.
    pub(crate) fn scatter(name: String, mut dots: Vec<Point>) -> Self {
        dots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (first, last) = (
            dots.first().map_or(0.0, |p| p.0),
            dots.last().map_or(0.0, |p| p.0),
        );
        let width = ((last - first + 1.0) / BANDS).ceil();
        let band = |point: &Point| ((point.0 - first) / width).floor();
        let centre = |dots: &[Point]| {
            let ys: Ratio = dots.iter().map(|&(_, y)| (y, 1.0)).collect();
            Some((
                dots.iter().map(|&(x, _)| x).sum::<f64>() / dots.len() as f64,
                ys.typical()?,
            ))
        };
        let line = dots
            .chunk_by(|a, b| band(a) == band(b))
            .filter_map(centre)
            .collect();
        Self {
            dots,
            ..Self::line(name, line)
        }
    }

    /// A staircase that climbs by one at each of `xs`.
    pub(crate) fn steps(name: String, mut xs: Vec<f64>) -> Self {
        xs.sort_by(f64::total_cmp);
        let corners = xs
            .iter()
            .zip(0..)
            .flat_map(|(&x, y)| [y, y + 1].map(|y| (x, f64::from(y))));
        Self::line(name, corners.collect())
    }
}

impl Chart {
    /// The size for a page or a file.
    pub(crate) const WIDE: (u32, u32) = (1520, 840);
    /// The size for a phone.
    pub(super) const NARROW: (u32, u32) = (740, 780);

    pub(super) fn is_empty(&self) -> bool {
        self.points().next().is_none()
    }

    pub(crate) fn svg(&self, size: (u32, u32)) -> Result<String> {
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            area.fill(&WHITE)?;
            let legend = self.draw_legend(&area)?;
            self.draw_plot(&area.margin(legend, 0, 0, 0))?;
            area.present()?;
        }
        Ok(svg)
    }

    fn visible<'a>(&'a self, points: &'a [Point]) -> impl Iterator<Item = Point> + 'a {
        points
            .iter()
            .copied()
            .filter(|&(x, y)| self.x.admits(x) && self.y.admits(y))
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.series
            .iter()
            .flat_map(|s| self.visible(&s.line).chain(self.visible(&s.dots)))
    }

    fn coloured(&self) -> impl Iterator<Item = (&Series, RGBColor)> {
        let colours = COLOURS
            .map(u32::to_be_bytes)
            .map(|[_, r, g, b]| RGBColor(r, g, b));
        let series = self.series.iter().zip(colours.into_iter().cycle());
        let series = series.map(|(series, next)| (series, series.colour.unwrap_or(next)));
        series.filter(|(series, _)| self.visible(&series.line).next().is_some())
    }

    /// Sets the names in rows above the plot, where they hide no data. Returns their height.
    fn draw_legend(&self, area: &Area) -> Result<i32> {
        let style = text_style().pos(Pos::new(HPos::Left, VPos::Center));
        let (left, right) = (24, area.dim_in_pixel().0 as i32);
        let (mut x, mut y) = (left, LEGEND_ROW * 3 / 4);
        for (series, colour) in self.coloured() {
            let width = 76 + series.name.chars().map(rough_width).sum::<i32>();
            if x > left && x + width > right {
                (x, y) = (left, y + LEGEND_ROW);
            }
            area.draw(&PathElement::new(
                [(x, y), (x + 34, y)],
                colour.stroke_width(6),
            ))?;
            area.draw_text(&series.name, &style, (x + 44, y))?;
            x += width;
        }
        Ok(y + LEGEND_ROW / 2)
    }

    fn draw_plot(&self, area: &Area) -> Result<()> {
        let x = self
            .x
            .fit(self.points().map(|(x, _)| x), area.dim_in_pixel().0 / 170);
        let y = self.y.fit(self.points().map(|(_, y)| y), 8);
        let mut plot = ChartBuilder::on(area)
            .margin(20)
            .margin_right(50)
            .x_label_area_size(84)
            .y_label_area_size(136)
            .build_cartesian_2d(x, y)?;
        plot.configure_mesh()
            .x_labels(20)
            .y_labels(20)
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(2))
            .axis_style(INK.stroke_width(2))
            .label_style(text_style())
            .x_desc(self.x.title)
            .y_desc(self.y.title)
            .draw()?;
        for (series, colour) in self.coloured() {
            let dot = |point| Circle::new(point, 5, colour.mix(0.35).filled());
            plot.draw_series(self.visible(&series.dots).map(dot))?;
        }
        for (series, colour) in self.coloured() {
            plot.draw_series(LineSeries::new(
                self.visible(&series.line),
                colour.stroke_width(4),
            ))?;
        }
        Ok(())
    }
}

/// The SVG backend has no font metrics, so the legend is spaced by these.
fn rough_width(letter: char) -> i32 {
    match letter {
        ' ' | '*' | 'I' | 'f' | 'i' | 'l' | 'r' | 't' => 8,
        'A'..='Z' | 'm' | 'w' => 19,
        _ => 15,
    }
}

fn text_style() -> TextStyle<'static> {
    ("Helvetica, Arial, sans-serif", FONT)
        .into_font()
        .color(&INK)
}
