//! Python's values as far as a text settles them, each with where it is written and the inputs that it rests on.

mod collections;
mod comparing;
mod definitions;
mod export;
mod inputs;
mod release;
mod text;
mod unknown;

pub use collections::{Activity, Iteration, Key, Lead, List, Notes, Premise, Range, Store, Table};
pub use definitions::{Annotated, Binding, Class, Function, Instance, Method, Scope, ScopeKind, Super};
pub use export::Exporter;
pub use inputs::{Input, InputKind, Inputs};
pub use unknown::{External, Member, Reason, Unknown};

use super::source::{FileId, Place};
use crate::tape::{Site, Span};
use std::any::Any;
use std::rc::Rc;

/// A reference to a value. What it refers to is dropped when CPython would drop it.
#[derive(Clone)]
pub struct Object(Rc<Parts>);

struct Parts {
    content: Content,
    file: FileId,
    site: Site,
    inputs: Inputs,
}

#[derive(Clone, Default)]
pub enum Content {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Rc<str>),
    List(Rc<List>),
    Tuple(Rc<List>),
    Set(Rc<List>),
    Dict(Rc<Table>),
    Range(Range),
    Function(Rc<Function>),
    Method(Rc<Method>),
    Class(Rc<Class>),
    Instance(Rc<Instance>),
    Super(Rc<Super>),
    /// One of the program's own files.
    Module(Rc<Scope>),
    /// A name from code that was not given.
    External(Rc<External>),
    /// An attribute that nobody knows, which may yet be called as a method.
    Member(Rc<Member>),
    /// An object that a library made.
    Modelled(Rc<dyn Any>),
    Unknown(Rc<Unknown>),
}

impl Object {
    /// A value that is worked out at a place.
    pub fn new(content: Content, place: Place) -> Self {
        Self::sited(content, place.file, Site { computed: true, ..Site::item(place.span) })
    }

    /// A value that is written out at a place.
    pub fn literal(content: Content, place: Place) -> Self {
        Self::sited(content, place.file, Site::item(place.span))
    }

    pub(super) fn sited(content: Content, file: FileId, site: Site) -> Self {
        Self(Rc::new(Parts { content, file, site, inputs: Inputs::default() }))
    }

    pub fn none(place: Place) -> Self {
        Self::new(Content::None, place)
    }

    pub fn bool(value: bool, place: Place) -> Self {
        Self::new(Content::Bool(value), place)
    }

    pub fn int(value: i64, place: Place) -> Self {
        Self::new(Content::Int(value), place)
    }

    pub fn string(text: &str, place: Place) -> Self {
        Self::new(Content::Str(text.into()), place)
    }

    /// Wraps one of a library's own objects.
    pub fn model(model: impl Any, place: Place) -> Self {
        Self::new(Content::Modelled(Rc::new(model)), place)
    }

    pub fn content(&self) -> &Content {
        &self.0.content
    }

    pub fn site(&self) -> Site {
        self.0.site
    }

    pub fn place(&self) -> Place {
        Place { file: self.0.file, span: self.0.site.value }
    }

    /// For a list or dict, those that decided what is in it, and not those of its items.
    pub fn inputs(&self) -> Inputs {
        self.notes().map_or_else(|| self.0.inputs.clone(), |notes| notes.inputs.union(&self.0.inputs))
    }

    /// The same value, resting on these inputs too.
    pub fn resting_on(self, inputs: &Inputs) -> Self {
        if self.0.inputs.includes(inputs) {
            return self;
        }
        let Parts { content, file, site, inputs: own } = &*self.0;
        Self(Rc::new(Parts { content: content.clone(), file: *file, site: *site, inputs: own.union(inputs) }))
    }

    pub(super) fn with_site(&self, file: FileId, site: Site) -> Self {
        Self(Rc::new(Parts { content: self.content().clone(), file, site, inputs: self.0.inputs.clone() }))
    }

    /// The same value, as the result of the expression at a place. A list or dict stays where it is written, so that
    /// it can be edited there, and so does a library's object.
    pub(super) fn used_at(&self, place: Place, is_used_elsewhere: bool) -> Self {
        match self.content() {
            Content::List(_) | Content::Tuple(_) | Content::Dict(_) | Content::Modelled(_) if is_used_elsewhere => {
                self.used_elsewhere()
            }
            Content::List(_) | Content::Tuple(_) | Content::Dict(_) | Content::Modelled(_) => self.clone(),
            _ => self.with_site(place.file, Site { computed: true, ..Site::item(place.span) }),
        }
    }

    pub(super) fn used_elsewhere(&self) -> Self {
        if self.site().used_elsewhere {
            return self.clone();
        }
        self.with_site(self.0.file, Site { used_elsewhere: true, ..self.site() })
    }

    /// The same value, as an entry of the brackets or the call that is written at `entry`.
    pub(super) fn entered(&self, key: Span, entry: Place) -> Self {
        if self.0.file != entry.file {
            return self.clone();
        }
        self.with_site(entry.file, Site { key, entry: entry.span, ..self.site() })
    }

    pub fn is_none(&self) -> bool {
        matches!(self.content(), Content::None)
    }

    pub fn as_int(&self) -> Option<i64> {
        match *self.content() {
            Content::Int(number) => Some(number),
            Content::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Content::Float(number) = *self.content() { Some(number) } else { Some(self.as_int()? as f64) }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Content::Str(text) = self.content() { Some(text) } else { None }
    }

    /// The library's object, if it is a `T`.
    pub fn modelled<T: Any>(&self) -> Option<Rc<T>> {
        if let Content::Modelled(model) = self.content() { model.clone().downcast().ok() } else { None }
    }

    /// Whether Python takes it for true, if that is known.
    pub fn truth(&self) -> Option<bool> {
        match self.content() {
            Content::None => Some(false),
            Content::Str(text) => Some(!text.is_empty()),
            Content::List(_) if self.taken().is_some() => Some(true),
            Content::Bool(_) | Content::Int(_) | Content::Float(_) => Some(self.as_number()? != 0.0),
            Content::List(_) | Content::Tuple(_) | Content::Set(_) | Content::Dict(_) | Content::Range(_) => {
                Some(self.length()? > 0)
            }
            Content::Unknown(unknown) => unknown.agreed(Self::truth),
            Content::External(_) | Content::Member(_) => None,
            Content::Instance(instance) if instance.class.is_enum() => instance
                .mixed_in_value()
                .map_or(Some(true), |value| Some(value.as_number() != Some(0.0) && value.as_str() != Some(""))),
            Content::Instance(instance) => (!instance.class.may_be_false()).then_some(true),
            _ => Some(true),
        }
    }
}
