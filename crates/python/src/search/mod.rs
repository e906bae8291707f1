//! The generic engines, on Python states and functions.

pub(crate) mod number;
mod problem;
mod state;
mod successors;

use std::ops::ControlFlow;

use deepen::embed::limit_name;
use deepen_search::{Driver, Limits, Observer, Outcome, Stats, Status, Step, Trace};
use deepen_solver::Engine;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use self::number::{EXACT_IN_F64, Number, PyCost, overflow};
use self::problem::Callbacks;
use self::state::State;
use crate::arguments::{Arguments, argument, value_error};

type Workspace<C> = deepen_search::Workspace<State, Step<State, C>, C>;

/// Holds the states of one search. Freeing millions of them takes a while, so an exception such as
/// Ctrl-C's leaves that until its traceback lets go of this object.
#[pyclass(module = "deepen._native")]
pub(crate) struct Search(Workspace<f64>);

#[pymethods]
impl Search {
    #[new]
    fn new() -> Self {
        Self(Workspace::new())
    }

    /// Searches, and gives the fields of the result.
    fn run<'py>(&mut self, arguments: Arguments<'py>) -> PyResult<Bound<'py, PyDict>> {
        let limits = arguments.limits()?.max_memory(arguments.search_memory()?);
        let in_floats = Finished::run(&arguments, limits.clone(), &mut self.0)?;
        if !in_floats.needs_wide_integers() {
            return in_floats.fields();
        }
        self.0 = Workspace::new();
        let spent: Stats = in_floats.outcome.stats;
        let (limits, mut workspace) = (limits.less_time(spent.elapsed), Workspace::<u128>::new());
        let exact = Finished::run(&arguments, limits, &mut workspace)?;
        match exact.problem.are_integers.get() {
            true => exact.fields(),
            false => in_floats.fields(),
        }
    }
}

/// The algorithm, and what it is asked for.
struct Method {
    engine: Engine,
    /// What A* multiplies the estimates by.
    weight: Option<f64>,
    lists: bool,
    counts: bool,
}

impl Method {
    fn new(arguments: &Arguments<'_>) -> PyResult<Self> {
        let engine = argument!(arguments, "engine").parse(str::parse)?;
        let weight = argument!(arguments, "weight").parse(|text| {
            let weight = text.parse().ok();
            let weight = weight.filter(|weight| (1.0..f64::INFINITY).contains(weight));
            weight.ok_or("expected a number from 1 on, to multiply the heuristic by")
        })?;
        let method = Self {
            engine: (engine.filter(|&engine| engine != Engine::Auto)).unwrap_or(Engine::Astar),
            weight: weight.filter(|&weight| weight > 1.0),
            lists: argument!(arguments, "all").is_true()?,
            counts: argument!(arguments, "count").is_true()?,
        };
        let is_plain_astar = method.engine == Engine::Astar && !method.lists && !method.counts;
        match method.weight.is_some() && !is_plain_astar {
            true => Err(value_error("weight is for astar, without all or count")),
            false => Ok(method),
        }
    }

    /// The argument `max_cost`, or `max_depth` for an engine that counts moves.
    fn ceiling<C: PyCost>(&self, arguments: &Arguments<'_>) -> PyResult<Option<C>> {
        let (engine, max_cost) = (self.engine, argument!(arguments, "max_cost").value);
        match (max_cost, arguments.max_depth()?) {
            (Some(_), _) if !engine.is_informed() => Err(value_error(format_args!(
                "{engine} counts moves, so it takes max_depth and not max_cost"
            ))),
            (_, Some(_)) if engine.is_informed() => Err(value_error(format_args!(
                "{engine} adds up costs, so it takes max_cost and not max_depth"
            ))),
            (_, None) if engine == Engine::Dls => Err(value_error("dls needs max_depth")),
            (None, depth) => Ok(depth.map(|depth| C::from_f64(depth.into()))),
            (Some(cost), _) => match Number::new(&cost)? {
                Some(number) if number.value >= 0.0 => C::from_python(&cost, number).map(Some),
                Some(_) => Err(value_error("max_cost must be zero or more")),
                None => Err(PyTypeError::new_err("max_cost must be a number")),
            },
        }
    }

    fn run<'py, C: PyCost>(
        &self,
        problem: &Callbacks<'py, C>,
        driver: Driver<'_, Step<State, C>, C>,
        observer: &mut dyn Observer<Callbacks<'py, C>>,
        workspace: &mut Workspace<C>,
    ) -> Result<Outcome<Step<State, C>, C>, deepen_search::Error> {
        let search = deepen_search::Search::graph(problem, problem.start.clone());
        let search = search.heuristic(problem).driver(driver);
        let mut search = search.observer(observer).workspace(workspace);
        match (self.engine, self.weight) {
            (Engine::Ida, _) => search.cache(0).ida(),
            (Engine::IdaCached, _) => search.ida(),
            (Engine::Iddfs, _) => search.cache(0).iddfs(),
            (Engine::IddfsCached, _) => search.iddfs(),
            // The driver has the depth limit.
            (Engine::Dls, _) => search.dls(usize::MAX),
            (Engine::Bfs, _) => search.bfs(),
            (Engine::Dfs, _) => search.dfs(),
            (_, Some(weight)) => search.weighted(weight),
            (_, None) => search.astar(),
        }
    }
}

