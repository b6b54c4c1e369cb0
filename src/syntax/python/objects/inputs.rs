use crate::report::Value;
use crate::syntax::python::source::Place;
use std::rc::Rc;

/// A value that rests on more inputs than this keeps the first of them.
const MOST_INPUTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    /// From the command line.
    Argument,
    /// From the environment.
    Variable,
    /// A literal that the program gives a name, or a value that was supplied for an unknown one.
    Constant,
}

/// Something that a user can change to make the program ask for more or less.
#[derive(Clone, Debug)]
pub struct Input {
    pub kind: InputKind,
    /// What overrides it in an invocation's `values`.
    pub name: String,
    /// Where it is declared or first read.
    pub place: Place,
    /// `None` if it is required, and was not given.
    pub value: Option<Value>,
    /// The value is the program's own.
    pub is_default: bool,
    /// It decided a condition, or the count of a loop.
    pub steers: bool,
}

/// A set of inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs(Option<Rc<[usize]>>);

impl Inputs {
    pub(in crate::syntax::python) fn only(id: usize) -> Self {
        Self(Some(Rc::new([id])))
    }

    /// Their indexes among the inputs of the run, in order.
    pub fn ids(&self) -> &[usize] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.ids().iter().all(|id| self.ids().contains(id))
    }

    pub fn union(&self, other: &Self) -> Self {
        if self.includes(other) {
            return self.clone();
        }
        if other.includes(self) {
            return other.clone();
        }
        let mut ids = [self.ids(), other.ids()].concat();
        ids.sort_unstable();
        ids.dedup();
        ids.truncate(MOST_INPUTS);
        Self(Some(ids.into()))
    }
}
