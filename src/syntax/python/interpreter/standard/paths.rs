//! `pathlib` and `os.path`, as far as they lead to one of the given files.
//!
//! Where the project lies is not known, so a path that starts from `__file__` is an unknown value that remembers the
//! rest. So is every `Path`.

use crate::syntax::python::interpreter::{Call, Interpreter};
use crate::syntax::python::objects::{Content, Object, Unknown};
use crate::syntax::python::source::Place;
use ruff_python_ast::Operator;
use std::rc::Rc;

const LONGEST_PATH: usize = 1024;
/// Stands for the name of the main file, which is not given.
const MAIN_FILE: &str = "?";

/// `rest` under `folder`, with no `.`, and `..` only at the start. `None` if `rest` is no relative path.
fn joined(folder: &str, rest: &str) -> Option<Rc<str>> {
    if rest.starts_with(['/', '~']) || rest.contains(':') || folder.len() + rest.len() > LONGEST_PATH {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(rest.split('/')).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    Some(parts.join("/").into())
}

fn kept_path(object: &Object) -> Option<Rc<str>> {
    if let Content::Unknown(unknown) = object.content() { unknown.path.clone() } else { None }
}

/// Where a string or a path leads, from the folder of the given files.
pub fn project_path(object: &Object) -> Option<Rc<str>> {
    kept_path(object).or_else(|| joined("", object.as_str()?))
}

/// The path of a folder that is followed by a slash and more.
pub fn path_within(folder: &Object, rest: &str) -> Option<Rc<str>> {
    joined(&kept_path(folder)?, rest.strip_prefix('/')?)
}

fn path_through(parts: &[Object]) -> Option<Rc<str>> {
    let Some((first, rest)) = parts.split_first() else { return Some("".into()) };
    rest.iter().try_fold(project_path(first)?, |path, part| joined(&path, part.as_str()?))
}

/// What a function of `os.path` makes of plain strings.
fn of_strings(function: &str, words: &[&str]) -> Option<String> {
    match (function, words) {
        ("basename", [path]) => path.rsplit('/').next().map(String::from),
        ("dirname", [path]) if !path.contains("//") && !path.starts_with('/') => {
            Some(path.rsplit_once('/').unwrap_or_default().0.into())
        }
        ("join", _) => Some(words.iter().fold(String::new(), |path, word| match word.starts_with('/') {
            true => (*word).into(),
            false if path.is_empty() || path.ends_with('/') => path + word,
            false => path + "/" + word,
        })),
        _ => None,
    }
}

impl Interpreter<'_> {
    fn path_object(&self, path: Rc<str>, place: Place) -> Object {
        let origin = Some("pathlib.Path".into());
        Object::from_unknown(Unknown { path: Some(path), origin, ..self.missing(place) }, place)
    }

    /// `__file__`.
    pub(in crate::syntax::python::interpreter) fn own_path(&self, place: Place) -> Object {
        let path = self.program.path(self.frame.module.file);
        self.path_object(if path.is_empty() { MAIN_FILE } else { path }.into(), place)
    }

    /// A path, where a relative one starts from the folder of the module at hand.
    pub(super) fn path_beside_module(&self, path: &Object, place: Place) -> Option<Rc<str>> {
        kept_path(path).or_else(|| joined(&path_within(&self.own_path(place), "/..")?, path.as_str()?))
    }

    /// `path / "name"` and `path + "/name"`.
    pub(in crate::syntax::python::interpreter) fn longer_path(
        &self,
        left: &Object,
        operator: Operator,
        right: &Object,
        place: Place,
    ) -> Option<Object> {
        let path = match operator {
            Operator::Div => joined(&kept_path(left)?, right.as_str()?),
            _ => path_within(left, right.as_str()?),
        };
        Some(self.path_object(path?, place))
    }

    pub(in crate::syntax::python::interpreter) fn path_attribute(
        &mut self,
        owner: &Object,
        name: &str,
        place: Place,
    ) -> Option<Object> {
        let path = kept_path(owner)?;
        match name {
            "parent" => Some(self.path_object(joined(&path, "..")?, place)),
            "parents" => {
                let parents = std::iter::successors(joined(&path, ".."), |path| joined(path, ".."));
                let parents =
                    parents.take(path.split('/').count().min(8) + 2).map(|path| self.path_object(path, place));
                Some(self.tuple(parents.collect(), place))
            }
            _ => None,
        }
    }

    pub(super) fn path_call(&mut self, call: &Call) -> Option<Object> {
        let (place, arguments) = (call.place, call.positional.as_slice());
        let (path, function) = match (call.name(), call.method()) {
            _ if call.spread.is_some() => return None,
            (Some("pathlib.Path" | "pathlib.PurePath"), _) => (path_through(arguments)?, "join"),
            (Some("str" | "os.fspath"), _) => (kept_path(arguments.first()?)?, "join"),
            (Some(name), _) => {
                let function = name.strip_prefix("os.path.")?;
                let words: Option<Vec<_>> =
                    arguments.iter().map(|word| word.as_str().filter(|word| word.len() <= LONGEST_PATH)).collect();
                if let Some(text) = words.and_then(|words| of_strings(function, &words)) {
                    return Some(self.computed(Some(Content::Str(text.into())), call));
                }
                (path_through(arguments)?, function)
            }
            (_, Some((owner, method))) => (kept_path(owner)?, method),
            _ => return None,
        };
        let path = match function {
            "join" | "abspath" | "realpath" | "normpath" | "resolve" | "absolute" | "expanduser" | "as_posix" => path,
            "dirname" => joined(&path, "..")?,
            "joinpath" => arguments.iter().try_fold(path, |path, part| joined(&path, part.as_str()?))?,
            "with_name" => joined(&joined(&path, "..")?, arguments.first()?.as_str()?)?,
            "exists" | "isfile" | "is_file" => return self.settings_file(&path).map(|_| Object::bool(true, place)),
            "read_text" => return Some(self.open_path(Some(&path), place)),
            "open" if call.argument(0, "mode").is_none_or(|mode| matches!(mode.as_str(), Some("r" | "rt" | "rb"))) => {
                return Some(self.open_path(Some(&path), place));
            }
            _ => return None,
        };
        Some(self.path_object(path, place))
    }
}
