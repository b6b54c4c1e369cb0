//! Lists, and the tables behind dicts, attributes and variables.

mod iterators;

pub use iterators::{Activity, Iteration, Lead, Premise};

use super::{Content, Inputs, Object, Unknown};
use crate::syntax::python::source::Place;
use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, Ref, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// Two tuples with more parts than this are taken for different keys.
const MOST_KEY_PARTS: usize = 64;

/// Contents that can be changed in place. Only the interpreter changes them, so that it can take a change back.
pub struct Store<T> {
    /// How many stores were made before it.
    pub(in crate::syntax::python) serial: usize,
    /// How often it has been changed.
    pub(in crate::syntax::python) changes: Cell<usize>,
    pub(in crate::syntax::python) contents: RefCell<T>,
    pub(in crate::syntax::python) notes: RefCell<Notes>,
}

pub type List = Store<Vec<Object>>;
pub type Table = Store<IndexMap<Key, Object, FxBuildHasher>>;

#[derive(Clone, Default)]
pub struct Notes {
    /// Why the contents are not exactly known. The items of such a list are all those that it may hold.
    pub open: Option<Rc<Unknown>>,
    pub inputs: Inputs,
    /// It no longer holds what its brackets say.
    pub is_changed: bool,
    /// The entries of a dict as they are written, if that repeats a key.
    pub repeating: Option<Rc<[(Object, Object)]>>,
    /// What makes the missing entries of a `defaultdict`.
    pub default_factory: Option<Object>,
    /// The entries of a dict are its attributes too, as in OmegaConf.
    pub is_config: bool,
    /// Set for a list that stands for an iterator.
    pub iteration: Option<Iteration>,
    /// Set for a list that stands for a dict's `values()` or `items()`, which show what the dict holds later on.
    pub view: Option<Rc<Lead>>,
}

impl Table {
    pub fn get(&self, name: &str) -> Option<Object> {
        self.contents.borrow().get(&Name(name)).cloned()
    }

    pub fn lookup(&self, key: &Object) -> Option<Object> {
        self.contents.borrow().get(&Key(key.clone())).cloned()
    }

    pub fn entries(&self) -> Vec<(Object, Object)> {
        self.contents.borrow().iter().map(|(key, value)| (key.0.clone(), value.clone())).collect()
    }

    /// The key for a name, which is the one in use if there is one.
    pub(in crate::syntax::python) fn key(&self, name: &str) -> Object {
        let contents = self.contents.borrow();
        contents
            .get_key_value(&Name(name))
            .map_or_else(|| Object::string(name, Place::default()), |(key, _)| key.0.clone())
    }
}

/// An object as the key of a table. An unknown one equals only itself.
#[derive(Clone)]
pub struct Key(pub Object);

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        is_same_key(&self.0, &other.0, &mut { MOST_KEY_PARTS })
    }
}

/// Unlike `equals`, it looks into no table, since that may be the one that is being changed.
fn is_same_key(one: &Object, other: &Object, parts_left: &mut usize) -> bool {
    if one.is(other) || (one.as_number().is_some() && one.as_number() == other.as_number()) {
        return true;
    }
    let (Content::Tuple(ones), Content::Tuple(others)) = (one.content(), other.content()) else { return false };
    let (ones, others) = (ones.contents.borrow(), others.contents.borrow());
    let Some(left) = parts_left.checked_sub(ones.len()).filter(|_| ones.len() == others.len()) else { return false };
    *parts_left = left;
    ones.iter().zip(others.iter()).all(|(one, other)| is_same_key(one, other, parts_left))
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0.content() {
            Content::Tuple(items) => {
                items.contents.borrow().iter().take(MOST_KEY_PARTS).for_each(|item| hash_shallow(item, state))
            }
            _ => hash_shallow(&self.0, state),
        }
    }
}

fn hash_shallow(object: &Object, state: &mut impl Hasher) {
    match (object.content(), object.as_number()) {
        (Content::Str(text), _) => text.hash(state),
        (_, Some(number)) => (number + 0.0).to_bits().swap_bytes().hash(state),
        (Content::Tuple(_) | Content::External(_), _) => {}
        _ => object.address().hash(state),
    }
}

/// Finds a string key without making an object of it.
#[derive(Hash)]
struct Name<'a>(&'a str);

