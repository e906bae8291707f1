//! `deepen path`.

mod args;
mod batch;
mod report;

use std::path::Path;

use anyhow::Result;
use deepen_paths::draw::Picture;
use deepen_paths::read::{self, Maze};
use deepen_paths::{
    Answer, Directions, Finder, GridFinder, Moves, Network, NetworkFinder, Point, ReadError, Status,
};

pub(crate) use args::Args;
use report::{Names, Report};

use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::output::{Output, write_file};

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let output = Output::new();
    let exit = match load(&args.file, read::any)? {
        read::Input::Maze(maze) => on_grid(&args, &maze, Directions::Four, true, &output),
        read::Input::Map(grid) => {
            let unmarked = Maze {
                grid,
                start: None,
                end: None,
                spaced: false,
            };
            on_grid(&args, &unmarked, Directions::Eight, args.show, &output)
        }
        read::Input::Network(network) => on_network(&args, network, &output),
    }?;
    output.finish()?;
    Ok(exit)
}

/// Reads a file, and names it in any error.
fn load<T>(path: &Path, read: impl FnOnce(Input) -> Result<T, ReadError>) -> Result<T> {
    let input = Input::open(path)?;
    let name = input.name().to_owned();
    read(input).map_err(|error| bad_input(format_args!("{name}: {error}")))
}

fn on_grid(
    args: &Args,
    maze: &Maze,
    usual: Directions,
    show: bool,
    output: &Output,
) -> Result<Exit> {
    if args.coords.is_some() || args.both_ways {
        return Err(bad_input(
            "--coords and --both-ways are for networks, and this file is a grid",
        ));
    }
    let (grid, directions) = (&maze.grid, args.directions.unwrap_or(usual));
    let finder = GridFinder::with_moves(grid, directions, args.moves(), args.settings())
        .map_err(bad_input)?;
    if let Some(path) = args.batch() {
        let rows = load(path, |input| read::grid_queries(input, grid))?;
        return batch::run(finder, grid, &rows, path, args.json, output);
    }
    let (from, to) = (
        end_point(&args.from, "from", maze.start)?,
        end_point(&args.to, "to", maze.end)?,
    );
    let answer = match ask(finder, from, to) {
        Ok(answer) => answer,
        Err(error) => return refuse(args, error, output),
    };
    let picture = Picture {
        map: grid,
        from,
        to,
        answer: &answer,
    };
    if show && !args.json {
        output.line(picture.text(maze.spaced))?;
    }
    conclude(
        args,
        &Report::new(grid, from, to, &answer),
        !show,
        || picture.svg(),
        output,
    )
}

fn end_point(given: &Option<String>, flag: &str, marked: Option<Point>) -> Result<Point> {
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

fn on_network(args: &Args, mut network: Network, output: &Output) -> Result<Exit> {
    if args.directions.is_some() || args.moves() != Moves::Auto || args.scen.is_some() || args.show
    {
        return Err(bad_input(
            "--directions, --moves, --scen and --show are for grids, and this file is a network",
        ));
    }
    if !args.exact_names
        && let Some([one, other]) = network.lookalikes()
    {
        let file = args.file.display();
        return Err(bad_input(format_args!(
            "{file}: are `{one}` and `{other}` one place? Spell them alike, or give --exact-names"
        )));
    }
    if args.both_ways {
        network = network.both_ways();
    }
    if let Some(path) = &args.coords {
        network = load(path, |input| read::coordinates(input, network))?;
    }
    let finder = NetworkFinder::new(&network, args.settings()).map_err(bad_input)?;
    if let Some(path) = args.batch() {
        let rows = load(path, |input| read::network_queries(input, &network))?;
        return batch::run(finder, &network, &rows, path, args.json, output);
    }
    let (Some(from), Some(to)) = (&args.from, &args.to) else {
        return Err(bad_input(
            "this file is a network: give --from and --to, or --queries FILE",
        ));
    };
    let ends = network
        .node(from)
        .and_then(|from| Ok((from, network.node(to)?)));
    let (from, to, answer) =
        match ends.and_then(|(from, to)| Ok((from, to, ask(finder, from, to)?))) {
            Ok(asked) => asked,
            Err(error) => return refuse(args, error, output),
        };
    if answer.status == Status::Unreachable && !args.both_ways && !args.json {
        note("note: each arc is one-way; --both-ways lets it be used in both directions");
    }
    let picture = Picture {
        map: &network,
        from,
        to,
        answer: &answer,
    };
    conclude(
        args,
        &Report::new(&network, from, to, &answer),
        true,
        || picture.svg(),
        output,
    )
}

fn ask<F: Finder>(
    mut finder: F,
    from: F::Place,
    to: F::Place,
) -> Result<Answer<F::Place>, deepen_paths::Error> {
    finder.prepare(&[(from, to)]);
    finder.find(from, to)
}

/// Ends a single query that has an end which is not on the map.
fn refuse(args: &Args, error: deepen_paths::Error, output: &Output) -> Result<Exit> {
    let message = format!("{}: {error}", args.file.display());
    if args.json {
        output.json(&report::invalid(&message))?;
    }
    Err(bad_input(message))
}

/// Prints and draws the answer to a single query.
fn conclude<M: Names>(
    args: &Args,
    report: &Report<M>,
    list_places: bool,
    svg: impl FnOnce() -> String,
    output: &Output,
) -> Result<Exit> {
    if args.json {
        output.json(report)?;
    } else {
        if let Some(places) = report.path().filter(|_| list_places) {
            output.line(places)?;
        }
        output.line(report)?;
    }
    if let Some(path) = &args.svg {
        write_file(path, svg())?;
    }
    Ok(report.exit())
}
