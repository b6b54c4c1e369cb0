use super::cells::{Cell, TAG_BITS};
use super::limits::Limit;
use super::{Site, Tag, Tape, Text};
use crate::report::{Segment, Value};

/// A place on a tape.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tape: &'a Tape,
    pub(super) cell: &'a Cell,
}

impl<'a> Node<'a> {
    pub(super) fn index(self) -> u32 {
        self.tape.cells.element_offset(self.cell).unwrap_or_default() as u32
    }

    pub fn tag(self) -> Tag {
        self.cell.tag()
    }

    pub fn is(self, tag: Tag) -> bool {
        self.cell.is(tag)
    }

    pub fn as_number(self) -> Option<f64> {
        self.is(Tag::Number).then(|| f64::from_bits(self.cell.payload))
    }

    /// A whole number from 0 that fits a u32.
    pub fn as_index(self) -> Option<u32> {
        self.as_number().filter(|&number| f64::from(number as u32) == number).map(|number| number as u32)
    }

    pub fn as_bool(self) -> Option<bool> {
        self.is(Tag::Bool).then_some(self.cell.payload as u32 != 0)
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.is(Tag::String).then(|| self.string())
    }

    /// What stands for an unknown or foreign value.
    pub fn description(self) -> Option<&'a str> {
        (self.is(Tag::Unknown) || self.is(Tag::Foreign)).then(|| self.string())
    }

    pub fn past_limit(self) -> Option<Limit> {
        Limit::ALL.get(self.cell.payload as u32 as usize).copied().filter(|_| self.is(Tag::PastLimit))
    }

    pub(super) fn string(self) -> &'a str {
        self.tape.strings.get(self.cell.payload as u32)
    }

    /// The items of a list or the entries of a map. Anything else has none.
    pub fn children(self) -> Children<'a> {
        let cell = self.cell;
        let left = if cell.is_container() { (cell.payload >> 32) as u32 } else { 0 };
        Children { tape: self.tape, next: self.index() + 1, left }
    }

    pub fn len(self) -> usize {
        self.children().len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The item of a list at a position, found by a binary search.
    pub fn item(self, position: usize) -> Option<Self> {
        let held = self.held().filter(|_| self.is(Tag::List))?;
        let position_of = |cell| self.child_holding(cell).and_then(Self::position);
        self.child_holding(held.get(held.binary_search_by_key(&Some(position), position_of).ok()?)?)
    }

    pub fn last_child(self) -> Option<Self> {
        self.child_holding(self.held()?.last()?)
    }

    /// The cells of all that it holds, at any depth.
    fn held(self) -> Option<&'a [Cell]> {
        self.tape.cells.get(self.index() as usize + 1..self.cell.end(self.index()) as usize)
    }

    /// The child that is this cell, or holds it.
    fn child_holding(self, cell: &'a Cell) -> Option<Self> {
        std::iter::successors(Some(Self { cell, ..self }), |node| node.parent())
            .find(|node| node.parent() == Some(self))
    }

    /// The entry of a map under `key`, found by a linear search.
    pub fn get(self, key: &str) -> Option<Self> {
        if !self.is(Tag::Map) {
            return None;
        }
        self.children().find(|child| self.tape.strings.get(child.cell.key) == key)
    }

    /// True if the map that holds it has this key.
    pub fn has_sibling(self, key: &str) -> bool {
        self.parent().is_some_and(|map| map.get(key).is_some())
    }

    /// The node under a chain of keys.
    pub fn dig(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The child at a key or index.
    pub fn child(self, segment: &Segment) -> Option<Self> {
        match segment {
            Segment::Key(key) => self.get(key),
            Segment::Index(index) => self.item(*index as usize),
        }
    }

    pub fn parent(self) -> Option<Self> {
        // `NO_PARENT` is past the end of any tape.
        Some(Self { tape: self.tape, cell: self.tape.cells.get((self.cell.link >> TAG_BITS) as usize)? })
    }

    /// Its key, or `""` if it is not in a map.
    pub fn key(self) -> &'a str {
        let in_map = self.parent().is_some_and(|parent| parent.is(Tag::Map));
        if in_map { self.tape.strings.get(self.cell.key) } else { "" }
    }

    /// Its index, if it is in a list.
    pub fn position(self) -> Option<usize> {
        self.parent()?.is(Tag::List).then_some(self.cell.key as usize)
    }

    /// The keys and indexes that lead to it from the record, or from the context map.
    pub fn path(self) -> Vec<Segment> {
        let steps = std::iter::successors(Some(self), |node| node.parent()).filter(|node| node.parent().is_some());
        let mut path: Vec<_> =
            steps.map(|node| node.position().map_or_else(|| node.key().into(), Segment::from)).collect();
        path.reverse();
        path
    }

    /// True when it is, or is inside, the context map.
    pub fn is_context(self) -> bool {
        self.tape.context().is_some_and(|context| self.index() >= context.index())
    }

    /// The context that its text implies.
    pub fn implied(self) -> Option<Self> {
        self.text().and(self.tape.context())
    }

    pub fn site(self) -> Site {
        self.tape.sites.get(self.index() as usize).copied().unwrap_or_default()
    }

    /// True when it, or something that holds it, stands for several cells.
    pub fn is_shared(self) -> bool {
        let site = self.tape.sites.get(self.index() as usize);
        site.is_some_and(|site| site.shared || self.parent().is_some_and(Self::is_shared))
    }

    /// True when something outside the record uses its text, or that of something that holds it.
    pub fn is_used_elsewhere(self) -> bool {
        self.site().used_elsewhere || self.parent().is_some_and(Self::is_used_elsewhere)
    }

    /// The text that it was read from. There is none for a value, or until its reader has returned.
    pub fn text(self) -> Option<&'a Text> {
        self.tape.text.as_deref()
    }

    /// The text that its spans refer to.
    pub fn body(self) -> &'a str {
        self.text().map(Text::body).unwrap_or_default()
    }

    /// A copy as a plain value, or `None` if any part of it is unknown or foreign.
    pub fn to_value(self) -> Option<Value> {
        Some(match self.tag() {
            Tag::Null => Value::Null,
            Tag::Bool => Value::Bool(self.as_bool()?),
            Tag::Number => Value::Number(self.as_number()?),
            Tag::String => self.string().into(),
            Tag::List => Value::List(self.children().map(Self::to_value).collect::<Option<_>>()?),
            Tag::Map => {
                let entries = self.children().map(|child| Some((child.key().to_owned(), child.to_value()?)));
                Value::Map(entries.collect::<Option<_>>()?)
            }
            Tag::Unknown | Tag::Foreign | Tag::PastLimit => return None,
        })
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.cell, other.cell)
    }
}

#[derive(Clone)]
pub struct Children<'a> {
    tape: &'a Tape,
    next: u32,
    left: u32,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        if self.left == 0 {
            return None;
        }
        let node = Node { tape: self.tape, cell: self.tape.cells.get(self.next as usize)? };
        (self.next, self.left) = (node.cell.end(self.next), self.left - 1);
        Some(node)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl ExactSizeIterator for Children<'_> {}
