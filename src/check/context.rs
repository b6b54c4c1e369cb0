//! What a check is given besides its input. One context serves any number of checks, and is read once.

use super::readers::if_built_in;
use crate::report::{Problems, Segment, Value, Within};
use crate::tape::{Node, ReadText, Reading, Tape, Text};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

const FILES: &str = "files";

/// A context key that may be given as text, and its reader.
#[derive(Clone, Copy)]
pub struct ContextText {
    pub key: &'static str,
    pub read: ReadText,
}

/// A value as it was given, or a text after it was read.
#[derive(Clone)]
pub enum Opened<'a> {
    Value(Node<'a>),
    Text(Rc<Tape>),
}

impl Opened<'_> {
    pub fn root(&self) -> Node<'_> {
        match self {
            Self::Value(node) => *node,
            Self::Text(tape) => tape.root(),
        }
    }
}

/// Something that was read from the context, with all that reading it reported.
pub(super) struct Remembered<T> {
    pub value: T,
    pub problems: Problems,
    pub skipped: Vec<&'static str>,
}

/// The caller's context, and what has been read from it so far.
#[derive(Default)]
pub struct Context<'a> {
    given: Option<Node<'a>>,
    /// The context that this one adds `files` to, and the map of those files.
    extension: Option<(&'a Context<'a>, Node<'a>)>,
    /// By the type that was read, and the part of the context that it was read from.
    remembered: RefCell<FxHashMap<(TypeId, String), Rc<dyn Any>>>,
}

impl<'a> Context<'a> {
    pub fn new(given: Option<Node<'a>>) -> Self {
        Self { given, ..Self::default() }
    }

    pub fn given(&self) -> Option<Node<'a>> {
        self.given
    }

    /// This context with the files of one job, given as a context of that one key. All else is still read only once.
    pub fn with_files(&'a self, context: Option<Node<'a>>) -> Self {
        let extension = context.and_then(|context| Some((self, context.get(FILES)?)));
        Self { given: self.given, extension, ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        match self.extension {
            Some((_, files)) if key == FILES => Some(files),
            _ => self.given?.get(key),
        }
    }

    /// A copy as a plain value.
    pub fn to_value(&self) -> Value {
        let entries = self.given.into_iter().flat_map(Node::children).chain(self.extension.map(|(_, files)| files));
        Value::Map(entries.filter_map(|entry| Some((entry.key().to_owned(), entry.to_value()?))).collect())
    }

    /// What `read` gave the first time that a `T` was read from this part.
    pub(super) fn remember<T: 'static>(&self, part: String, read: impl FnOnce() -> Remembered<T>) -> Rc<Remembered<T>> {
        if let Some((base, _)) = self.extension
            && !part.split([' ', '.']).any(|key| key == FILES)
        {
            return base.remember(part, read);
        }
        let key = (TypeId::of::<T>(), part);
        let earlier = self.remembered.borrow().get(&key).cloned();
        earlier.and_then(|earlier| earlier.downcast().ok()).unwrap_or_else(|| {
            let fresh = Rc::new(read());
            self.remembered.borrow_mut().insert(key, fresh.clone());
            fresh
        })
    }
}

impl ContextText {
    pub const fn new(key: &'static str, read: ReadText) -> Self {
        Self { key, read: if_built_in(read) }
    }

    /// Reads a text that stands in the context.
    pub(super) fn read_text(&self, text: &str, source: String) -> Remembered<Option<Rc<Tape>>> {
        let text = Text::new(text, source.into(), Within { kind: self.key.into(), ..Within::default() });
        let (tape, problems) = Reading::run(text, 0, self.read);
        Remembered { value: tape.map(Rc::new), problems, skipped: Vec::new() }
    }

    /// What problems call a text of the context: `nodes`, or for one of several files `settings.1` or `files.a.py`.
    pub(super) fn source_of(&self, node: Node) -> String {
        match node.path().as_slice() {
            [_, Segment::Index(index)] => format!("{}.{index}", self.key),
            [_, Segment::Key(name)] => format!("{}.{name}", self.key),
            _ => self.key.to_owned(),
        }
    }
}
