//! What the interpreter and the model of a library say to each other.

use super::Interpreter;
use crate::syntax::python::objects::{Activity, Content, Exporter, Input, Object, Unknown};
use crate::syntax::python::source::Place;
use crate::syntax::tree::{Data, Item, Shape};
use crate::tape::{Notation, Site};
use std::rc::Rc;

/// Stands in for code that is not evaluated. A method gives `None` for what is not its library's.
///
/// The methods may call back into the program, which may call them again, so they only get `&self`.
pub trait Library {
    /// A call of anything that is not the program's own.
    fn call(&self, _py: &mut Interpreter, _call: &Call) -> Option<Evaluated> {
        None
    }

    /// An attribute of a modelled object, of one of its members, or of an external name.
    fn attribute(&self, _py: &mut Interpreter, _owner: &Object, _name: &str, _place: Place) -> Option<Evaluated> {
        None
    }

    /// `owner.name = value` for a modelled object. False if it is not this library's.
    fn assign(&self, _owner: &Object, _name: &str, _value: &Object) -> bool {
        false
    }

    /// `owner[key]` of a modelled object.
    fn item(&self, _py: &mut Interpreter, _owner: &Object, _key: &Object, _place: Place) -> Option<Evaluated> {
        None
    }

    /// The list, or the unknown value, that a loop over a modelled object goes through.
    fn iterate(&self, _py: &mut Interpreter, _object: &Object, _place: Place) -> Option<Evaluated> {
        None
    }

    fn awaited(&self, _py: &mut Interpreter, _object: &Object, _place: Place) -> Option<Evaluated> {
        None
    }

    /// True for a package that the library stands in for, even if it is among the files.
    fn models(&self, _package: &str) -> bool {
        false
    }

    /// False for a package that may be missing where the program runs, so that a fallback for it may be taken.
    fn is_installed(&self, _package: &str) -> bool {
        true
    }

    /// True if a function of this qualified name may change its arguments, although its name does not say so.
    fn may_change_arguments(&self, _function: &str) -> bool {
        false
    }

    /// A call that nobody knew, and whose result is unknown.
    fn handed_over(&self, _py: &mut Interpreter, _call: &Call) {}

    /// Tells whether it matters that a generator or coroutine is evaluated earlier than it runs.
    fn activity(&self) -> Activity {
        Activity::default()
    }

    /// A number that grows as the library's objects are made and ended.
    fn moment(&self) -> usize {
        0
    }

    /// The program may go on in a handler, without some of what it has just done.
    fn may_skip(&self, _skippable: Skippable) {}

    /// What is evaluated until the matching `leave` may not run, or not this many times.
    fn enter(&self, _doubt: &Doubt) {}

    /// Comes before each round of a loop in doubt but the first.
    fn next_round(&self, _doubt: &Doubt) {}

    fn leave(&self, _doubt: &Doubt) {}

    /// Comes after a loop that nothing can leave, not even an exception. The place is that of its condition.
    fn idles_for_ever(&self, _place: Place) {}

    /// From here on a modelled object is held on only some paths, so it may be dropped later than it really is.
    fn lost(&self, _object: &Object) {}
}

/// The model of no library at all.
impl Library for () {}

pub type Evaluated<T = Object> = Result<T, Interrupt>;

pub enum Interrupt {
    Raised(Box<Exception>),
    OutOfSteps,
}

impl Interrupt {
    pub fn raise(class: &str, place: Place) -> Self {
        Self::Raised(Box::new(Exception { class: class.into(), bases: Vec::new(), place, failure: None }))
    }

    /// `SystemExit`, with the reason if its status says that the program failed.
    pub fn exit(failure: Option<String>, place: Place) -> Self {
        Self::Raised(Box::new(Exception { class: "SystemExit".into(), bases: Vec::new(), place, failure }))
    }
}

#[derive(Clone, Debug)]
pub struct Exception {
    /// Without its module, such as `ValueError`.
    pub class: Rc<str>,
    /// The other names by which it is caught, besides `Exception`.
    pub bases: Vec<Rc<str>>,
    pub place: Place,
    /// For `SystemExit`, why the program fails, if it does.
    pub failure: Option<String>,
}

