//! Fixes, made from the nodes that they change: `node.remove().safe("Remove GPU")`.

use super::checker::source_and_path;
use crate::report::{Action, Edit, Fix, Segment, Value, Within, Words};
use crate::tape::{Node, Step};

/// A fix that has no title yet. It has no edits if the text cannot take one of them.
#[derive(Default)]
pub struct Change {
    source: Words,
    edits: Vec<Edit>,
    /// It changes text that something else uses too.
    reaches_further: bool,
}

impl Change {
    /// Both changes, in turn. They must be to the same source.
    pub fn and(mut self, mut next: Self) -> Self {
        if self.edits.is_empty() || next.edits.is_empty() || self.source != next.source {
            return Self::default();
        }
        self.edits.append(&mut next.edits);
        self.reaches_further |= next.reaches_further;
        self
    }

    /// This change if the text can take it, and otherwise the other.
    pub fn or(self, other: Self) -> Self {
        if self.edits.is_empty() { other } else { self }
    }

    /// As a fix that cannot change what the author meant. It is only offered if its text is used elsewhere too.
    pub fn safe(self, title: impl Into<Words>) -> Option<Fix> {
        self.titled(title, true)
    }

    /// As a fix that the author has to agree to.
    pub fn offered(self, title: impl Into<Words>) -> Option<Fix> {
        self.titled(title, false)
    }

    pub fn titled(self, title: impl Into<Words>, safe: bool) -> Option<Fix> {
        let Self { source, edits, reaches_further } = self;
        (!edits.is_empty()).then(|| Fix { title: title.into(), safe: safe && !reaches_further, source, edits })
    }

    fn of(step: Step) -> Self {
        let node = step.node();
        let overwrites_computed = matches!(step, Step::Set(..)) && node.site().computed;
        if overwrites_computed || (node.text().is_some() && step.splices().is_none()) {
            return Self::default();
        }
        let (last, action) = match step {
            Step::Set(_, value) => (None, Action::Set { value: value.clone() }),
            Step::Add(_, key, value) => (Some(Segment::from(key)), Action::Set { value: value.clone() }),
            Step::Insert(_, index, value) => (Some(index.into()), Action::Insert { value: value.clone() }),
            Step::Remove(_) => (None, Action::Remove),
            Step::Rename(_, to) => (None, Action::Rename { to: to.into() }),
            Step::Move(_, to) => (None, Action::Move { to: to as u32 }),
        };
        let (source, mut path) = source_and_path(node);
        path.extend(last);
        let within = node.text().map(|text| Within { shared: node.is_shared(), ..text.within.clone() });
        Self { source, edits: vec![Edit { action, path, within }], reaches_further: node.is_used_elsewhere() }
    }
}

impl Node<'_> {
    pub fn set(self, value: impl Into<Value>) -> Change {
        Change::of(Step::Set(self, &value.into()))
    }

    /// Sets a key of this map, whether or not it is there.
    pub fn put(self, key: &str, value: impl Into<Value>) -> Change {
        let value = value.into();
        Change::of(self.get(key).map_or(Step::Add(self, key, &value), |child| Step::Set(child, &value)))
    }

    /// As `put`, with no search, for a key that this map is known not to have.
    pub fn put_new(self, key: &str, value: impl Into<Value>) -> Change {
        Change::of(Step::Add(self, key, &value.into()))
    }

    /// Adds an item to this list.
    pub fn insert(self, index: usize, value: impl Into<Value>) -> Change {
        Change::of(Step::Insert(self, index, &value.into()))
    }

    pub fn remove(self) -> Change {
        Change::of(Step::Remove(self))
    }

    /// Gives it a key that its map does not have yet.
    pub fn rename(self, key: &str) -> Change {
        if self.has_sibling(key) { Change::default() } else { Change::of(Step::Rename(self, key)) }
    }
}
