//! What the sliding-puzzle commands share: reading boards, and presenting solutions.

pub(crate) mod args;
pub(crate) mod json;
pub(crate) mod progress;
pub(crate) mod show;
pub(crate) mod source;
pub(crate) mod svg;
pub(crate) mod text;

use std::sync::Arc;

use anyhow::Result;
use deepen_solver::{Config, Solver};

use self::progress::Monitor;
use crate::resources::ResourceArgs;

/// A solver within the flags and the environment, whose notes go to `monitor`.
pub(crate) fn solver(resources: &ResourceArgs, _monitor: &Arc<Monitor>) -> Result<Solver> {
    Ok(Solver::new(Config {
        memory: resources.memory,
        ..Config::default()
    }))
}
