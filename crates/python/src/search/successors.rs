//! Tells whether successors come with their costs. That is not obvious: `(2, 1)` is a cell of a grid
//! as much as it is the state 2 at a cost of 1. The form of the start settles it.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::number::Number;

/// Whether `item`, the first successor in a search from `start`, is a pair of a state and a cost.
pub(super) fn have_costs(item: &Bound<'_, PyAny>, start: &Bound<'_, PyAny>) -> PyResult<bool> {
    if is_pair_of(item, start) {
        return Ok(true);
    }
    if !is_deeper(item, start) {
        return Ok(false);
    }
    Err(PyTypeError::new_err(format!(
        "the successor {item:?} is neither a state like {start:?} nor a (state, cost) pair; if it is a state, pass costs=False"
    )))
}

/// The two items of a tuple or a list that has two.
#[inline]
pub(super) fn pair<'py>(item: &Bound<'py, PyAny>) -> Option<[Bound<'py, PyAny>; 2]> {
    if let Ok(tuple) = item.cast::<PyTuple>() {
        return (tuple.len() == 2)
            .then(|| Some([tuple.get_item(0).ok()?, tuple.get_item(1).ok()?]))?;
    }
    let list = item.cast::<PyList>().ok().filter(|list| list.len() == 2)?;
    Some([list.get_item(0).ok()?, list.get_item(1).ok()?])
}

/// The first of a pair whose second is a number.
fn before_number<'py>(item: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
    let [first, second] = pair(item)?;
    Number::new(&second).ok().flatten().map(|_| first)
}

/// Whether `item` is something of the form of `model`, and then a number.
fn is_pair_of(item: &Bound<'_, PyAny>, model: &Bound<'_, PyAny>) -> bool {
    match (before_number(item), before_number(model)) {
        (None, _) => false,
        (Some(state), Some(inner)) => is_pair_of(&state, &inner),
        (Some(state), None) => is_sequence(&state) || !is_sequence(model),
    }
}

/// Whether `item` is a tuple where `start` is none, or holds one where `start` holds other things.
fn is_deeper(item: &Bound<'_, PyAny>, start: &Bound<'_, PyAny>) -> bool {
    let holds_tuple = |tuple: &Bound<'_, PyTuple>| tuple.iter().any(|it| is_sequence(&it));
    match (item.cast::<PyTuple>(), start.cast::<PyTuple>()) {
        (Ok(item), Ok(start)) => holds_tuple(item) && !holds_tuple(start) && !start.is_empty(),
        (item, _) => item.is_ok(),
    }
}

fn is_sequence(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>()
}
