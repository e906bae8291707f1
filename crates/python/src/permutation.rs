//! Permutation puzzles.

use std::path::PathBuf;
use std::sync::Arc;

use deepen::embed::puzzle::{entries, json};
use deepen_permutation::{Metric, Options, Position, Scramble, SolveError, Solver, Want};
use deepen_search::Stop;
use deepen_tables::Store;
use pyo3::exceptions::{PyMemoryError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arguments::{Arguments, argument, failure, value_error};
use crate::cells::Cells;
use crate::threads::{self, PerProcess, log_notes};

/// A puzzle, and the solver that keeps its tables.
#[pyclass(frozen, module = "deepen._native")]
pub(crate) struct Puzzle {
    puzzle: Arc<deepen_permutation::Puzzle>,
    metric: Metric,
    memory: Option<u64>,
    solver: PerProcess<Option<Arc<Solver>>>,
}

#[pymethods]
impl Puzzle {
    /// `definition` is a built-in name or the text of a file.
    #[new]
    fn new(definition: &str, arguments: Arguments<'_>) -> PyResult<Self> {
        let mut puzzle = read(definition)?;
        if let Some(moves) = argument!(arguments, "moves").value {
            let moves: Vec<String> = moves.extract()?;
            let moves = puzzle.with_moves(moves.iter().map(String::as_str));
            puzzle = moves.map_err(|error| value_error(format_args!("moves: {error}")))?;
        }
        if let Some(goal) = argument!(arguments, "goal").value {
            let goal = position(&puzzle, &goal, &|| "goal".into())?;
            puzzle = puzzle.with_goals(vec![goal]).map_err(value_error)?;
        }
        if argument!(arguments, "any_orientation").is_true()? {
            puzzle = puzzle.in_any_orientation().map_err(value_error)?;
        }
        let metric = argument!(arguments, "metric").parse(str::parse)?;
        Ok(Self {
            puzzle: Arc::new(puzzle),
            metric: metric.unwrap_or(Metric::HalfTurn),
            memory: arguments.memory()?,
            solver: PerProcess::new(),
        })
    }

    #[getter]
    fn name(&self) -> &str {
        self.puzzle.name()
    }

    #[getter]
    fn goal(&self) -> String {
        self.puzzle.format_position(self.puzzle.goal())
    }

    #[getter]
    fn is_cube(&self) -> bool {
        self.puzzle.cube().is_some()
    }

    fn moves(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(self.solver(py)?.moves().names().to_vec())
    }

    /// The position after `moves` from `start`.
    fn apply(&self, start: &Bound<'_, PyAny>, moves: &str) -> PyResult<String> {
        let start = position(&self.puzzle, start, &|| "position".into())?;
        let end = self.puzzle.apply(&start, moves).map_err(value_error)?;
        Ok(self.puzzle.format_position(&end))
    }

    /// Solves the argument `position`, or else each of `positions`, which is a list or the path of a
    /// file. Gives the JSON fields of each result.
    fn solve<'py>(&self, arguments: Arguments<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, want) = (arguments.py(), want(&arguments)?);
        let (limits, max_depth) = (arguments.limits()?, arguments.max_depth()?);
        let (scrambles, solver) = (self.scrambles(&arguments)?, self.solver(py)?);
        let shared = Arc::clone(&solver);
        let results = threads::run(py, arguments.threads()?, move |cancel| {
            threads::batch(scrambles, cancel, |scramble, waiting| {
                let options = Options {
                    want,
                    limits: limits.clone().cancel(cancel.clone()),
                    max_depth,
                    waiting,
                    ..Options::default()
                };
                let report = shared.solve_with(&scramble.position, &options);
                Ok((scramble, report.map_err(exception)?))
            })
        })?;
        let goal = self.goal();
        let fields = results.into_iter().map(|(scramble, report)| {
            py.check_signals()?;
            let object = json(&solver, &goal, &scramble, &report);
            Ok(pythonize::pythonize(py, &object)?)
        });
        fields.collect()
    }

    /// The number of positions at each distance, up to the argument `max_depth`.
    fn census(&self, arguments: Arguments<'_>) -> PyResult<Vec<u64>> {
        let (py, limits) = (arguments.py(), arguments.limits()?);
        let (solver, max_depth) = (self.solver(py)?, arguments.max_depth()?);
        let census = threads::run(py, arguments.threads()?, move |cancel| {
            Ok(solver.census(max_depth, &limits.cancel(cancel.clone())))
        })?;
        let depth = census.counts.len().saturating_sub(1);
        let message = |stop| format!("{stop}; max_depth={depth} gives what was counted");
        match census.stop {
            None | Some(Stop::Ceiling) => Ok(census.counts),
            Some(stop @ Stop::Memory) => Err(PyMemoryError::new_err(message(stop))),
            Some(stop) => Err(PyTimeoutError::new_err(message(stop))),
        }
    }
}

