//! Shortest paths on a grid.

use std::f64::consts::SQRT_2;
use std::time::Duration;

use deepen_search::Limits;

use super::corners::Corners;
use super::jumps::{Jumps, all_links, entrances};
use super::regions::Regions;
use super::steps::{GridHeuristic, Steps};
use super::{Grid, Terrain};
use crate::engines::Searcher;
use crate::geometry::{Directions, Point, STRAIGHT};
use crate::graph::Graph;
use crate::landmarks::Landmarks;
use crate::preparation::Preparation;
use crate::space::Space;
use crate::tables::Tables;
use crate::{Error, Finder, Heuristic, QueryResult, Route, Settings};

/// The units in a cost of 1.
const SCALE: f64 = STRAIGHT as f64;

/// What one move of the search is. The paths found cost the same either way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Moves {
    /// Jumps, except for the blind engines and when the search is recorded.
    #[default]
    Auto,
    /// A step to a neighbouring cell.
    Steps,
    /// A jump to the next corner of a wall, which is many times faster. A path that starts in
    /// water is still found in steps.
    Jumps,
}

/// Finds shortest paths on a [`Grid`].
#[derive(Debug)]
pub struct GridFinder<'g> {
    grid: &'g Grid,
    directions: Directions,
    heuristic: GridHeuristic,
    regions: Regions,
    /// Absent when the moves are steps.
    corners: Option<Corners<'g>>,
    /// Every corner's links, and what was built on them.
    tables: Option<(Graph, Tables)>,
    searcher: Searcher,
}

impl<'g> GridFinder<'g> {
    /// Gets ready for queries, in time that is linear in the size of the grid.
    ///
    /// # Errors
    /// If the heuristic does not suit the directions.
    pub fn new(grid: &'g Grid, directions: Directions, settings: Settings) -> Result<Self, Error> {
        Self::with_moves(grid, directions, Moves::Auto, settings)
    }

    /// Like [`new`](Self::new), with a choice of moves.
    ///
    /// # Errors
    /// Also if landmarks are asked for with steps.
    pub fn with_moves(
        grid: &'g Grid,
        directions: Directions,
        moves: Moves,
        settings: Settings,
    ) -> Result<Self, Error> {
        let heuristic = GridHeuristic::new(settings.heuristic_in_use(), directions)?;
        let wants_landmarks = settings.heuristic_in_use() == Heuristic::Landmarks;
        let jumps = match moves {
            Moves::Auto => {
                wants_landmarks || !(settings.engine.is_blind() || settings.is_recorded())
            }
            Moves::Steps if wants_landmarks => {
                return Err(Error::Settings("landmarks on a grid need jumps as moves"));
            }
            Moves::Steps => false,
            Moves::Jumps => true,
        };
        Ok(Self {
            grid,
            directions,
            heuristic,
            regions: Regions::new(grid),
            corners: jumps.then(|| Corners::new(grid, directions)),
            tables: None,
            searcher: Searcher::new(settings),
        })
    }

    fn search(&self, from: Point, to: Point, limits: Limits) -> Result<QueryResult<Point>, Error> {
        self.grid.check_open(from)?;
        self.grid.check_open(to)?;
        if !self.regions.connect(self.grid, from, to) {
            return Ok(QueryResult::at_once(None));
        }
        let is_on_land = self.grid.terrain(from) == Terrain::Land;
        let Some(corners) = self.corners.as_ref().filter(|_| is_on_land) else {
            let steps = Steps {
                grid: self.grid,
                directions: self.directions,
                heuristic: self.heuristic,
                to,
            };
            let ends = [from, to].map(|point| self.grid.cell(point));
            return self.run(&steps, ends, limits, |cell| self.grid.point(cell));
        };
        if self.is_clear(from, to) {
            return Ok(QueryResult::at_once(Some(self.route(&[from, to]))));
        }
        let exits = &entrances(corners, to);
        let tables = match &self.tables {
            Some((_, Tables::Hierarchy(hierarchy))) => {
                let ends = [&entrances(corners, from)[..], exits];
                let outcome = self.searcher.run_upward(hierarchy, ends, &limits)?;
                let route = |turns: Vec<_>, _| self.route(&[&[from], &turns[..], &[to]].concat());
                return Ok(outcome.into_result(SCALE, |corner| corners.point(corner), route));
            }
            Some((links, Tables::Landmarks(landmarks))) => {
                Some((links, landmarks.toward_links(exits)))
            }
            None => None,
        };
        let jumps = Jumps {
            corners,
            tables,
            heuristic: self.heuristic,
            from,
            to,
            exits,
        };
        self.run(&jumps, jumps.ends(), limits, |node| jumps.point(node))
    }

