//! Snapshots of objects, in the forms that the rest of the crate reads.

use super::{Content, Object, Reason, Unknown};
use crate::report::Value;
use crate::syntax::python::source::{FileId, Place, Program, Refusal, SyntaxError};
use crate::syntax::tree::{Data, Item, Shape};
use crate::tape::limits::{Limit, MAX_DEPTH};
use crate::tape::{Notation, Site, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most values that a plain snapshot holds.
const MOST_VALUES: usize = 100;

/// Gives the item for an object that is no plain data, such as one of a library's.
type Describe<'a> = &'a dyn Fn(&Object) -> Option<Item>;

/// Turns objects into items whose sites all lie in one file.
pub struct Exporter<'a> {
    file: FileId,
    /// False for a notebook, into whose JSON no Python can be spliced.
    is_editable: bool,
    describe: Describe<'a>,
    /// The lists and dicts done so far, by address and by whether their text is used elsewhere.
    done: FxHashMap<(*const (), bool), Data>,
    depth: usize,
    values: usize,
    /// The first value met that Python would refuse to work out.
    pub refused: Option<SyntaxError>,
}

impl<'a> Exporter<'a> {
    pub fn new(file: FileId) -> Self {
        Self {
            file,
            is_editable: true,
            values: 0,
            describe: &|_| None,
            done: FxHashMap::default(),
            depth: 0,
            refused: None,
        }
    }

    /// As `new`, and with no site that can be edited if the file is a notebook.
    pub fn for_editing(program: &Program, file: FileId) -> Self {
        Self { is_editable: !program.module(file).is_notebook, ..Self::new(file) }
    }

    /// What the snapshots so far have cost.
    pub fn steps(&self) -> usize {
        self.values / 2
    }

    /// A site, as far as it can be edited.
    pub fn site(&self, site: Site) -> Site {
        if self.is_editable { site } else { Site { used_elsewhere: true, ..Site::derived(site.value) } }
    }

    pub fn describing(self, describe: Describe<'a>) -> Self {
        Self { describe, ..self }
    }

    /// What is written in another file is shown at `around`.
    pub fn item(&mut self, object: &Object, around: Span) -> Item {
        let mut site = if object.place().file == self.file { self.site(object.site()) } else { Site::derived(around) };
        self.values += 1;
        if object.notes().is_some_and(|notes| notes.is_changed || notes.open.is_some()) {
            site = Site { notation: Notation::Plain, computed: true, used_elsewhere: true, ..site };
        }
        let data = match *object.content() {
            Content::None => Data::Null,
            Content::Bool(value) => Data::Bool(value),
            Content::Int(number) => Data::Integer(number as f64),
            Content::Float(number) => Data::Float(number),
            Content::Str(ref text) => Data::String(text.clone()),
            Content::Set(_) => Data::Foreign("a set"),
            Content::Range(_) => Data::Foreign("a range"),
            Content::List(_) | Content::Tuple(_) | Content::Dict(_) if object.unknown().is_none() => {
                self.container(object, site)
            }
            _ => match ((self.describe)(object), object.unknown()) {
                (Some(item), _) => {
                    return item.at(Site { notation: item.site().notation, computed: item.site().computed, ..site });
                }
                (None, Some(unknown)) => self.unknown(&unknown, site.value),
                (None, None) => Data::Unknown(object.definition().map_or("an object".into(), |own| own.name)),
            },
        };
        data.at(site)
    }

    pub fn unknown(&mut self, unknown: &Unknown, around: Span) -> Data {
        match unknown.reason {
            Reason::Refused(Refusal::Past(limit)) => return Data::Past(limit),
            Reason::Refused(refusal) => {
                let Place { file, span } = unknown.place;
                self.refused.get_or_insert(SyntaxError::new(refusal, if file == self.file { span } else { around }));
            }
            _ => {}
        }
        Data::Unknown(unknown.written.clone())
    }

    fn container(&mut self, object: &Object, site: Site) -> Data {
        let key = (object.address().unwrap_or_default(), site.used_elsewhere);
        if let Some(data) = self.done.get(&key) {
            return data.clone();
        }
        if self.depth >= MAX_DEPTH {
            return Data::Past(Limit::Depth);
        }
        self.depth += 1;
        let data = match object.content() {
            Content::Dict(_) => self.map(object, site),
            Content::Tuple(_) => Data::container(Shape::Tuple, self.items(object, site)),
            _ => Data::container(Shape::List, self.items(object, site)),
        };
        self.depth -= 1;
        self.done.insert(key, data.clone());
        data
    }

    fn map(&mut self, dict: &Object, site: Site) -> Data {
        let mut entries = Vec::new();
        let repeating = dict.notes().filter(|notes| !notes.is_changed).and_then(|notes| notes.repeating.clone());
        for (key, value) in repeating.map_or_else(|| dict.entries().unwrap_or_default(), |written| written.to_vec()) {
            let Some(name) = key.as_str() else { return Data::Foreign("a dict whose key is no string") };
            entries.push(
                self.item(&if site.used_elsewhere { value.used_elsewhere() } else { value }, site.value).named(name),
            );
        }
        Data::container(Shape::Map, entries)
    }

    fn items(&mut self, list: &Object, site: Site) -> Vec<Item> {
        let Some(objects) = list.as_sequence().map(|list| list.contents.borrow()) else { return Vec::new() };
        self.values += objects.len();
        let (mut items, mut starts, mut repeated) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for run in objects.chunk_by(|a, b| std::rc::Rc::ptr_eq(&a.0, &b.0)) {
            let Some(first) = run.first() else { continue };
            let item = self.item(&if site.used_elsewhere { first.used_elsewhere() } else { first.clone() }, site.value);
            if !starts.insert(item.span().start) {
                repeated.insert(item.span().start);
            }
            items.extend(std::iter::repeat_n(item, run.len()));
        }
        // A loop makes many items of one piece of text.
        for item in items.iter_mut().filter(|item| !item.site().shared && repeated.contains(&item.span().start)) {
            *item = item.shared();
        }
        items
    }
}

impl Object {
    /// A snapshot of a small value that is plain data, and wholly known.
    pub fn to_value(&self) -> Option<Value> {
        self.to_value_within(&mut { MOST_VALUES })
    }

    fn to_value_within(&self, values_left: &mut usize) -> Option<Value> {
        *values_left = values_left.checked_sub(1)?;
        Some(match self.content() {
            Content::None => Value::Null,
            Content::Bool(value) => Value::Bool(*value),
            Content::Int(_) | Content::Float(_) => Value::Number(self.as_number()?),
            Content::Str(text) => Value::String(text.to_string()),
            _ if self.length()? > *values_left as u64 => return None,
            Content::Dict(table) => {
                let entries = table.entries().into_iter();
                let entries = entries.map(|(key, value)| key.to_text().zip(value.to_value_within(values_left)));
                Value::Map(entries.collect::<Option<_>>()?)
            }
            _ => {
                Value::List(self.items()?.iter().map(|item| item.to_value_within(values_left)).collect::<Option<_>>()?)
            }
        })
    }
}
