//! What the sliding-puzzle commands share: reading boards, and presenting solutions.

pub(crate) mod args;
pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod report;
pub(crate) mod show;
pub(crate) mod solvers;
pub(crate) mod source;
pub(crate) mod svg;
pub(crate) mod task;
pub(crate) mod text;

use std::sync::Arc;

use anyhow::Result;
use deepen_solver::{Config, Simd, Solver};

use crate::exit::bad_input;
use crate::progress::Monitor;
use crate::resources::ResourceArgs;

/// A solver within the flags and the environment, whose notes go to `monitor`.
pub(crate) fn solver(resources: &ResourceArgs, monitor: &Arc<Monitor>) -> Result<Solver> {
    config(resources, monitor).map(Solver::new)
}

fn config(resources: &ResourceArgs, monitor: &Arc<Monitor>) -> Result<Config> {
    let simd = Simd::standard().map_err(|error| bad_input(format_args!("DEEPEN_SIMD: {error}")))?;
    let monitor = Arc::clone(monitor);
    Ok(Config {
        memory: resources.memory,
        simd: Some(simd),
        on_note: Some(Arc::new(move |note| monitor.table_news(note))),
        ..Config::default()
    })
}
