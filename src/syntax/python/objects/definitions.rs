//! The program's own functions, classes, instances and scopes.

use super::{Content, Object, Table};
use crate::syntax::python::source::Place;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

/// What a library may ask of a function or class.
pub struct Definition {
    pub name: Rc<str>,
    /// That of its name.
    pub place: Place,
    pub is_class: bool,
    /// It is an `async def`, or a class with one.
    pub is_async: bool,
}

pub struct Function {
    pub name: Rc<str>,
    pub place: Place,
    /// What the names of its constants start with, such as `Trainer.setup.`.
    pub prefix: Rc<str>,
    /// The interpreter's index of its code.
    pub code: usize,
    pub is_async: bool,
    pub scope: Rc<Scope>,
    /// One for each named parameter.
    pub defaults: Vec<Option<Object>>,
    pub binding: Cell<Binding>,
    /// Its results by their arguments, if a decorator keeps them.
    pub cache: OnceCell<Rc<Table>>,
    /// The class that it is defined in, for `super()`.
    pub owner: OnceCell<Weak<Class>>,
}

/// What a decorator has made of a function.
#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Plain,
    Static,
    Class,
    Property,
    ContextManager,
}

pub struct Method {
    pub function: Object,
    pub receiver: Object,
}

pub struct Class {
    pub name: Rc<str>,
    pub place: Place,
    /// Its bases and theirs, in the order in which attributes are looked up.
    pub ancestors: Vec<Object>,
    pub attributes: Rc<Table>,
    /// What its own body annotates.
    pub fields: Vec<Annotated>,
    /// Its constructor is made of its fields, as that of a dataclass is.
    pub is_record: Cell<bool>,
    /// It has a method that is an `async def`.
    pub is_async: bool,
}

pub struct Annotated {
    pub name: Rc<str>,
    /// As it is written.
    pub annotation: Rc<str>,
}

impl Class {
    /// Itself and those of its ancestors that are the program's own.
    pub fn lineage(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let own = self.ancestors.iter().filter_map(|ancestor| match ancestor.content() {
            Content::Class(class) => Some(&**class),
            _ => None,
        });
        std::iter::once(self).chain(own)
    }

    pub fn find(&self, name: &str) -> Option<Object> {
        self.lineage().find_map(|class| class.attributes.get(name))
    }

    /// True if an external ancestor's name ends with one of these.
    pub fn extends(&self, names: &[&str]) -> bool {
        let mut external = self.ancestors.iter().filter_map(Object::external_name);
        external.any(|name| name.rsplit('.').next().is_some_and(|last| names.contains(&last)))
    }

    pub fn is_enum(&self) -> bool {
        self.extends(&["Enum", "IntEnum", "StrEnum"])
    }

    pub fn has_fields(&self) -> bool {
        self.lineage().any(|class| class.is_record.get())
    }

    pub fn may_be_false(&self) -> bool {
        self.find("__bool__").or_else(|| self.find("__len__")).is_some()
            || self.extends(&[
                "dict",
                "list",
                "set",
                "tuple",
                "str",
                "int",
                "UserDict",
                "UserList",
                "OrderedDict",
                "deque",
            ])
    }

    /// True if code that was not given may add attributes to it.
    pub fn has_unknown_base(&self) -> bool {
        self.ancestors.iter().any(|ancestor| !matches!(ancestor.content(), Content::Class(_)))
    }
}

pub struct Instance {
    pub class: Rc<Class>,
    pub attributes: Rc<Table>,
}

impl Instance {
    /// The string or number that a member of an enum of those also is.
    pub fn mixed_in_value(&self) -> Option<Object> {
        self.attributes.get("value").filter(|_| self.class.extends(&["str", "int", "IntEnum", "StrEnum"]))
    }
}

/// What `super()` gives.
pub struct Super {
    pub class: Rc<Class>,
    pub receiver: Object,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
    Comprehension,
}

pub struct Scope {
    pub kind: ScopeKind,
    /// What the names of its constants start with. That of the main module is empty.
    pub prefix: Rc<str>,
    pub variables: Rc<Table>,
    pub parent: Option<Rc<Scope>>,
    /// The names that `global` and `nonlocal` bind elsewhere, each with the variables that it is among.
    pub outer_names: RefCell<Vec<(Rc<str>, Rc<Table>)>>,
}

impl Scope {
    /// Itself, and those around it.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.parent.as_deref())
    }

    pub fn module(&self) -> &Self {
        self.chain().last().unwrap_or(self)
    }

    /// The variables among which an assignment puts a name.
    pub fn home_of(&self, name: &str) -> Rc<Table> {
        let outer_names = self.outer_names.borrow();
        outer_names.iter().find(|(outer, _)| **outer == *name).map_or(&self.variables, |(_, table)| table).clone()
    }
}

impl Object {
    /// `None` unless it is one of the program's functions, methods or classes.
    pub fn definition(&self) -> Option<Definition> {
        match self.content() {
            Content::Function(own) => {
                Some(Definition { name: own.name.clone(), place: own.place, is_class: false, is_async: own.is_async })
            }
            Content::Class(own) => {
                Some(Definition { name: own.name.clone(), place: own.place, is_class: true, is_async: own.is_async })
            }
            Content::Method(method) => method.function.definition(),
            _ => None,
        }
    }

    /// The class of an instance.
    pub fn class(&self) -> Option<Self> {
        let Content::Instance(instance) = self.content() else { return None };
        Some(Self::new(Content::Class(instance.class.clone()), self.place()))
    }

    /// The qualified names of the external classes that a class, or an instance's class, comes from.
    pub fn external_bases(&self) -> Vec<Rc<str>> {
        let class = match self.content() {
            Content::Class(class) => class,
            Content::Instance(instance) => &instance.class,
            _ => return Vec::new(),
        };
        class.ancestors.iter().filter_map(Self::external_name).map(Rc::from).collect()
    }
}
