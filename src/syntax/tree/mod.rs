//! Values that share their parts, for the syntaxes that repeat and alias them: Python and YAML.
//!
//! A format picks from such a tree and builds its record in another, which is then written onto the tape once.

use crate::tape::limits::{Limit, MAX_DEPTH, MAX_ITEMS, MAX_VALUES};
use crate::tape::{Site, Span};
use std::cell::Cell;
use std::rc::Rc;

mod entries;
mod write;

pub use entries::{Entries, inherit, merged, overriding};

/// A long string counts as several values, since each copy of it may have to be read.
const BYTES_IN_A_VALUE: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    List,
    Tuple,
    Map,
    /// The arguments of a call to the function of this name. Positional ones have no key.
    Call(&'static str),
}

#[derive(Clone)]
pub enum Data {
    Null,
    Bool(bool),
    Integer(f64),
    Float(f64),
    String(Rc<str>),
    Container(Shape, Rc<Contents>),
    /// Only known at run time, and named as it is written.
    Unknown(Rc<str>),
    /// Something that no record holds, such as `a set`.
    Foreign(&'static str),
    Past(Limit),
}

pub struct Contents {
    children: Vec<Item>,
    size: Size,
    visits: Cell<u8>,
}

/// What a value comes to once it is written out in full.
#[derive(Clone, Copy, Default)]
struct Size {
    depth: usize,
    items: usize,
    values: usize,
}

/// A value with its key and its site. A copy costs nothing.
#[derive(Clone)]
pub struct Item(Rc<Parts>);

struct Parts {
    key: Option<Rc<str>>,
    data: Data,
    site: Site,
    visits: Cell<u8>,
}

impl Data {
    /// A container, or the limit that it would pass.
    pub fn container(shape: Shape, children: Vec<Item>) -> Self {
        let mut size = Size::default();
        for child in &children {
            let inner = match child.data() {
                Self::Past(limit) => return Self::Past(*limit),
                Self::Container(_, contents) => contents.size,
                _ => Size::default(),
            };
            size.depth = size.depth.max(inner.depth + 1);
            size.items += inner.items + usize::from(shape == Shape::List);
            size.values +=
                inner.values + 1 + (child.key().len() + child.as_str().map_or(0, str::len)) / BYTES_IN_A_VALUE;
            match size {
                Size { depth: MAX_DEPTH.., .. } => return Self::Past(Limit::Depth),
                Size { items, .. } if items > MAX_ITEMS => return Self::Past(Limit::Items),
                Size { values, .. } if values > MAX_VALUES => return Self::Past(Limit::Values),
                _ => {}
            }
        }
        Self::Container(shape, Rc::new(Contents { children, size, visits: Cell::new(0) }))
    }

    /// A list of `items`, so many times over.
    pub fn repeated(items: &[Item], times: f64) -> Self {
        let total = items.len() as f64 * times;
        if total > MAX_ITEMS as f64 {
            return Self::Past(Limit::Items);
        }
        Self::container(Shape::List, items.iter().cycle().take(total as usize).cloned().collect())
    }

    /// As a value that follows from what is written at `span`.
    pub fn derived(self, span: Span) -> Item {
        self.at(Site::derived(span))
    }

    pub fn at(self, site: Site) -> Item {
        Item(Rc::new(Parts { key: None, data: self, site, visits: Cell::new(0) }))
    }
}

impl Item {
    /// A number that follows from what is written at `span`.
    pub fn derived(number: f64, span: Span) -> Self {
        Data::Float(number).derived(span)
    }

    /// A string that is written nowhere.
    pub fn word(text: &str) -> Self {
        Data::String(text.into()).at(Site::default())
    }

    pub fn data(&self) -> &Data {
        &self.0.data
    }

    pub fn site(&self) -> Site {
        self.0.site
    }

    pub fn span(&self) -> Span {
        self.0.site.value
    }

    pub fn key(&self) -> &str {
        self.0.key.as_deref().unwrap_or_default()
    }

    /// Where its key is or, if it has none, its value.
    pub fn key_span(&self) -> Span {
        if self.0.site.key.is_empty() { self.span() } else { self.0.site.key }
    }

    /// The same value and key at another site.
    pub fn at(&self, site: Site) -> Self {
        self.with(self.0.key.clone(), site)
    }

    /// The same value and site under another key.
    pub fn named(&self, key: &str) -> Self {
        self.with(Some(key.into()), self.site())
    }

    /// The same value, as the entry of a container that is written at `entry`. What cannot be edited stays so.
    pub fn entered(&self, key: Span, entry: Span) -> Self {
        let is_fixed = self.site().computed && self.site().entry.is_empty();
        self.at(Site { key, entry: if is_fixed { Span::default() } else { entry }, ..self.site() })
    }

    /// The same entry, where its text also stands for others.
    pub fn shared(&self) -> Self {
        self.at(Site { shared: true, ..self.site() })
    }

    fn with(&self, key: Option<Rc<str>>, site: Site) -> Self {
        Self(Rc::new(Parts { key, data: self.data().clone(), site, visits: Cell::new(0) }))
    }

    pub fn shape(&self) -> Option<Shape> {
        if let Data::Container(shape, _) = self.data() { Some(*shape) } else { None }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data(), Data::Container(Shape::List, _))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data(), Data::Container(Shape::Map, _))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data(), Data::Null)
    }

    /// True when nothing can be said of it, not even its type.
    pub fn is_unknown(&self) -> bool {
        matches!(self.data(), Data::Unknown(_) | Data::Past(_))
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self.data() {
            Data::Integer(number) | Data::Float(number) => Some(number),
            Data::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    /// A number, even if it is written in quotes.
    pub fn as_decimal(&self) -> Option<f64> {
        self.as_number().or_else(|| self.as_str()?.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = self.data() { Some(text) } else { None }
    }

    /// Whether Python takes it for true.
    pub fn truth(&self) -> Option<bool> {
        match self.data() {
            Data::Null => Some(false),
            Data::String(text) => Some(!text.is_empty()),
            Data::Container(..) => Some(!self.children().is_empty()),
            _ => self.as_number().map(|number| number != 0.0),
        }
    }

    pub fn children(&self) -> &[Self] {
        if let Data::Container(_, contents) = self.data() { &contents.children } else { &[] }
    }

    /// The last entry under `key`, even if it is null.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.children().iter().rfind(|child| child.0.key.as_deref() == Some(key))
    }

    /// What is under `key`, unless that is null. An unknown value stands for each of its parts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        if self.is_unknown() { Some(self) } else { self.entry(key).filter(|entry| !entry.is_null()) }
    }

    /// The first entry that is under one of `keys`, and is not null.
    pub fn first_among(&self, keys: &[&str]) -> Option<&Self> {
        self.children().iter().find(|entry| keys.contains(&entry.key()) && !entry.is_null())
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.first_among(keys).is_some()
    }

    /// What is under a chain of keys.
    pub fn at_path(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |item, key| item.get(key))
    }

    /// The children of what is under a chain of keys.
    pub fn children_at(&self, keys: &[&str]) -> &[Self] {
        self.at_path(keys).map_or(&[], Self::children)
    }

    /// The first item of a list. Anything else stands for itself.
    pub fn first_or_self(&self) -> &Self {
        self.children().first().filter(|_| self.is_list()).unwrap_or(self)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).and_then(Self::truth) == Some(true)
    }
}