    /// Whether the path that an empty grid would have is open.
    fn is_clear(&self, from: Point, to: Point) -> bool {
        self.directions.runs(from, to).iter().all(|run| {
            (0..run.count).all(|steps| {
                let (last, next) = (run.after(steps), run.after(steps + 1));
                let touched = [next, Point::new(next.x, last.y), Point::new(last.x, next.y)];
                (touched.iter()).all(|&point| self.grid.land.contains(self.grid.cell(point)))
            })
        })
    }

    fn run(
        &self,
        space: &impl Space,
        ends: [u32; 2],
        limits: Limits,
        point: impl Fn(u32) -> Point,
    ) -> Result<QueryResult<Point>, Error> {
        let label = |node| point(node).to_string();
        let outcome = self.searcher.run(space, ends, limits, SCALE, &label)?;
        Ok(outcome.into_result(SCALE, point, |turns, _| self.route(&turns)))
    }

    /// Fills in the cells between the turns of a path. Its cost is free of the rounding in units.
    fn route(&self, turns: &[Point]) -> Route<Point> {
        let legs = (turns.windows(2)).map(|leg| self.directions.runs(leg[0], leg[1]));
        let (mut steps, mut diagonal) = (0, 0);
        for [first, second] in legs.clone() {
            steps += first.count + second.count;
            diagonal += first.count * i32::from(self.directions == Directions::Eight);
        }
        let mut places = Vec::with_capacity(steps as usize + 1);
        places.push(turns[0]);
        legs.flatten().for_each(|run| {
            places.extend((1..run.count + 1).map(|steps| run.after(steps)));
        });
        Route {
            cost: f64::from(steps - diagonal) + f64::from(diagonal) * SQRT_2,
            places,
        }
    }
}

impl Finder for GridFinder<'_> {
    type Place = Point;

    fn prepare(&mut self, queries: &[(Point, Point)]) {
        let settings = &self.searcher.settings;
        let Some(corners) = &self.corners else {
            return;
        };
        let mut preparation = Preparation::start(queries.len(), settings);
        // A search follows a few of a corner's links, and stored links are quicker than scanned ones.
        let sweeps = (Landmarks::SWEEPS, 2 * corners.count() as usize);
        let search = |from, to, limits| self.search(from, to, limits);
        if self.tables.is_none() && preparation.wants_tables(queries, sweeps, search) {
            let memory = settings.table_memory;
            self.tables = all_links(corners, memory, &preparation).and_then(|links| {
                let tables = Tables::build(&preparation, &links, true, memory - links.bytes())?;
                Some((links, tables))
            });
        }
        self.searcher.charge(preparation);
    }

    fn set_timeout(&mut self, timeout: Option<Duration>) {
        self.searcher.set_timeout(timeout);
    }

    fn find(&self, from: Point, to: Point) -> Result<QueryResult<Point>, Error> {
        self.searcher.timed(|limits| self.search(from, to, limits))
    }

    fn prepared_bytes(&self) -> usize {
        (self.tables.as_ref()).map_or(0, |(links, tables)| links.bytes() + tables.bytes())
    }
}
