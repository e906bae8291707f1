//! `deepen route`.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use deepen_routing::{
    Distances, Improvement, Instance, ParseError, Report, SolutionError, Solver, display_distance,
};
use deepen_search::Stop;
use serde::Serialize;
use serde_json::Number;

use super::invalid::reported;
use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::limits::LimitArgs;
use crate::output::Output;
use crate::resources::ResourceArgs;
use crate::status_line;
use crate::words::counted;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A run with no limit of its own also ends when this many fresh starts come to the same cost.
const DEFAULT_PATIENCE: u32 = 20;
/// The time between two reports of progress.
const REDRAW: Duration = Duration::from_millis(100);

/// Plan short routes for vehicles of limited capacity
///
/// Reads a CVRPLIB .vrp or TSPLIB .tsp file and prints a .sol file. It searches for up to 10 s unless given
/// another limit; Ctrl-C prints the best solution so far. The result is feasible, but not proved optimal.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The instance, or - for standard input
    #[arg(value_name = "FILE.vrp")]
    file: PathBuf,
    /// Seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this many iterations; a seed then always gives the same routes
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "max_nodes",
        help_heading = "Limits"
    )]
    iterations: Option<u64>,
    /// What is done to each bred solution, or between steps of annealing
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    improve: Improve,
    /// How legs are measured [default: exact if coordinates have decimals, else rounded]
    #[arg(long, value_name = "HOW", value_enum, ignore_case = true)]
    distances: Option<DistancesName>,
    /// Draw the routes in this file
    #[arg(long, value_name = "FILE", value_parser = crate::output::svg_path())]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Improve {
    /// Nothing
    None,
    /// Local search
    LocalSearch,
    /// Local search, then iterative deepening
    #[default]
    Deepening,
}

impl From<Improve> for Improvement {
    fn from(improve: Improve) -> Self {
        match improve {
            Improve::None => Self::None,
            Improve::LocalSearch => Self::LocalSearch,
            Improve::Deepening => Self::Deepening,
        }
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DistancesName {
    /// As they are
    Exact,
    /// Each leg to the nearest integer
    Rounded,
}

#[derive(Serialize)]
struct Record<'a> {
    status: &'a str,
    cost: Number,
    distances: &'a str,
    /// The sum of the legs with none rounded.
    length: f64,
    routes: &'a [Vec<usize>],
    optimal: bool,
    seed: u64,
    iterations: u64,
    seconds: f64,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let output = Output::new();
    let started = Instant::now();
    let instance = match read(&args) {
        Err(error) if error.is::<ParseError>() => return stopped(error, &args, &output),
        read => reported(read, args.json, &output)?,
    };
    let report = match solve(&args, &instance, started) {
        Err(error @ SolutionError::NotFound) => return stopped(error, &args, &output),
        report => report?,
    };
    let (status, exit) = match report.stop {
        Some(Stop::Cancelled) => ("stopped", Exit::Stopped),
        _ => ("solved", Exit::Solved),
    };
    // The routes come before the picture, so that a bad path cannot lose a long search.
    print(&args, &instance, &report, status, &output)?;
    if let Some(path) = &args.svg {
        output.save(path, report.solution.svg(&instance))?;
    }
    Ok(exit)
}

/// Ends a run that a limit has left with no routes.
fn stopped(error: impl Display, args: &Args, output: &Output) -> Result<Exit> {
    if args.json {
        output.json(&serde_json::json!({ "status": "stopped", "error": error.to_string() }))?;
    }
    note(format_args!("stopped: {error}"));
    Ok(Exit::Stopped)
}

/// A fault of the file is bad input. Only the memory limit is passed on as a [`ParseError`].
fn read(args: &Args) -> Result<Instance> {
    let mut input = Input::open(&args.file)?;
    let memory = usize::try_from(args.resources.memory()).unwrap_or(usize::MAX);
    let instance =
        Instance::read_within(&mut input, memory).and_then(|instance| match args.distances {
            None => Ok(instance),
            Some(DistancesName::Exact) => Ok(instance.with_distances(Distances::Exact)?),
            Some(DistancesName::Rounded) => Ok(instance.with_distances(Distances::Rounded)?),
        });
    instance.map_err(|error| match error {
        ParseError::Memory(_) => error.into(),
        _ => bad_input(format_args!("{}: {error}", input.name())),
    })
}

/// The time since `started` went on reading, and counts towards the timeout.
fn solve(args: &Args, instance: &Instance, started: Instant) -> Result<Report, SolutionError> {
    let iterations = args.iterations.or(args.limits.max_nodes);
    let is_open = iterations.is_none() && args.limits.timeout.is_none();
    let timeout = args.limits.timeout.or(is_open.then_some(DEFAULT_TIME));
    let limits = (args.limits.limits())
        .max_nodes(iterations)
        .timeout(timeout.map(|time| time.saturating_sub(started.elapsed())))
        .max_memory(usize::try_from(args.resources.memory()).ok());
    let solver = Solver::new()
        .seed(args.seed)
        .patience(is_open.then_some(DEFAULT_PATIENCE))
        .improvement(args.improve.into());
    let report = solver.solve_with_progress(instance, &limits, progress());
    status_line::erase();
    report
}

/// Shows the best cost now and then, if there is a terminal to show it on.
fn progress() -> impl FnMut(u64, f64) {
    let mut drawn = io::stderr().is_terminal().then(Instant::now);
    move |iterations, cost| {
        if drawn.is_some_and(|at| at.elapsed() >= REDRAW) {
            status_line::show(
                &format!(
                    "cost {} after {}",
                    display_distance(cost),
                    counted(iterations, "iteration")
                ),
                None,
            );
            drawn = Some(Instant::now());
        }
    }
}

fn print(
    args: &Args,
    instance: &Instance,
    report: &Report,
    status: &str,
    output: &Output,
) -> Result<()> {
    let (seed, iterations, seconds) = (args.seed, report.iterations, report.elapsed.as_secs_f64());
    let (solution, is_rounded) = (&report.solution, instance.distances() == Distances::Rounded);
    if args.json {
        let fraction =
            Number::from_f64(solution.distance()).filter(|_| solution.distance().fract() != 0.0);
        output.json(&Record {
            status,
            cost: fraction.unwrap_or(solution.cost().into()),
            distances: if is_rounded { "rounded" } else { "exact" },
            length: solution.length(),
            routes: solution.routes(),
            optimal: false,
            seed,
            iterations,
            seconds,
        })?;
        return output.finish();
    }
    output.line(solution)?;
    output.finish()?;
    if is_rounded {
        note(format_args!(
            "Each leg is rounded; the true length is {}. --distances exact rounds none.",
            display_distance(solution.length())
        ));
    } else if instance.is_euclidean() {
        note("Distances are exact. --distances rounded rounds each leg, as TSPLIB does.");
    }
    note(format_args!(
        "Searched for {seconds:.1} s. To repeat: --seed {seed} --iterations {iterations}"
    ));
    Ok(())
}
