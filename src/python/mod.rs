//! The only Rust that knows Python exists: `willitfit._engine`, which the package in `python/` wraps.

mod answer;
mod arguments;
mod checking;
mod live;
mod values;

use crate::command::{self, CheckedFile, System};
use crate::report::{Status, Value};
use answer::{Answer, answer};
use arguments::{Input, read_context, read_kind};
use checking::{UNNAMED, as_file, check_record, check_text};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;
use std::ffi::OsString;
use values::{Refusal, read_value};

/// The same as the native command's. A library leaves that choice to the program that links it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _engine(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(check_all, module)?)?;
    module.add_function(wrap_pyfunction!(fix, module)?)?;
    module.add_function(wrap_pyfunction!(check_live, module)?)
}

#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| command::run(&System, arguments) as u8)
}

#[pyfunction]
fn check<'py>(kind: &str, input: &Bound<'py, PyAny>, context: &Bound<PyDict>) -> PyResult<Answer<'py>> {
    let (py, kind) = (input.py(), read_kind(kind)?);
    answer(py, Status::Unknown, || {
        let (input, given) = (Input::read(input)?, read_context(context)?);
        let file = py.detach(|| match input {
            Input::Path(path) => CheckedFile::of_path(&System, &path, Some(kind), &given),
            Input::Value(value) => Ok(as_file(UNNAMED, &value, check_record(kind, &value, &given.entries))),
        });
        Ok((vec![file.map_err(PyOSError::new_err)?], given))
    })
}

#[pyfunction]
fn check_all<'py>(text: &Bound<'py, PyAny>, context: &Bound<PyDict>) -> PyResult<Answer<'py>> {
    answer(text.py(), Status::Unknown, || {
        let (input, given) = (Input::read(text)?, read_context(context)?);
        let file = match input {
            Input::Path(path) => text.py().detach(|| CheckedFile::of_path(&System, &path, None, &given)),
            Input::Value(Value::String(written)) => Ok(text.py().detach(|| check_text(&written, &given))),
            Input::Value(_) => return Err(values::wrong_type("The text", text, "a str or a pathlib.Path")),
        };
        Ok((vec![file.map_err(PyOSError::new_err)?], given))
    })
}

#[pyfunction]
fn fix<'py>(py: Python<'py>, text: &str, context: &Bound<PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let given = read_context(context).map_err(|refusal| match refusal {
        Refusal::Raised(error) => error,
        Refusal::Past(limit) => PyValueError::new_err(limit.problem().message),
    })?;
    Ok(pythonize(py, &py.detach(|| crate::fix(text, &Value::Map(given.entries))))?)
}

/// Judges the demands that `willitfit.ray` has described, each as a name, a kind, and a text or a value.
#[pyfunction]
fn check_live<'py>(
    demands: Vec<(String, String, Bound<PyAny>)>,
    context: &Bound<'py, PyDict>,
    are_pending: bool,
    autoscales: bool,
) -> PyResult<Answer<'py>> {
    answer(context.py(), Status::Fits, || {
        let (given, mut files) = (read_context(context)?, Vec::new());
        let cluster = live::Cluster { given: &given, autoscales };
        for (name, kind, demand) in demands {
            let (kind, demand) = (read_kind(&kind)?, read_value("wanted", &demand)?);
            let request = context.py().detach(|| cluster.check(kind, &demand, are_pending));
            files.push(as_file(&name, &demand, request));
        }
        Ok((files, given))
    })
}
