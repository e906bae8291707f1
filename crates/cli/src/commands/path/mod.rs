//! `deepen path`.

mod args;
mod batch;
mod loading;
mod report;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use deepen_paths::draw::Picture;
use deepen_paths::read::{self, Maze};
use deepen_paths::{
    Directions, Error, Finder, GridFinder, Limits, Moves, Network, NetworkFinder, Point,
    QueryResult, ReadError, Status,
};

pub(crate) use args::Args;
use loading::{Loading, NotReady};
use report::{Names, Report};

use super::invalid::reported;
use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::output::{Output, check_distinct};
use crate::words::counted;

/// About how many bytes of memory a byte in a file of queries comes to take.
const QUERY_GROWTH: usize = 16;

pub(crate) fn run(args: Args) -> Result<Exit> {
    check_distinct([&args.svg, &args.trace.path])?;
    args.resources.start_threads()?;
    let (json, limits, started) = (args.json, args.limits(), Instant::now());
    let max_bytes = (limits.max_memory.unwrap_or(usize::MAX) / QUERY_GROWTH).max(1 << 20);
    let queries = args
        .batch()
        .map(|path| Input::open(path)?.read_text(max_bytes as u64));
    let queries = reported(queries.transpose(), json, &Output::new())?;
    // Loading may take all of the time that the queries have together.
    let rows = queries.as_ref().map_or(1, |text| {
        text.split(['\n', '\r'])
            .filter(|line| !line.is_empty())
            .count()
    });
    let timeout = limits
        .timeout
        .map(|each| each.saturating_mul(rows.max(1).try_into().unwrap_or(u32::MAX)));
    let for_loading = limits.clone().timeout(timeout);
    let options = args.read_options(for_loading.clone());
    let result = loading::supervise(&for_loading, move |loading| {
        let (output, assumed) = (Output::new(), Vec::new());
        Job {
            args,
            limits,
            queries,
            started,
            loading,
            assumed,
            output,
        }
        .run(&options)
    });
    let Some(stop) = result
        .as_ref()
        .err()
        .and_then(|error| error.downcast_ref::<NotReady>())
    else {
        return result;
    };
    let output = Output::new();
    match json {
        true => output.json(&serde_json::json!({ "status": "stopped", "lower_bound": 0, "error": stop.to_string() }))?,
        false => output.line(stop)?,
    }
    output.finish().map(|()| Exit::Stopped)
}

struct Job {
    args: Args,
    limits: Limits,
    /// The text of the file of queries.
    queries: Option<String>,
    started: Instant,
    loading: Loading,
    assumed: Vec<String>,
    output: Output,
}

impl Job {
    fn run(mut self, options: &read::Options) -> Result<Exit> {
        let loaded = self.load(&self.args.file, |input| read::load(input, options))?;
        self.assumed = loaded.assumptions;
        for assumption in &self.assumed {
            note(format_args!("note: assumed {assumption}"));
        }
        let exit = match loaded.input {
            read::Input::Maze(maze) => self.on_grid(&maze, Directions::Four, true),
            read::Input::Map(grid) => self.on_grid(&grid.into(), Directions::Eight, self.args.show),
            read::Input::Network(network) => self.on_network(&self.complete(network)?),
        }?;
        self.output.finish()?;
        Ok(exit)
    }

    fn load<T>(&self, path: &Path, read: impl FnOnce(Input) -> Result<T, ReadError>) -> Result<T> {
        self.checked(
            path,
            read(reported(Input::open(path), self.args.json, &self.output)?),
        )
    }

    /// Names the file in any error from reading it.
    fn checked<T>(&self, path: &Path, result: Result<T, ReadError>) -> Result<T> {
        if let Some(why) = result.as_ref().err().and_then(|error| error.stop) {
            return Err(NotReady(why).into());
        }
        reported(
            result.map_err(|error| fault(path, error)),
            self.args.json,
            &self.output,
        )
    }

