//! Sends each board to the solver of the plain puzzle or to that of the variants.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use deepen_search::TraceFormat;
use deepen_solver::{
    Checkpoint, Config, Context, Engine, Heuristic, Metric, Options, Solver, Trace,
};
use deepen_tables::Store;
use deepen_variants::{Costs, Goal, Puzzle, Weights};

use super::report::BoardReport;
use super::task::Task;
use crate::exit::Exit;
use crate::progress::Monitor;
use crate::resources::ResourceArgs;

/// As for the plain puzzle, a board of more cells gets this long unless `--timeout` says otherwise.
const SMALL_CELLS: usize = 25;
const LARGE_BOARD_TIMEOUT: Duration = Duration::from_secs(10);

/// Ends the message about a flag that the solver of the variants does not obey.
pub(crate) const ONLY_PLAIN: &str =
    "works only with distinct numbers, a whole goal, no walls and no weights";

/// What is asked for each board.
#[derive(Clone)]
pub struct Request {
    /// The arrangement to reach.
    pub goal: Goal,
    /// What sliding each tile costs, unless it is one.
    pub weights: Option<Weights>,
    /// Its own goal is `goal`, if that is plain.
    pub options: Options,
}

/// Why a board has no report.
pub enum Unanswered {
    /// Other flags or another board would avoid it.
    Invalid(String),
    /// Anything else went wrong.
    Failed(anyhow::Error),
}

/// The solver of the plain puzzle and that of the variants.
pub struct Solvers {
    plain: Solver,
    variants: deepen_variants::Solver,
    has_checkpoint: bool,
}

impl Request {
    /// A request whose `options` are given this `goal`.
    pub fn new(goal: Goal, weights: Option<Weights>, mut options: Options) -> Self {
        if let Goal::Plain(plain) = &goal {
            options.goal = plain.clone();
        }
        Self {
            goal,
            weights,
            options,
        }
    }

    /// Whether a plain board stays a plain puzzle under it.
    pub fn is_plain(&self) -> bool {
        matches!(self.goal, Goal::Plain(_)) && self.weights.is_none()
    }

    /// The flag, if any, that only the solver of the plain puzzle obeys.
    fn plain_flag(&self) -> Option<&'static str> {
        let options = &self.options;
        let flags = [
            (options.fast, "--fast"),
            (options.engine != Engine::Auto, "--engine"),
            (options.heuristic != Heuristic::Auto, "--heuristic"),
            (options.trace.is_some(), "--trace"),
        ];
        flags
            .into_iter()
            .find_map(|(is_set, flag)| is_set.then_some(flag))
    }
}

/// The solver's option for a trace in this format, of at most this many nodes.
pub fn tile_trace((format, nodes): (TraceFormat, usize)) -> Trace {
    match format {
        TraceFormat::Dot => Trace::Graphviz(nodes),
        TraceFormat::Log => Trace::Log(nodes),
        TraceFormat::Svg => Trace::Svg(nodes),
    }
}

impl Unanswered {
    /// A solver's error, with the place that its board came from.
    pub(crate) fn new(task: &Task, error: impl Into<anyhow::Error>, is_bad_request: bool) -> Self {
        match is_bad_request {
            true => Self::invalid(task, error.into()),
            false => Self::Failed(error.into().context(task.origin.clone())),
        }
    }

    pub(crate) fn invalid(task: &Task, cause: impl Display) -> Self {
        Self::Invalid(format!("{}: {cause}", task.origin))
    }

    /// Its exit code, its `status` in JSON, and its message.
    pub(crate) fn parts(&self) -> (Exit, &'static str, String) {
        match self {
            Self::Invalid(message) => (Exit::BadInput, "invalid", message.clone()),
            Self::Failed(error) => (Exit::Failure, "failed", format!("{error:#}")),
        }
    }
}

impl Solvers {
    /// Solvers within the flags and the environment, whose notes go to `monitor`.
    pub(crate) fn new(
        resources: &ResourceArgs,
        monitor: &Arc<Monitor>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Self> {
        let solvers = Self::with_config(super::config(resources, monitor)?);
        Ok(Self {
            has_checkpoint: checkpoint.is_some(),
            plain: solvers.plain.with_checkpoint(checkpoint),
            ..solvers
        })
    }

    /// Solvers that keep within `config`.
    pub fn with_config(config: Config) -> Self {
        let store = Store::new(config.cache.clone())
            .with_memory(config.memory)
            .with_notes(config.on_note.clone());
        Self {
            has_checkpoint: false,
            plain: Solver::new(config),
            variants: deepen_variants::Solver::new(store),
        }
    }

    /// The solver of the plain puzzle.
    pub fn plain(&self) -> &Solver {
        &self.plain
    }

    /// Solves a board with the solver that suits it and the request.
    pub fn solve(
        &self,
        task: &Task,
        request: &Request,
        context: Context<'_>,
    ) -> Result<BoardReport, Unanswered> {
        let is_weighted = request.weights.is_some();
        if task.layout.is_none() && request.is_plain() {
            return self.solve_plain(task, &request.options, context);
        }
        let puzzle = Puzzle::new(task.to_layout(), &request.goal)
            .map_err(|error| Unanswered::invalid(task, error))?;
        let plain_goal = puzzle.plain_goal().filter(|_| !is_weighted);
        let flag = request.plain_flag().filter(|_| plain_goal.is_none());
        if let Some(flag) = flag.or(self.has_checkpoint.then_some("--checkpoint")) {
            return Err(Unanswered::invalid(
                task,
                format_args!("{flag} {ONLY_PLAIN}"),
            ));
        }
        let Some(goal) = plain_goal else {
            return self.solve_variant(task, &puzzle, request, context);
        };
        let options = Options {
            goal: goal.into(),
            ..request.options.clone()
        };
        Ok(BoardReport {
            drawn_goal: Some(puzzle.goal().clone()),
            ..self.solve_plain(task, &options, context)?
        })
    }

    fn solve_plain(
        &self,
        task: &Task,
        options: &Options,
        context: Context<'_>,
    ) -> Result<BoardReport, Unanswered> {
        let report = self.plain.solve_with(&task.board, options, context);
        report.map(BoardReport::from).map_err(|error| {
            let is_bad_request = error.is_bad_request();
            Unanswered::new(task, error, is_bad_request)
        })
    }

    fn solve_variant(
        &self,
        task: &Task,
        puzzle: &Puzzle,
        request: &Request,
        context: Context<'_>,
    ) -> Result<BoardReport, Unanswered> {
        let Request {
            options, weights, ..
        } = request;
        let mut limits = options.limits.clone();
        if puzzle.size().cells() > SMALL_CELLS {
            limits.timeout.get_or_insert(LARGE_BOARD_TIMEOUT);
        }
        let asked = deepen_variants::Options {
            costs: match (weights, options.metric) {
                (Some(weights), _) => Costs::Weights(weights.clone()),
                (None, Metric::SingleTile) => Costs::Steps,
                (None, Metric::MultiTile) => Costs::Slides,
            },
            want: options.want,
            within: options.within,
            max_cost: options.max_depth.map(f64::from),
            limits,
            parallel: options.parallel,
            waiting: context.waiting,
            on_progress: context.on_progress,
        };
        let report = self.variants.solve(puzzle, &asked).map_err(|error| {
            let is_bad_request = error.is_bad_request();
            Unanswered::new(task, error, is_bad_request)
        })?;
        let (start, is_weighted) = ((&task.board, puzzle), weights.is_some());
        Ok(BoardReport::of_variant(report, start, options, is_weighted))
    }
}
