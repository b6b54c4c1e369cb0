//! The arguments of a check: a kind, an input, and the context's keywords.

use super::values::{Refusal, read_value};
use crate::check::Kind;
use crate::command::{GivenContext, System};
use crate::engine::kinds::{context_keys, kind, kinds};
use crate::report::Value;
use crate::report::wording::{Quoted, listing};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use std::path::PathBuf;

pub fn read_kind(name: &str) -> PyResult<&'static Kind> {
    kind(name).ok_or_else(|| {
        let names = listing(kinds().map(|kind| kind.name), "and");
        PyValueError::new_err(format!("There is no kind called {}. The kinds are {names}.", Quoted(name)))
    })
}

pub enum Input {
    Path(PathBuf),
    /// A string is a text.
    Value(Value),
}

impl Input {
    pub fn read(object: &Bound<PyAny>) -> Result<Self, Refusal> {
        Ok(match read_path(object)? {
            Some(path) => Self::Path(path),
            None => Self::Value(read_value("input", object)?),
        })
    }
}

/// `None` for anything but an `os.PathLike`.
fn read_path(object: &Bound<PyAny>) -> PyResult<Option<PathBuf>> {
    if !object.hasattr("__fspath__")? {
        return Ok(None);
    }
    // Python's own error for a missing file is of the class that a caller expects.
    object.py().import("os")?.call_method1("stat", (object,))?;
    object.extract().map(Some)
}

/// `None` for anything but a list that holds paths alone.
fn read_paths(object: &Bound<PyAny>) -> PyResult<Option<Vec<PathBuf>>> {
    let is_list = object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>();
    if !is_list || object.is_empty()? {
        return Ok(None);
    }
    object.try_iter()?.map(|item| read_path(&item?)).collect()
}

pub fn read_context(keywords: &Bound<PyDict>) -> Result<GivenContext, Refusal> {
    let (mut values, mut files) = (Vec::new(), Vec::new());
    for (keyword, object) in keywords.iter().filter(|(_, object)| !object.is_none()) {
        let keyword: String = keyword.extract()?;
        let key = context_key(&keyword);
        if let Some(path) = read_path(&object)? {
            files.push((key, vec![path]));
        } else if key == "settings"
            && let Some(paths) = read_paths(&object)?
        {
            files.push((key, paths));
        } else {
            values.push((key, read_value(&keyword, &object)?));
        }
    }
    Ok(GivenContext::new(&System, values, files).map_err(PyOSError::new_err)?)
}

/// `sent_as` stands for `sentAs`. A keyword that stands for no key is kept as it is, for the check to report.
fn context_key(keyword: &str) -> String {
    let letters = keyword.replace('_', "");
    context_keys().into_iter().find(|key| key.eq_ignore_ascii_case(&letters)).unwrap_or(keyword).to_owned()
}
