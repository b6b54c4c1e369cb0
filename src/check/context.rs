//! What a check is given besides its input. One context serves any number of checks, and is read once.

use super::readers::if_built_in;
use crate::report::{Problems, Segment, Value, Within};
use crate::tape::{Files, Node, ReadText, Reading, Tape, Text};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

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

/// By the type that was read, and the part of the context that it was read from.
type Readings = FxHashMap<(TypeId, String), Rc<dyn Any>>;

/// The caller's context, and what has been read from it so far.
#[derive(Default)]
pub struct Context<'a> {
    given: Option<Node<'a>>,
    /// Nobody will draw the outcomes, so they may leave out the nodes that hold nothing, which can be thousands.
    pub(super) is_brief: bool,
    files: OnceCell<Rc<Files>>,
    remembered: Rc<RefCell<Readings>>,
}

impl<'a> Context<'a> {
    pub fn new(given: Option<Node<'a>>) -> Self {
        Self { given, ..Self::default() }
    }

    pub fn brief(self, is_brief: bool) -> Self {
        Self { is_brief, ..self }
    }

    pub fn given(&self) -> Option<Node<'a>> {
        self.given
    }

    /// This context with the files of one job. All else is still read only once.
    pub fn with_files(&self, files: Files) -> Self {
        Self { files: Rc::new(files).into(), remembered: self.remembered.clone(), ..*self }
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.given?.get(key)
    }

    /// The modules and configs that a job may name.
    pub fn files(&self) -> &Rc<Files> {
        self.files.get_or_init(|| {
            let entries = self.get(Files::KEY).into_iter().flat_map(Node::children);
            Rc::new(Files::given(entries.filter_map(|entry| Some((entry.key(), entry.as_str()?)))))
        })
    }

    /// The text that a problem with this `source` is in.
    pub fn text_of(&self, source: &str) -> Option<&str> {
        if let Some(path) = Files::path_of(source) {
            return self.files().get(path).map(Text::whole);
        }
        match source.split_once('.') {
            Some((key, index)) => self.get(key)?.children().nth(index.parse().ok()?)?.as_str(),
            None => self.get(source)?.as_str(),
        }
    }

    /// A copy as a plain value, with the files that have been fetched.
    pub fn to_value(&self) -> Value {
        let entries = self.given.into_iter().flat_map(Node::children).filter(|entry| entry.key() != Files::KEY);
        let entries = entries.filter_map(|entry| Some((entry.key().to_owned(), entry.to_value()?)));
        let file = |text: &Text| Some((Files::path_of(&text.source)?.to_owned(), text.whole().into()));
        let files = Value::Map(self.files().values().filter_map(file).collect());
        Value::Map(entries.chain([(Files::KEY.to_owned(), files)]).collect())
    }

    /// What `read` gave the first time that a `T` was read from this part. It must not look at the files.
    pub(super) fn remember<T: 'static>(&self, part: String, read: impl FnOnce() -> Remembered<T>) -> Rc<Remembered<T>> {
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

    /// What problems call a text of the context: `nodes`, or for one of several files `settings.1`.
    pub(super) fn source_of(&self, node: Node) -> String {
        match node.path().as_slice() {
            [_, Segment::Index(index)] => format!("{}.{index}", self.key),
            [_, Segment::Key(name)] => format!("{}.{name}", self.key),
            _ => self.key.to_owned(),
        }
    }
}
