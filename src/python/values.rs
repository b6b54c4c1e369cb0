//! Reads any Python value, within the limits on every input.

use crate::report::Value;
use crate::report::wording::Quoted;
use crate::tape::Builder;
use crate::tape::limits::{Limit, MAX_COPIED_BYTES, MAX_NAME_BYTES};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDateTime, PyFloat, PyInt, PyMapping, PySequence, PyString};

/// Why an argument was not read.
pub enum Refusal {
    Raised(PyErr),
    Past(Limit),
}

impl From<PyErr> for Refusal {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

/// `name` is what the caller knows the argument as.
pub fn read_value(name: &str, object: &Bound<PyAny>) -> Result<Value, Refusal> {
    let mut writer = Writer { out: Builder::for_value(), name, path: Vec::new(), long_key_bytes: 0 };
    writer.write(object)?;
    let tape = writer.out.finish();
    match tape.root().past_limit() {
        Some(limit) => Err(Refusal::Past(limit)),
        None => Ok(tape.root().to_value().unwrap_or_default()),
    }
}

pub fn wrong_type(subject: &str, object: &Bound<PyAny>, wanted: &str) -> Refusal {
    let error = |name| PyTypeError::new_err(format!("{subject} must be {wanted}, not {name}."));
    object.get_type().name().map_or_else(|failure| failure, error).into()
}

enum Step<'py> {
    Index(usize),
    Key(Bound<'py, PyString>),
}

struct Writer<'a, 'py> {
    out: Builder,
    name: &'a str,
    /// From the argument to the value that is being written.
    path: Vec<Step<'py>>,
    /// A list that repeats one dict would otherwise have its keys read without end.
    long_key_bytes: usize,
}

impl<'py> Writer<'_, 'py> {
    fn write(&mut self, object: &Bound<'py, PyAny>) -> Result<(), Refusal> {
        let is_bytes = || object.is_instance_of::<PyBytes>() || object.is_instance_of::<PyByteArray>();
        if object.is_none() {
            self.out.null();
        } else if let Ok(text) = object.cast::<PyString>() {
            self.out.string(&text.to_string_lossy());
        } else if object.is_exact_instance_of::<PyInt>() || object.is_exact_instance_of::<PyFloat>() {
            self.write_number(object)?;
        } else if let Ok(map) = object.cast::<PyMapping>() {
            self.write_map(map)?;
        } else if object.cast::<PySequence>().is_ok() && !is_bytes() {
            self.write_list(object)?;
        } else if let Ok(truth) = object.extract() {
            self.out.bool(truth);
        } else if object.is_instance_of::<PyDateTime>() {
            self.out.number((object.call_method0("timestamp")?.extract::<f64>()? * 1000.0).round());
        } else {
            self.write_number(object)?;
        }
        Ok(())
    }

    /// Takes whatever converts to a float, as NumPy's scalars do.
    fn write_number(&mut self, object: &Bound<PyAny>) -> Result<(), Refusal> {
        let number = match object.extract::<f64>() {
            Ok(number) => number,
            Err(error) if error.is_instance_of::<PyOverflowError>(object.py()) => {
                f64::INFINITY * if object.lt(0)? { -1.0 } else { 1.0 }
            }
            Err(error) if error.is_instance_of::<PyTypeError>(object.py()) => {
                return Err(wrong_type(&self.place(), object, "a dict, a list, a str, a number, a bool or None"));
            }
            Err(error) => return Err(error.into()),
        };
        self.out.number(number);
        Ok(())
    }

    fn write_list(&mut self, list: &Bound<'py, PyAny>) -> Result<(), Refusal> {
        self.out.begin_list();
        for (index, item) in list.try_iter()?.enumerate() {
            if self.out.is_full() {
                break;
            }
            self.write_at(Step::Index(index), &item?)?;
        }
        self.out.end();
        Ok(())
    }

    fn write_map(&mut self, map: &Bound<'py, PyMapping>) -> Result<(), Refusal> {
        self.out.begin_map();
        for key in map.try_iter()? {
            if self.out.is_full() {
                break;
            }
            let key = key?;
            let Ok(name) = key.cast::<PyString>() else {
                return Err(wrong_type(&format!("A key of {}", self.place()), &key, "a str"));
            };
            self.write_key(&name.to_string_lossy());
            self.write_at(Step::Key(name.clone()), &map.get_item(name)?)?;
        }
        self.out.end();
        Ok(())
    }

    fn write_key(&mut self, key: &str) {
        self.long_key_bytes += key.len().saturating_sub(MAX_NAME_BYTES);
        if self.long_key_bytes > MAX_COPIED_BYTES {
            self.out.refuse(Limit::Text);
        }
        self.out.key(key);
    }

    fn write_at(&mut self, step: Step<'py>, object: &Bound<'py, PyAny>) -> Result<(), Refusal> {
        self.path.push(step);
        self.write(object)?;
        self.path.pop();
        Ok(())
    }

    /// `input["bundles"][0]`
    fn place(&self) -> String {
        let steps = self.path.iter().map(|step| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) => format!("[{}]", Quoted(&key.to_string_lossy())),
        });
        format!("{}{}", self.name, steps.collect::<String>())
    }
}
