//! `deepen route`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use deepen_routing::{Improvement, Instance, Report, Solver};
use deepen_search::Stop;
use indicatif::ProgressBar;
use serde_json::json;

use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::limits::LimitArgs;
use crate::output::{Output, write_file};
use crate::resources::ResourceArgs;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Far more than the largest instance that can be solved takes.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Plan short routes for vehicles of limited capacity
///
/// Reads a CVRPLIB .vrp file and prints a .sol file. It searches for 10 s unless given another
/// limit; Ctrl-C prints the best solution so far. The result is feasible, but not proved optimal.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The instance, or - for standard input
    #[arg(value_name = "FILE.vrp")]
    file: PathBuf,
    /// Seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this many solutions; a seed then always gives the same routes
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "max_nodes",
        help_heading = "Limits"
    )]
    iterations: Option<u64>,
    /// What is done to each solution that the genetic algorithm breeds
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    improve: Improve,
    /// Draw the routes in this file
    #[arg(long, value_name = "FILE")]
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
    /// Local search, then iterative deepening on the elite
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

pub(crate) fn run(args: Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let output = Output::new();
    let instance = match read(&args) {
        Err(error) if args.json => {
            output.json(&json!({ "status": "invalid", "error": error.to_string() }))?;
            return Err(error);
        }
        instance => instance?,
    };
    let report = solve(&args, &instance)?;
    let interrupted = report.stop == Some(Stop::Cancelled);
    // The routes come before the picture, so that a bad path cannot lose a long search.
    print(
        &args,
        &report,
        if interrupted { "stopped" } else { "solved" },
        &output,
    )?;
    if let Some(path) = &args.svg {
        write_file(path, report.solution.svg(&instance))?;
    }
    Ok(if interrupted {
        Exit::Stopped
    } else {
        Exit::Solved
    })
}

fn read(args: &Args) -> Result<Instance> {
    let mut input = Input::open(&args.file)?;
    let text = input.read_text(MAX_FILE_BYTES)?;
    let name = input.name();
    let instance: Instance = text
        .parse()
        .map_err(|error| bad_input(format_args!("{name}: {error}")))?;
    let needed = Solver::memory(&instance) as u64;
    if needed > args.resources.memory() {
        let needed = needed.div_ceil(1 << 20);
        return Err(bad_input(format_args!(
            "{name}: its distances take {needed} MiB; raise --memory"
        )));
    }
    Ok(instance)
}

fn solve(args: &Args, instance: &Instance) -> Result<Report> {
    let iterations = args.iterations.or(args.limits.max_nodes);
    let timeout = args
        .limits
        .timeout
        .or(iterations.is_none().then_some(DEFAULT_TIME));
    let limits = args.limits.limits().max_nodes(iterations).timeout(timeout);
    let spinner = ProgressBar::new_spinner();
    let solver = Solver::new()
        .seed(args.seed)
        .improvement(args.improve.into());
    let report = solver.solve_with_progress(instance, &limits, |iterations, cost| {
        spinner.set_message(format!("cost {cost} after {iterations} iterations"));
        spinner.tick();
    });
    spinner.finish_and_clear();
    Ok(report?)
}

fn print(args: &Args, report: &Report, status: &str, output: &Output) -> Result<()> {
    let Report {
        solution,
        iterations,
        elapsed,
        ..
    } = report;
    let seconds = elapsed.as_secs_f64();
    if args.json {
        output.json(&json!({
            "status": status,
            "cost": solution.cost(),
            "routes": solution.routes(),
            "optimal": false,
            "seed": args.seed,
            "iterations": iterations,
            "seconds": seconds,
        }))?;
    } else {
        output.line(solution)?;
    }
    output.finish()?;
    if !args.json {
        note(format_args!(
            "Searched for {seconds:.1} s. To repeat: --seed {} --iterations {iterations}",
            args.seed
        ));
    }
    Ok(())
}