    /// Ends the loading, and takes its time out of that of the queries.
    fn begin_queries(&self, finder: &mut impl Finder, count: usize) -> Result<()> {
        self.loading.finish()?;
        let share = self.started.elapsed().div_f64(count as f64);
        finder.set_timeout(self.limits.timeout.map(|each| each.saturating_sub(share)));
        Ok(())
    }

    fn on_grid(&self, maze: &Maze, usual: Directions, show: bool) -> Result<Exit> {
        let (args, grid) = (&self.args, &maze.grid);
        if args.coords.is_some() || args.both_ways || args.h_values.is_some() {
            return Err(bad_input(
                "--coords, --both-ways and --h-values are for networks, and this file is a grid",
            ));
        }
        let directions = args.directions.unwrap_or(usual);
        let mut finder = GridFinder::with_moves(
            grid,
            directions,
            args.moves(),
            args.settings(&self.limits, grid.bytes()),
        )
        .map_err(bad_input)?;
        if let Some((path, text)) = args.batch().zip(self.queries.as_ref()) {
            let rows = self.checked(path, read::grid_queries(text.as_bytes(), grid))?;
            self.begin_queries(&mut finder, rows.len())?;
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
        self.conclude(Report::new(grid, from, to, answer), !show, || picture.svg())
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
        if let Some(path) = &args.h_values {
            let values = self.load(path, |input| read::estimates(input, &network))?;
            let mut missing = network
                .nodes()
                .filter(|node| values[node.index()].is_none());
            if let Some(first) = missing.next() {
                let (count, first) = (counted(1 + missing.count(), "place"), network.label(first));
                note(format_args!(
                    "note: assumed h = 0 for {count} that {} lacks, such as {first}",
                    name(path)
                ));
            }
            network =
                self.on_map(network.with_estimates(|node| values[node.index()].unwrap_or(0.0)))?;
        }
        match &args.coords {
            Some(path) => self.load(path, |input| read::coordinates(input, network)),
            None => Ok(network),
        }
    }

    fn on_network(&self, network: &Network) -> Result<Exit> {
        let args = &self.args;
        let mut finder = NetworkFinder::new(network, args.settings(&self.limits, network.bytes()))
            .map_err(bad_input)?;
        if let Some((path, text)) = args.batch().zip(self.queries.as_ref()) {
            let rows = self.checked(path, read::network_queries(text.as_bytes(), network))?;
            self.begin_queries(&mut finder, rows.len())?;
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
        self.conclude(Report::new(network, from, to, answer), true, || {
            picture.svg()
        })
    }

    fn ask<F: Finder>(
        &self,
        mut finder: F,
        from: F::Place,
        to: F::Place,
    ) -> Result<QueryResult<F::Place>> {
        self.begin_queries(&mut finder, 1)?;
        finder.prepare(&[(from, to)]);
        self.on_map(finder.find(from, to))
    }

    /// Ends a single query if one of its ends is not on the map.
    fn on_map<T>(&self, result: Result<T, Error>) -> Result<T> {
        let result = result.map_err(|error| fault(&self.args.file, error));
        reported(result, self.args.json, &self.output)
    }

    /// Prints and draws the answer to a single query.
    fn conclude<'a, M: Names>(
        &'a self,
        mut report: Report<'a, M>,
        list_places: bool,
        svg: impl FnOnce() -> String,
    ) -> Result<Exit> {
        report.assumed = &self.assumed;
        if self.args.json {
            self.output.json(&report)?;
        } else {
            if let Some(places) = report.path().filter(|_| list_places) {
                self.output.line(places)?;
            }
            self.output.line(&report)?;
        }
        if let Some(path) = &self.args.svg {
            self.output.save(path, svg())?;
        }
        match (&self.args.trace.path, &report.answer.trace) {
            (Some(path), Some(trace)) => self.output.save(path, trace)?,
            (Some(path), None) => note(format_args!(
                "note: {} was not written, as there was no search",
                name(path)
            )),
            (None, _) => {}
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
                "give --{flag} X,Y or --scen FILE, or mark the maze's start and end (--start and --end name other marks than S and E)"
            ))
        }),
    }
}
