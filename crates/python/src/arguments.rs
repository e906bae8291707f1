//! Keyword arguments, and the exceptions for wrong ones.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use deepen::embed;
use deepen_board::Size;
use deepen_search::{Limits, TraceFormat};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

/// The arguments of a Python function, by name. One that is absent or `None` is not given.
#[derive(FromPyObject)]
pub(crate) struct Arguments<'py>(Bound<'py, PyDict>);

/// Looks up an argument by a name that is made into a Python string only once.
macro_rules! argument {
    ($arguments:expr, $name:literal) => {
        $arguments.get(pyo3::intern!($arguments.py(), $name))?
    };
}
pub(crate) use argument;

/// One argument, which may not have been given.
pub(crate) struct Argument<'a, 'py> {
    name: &'a Bound<'py, PyString>,
    pub(crate) value: Option<Bound<'py, PyAny>>,
}

impl<'py> Arguments<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub(crate) fn get<'a>(&self, name: &'a Bound<'py, PyString>) -> PyResult<Argument<'a, 'py>> {
        let value = self.0.get_item(name)?.filter(|value| !value.is_none());
        Ok(Argument { name, value })
    }

    /// `timeout` and `max_nodes`.
    pub(crate) fn limits(&self) -> PyResult<Limits> {
        let mut timeout = argument!(self, "timeout");
        if let Some(value) = &mut timeout.value
            && value.hasattr("total_seconds")?
        {
            *value = value.call_method0("total_seconds")?;
        }
        Ok(Limits::new()
            .timeout(timeout.parse(embed::parse_duration)?)
            .max_nodes(argument!(self, "max_nodes").count()?))
    }

    pub(crate) fn max_depth(&self) -> PyResult<Option<u32>> {
        argument!(self, "max_depth").small_count()
    }

    pub(crate) fn threads(&self) -> PyResult<Option<NonZeroUsize>> {
        argument!(self, "threads").parse(embed::parse_threads)
    }

    pub(crate) fn memory(&self) -> PyResult<Option<u64>> {
        argument!(self, "memory").parse(embed::parse_memory)
    }

    /// `memory` or its default, as the limit of a search that has no tables beside it.
    pub(crate) fn search_memory(&self) -> PyResult<usize> {
        // Asking the system takes longer than a small search.
        static DEFAULT: LazyLock<u64> = LazyLock::new(deepen_tables::default_memory);
        let bytes = self.memory()?.unwrap_or_else(|| *DEFAULT);
        Ok(bytes.try_into().unwrap_or(usize::MAX))
    }

    pub(crate) fn within(&self) -> PyResult<Option<f64>> {
        argument!(self, "within").parse(embed::parse_share)
    }

    /// `size`, as `"4x3"`, `(4, 3)` or the side of a square.
    pub(crate) fn size(&self) -> PyResult<Option<Size>> {
        let size = argument!(self, "size");
        match size.value.as_ref().map(|it| it.extract::<[usize; 2]>()) {
            Some(Ok([width, height])) => size.parse(|_| Size::new(width, height)),
            _ => size.parse(str::parse),
        }
    }

    /// The format that `trace` asks for, and the most nodes to record.
    pub(crate) fn trace(&self) -> PyResult<Option<(TraceFormat, usize)>> {
        let trace = argument!(self, "trace");
        let format = match &trace.value {
            Some(value) if value.is_instance_of::<PyBool>() => {
                trace.is_true()?.then_some(TraceFormat::Svg)
            }
            _ => trace.parse(|name| match name {
                "svg" | "dot" | "log" => Ok(TraceFormat::from_extension(name)),
                _ => Err("expected True, 'svg', 'log' or 'dot'"),
            })?,
        };
        let Some(format) = format else {
            return Ok(None);
        };
        let nodes = argument!(self, "trace_nodes").small_count()?;
        let nodes = nodes.map_or(embed::trace_nodes(format), |nodes| nodes as usize);
        Ok(Some((format, nodes)))
    }
}

impl Argument<'_, '_> {
    pub(crate) fn is_true(&self) -> PyResult<bool> {
        self.value.as_ref().map_or(Ok(false), Bound::is_truthy)
    }

    /// Reads the value as the command reads the flag of the same name, so that both `2**30` and
    /// `"1GiB"` are amounts of memory.
    pub(crate) fn parse<T, E: Display>(
        &self,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let Some(value) = &self.value else {
            return Ok(None);
        };
        let refuse = |error| value_error(format_args!("{}={value:?}: {error}", self.name));
        parse(value.str()?.to_str()?).map(Some).map_err(refuse)
    }

    pub(crate) fn count(&self) -> PyResult<Option<u64>> {
        self.parse(embed::parse_count)
    }

    pub(crate) fn small_count(&self) -> PyResult<Option<u32>> {
        let count = self.count()?;
        Ok(count.map(|count| count.try_into().unwrap_or(u32::MAX)))
    }
}

/// A `ValueError`. Where the message names a flag of the command, it names the keyword instead.
pub(crate) fn value_error(message: impl Display) -> PyErr {
    let message = message.to_string();
    let words = message.split(' ').map(|word| match word.split_once("--") {
        Some((before @ ("" | "("), flag)) if flag.starts_with(char::is_alphabetic) => {
            format!("{before}{}=", flag.trim_end_matches(')').replace('-', "_"))
                + if flag.ends_with(')') { ")" } else { "" }
        }
        _ => word.to_owned(),
    });
    PyValueError::new_err(Vec::from_iter(words).join(" "))
}

/// The exception for a failure that no other arguments would avoid.
pub(crate) fn failure(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(format!("{cause:#}"))
}
