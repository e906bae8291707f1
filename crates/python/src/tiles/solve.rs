//! `solve` and `solve_many`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use deepen::embed::tiles::{
    BoardReport, Reading, Request, Solvers, Task, Unanswered, entries, json, tile_trace,
};
use deepen_board::Size;
use deepen_search::Cancel;
use deepen_solver::{Context, Engine, Heuristic, Metric, Options, Want};
use deepen_variants::Goal;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::own_heuristic::OwnHeuristic;
use crate::arguments::{Arguments, argument, failure, value_error};
use crate::cells::Cells;
use crate::threads;

/// The default search takes less time for a board of up to this many cells than waking a thread does.
const INSTANT_CELLS: usize = 9;

/// Solves the argument `board`, or else each of `boards`, which is a list or the path of a file.
/// Gives the JSON fields of each result.
#[pyfunction]
pub(crate) fn solve<'py>(arguments: Arguments<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, size) = (arguments.py(), arguments.size()?);
    let own_heuristic = argument!(arguments, "heuristic").value;
    let own_heuristic = own_heuristic.filter(Bound::is_callable);
    let request = request(&arguments, size, own_heuristic.is_some())?;
    let (solvers, threads) = (super::solvers(&arguments)?, arguments.threads()?);
    let tasks = tasks(&arguments, request.goal.size().or(size), &request.goal)?;
    let metric = request.options.metric;
    let results = match own_heuristic {
        Some(function) => {
            let search = OwnHeuristic::new(function, request, arguments.search_memory()?)?;
            let solve = |task| search.solve(&solvers, task, threads);
            tasks.into_iter().map(solve).collect::<PyResult<_>>()?
        }
        None => solve_all(py, solvers, tasks, request, threads)?,
    };
    let fields = |(task, report): (Task, BoardReport)| {
        py.check_signals()?;
        let fields = pythonize::pythonize(py, &json(&task, &report))?;
        if let Some(trace) = &report.trace {
            fields.set_item(intern!(py, "trace"), trace)?;
        }
        if metric != Metric::default() {
            fields.set_item(intern!(py, "_metric"), metric.name())?;
        }
        Ok(fields)
    };
    results.into_iter().map(fields).collect()
}

fn request(
    arguments: &Arguments<'_>,
    size: Option<Size>,
    has_own_heuristic: bool,
) -> PyResult<Request> {
    let engine = argument!(arguments, "engine").parse(str::parse)?;
    let engine: Engine = engine.unwrap_or_default();
    let heuristic = match has_own_heuristic {
        true => None,
        false => argument!(arguments, "heuristic").parse(str::parse)?,
    };
    let options = Options {
        metric: (argument!(arguments, "metric").parse(str::parse)?).unwrap_or_default(),
        want: match argument!(arguments, "all").is_true()? {
            true => Want::All,
            false if argument!(arguments, "count").is_true()? => Want::Count,
            false => Want::First,
        },
        fast: argument!(arguments, "fast").is_true()?,
        within: arguments.within()?,
        limits: arguments.limits()?,
        max_depth: arguments.max_depth()?,
        engine,
        heuristic: heuristic.unwrap_or_default(),
        // A named engine is there to be measured, so its node counts must be repeatable.
        parallel: engine == Engine::Auto,
        trace: arguments.trace()?.map(tile_trace),
        ..Options::default()
    };
    options.validate().map_err(value_error)?;
    let weights = argument!(arguments, "weights").parse(str::parse)?;
    if weights.is_some() && (options.metric == Metric::MultiTile || options.max_depth.is_some()) {
        return Err(value_error(
            "weights go with neither metric='mtm' nor max_depth",
        ));
    }
    Ok(Request::new(
        super::goal(arguments, size)?,
        weights,
        options,
    ))
}

/// Reads every board before any is solved, so that a wrong one is refused at once.
fn tasks(arguments: &Arguments<'_>, size: Option<Size>, goal: &Goal) -> PyResult<Vec<Task>> {
    let py = arguments.py();
    let Some(boards) = argument!(arguments, "boards").value else {
        let board = argument!(arguments, "board").value;
        let board = board.unwrap_or_else(|| py.None().into_bound(py));
        let cells = Cells::new(&board, &|| "board".into())?;
        return Ok(vec![super::task(&cells, "board".into(), size, Some(goal))?]);
    };
    let (threads, goal) = (arguments.threads()?, goal.clone());
    let Ok(boards) = boards.cast::<PyList>() else {
        let path = boards.extract::<PathBuf>()?.into_os_string();
        return threads::run(py, threads, move |cancel| {
            let entries = entries(&[path], Reading::plain(size, None).with_variants(&goal));
            let entries = entries.take_while(|_| !cancel.is_cancelled());
            entries.map(|entry| entry.map_err(value_error)).collect()
        });
    };
    let name = |index| format!("boards[{index}]");
    let convert = |(index, board)| {
        py.check_signals()?;
        Ok((index, Cells::new(&board, &|| name(index))?))
    };
    let boards = boards.iter().enumerate().map(convert);
    let boards = boards.collect::<PyResult<_>>()?;
    threads::run(py, threads, move |cancel| {
        threads::batch(boards, cancel, |(index, cells): (usize, Cells), _| {
            super::task(&cells, name(index), size, Some(&goal))
        })
    })
}

fn solve_all(
    py: Python<'_>,
    solvers: Arc<Solvers>,
    tasks: Vec<Task>,
    mut request: Request,
    mut threads: Option<NonZeroUsize>,
) -> PyResult<Vec<(Task, BoardReport)>> {
    let is_instant = matches!(&tasks[..], [task] if is_instant(task, &request));
    request.options.parallel &= !is_instant;
    let keeps_boards = matches!(
        request.options.engine,
        Engine::Astar | Engine::Bfs | Engine::Dfs
    );
    // Such a search leaves an equal share of the memory for each other thread of its pool.
    if keeps_boards && tasks.len() == 1 {
        threads = Some(NonZeroUsize::MIN);
    }
    let work = move |cancel: &Cancel| {
        request.options.limits.cancel = Some(cancel.clone());
        threads::batch(tasks, cancel, |task, waiting| {
            let context = Context {
                waiting,
                on_progress: None,
            };
            match solvers.solve(&task, &request, context) {
                Ok(report) => Ok((task, report)),
                Err(Unanswered::Invalid(message)) => Err(value_error(message)),
                Err(Unanswered::Failed(cause)) => Err(failure(cause)),
            }
        })
    };
    match is_instant {
        true => py.detach(|| work(&Cancel::new())),
        false => threads::run(py, threads, work),
    }
}

fn is_instant(task: &Task, request: &Request) -> bool {
    let options = &request.options;
    task.board.size().cells() <= INSTANT_CELLS
        && task.layout.is_none()
        && request.is_plain()
        && (options.engine, options.metric) == (Engine::Auto, Metric::SingleTile)
        && options.heuristic == Heuristic::Auto
        && options.trace.is_none()
        && !options.fast
}
