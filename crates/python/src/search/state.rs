//! A Python object as the state of a search.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyTuple};

thread_local! {
    /// The exception of an `__eq__`, which `PartialEq` has no way to return.
    static COMPARISON_ERROR: Cell<Option<PyErr>> = const { Cell::new(None) };
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) object: Py<PyAny>,
    hash: u32,
    /// About how much memory the object takes.
    pub(super) bytes: u32,
}

impl State {
    #[inline]
    pub(super) fn new(object: Bound<'_, PyAny>, bytes: u32) -> PyResult<Self> {
        let hash = object.hash().map_err(|error| unhashable(&object, error))? as u64;
        Ok(Self {
            object: object.unbind(),
            hash: (hash ^ (hash >> 32)) as u32,
            bytes,
        })
    }

    /// Returns the exception of any comparison since the last call.
    #[inline]
    pub(super) fn check_comparisons() -> PyResult<()> {
        COMPARISON_ERROR.take().map_or(Ok(()), Err)
    }

    fn is_equal_in_python(&self, other: &Self) -> bool {
        let is_equal = Python::attach(|py| self.object.bind(py).eq(other.object.bind(py)));
        is_equal.unwrap_or_else(|error| {
            COMPARISON_ERROR.set(COMPARISON_ERROR.take().or(Some(error)));
            false
        })
    }
}

impl PartialEq for State {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && (self.object.is(&other.object) || self.is_equal_in_python(other))
    }
}

impl Eq for State {}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(self.hash);
    }
}

#[cold]
fn unhashable(object: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    let py = object.py();
    if !error.is_instance_of::<PyTypeError>(py) {
        return error;
    }
    let refusal = PyTypeError::new_err(format!(
        "the state {object:?} cannot be hashed ({}); use tuples in place of lists and arrays, and frozensets in place of sets",
        error.value(py)
    ));
    refusal.set_cause(py, Some(error));
    refusal
}

/// About how many bytes `object` takes, with the tuples and frozensets in it down to `depth`.
/// Whatever else it refers to is taken to be shared with other states.
pub(super) fn measure(object: &Bound<'_, PyAny>, depth: u32) -> PyResult<u32> {
    let size_of = object.py().import("sys")?.getattr("getsizeof")?;
    let is_container = |it: &Bound<'_, PyAny>| {
        it.is_instance_of::<PyTuple>() || it.is_instance_of::<PyFrozenSet>()
    };
    let mut bytes = size_of.call1((object,))?.extract().unwrap_or(u32::MAX);
    let members = match object.getattr_opt("__dict__")? {
        _ if depth == 0 => return Ok(bytes),
        Some(attributes) => attributes.call_method0("values")?,
        None if is_container(object) => object.clone(),
        None => return Ok(bytes),
    };
    for member in members.try_iter()? {
        let member = member?;
        if is_container(&member) {
            bytes = bytes.saturating_add(measure(&member, depth - 1)?);
        }
    }
    Ok(bytes)
}
