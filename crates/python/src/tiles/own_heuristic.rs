//! Sliding puzzles with a Python function as the heuristic.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::sync::Arc;

use deepen::embed::tiles::{BoardReport, Request, Solvers, Task};
use deepen_board::Tile;
use deepen_search::{Cancel, Limits};
use deepen_solver::{Options, Report, solve_with_heuristic};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{failure, value_error};
use crate::search::number::Number;
use crate::threads;

/// The tuned solver may spend this many nodes to prove a solution optimal, and this many more for
/// each node of the search that found it. That takes less time than the calls into Python did.
const PROOF_NODES: u64 = 10_000_000;
const PROOF_NODES_PER_NODE: u64 = 50;
/// An estimate that is above a whole number by less than this is taken for a rounding error.
const ROUNDING: f64 = 1e-9;
/// No solution is this long, and sums of such estimates do not overflow.
const MAX_ESTIMATE: f64 = 1e9;

pub(super) struct OwnHeuristic<'py> {
    function: Bound<'py, PyAny>,
    options: Options,
    /// Stops the search once `function` has raised `error`.
    cancel: Cancel,
    error: OnceCell<PyErr>,
}

impl<'py> OwnHeuristic<'py> {
    pub(super) fn new(
        function: Bound<'py, PyAny>,
        request: Request,
        memory: usize,
    ) -> PyResult<Self> {
        if !request.is_plain() {
            return Err(not_plain());
        }
        let (mut options, cancel) = (request.options, Cancel::new());
        options.limits = options.limits.max_memory(memory).cancel(cancel.clone());
        Ok(Self {
            function,
            options,
            cancel,
            error: OnceCell::new(),
        })
    }

    /// Searches on the calling thread, and then has the tuned solver say what is proved.
    pub(super) fn solve(
        &self,
        solvers: &Arc<Solvers>,
        task: Task,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<(Task, BoardReport)> {
        let py = self.function.py();
        if task.layout.is_some() {
            return Err(not_plain());
        }
        let report = solve_with_heuristic(&task.board, &self.options, &|it| self.estimate(it));
        if let Some(error) = self.error.get() {
            return Err(error.clone_ref(py));
        }
        let mut report = report.map_err(value_error)?;
        let (solvers, mut proof) = (Arc::clone(solvers), self.proof_options(&report));
        threads::run(py, threads, move |cancel| {
            proof.limits.cancel = Some(cancel.clone());
            let proved = solvers.plain().solve(&task.board, &proof);
            report.lower_bound = proved.map_err(failure)?.lower_bound;
            if let Some(solution) = &mut report.solution {
                solution.optimal = solution.length == report.lower_bound;
            }
            Ok((task, report.into()))
        })
    }

    fn proof_options(&self, report: &Report) -> Options {
        let nodes = match report.solution {
            Some(_) => PROOF_NODES + PROOF_NODES_PER_NODE * report.stats.counts.generated,
            None => 0,
        };
        let timeout = self.options.limits.after(&report.stats).timeout;
        Options {
            goal: self.options.goal.clone(),
            limits: Limits::new().timeout(timeout).max_nodes(nodes),
            best_effort: false,
            ..Options::default()
        }
    }

    fn estimate(&self, tiles: &[Tile]) -> u32 {
        if self.cancel.is_cancelled() {
            return 0;
        }
        self.call(tiles).unwrap_or_else(|error| {
            self.error.get_or_init(|| error);
            self.cancel.cancel();
            0
        })
    }

    fn call(&self, tiles: &[Tile]) -> PyResult<u32> {
        let py = self.function.py();
        py.check_signals()?;
        let tiles = PyTuple::new(py, tiles)?;
        let estimate = Number::estimate(&self.function.call1((&tiles,))?, &tiles)?.value;
        // Moves are whole, so a bound may be rounded up.
        Ok((estimate - ROUNDING).ceil().min(MAX_ESTIMATE) as u32)
    }
}

fn not_plain() -> PyErr {
    value_error(
        "a heuristic function works only with distinct numbers, a whole goal, no walls and no weights",
    )
}