/// A search that has ended without an exception.
struct Finished<'py, C> {
    py: Python<'py>,
    problem: Callbacks<'py, C>,
    method: Method,
    outcome: Outcome<Step<State, C>, C>,
    listed: Vec<Vec<Step<State, C>>>,
    trace: Option<String>,
}

impl<'py, C: PyCost> Finished<'py, C> {
    fn run(
        arguments: &Arguments<'py>,
        limits: Limits,
        workspace: &mut Workspace<C>,
    ) -> PyResult<Self> {
        let (method, problem) = (Method::new(arguments)?, Callbacks::<C>::new(arguments)?);
        let mut listed = Vec::new();
        let driver = Driver::new().limits(limits.cancel(problem.cancel.clone()));
        let driver = match driver.max_cost(method.ceiling::<C>(arguments)?) {
            driver if method.lists => driver.all(|steps| {
                listed.push(steps.to_vec());
                ControlFlow::Continue(())
            }),
            driver if method.counts => driver.count(),
            driver => driver,
        };
        let (outcome, trace) = match arguments.trace()? {
            None => (method.run(&problem, driver, &mut (), workspace), None),
            Some((format, nodes)) => {
                let label = |state: &State| {
                    let text = || Ok(problem.object(state).str()?.to_string());
                    problem.attempt(text).unwrap_or_default()
                };
                let mut trace = Trace::new(label).max_nodes(nodes.max(1)).cost_unit(1.0);
                let outcome = method.run(&problem, driver, &mut trace, workspace);
                (outcome, Some(trace.render(format)))
            }
        };
        problem.check()?;
        let outcome = outcome.map_err(|error| match error {
            deepen_search::Error::Overflow => overflow(),
            other => value_error(other),
        })?;
        Ok(Self {
            py: arguments.py(),
            problem,
            method,
            outcome,
            listed,
            trace,
        })
    }

    /// Whether the costs are integers whose sums a float may have rounded.
    fn needs_wide_integers(&self) -> bool {
        let cost = self.outcome.solution.as_ref().map(|solution| solution.cost);
        let is_large = |cost: C| cost != C::INFINITY && cost.to_f64() >= EXACT_IN_F64;
        self.problem.are_integers.get() && is_large(cost.unwrap_or(self.outcome.lower_bound))
    }

    fn path(&self, steps: &[Step<State, C>]) -> PyResult<Bound<'py, PyList>> {
        let states = steps.iter().map(|step| &step.state.object);
        let path = PyList::new(self.py, states)?;
        path.insert(0, &self.problem.start.object)?;
        Ok(path)
    }

    fn fields(&self) -> PyResult<Bound<'py, PyDict>> {
        let Self { py, outcome, .. } = self;
        let (py, are_integers) = (*py, self.problem.are_integers.get());
        let fields = PyDict::new(py);
        macro_rules! set {
            ($name:literal, $value:expr) => {
                fields.set_item(intern!(py, $name), $value)?
            };
        }
        match outcome.status {
            Status::Solved => set!("status", intern!(py, "solved")),
            Status::Exhausted => set!("status", intern!(py, "unsolvable")),
            Status::Stopped(stop) => {
                set!("status", "stopped");
                match (limit_name(stop), self.method.engine.is_informed()) {
                    ("max-depth", true) => set!("limit", "max-cost"),
                    (name, _) => set!("limit", name),
                }
            }
        }
        if let Some(solution) = &outcome.solution {
            set!("path", self.path(&solution.moves)?);
            set!("length", solution.moves.len());
            set!("cost", solution.cost.to_python(py, are_integers));
            set!("optimal", solution.optimal);
        }
        if outcome.lower_bound != C::INFINITY {
            let is_whole = are_integers || !self.method.engine.is_informed();
            set!("lower_bound", outcome.lower_bound.to_python(py, is_whole));
        }
        // A stopped search has seen only some of the solutions, which a caller would take for all.
        let is_complete = !matches!(outcome.status, Status::Stopped(_));
        if is_complete && (self.method.lists || self.method.counts) {
            set!("solutions", outcome.count);
        }
        if is_complete && self.method.lists {
            let paths = self.listed.iter().map(|steps| self.path(steps));
            set!("all", paths.collect::<PyResult<Vec<_>>>()?);
        }
        set!("generated", outcome.stats.counts.generated);
        set!("expanded", outcome.stats.counts.expanded);
        set!("seconds", outcome.stats.elapsed.as_secs_f64());
        if let Some(trace) = &self.trace {
            set!("trace", trace);
        }
        Ok(fields)
    }
}
