//! Sliding puzzles.

pub(crate) mod board;
mod own_heuristic;
pub(crate) mod solve;

use std::sync::Arc;

use deepen::embed::tiles::{Origin, Reading, Solvers, Task, parse_goal};
use deepen_board::Size;
use deepen_solver::Config;
use deepen_variants::Goal;
use pyo3::prelude::*;

use crate::arguments::{Arguments, argument, value_error};
use crate::cells::Cells;
use crate::threads::{PerProcess, log_notes};

/// The solvers that all calls share, so that tables are loaded once. Another `memory` replaces them.
fn solvers(arguments: &Arguments<'_>) -> PyResult<Arc<Solvers>> {
    type Capped = (Option<u64>, Arc<Solvers>);
    static SHARED: PerProcess<Option<Capped>> = PerProcess::new();
    let memory = arguments.memory()?;
    let new = || {
        let config = Config {
            memory,
            on_note: Some(log_notes()),
            ..Config::default()
        };
        (memory, Arc::new(Solvers::with_config(config)))
    };
    Ok(SHARED.with(arguments.py(), |shared| {
        shared.take_if(|(cap, _)| *cap != memory);
        Arc::clone(&shared.get_or_insert_with(new).1)
    }))
}

/// The argument `goal`, for boards of `size` if that is known.
fn goal(arguments: &Arguments<'_>, size: Option<Size>) -> PyResult<Goal> {
    let Some(goal) = argument!(arguments, "goal").value else {
        return Ok(Goal::Plain(deepen_board::Goal::default()));
    };
    let cells = Cells::new(&goal, &|| "goal".into())?;
    let goal = cells.size(size).and_then(|it| parse_goal(&cells.text, it));
    goal.map_err(|error| value_error(format_args!("goal: {error}")))
}

/// Reads the board called `name`. Without a `goal`, it may have any tiles.
fn task(cells: &Cells, name: String, size: Option<Size>, goal: Option<&Goal>) -> PyResult<Task> {
    let size = cells.size(size);
    let size = size.map_err(|error| value_error(format_args!("{name}: {error}")))?;
    let reading = Reading::plain(size, None);
    let reading = goal.map_or(reading.with_any_variants(), |it| reading.with_variants(it));
    (reading.parse(&cells.text, Origin::Value(name))).map_err(value_error)
}
