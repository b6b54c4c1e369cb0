//! The values that a text does not settle.

use super::{Content, Object};
use crate::syntax::python::source::{Place, Refusal};
use std::rc::Rc;

const LONGEST_NAME: usize = 60;

#[derive(Clone)]
pub struct Unknown {
    /// What an invocation's `values` can supply, if the reason is that it is missing.
    pub name: Rc<str>,
    /// How a message shows it, such as `n = len(files)`.
    pub written: Rc<str>,
    pub place: Place,
    pub reason: Reason,
    /// The qualified name of the external function that it came from.
    pub origin: Option<Rc<str>>,
    /// If it is a path, that path from the folder of the given files, whose own place is not known.
    pub path: Option<Rc<str>>,
    /// If there are any, it is one of these. One that is itself unknown stands for anything else.
    pub alternatives: Vec<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is only known at run time.
    Missing,
    /// It depends on whether code that was not given raises an exception.
    Exception,
    /// It comes from a loop or a call that was not followed to its end.
    NotFollowed,
    /// Python would refuse to work it out, or it is past a limit.
    Refused(Refusal),
}

impl Unknown {
    /// A value that is named by its code, or by the start of that.
    pub fn new(code: &str, place: Place, reason: Reason) -> Self {
        let name = shortened(code);
        Self { written: name.clone(), name, place, reason, origin: None, path: None, alternatives: Vec::new() }
    }

    /// Another value, which is unknown because this one is.
    pub fn derived(&self) -> Self {
        let (name, written) = (self.name.clone(), self.written.clone());
        Self { name, written, origin: None, path: None, alternatives: Vec::new(), ..*self }
    }

    /// The same value, as it is known once `assignment` has given it a name.
    pub(in crate::syntax::python) fn assigned(&self, name: &str, assignment: &str) -> Self {
        Self { name: shortened(name), written: shortened(assignment), ..self.clone() }
    }

    /// The answer that all its alternatives give, if they give the same.
    pub fn agreed<T: PartialEq>(&self, ask: impl Fn(&Object) -> Option<T>) -> Option<T> {
        let (first, rest) = self.alternatives.split_first()?;
        ask(first).filter(|answer| rest.iter().all(|other| ask(other).as_ref() == Some(answer)))
    }
}

fn shortened(code: &str) -> Rc<str> {
    let head = code.get(..code.floor_char_boundary(LONGEST_NAME)).unwrap_or(code);
    let start = head.bytes().position(|byte| byte.is_ascii_control()).and_then(|end| head.get(..end)).unwrap_or(head);
    if start.len() < code.len() { [start, "…"].concat().into() } else { code.into() }
}

pub struct External {
    /// Qualified through the imports, such as `os.path.join`.
    pub name: Rc<str>,
    /// False for a builtin, and for a name that a snippet uses without importing it.
    pub is_imported: bool,
    /// What it is when it is used as a value.
    pub value: Rc<Unknown>,
}

pub struct Member {
    pub owner: Object,
    /// One attribute, or several with dots between them.
    pub path: Rc<str>,
    /// What it is when it is used as a value.
    pub value: Rc<Unknown>,
}

impl Object {
    pub fn from_unknown(unknown: Unknown, place: Place) -> Self {
        Self::new(Content::Unknown(Rc::new(unknown)), place)
    }

    /// What keeps it from being known: itself, or what leaves the contents of a list or dict open.
    pub fn unknown(&self) -> Option<Rc<Unknown>> {
        match self.content() {
            Content::Unknown(unknown) => Some(unknown.clone()),
            Content::External(external) => Some(external.value.clone()),
            Content::Member(member) => Some(member.value.clone()),
            _ => self.notes()?.open.clone(),
        }
    }

    /// True when nothing can be said of it, not even its type.
    pub fn is_unknown(&self) -> bool {
        matches!(self.content(), Content::Unknown(_) | Content::External(_) | Content::Member(_))
    }

    /// The values that it is one of. There are none if it is known, or may be anything.
    pub fn alternatives(&self) -> &[Self] {
        if let Content::Unknown(unknown) = self.content() { &unknown.alternatives } else { &[] }
    }

    pub fn external_name(&self) -> Option<&str> {
        if let Content::External(external) = self.content() { Some(&external.name) } else { None }
    }

    pub(in crate::syntax::python) fn is_builtin_type(&self) -> bool {
        const TYPES: [&str; 9] = ["bool", "int", "float", "str", "list", "tuple", "set", "dict", "range"];
        self.external_name().is_some_and(|name| TYPES.contains(&name))
    }

    pub fn is_imported(&self) -> bool {
        matches!(self.content(), Content::External(external) if external.is_imported)
    }
}