#[derive(Clone)]
pub struct Call {
    pub callee: Object,
    pub positional: Vec<Object>,
    pub keywords: Vec<(Rc<str>, Object)>,
    /// What follows a `*` or `**`, if its contents are not exactly known.
    pub spread: Option<Object>,
    pub place: Place,
    /// Its one argument is the definition that it decorates.
    pub is_decorator: bool,
}

impl Call {
    pub fn new(callee: Object, positional: Vec<Object>, place: Place) -> Self {
        Self { callee, positional, keywords: Vec::new(), spread: None, place, is_decorator: false }
    }

    /// The qualified name of an external function.
    pub fn name(&self) -> Option<&str> {
        self.callee.external_name()
    }

    /// The receiver of a method that nobody knows, and the attributes that lead from it to the method.
    pub fn method(&self) -> Option<(&Object, &str)> {
        if let Content::Member(member) = self.callee.content() { Some((&member.owner, &member.path)) } else { None }
    }

    /// The last part of the name of an external function or method.
    pub(super) fn last_name(&self) -> Option<&str> {
        self.name().or(self.method().map(|(_, path)| path))?.rsplit('.').next()
    }

    pub fn keyword(&self, name: &str) -> Option<&Object> {
        self.keywords.iter().rfind(|(keyword, _)| **keyword == *name).map(|(_, value)| value)
    }

    pub fn argument(&self, position: usize, name: &str) -> Option<&Object> {
        self.positional.get(position).or_else(|| self.keyword(name))
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Object> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value))
    }

    /// A snapshot of its arguments.
    pub fn to_item(&self) -> Item {
        self.export("", &mut Exporter::new(self.place.file))
    }

    /// Its arguments, as those of a call to the function `name`.
    pub fn export(&self, name: &'static str, exporter: &mut Exporter) -> Item {
        let span = self.place.span;
        if let Some(unknown) = self.spread.as_ref().and_then(Object::unknown) {
            return exporter.unknown(&unknown, span).at(Site { computed: true, ..Site::item(span) });
        }
        let mut arguments: Vec<_> = self.positional.iter().map(|value| exporter.item(value, span)).collect();
        arguments.extend(self.keywords.iter().map(|(keyword, value)| exporter.item(value, span).named(keyword)));
        Data::container(Shape::Call(name), arguments)
            .at(exporter.site(Site { notation: Notation::Keywords, ..Site::item(span) }))
    }
}

/// The part of a `try` from the first thing that may raise an exception to its end.
pub struct Skippable {
    pub moments: std::ops::Range<usize>,
    /// It lets go of objects in a way that an exception would not, as `del` does.
    pub lets_go: bool,
    pub place: Place,
}

/// Why code may not run as it is evaluated.
#[derive(Clone)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub cause: Rc<Unknown>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoubtKind {
    /// The arms of one place exclude each other.
    Branch { arm: usize },
    /// The body is evaluated a few times, in place of an unknown count of rounds or the rest of a long loop.
    Loop {
        rounds_left: Option<u64>,
        /// The program itself may leave it no round here. Otherwise only an unknown count of 0 would.
        may_be_empty: bool,
    },
    /// A survey looks at code that the program does not reach.
    Unreached,
}

/// What a program is started with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Values for unknown names, and for inputs. The last for a name wins, and a string may stand for a number.
    pub values: Vec<(String, crate::report::Value)>,
    /// The words among `args` and `env` that only stand in for a value, each with the variable that it waits for.
    pub unknown: Vec<(String, String)>,
    /// The folder among the files in which imports also look, with its last slash.
    pub folder: String,
}

pub struct Run {
    pub ending: Ending,
    pub inputs: Vec<Input>,
    pub gaps: Vec<Gap>,
    /// The paths at which an imported module was looked for, and not found among the given files.
    pub missing_files: Vec<String>,
    /// How much of its budget it spent.
    pub steps: usize,
}

#[derive(Clone, Debug)]
pub enum Ending {
    /// At its end, or by an exit with a status of success. An exit that fails is `Raised`.
    Finished,
    Raised(Exception),
    OutOfSteps(Place),
}

/// Some of the program's own code that was not followed.
#[derive(Clone, Debug)]
pub struct Gap {
    pub place: Place,
    pub reason: String,
}
