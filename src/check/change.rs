//! Fixes, made from the nodes that they change: `node.remove().safe("Remove GPU")`.

use super::checker::source_and_path;
use crate::report::{Action, Edit, Fix, Segment, Value, Within, Words};
use crate::syntax::{Node, Step};

/// A fix that has no title yet, or none if the text cannot take one of its edits. Boxed to be cheap to pass along.
pub struct Change(Option<Box<Fix>>);

impl Change {
    /// Both changes, in turn. They must be to the same source.
    pub fn and(self, next: Self) -> Self {
        let Some((mut fix, mut next)) = self.0.zip(next.0) else { return Self(None) };
        fix.edits.append(&mut next.edits);
        Self((fix.source == next.source).then_some(fix))
    }

    /// This change if the text can take it, and otherwise the other.
    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    /// As a fix that cannot change what the author meant.
    pub fn safe(self, title: impl Into<Words>) -> Option<Fix> {
        self.titled(title.into(), true)
    }

    /// As a fix that the author has to agree to.
    pub fn offered(self, title: impl Into<Words>) -> Option<Fix> {
        self.titled(title.into(), false)
    }

    #[inline(never)]
    pub fn titled(self, title: Words, safe: bool) -> Option<Fix> {
        self.0.map(|fix| Fix { title, safe, ..*fix })
    }

    fn of(step: Step) -> Self {
        let node = step.node();
        let overwrites_computed = matches!(step, Step::Set(..)) && node.site().computed;
        if overwrites_computed || (node.text().is_some() && step.splices().is_none()) {
            return Self(None);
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
        Self(Some(Box::new(Fix { title: "".into(), safe: false, source, edits: vec![Edit { action, path, within }] })))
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

    /// Adds an item to this list.
    pub fn insert(self, index: usize, value: impl Into<Value>) -> Change {
        Change::of(Step::Insert(self, index, &value.into()))
    }

    pub fn remove(self) -> Change {
        Change::of(Step::Remove(self))
    }

    /// Gives it a key that its map does not have yet.
    pub fn rename(self, key: &str) -> Change {
        let taken = self.parent().is_some_and(|map| map.get(key).is_some());
        if taken { Change(None) } else { Change::of(Step::Rename(self, key)) }
    }

    pub fn move_to(self, index: usize) -> Change {
        Change::of(Step::Move(self, index))
    }
}