impl Puzzle {
    fn solver(&self, py: Python<'_>) -> PyResult<Arc<Solver>> {
        if let Some(solver) = self.solver.with(py, |solver| solver.clone()) {
            return Ok(solver);
        }
        let (puzzle, metric) = (Arc::clone(&self.puzzle), self.metric);
        let store = Store::default().with_memory(self.memory);
        let store = Arc::new(store.with_notes(Some(log_notes())));
        let new = threads::run(py, None, move |_| {
            Solver::with_store(Arc::unwrap_or_clone(puzzle), metric, store).map_err(exception)
        })?;
        let keep = |solver: &mut Option<_>| Arc::clone(solver.get_or_insert(Arc::new(new)));
        Ok(self.solver.with(py, keep))
    }

    fn scrambles(&self, arguments: &Arguments<'_>) -> PyResult<Vec<Scramble>> {
        let py = arguments.py();
        let read = |value: &Bound<'_, PyAny>, name: &dyn Fn() -> String| {
            py.check_signals()?;
            let (position, name) = (position(&self.puzzle, value, name)?, None);
            Ok(Scramble { name, position })
        };
        let Some(positions) = argument!(arguments, "positions").value else {
            let value = argument!(arguments, "position").value;
            let value = value.unwrap_or_else(|| py.None().into_bound(py));
            return Ok(vec![read(&value, &|| "position".into())?]);
        };
        if let Ok(list) = positions.cast::<PyList>() {
            let read = |(index, value)| read(&value, &|| format!("positions[{index}]"));
            return list.iter().enumerate().map(read).collect();
        }
        let path = [positions.extract::<PathBuf>()?.into_os_string()];
        let puzzle = Arc::clone(&self.puzzle);
        threads::run(py, arguments.threads()?, move |cancel| {
            let entries = entries(&puzzle, &path).take_while(|_| !cancel.is_cancelled());
            entries.map(|entry| entry.map_err(value_error)).collect()
        })
    }
}

fn read(definition: &str) -> PyResult<deepen_permutation::Puzzle> {
    use deepen_permutation::Puzzle;

    let is_word = !definition.contains(['\n', '(', '[', '{']);
    if is_word && Puzzle::named(definition).is_none() {
        let names = Puzzle::NAMES;
        return Err(value_error(format_args!(
            "{definition:?} is neither a file, a definition nor one of {names}"
        )));
    }
    definition.parse().map_err(value_error)
}

fn position(
    puzzle: &deepen_permutation::Puzzle,
    value: &Bound<'_, PyAny>,
    name: &dyn Fn() -> String,
) -> PyResult<Position> {
    let position = puzzle.parse_position(&Cells::new(value, name)?.text);
    position.map_err(|error| value_error(format_args!("{}: {error}", name())))
}

fn want(arguments: &Arguments<'_>) -> PyResult<Want> {
    let slack = argument!(arguments, "slack").small_count()?.unwrap_or(0);
    let listing = match argument!(arguments, "all").is_true()? {
        true => Some(Want::All { slack }),
        false => (argument!(arguments, "count").is_true()?).then_some(Want::Count { slack }),
    };
    let fast = argument!(arguments, "fast").is_true()?;
    match (listing, fast, arguments.within()?) {
        (None, ..) if slack > 0 => Err(value_error("slack needs all=True or count=True")),
        (None, false, None) => Ok(Want::Optimal),
        (Some(listing), false, None) => Ok(listing),
        (None, true, None) => Ok(Want::Fast),
        (None, false, Some(share)) => Ok(Want::Within(share)),
        _ => Err(value_error(
            "give only one of fast, within, and all or count",
        )),
    }
}

fn exception(error: SolveError) -> PyErr {
    match error {
        SolveError::Input(_) | SolveError::Simd(_) => value_error(error),
        _ => failure(error),
    }
}
