//! Python's numbers as costs.

use deepen_search::Cost;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use crate::arguments::value_error;

/// Below this, sums of integers are exact as `f64`, and none is taken to tie with its neighbour.
pub(super) const EXACT_IN_F64: f64 = (1_u64 << 43) as f64;

/// An `int`, a `float`, or anything that converts to one.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) value: f64,
    pub(super) is_integer: bool,
}

impl Number {
    /// `None` if it is no number.
    #[inline]
    pub(super) fn new(object: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        let (value, is_integer) = if object.is_exact_instance_of::<PyInt>()
            && let Ok(integer) = object.extract::<i64>()
        {
            (integer as f64, true)
        } else if let Ok(float) = object.cast::<PyFloat>() {
            (float.value(), false)
        } else {
            return Self::convert(object);
        };
        Ok(Some(Self { value, is_integer }))
    }

    #[cold]
    fn convert(object: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        let py = object.py();
        let is_integer = object.hasattr(pyo3::intern!(py, "__index__"))?;
        match object.extract() {
            Ok(value) => Ok(Some(Self { value, is_integer })),
            Err(error) if error.is_instance_of::<PyTypeError>(py) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// What a heuristic has returned for `state`.
    #[inline]
    pub(crate) fn estimate(object: &Bound<'_, PyAny>, state: &Bound<'_, PyAny>) -> PyResult<Self> {
        let message =
            || format!("the heuristic gives {object:?} for {state:?}, which is no number");
        match Self::new(object)? {
            Some(number) if number.value.is_nan() => Err(value_error(message())),
            Some(number) => Ok(number),
            None => Err(PyTypeError::new_err(message())),
        }
    }
}

/// The type that a search adds costs in: `f64`, or `u128` for integers that are too large for that.
pub(super) trait PyCost: Cost {
    /// `object`, which is this `number`.
    fn from_python(object: &Bound<'_, PyAny>, number: Number) -> PyResult<Self>;

    /// As an `int` if all the search's costs `are_integers`, and otherwise as a `float`.
    fn to_python(self, py: Python<'_>, are_integers: bool) -> Bound<'_, PyAny>;
}

impl PyCost for f64 {
    #[inline]
    fn from_python(_: &Bound<'_, PyAny>, number: Number) -> PyResult<Self> {
        Ok(number.value)
    }

    fn to_python(self, py: Python<'_>, are_integers: bool) -> Bound<'_, PyAny> {
        match are_integers && self < EXACT_IN_F64 && self.fract() == 0.0 {
            true => PyInt::new(py, self as u64).into_any(),
            false => PyFloat::new(py, self).into_any(),
        }
    }
}

impl PyCost for u128 {
    fn from_python(object: &Bound<'_, PyAny>, number: Number) -> PyResult<Self> {
        if number.value.is_finite() && number.value >= Self::MAX as f64 {
            return Err(overflow());
        }
        Ok(object.extract().unwrap_or(number.value as Self))
    }

    fn to_python(self, py: Python<'_>, _: bool) -> Bound<'_, PyAny> {
        PyInt::new(py, self).into_any()
    }
}

pub(super) fn overflow() -> PyErr {
    PyOverflowError::new_err(
        "the cost of a path is too large: integer costs must stay below 2**128",
    )
}