impl Equivalent<Key> for Name<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        key.0.as_str() == Some(self.0)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub start: i64,
    pub step: i64,
    pub length: u64,
}

impl Range {
    /// `None` for a step of 0.
    pub fn new(start: i64, stop: i64, step: i64) -> Option<Self> {
        let distance = (i128::from(stop) - i128::from(start)) * i128::from(step.signum());
        let length = u64::try_from(distance).unwrap_or(0);
        (step != 0).then(|| Self { start, step, length: length.div_ceil(step.unsigned_abs()) })
    }

    pub fn get(self, index: u64) -> Option<i64> {
        (index < self.length).then(|| self.start.wrapping_add(self.step.wrapping_mul(index as i64)))
    }
}

impl Object {
    pub(in crate::syntax::python) fn as_sequence(&self) -> Option<&Rc<List>> {
        if let Content::List(list) | Content::Tuple(list) | Content::Set(list) = self.content() {
            Some(list)
        } else {
            None
        }
    }

    pub(in crate::syntax::python) fn as_dict(&self) -> Option<&Rc<Table>> {
        if let Content::Dict(table) = self.content() { Some(table) } else { None }
    }

    /// That of its store, if it is a list, a tuple, a set or a dict.
    pub(in crate::syntax::python) fn serial(&self) -> Option<usize> {
        self.as_sequence().map(|list| list.serial).or(self.as_dict().map(|table| table.serial))
    }

    pub(in crate::syntax::python) fn notes(&self) -> Option<Ref<'_, Notes>> {
        Some(self.as_dict().map(|table| &table.notes).or(self.as_sequence().map(|list| &list.notes))?.borrow())
    }

    /// How many of its items have been taken, if it is an iterator.
    pub(in crate::syntax::python) fn taken(&self) -> Option<usize> {
        Some(self.notes()?.iteration.as_ref()?.taken)
    }

    pub(in crate::syntax::python) fn is_config(&self) -> bool {
        self.notes().is_some_and(|notes| notes.is_config)
    }

    /// The items of a list, tuple or set. Of one that is not exactly known, those that it may hold.
    pub fn items(&self) -> Option<Vec<Self>> {
        let items = self.as_sequence()?.contents.borrow();
        Some(items.iter().skip(self.taken().unwrap_or(0)).map(|item| self.part(item)).collect())
    }

    pub(in crate::syntax::python) fn item_at(&self, index: usize) -> Option<Self> {
        Some(self.part(self.as_sequence()?.contents.borrow().get(index)?))
    }

    /// True if it may equal a key that a table tells from it, as an unknown value or a dataclass may.
    pub(in crate::syntax::python) fn is_vague_key(&self) -> bool {
        let is_vague = |key: &Self| match key.content() {
            Content::Instance(own) => {
                own.class.has_fields() || own.class.find("__eq__").is_some() || own.mixed_in_value().is_some()
            }
            Content::External(_) => !key.is_builtin_type(),
            _ => key.is_unknown(),
        };
        match self.content() {
            Content::Tuple(parts) => parts.contents.borrow().iter().take(MOST_KEY_PARTS).any(is_vague),
            _ => is_vague(self),
        }
    }

    /// The keys and values of a dict, as far as they are known.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        Some(self.as_dict()?.entries().into_iter().map(|(key, value)| (key, self.part(&value))).collect())
    }

    /// What a dict has under a string, or what an instance has as its own attribute.
    pub fn get(&self, name: &str) -> Option<Self> {
        match self.content() {
            Content::Dict(table) => Some(self.part(&table.get(name)?)),
            Content::Instance(instance) => instance.attributes.get(name),
            _ => None,
        }
    }

    /// One of its parts, whose text is used wherever its own is.
    fn part(&self, part: &Self) -> Self {
        if self.site().used_elsewhere { part.used_elsewhere() } else { part.clone() }
    }

    /// What `len` gives, if that is known.
    pub fn length(&self) -> Option<u64> {
        let length = match self.content() {
            _ if self.unknown().is_some() => return None,
            Content::Str(text) => text.chars().count(),
            Content::Range(range) => return Some(range.length),
            Content::Dict(table) => table.contents.borrow().len(),
            _ => self.as_sequence()?.contents.borrow().len().saturating_sub(self.taken().unwrap_or(0)),
        };
        Some(length as u64)
    }
}
