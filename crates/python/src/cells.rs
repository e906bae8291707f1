//! Lists and arrays as the text that the command's readers take.

use std::fmt::Write;

use deepen_board::Size;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PySequence, PyString, PyTuple};

use crate::arguments::value_error;

/// A board, a goal or a position, with spaces between its cells and a slash after each row.
pub(crate) struct Cells {
    pub(crate) text: String,
    shape: Shape,
}

enum Shape {
    /// It was given as text.
    Unknown,
    /// A list of this many cells.
    Flat(usize),
    /// This many rows, of which the first is this wide.
    Rows { width: usize, height: usize },
}

impl Cells {
    /// Takes a string, or a sequence of cells or of rows. Errors begin with the value's `name`.
    pub(crate) fn new(value: &Bound<'_, PyAny>, name: &dyn Fn() -> String) -> PyResult<Self> {
        let (text, shape) = (String::new(), Shape::Unknown);
        let mut cells = Self { text, shape };
        cells.write(value).map_err(|error| {
            let py = value.py();
            let message = format!("{}: {}", name(), error.value(py));
            match error.is_instance_of::<pyo3::exceptions::PyValueError>(py) {
                true => value_error(message),
                false if error.is_instance_of::<PyTypeError>(py) => PyTypeError::new_err(message),
                false => error,
            }
        })?;
        Ok(cells)
    }

    /// The size that its shape gives it, which must agree with `given`.
    pub(crate) fn size(&self, given: Option<Size>) -> Result<Option<Size>, String> {
        let size = match (&self.shape, given) {
            (Shape::Unknown, _) => return Ok(given),
            (&Shape::Rows { width, height }, _) => Size::new(width, height),
            (&Shape::Flat(cells), Some(size)) if cells == size.cells() => Ok(size),
            (&Shape::Flat(cells), Some(size)) => {
                return Err(format!("it has {cells} cells, and so is not {size}"));
            }
            (&Shape::Flat(cells), None) if cells.isqrt().pow(2) == cells => {
                Size::new(cells.isqrt(), cells.isqrt())
            }
            (&Shape::Flat(cells), None) => {
                return Err(format!(
                    "{cells} cells make no square, so give a list of rows, or --size"
                ));
            }
        };
        match (size.map_err(|error| error.to_string())?, given) {
            (size, Some(given)) if size != given => {
                Err(format!("it is {size} (width x height), not {given}"))
            }
            (size, _) => Ok(Some(size)),
        }
    }

    fn write(&mut self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        if let Ok(text) = value.cast::<PyString>() {
            self.text.push_str(text.to_str()?);
            return Ok(());
        }
        let Some(items) = sequence(value)? else {
            let kind = value.get_type().name()?;
            let message = format!("expected a string, a list or an array, not {kind}");
            return Err(PyTypeError::new_err(message));
        };
        // A Board is a flat tuple that knows its rows.
        if !is_builtin(&items)
            && let Some(rows) = items.getattr_opt("rows")?
        {
            return self.write(&rows);
        }
        let (mut widths, mut cells) = (Vec::new(), 0);
        for item in items.try_iter()? {
            match self.write_row(&item?)? {
                Some(width) => widths.push(width),
                None => cells += 1,
            }
        }
        self.shape = match widths[..] {
            [] => Shape::Flat(cells),
            _ if cells > 0 => return Err(value_error("it has both rows and single cells")),
            [width, ..] => {
                if let Some((row, other)) = (1..).zip(&widths).find(|row| *row.1 != width) {
                    return Err(value_error(format_args!(
                        "row {row} has {other} cells, but the first has {width}"
                    )));
                }
                let height = widths.len();
                if height > 1 {
                    self.text.pop();
                }
                Shape::Rows { width, height }
            }
        };
        Ok(())
    }

    /// Writes a row and gives its width, or writes a single cell.
    fn write_row(&mut self, item: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        let width = if let Ok(text) = item.cast::<PyString>()
            && let width @ 2.. = text.to_str()?.split_whitespace().count()
        {
            self.text.push_str(text.to_str()?);
            width
        } else if let Some(row) = sequence(item)? {
            (row.try_iter()?).try_for_each(|cell| self.write_cell(&cell?))?;
            row.len()?
        } else {
            return self.write_cell(item).map(|()| None);
        };
        self.text.push('/');
        Ok(Some(width))
    }

    fn write_cell(&mut self, cell: &Bound<'_, PyAny>) -> PyResult<()> {
        if cell.is_none() {
            self.text.push_str("0 ");
        } else if let Ok(label) = cell.cast::<PyString>() {
            let label = label.to_str()?.trim();
            self.text
                .push_str(if label.is_empty() { "0" } else { label });
            self.text.push(' ');
        } else if let Ok(number) = cell.extract::<i64>() {
            let _ = write!(self.text, "{number} ");
        } else if sequence(cell)?.is_some() {
            return Err(value_error(
                "it has more than two dimensions; for several boards, use solve_many",
            ));
        } else {
            let number: f64 = cell.extract()?;
            if number.fract() != 0.0 {
                return Err(value_error(format_args!("{cell} is not a whole number")));
            }
            let _ = write!(self.text, "{number} ");
        }
        Ok(())
    }
}

fn is_builtin(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyList>() || value.is_exact_instance_of::<PyTuple>()
}

/// `value` as a sequence, if it is one other than a string, or is an array of numpy or pandas.
fn sequence<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    if is_builtin(value) {
        return Ok(Some(value.clone()));
    }
    let is_cell = value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
        || value.is_instance_of::<PyString>();
    if is_cell {
        return Ok(None);
    }
    for method in ["tolist", "to_numpy"] {
        if let Some(convert) = value.getattr_opt(method)? {
            return sequence(&convert.call0()?);
        }
    }
    let is_sequence = value.is_instance(&value.py().get_type::<PySequence>())?;
    Ok(is_sequence.then(|| value.clone()))
}
