//! `deepen path`.

mod args;
mod batch;
mod report;

use std::path::Path;

use anyhow::Result;
use deepen_paths::draw::Picture;
use deepen_paths::read::{self, Maze};
use deepen_paths::{
    Answer, Directions, Error, Finder, GridFinder, Moves, Network, NetworkFinder, Point, ReadError,
    Status,
};

pub(crate) use args::Args;
use report::{Names, Report};

use super::invalid::reported;
use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::output::{Output, write_file};

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let job = Job {
        args,
        output: Output::new(),
    };
    let exit = match job.load(&job.args.file, read::any)? {
        read::Input::Maze(maze) => job.on_grid(&maze, Directions::Four, true),
        read::Input::Map(grid) => job.on_grid(&grid.into(), Directions::Eight, job.args.show),
        read::Input::Network(network) => job.on_network(&job.complete(network)?),
    }?;
    job.output.finish()?;
    Ok(exit)
}

struct Job {
    args: Args,
    output: Output,
}

impl Job {
    /// Reads a file, and names it in any error.
    fn load<T>(&self, path: &Path, read: impl FnOnce(Input) -> Result<T, ReadError>) -> Result<T> {
        let loaded =
            Input::open(path).and_then(|input| read(input).map_err(|error| fault(path, error)));
        reported(loaded, self.args.json, &self.output)
    }

    fn on_grid(&self, maze: &Maze, usual: Directions, show: bool) -> Result<Exit> {
        let (args, grid) = (&self.args, &maze.grid);
        if args.coords.is_some() || args.both_ways {
            return Err(bad_input(
                "--coords and --both-ways are for networks, and this file is a grid",
            ));
        }
        let directions = args.directions.unwrap_or(usual);
        let finder = GridFinder::with_moves(grid, directions, args.moves(), args.settings())
            .map_err(bad_input)?;
        if let Some(path) = args.batch() {
            let rows = self.load(path, |input| read::grid_queries(input, grid))?;
            return batch::run(finder, grid, &rows, &name(path), args.json, &self.output);
        }
        let from = end_point(args.from.as_deref(), "from", maze.start)?;
        let to = end_point(args.to.as_deref(), "to", maze.end)?;
        let answer = &self.ask(finder, from, to)?;
        let picture = Picture {
            map: grid,
            from,
            to,
            answer,
        };
        if show && !args.json {
            self.output.line(picture.text(maze.spaced))?;
        }
        self.conclude(&Report::new(grid, from, to, answer), !show, || {
            picture.svg()
        })
    }

    /// Checks a network against the options, and adds what they give it.
    fn complete(&self, mut network: Network) -> Result<Network> {
        let args = &self.args;
        if args.directions.is_some()
            || args.moves() != Moves::Auto
            || args.scen.is_some()
            || args.show
        {
            return Err(bad_input(
                "--directions, --moves, --scen and --show are for grids, and this file is a network",
            ));
        }
        if !args.exact_names
            && let Some([one, other]) = network.lookalikes()
        {
            let doubt = format!(
                "are `{one}` and `{other}` one place? Spell them alike, or give --exact-names"
            );
            return reported(Err(fault(&args.file, doubt)), args.json, &self.output);
        }
        if args.both_ways {
            network = network.both_ways();
        }
        match &args.coords {
            Some(path) => self.load(path, |input| read::coordinates(input, network)),
            None => Ok(network),
        }
    }

    fn on_network(&self, network: &Network) -> Result<Exit> {
        let args = &self.args;
        let finder = NetworkFinder::new(network, args.settings()).map_err(bad_input)?;
        if let Some(path) = args.batch() {
            let rows = self.load(path, |input| read::network_queries(input, network))?;
            return batch::run(finder, network, &rows, &name(path), args.json, &self.output);
        }
        let (Some(from), Some(to)) = (&args.from, &args.to) else {
            return Err(bad_input(
                "this file is a network: give --from and --to, or --queries FILE",
            ));
        };
        let (from, to) = (
            self.on_map(network.node(from))?,
            self.on_map(network.node(to))?,
        );
        let answer = &self.ask(finder, from, to)?;
        if answer.status == Status::Unreachable && !args.both_ways && !args.json {
            note("note: each arc is one-way; --both-ways lets it be used in both directions");
        }
        let picture = Picture {
            map: network,
            from,
            to,
            answer,
        };
        self.conclude(&Report::new(network, from, to, answer), true, || {
            picture.svg()
        })
    }

    fn ask<F: Finder>(
        &self,
        mut finder: F,
        from: F::Place,
        to: F::Place,
    ) -> Result<Answer<F::Place>> {
        finder.prepare(&[(from, to)]);
        self.on_map(finder.find(from, to))
    }

    /// Ends a single query if one of its ends is not on the map.
    fn on_map<T>(&self, result: Result<T, Error>) -> Result<T> {
        let result = result.map_err(|error| fault(&self.args.file, error));
        reported(result, self.args.json, &self.output)
    }

    /// Prints and draws the answer to a single query.
    fn conclude<M: Names>(
        &self,
        report: &Report<M>,
        list_places: bool,
        svg: impl FnOnce() -> String,
    ) -> Result<Exit> {
        if self.args.json {
            self.output.json(report)?;
        } else {
            if let Some(places) = report.path().filter(|_| list_places) {
                self.output.line(places)?;
            }
            self.output.line(report)?;
        }
        if let Some(path) = &self.args.svg {
            write_file(path, svg())?;
        }
        Ok(report.exit())
    }
}

fn name(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "stdin".to_owned(),
        _ => path.display().to_string(),
    }
}

fn fault(path: &Path, cause: impl std::fmt::Display) -> anyhow::Error {
    bad_input(format_args!("{}: {cause}", name(path)))
}

fn end_point(given: Option<&str>, flag: &str, marked: Option<Point>) -> Result<Point> {
    match given {
        Some(text) => text
            .parse()
            .map_err(|error| bad_input(format_args!("--{flag}: {error}"))),
        None => marked.ok_or_else(|| {
            bad_input(format_args!(
                "give --{flag} X,Y or --scen FILE, or mark a maze with both S and E"
            ))
        }),
    }
}
