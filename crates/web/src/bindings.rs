//! The crate's functions as JavaScript sees them. `types.d.ts` describes the values that cross.

use std::sync::LazyLock;

use deepen_board::Size;
use deepen_solver::{Config, Solver};
use js_sys::Function;
use serde::Serialize;
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

/// The most bytes for tables and searches. A phone's browser closes a page that takes much more.
const MEMORY: u64 = 512 << 20;

/// It keeps its tables until the page ends the worker.
static SOLVER: LazyLock<Solver> = LazyLock::new(|| {
    Solver::new(Config {
        memory: Some(MEMORY),
        ..Config::default()
    })
});

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

fn reply(result: Result<impl Serialize, crate::Error>) -> Result<JsValue, JsError> {
    Ok(to_value(&result?)?)
}

/// Reads a board. The width and height count only where the text does not settle them.
#[wasm_bindgen(js_name = readBoard, unchecked_return_type = "Grid")]
pub fn read_board(text: &str, width: usize, height: usize) -> Result<JsValue, JsError> {
    reply(crate::read_board(text, Size::new(width, height).ok()))
}

/// The goal that `text` names or spells, for a board of this size.
#[wasm_bindgen(unchecked_return_type = "Grid")]
pub fn goal(text: &str, width: usize, height: usize) -> Result<JsValue, JsError> {
    reply(crate::goal(text, Size::new(width, height)?))
}

/// A random board that can reach `goal`, at most `moves` from it if that is given.
#[wasm_bindgen(unchecked_return_type = "Grid")]
pub fn shuffle(
    #[wasm_bindgen(unchecked_param_type = "Grid")] goal: JsValue,
    seed: u32,
    moves: Option<usize>,
) -> Result<JsValue, JsError> {
    reply(crate::shuffle(&from_value(goal)?, moves, seed.into()))
}

/// Whether `board` can reach `goal`, and which named goals it can.
#[wasm_bindgen(unchecked_return_type = "Reach")]
pub fn reach(
    #[wasm_bindgen(unchecked_param_type = "Grid")] board: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Grid")] goal: JsValue,
) -> Result<JsValue, JsError> {
    reply(crate::reach(&from_value(board)?, &from_value(goal)?))
}

/// Solves a board. It may take long, so call it in a worker.
#[wasm_bindgen(unchecked_return_type = "Solved")]
pub fn solve(
    #[wasm_bindgen(unchecked_param_type = "Task")] task: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(progress: Progress) => void")] on_progress: &Function,
) -> Result<JsValue, JsError> {
    let hear = |progress| {
        // A listener's failure is no reason to end the search.
        let _ = to_value(&progress).map(|progress| on_progress.call1(&JsValue::NULL, &progress));
    };
    reply(crate::solve(&SOLVER, &from_value(task)?, &hear))
}

/// Runs and records a search for a student. It may take a second, so call it in a worker.
#[wasm_bindgen(unchecked_return_type = "Run")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "Lesson")] lesson: JsValue,
) -> Result<JsValue, JsError> {
    reply(crate::run(&from_value(lesson)?))
}
