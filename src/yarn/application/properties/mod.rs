//! The properties of a Spark or MapReduce job, laid over one another, each with where it is written.

mod reader;

pub(super) use reader::PropertyReader;

use super::job::Place;
use super::submission::{Spelling, Written};
use crate::report::Fix;
use crate::tape::{Node, Reading, Role, Span, Splice, Text};
use std::collections::BTreeMap;

#[derive(Clone)]
struct Property<'a> {
    /// Its text, or the name of what is unknown in it.
    value: Result<String, String>,
    origin: Origin<'a>,
    /// It takes the place of another value, which a file marks as `final`.
    overrides_final: bool,
}

impl Property<'_> {
    fn is_final(&self) -> bool {
        matches!(self.origin, Origin::Shared(node) if node.site().role == Some(Role::Final))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// In a file or a context that other jobs use too.
    Shared(Node<'a>),
    /// In the map of keys that is being checked.
    Own(Node<'a>),
    Written(&'a Text, &'a Written),
    /// Nowhere: it is being tried out for a suggestion.
    Trial,
}

/// Where a property is added to a job.
#[derive(Clone, Copy)]
pub(super) enum Addition<'a> {
    Map(Node<'a>),
    /// At an offset of a text, spelt as the function says for its key.
    Text(&'a Text, Option<usize>, fn(&str) -> Spelling),
}

#[derive(Clone)]
pub(super) struct Properties<'a> {
    by_key: BTreeMap<String, Property<'a>>,
    /// The job as a whole.
    pub whole: Place<'a>,
    addition: Addition<'a>,
}

impl<'a> Properties<'a> {
    pub fn new(whole: Place<'a>, addition: Addition<'a>) -> Self {
        Self { by_key: BTreeMap::new(), whole, addition }
    }

    /// Lays a property over those before it.
    pub fn set(&mut self, key: &str, value: Result<&str, &str>, origin: Origin<'a>) {
        // Spark and Hadoop fill in `${...}` as they read it, and a template is filled in before that.
        let is_open = |text: &str| text.contains("${") || text.contains("{{");
        let value = value.and_then(|text| if is_open(text) { Err(text) } else { Ok(text) });
        let value = value.map(String::from).map_err(String::from);
        let earlier = self.by_key.get(key);
        let overrides_final = earlier.is_some_and(|it| it.overrides_final || (it.is_final() && it.value != value));
        self.by_key.insert(key.into(), Property { value, origin, overrides_final });
    }

    pub fn set_written(&mut self, key: &str, text: &'a Text, written: &'a Written) {
        self.set(key, written.value.as_deref().map_err(String::as_str), Origin::Written(text, written));
    }

    pub fn try_out(&mut self, key: &str, value: &str) {
        self.set(key, Ok(value), Origin::Trial);
    }

    pub fn has(&self, key: &str) -> bool {
        self.by_key.contains_key(key)
    }

    /// The value as it is written, if it is set and known.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.by_key.get(key)?.value.as_deref().ok()
    }

    /// The names that stand between `prefix` and `suffix` in the keys that are set.
    pub fn names_between<'p>(&'p self, prefix: &'p str, suffix: &'p str) -> impl Iterator<Item = &'p str> {
        self.by_key.keys().filter_map(move |key| key.strip_prefix(prefix)?.strip_suffix(suffix))
    }

    pub fn written_at(&self, key: &str) -> Option<Place<'a>> {
        match self.by_key.get(key)?.origin {
            Origin::Shared(node) | Origin::Own(node) => Some(Place::Node(node)),
            Origin::Written(text, written) => Some(Place::Text(text, written.span)),
            Origin::Trial => None,
        }
    }

    /// Where a property is written, or else the job as a whole.
    pub fn place(&self, key: &str) -> Place<'a> {
        self.written_at(key).unwrap_or(self.whole)
    }

    /// A fix that gives this job, and no other, another value. `title` gets the property as it would be written.
    pub fn fix(&self, key: &str, value: &str, title: impl Fn(&str) -> String) -> Option<Fix> {
        let splice = |text: &Text, spelt: &str, splice| Reading::quiet(text).fix(title(spelt), false, splice);
        let origin = self.by_key.get(key).map(|property| property.origin);
        if let Some(Origin::Written(text, written)) = origin {
            if let Some(replacement) = written.literal.as_ref().and_then(|literal| literal.replaced(value, text.body()))
            {
                return splice(text, &written.spelling.spell(key, value), replacement);
            } else if written.spelling == Spelling::Builder
                && !matches!(self.addition, Addition::Text(own, ..) if own.source == text.source)
            {
                // No option of the command outranks what its script sets.
                return None;
            }
        }
        match self.addition {
            Addition::Map(map) => {
                let change = if let Some(Origin::Own(node)) = origin { node.set(value) } else { map.put(key, value) };
                change.offered(title(&Spelling::Key.spell(key, value)))
            }
            Addition::Text(text, offset, spelling) => {
                let spelt = spelling(key).spell(key, value);
                let gap = if spelling(key) == Spelling::Builder { "" } else { " " };
                splice(text, &spelt, Splice::new(Span::at(offset?), format!("{gap}{spelt}")))
            }
        }
    }
}
